"""One colour for each cluster, which the larger side keeps through a merge."""

from bisect import bisect_left
from functools import cached_property

import numpy as np

from dendrostep.arrays import Floats, Ints, evenly_sampled
from dendrostep.scene.pens import COLOURS, GREY, PALETTE, THEMED
from dendrostep.scene.scatter.plane import Plane, flatten, triangulated
from dendrostep.tree import Tree

MOST_COLOURED_ALONE = 6
"""Up to this many items, each has a colour of its own."""
MOST_MAPPED = 1000
"""Neighbours in the scatter are sought among a sample of this many items."""
# With more clusters than colours, some must share. These are the costs of sharing with a cluster:
LEAF_ORDER_COSTS = [100.0, *(8 / steps**3 for steps in range(2, 13))]  # 1, 2, ... leaves away
TAKEN_COST = 1000.0  # that is on show with it at a step when there are colours enough for all
CLOSE_UP_COST = 4.0  # in the same close-up of the matrix; one beside it in the scatter costs 1 to 3


def cut_colours(tree: Tree, k: int) -> list[str]:
    """The colour of each cluster of `tree.cut(k=k)`, by its number, as the stepper shows it."""
    known = node_colours(tree, k)
    return [COLOURS[known[node]] for node in tree.hierarchy.clusters(k).tolist()]


def branch_colours(tree: Tree, nodes: Ints, k: int | None) -> list[str]:
    """The colour of each node when the tree is cut into k clusters, or left whole."""
    if k is None:
        return [COLOURS[0]] * len(nodes)
    colours = np.array(cut_colours(tree, k))[tree.numbers(k)[tree.hierarchy.firsts[nodes]]]
    return np.where(nodes < 2 * len(tree.data) - k, colours, THEMED["muted"]).tolist()


def node_colours(tree: Tree, most_clusters: int, plane: Plane | None = None) -> dict[int, int]:
    """Colour numbers for the nodes of every cut into at most so many clusters.

    From the top down, the smaller side of each split takes a colour that is not in use. Failing
    that, it takes the one least seen beside it, in the dendrogram, the matrix and the scatter. Two
    that merge never share a colour, nor do any two while there are colours to spare. Lone items
    are grey. A node's colour does not depend on `most_clusters`. `plane` only saves time.
    """
    hierarchy = tree.hierarchy
    if hierarchy.n <= MOST_COLOURED_ALONE and tree.is_divisive:
        # The colour of the larger side would hint at how a cluster is going to split.
        return dict(enumerate(hierarchy.firsts.tolist()))
    left, right = hierarchy.children.T
    larger = np.where(hierarchy.sizes[left] >= hierarchy.sizes[right], left, right)
    if hierarchy.n <= MOST_COLOURED_ALONE:
        # Each item has a colour of its own, the same under every method.
        return dict(enumerate(_chain_ends(larger).tolist()))
    n, root = hierarchy.n, hierarchy.root
    cores = _chain_ends(np.where(larger >= n, larger, np.arange(n, root + 1)))
    painter, colours = _Painter(tree, plane, cores), np.full(root + 1, GREY)
    colours[cores[root]] = painter.add(root)
    splits = np.arange(n - 2, n - 1 - most_clusters, -1)
    smaller = (left + right - larger)[splits]
    for node, big, small in np.column_stack([splits + n, larger[splits], smaller]).tolist():
        if big < n:
            painter.remove(node)
        elif small >= n:
            colours[cores[small]] = painter.add(small)
    nodes = np.append(root, hierarchy.children[splits])
    return dict(zip(nodes.tolist(), colours[cores[nodes]].tolist(), strict=True))


def _chain_ends(links: Ints) -> Ints:
    """Follow `links`, which give a node for each merge, from every node to the end of its chain."""
    ends = np.append(np.arange(len(links) + 1), links)
    while (ends != (further := ends[ends])).any():
        ends = further
    return ends


class _Painter:
    """The coloured clusters of one cut, as it moves down the tree.

    A cluster keeps its colour as it grows, so it is known by its "core": the first merge on the
    path that always leads down into the larger part.
    """

    def __init__(self, tree: Tree, plane: Plane | None, cores: Ints) -> None:
        self._tree, self._plane, self._cores = tree, plane, cores
        n, children = tree.hierarchy.n, tree.hierarchy.children
        self._starts: list[int] = []
        self._row: list[int] = []
        """Where each cluster's core lies, and its colour, from left to right."""
        self._core_by_leaf, self._colours = np.zeros(n, np.intp), np.full(len(cores), GREY)
        # A close-up shows the latest cluster with the next pair, however far apart they are.
        latest = np.arange(n, 2 * n - 2).repeat(2)
        self._close_ups = cores[np.column_stack([latest, children[1:].ravel()])]
        counts = np.append(np.zeros(n), np.cumsum(1 - (children >= n).sum(axis=1)))
        self._uncrowded = np.flatnonzero(counts <= len(PALETTE))
        """The merges that leave no more clusters than there are colours."""

    def remove(self, core: int) -> None:
        place = bisect_left(self._starts, self._tree.hierarchy.starts[core])
        del self._starts[place], self._row[place]
        self._colours[core] = GREY

    def add(self, node: int) -> int:
        """Give a cluster the best colour, and return it."""
        hierarchy, core, row = self._tree.hierarchy, int(self._cores[node]), self._row
        start, end = hierarchy.starts[node], hierarchy.starts[node] + hierarchy.sizes[node]
        self._core_by_leaf[start:end] = core
        place, costs = bisect_left(self._starts, start), [float(c in row) for c in range(GREY)]
        if all(costs):
            costs = self._scatter_costs(start, end)
            for side in (row[place:], row[:place][::-1]):
                for colour, cost in zip(side, LEAF_ORDER_COSTS, strict=False):
                    costs[colour] += cost
            for other in self._close_ups[:, ::-1][self._close_ups == core]:
                costs[self._colours[other]] += CLOSE_UP_COST
            # If it must share with one of these, the newest is on show for the fewest steps.
            for age, other in enumerate(self._rivals(node)[::-1], 1):
                costs[self._colours[other]] += TAKEN_COST * age
            costs[self._colours[self._cores[hierarchy.parents[node]]]] = np.inf
        self._colours[core] = colour = costs.index(min(costs[:GREY]))
        self._starts.insert(place, int(hierarchy.starts[core]))
        row.insert(place, colour)
        return colour

    def _rivals(self, node: int) -> Ints:
        """The other cores at the last step, before this node merges, that has colours for all."""
        then = self._uncrowded[self._uncrowded.searchsorted(self._tree.hierarchy.parents[node]) - 1]
        is_formed = self._cores[node] <= then
        return np.flatnonzero(self._colours[: then + 1 if is_formed else 0] != GREY)

    def _scatter_costs(self, start: int, end: int) -> list[float]:
        """For each colour, how close it comes to these leaves."""
        near, far, closeness = self._scatter_edges
        costs, own = np.zeros(GREY + 1), slice(*near.searchsorted([start, end]))
        np.maximum.at(costs, self._colours[self._core_by_leaf[far[own]]], closeness[own])
        return costs.tolist()

    @cached_property
    def _scatter_edges(self) -> tuple[Ints, Ints, Floats]:
        """The leaves at the two ends of each Delaunay edge, in leaf order, and its cost."""
        items = evenly_sampled(len(self._tree.data), MOST_MAPPED)
        mesh = triangulated((self._plane or flatten(self._tree.data)).xy[items])
        bounds, far = mesh.vertex_neighbor_vertices
        near = np.repeat(np.arange(len(items)), np.diff(bounds))
        lengths = np.hypot(*(mesh.points[near] - mesh.points[far]).T)
        leaves = self._tree.hierarchy.starts[items]
        order = np.argsort(leaves[near])
        return leaves[near[order]], leaves[far[order]], 1 + 2 / (1 + 20 * lengths[order])
