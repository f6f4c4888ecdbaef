"""The names under a dendrogram: level where they fit, else slanted, upright or in two tiers."""

from collections.abc import Container
from math import cos, radians, sin

import numpy as np

from dendrostep.scene.axes import Scale
from dendrostep.scene.dendrogram.branches import Branches
from dendrostep.scene.lettering import fitted_apart, text_width
from dendrostep.scene.pens import FONTS
from dendrostep.scene.picture import Box, Picture

UPRIGHT_PITCH, SLANTED_PITCH = 9.5, 20
"""The least distance between two leaves' names."""
LINE = 13
DROP = 9
LONGEST_UPRIGHT = 90
SLANT = radians(FONTS["leaf-slanted"].angle)


class LeafNames:
    """`room` is that of the dendrogram with its names, of which these take `height`.

    Unless the tree `is_whole` at every step, its leaves change, and their height must not.
    """

    def __init__(self, branches: Branches, across: Scale, room: Box, is_whole: bool) -> None:
        self._leaves, self._names = branches.leaves.tolist(), branches.leaf_names()
        self._xs = across(np.arange(len(self._leaves)))
        self._pitch = across(1) - across(0)
        items = branches.tree.names.items
        usual = self._names if is_whole else [*items[:60], f"#{items[-1]}", f"({len(items):,})"]
        widest = max(text_width(name, "leaf-upright") for name in usual)
        most = min(0.36 * room.height, LONGEST_UPRIGHT)
        self._font, self._tiers, self._length = "leaf-upright", 1, min(widest, most)
        if is_whole and self._pitch < UPRIGHT_PITCH <= 2 * self._pitch and widest <= most / 2:
            self._tiers = 2
        self.height = max(DROP + self._tiers * (self._length + 4), DROP + 4 + LINE)
        self._drop, self._tier_height = DROP, self._length + 4
        if level := self._level_style(room, 2 if is_whole else 1):
            self._font, self._tiers = level
            self._length, self._drop, self._tier_height = room.width, DROP + 7, LINE
            self.height = DROP + 4 + self._tiers * LINE if is_whole else self.height
        elif is_whole and self._pitch >= SLANTED_PITCH:
            widest = max(text_width(name, "leaf-slanted") for name in self._names)
            length = min(widest, most / sin(SLANT))
            if length * cos(SLANT) <= self._xs[0] + 4:
                self._font, self._length, self._drop = "leaf-slanted", length, DROP + 2
                self.height = DROP + 9 + length * sin(SLANT)

    def _level_style(self, room: Box, most_tiers: int) -> tuple[str, int] | None:
        """The first font and number of tiers at which whole names lie level without touching."""
        for font, tiers in [("leaf", 1), ("leaf-small", 1), ("leaf-small", 2)][: most_tiers + 1]:
            halves = np.array([text_width(name, font) for name in self._names]) / 2
            lefts, rights = self._xs - halves, self._xs + halves
            is_clear = (lefts[tiers:] - rights[:-tiers] > 3).all()
            is_roomy = tiers == 1 or self._pitch >= SLANTED_PITCH
            if is_clear and is_roomy and lefts.min() > 0 and rights.max() < room.right + 8:
                return font, tiers
        return None

    def write(self, picture: Picture, ground: float, wanted: Container[int] = ()) -> None:
        """Where not every name fits, the `wanted` leaves have theirs first."""
        names = fitted_apart(self._names, self._font, self._length + 0.01)
        for place in self._named(wanted):
            x, lower = self._xs[place], self._tier_height * (place % self._tiers)
            picture.write(self._font, x, ground + self._drop + lower, names[place])

    def _named(self, wanted: Container[int]) -> list[int]:
        places = list(range(len(self._leaves)))
        if self._font != "leaf-upright" or self._pitch * self._tiers >= UPRIGHT_PITCH:
            return places
        reach = int(UPRIGHT_PITCH / self._pitch)
        named: set[int] = set()
        for place in sorted(places, key=lambda place: self._leaves[place] not in wanted):
            if named.isdisjoint(range(place - reach, place + reach + 1)):
                named.add(place)
        return sorted(named)
