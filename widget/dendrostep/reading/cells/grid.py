"""A grid of cells, and where it came from."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from dendrostep.arrays import Bools, Floats, Ints
from dendrostep.memory import require_memory
from dendrostep.reading.cells.numerals import is_number, is_word
from dendrostep.reading.cells.spans import EMPTY, EXACT, OTHER, Spans, kept

MEMORY_PER_CELL = 45


@dataclass(frozen=True, eq=False)
class Cells:
    """Indexed by rows, or by rows and columns."""

    written: Any
    """`Spans`, or an array of objects."""
    forms: Any
    values: Floats
    """Those of the plain numbers."""
    lines: Ints
    """Where each row starts in its file, counted from 1."""
    lengths: Ints
    """How many cells each row had before it was padded."""

    @classmethod
    def of(cls, written: Any, lines: Any = None, lengths: Any = None) -> "Cells":
        if isinstance(written, Spans):
            forms, values = written.scan()
        else:
            is_text = _where(lambda cell: isinstance(cell, str), written)
            forms, values = np.full(written.shape, OTHER, np.uint8), np.full(written.shape, np.nan)
            forms[is_text], values[is_text] = Spans.of(written[is_text]).scan()
            is_stored = ~is_text
            is_stored[is_stored] = _where(is_number, written[is_stored])
            forms[is_stored], values[is_stored] = EXACT, list(map(_as_float, written[is_stored]))
        lines = np.arange(1, len(forms) + 1) if lines is None else lines
        lengths = np.full(len(forms), forms.shape[1]) if lengths is None else lengths
        return cls(written, forms, values, lines, lengths)

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, where: Any) -> "Cells":
        rows, columns = where if isinstance(where, tuple) else (where, slice(None))
        written, forms, values = (
            a[rows][:, columns] for a in (self.written, self.forms, self.values)
        )
        return Cells(written, forms, values, self.lines[rows], self.lengths[rows])

    def at(self, *where: Any) -> Any:
        """Some cells as they are written, in an array of objects."""
        return np.asarray(self.written[where])

    @cached_property
    def filled(self) -> Bools:
        return self.forms != EMPTY

    @cached_property
    def numbers(self) -> Bools:
        return self.filled & ((self.forms != OTHER) | self._others(is_number))

    @cached_property
    def words(self) -> Bools:
        return self._others(is_word)

    def _others(self, test: Callable[[Any], bool]) -> Bools:
        found = self.forms == OTHER
        found[found] = _where(test, self.at(found))
        return found

    def without_empty(self) -> "Cells":
        rows, columns = self.filled.any(axis=1), self.filled.any(axis=0)
        return self[kept(rows), kept(columns)]


def padded(flat: Any, lengths: Ints, filler: Any) -> Any:
    """Rows of any lengths, given end to end, as a grid."""
    height, width = len(lengths), int(lengths.max(initial=0))
    needed = MEMORY_PER_CELL * height * width
    require_memory(needed, f"A table of {height:,} by {width:,} cells", "Use a part of it.")
    if len(flat) == height * width:
        return np.asfortranarray(flat.reshape(height, width))
    grid = np.full((height, width), filler, flat.dtype, order="F")
    grid[np.arange(width) < lengths[:, None]] = flat
    return grid


def _where(test: Callable[[Any], bool], cells: Any) -> Bools:
    return np.fromiter(map(test, cells.flat), bool, cells.size).reshape(cells.shape)


def _as_float(number: Any) -> float:
    return float(number) if abs(number) < 10**308 else np.inf


NO_CELLS = Cells.of(np.empty((0, 0), object))


@dataclass(frozen=True, repr=False)
class Source:
    """The form that a table came in: "text", "xlsx" or "frame"."""

    format: str
    cells: Cells = NO_CELLS
    separator: str | None = None
    """A space stands for any run of spaces."""
    encoding: str | None = None
    newline: str = "\n"
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    passed_over: Mapping[int, str] = field(default_factory=dict)
    """The comments and hidden rows that are not among the cells, by line."""
    notes: tuple[str, ...] = ()

    def rows(self) -> Iterator[tuple[int, list[Any]]]:
        """Each row's line, and its cells as written. Wholly empty rows and columns are left out."""
        return zip(self.cells.lines.tolist(), self.cells.at().tolist(), strict=True)
