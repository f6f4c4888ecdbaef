"""What stays the same through all the steps of one tree, worked out once."""

from functools import cached_property, lru_cache

import numpy as np

from dendrostep.arrays import Ints, evenly_sampled
from dendrostep.scene.colours import node_colours
from dendrostep.scene.picture import HEAT_COLOURS, Box, Levels
from dendrostep.scene.scatter.placement import Frame, Placement
from dendrostep.scene.scatter.plane import Plane, flatten
from dendrostep.scene.sizes import MATRIX_HEIGHT, Size, panel_widths
from dendrostep.tree import Tree

MOST_STEPPED_ITEMS = 2000
TOP_STEPS = 200
MOST_SHADED = 100


class TreeView:
    """`plane` saves projecting the same data twice, and `frames` hold the axes still in an edit."""

    def __init__(
        self, tree: Tree, plane: Plane | None = None, frames: dict[Size, Frame] | None = None
    ) -> None:
        self.tree = tree
        self.plane = plane or flatten(tree.data)
        self.frames = dict(frames or {})
        """The scatter's axes, for each size at which it has been drawn."""
        self.placement = lru_cache(maxsize=3)(self._place)
        """The scatter in a panel of some size."""
        n = len(tree.data)
        self.is_truncated = n > MOST_STEPPED_ITEMS
        self.most_clusters = TOP_STEPS + 1 if self.is_truncated else n
        first = 0 if tree.is_divisive else n - self.most_clusters
        self.steps = range(first, first + self.most_clusters)
        """The step numbers that can be shown."""
        self.pause = min(1600, max(150, 30_000 // self.most_clusters))
        """Milliseconds for each step when playing."""
        self.step = lru_cache(maxsize=4)(tree.state)

    @cached_property
    def colours(self) -> dict[int, int]:
        return node_colours(self.tree, self.most_clusters, self.plane)

    @cached_property
    def matrix_need(self) -> Size:
        return Size(panel_widths(self.tree.data, 0)["matrix"], MATRIX_HEIGHT)

    @property
    def suggested_k(self) -> int:
        return self.tree.recommendation.k

    @cached_property
    def longest_gap_k(self) -> int:
        return self.tree.suggest_k("longest gap")

    @cached_property
    def shown(self) -> Ints:
        """The items in the scatter. A sample has at least one from every cluster."""
        hierarchy = self.tree.hierarchy
        sample = evenly_sampled(hierarchy.n, MOST_STEPPED_ITEMS)
        return np.union1d(sample, hierarchy.firsts[hierarchy.clusters(self.most_clusters)])

    @cached_property
    def shades(self) -> tuple[Ints, Levels]:
        """For the heat map: items at even steps along the dendrogram, and each pair's shade."""
        n = len(self.tree.data)
        places = np.linspace(0, n - 1, min(n, MOST_SHADED)).round().astype(np.intp)
        items = self.tree.hierarchy.leaf_order[places]
        distances = self.tree.data.block(items, items)
        # A few far outliers must not leave all the other pairs in one shade.
        near, far = np.quantile(distances[np.triu_indices(len(items), 1)], [0, 0.9])
        nearness = ((far - distances) / (far - near or 1)).clip(0, 1) ** 1.5
        np.fill_diagonal(nearness, 1)
        return items, np.rint(nearness * (len(HEAT_COLOURS) - 1)).astype(np.uint8)

    def _place(self, size: Size) -> Placement:
        right, bottom = size.width - 8, size.height
        middle = (bottom + 6) / 2
        boxes = [Box(6, 40, right, bottom - 8), Box(10, middle - 65, right - 2, middle + 65)]
        box = [*boxes, Box(48, 40, right, bottom - 34)][len(self.plane.axis_titles)]
        frame = self.frames.get(size)
        placement = Placement(self.tree, self.plane, self.shown, box, frame, nests=True)
        self.frames[size] = placement.frame
        return placement
