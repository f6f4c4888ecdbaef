"""Which rows the matrix panel shows, and where its cells go."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.lettering import text_width
from dendrostep.scene.moment import Moment
from dendrostep.scene.picture import PANEL_HEIGHT, PANEL_WIDTH, Box

MOST_ROWS = 20
WINDOW = 7
LARGEST_CELL = 48
TOP, BOTTOM = 42, PANEL_HEIGHT - 24
CHIP = 13
STEADY_ROOM = 72
"""The least room for names in a large matrix, where they change at every step."""


@dataclass(frozen=True)
class Grid:
    left: float
    top: float
    cell: float
    name_room: float
    row_font: str
    column_font: str
    column_lines: int = 1

    def boxes(self, rows: Ints, columns: Ints, inset: float = 0.7) -> Floats:
        corner = np.column_stack([columns, rows]) * self.cell + (self.left, self.top)
        return np.hstack([corner + inset, corner + self.cell - inset])

    def band(self, row: int, count: int) -> Box:
        top = self.top + row * self.cell
        return Box(self.left, top, self.left + count * self.cell, top + self.cell)


def key_pair(moment: Moment) -> Ints:
    """The cell that decides the next step: the closest pair, or the diameter."""
    if moment.next_node is None:
        return np.empty(0, np.intp)
    if moment.tree.is_divisive:
        return np.array(moment.step.diameter_ends(moment.next_node))
    return np.array(moment.pair)


def rows_to_show(moment: Moment) -> Ints:
    """Every row if they fit. Otherwise those that matter now, then their neighbours."""
    step, hierarchy = moment.step, moment.hierarchy
    if (hierarchy.n if moment.tree.is_divisive else step.k) <= MOST_ROWS:
        return step.matrix_nodes
    selected = np.array(moment.focus.selected, np.intp)
    wanted: list[Any]
    if moment.tree.is_divisive:
        node = step.next_node or step.last_node or 0
        start, size = hierarchy.starts[node], max(hierarchy.sizes[node], WINDOW)
        spread = np.linspace(0, size - 1, WINDOW).astype(np.intp) + min(start, hierarchy.n - size)
        moving = [move.item for move in moment.moves[-1:]]
        wanted = [
            key_pair(moment),
            hierarchy.firsts[selected],
            moving,
            hierarchy.leaf_order[spread],
        ]
    else:
        latest = [step.last_node] if step.last_node else []
        wanted = [
            step.pair_nodes or [],
            moment.cluster_of(selected),
            latest,
            moment.ties[:WINDOW].ravel(),
        ]
        wanted.append(moment.around_the_action(WINDOW))
    nodes = np.array(list(dict.fromkeys(int(node) for some in wanted for node in some))[:WINDOW])
    firsts = hierarchy.firsts
    return nodes[np.lexsort([firsts[nodes], firsts[moment.cluster_of(nodes)]])]


def grid_for(moment: Moment, names: list[str]) -> Grid:
    n, count, margin_names = moment.hierarchy.n, float(len(names)), names
    if n <= WINDOW + 1 and not moment.tree.is_divisive:
        # The margin holds still, and the cells grow more slowly than the matrix shrinks.
        margin_names = names + [moment.tree.names[node] for node in range(2 * n - 2)]
        count = (n + 2 * count) / 3
    is_roomy = len(names) <= WINDOW or max(map(len, names)) <= 4
    font = "row" if count <= 12 and is_roomy else "row-small"
    widest = max(text_width(name, font) for name in margin_names)
    room = min(widest, 88 if count <= 12 else 64)
    is_steady = moment.step.k > MOST_ROWS and not moment.tree.is_divisive
    room = max(room, STEADY_ROOM * is_steady)
    row_font = font if widest <= room else "row-small"
    left = room + CHIP + 6
    for font, lines in [("column", 1), ("column-small", 1), ("column", 2), ("column-small", 2)]:
        top = TOP + CHIP + 2 + 12.0 * lines
        cell = min((PANEL_WIDTH - 4 - left) / count, (BOTTOM - top) / count, LARGEST_CELL)
        parts = [part for name in names for part in in_lines(name, lines)]
        if not is_steady and max(text_width(part, font) for part in parts) <= cell - 1:
            return Grid(left, top, cell, room, row_font, font, lines)
    if count > 10:
        top = TOP + CHIP + min(room, 64)
        cell = min((BOTTOM - top) / count, (PANEL_WIDTH - 4 - left) / count)
        return Grid(left, top, cell, min(room, 64), row_font, "column-upright")
    top = TOP + CHIP + room * 0.82
    cell = min(
        (PANEL_WIDTH - left - room * 0.58) / (count - 0.5), (BOTTOM - top) / count, LARGEST_CELL
    )
    return Grid(left, top, cell, room, row_font, row_font.replace("row", "column-slanted"))


def in_lines(name: str, lines: int) -> list[str]:
    return re.split(r" |(?<!\()(?=\+)", name, maxsplit=1) if lines > 1 else [name]
