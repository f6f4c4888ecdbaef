"""The geometry of a dendrogram: leaves one unit apart, and links at their heights."""

import heapq
from collections.abc import Iterable
from statistics import fmean

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.sizes import MOST_WHOLE
from dendrostep.tree import Tree

TOP_LEAVES = 30


def leaves_for(n: int, k: int = 1, room: int = TOP_LEAVES) -> int:
    """How many leaves to draw of n items, so that k clusters can be told apart.

    `room` is how many names fit. All n are drawn if they fit, or are few enough to be squeezed in.

    >>> leaves_for(60), leaves_for(61), leaves_for(500, k=40), leaves_for(500, room=20)
    (60, 30, 40, 20)
    """
    return n if n <= max(MOST_WHOLE, room) else max(min(TOP_LEAVES, room), k)


def height_unit(tree: Tree) -> str:
    if tree.method == "ward":
        return "Ward distance = √(2 × increase in SS)"
    if tree.is_divisive and not tree.data.is_similarity:
        return f"diameter ({tree.data.unit})"
    return tree.data.unit


class Branches:
    """The top of the subtrees under `roots`, opened from the last merge down to `most` leaves.

    `starts` gives the leaves another order than the finished tree's. The links inside a node that
    is `unknown` are left out: its items become leaves if they fit, or else it is one leaf.
    """

    def __init__(
        self,
        tree: Tree,
        roots: Iterable[int],
        most: int,
        starts: Ints | None = None,
        unknown: Iterable[int] = (),
    ) -> None:
        self.tree = tree
        hierarchy, closed = tree.hierarchy, set(unknown)
        frontier, opened, spread = sorted(-root for root in roots), [], []
        leaves: list[int] = []
        while frontier and len(frontier) + len(leaves) < most and -frontier[0] >= hierarchy.n:
            node = -heapq.heappop(frontier)
            if node not in closed:
                opened.append(node)
                for part in hierarchy.parts(node):
                    heapq.heappush(frontier, -part)
            elif len(frontier) + len(leaves) + hierarchy.sizes[node] <= most:
                spread.append(node)
                leaves += hierarchy.members(node).tolist()
            else:
                leaves.append(node)
        ends = np.array(leaves + [-node for node in frontier])
        self.leaves: Ints = ends[np.argsort((hierarchy.starts if starts is None else starts)[ends])]
        self.links: Ints = np.array(opened[::-1], np.intp)
        self._nodes = np.array([*self.leaves.tolist(), *spread, *opened])
        self._places = {leaf: float(place) for place, leaf in enumerate(self.leaves.tolist())}
        for node in spread:
            self._places[node] = fmean(self._places[item] for item in hierarchy.members(node))
        for node in self.links.tolist():
            left, right = hierarchy.parts(node)
            self._places[node] = (self._places[left] + self._places[right]) / 2
        lowest = tree.merges.heights.min(initial=-tree.data.ceiling)
        self.ground = tree.data.in_own_units(float(lowest) + 0.0)
        """The height of a single item."""

    def tops(self, nodes: Ints) -> Floats:
        """For each node, its place across and its height in the data's units."""
        merges, heights = nodes - len(self.tree.data), np.full(len(nodes), self.ground)
        own = self.tree.data.in_own_units
        heights[merges >= 0] = own(self.tree.merges.heights[merges[merges >= 0]])
        return np.column_stack([[self._places[node] for node in nodes.tolist()], heights])

    def brackets(self, links: Ints) -> Floats:
        """Four corners for each link: up from the left part, across, and down to the right."""
        left, right = self.tree.hierarchy.children[links - len(self.tree.data)].T
        corners = np.stack([self.tops(left)] * 2 + [self.tops(right)] * 2, axis=1)
        corners[:, 1:3, 1] = self.tops(links)[:, 1:]
        return corners

    def stems(self, leaves: Ints) -> Floats:
        """From the top of each leaf that stands for a whole cluster, down to the ground."""
        ends = np.stack([self.tops(leaves)] * 2, axis=1)
        ends[:, 1, 1] = self.ground
        return ends

    def height_range(self, whole: bool = False) -> tuple[float, float]:
        """From the ground to a little beyond the highest link here, or in the `whole` tree."""
        heights = self.tops(self._nodes)[:, 1]
        rises = (np.append(heights, self.tree.heights) if whole else heights) - self.ground
        reach = rises[np.abs(rises).argmax()] or self.tree.data.in_own_units(1.0)
        return self.ground, self.ground + 1.09 * reach

    def gap(self, k: int) -> tuple[float, float]:
        """The heights between which a cut leaves k clusters, from the ground's side."""
        heights, own = self.tree.merges.heights, self.tree.data.in_own_units
        made = len(heights) + 1 - k
        ground, sky = self.height_range()
        return own(heights[:made].max()) if made else ground, own(heights[made]) if k > 1 else sky

    def leaf_names(self) -> list[str]:
        """An item's name, or a cluster's size: "(12)". Beside sizes, item 7 is "#7" or "(1)"."""
        sizes = self.tree.hierarchy.sizes[self.leaves]
        has_counts, is_part = sizes.max() > 1, sizes.sum() < len(self.tree.data)

        def name_of(item: int) -> str:
            name = self.tree.names[item]
            if has_counts and name.isdigit():
                return f"#{name}" if is_part else "(1)"
            return name

        return [
            name_of(leaf) if size == 1 else f"({size:,})"
            for leaf, size in zip(self.leaves.tolist(), sizes.tolist(), strict=True)
        ]
