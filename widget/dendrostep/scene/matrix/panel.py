"""The proximity matrix of one step, as a table."""

from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.engine import method_phrase
from dendrostep.scene.matrix.grid import LEAST_HEAT_MAP, WIDE_NAMES, least_width
from dendrostep.scene.matrix.heat_map import blocks_of, heat_map_for
from dendrostep.scene.matrix.rows import (
    CLOSE_UP,
    arranged,
    key_pair,
    row_count,
    shows_items,
    wanted_rows,
)
from dendrostep.scene.matrix.table import Cell, Header, HeatMap, Table
from dendrostep.scene.moment import Moment
from dendrostep.scene.pens import GREY, SHADES
from dendrostep.scene.sizes import MOST_ROWS
from dendrostep.tree import Update, cell_texts, update_of
from dendrostep.wording import capitalised, number

LEAST_CLOSE_UP = 4


class Excerpt(NamedTuple):
    """The rows on show, and their cells."""

    nodes: Ints
    values: Floats
    texts: list[list[str]]


def matrix_table(moment: Moment) -> Table:
    excerpt = excerpt_of(moment)
    nodes, has_items = excerpt.nodes, shows_items(moment)
    rows = headers_for(moment, nodes)
    table = Table(
        "Proximity matrix",
        _subtitle(moment, len(nodes)),
        rows,
        tuple(row._replace(name=row.short or row.name, count="") for row in rows),
        _cells(moment, excerpt),
        moment.sizes["matrix"],
        blocks_of(moment, nodes) if has_items else (),
        heat_map=_heat_map_beside(moment, excerpt),
    )
    if update := opened_merge(moment, nodes):
        table = _opened(table, moment, update)
    return table._replace(key=_key(moment, table))


def _heat_map_beside(moment: Moment, excerpt: Excerpt) -> HeatMap | None:
    """Beside a close-up, and again once so few clusters of many items are left that it fits."""
    nodes = excerpt.nodes
    if len(nodes) < row_count(moment):
        return heat_map_for(moment, nodes)
    spare = moment.sizes["matrix"].width - least_width(excerpt.texts) - WIDE_NAMES
    if moment.hierarchy.n > MOST_ROWS and len(nodes) <= CLOSE_UP and spare > LEAST_HEAT_MAP:
        return heat_map_for(moment, nodes[:0])
    return None


def excerpt_of(moment: Moment) -> Excerpt:
    """As many rows, with as many digits, as the panel has room for."""
    wanted, room = wanted_rows(moment), moment.sizes["matrix"].width
    step = moment.step
    values = (moment.stage.step(0) if shows_items(moment) else step).proximities(wanted)
    texts = _texts(moment, values, 3)
    if len(wanted) == row_count(moment):
        # A fourth digit is only worth its room if it is the last.
        if all(number(value, 4) == number(value, 9) for value in np.unique(values).tolist()):
            exact = _texts(moment, values, 4)
            texts = exact if least_width(exact.tolist()) < room - 40 else texts
        if least_width(texts.tolist()) > room:
            texts = _texts(moment, _coarsened(moment, values), 2)
        return Excerpt(wanted, values, texts.tolist())
    count = len(wanted)
    room -= LEAST_HEAT_MAP + 30
    while count > LEAST_CLOSE_UP and least_width(texts[:count, :count].tolist()) > room:
        count -= 1
    nodes = arranged(moment, wanted[:count])
    places = [wanted.tolist().index(node) for node in nodes.tolist()]
    return Excerpt(nodes, values[np.ix_(places, places)], texts[np.ix_(places, places)].tolist())


def _texts(moment: Moment, values: Floats, digits: int) -> np.ndarray:
    return np.asarray(cell_texts(moment.step, values, digits))


def _coarsened(moment: Moment, values: Floats) -> Floats:
    """Where room is short, a similarity of 0.0054 beside one of 0.93 gives up its last digits."""
    if not moment.tree.data.is_similarity or len(values) < 2:
        return values
    best = np.abs(values[np.triu_indices(len(values), 1)].max()) or 1
    coarse = np.round(values, 1 - int(np.floor(np.log10(best))))
    return np.where((np.abs(values) < best / 10) & (coarse != 0), coarse, values)


def opened_merge(moment: Moment, nodes: Ints | None = None) -> Update | None:
    """The next merge, with a new cell for each other row on show, if the viewer has opened it."""
    if not moment.focus.moves or moment.pair is None or moment.tree.is_divisive:
        return None
    nodes = excerpt_of(moment).nodes if nodes is None else nodes
    return update_of(moment.step, nodes[~np.isin(nodes, moment.pair)])


def headers_for(moment: Moment, nodes: Ints) -> tuple[Header, ...]:
    hierarchy, names = moment.hierarchy, moment.step.names
    starts, sizes = hierarchy.starts, hierarchy.sizes
    is_lit = np.zeros(len(nodes), bool)
    for node in moment.focus.selected or [move.item for move in moment.moves[-1:]]:
        is_lit |= (starts[nodes] < starts[node] + sizes[node]) & (
            starts[node] < starts[nodes] + sizes[nodes]
        )
    headers = []
    for node, colour, lit in zip(
        nodes.tolist(), moment.colour_of(nodes).tolist(), is_lit, strict=True
    ):
        is_new = node == moment.step.last_node and not moment.focus.cut
        marks = (
            ("selected",) * bool(lit) + ("tie",) * (node in moment.tied_items) + ("new",) * is_new
        )
        name, short = names[node], names.short(node)
        if shows_items(moment):
            name = short = names.items[node]
        count = f"{sizes[node]:,}" if sizes[node] > 1 and names.note(node) else ""
        parts = hierarchy.parts(node) if is_new else ()
        headers.append(Header(node, name, colour, count, short * (short != name), marks, parts))
    return tuple(headers)


def shades_of(dissimilarities: Floats) -> Ints:
    """For a square matrix: the darker, the nearer."""
    others = dissimilarities[~np.eye(len(dissimilarities), dtype=bool)]
    if len(others) == 0:
        return np.zeros((1, 1), np.intp)
    nearness = (others.max() - dissimilarities) / (np.ptp(others) or 1)
    return np.rint(nearness.clip(0, 1) * (SHADES - 1)).astype(np.intp)


def _cells(moment: Moment, excerpt: Excerpt) -> tuple[tuple[Cell, ...], ...]:
    nodes, values, texts = excerpt
    shades = shades_of(moment.tree.data.in_own_units(values)).tolist()
    cells = [[*map(Cell, *row)] for row in zip(texts, shades, strict=True)]

    def mark(name: str, where: np.ndarray) -> None:
        for row, column in np.argwhere(where).tolist():
            cell = cells[row][column]
            cells[row][column] = cell._replace(marks=(*cell.marks, name))

    def between(pair: tuple[int, ...]) -> np.ndarray:
        is_end = np.isin(nodes, pair)
        return np.outer(is_end, is_end) & ~np.eye(len(nodes), dtype=bool)

    mark("next", closest := between(key_pair(moment)))
    if moment.pair and not moment.tree.is_divisive:
        mark("tie", moment.step.are_tied(values) & ~closest & ~np.eye(len(nodes), dtype=bool))
    mark("selected", between(moment.focus.selected))
    for place, row in enumerate(cells):
        row[place] = Cell(row[place].text, marks=("diagonal",))
    return tuple(map(tuple, cells))


def _opened(table: Table, moment: Moment, update: Update) -> Table:
    """The two rows come together with the new one under them, which fills in cell by cell."""
    nodes, names = [row.node for row in table.rows], moment.step.names
    done = update.cells[: moment.focus.moves - 1]
    latest = done[-1].other if done else None
    texts = cell_texts(moment.step, np.array([cell.value for cell in done]), 3).tolist()
    worked = {cell.other: text for cell, text in zip(done, texts, strict=True)}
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
    count = f"{moment.hierarchy.sizes[merged]:,}" if names.note(merged) else ""
    colour = moment.stage.colours.get(merged, GREY)
    new = Header(merged, names[merged], colour, count, names.short(merged), ("new",))
    lines[first + 1 : first + 1] = [lines.pop(second), (new, new_cells)]
    rows, cells = zip(*lines, strict=True)
    return table._replace(
        rows=rows, cells=cells, subtitle="Each new cell comes from the two above it"
    )


def _subtitle(moment: Moment, shown: int) -> str:
    tree, total = moment.tree, row_count(moment)
    if shown < total:
        things = "items" if shows_items(moment) else "clusters"
        return f"Close-up of {shown} of the {total:,} {things}"
    if moment.step.next_node is None:
        return "The items, in the dendrogram's order"
    if tree.is_divisive:
        return f"{capitalised(tree.data.unit)}, by cluster"
    return f"{capitalised(method_phrase(tree.method))}, {tree.data.unit}"


def _key(moment: Moment, table: Table) -> tuple[tuple[str, str], ...]:
    is_similarity = moment.tree.data.is_similarity
    best = "most similar" if is_similarity else "closest"
    if moment.tree.is_divisive:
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
