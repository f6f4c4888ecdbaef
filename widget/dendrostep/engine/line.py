"""Points on one straight line, as in a table of one column: any linkage, in the time of a sort.

It runs above 500 Euclidean points.

On a line the closest clusters are always next to each other, and a merge brings no others closer.
So two neighbours can merge as soon as neither has a closer one on its other side.

Only the *spans* between neighbours are kept. A merge just adds to the two beside it, so no digits
are lost however many orders of magnitude the gaps cover.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from dendrostep.arrays import PRECISION, Floats, Ints, plain_view, squared_norms
from dendrostep.engine.groups import Groups
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.merges import Forest, Pair
from dendrostep.engine.search import Centres

POOR_SHARE = 0.02
"""Rounds go on while they merge more than this share of the clusters."""


def along_line(coordinates: Floats) -> tuple[Ints, Floats] | None:
    """The points' order along their line and the gaps between them, or None if there is no line.

    Rounding bends a slanted line a little. A bend changes distances by half its angle squared.
    """
    for some in (coordinates[:8], coordinates):  # most data fails at once
        axis = np.abs(some - some[0]).max(axis=0).argmax() if some.shape[1] > 1 else 0
        order = np.argsort(some[:, axis])
        steps = np.diff(some.take(order, axis=0), axis=0)
        gaps = np.sqrt(squared_norms(steps))
        if gaps.any():
            direction = steps[gaps.argmax()] / gaps.max()
            if (squared_norms(steps - gaps[:, None] * direction) > PRECISION * gaps**2).any():
                return None
    return order, gaps


def ends_in_line(coordinates: Floats, groups: Groups) -> Groups | None:
    """Each cluster's two end points, if all lie on one line and do not overlap."""
    if not (straight := along_line(coordinates)):
        return None
    order, gaps = straight
    ranks = np.argsort(order)[groups.items]
    ends = np.column_stack(
        [fold.reduceat(ranks, groups.starts) for fold in (np.minimum, np.maximum)]
    )
    places = np.cumsum(np.append(0, gaps > 0))[ends]  # equal points share a place
    if (np.diff(places[np.lexsort(places.T)].ravel()) < 0).any():
        return None
    return Groups(order[ends.ravel()], np.full(ends.size, 0.5), np.full(len(ends), 2))


def merge_neighbours(points: Centres, gaps: Floats, linkage: Linkage, forest: Forest) -> None:
    """`points` are in their order along the line."""
    row = _Line(points, gaps, linkage, forest)
    while len(row.items) > 1 and row.merge_round() > POOR_SHARE * len(row.items):
        pass
    forest.join_each(row.walk(), items=row.items)


class _Line:
    """Span i lies to the left of cluster i, and an infinite one stands at each end.

    It runs between the clusters' near ends, far ends or centres, by what the linkage looks at.
    """

    def __init__(self, points: Centres, gaps: Floats, linkage: Linkage, forest: Forest) -> None:
        self.linkage, self.forest = linkage, forest
        self.items, self.sizes = points.items, points.sizes
        self.spans = np.pad(gaps, 1, constant_values=np.inf)
        self.widths = np.zeros(len(points))
        """The span that each cluster closed last: for complete linkage, its whole width."""

    def _heights(self) -> Floats:
        heights = self.spans.copy()
        if factor := self.linkage.size_factor:
            heights[1:-1] *= np.sqrt(factor(self.sizes[:-1], self.sizes[1:]))
        return heights

    def _growth(self, span: Any, a: Any, b: Any, sizes: Any, widths: Any) -> tuple[Any, Any]:
        """What the merge of a and b adds to the span on their left, and to that on their right."""
        if self.linkage.looks_at == "nearest":
            return 0.0, 0.0
        if self.linkage.looks_at == "farthest":
            return span - widths[a], span - widths[b]
        share = self.linkage.share
        return span * share(sizes[b], sizes[a]), span * share(sizes[a], sizes[b])

    def merge_round(self) -> int:
        """Merge across every span that is lower than those beside it, and count them."""
        heights, spans, sizes, widths = self._heights(), self.spans, self.sizes, self.widths
        a = np.flatnonzero((heights[1:-1] < heights[:-2]) & (heights[1:-1] <= heights[2:]))
        b = a + 1
        self.forest.join(self.items[a], self.items[b], heights[b])
        to_left, to_right = self._growth(spans[b], a, b, sizes, widths)
        spans[a] += to_left
        spans[b + 1] += to_right
        sizes[a], widths[a] = sizes[a] + sizes[b], spans[b]
        self.items, self.sizes = np.delete(self.items, b), np.delete(sizes, b)
        self.spans, self.widths = np.delete(spans, b), np.delete(widths, b)
        return len(a)

    def walk(self) -> Iterator[Pair]:
        """Merge the rest from left to right. Where gaps grow, a round would find just one pair."""
        count, factor = len(self.items), self.linkage.size_factor
        sizes, widths = plain_view(self.sizes), plain_view(self.widths)
        spans, heights = plain_view(self.spans), plain_view(self._heights())
        passed: list[int] = []  # the clusters to the left of b, with ever lower spans between them
        ahead = list(range(count, 0, -1))  # those to its right, and the end of the row
        b = 0
        while b < count:
            if heights[b] > heights[c := ahead[-1]] or not passed:
                passed.append(b)
                b = ahead.pop()
                continue
            a = passed.pop()
            yield a, b, heights[b]
            to_left, to_right = self._growth(spans[b], a, b, sizes, widths)
            sizes[a], widths[a] = sizes[a] + sizes[b], spans[b]
            heights[a] = spans[a] = spans[a] + to_left
            heights[c] = spans[c] = spans[c] + to_right
            if factor and c < count:
                heights[c] *= math.sqrt(factor(sizes[a], sizes[c]))
            b = a
            if passed:  # the span before the union has grown, so the one before that may be due
                ahead.append(a)
                b = passed.pop()
                if factor:
                    heights[a] *= math.sqrt(factor(sizes[b], sizes[a]))
