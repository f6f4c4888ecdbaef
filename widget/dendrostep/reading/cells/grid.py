"""A grid of cells, and where it came from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools, Ints
from dendrostep.memory import require_memory
from dendrostep.reading.cells.numerals import is_blank, is_number

MEMORY_PER_CELL = 45


@dataclass(frozen=True, eq=False)
class Cells:
    """Indexed by rows, or by rows and columns."""

    written: Any
    """Column after column, as objects or as Arrow's strings, which need no object each."""
    rows: Ints
    starts: Ints
    """A cell is in `written` at its column's start plus its row."""
    filled: Bools
    lines: Ints
    """Where each row starts in its file, counted from 1."""
    lengths: Ints
    """How many cells each row had before it was padded."""

    @classmethod
    def of(cls, objects: Any) -> "Cells":
        (height, width), rows = objects.shape, np.arange(len(objects))
        filled = np.vectorize(lambda cell: not isinstance(cell, str) or cell != "", [bool])(objects)
        starts, lengths = np.arange(width) * height, np.full(height, width)
        return cls(objects.ravel("F"), rows, starts, filled, rows + 1, lengths)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, where: Any) -> "Cells":
        rows, columns = where if isinstance(where, tuple) else (where, slice(None))
        grid = self.rows[rows], self.starts[columns], self.filled[rows][:, columns]
        return Cells(self.written, *grid, self.lines[rows], self.lengths[rows])

    def places(self, *where: Any) -> Any:
        """Where some cells are in `written`."""
        rows, starts = np.broadcast_arrays(self.rows[:, None], self.starts)
        return rows[where] + starts[where]

    def at(self, *where: Any) -> Any:
        """Some cells as they are written, in an array of objects."""
        places = self.places(*where)
        return np.asarray(self.written.take(places.ravel()), object).reshape(places.shape)

    def flat(self) -> Any:
        """The cells, column after column. Those of one column mostly need no copy."""
        if len(self.starts) == 1 and len(self) and (np.diff(self.rows) == 1).all():
            return self.written[self.starts[0] + self.rows[0] :][: len(self)]
        return self.written.take(self.places().ravel("F"))

    def column(self, position: int) -> "pd.Series[Any]":
        """Text stays text, and an empty cell is missing."""
        cells, filled = self[:, position : position + 1].flat(), self.filled[:, position]
        column = pd.Series(cells) if isinstance(cells, np.ndarray) else cells.to_pandas()
        return (column if filled.all() else column.where(filled)).infer_objects()

    @cached_property
    def numbers(self) -> Bools:
        return np.vectorize(is_number, [bool])(self.at())

    @cached_property
    def words(self) -> Bools:
        return ~self.numbers & ~np.vectorize(is_blank, [bool])(self.at())

    def without_empty(self) -> "Cells":
        return self[kept(self.filled.any(axis=1)), kept(self.filled.any(axis=0))]


def kept(mask: Any) -> Any:
    """An index for the true places, which copies nothing if they are all in one run."""
    first, count = int(mask.argmax()) if len(mask) else 0, np.count_nonzero(mask)
    return slice(first, first + count) if mask[first : first + count].all() else mask


def require_cells(height: int, width: int) -> None:
    needed = MEMORY_PER_CELL * height * width
    require_memory(needed, f"A table of {height:,} by {width:,} cells", "Use a part of it.")


def padded(rows: list[list[Any]], width: int = 0) -> Any:
    """Rows of any length as a grid of objects, at least `width` wide."""
    width = max([width, *map(len, rows)])
    require_cells(len(rows), width)
    grid = np.full((len(rows), width), "", object, order="F")
    for place, row in zip(grid, rows, strict=True):
        place[: len(row)] = row
    return grid


@dataclass(frozen=True, repr=False)
class Source:
    """The form that a table came in: "text", "xlsx" or "frame"."""

    format: str
    cells: Cells = Cells.of(np.empty((0, 0), object))
    separator: str | None = None
    """A space stands for any run of spaces."""
    encoding: str | None = None
    newline: str = "\n"
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    passed_over: Mapping[int, str] = field(default_factory=dict)
    """The comments, which are not among the cells, by line."""
    notes: tuple[str, ...] = ()

    def rows(self) -> Iterator[tuple[int, list[Any]]]:
        """Each row's line, and its cells as written. Wholly empty rows and columns are left out."""
        return zip(self.cells.lines.tolist(), self.cells.at().tolist(), strict=True)
