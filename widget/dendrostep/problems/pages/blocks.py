"""What a page is made of. All text in here is plain: whoever sets it does the escaping."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, Self

from dendrostep.scene.picture import Picture


class Paragraph(NamedTuple):
    words: str
    style: Literal["", "note", "sum"] = ""


class Cell(NamedTuple):
    words: str
    border: str = ""  # "best" or "tied"
    is_shaded: bool = False


class Row(NamedTuple):
    heading: str
    cells: Sequence[Cell]
    has_rule_above: bool = False


class Table(NamedTuple):
    columns: Sequence[str]
    """The first heads the rows' own headings."""
    rows: Sequence[Row]
    style: Literal["numbers", "steps", "blank"] = "numbers"
    caption: str = ""

    @classmethod
    def of(cls, columns: Sequence[str], rows: Iterable[tuple[Any, Any]], **more: Any) -> Self:
        """From each row's heading and words, with no cell marked."""
        return cls(columns, [Row(str(name), [*map(Cell, words)]) for name, words in rows], **more)

    @property
    def widest_cell(self) -> int:
        return max(len(cell.words) for row in self.rows for cell in row.cells)


class Figure(NamedTuple):
    picture: Picture
    description: str
    """For a reader who cannot see it."""


class Beside(NamedTuple):
    """A table with other blocks next to it, or under it if the table is wide."""

    left: Table
    right: "Sequence[Block]"


class Flow(NamedTuple):
    """Small tables or figures, as many to a line as fit."""

    blocks: Sequence[Table | Figure]


Block = Paragraph | Table | Figure | Beside | Flow
Section = tuple[str, Sequence[Block]]
"""A heading, which may be empty, and what stands under it."""


class Page(NamedTuple):
    """What starts on a new sheet of paper."""

    title: str
    subtitle: str
    sections: Sequence[Section]
    has_name_line: bool = False
