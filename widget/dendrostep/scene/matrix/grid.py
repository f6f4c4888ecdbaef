"""Where a table's names and cells go in its panel. The real table and the picture share this."""

import re
from itertools import accumulate
from typing import NamedTuple

from dendrostep.scene.lettering import fitted_apart, text_width
from dendrostep.scene.matrix.table import Header, Table
from dendrostep.scene.picture import Box
from dendrostep.scene.sizes import Size

TOP, KEY = 38, 18
"""The heights of the heading and of the legend."""
DOT_ROOM, LINE, PADDING = 14, 13, 4
"""The room for a name's coloured dot, for a line of text, and around a number."""
NARROW_NAMES, SHORTENED_NAMES, WIDE_NAMES = 58, 84, 108
"""Widths for the rows' names: for a few letters, for a long name shortened, and for one in full."""
LEAST_ROW, LEAST_HEADER = 12, 44
LARGEST_CELL, LARGEST_CLOSE_UP_CELL, INPUT_CELL = 50, 35, 46
LEAST_HEAT_MAP, LARGEST_HEAT_MAP = 106, 220
SLANT = 55


class Grid(NamedTuple):
    left: float
    top: float
    """The corner of the first cell."""
    widths: list[float]
    row_height: float
    is_small: bool
    """Whether the text is in the smaller of the two sizes."""
    texts: list[list[str]]
    row_names: list[Header]
    """As they fit: with a shorter name, or without the size."""
    column_names: list[list[str]]
    """Each in one line or two."""
    angle: int
    heat_map: Box | None
    key: tuple[tuple[str, str], ...]
    """The legend, unless the rows need its room."""

    @property
    def edges(self) -> list[float]:
        return list(accumulate(self.widths, initial=self.left))

    def box(self, row: int, end_row: int, column: int, end_column: int) -> Box:
        """Around a range of rows and a range of columns."""
        edges, top, height = self.edges, self.top, self.row_height
        return Box(edges[column], top + row * height, edges[end_column], top + end_row * height)

    def outlines(self, table: Table) -> list[tuple[int, Box]]:
        """The colour and the box of each block, inside those around it, and of a new row."""
        boxes = []
        for start, end, colour, depth in table.blocks:
            inset = min(2.5 * depth, self.row_height / 5)
            boxes.append((colour, self.box(start, end, start, end).grown(-inset)))
        for place, row in enumerate(table.rows):
            if "new" in row.marks:
                boxes.append((row.colour, self.box(place, place + 1, 0, len(self.widths))))
        return boxes


def fits(names: list[str], texts: list[list[str]], size: Size) -> bool:
    """Whether a table has room for all of its numbers, and for names that can be recognised."""
    widest = max(_width(name) for name in names)
    left = min(max(widest + DOT_ROOM + PADDING, NARROW_NAMES), SHORTENED_NAMES)
    width = left + 2 + sum(_column_needs(_without_zeros(texts)))
    header = min(max(widest + 5, LINE), LEAST_HEADER)
    return width <= size.width and TOP + DOT_ROOM + header + len(texts) * LEAST_ROW <= size.height


def grid_for(table: Table) -> Grid:
    """Every name and number is shown. If they are too wide, the grid runs past its panel."""
    room = table.size.width - 2 - LEAST_HEAT_MAP * bool(table.heat_map)
    widest = max(_width(label(row)) for row in table.rows) + DOT_ROOM + PADDING
    # Two widths for the names, so that the cells seldom shift as the names change.
    left: float = NARROW_NAMES if widest <= NARROW_NAMES else WIDE_NAMES
    if not any(row.parts for row in table.rows) and not table.heat_map:
        left = max(min(left, 1.1 * widest), NARROW_NAMES)
    texts, needs = _numbers(table, room - left)
    left = max(min(left, room - sum(needs)), min(widest, NARROW_NAMES))
    largest = LARGEST_CLOSE_UP_CELL if table.heat_map else LARGEST_CELL
    widths = _share_width(needs, min(room - left, len(needs) * largest))

    height = table.size.height - TOP - DOT_ROOM
    has_key = height - KEY - LEAST_HEADER >= len(table.rows) * LEAST_ROW
    height -= KEY * has_key
    angle, header, column_names = _column_names(table, min(widths), height)
    if angle == SLANT:  # the last name leans out to the right
        lean = 0.58 * _width(column_names[-1][0]) + 4 - widths[-1] / 2
        if sum(needs) > room - left - lean:
            angle, header = 90, header / 0.85
        else:
            widths = _share_width(needs, min(sum(widths), room - left - lean))
    row_height = min((height - header) / len(table.rows), max(min(widths), 24))
    is_tight = any(width < 1.1 * need for width, need in zip(widths, needs, strict=True))
    return Grid(
        left,
        TOP + DOT_ROOM + header,
        widths,
        row_height,
        is_tight or row_height < 20 or 1.1 * widest > left,
        texts,
        _row_names(table.rows, left - DOT_ROOM - PADDING),
        column_names,
        angle,
        _heat_map_box(table, left + sum(widths)),
        table.key * has_key,
    )


def label(header: Header) -> str:
    return f"{header.name} ({header.count})" if header.count else header.name


def _width(text: str) -> float:
    return text_width(text, "cell-small")


def _column_needs(texts: list[list[str]]) -> list[float]:
    return [max(map(_width, {*column, "00"})) + PADDING for column in zip(*texts, strict=True)]


def _without_zeros(texts: list[list[str]]) -> list[list[str]]:
    return [[text[1:] if text.startswith("0.") else text for text in row] for row in texts]


def _numbers(table: Table, room: float) -> tuple[list[list[str]], list[float]]:
    """The cells' texts and each column's least width. Where room is short, 0.25 becomes .25."""
    texts = [[cell.text for cell in row] for row in table.cells]
    if sum(needs := _column_needs(texts)) > room:
        needs = _column_needs(texts := _without_zeros(texts))
    inputs = [any(cell.is_input for cell in column) for column in zip(*table.cells, strict=True)]
    return texts, [max(need, INPUT_CELL * has) for need, has in zip(needs, inputs, strict=True)]


def _share_width(needs: list[float], room: float) -> list[float]:
    """Equal shares of the room, except that no column gets less than it needs."""
    wide = sorted(needs)
    while wide and wide[-1] > room / len(wide):
        room -= wide.pop()
    return [max(need, room / len(wide)) for need in needs] if wide else needs


def _column_names(table: Table, cell: float, height: float) -> tuple[int, float, list[list[str]]]:
    """Their angle, the height that they take, and their lines. Level names are easiest to read."""
    names = [column.name for column in table.columns]
    spare = height - len(table.rows) * (LINE + 1)
    for lines in (1, 2):
        parts = [re.split(r" |(?=\+)", name, maxsplit=1) if lines > 1 else [name] for name in names]
        if all(_width(part) < cell for some in parts for part in some):
            return 0, LINE * (2 if spare > 100 and max(map(len, names)) > 5 else lines), parts
    angle = SLANT if cell > 26 and spare > 100 and not table.heat_map else 90
    room = max(min(spare, 92 if spare > 130 else 70), LEAST_HEADER) - 5
    names = fitted_apart(names, "column-small", int(room) + 1)
    # A close-up's names change at every step, and its cells should hold still.
    longest = max(*map(_width, names), min(room, 48) * bool(table.heat_map))
    header = min(longest, room) * (0.85 if angle == SLANT else 1) + 5
    return angle, header, [[name] for name in names]


def _row_names(rows: tuple[Header, ...], room: float) -> list[Header]:
    """A group that lacks room goes by its short name, and then without its size."""

    def within(row: Header) -> Header:
        short = row._replace(name=row.short or row.name)
        fitting = (form for form in (row, short) if _width(label(form)) <= room)
        return next(fitting, short._replace(count=""))

    forms = [within(row) for row in rows]
    names = fitted_apart([form.name for form in forms], "row-small", int(room) + 1)
    return [form._replace(name=name) for form, name in zip(forms, names, strict=True)]


def _heat_map_box(table: Table, right: float) -> Box | None:
    if table.heat_map is None:
        return None
    width, height = table.size
    top = TOP + LINE + 4
    side = min(max(width - right - 12, 60), height - top - KEY - 8, LARGEST_HEAT_MAP)
    return Box(width - 2 - side, top, width - 2, top + side)
