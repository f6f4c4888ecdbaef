"""The whole matrix as shades, and the clusters as blocks along its diagonal."""

from weakref import WeakKeyDictionary

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.scene.matrix.table import Block, HeatMap
from dendrostep.scene.picture import HEAT_COLOURS, Levels
from dendrostep.scene.step_view import StepView
from dendrostep.tree import Tree

MOST_SHADED = 100
MOST_FINAL_BLOCKS = 20
MOST_NESTED_BLOCKS = 12
"""Up to this many items, the last step outlines every cluster that was ever made."""

_samples: WeakKeyDictionary[Tree, tuple[Ints, Levels]] = WeakKeyDictionary()


def heat_map_for(view: StepView, close_up: Ints) -> HeatMap:
    """The shades are the items' own, so they stay as they are while the blocks grow over them."""
    n, (items, levels) = view.hierarchy.n, _sample(view.tree)
    order = np.argsort(view.starts[items])
    items = items[order]
    middles = view.starts[close_up] + view.hierarchy.sizes[close_up] // 2
    places = np.searchsorted(view.starts[items], middles, side="right") - 1
    return HeatMap(
        levels[np.ix_(order, order)],
        blocks_of(view, items),
        tuple(places.clip(0).tolist()),
        f"All {n:,} items",
    )


def item_at(view: StepView, share: float) -> int:
    """The item at this share of the way along the heat map."""
    n = view.hierarchy.n
    return int(view.in_order(np.arange(n))[min(max(int(share * n), 0), n - 1)])


def blocks_of(view: StepView, items: Ints) -> tuple[Block, ...]:
    """For rows of items: the clusters of this step, or at the end, those that were on the way."""
    hierarchy, step = view.hierarchy, view.step
    if step.next_node is not None or view.focus.cut:
        return _cluster_blocks(view, items)
    if hierarchy.n > MOST_NESTED_BLOCKS:
        k = min(max(view.tree_view.suggested_k, 2), MOST_FINAL_BLOCKS)
        nodes = hierarchy.clusters(k)
    else:
        nodes = np.arange(hierarchy.root - 1, hierarchy.n - 1, -1)
    starts = hierarchy.starts[nodes]
    spans = np.searchsorted(hierarchy.starts[items], [starts, starts + hierarchy.sizes[nodes]])
    depths = (hierarchy.depths[nodes] - 1) * (hierarchy.n <= MOST_NESTED_BLOCKS)
    return tuple(
        Block(start, end, view.tree_view.colours[node], depth)
        for node, (start, end), depth in zip(
            nodes.tolist(), spans.T.tolist(), depths.tolist(), strict=True
        )
        if end > start
    )


def _cluster_blocks(view: StepView, items: Ints) -> tuple[Block, ...]:
    places = view.place_of(items)
    starts = np.flatnonzero(np.diff(places, prepend=-1))
    ends, places = np.append(starts[1:], len(items)), places[starts]
    are_groups = view.hierarchy.sizes[view.left_to_right[places]] > 1
    runs = np.column_stack([starts, ends, view.colours[places]])
    return tuple(Block(*run) for run in runs[are_groups | view.tree.is_divisive].tolist())


def _sample(tree: Tree) -> tuple[Ints, Levels]:
    """Items at even steps along the dendrogram, and the shade of each pair of them."""
    if tree not in _samples:
        n = len(tree.data)
        places = np.linspace(0, n - 1, min(n, MOST_SHADED)).round().astype(np.intp)
        items = tree.hierarchy.leaf_order[places]
        distances = tree.data.block(items, items)
        # A few far outliers must not leave all the other pairs in one shade.
        near, far = np.quantile(distances[np.triu_indices(len(items), 1)], [0, 0.9])
        nearness = ((far - distances) / (far - near or 1)).clip(0, 1) ** 1.5
        np.fill_diagonal(nearness, 1)
        _samples[tree] = items, np.rint(nearness * (len(HEAT_COLOURS) - 1)).astype(np.uint8)
    return _samples[tree]
