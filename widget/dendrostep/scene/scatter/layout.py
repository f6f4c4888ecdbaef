"""The items in a scatter panel: their pixels, their hulls and their labels."""

from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.axes import Scale
from dendrostep.scene.lettering import Placer, fitted
from dendrostep.scene.pens import DOT_SIZES
from dendrostep.scene.picture import Box, Picture
from dendrostep.tree import Tree

MOST_LABELLED = 26
Frame = tuple[Scale, Scale]


def circle(corners: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


COMPASS = circle(64)
COARSE_DISC, FINE_DISC = circle(10), circle(28)


def rounded_hull(xy: Floats, margin: float) -> Floats:
    """The closed outline of small discs around the points: round even for one, or for a row."""
    if len(xy) > 12:
        xy = xy[np.unique((xy @ COMPASS.T).argmax(axis=0))]
    rim = (xy[:, None] + margin * (FINE_DISC if margin > 6 else COARSE_DISC)).reshape(-1, 2)
    corners = ConvexHull(rim).vertices
    return rim[np.append(corners, corners[0])]


def frame_around(xy: Floats, box: Box, padding: float) -> Frame:
    """Scales that centre the points in a box, with one unit equally long on both."""
    low, high = xy.min(axis=0), xy.max(axis=0)
    room = np.array([box.width, box.height])
    per_pixel = ((high - low) / (room - 2 * padding)).max() or max(np.abs(high).max(), 1) / 100
    (left, bottom), (right, top) = (low + high) / 2 + np.outer([-0.5, 0.5], room * per_pixel)
    return Scale((left, right), (box.left, box.right)), Scale((bottom, top), (box.bottom, box.top))


def in_frame(frame: Frame, xy: Floats) -> Floats:
    return np.column_stack([frame[0](xy[:, 0]), frame[1](xy[:, 1])])


class Layout:
    def __init__(
        self, tree: Tree, xy: Floats, shown: Ints, box: Box, frame: Frame | None = None
    ) -> None:
        self.tree, self.shown, self.box = tree, shown, box
        crowding = len(shown) * (280 / box.width) ** 2
        level = int(np.searchsorted([36, 100, 500], crowding))
        self.dot_size = list(DOT_SIZES)[level]
        self.margin = (10.5, 7.5, 5.0, 3.5)[level]
        """How far a hull stands off its points."""
        padding = self.margin + (6 if level else 20)
        if frame is None or not box.grown(1).holds(in_frame(frame, xy)).all():
            frame = frame_around(xy, box, padding)
        self.frame = frame
        self.pixels = in_frame(frame, xy)
        self._shown_in_leaf_order = shown[np.argsort(tree.hierarchy.starts[shown])]
        self._shown_starts = tree.hierarchy.starts[self._shown_in_leaf_order]
        self._hulls: dict[tuple[int, float], Floats] = {}

    def pixels_of(self, node: int) -> Floats:
        """The members that are drawn, or failing those the first."""
        start, size = self.tree.hierarchy.starts[node], self.tree.hierarchy.sizes[node]
        low, high = np.searchsorted(self._shown_starts, [start, start + size])
        rows = self._shown_in_leaf_order[low:high]
        return self.pixels[rows if len(rows) else [self.tree.hierarchy.firsts[node]]]

    def hull(self, node: int, extra: float = 0.0) -> Floats:
        if (node, extra) not in self._hulls:
            self._hulls[node, extra] = rounded_hull(self.pixels_of(node), self.margin + extra)
        return self._hulls[node, extra]

    @cached_property
    def labels(self) -> tuple[Placer, set[int]]:
        """The labels that stay put from step to step, and the items that have one."""
        radius = DOT_SIZES[self.dot_size] / 2 + 1
        placer = Placer(Picture(), self.box.grown(3), self.pixels[self.shown], radius)
        rows = self.shown.tolist() if len(self.shown) <= MOST_LABELLED else []
        names = self.tree.names
        gap = self.margin + 5.5 if len(rows) <= 12 else radius + 2
        return placer, {
            row
            for row in rows
            if placer.place("label", self.pixels[row], gap, fitted(names[row], "label", 100))
        }
