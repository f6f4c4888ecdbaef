"""The textbook's nested diagram: each merge's outline goes around those of its two parts."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import shapely

from dendrostep.arrays import Bools, Floats
from dendrostep.scene.pens import BADGE
from dendrostep.scene.picture import Box
from dendrostep.scene.scatter.labels import boxes_around
from dendrostep.scene.scatter.outlines import Outlines, Shape, convex, grown

WIDEST_GAP, NARROWEST_GAP = 6.0, 1.8
TIGHT_AREA = 4000
ALONG = np.arange(32) / 32
"""The places to try for a number, as shares of the way around its outline."""


def room_for_nesting(n: int, box: Box) -> float:
    """The same for any tree of n items, so that the axes hold still when the method changes."""
    return min(WIDEST_GAP * max(n - 2, 0), 0.1 * min(box.width, max(box.height, 240)))


class Nest:
    """`room` is how far the outermost outline may lie beyond the innermost."""

    def __init__(self, outlines: Outlines, room: float) -> None:
        self._outlines, self._hierarchy = outlines, outlines.hierarchy
        layers = int(self._hierarchy.depths.max())
        self._gap = min(WIDEST_GAP, room / max(layers - 1, 1))
        self.of = cache(self._outline)

    def _outline(self, node: int) -> Shape:
        hierarchy, outlines = self._hierarchy, self._outlines
        if hierarchy.sizes[node] <= 2:
            return outlines.of(node)
        # A lone item has no outline of its own to keep clear of.
        n, parts = hierarchy.n, hierarchy.parts(node)
        one, other = (grown(self.of(part), -self._gap / 2 * (part < n)) for part in parts)
        for core in self._cores(node, one, other):
            if not outlines.covers_outsider(node, grown(core, outlines.margins[0] + NARROWEST_GAP)):
                break
        free = outlines.clearance(node, core, 99) - outlines.margins[0]
        gap = min(self._gap, max(free / 2, NARROWEST_GAP))
        return shapely.simplify(grown(core, gap), 0.1)

    def _cores(self, node: int, one: Shape, other: Shape) -> Iterator[Shape]:
        """Ways to join two parts: their convex hull, then a bridge with ever tighter dents."""
        yield shapely.convex_hull(shapely.union(one, other))
        sides = map(shapely.multipoints, map(self._outlines.members, self._hierarchy.parts(node)))
        bridge = grown(shapely.shortest_line(*sides), self._outlines.margins[0])
        joined = shapely.union_all([one, other, bridge])
        for rounding in (40, 16, 5):
            yield shapely.union(grown(grown(joined, rounding), -rounding), joined)

    def spots(self, obstacles: Floats) -> dict[int, Floats]:
        """For each outline's number, the spot farthest from dots, words and other outlines."""
        nodes = range(self._hierarchy.n, self._hierarchy.root + 1)
        rims = np.array([shapely.boundary(self.of(node)) for node in nodes], object)
        spots = {}
        for node, rim in zip(nodes, rims, strict=True):
            # On the line, unless a number would cover a dot there: then against its outside.
            tracks = np.array([[rim], [shapely.boundary(grown(self.of(node), BADGE / 2))]], object)
            points = shapely.line_interpolate_point(tracks, ALONG, normalized=True).ravel()
            xy = shapely.get_coordinates(points)
            others = np.delete(rims, node - nodes.start)
            lines = shapely.distance(points[:, None], others).min(axis=1, initial=BADGE * 0.75)
            outside = np.maximum(obstacles[:, :2] - xy[:, None], xy[:, None] - obstacles[:, 2:])
            free = np.linalg.norm(outside.clip(0), axis=2).min(axis=1).clip(max=BADGE / 2 + 2)
            is_off = np.repeat([0, 1], len(ALONG))
            merit = 3 * free + lines - 10 * is_off - 14 * self._hides_next_merge(node, points)
            spots[node] = xy[np.argmax(merit - xy[:, 1] / 200)]
            obstacles = np.vstack([obstacles, boxes_around(spots[node], BADGE / 2)])
        return spots

    def _hides_next_merge(self, node: int, points: Shape) -> Bools:
        """In a tight cluster, a number would hide the lines that measure its next merge."""
        parent = min(self._hierarchy.parents[node], self._hierarchy.root)
        between = grown(convex(self._outlines.members(parent)), BADGE / 2)
        return shapely.contains(between, points) & (between.area < TIGHT_AREA)
