"""The items in a scatter panel of one size: their pixels, outlines and labels."""

from functools import cached_property

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.axes import Scale
from dendrostep.scene.lettering import fitted_apart
from dendrostep.scene.pens import DOT_SIZES
from dendrostep.scene.picture import Box
from dendrostep.scene.scatter.labels import Placer, boxes_around, overlaps
from dendrostep.scene.scatter.nesting import Nest, room_for_nesting
from dendrostep.scene.scatter.outlines import Outlines
from dendrostep.scene.scatter.plane import Plane
from dendrostep.tree import Tree

MOST_LABELLED = 30
MOST_NESTED = 15
LENS_SIZES, INNER_SHARES = (92, 70), (0.5, 0.25, 0.75)
Frame = tuple[Scale, Scale]
"""The x and y scales."""


def frame_around(xy: Floats, box: Box, padding: float, stretch: float) -> Frame:
    """Scales that centre the points in a box. A unit of x is `stretch` times a unit of y."""
    low, high, lengths = xy.min(axis=0), xy.max(axis=0), np.array([stretch, 1])
    room = np.array([box.width, box.height])
    per_pixel = ((high - low) * lengths / np.maximum(room - 2 * padding, room / 4)).max()
    spans = room * (per_pixel or max(np.abs(high).max(), 1) / 100) / lengths
    (left, bottom), (right, top) = (low + high) / 2 + np.outer([-0.5, 0.5], spans)
    return Scale((left, right), (box.left, box.right)), Scale((bottom, top), (box.bottom, box.top))


def in_frame(frame: Frame, xy: Floats) -> Floats:
    return np.column_stack([frame[0](xy[:, 0]), frame[1](xy[:, 1])])


class Placement:
    """`frame` is kept if the points still fit in it. `nests` leaves room for nested outlines."""

    def __init__(
        self,
        tree: Tree,
        plane: Plane,
        shown: Ints,
        box: Box,
        frame: Frame | None = None,
        nests: bool = False,
    ) -> None:
        self.tree, self.shown, self.box = tree, shown, box
        crowding = len(shown) * 280**2 / (box.width * max(box.height, 200))
        level = int(np.searchsorted([36, 100, 500], crowding))
        self.dot_size = list(DOT_SIZES)[level]
        self.radius = DOT_SIZES[self.dot_size] / 2
        self.margin = (9.5, 7.5, 5.0, 3.5)[level]
        """How far an outline stands off its points."""
        nests &= len(shown) <= MOST_NESTED
        room = room_for_nesting(len(shown), box) if nests else 0
        padding = self.margin + max(room - 3, 16 if len(shown) <= MOST_LABELLED else 6)
        if frame is None or not box.grown(1).holds(in_frame(frame, plane.xy)).all():
            frame = frame_around(plane.xy, box, padding, plane.stretch)
        self.frame, self.pixels = frame, in_frame(frame, plane.xy)
        margins = self.radius + 1.5, self.margin
        self.outlines = Outlines(tree.hierarchy, self.pixels, shown, margins, plane.is_exact)
        self.nest = Nest(self.outlines, room) if nests else None

    @cached_property
    def labels(self) -> Placer:
        """The items' names, which stay put from step to step."""
        placer = Placer(self.box.grown(3), self.pixels[self.shown], self.radius + 1)
        rows = self.shown.tolist() if len(self.shown) <= MOST_LABELLED else []
        room = min(100, self.box.width / 2.5)
        names = fitted_apart([self.tree.names[row] for row in rows], "label", room)
        gap = self.margin + 4 if len(rows) <= 12 else self.radius + 3
        for row, name in zip(rows, names, strict=True):
            placer.place("label", self.pixels[row], gap, name, row)
        return placer

    @cached_property
    def badges(self) -> dict[int, Floats]:
        """Where on each nested outline its number goes."""
        return self.nest.spots(self.labels.obstacles) if self.nest else {}

    @cached_property
    def _lenses(self) -> tuple[Floats, Ints]:
        """Boxes for the magnifier, and how many dots and labels each would hide, fewest first."""
        shares = np.array([(x, y) for y in (0, 1, *INNER_SHARES) for x in (1, 0, *INNER_SHARES)])
        shares, sizes = np.tile(shares, (2, 1)), np.repeat(LENS_SIZES, len(shares))[:, None]
        corners = self.box[:2] + shares * ((self.box.width, self.box.height) - sizes)
        boxes = np.hstack([corners, corners + sizes])
        hidden = overlaps(boxes, self.labels.obstacles).sum(axis=1)
        return boxes[np.argsort(hidden, kind="stable")], np.sort(hidden)

    def lens_for(self, pair: Floats) -> Box | None:
        """The emptiest place for a magnified view of this spot. It never hides a named item.

        If it must hide some dots, it keeps to the far half, so that other steps uncover them.
        """
        boxes, hidden = self._lenses
        middle = self.box.centre[0]
        is_far = boxes[:, 0] > middle if pair[0] < middle else boxes[:, 2] < middle
        is_clear = ~overlaps(boxes, boxes_around(pair, 16))[:, 0]
        suits = is_clear & ((hidden == 0) | (is_far & (len(self.shown) > MOST_LABELLED)))
        return Box(*boxes[suits.argmax()]) if suits.any() else None
