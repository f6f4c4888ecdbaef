"""The proximity matrix of one step, as a table."""

from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.engine import method_phrase
from dendrostep.scene.matrix.grid import LEAST_HEAT_MAP, fits
from dendrostep.scene.matrix.heat_map import blocks_of, heat_map_for
from dendrostep.scene.matrix.rows import (
    CLOSE_UP,
    close_up_rows,
    deciding_pair,
    row_count,
    shows_items,
    whole_rows,
)
from dendrostep.scene.matrix.table import Cell, Header, Table
from dendrostep.scene.pens import GREY, SHADES
from dendrostep.scene.sizes import MOST_ROWS, Size
from dendrostep.scene.step_view import StepView
from dendrostep.tree import Update, cell_texts, update_of
from dendrostep.wording import capitalised, number

LEAST_CLOSE_UP = 3
MOST_WITHOUT_HEAT_MAP = 4
"""A close-up that can have this many rows beside the heat map has the heat map too."""


class Excerpt(NamedTuple):
    """The rows on show, and their cells."""

    nodes: Ints
    values: Floats
    texts: list[list[str]]
    has_heat_map: bool


def matrix_table(view: StepView) -> Table:
    excerpt = excerpt_of(view)
    nodes = excerpt.nodes
    close_up = nodes if len(nodes) < row_count(view) else nodes[:0]
    rows = headers_for(view, nodes)
    table = Table(
        "Proximity matrix",
        _subtitle(view, len(nodes)),
        rows,
        tuple(row._replace(name=row.short or row.name, count="") for row in rows),
        _cells(view, excerpt),
        view.sizes["matrix"],
        blocks_of(view, nodes) if shows_items(view) else (),
        heat_map=heat_map_for(view, close_up) if excerpt.has_heat_map else None,
    )
    if update := opened_merge(view, nodes):
        table = _with_new_row(table, view, update)
    return table._replace(key=_key(view, table))


def excerpt_of(view: StepView) -> Excerpt:
    """The whole matrix if all its names and numbers fit, or else the largest close-up that does."""
    # Room beyond the need is not counted, so that no layout shows more rows than another.
    room = Size(*map(min, view.sizes["matrix"], view.tree_view.matrix_need))
    beside_map = room._replace(width=room.width - LEAST_HEAT_MAP)
    total = row_count(view)
    if total <= MOST_ROWS:
        values = _values(view, nodes := whole_rows(view))
        texts = _texts(view, values, 3)
        # In a crowded matrix, longer names and some air are worth more than a third digit.
        roomy = room._replace(width=room.width - 30 * (total > 12))
        if not (is_whole := _fits(view, nodes, texts, roomy)):
            texts = _shortest_texts(view, values, texts)
        elif all(number(value, 4) == number(value, 9) for value in np.unique(values).tolist()):
            exact = _texts(
                view, values, 4
            )  # a fourth digit is only worth its room if it is the last
            texts = exact if _fits(view, nodes, exact, view.sizes["matrix"]) else texts
        if is_whole or _fits(view, nodes, texts, room):
            is_late = total <= CLOSE_UP and view.hierarchy.n > MOST_ROWS
            has_heat_map = is_late and _fits(view, nodes, texts, beside_map)
            return Excerpt(nodes, values, texts.tolist(), has_heat_map)
    return _close_up(view, room, beside_map)


def _close_up(view: StepView, room: Size, beside_map: Size) -> Excerpt:
    values = _values(view, nodes := close_up_rows(view))
    texts = _texts(view, values, 3)

    def most_in(size: Size) -> int:
        counts = range(min(len(nodes), row_count(view) - 1), LEAST_CLOSE_UP, -1)
        fitting = (n for n in counts if _fits(view, nodes[:n], texts[:n, :n], size))
        return next(fitting, LEAST_CLOSE_UP)

    has_heat_map = (count := most_in(beside_map)) >= MOST_WITHOUT_HEAT_MAP
    count = count if has_heat_map else min(most_in(room), MOST_WITHOUT_HEAT_MAP)
    order = np.argsort(view.starts[nodes[:count]])  # as the heat map's rows run
    cells = np.ix_(order, order)
    return Excerpt(nodes[order], values[cells], texts[cells].tolist(), has_heat_map)


def _values(view: StepView, nodes: Ints) -> Floats:
    return (view.tree_view.step(0) if shows_items(view) else view.step).proximities(nodes)


def _fits(view: StepView, nodes: Ints, texts: np.ndarray, size: Size) -> bool:
    """An opened merge needs room for its new row too, with every cell of it filled in."""
    names = view.step.names
    rows = texts.tolist()
    if view.is_opened:
        new = view.step.dissimilarities(np.array([view.next_node]), nodes)[0]
        cells = [number(value, 3) for value in view.tree.data.in_own_units(new).tolist()]
        rows.append(np.where(np.isin(nodes, view.pair or ()), "", cells).tolist())
    shown = [
        names.items[node] if shows_items(view) else names.short(node) for node in nodes.tolist()
    ]
    return fits(shown, rows, size)


def _texts(view: StepView, values: Floats, digits: int) -> np.ndarray:
    return np.asarray(cell_texts(view.step, values, digits))


def _shortest_texts(view: StepView, values: Floats, texts: np.ndarray) -> np.ndarray:
    """Two digits, except in the cells that would then look tied with the next pair's."""
    if view.tree.data.is_similarity and len(values) > 1:  # beside 0.93, 0.0054 can be 0.01
        best = np.abs(values[np.triu_indices(len(values), 1)].max()) or 1
        coarse = np.round(values, 1 - int(np.floor(np.log10(best))))
        values = np.where((np.abs(values) < best / 10) & (coarse != 0), coarse, values)
    distinct, places = np.unique(values, return_inverse=True)
    short = np.array([number(value, 2) for value in distinct.tolist()], object)[places.ravel()]
    short = short.reshape(values.shape)
    alike = short == number(view.step.height or 0, 2)
    return np.where(alike & (len({*texts[alike]}) > 1), texts, short)


def opened_merge(view: StepView, nodes: Ints | None = None) -> Update | None:
    """The next merge, with a new cell for each other row on show, if the viewer has opened it."""
    if not view.is_opened:
        return None
    nodes = excerpt_of(view).nodes if nodes is None else nodes
    return update_of(view.step, nodes[~np.isin(nodes, view.pair or ())])


def headers_for(view: StepView, nodes: Ints) -> tuple[Header, ...]:
    hierarchy, names = view.hierarchy, view.step.names
    starts, sizes = hierarchy.starts, hierarchy.sizes
    is_selected = np.zeros(len(nodes), bool)
    for node in view.focus.selected or [move.item for move in view.moves[-1:]]:
        is_selected |= (starts[nodes] < starts[node] + sizes[node]) & (
            starts[node] < starts[nodes] + sizes[nodes]
        )
    headers = []
    for node, colour, lit in zip(
        nodes.tolist(), view.colour_of(nodes).tolist(), is_selected, strict=True
    ):
        is_new = node == view.step.last_node and not view.focus.cut
        marks = ("selected",) * bool(lit) + ("tie",) * (node in view.tied_items) + ("new",) * is_new
        name, short = names[node], names.short(node)
        if shows_items(view):
            name = short = names.items[node]
        count = f"{sizes[node]:,}" if sizes[node] > 1 and names.note(node) else ""
        parts = hierarchy.parts(node) if is_new else ()
        headers.append(Header(node, name, colour, count, short * (short != name), marks, parts))
    return tuple(headers)


def _shades(dissimilarities: Floats) -> Ints:
    """For a square matrix: the darker, the nearer."""
    others = dissimilarities[~np.eye(len(dissimilarities), dtype=bool)]
    if len(others) == 0:
        return np.zeros((1, 1), np.intp)
    nearness = (others.max() - dissimilarities) / (np.ptp(others) or 1)
    return np.rint(nearness.clip(0, 1) * (SHADES - 1)).astype(np.intp)


def _cells(view: StepView, excerpt: Excerpt) -> tuple[tuple[Cell, ...], ...]:
    nodes, values, texts, _ = excerpt
    shades = _shades(view.tree.data.in_own_units(values)).tolist()
    cells = [[*map(Cell, *row)] for row in zip(texts, shades, strict=True)]

    def mark(name: str, where: np.ndarray) -> None:
        for row, column in np.argwhere(where).tolist():
            cell = cells[row][column]
            cells[row][column] = cell._replace(marks=(*cell.marks, name))

    def between(pair: tuple[int, ...]) -> np.ndarray:
        is_end = np.isin(nodes, pair)
        return np.outer(is_end, is_end) & ~np.eye(len(nodes), dtype=bool)

    mark("next", closest := between(deciding_pair(view)))
    if view.pair and not view.tree.is_divisive:
        mark("tie", view.step.are_tied(values) & ~closest & ~np.eye(len(nodes), dtype=bool))
    mark("selected", between(view.focus.selected))
    for place, row in enumerate(cells):
        row[place] = Cell(row[place].text, marks=("diagonal",))
    return tuple(map(tuple, cells))


def _with_new_row(table: Table, view: StepView, update: Update) -> Table:
    """The two rows come together with the new one under them, which fills in cell by cell."""
    nodes, names = [row.node for row in table.rows], view.step.names
    done = update.cells[: view.focus.moves - 1]
    latest = done[-1].other if done else None
    worked = {cell.other: number(cell.value, 3) for cell in done}
    pair = (update.a, update.b)
    new_cells = tuple(
        Cell(marks=("spent",))
        if node in pair
        else Cell(worked.get(node, "?"), marks=("worked",) * (node == latest))
        for node in nodes
    )

    def shown(row: int, node: int, cell: Cell) -> Cell:
        if nodes[row] not in pair:
            return Cell(cell.text, marks=("spent",))
        return cell._replace(marks=(*cell.marks, "source")) if node == latest else cell

    lines = [
        (
            header._replace(marks=("source",) * (header.node in pair), parts=()),
            tuple(shown(row, node, cell) for node, cell in zip(nodes, cells, strict=True)),
        )
        for row, (header, cells) in enumerate(zip(table.rows, table.cells, strict=True))
    ]
    first, second = sorted(map(nodes.index, pair))
    merged = update.merged
    count = f"{view.hierarchy.sizes[merged]:,}" if names.note(merged) else ""
    colour = view.tree_view.colours.get(merged, GREY)
    new = Header(merged, names[merged], colour, count, names.short(merged), ("new",))
    lines[first + 1 : first + 1] = [lines.pop(second), (new, new_cells)]
    rows, cells = zip(*lines, strict=True)
    return table._replace(rows=rows, cells=cells, subtitle="A new cell uses the two above it")


def _subtitle(view: StepView, shown: int) -> str:
    tree, total = view.tree, row_count(view)
    if shown < total:
        things = "items" if shows_items(view) else "clusters"
        return f"Close-up of {shown} of the {total:,} {things}"
    if view.step.next_node is None:
        return "The items, in the dendrogram's order"
    if tree.is_divisive:
        return f"{capitalised(tree.data.unit)}, by cluster"
    return f"{capitalised(method_phrase(tree.method))}, {tree.data.unit}"


def _key(view: StepView, table: Table) -> tuple[tuple[str, str], ...]:
    is_similarity = view.tree.data.is_similarity
    best = "most similar" if is_similarity else "closest"
    if view.tree.is_divisive:
        best = "least similar" if is_similarity else "diameter"
    marks = {mark for row in table.cells for cell in row for mark in cell.marks}
    marks.update(*(row.marks for row in table.rows))
    new = next((row.colour for row in table.rows if "new" in row.marks), GREY)
    block = table.blocks[0].colour if table.blocks else GREY
    entries = [
        ("next-cell", best, "next" in marks),
        ("tie", "tied", "tie" in marks),
        (f"link-{new}", "new row", "new" in marks),
        (f"link-{block}", "cluster", bool(table.blocks)),
        (f"shade-{SHADES - 1}", "alike" if is_similarity else "near", True),
        ("shade-0", "unlike" if is_similarity else "far", True),
    ]
    return tuple((pen, words) for pen, words, is_shown in entries if is_shown)
