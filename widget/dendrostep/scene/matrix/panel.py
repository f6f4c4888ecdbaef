"""The proximity matrix of one step, as a table."""

from functools import partial
from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Bools, Floats, Ints
from dendrostep.engine import method_phrase
from dendrostep.scene.matrix.grid import LEAST_HEAT_MAP, fits
from dendrostep.scene.matrix.rows import (
    CLOSE_UP,
    blocks_of,
    close_up_rows,
    deciding_pair,
    heat_map_for,
    row_count,
    shows_items,
)
from dendrostep.scene.matrix.table import Cell, Cells, Header, Table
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
    texts: np.ndarray
    has_heat_map: bool


def matrix_table(view: StepView) -> Table:
    nodes, values, texts, has_heat_map = _excerpt(view)
    close_up = nodes if len(nodes) < row_count(view) else nodes[:0]
    rows = headers_for(view, nodes)
    table = Table(
        "Proximity matrix",
        _subtitle(view, len(nodes)),
        rows,
        tuple(row._replace(name=row.short or row.name, count="") for row in rows),
        _cells(view, nodes, values, texts),
        view.sizes["matrix"],
        blocks_of(view, nodes) if shows_items(view) else (),
        heat_map=heat_map_for(view, close_up) if has_heat_map else None,
    )
    if view.is_opened:
        table = _with_new_row(table, view, update_of(view.step, nodes))
    return table._replace(key=_key(view, table))


def opened_merge(view: StepView) -> Update | None:
    """The next merge, with a new cell for each other row on show, if the viewer has opened it."""
    return update_of(view.step, _excerpt(view).nodes) if view.is_opened else None


def _excerpt(view: StepView) -> Excerpt:
    """The whole matrix if all its names and numbers fit, or else the largest close-up that does."""
    # Room beyond the need is not counted, so that no layout shows more rows than another.
    room = Size(*map(min, view.sizes["matrix"], view.tree_view.matrix_need))
    beside_map = room._replace(width=room.width - LEAST_HEAT_MAP)
    step, total = view.step, row_count(view)
    if total <= MOST_ROWS:
        nodes = view.hierarchy.leaf_order if step.next_node is None else step.matrix_nodes
        texts = cell_texts(step, values := _values(view, nodes))
        # In a crowded matrix, longer names and some air are worth more than a third digit.
        is_roomy = _fits(view, nodes, texts, Size(room.width - 30 * (total > 12), room.height))
        if not is_roomy:
            texts = _shortest_texts(view, values, texts)
        elif all(number(value, 4) == number(value, 9) for value in np.unique(values).tolist()):
            exact = cell_texts(step, values, 4)  # a fourth digit earns its room if it is the last
            texts = exact if _fits(view, nodes, exact, view.sizes["matrix"]) else texts
        if is_roomy or _fits(view, nodes, texts, room):
            is_late = total <= CLOSE_UP and view.hierarchy.n > MOST_ROWS
            return Excerpt(nodes, values, texts, is_late and _fits(view, nodes, texts, beside_map))
    return _close_up(view, room, beside_map)


def _close_up(view: StepView, room: Size, beside_map: Size) -> Excerpt:
    nodes = close_up_rows(view)
    texts = cell_texts(view.step, values := _values(view, nodes))

    def most_in(size: Size) -> int:
        counts = range(min(len(nodes), row_count(view) - 1), LEAST_CLOSE_UP, -1)
        fitting = (n for n in counts if _fits(view, nodes[:n], texts[:n, :n], size))
        return next(fitting, LEAST_CLOSE_UP)

    has_heat_map = (count := most_in(beside_map)) >= MOST_WITHOUT_HEAT_MAP
    count = count if has_heat_map else min(most_in(room), MOST_WITHOUT_HEAT_MAP)
    order = np.argsort(view.starts[nodes[:count]])  # as the heat map's rows run
    cells = np.ix_(order, order)
    return Excerpt(nodes[order], values[cells], texts[cells], has_heat_map)


def _values(view: StepView, nodes: Ints) -> Floats:
    return (view.tree_view.step(0) if shows_items(view) else view.step).proximities(nodes)


def _fits(view: StepView, nodes: Ints, texts: np.ndarray, size: Size) -> bool:
    """An opened merge needs room for its new row too, with every cell of it filled in."""
    rows = texts.tolist()
    if view.is_opened:
        new = view.step.dissimilarities(np.array([view.next_node]), nodes)[0]
        cells = [number(value, 3) for value in view.tree.data.in_own_units(new).tolist()]
        rows.append(np.where(np.isin(nodes, view.pair or ()), "", cells).tolist())
    return fits([_names_of(view, node)[1] for node in nodes.tolist()], rows, size)


def _shortest_texts(view: StepView, values: Floats, texts: np.ndarray) -> np.ndarray:
    """Two digits, except in the cells that would then look tied with the next pair's."""
    if view.tree.data.is_similarity and len(values) > 1:  # beside 0.93, 0.0054 can be 0.01
        best = np.abs(values[np.triu_indices(len(values), 1)].max()) or 1
        coarse = np.round(values, 1 - int(np.floor(np.log10(best))))
        values = np.where((np.abs(values) < best / 10) & (coarse != 0), coarse, values)
    short = np.vectorize(number, [object])(values, 2)
    alike = short == number(view.step.height or 0, 2)
    return np.where(alike & (len({*texts[alike]}) > 1), texts, short)


def _names_of(view: StepView, node: int) -> tuple[str, str]:
    """A row's name and its short form. A row that is an item has the item's, even under a cut."""
    names = view.tree.names if shows_items(view) else view.step.names
    return names[node], names.short(node)


def headers_for(view: StepView, nodes: Ints) -> tuple[Header, ...]:
    hierarchy, selected = view.hierarchy, list(view.focus.selected or view.moving)
    are_lit = view.share_items(nodes[:, None], selected).any(axis=1).tolist()

    def header(node: int, colour: int, is_lit: bool) -> Header:
        is_new = node == view.step.last_node and not view.focus.cut
        marks = ("selected",) * is_lit + ("tie",) * (node in view.tied_items) + ("new",) * is_new
        (name, short), size = _names_of(view, node), hierarchy.sizes[node]
        count = f"{size:,}" if size > 1 and view.step.names.note(node) else ""
        parts = hierarchy.parts(node) if is_new else ()
        return Header(node, name, colour, count, short, marks, parts)

    return tuple(map(header, nodes.tolist(), view.colour_of(nodes).tolist(), are_lit))


def _cells(view: StepView, nodes: Ints, values: Floats, texts: np.ndarray) -> Cells:
    """The darker a cell, the nearer its pair."""
    is_pair, distances = ~np.eye(len(nodes), dtype=bool), view.tree.data.in_own_units(values)
    others = distances[is_pair] if len(nodes) > 1 else distances
    nearness = (others.max() - distances) / (np.ptp(others) or 1)
    shades = np.rint(nearness.clip(0, 1) * (SHADES - 1)).astype(int).astype(object)
    np.fill_diagonal(shades, None)
    cells = [[*map(Cell, *row)] for row in zip(texts, shades, strict=True)]

    def between(pair: tuple[int, ...]) -> Bools:
        is_end = np.isin(nodes, pair)
        return np.outer(is_end, is_end) & is_pair

    marks = {"next": between(deciding_pair(view))}
    if view.pair and not view.tree.is_divisive:
        marks["tie"] = view.step.are_tied(values) & is_pair & ~marks["next"]
    marks |= {"selected": between(view.focus.selected), "diagonal": ~is_pair}
    for mark, where in marks.items():
        for row, column in np.argwhere(where).tolist():
            cell = cells[row][column]
            cells[row][column] = cell._replace(marks=(*cell.marks, mark))
    return tuple(map(tuple, cells))


def _with_new_row(table: Table, view: StepView, update: Update) -> Table:
    """The two rows come together with the new one under them, which fills in cell by cell."""
    nodes, pair = [row.node for row in table.rows], (update.a, update.b)
    worked = {cell.other: number(cell.value, 3) for cell in update.cells[: view.focus.moves - 1]}
    latest = next(reversed(worked), None)

    def old_cell(row: int, column: int, cell: Cell) -> Cell:
        if row not in pair:
            return Cell(cell.text, marks=("spent",))
        return cell._replace(marks=(*cell.marks, "source")) if column == latest else cell

    def new_cell(column: int) -> Cell:
        if column in pair:
            return Cell(marks=("spent",))
        return Cell(worked.get(column, "?"), marks=("worked",) * (column == latest))

    lines = []
    for row, old in zip(table.rows, table.cells, strict=True):
        header = row._replace(marks=("source",) * (row.node in pair), parts=())
        lines.append((header, tuple(map(partial(old_cell, row.node), nodes, old))))
    (new,) = headers_for(view, np.array([update.merged]))
    new = new._replace(colour=view.tree_view.colours[update.merged], marks=("new",))
    first, second = sorted(map(nodes.index, pair))
    lines[first + 1 : first + 1] = [lines.pop(second), (new, tuple(map(new_cell, nodes)))]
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
