"""What stays the same through all the steps of one tree, worked out once."""

from functools import cached_property, lru_cache

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.scene.colours import cluster_colours
from dendrostep.scene.picture import Box
from dendrostep.scene.scatter.layout import Frame, Layout
from dendrostep.scene.scatter.plane import Plane, evenly_sampled, flatten
from dendrostep.tree import Tree

MOST_STEPPED_ITEMS = 2000
TOP_STEPS = 200
SCATTER_BOX = Box(46, 40, 332, 296)
UNMARKED_BOX = Box(6, 40, 332, 322)


class Stage:
    """`plane` saves projecting the same data twice, and `frame` holds the axes still in an edit."""

    def __init__(self, tree: Tree, plane: Plane | None = None, frame: Frame | None = None) -> None:
        self.tree = tree
        self.plane = plane or flatten(tree.data)
        self._frame = frame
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
        return cluster_colours(self.tree.hierarchy, self.most_clusters - 1)

    @cached_property
    def suggested_k(self) -> int:
        return self.tree.suggest_k()

    @cached_property
    def shown(self) -> Ints:
        """The items in the scatter. A sample has at least one from every cluster."""
        hierarchy = self.tree.hierarchy
        sample = evenly_sampled(hierarchy.n, MOST_STEPPED_ITEMS)
        return np.union1d(sample, hierarchy.firsts[hierarchy.clusters(self.most_clusters)])

    @cached_property
    def layout(self) -> Layout:
        box = SCATTER_BOX if self.plane.axis_titles else UNMARKED_BOX
        if len(self.plane.axis_titles) == 1:
            box = Box(10, 100, 330, 230)
        return Layout(self.tree, self.plane.xy, self.shown, box, self._frame)
