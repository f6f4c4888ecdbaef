"""Which rows the matrix shows: all of them, or a close-up."""

from typing import Any

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.scene.moment import Moment
from dendrostep.scene.pens import GREY
from dendrostep.scene.sizes import MOST_ROWS

CLOSE_UP = 7


def shows_items(moment: Moment) -> bool:
    """Top down the rows are always items. At the end they are too, in place of one zero."""
    return moment.tree.is_divisive or moment.step.k == 1


def row_count(moment: Moment) -> int:
    return moment.hierarchy.n if shows_items(moment) else moment.step.k


def key_pair(moment: Moment) -> tuple[int, ...]:
    """The cell that decides the next step: the closest pair, or the diameter."""
    if moment.next_node is None:
        return ()
    if moment.tree.is_divisive:
        return moment.step.diameter_ends(moment.next_node)
    return moment.pair or ()


def wanted_rows(moment: Moment) -> Ints:
    """Every row if they fit. Otherwise a close-up, with the rows that matter most first."""
    step, focus = moment.step, moment.focus
    if row_count(moment) <= MOST_ROWS:
        return moment.hierarchy.leaf_order if step.next_node is None else step.matrix_nodes
    selected = rows_holding(moment, np.array(focus.selected, np.intp))
    wanted: list[Any]
    if focus.close_up and not focus.moves:
        wanted = [_around(moment, focus.close_up)]
    elif moment.is_question:
        wanted = [_suspects(moment)]
    elif shows_items(moment):
        moving = [move.item for move in moment.moves[-1:]]
        wanted = [key_pair(moment), selected, moving, moment.tied_items, _spread(moment)]
    else:
        latest = [step.last_node] if step.last_node else []
        wanted = [step.pair_nodes or (), selected, latest, moment.ties[:CLOSE_UP].ravel()]
        wanted.append(_neighbours(moment, _each_once(wanted)))
    return _each_once(wanted)[:CLOSE_UP]


def _each_once(groups: list[Any]) -> Ints:
    return np.array(list(dict.fromkeys(int(node) for some in groups for node in some)), np.intp)


def _neighbours(moment: Moment, shown: Ints) -> list[int]:
    """The clusters nearest to the next merge. Those that would repeat a colour come last."""
    near = moment.around_the_action(3 * CLOSE_UP)
    middle = moment.place_of(moment.step.next_node or 0) + 0.5
    near = near[np.argsort(np.abs(moment.place_of(near) - middle), kind="stable")]
    used, fresh = set(moment.colour_of(shown).tolist()), []
    for node, colour in zip(near.tolist(), moment.colour_of(near).tolist(), strict=True):
        if colour == GREY or colour not in used:
            used.add(colour)
            fresh.append(node)
    return [*fresh, *near]


def arranged(moment: Moment, nodes: Ints) -> Ints:
    """A close-up's rows run as the heat map's do."""
    return nodes if len(nodes) == row_count(moment) else moment.in_order(nodes)


def rows_holding(moment: Moment, nodes: Ints) -> Ints:
    """The row that holds each node, or its first member."""
    return moment.hierarchy.firsts[nodes] if shows_items(moment) else moment.cluster_of(nodes)


def every_row(moment: Moment) -> Ints:
    """All the rows of the whole matrix, in the heat map's order."""
    return moment.in_order(
        np.arange(moment.hierarchy.n) if shows_items(moment) else moment.step.nodes
    )


def neighbouring_item(moment: Moment, item: int, offset: int) -> int:
    """The first item of the row that lies this many rows on from an item's row."""
    rows = every_row(moment)
    place = np.flatnonzero(rows == rows_holding(moment, np.array([item])))[0] + offset
    return int(moment.hierarchy.firsts[rows[min(max(place, 0), len(rows) - 1)]])


def _around(moment: Moment, items: tuple[int, ...]) -> Ints:
    """The rows of two items, then their neighbours, nearest first."""
    rows = every_row(moment)
    places = [np.flatnonzero(rows == row)[0] for row in rows_holding(moment, np.array(items))]
    distances = np.abs(np.arange(len(rows))[:, None] - places).min(axis=1)
    return rows[np.argsort(distances, kind="stable")[:CLOSE_UP]]


def _suspects(moment: Moment) -> list[int]:
    """The answer to a question, among decoys."""
    if not moment.tree.is_divisive:
        return moment.suspects
    chance = np.random.default_rng(moment.step.number)
    members = moment.hierarchy.members(moment.suspects[0])
    # Half come from the widest cluster, and that much the diameter would tell anyway.
    decoys = [chance.choice(members, CLOSE_UP), chance.choice(moment.hierarchy.n, CLOSE_UP)]
    return [moment.step.moves[0].item, *np.column_stack(decoys).ravel().tolist()]


def _spread(moment: Moment) -> Ints:
    """Items from end to end of the cluster that splits next, or that was made last."""
    hierarchy, node = moment.hierarchy, moment.step.next_node or moment.step.last_node or 0
    size = max(hierarchy.sizes[node], CLOSE_UP)
    start = min(hierarchy.starts[node], hierarchy.n - size)
    places = np.linspace(0, size - 1, CLOSE_UP).astype(np.intp)[[0, 6, 3, 1, 5, 2, 4]]
    return hierarchy.leaf_order[start + places]
