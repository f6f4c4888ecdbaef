"""Fit text into the room it has. Widths are estimates that err on the wide side."""

from functools import lru_cache
from unicodedata import category, east_asian_width

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.scene.pens import FONTS
from dendrostep.scene.picture import Box, Picture
from dendrostep.tree import shorten

# Above first, then the sides, below, and the corners.
DIRECTIONS = np.array([(0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)])
UNIT_DIRECTIONS = DIRECTIONS / np.hypot(*DIRECTIONS.T)[:, None]


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    def width(letter: str) -> float:
        if category(letter) in ("Mn", "Me", "Cf"):
            return 0.0
        if east_asian_width(letter) in "WF" or letter in "MWmw@…":
            return 1.0
        if letter in " .,:;'|!()ijlftrI-":
            return 0.35
        return 0.72 if letter.isupper() or letter in "+#<>=" else 0.61

    return sum(map(width, text))


def text_width(text: str, font: str) -> float:
    return _ems(text) * FONTS[font].size * (1.1 if FONTS[font].bold else 1.0)


def fitted(text: str, font: str, room: float) -> str:
    """The text, with as little of its middle left out as makes it fit. A count stays whole."""
    head, mark, count = " ".join(text.split()).partition(" (+")
    longest, short = min(len(head), int(room)), head
    while longest > 3 and text_width(short + mark + count[:12], font) > room:
        short, longest = shorten(head, longest), longest - 1
    return short + mark + shorten(count, 12)


def wrapped(text: str, font: str, room: float) -> list[str]:
    """The text in lines that fit. A word that is longer than a line is broken."""
    lines = [""]
    for word in text.split():
        fits_alone = text_width(word, font) <= room
        for place, piece in enumerate([word] if fits_alone else word):
            longer = f"{lines[-1]}{' ' * (place == 0)}{piece}".lstrip()
            if text_width(longer, font) <= room:
                lines[-1] = longer
            else:
                lines.append(piece)
    return [line for line in lines if line]


def write_heading(picture: Picture, title: str, subtitle: str) -> None:
    picture.write("title", 4, 10, fitted(title, "title", picture.width - 8))
    picture.write("subtitle", 4, 27, fitted(subtitle, "subtitle", picture.width - 8))


class Placer:
    """Puts each label beside its point, clear of the dots and of the labels before it."""

    def __init__(self, picture: Picture, bounds: Box, dots: Floats, radius: float) -> None:
        self._picture, self._bounds, self._radius = picture, bounds, radius
        self._dots = self._labels = np.empty((0, 4))
        self.avoid(dots)

    def place(self, font: str, point: Floats, gap: float, text: str, must: bool = False) -> bool:
        """Write the label if it has room. One that `must` show may cover dots, but no label."""
        half = np.array([text_width(text, font), FONTS[font].size]) / 2
        centres = point + DIRECTIONS * half + UNIT_DIRECTIONS * gap
        centres = centres.clip(self._bounds[:2] + half, self._bounds[2:] - half)
        spots = np.hstack([centres - half, centres + half])
        covered = _overlaps(spots, self._dots) + np.where(_overlaps(spots, self._labels), np.inf, 0)
        # Of the free spots, the one that faces away from neighbours, where hulls will not grow.
        offsets = self._dots[:, :2] + self._radius - point
        pulls = offsets / (np.square(offsets).sum(axis=1, keepdims=True) + 1)
        crowding = np.square((pulls @ UNIT_DIRECTIONS.T).clip(0)).sum(axis=0)
        best = np.lexsort([crowding.round(9), covered])[0]
        if covered[best] > (len(self._dots) if must else 0):
            return False
        self.keep_clear(Box(*spots[best]).grown(2))
        self._picture.write(font, centres[best, 0], centres[best, 1], text)
        return True

    def avoid(self, xy: Floats) -> None:
        """Treat these points as dots too."""
        self._dots = np.vstack([self._dots, np.hstack([xy - self._radius, xy + self._radius])])

    def keep_clear(self, box: Box) -> None:
        self._labels = np.vstack([self._labels, box])

    def copy_to(self, picture: Picture) -> "Placer":
        """Carry on in another picture that starts with the same labels."""
        placer = Placer(picture, self._bounds, np.empty((0, 2)), self._radius)
        placer._dots, placer._labels = self._dots, self._labels
        picture.texts += self._picture.texts
        return placer


def _overlaps(spots: Floats, boxes: Floats) -> Floats:
    left, top, right, bottom = spots.T[:, :, None]
    across = (left < boxes[:, 2]) & (right > boxes[:, 0])
    return (across & (top < boxes[:, 3]) & (bottom > boxes[:, 1])).sum(axis=1)
