"""Where the scatter's labels go: beside their points, or a little way off with a leader line."""

from collections.abc import Container
from copy import copy
from itertools import compress
from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Bools, Floats
from dendrostep.scene.lettering import badge_width, text_width, write_badge
from dendrostep.scene.pens import BADGE, FONTS
from dendrostep.scene.picture import Box, Picture

# Above first, then the sides, below, and the corners; and the same again at each longer leader.
_AROUND = np.array([(0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)])
DIRECTIONS, LEADERS = np.tile(_AROUND, (4, 1)), np.repeat([0, 12, 24, 38], len(_AROUND))
UNIT_DIRECTIONS = DIRECTIONS / np.hypot(*DIRECTIONS.T)[:, None]


class Label(NamedTuple):
    box: Box
    font: str
    text: str
    leader: Floats | None
    colour: int | None = None
    """That of its ring, if it is a badge."""


class Placer:
    """Labels keep clear of each other, of the dots, and of whatever is reserved."""

    def __init__(self, bounds: Box, dots: Floats, radius: float) -> None:
        self._bounds, self._radius = bounds, radius
        self._dots = boxes_around(dots, radius)
        self._reserved = np.empty((0, 4))
        self._labels: list[Label] = []
        self.item_boxes: dict[int, Box] = {}
        """Where the name of each item that has one lies."""

    def place(self, font: str, point: Floats, gap: float, text: str, item: int = -1) -> None:
        """Add a label if it has a free spot. Only an item's name may take a leader line."""
        spots = self._spots(point, gap, text_width(text, font), FONTS[font].size)
        is_free = ~overlaps(spots, self.obstacles).any(axis=1) & (item >= 0 or LEADERS == 0)
        if is_free.any():
            _, box, leader = self._best(spots, np.where(is_free, LEADERS, np.inf), point)
            self._labels.append(Label(box, font, text, leader))
            if item >= 0:
                self.item_boxes[item] = box

    def place_badge(self, point: Floats, gap: float, text: str, colour: int, must: bool) -> None:
        """A badge may cover dots. One that `must` be shown may also displace plain labels."""
        spots = self._spots(point, gap, badge_width(text), BADGE)
        hits = overlaps(spots, self._label_boxes)
        is_plain = np.array([label.colour is None for label in self._labels], bool)
        clashes = overlaps(spots, self._reserved).sum(axis=1) + hits[:, ~is_plain].sum(axis=1)
        covered = overlaps(spots, self._dots).sum(axis=1).clip(max=20)
        costs = 10_000 * clashes + 1000 * hits.sum(axis=1) + 15 * covered + LEADERS
        if must or costs.min() < 1000:
            best, box, leader = self._best(spots, costs, point)
            self._labels = list(compress(self._labels, ~(hits[best] & is_plain)))
            self._labels.append(Label(box, "badge", text, leader, colour))

    def _spots(self, point: Floats, gap: float, width: float, height: float) -> Floats:
        half = np.array([width, height]) / 2
        centres = point + DIRECTIONS * half + UNIT_DIRECTIONS * (gap + LEADERS[:, None])
        centres = centres.clip(self._bounds[:2] + half, self._bounds[2:] - half)
        return np.hstack([centres - half, centres + half])

    def _best(self, spots: Floats, costs: Floats, point: Floats) -> tuple[int, Box, Floats | None]:
        """Of the cheapest spots, the one that faces away from neighbours, where no hull grows."""
        offsets = self._dots[:, :2] + self._radius - point
        pulls = offsets / (np.square(offsets).sum(axis=1, keepdims=True) + 1)
        crowding = np.square((pulls @ UNIT_DIRECTIONS[:8].T).clip(0)).sum(axis=0)
        best = int(np.lexsort([np.resize(crowding.round(9), len(costs)), costs])[0])
        box = Box(*spots[best])
        leader = np.array([point, point.clip(box[:2], box[2:])]) if LEADERS[best] else None
        return best, box.grown(1.5), leader

    def reserving(self, boxes: Floats) -> "Placer":
        """A copy, in which no further label will cover these boxes."""
        placer = copy(self)
        placer._reserved, placer._labels = boxes, list(self._labels)
        return placer

    @property
    def _label_boxes(self) -> Floats:
        return np.reshape([label.box for label in self._labels], (-1, 4))

    @property
    def obstacles(self) -> Floats:
        """The boxes of all dots, labels and reserved places."""
        return np.vstack([self._dots, self._label_boxes, self._reserved])

    def draw(self, picture: Picture, in_bold: Container[Box] = ()) -> None:
        picture.lines("leader", [each.leader for each in self._labels if each.leader is not None])
        for box, font, text, _, colour in self._labels:
            if colour is None:
                picture.write("label-bold" if box in in_bold else font, *box.centre, text)
            else:
                write_badge(picture, box.centre, text, colour)


def boxes_around(xy: Floats, radius: float) -> Floats:
    return np.hstack([xy - radius, xy + radius]).reshape(-1, 4)


def overlaps(spots: Floats, boxes: Floats) -> Bools:
    left, top, right, bottom = spots.T[:, :, None]
    is_across = (left < boxes[:, 2]) & (right > boxes[:, 0])
    return is_across & (top < boxes[:, 3]) & (bottom > boxes[:, 1])
