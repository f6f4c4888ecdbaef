"""Which rows the matrix shows, all of them or a close-up, and where they lie in the heat map."""

from typing import Any

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.scene.matrix.table import Block, HeatMap
from dendrostep.scene.pens import GREY
from dendrostep.scene.step_view import StepView

CLOSE_UP = 7
MOST_FINAL_BLOCKS = 20
MOST_NESTED_BLOCKS = 12
"""Up to this many items, the last step outlines every cluster that was ever made."""


def shows_items(view: StepView) -> bool:
    """Whether the rows are items: in a divisive tree, and after the last merge."""
    return view.tree.is_divisive or view.step.k == 1


def row_count(view: StepView) -> int:
    return view.hierarchy.n if shows_items(view) else view.step.k


def deciding_pair(view: StepView) -> tuple[int, ...]:
    """The cell that decides the next step: the closest pair, or the diameter."""
    if view.next_node is not None and view.tree.is_divisive:
        return view.step.diameter_ends(view.next_node)
    return view.pair or ()


def close_up_rows(view: StepView) -> Ints:
    """Those that matter most come first."""
    step, focus, selected = view.step, view.focus, list(view.focus.selected)
    if focus.close_up and not focus.moves:
        rows, places = _all_rows(view, list(focus.close_up))
        distances = np.abs(np.arange(len(rows))[:, None] - places).min(axis=1)
        return rows[np.argsort(distances, kind="stable")[:CLOSE_UP]]
    if view.is_question:
        return _first_few(_splinter_candidates(view) if view.tree.is_divisive else view.candidates)
    if shows_items(view):
        wanted = deciding_pair(view), view.hierarchy.firsts[selected], view.moving, view.tied_items
        return _first_few(*wanted, _evenly_spaced(view))
    latest, tied = [step.last_node] if step.last_node else [], view.ties[:CLOSE_UP].ravel()
    rows = _first_few(step.pair_nodes or (), view.cluster_of(selected), latest, tied)
    return _first_few(rows, _neighbours(view, rows))


def _first_few(*groups: Any) -> Ints:
    return np.array([*dict.fromkeys(int(node) for some in groups for node in some)][:CLOSE_UP])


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


def _splinter_candidates(view: StepView) -> list[int]:
    """The item that starts the next splinter group, then decoys."""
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


def _all_rows(view: StepView, items: Any) -> tuple[Ints, Ints]:
    """The whole matrix's rows in the heat map's order, and the places of those that hold items."""
    rows = view.in_order(np.arange(view.hierarchy.n) if shows_items(view) else view.step.nodes)
    return rows, np.searchsorted(view.starts[rows], view.starts[items], side="right") - 1


def neighbouring_item(view: StepView, item: int, offset: int) -> int:
    """The first item of the row that lies this many rows on from an item's row."""
    rows, place = _all_rows(view, item)
    return int(view.hierarchy.firsts[rows.take(place + offset, mode="clip")])


def item_at(view: StepView, share: float) -> int:
    """The item at this share of the way along the heat map."""
    n = view.hierarchy.n
    return int(view.in_order(np.arange(n)).take(int(share * n), mode="clip"))


def heat_map_for(view: StepView, close_up: Ints) -> HeatMap:
    """The shades are the items' own, so they stay as they are while the blocks grow over them."""
    items, levels = view.tree_view.shades
    order = np.argsort(view.starts[items])
    items, levels = items[order], levels[np.ix_(order, order)]
    middles = view.starts[close_up] + view.hierarchy.sizes[close_up] // 2
    places = (np.searchsorted(view.starts[items], middles, side="right") - 1).clip(0).tolist()
    return HeatMap(levels, blocks_of(view, items), tuple(places), f"All {view.hierarchy.n:,} items")


def blocks_of(view: StepView, items: Ints) -> tuple[Block, ...]:
    """For rows of items: the clusters of this step, or at the end, those that were on the way."""
    hierarchy, depths = view.hierarchy, None
    if view.step.next_node is not None or view.focus.cut:
        nodes = np.fromiter(dict.fromkeys(view.cluster_of(items).tolist()), np.intp)
        nodes = nodes[(nodes >= hierarchy.n) | view.tree.is_divisive]
    elif hierarchy.n > MOST_NESTED_BLOCKS:
        nodes = hierarchy.clusters(min(max(view.tree_view.suggested_k, 2), MOST_FINAL_BLOCKS))
    else:
        nodes, depths = np.arange(hierarchy.root - 1, hierarchy.n - 1, -1), hierarchy.depths - 1
    holds = view.share_items(nodes[:, None], items)
    runs = np.column_stack([nodes, holds.argmax(axis=1), holds.sum(axis=1)]).tolist()
    return tuple(
        Block(top, top + size, view.tree_view.colours[node], 0 if depths is None else depths[node])
        for node, top, size in runs
        if size
    )
