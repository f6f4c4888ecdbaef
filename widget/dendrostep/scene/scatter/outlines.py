"""A cluster's outline: convex, unless that would take in another cluster's points."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import shapely

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.picture import Box, Picture
from dendrostep.scene.scatter.plane import triangulated
from dendrostep.tree import Hierarchy

Shape = Any
"""A shapely polygon, or several."""
Margins = tuple[float, float]
"""The least and the usual distance of an outline from its points."""
_SIDES = np.array([(0, 1), (1, 2), (2, 0)])


def grown(shape: Shape, margin: float) -> Shape:
    """Rounded with no more corners than the eye needs."""
    return shapely.buffer(shape, margin, quad_segs=7 if abs(margin) > 6 else 3)


def convex(xy: Floats) -> Shape:
    """The convex hull, which for one point or a row of them has no area."""
    return shapely.convex_hull(shapely.linestrings(np.vstack([xy, xy[:1]])))


def draw_shape(picture: Picture, pen: str, shape: Shape) -> None:
    for ring in _rings(shape):
        picture.line(pen, ring)


@lru_cache(maxsize=256)
def _rings(shape: Shape) -> list[Floats]:
    """Holes run the other way round, so that a renderer leaves them empty."""
    rings = []
    for part in shapely.get_parts(shape):
        for place, ring in enumerate(shapely.get_rings(part)):
            xy = shapely.get_coordinates(ring)
            rings.append(xy if shapely.is_ccw(ring) == (place == 0) else xy[::-1])
    return rings


class Outlines:
    """The outline of any node.

    Only where the map `is_exact` do outlines avoid other points: on a projection, clusters overlap.
    """

    def __init__(
        self, hierarchy: Hierarchy, pixels: Floats, shown: Ints, margins: Margins, is_exact: bool
    ) -> None:
        self.hierarchy, self.margins, self.is_exact = hierarchy, margins, is_exact
        self._pixels = pixels
        in_leaf_order = shown[np.argsort(hierarchy.starts[shown])]
        self._xy, self._starts = pixels[in_leaf_order], hierarchy.starts[in_leaf_order]
        self.of = lru_cache(maxsize=256)(self._outline)

    def _span(self, node: int) -> slice:
        start = self.hierarchy.starts[node]
        return slice(*np.searchsorted(self._starts, [start, start + self.hierarchy.sizes[node]]))

    def members(self, node: int) -> Floats:
        """The pixels of the members that are drawn, or failing those of the first."""
        xy = self._xy[self._span(node)]
        return xy if len(xy) else self._pixels[[self.hierarchy.firsts[node]]]

    def outsiders(self, node: int, shape: Shape, reach: float = 0) -> Floats:
        """The other items, in or near a shape's bounding box, that an outline has to avoid."""
        (left, top, right, bottom), (x, y) = Box(*shapely.bounds(shape)).grown(reach), self._xy.T
        is_near = (x >= left) & (x <= right) & (y >= top) & (y <= bottom)
        is_near[self._span(node)] = False
        return self._xy[is_near & self.is_exact]

    def covers_outsider(self, node: int, shape: Shape) -> bool:
        return bool(shapely.intersects_xy(shape, self.outsiders(node, shape)).any())

    def clearance(self, node: int, shape: Shape, most: float) -> float:
        """How far a shape is from the nearest other item, up to `most`."""
        others = shapely.points(self.outsiders(node, shape, most))
        return float(shapely.distance(shape, others).min(initial=most))

    def _outline(self, node: int) -> Shape:
        core = convex(self.members(node))
        hull = grown(core, self._margin(node, core))
        is_misleading = len(self.members(node)) > 2 and self.covers_outsider(node, hull)
        return self._alpha_shape(node) if is_misleading else hull

    def _margin(self, node: int, core: Shape) -> float:
        """Less than usual where another item is near: half the way to it."""
        least, usual = self.margins
        return max(self.clearance(node, core, 2 * usual) / 2, least)

    def _alpha_shape(self, node: int) -> Shape:
        """The Delaunay triangles between members, less the long ones that bridge a hollow.

        No other item can lie in such a triangle. A spanning tree holds the pieces together.
        """
        span, xy, triangles = self._span(node), self._xy, self._triangles
        is_member = (triangles >= span.start) & (triangles < span.stop)
        touching = is_member.any(axis=1)
        own = is_member[touching][:, _SIDES].all(axis=2)
        codes = np.sort(triangles[touching][:, _SIDES], axis=2) @ (len(xy), 1)
        spine = _spanning_tree(xy, np.unique(codes[own]))
        longest = max(2 * _lengths(xy, spine).max(initial=0), 4 * self.margins[1])
        is_kept = own.all(axis=1) & (_lengths(xy, codes).max(axis=1) <= longest)
        edges, uses = np.unique(codes[is_kept], return_counts=True)
        rim = np.union1d(edges[uses == 1], np.setdiff1d(spine, edges))
        # A line between equal points would vanish, so they are added as points.
        rim, spine = (each[_lengths(xy, each) > 0] for each in (rim, spine))
        loose = np.setdiff1d(np.arange(span.start, span.stop), _edge_ends(xy, spine))
        pieces = list(shapely.points(np.unique(xy[loose], axis=0)))
        if len(rim):
            # Noding drops overlaps: GEOS's buffer loses the tip of a line that doubles back.
            lines = shapely.node(shapely.multilinestrings(xy[_edge_ends(xy, rim)]))
            pieces.append(shapely.line_merge(lines))
        core = shapely.geometrycollections(pieces)
        # Growing and then shrinking rounds the dents off.
        margin = self._margin(node, core)
        shape = self._without_empty_holes(node, grown(core, 1.6 * margin))
        return shapely.simplify(grown(shape, -0.6 * margin), 0.2)

    def _without_empty_holes(self, node: int, shape: Shape) -> Shape:
        bounds = shapely.envelope(shape)
        gaps = shapely.get_parts(shapely.difference(grown(bounds, 1), shape))
        holds_outsider = shapely.intersects_xy(gaps[:, None], *self.outsiders(node, shape).T)
        holes = gaps[shapely.contains(bounds, gaps) & ~holds_outsider.any(axis=1)]
        return shapely.union_all([shape, *holes])

    @cached_property
    def _triangles(self) -> Ints:
        return triangulated(self._xy).simplices.astype(np.intp)


def _edge_ends(xy: Floats, edges: Ints) -> Ints:
    """The edge between points i and j is coded as one number, i * len(xy) + j."""
    return np.stack(np.divmod(edges, len(xy)), axis=-1)


def _lengths(xy: Floats, edges: Ints) -> Floats:
    return np.linalg.norm(xy[edges // len(xy)] - xy[edges % len(xy)], axis=-1)


def _spanning_tree(xy: Floats, edges: Ints) -> Ints:
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import minimum_spanning_tree

    # A length of zero would read as no edge.
    graph = coo_matrix((_lengths(xy, edges) + 1, np.divmod(edges, len(xy))), (len(xy), len(xy)))
    ends = np.sort(minimum_spanning_tree(graph).nonzero(), axis=0).astype(np.intp)
    return ends[0] * len(xy) + ends[1]
