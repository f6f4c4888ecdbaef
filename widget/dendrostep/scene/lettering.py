"""Fit text into the room it has. Widths are estimates that err on the wide side."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from unicodedata import category, east_asian_width

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.scene.pens import BADGE, FONTS
from dendrostep.scene.picture import Box, Picture
from dendrostep.tree import State, cell_texts, shorten_apart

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
        if letter.isdigit():
            return 0.64
        return 0.72 if letter.isupper() or letter in "+#<>=" else 0.61

    return sum(map(width, text))


def text_width(text: str, font: str) -> float:
    return _ems(text) * FONTS[font].size * (1.1 if FONTS[font].bold else 1.0)


def fitted(text: str, font: str, room: float) -> str:
    """The text, with as little left out as makes it fit."""
    return fitted_apart([text], font, room)[0]


def fitted_apart(texts: Sequence[str], font: str, room: float) -> list[str]:
    """The texts, shortened until all fit, in such a way that those which differed still do."""
    return list(_fitted_apart(tuple(texts), font, room))


@lru_cache(maxsize=256)
def _fitted_apart(texts: tuple[str, ...], font: str, room: float) -> list[str]:
    lines = [" ".join(text.split()) for text in texts]
    short = list(lines)
    longest = min(max(map(len, lines), default=0), int(room / FONTS[font].size * 3))
    while longest >= 3 and (wide := [text_width(text, font) > room for text in short]).count(True):
        # Each text stops shrinking once it fits, unless that leaves it the same as another.
        tighter = shorten_apart(lines, longest)
        short = [
            new if is_wide else old for old, new, is_wide in zip(short, tighter, wide, strict=True)
        ]
        short = short if len(set(short)) == len(set(lines)) else tighter
        longest -= 1
    return short


def first_to_fit(choices: Sequence[str], font: str, room: float) -> str:
    """Of several ways to say a thing, from the fullest down. The last is shortened if need be."""
    fitting = (words for words in choices if text_width(words, font) <= room)
    return next(fitting, None) or fitted(choices[-1], font, room)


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


def value_text(step: State, value: float) -> str:
    """A proximity, with the digits that it has in the step's matrix."""
    return str(cell_texts(step, [value])[0])


def write_heading(picture: Picture, title: str, *subtitles: str, in_line: bool = False) -> None:
    """A title, and under or beside it the first of the subtitles that fits."""
    title = fitted(title, "title", picture.width - 8)
    picture.write("title", 4, 10, title)
    x, y = (text_width(title, "title") + 20, 11) if in_line else (4, 27)
    picture.write("subtitle", x, y, first_to_fit(subtitles, "subtitle", picture.width - x - 4))


def badge_width(words: object) -> float:
    """Round for a number of one or two digits."""
    return BADGE if len(str(words)) <= 2 else text_width(str(words), "badge") + 8


def write_badge(picture: Picture, xy: Floats, words: object, colour: int) -> None:
    """A number or a name, ringed in a cluster's colour."""
    reach = max(badge_width(words) - BADGE, 0.5) / 2
    for pen in (f"badge-{colour}", "badge"):
        picture.line(pen, [xy - (reach, 0), xy + (reach, 0)])
    picture.write("badge", xy[0], xy[1], str(words))


class Placer:
    """Puts each label beside its point, clear of the dots and of the labels before it."""

    def __init__(self, picture: Picture, bounds: Box, dots: Floats, radius: float) -> None:
        self._picture, self._bounds, self._radius = picture, bounds, radius
        self._dots = self._labels = np.empty((0, 4))
        self.avoid(dots)

    def place(self, font: str, point: Floats, gap: float, text: str) -> bool:
        """Write the label if it has room."""
        spot = self._claim(point, gap, (text_width(text, font), FONTS[font].size), 0)
        if spot is not None:
            self._picture.write(font, spot[0], spot[1], text)
        return spot is not None

    def place_badge(self, point: Floats, gap: float, text: str, colour: int) -> None:
        """A badge may cover dots, but no label."""
        spot = self._claim(point, gap, (badge_width(text), BADGE), len(self._dots))
        if spot is not None:
            write_badge(self._picture, spot, text, colour)

    def _claim(
        self, point: Floats, gap: float, size: tuple[float, float], most_covered: int
    ) -> Floats | None:
        half = np.array(size) / 2
        centres = point + DIRECTIONS * half + UNIT_DIRECTIONS * gap
        centres = centres.clip(self._bounds[:2] + half, self._bounds[2:] - half)
        spots = np.hstack([centres - half, centres + half])
        covered = _overlaps(spots, self._dots) + np.where(_overlaps(spots, self._labels), np.inf, 0)
        # Of the free spots, the one that faces away from neighbours, where hulls will not grow.
        offsets = self._dots[:, :2] + self._radius - point
        pulls = offsets / (np.square(offsets).sum(axis=1, keepdims=True) + 1)
        crowding = np.square((pulls @ UNIT_DIRECTIONS.T).clip(0)).sum(axis=0)
        best = np.lexsort([crowding.round(9), covered])[0]
        if covered[best] > most_covered:
            return None
        self.keep_clear(Box(*spots[best]).grown(2))
        return centres[best]

    def avoid(self, xy: Floats) -> None:
        """Treat these points as dots too."""
        self._dots = np.vstack([self._dots, np.hstack([xy - self._radius, xy + self._radius])])

    def keep_clear(self, box: Box) -> None:
        self._labels = np.vstack([self._labels, box])

    def clearances(self, xy: Floats) -> Floats:
        """How far each point is from the nearest dot or label."""
        boxes = np.vstack([self._dots, self._labels])
        outside = np.maximum(boxes[:, :2] - xy[:, None], xy[:, None] - boxes[:, 2:]).clip(0)
        return np.linalg.norm(outside, axis=2).min(axis=1)

    def copy(self, picture: Picture | None = None) -> "Placer":
        """Carry on in another picture, which starts with the same labels."""
        placer = copy(self)
        placer._picture = picture or Picture()
        placer._picture.texts += self._picture.texts
        return placer


def _overlaps(spots: Floats, boxes: Floats) -> Floats:
    left, top, right, bottom = spots.T[:, :, None]
    across = (left < boxes[:, 2]) & (right > boxes[:, 0])
    return (across & (top < boxes[:, 3]) & (bottom > boxes[:, 1])).sum(axis=1)
