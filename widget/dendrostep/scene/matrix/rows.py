"""Which rows the matrix shows: all of them, or a close-up."""

from typing import Any

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.scene.pens import GREY
from dendrostep.scene.step_view import StepView

CLOSE_UP = 7


def shows_items(view: StepView) -> bool:
    """Whether the rows are items: in a divisive tree, and after the last merge."""
    return view.tree.is_divisive or view.step.k == 1


def row_count(view: StepView) -> int:
    return view.hierarchy.n if shows_items(view) else view.step.k


def deciding_pair(view: StepView) -> tuple[int, ...]:
    """The cell that decides the next step: the closest pair, or the diameter."""
    if view.next_node is None:
        return ()
    if view.tree.is_divisive:
        return view.step.diameter_ends(view.next_node)
    return view.pair or ()


def whole_rows(view: StepView) -> Ints:
    return view.hierarchy.leaf_order if view.step.next_node is None else view.step.matrix_nodes


def close_up_rows(view: StepView) -> Ints:
    """Those that matter most come first."""
    step, focus = view.step, view.focus
    selected = rows_holding(view, np.array(focus.selected, np.intp))
    wanted: list[Any]
    if focus.close_up and not focus.moves:
        wanted = [_around(view, focus.close_up)]
    elif view.is_question:
        wanted = [_candidates(view)]
    elif shows_items(view):
        moving = [move.item for move in view.moves[-1:]]
        wanted = [deciding_pair(view), selected, moving, view.tied_items, _evenly_spaced(view)]
    else:
        latest = [step.last_node] if step.last_node else []
        wanted = [step.pair_nodes or (), selected, latest, view.ties[:CLOSE_UP].ravel()]
        wanted.append(_neighbours(view, _unique_in_order(wanted)))
    return _unique_in_order(wanted)[:CLOSE_UP]


def _unique_in_order(groups: list[Any]) -> Ints:
    return np.array(list(dict.fromkeys(int(node) for some in groups for node in some)), np.intp)


def _neighbours(view: StepView, shown: Ints) -> list[int]:
    """The clusters nearest to the next merge. Those that would repeat a colour come last."""
    near = view.clusters_near_next(3 * CLOSE_UP)
    middle = view.place_of(view.step.next_node or 0) + 0.5
    near = near[np.argsort(np.abs(view.place_of(near) - middle), kind="stable")]
    used, fresh = set(view.colour_of(shown).tolist()), []
    for node, colour in zip(near.tolist(), view.colour_of(near).tolist(), strict=True):
        if colour == GREY or colour not in used:
            used.add(colour)
            fresh.append(node)
    return [*fresh, *near]


def rows_holding(view: StepView, nodes: Ints) -> Ints:
    """The row that holds each node, or its first member."""
    return view.hierarchy.firsts[nodes] if shows_items(view) else view.cluster_of(nodes)


def every_row(view: StepView) -> Ints:
    """All the rows of the whole matrix, in the heat map's order."""
    return view.in_order(np.arange(view.hierarchy.n) if shows_items(view) else view.step.nodes)


def neighbouring_item(view: StepView, item: int, offset: int) -> int:
    """The first item of the row that lies this many rows on from an item's row."""
    rows = every_row(view)
    place = np.flatnonzero(rows == rows_holding(view, np.array([item])))[0] + offset
    return int(view.hierarchy.firsts[rows[min(max(place, 0), len(rows) - 1)]])


def _around(view: StepView, items: tuple[int, ...]) -> Ints:
    """The rows of two items, then their neighbours, nearest first."""
    rows = every_row(view)
    places = [np.flatnonzero(rows == row)[0] for row in rows_holding(view, np.array(items))]
    distances = np.abs(np.arange(len(rows))[:, None] - places).min(axis=1)
    return rows[np.argsort(distances, kind="stable")[:CLOSE_UP]]


def _candidates(view: StepView) -> list[int]:
    """The answer to a question, among decoys."""
    if not view.tree.is_divisive:
        return view.candidates
    chance = np.random.default_rng(view.step.number)
    members = view.hierarchy.members(view.candidates[0])
    # Half of the decoys come from the widest cluster, or the answer would stand out.
    decoys = [chance.choice(members, CLOSE_UP), chance.choice(view.hierarchy.n, CLOSE_UP)]
    return [view.step.moves[0].item, *np.column_stack(decoys).ravel().tolist()]


def _evenly_spaced(view: StepView) -> Ints:
    """Items from end to end of the cluster that splits next, or that was made last."""
    hierarchy, node = view.hierarchy, view.step.next_node or view.step.last_node or 0
    size = min(max(hierarchy.sizes[node], CLOSE_UP), hierarchy.n)
    start = min(hierarchy.starts[node], hierarchy.n - size)
    places = np.linspace(0, size - 1, CLOSE_UP).astype(np.intp)[[0, 6, 3, 1, 5, 2, 4]]
    return hierarchy.leaf_order[start + places]  # ends first, so that any first few are spread out
