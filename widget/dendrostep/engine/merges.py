"""What every algorithm returns, and how merges found in any order become that."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Floats, Ints, pair_keys
from dendrostep.progress import advance

Pair = tuple[int, int, float]
"""Two clusters, of which the first becomes the union, and the cell between them."""


class Splinter(NamedTuple):
    """One way through the ties of a split."""

    first: int
    """The first member of the cluster that splits."""
    order: tuple[int, ...] = ()
    """The items that leave first. After them, a tie goes to the first item."""


class Merges(NamedTuple):
    """A hierarchy from the bottom up. A divisive one is its splits, last first.

    Nodes are numbered as in SciPy: items are 0..n-1, and merge i makes node n + i.
    """

    children: Ints
    """(n-1) x 2: the two nodes of each merge, in either order."""
    heights: Floats
    """The dissimilarity at each merge."""
    chosen: tuple[Splinter, ...] = ()
    """The splits that were dictated, from the top. Different moves can end in the same parts."""


class Forest:
    """A cluster goes by one of its items. When two merge, the union keeps the first one's."""

    def __init__(self, n: int) -> None:
        self.n, self.made = n, 0
        self._kept, self._gone = np.empty(n - 1, np.intp), np.empty(n - 1, np.intp)
        self._heights = np.empty(n - 1)

    def join(self, kept: Ints, gone: Ints, heights: Floats) -> None:
        """Record merges. Each must come after those that made its two clusters."""
        part = slice(self.made, self.made + len(kept))
        self._kept[part], self._gone[part], self._heights[part] = kept, gone, heights
        self.made += len(kept)
        advance(len(kept))

    def join_each(self, pairs: Iterator[Pair], power: int = 1, items: Ints | None = None) -> None:
        """Record all that an algorithm yields, whose cells are the heights to this `power`.

        `items` has a member of each cluster, unless the clusters are the items themselves.
        """
        while some := list(islice(pairs, 32 + self.n // 500)):
            a, b, cells = map(np.array, zip(*some, strict=True))
            a, b = (a, b) if items is None else (items[a], items[b])
            self.join(a, b, cells if power == 1 else np.sqrt(cells.clip(0)))  # noise can be below 0

    def found(self) -> tuple[Ints, Ints, Floats]:
        return self._kept[: self.made], self._gone[: self.made], self._heights[: self.made]

    def in_order_found(self) -> Merges:
        n = self.n
        by_item = np.argsort(pair_keys(self._kept, np.arange(n - 1), n))
        items, nodes = self._kept[by_item], n + by_item
        children = np.empty((n - 1, 2), np.intp)
        # The side that keeps its name is the previous merge under that name, or else the item.
        children[by_item, 0] = np.where(np.diff(items, prepend=-1) == 0, np.roll(nodes, 1), items)
        latest = np.arange(n)
        np.maximum.at(latest, items, nodes)
        children[:, 1] = latest[self._gone]
        return Merges(children, self._heights)

    def lowest_first(self) -> Merges:
        """The textbook's order, for a linkage whose merges never get lower."""
        n = self.n
        children, heights, _ = self.in_order_found()
        _lift_parents(children, heights)
        order = np.argsort(heights, kind="stable")
        numbers = np.arange(2 * n - 1)
        numbers[n + order] = numbers[n:].copy()
        return Merges(numbers[children.take(order, axis=0)], heights[order])


def _lift_parents(children: Ints, heights: Floats) -> None:
    """Among ties, rounding can leave a merge a last digit below its child. Raise it."""
    n = len(heights) + 1
    parents = np.full(2 * n - 1, n - 2)
    parents[children] = np.arange(n - 1)[:, None]
    parents = parents[n:]
    too_high = np.flatnonzero(heights > heights[parents])
    while len(too_high):
        above = parents[too_high]
        np.maximum.at(heights, above, heights[too_high])
        too_high = np.unique(above[heights[above] > heights[parents[above]]])
