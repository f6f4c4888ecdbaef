"""What a page is made of. All text in here is plain: whoever sets it does the escaping."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from dendrostep.scene.picture import Picture


@dataclass(frozen=True)
class Paragraph:
    words: str
    style: Literal["", "note", "sum"] = ""


class PrintedCell(NamedTuple):
    words: str
    border: Literal["", "best", "tied"] = ""
    is_shaded: bool = False


class PrintedRow(NamedTuple):
    heading: str
    cells: Sequence[PrintedCell]
    has_rule_above: bool = False


@dataclass(frozen=True)
class PrintedTable:
    columns: Sequence[str]
    """The first heads the rows' own headings."""
    rows: Sequence[PrintedRow]
    style: Literal["numbers", "steps", "blank"] = "numbers"
    caption: str = ""

    @property
    def widest_cell(self) -> int:
        return max(len(cell.words) for row in self.rows for cell in row.cells)


class Figure(NamedTuple):
    picture: Picture
    description: str


@dataclass(frozen=True)
class Beside:
    """A table with other blocks next to it, or under it if the table is wide."""

    left: PrintedTable | None
    right: "Sequence[Block]"


@dataclass(frozen=True)
class Flow:
    """Small tables or figures, as many to a line as fit."""

    blocks: Sequence[PrintedTable | Figure]


Block = Paragraph | PrintedTable | Figure | Beside | Flow


class Section(NamedTuple):
    heading: str
    blocks: Sequence[Block] = ()


class PrintedPage(NamedTuple):
    """What starts on a new sheet of paper."""

    title: str
    subtitle: str
    sections: Sequence[Section]
    has_name_line: bool = False


def plain_row(heading: object, cells: Sequence[object]) -> PrintedRow:
    return PrintedRow(str(heading), [PrintedCell(str(cell)) for cell in cells])
