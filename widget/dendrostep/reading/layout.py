"""What was understood of a table, as one value."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dendrostep.arrays import Ints
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.cells.numerals import Numbers
from dendrostep.wording import listing, quoted


class Kind(StrEnum):
    """What a column holds. The values are the reasons that a summary gives."""

    NUMBER = "numbers"
    ID = "an ID"
    ROW_NUMBER = "row numbers"
    NAME = "names"
    CODE = "a code, not a measurement"
    LOCUS = "a place in the genome"
    DATE = "dates or times"
    YES_NO = "yes or no"
    CATEGORY = "categories"
    TEXT = "text"
    EMPTY = "empty"


class Role(StrEnum):
    """What is done with a column. Only Gower's distance measures a category."""

    MEASURE = "measure"
    CATEGORY = "category"
    LABEL = "label"
    IGNORE = "ignore"


def columns_with(facts: Sequence[Any], *wanted: Any) -> list[int]:
    """The positions of the columns that have one of these kinds or roles."""
    return [position for position, fact in enumerate(facts) if fact in wanted]


class Column(NamedTuple):
    name: Hashable
    role: Role
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """The form that a table came in, and its cells."""

    format: str
    """One of "text", "xlsx", "xls", "ods", and with no cells "sav", "dta", "parquet", "frame"."""
    cells: Any = None
    """An array of objects, with "" where it is not `filled`."""
    filled: Any = None
    lines: Any = None
    """Where each row starts in its file, counted from 1."""
    lengths: Any = None
    """How many cells each row had before it was padded."""
    separator: str | None = None
    """A space stands for any run of spaces."""
    encoding: str | None = None
    newline: str = "\n"
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    comments: Mapping[int, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    frame: pd.DataFrame | None = None
    """In place of cells, for a format that has its own names and types."""
    name: str | None = None
    """The file's, without its folder."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those given to `read` that `Layout.options` does not have."""

    @classmethod
    def of(cls, format: str, cells: Iterable[Any], lengths: Any, lines: Any) -> "Source":
        """From the cells of all rows, one after another."""
        lengths, height, width = np.array(lengths, int), len(lengths), max(lengths, default=0)
        require_memory(45 * height * width, f"A table of {height:,} by {width:,}", "Use a part.")
        grid = np.full((height, width), "", object)
        grid[np.arange(width) < lengths[:, None]] = np.fromiter(cells, object)
        return cls(format, grid, grid != "", np.array(lines, int), lengths).without_empty()

    def part(self, rows: Any, columns: Any = slice(None)) -> "Source":
        cells, filled = self.cells[rows][:, columns], self.filled[rows][:, columns]
        lines, lengths = self.lines[rows], self.lengths[rows]
        return replace(self, cells=cells, filled=filled, lines=lines, lengths=lengths)

    def without_empty(self) -> "Source":
        masks = self.filled.any(axis=1), self.filled.any(axis=0)
        return self.part(*(slice(None) if mask.all() else mask for mask in masks))

    def rows(self) -> Iterator[tuple[int, list[Any]]]:
        """Each row's line, and its cells as written. Wholly empty rows and columns are left out."""
        return zip(self.lines.tolist(), self.cells.tolist(), strict=True)


@dataclass(frozen=True, eq=False, repr=False)
class Layout:
    """How a file or table was read. It is `data.layout`, and `error.layout` during a question."""

    table: pd.DataFrame
    """The rows below the header, less those passed over. A data frame keeps all its rows."""
    kind: str = "points"
    """Or "distances", or "similarities"."""
    roles: Sequence[Role] = ()
    reasons: Sequence[str] = ()
    source: Source = Source("frame")
    header: int | None = None
    """Its line in the file, or its row in the sheet, from 1."""
    lines: Ints | None = None
    """The same for each row of `table`."""
    passed_over: Mapping[int, str] = field(default_factory=dict)
    """How each line starts that is a title, a comment, units, a total or a note."""
    decimal: str = "."
    options: Mapping[str, Any] = field(default_factory=dict)
    """The options of `points` that were given."""
    contents: tuple[Kind, ...] = ()
    """What each column's cells are, whatever its header says."""
    numbers: Mapping[int, Numbers] = field(default_factory=dict)
    """By position, the columns of numbers that were read from text."""
    totals: Mapping[int, str] = field(default_factory=dict)
    """The rows of a data frame that sum up others, with their labels."""
    long: "Layout | None" = None
    """The table of (item, variable, value) that this one was made from."""

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """Each column's name, role and reason. A matrix has none."""
        return tuple(map(Column, self.table.columns, self.roles, self.reasons))

    @cached_property
    def numeric(self) -> list[int]:
        """The positions of the columns whose cells are numbers."""
        return columns_with(self.contents, Kind.NUMBER)

    @property
    def is_array(self) -> bool:
        """Whether it is bare numbers from Python, of which nothing is doubted."""
        return self.lines is None and self.table.columns.dtype.kind == "i"

    @property
    def notes(self) -> tuple[str, ...]:
        """What a summary should say of the rows and the file."""
        notes = list(self.source.notes)
        if lines := [f"line {line} ({quoted(cell)})" for line, cell in self.passed_over.items()]:
            shown = ", ".join(lines[:8]) + (f" and {len(lines) - 8:,} more" if lines[8:] else "")
            notes.append(f"Passed over as titles, units, totals, notes or other tables: {shown}.")
        if labels := list(self.totals.values()):
            notes.append(f"Left out the totals row{'s' * (len(labels) > 1)}, {listing(labels)}.")
        if self.lines is not None and self.header is None:
            notes.append("The file has no header, so its columns are numbered from 0.")
        return tuple(notes)

    @contextmanager
    def in_questions(self) -> Iterator[None]:
        """Hand this layout on with any error that has none."""
        try:
            yield
        except InputError as error:
            error.layout = error.layout or self
            raise
