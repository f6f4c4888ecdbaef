"""A matrix as a value. `markup` turns one into a real table, and `drawing` into a picture."""

from typing import NamedTuple

from dendrostep.scene.pens import GREY
from dendrostep.scene.picture import Levels
from dendrostep.scene.sizes import Size


class Cell(NamedTuple):
    text: str = ""
    shade: int | None = None
    """From 0 for the farthest pairs to `SHADES - 1` for the nearest."""
    marks: tuple[str, ...] = ()
    """Any of next, tie, selected, diagonal, right and wrong. In an update, also worked (the new
    cell), source (the two it comes from) and spent (one that plays no part)."""
    is_input: bool = False
    """Whether the viewer types its text."""


Cells = tuple[tuple[Cell, ...], ...]


class Header(NamedTuple):
    node: int
    """What a click reports. A cell reports its row's, then its column's."""
    name: str
    colour: int = GREY
    count: str = ""  # type: ignore[assignment]  # it hides tuple.count
    """The cluster's size, where its name does not show it."""
    short: str = ""
    """The name to use where room is short, if it has one."""
    marks: tuple[str, ...] = ()
    """Any of selected, tie, new and source."""
    parts: tuple[int, ...] = ()
    """The nodes of the rows that have just become this one."""


class Block(NamedTuple):
    """A cluster's square on the diagonal, from row `start` up to but not including `end`."""

    start: int
    end: int
    colour: int
    depth: int = 0
    """How many other blocks lie around it."""


class HeatMap(NamedTuple):
    """The matrix of all the items, or of an even sample, in the dendrogram's order."""

    levels: Levels
    """From 0 for the farthest pairs, up to the nearest."""
    blocks: tuple[Block, ...]
    close_up: tuple[int, ...]
    """The rows at which the table's own rows lie, if it is only a close-up."""
    caption: str


class Table(NamedTuple):
    title: str
    subtitle: str
    rows: tuple[Header, ...]
    columns: tuple[Header, ...]
    cells: Cells
    size: Size
    blocks: tuple[Block, ...] = ()
    key: tuple[tuple[str, str], ...] = ()
    """The legend: a pen's name and its meaning, for each entry."""
    heat_map: HeatMap | None = None
