"""What was understood of a table, as one value."""

from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from dendrostep.arrays import Floats, Ints
from dendrostep.errors import InputError
from dendrostep.reading.cells import Source
from dendrostep.wording import listing, quoted


class Kind(StrEnum):
    """What a column holds. The values are the reasons that a summary gives."""

    NUMBER = "numbers"
    ID = "an ID"
    ROW_NUMBER = "row numbers"
    PERHAPS_ID = "perhaps an ID"
    PERHAPS_CATEGORY = "perhaps categories"
    NAME = "names"
    CODE = "a code, not a measurement"
    LOCUS = "a place in the genome"
    DATE = "dates or times"
    PERHAPS_DATE = "perhaps dates"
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


@dataclass(frozen=True, eq=False)
class Layout:
    """How a file or table was read. It is `data.layout`, and `error.layout` during a question."""

    table: pd.DataFrame = field(repr=False)
    """The rows below the header, less those passed over. A data frame keeps all its rows."""
    kind: str = "points"
    """Or "distances", or "similarities"."""
    roles: Sequence[Role] = field(default=(), repr=False)
    reasons: Sequence[str] = field(default=(), repr=False)
    source: Source = field(default_factory=lambda: Source("frame"), repr=False)
    header: int | None = None
    """Its line in the file, or its row in the sheet, from 1."""
    lines: Ints | None = field(default=None, repr=False)
    """The same for each row of `table`."""
    passed_over: Mapping[int, str] = field(default_factory=dict)
    """How each line starts that is a title, a comment, units, a total or a note."""
    decimal: str = "."
    options: Mapping[str, Any] = field(default_factory=dict)
    """The options of `points` that were given."""
    contents: tuple[Kind, ...] = field(default=(), repr=False)
    """What each column's cells are, whatever its header says."""
    converted: Mapping[int, Floats] = field(default_factory=dict, repr=False)
    """By position, the numbers of the columns that `table` has to keep as text."""
    doubts: Mapping[int, InputError] = field(default_factory=dict, repr=False)
    """By position, what to ask if a column is measured."""
    totals: Mapping[int, str] = field(default_factory=dict, repr=False)
    """The rows of a data frame that sum up others, with their labels."""

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """Each column's name, role and reason. A matrix has none."""
        return tuple(map(Column, self.table.columns, self.roles, self.reasons))

    @cached_property
    def numeric(self) -> list[int]:
        """The positions of the columns whose cells are numbers."""
        return columns_with(self.contents, Kind.NUMBER)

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

    def check_readable(self, positions: Container[int]) -> None:
        """Raise the first question that hangs over these columns."""
        for position, doubt in self.doubts.items():
            if position in positions:
                raise doubt

    @contextmanager
    def in_questions(self) -> Iterator[None]:
        """Hand this layout on with any error that has none."""
        try:
            yield
        except InputError as error:
            error.layout = error.layout or self
            raise
