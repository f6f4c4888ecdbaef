"""Round ticks, and the axes that carry them."""

import re
from math import ceil, floor, log10
from typing import Any, NamedTuple

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.scene.lettering import first_to_fit
from dendrostep.scene.picture import Box, Picture
from dendrostep.wording import number


class Scale(NamedTuple):
    """A straight map from values to pixels, given by its two ends."""

    values: tuple[float, float]
    pixels: tuple[float, float]

    def __call__(self, value: Any) -> Any:
        (low, high), (start, end) = self
        return start + (value - low) / (high - low) * (end - start)

    def value_at(self, pixel: Any) -> Any:
        return Scale(self.pixels, self.values)(pixel)

    def round_value_at(self, pixel: float, inset: float = 0) -> float:
        """The value at a pixel, kept between the two ends and as round as a pixel allows."""
        value = self.value_at(np.clip(pixel, min(self.pixels) + inset, max(self.pixels) - inset))
        return round(float(value), -floor(log10(abs(self.value_at(1) - self.value_at(0)))))


def round_ticks(low: float, high: float, most: int = 6) -> Floats:
    """
    >>> round_ticks(-0.3, 11).tolist()
    [0.0, 2.0, 4.0, 6.0, 8.0, 10.0]
    >>> round_ticks(-4.9, 4.9, most=4).tolist()
    [-4.0, -2.0, 0.0, 2.0, 4.0]
    """
    low, high = sorted([low, high])
    rough = (high - low) / most
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= rough)
    first, last = ceil(low / step - 1e-9), floor(high / step + 1e-9)
    # A lone tick would give no scale.
    return np.arange(first, last + 1.0) * step if last > first else round_ticks(low, high, most + 1)


def _tick_labels(ticks: Floats) -> list[str]:
    """Short, with thousands as k, and no more digits than tell the ticks apart."""
    largest = np.abs(ticks).max(initial=0)
    unit, suffix = (
        (1e6, "M") if 1e6 <= largest < 1e9 else (1e3, "k") if 1e4 <= largest < 1e6 else (1, "")
    )
    labels = [number(tick / unit, 4) + suffix * bool(tick) for tick in ticks]
    # Far from zero, every tick would read the same, and all their digits would not fit.
    return labels if len(set(labels)) == len(labels) else [*labels[:1], *[""] * (len(labels) - 1)]


def _axis_title(title: str, room: float) -> str:
    """Short of room, a title loses its explanation first."""
    choices = [title, title.replace(" of the variance", ""), re.split(r" = | \(", title)[0]]
    return first_to_fit(choices, "x-title", room)


def draw_x_axis(picture: Picture, box: Box, scale: Scale, title: str) -> None:
    ticks = round_ticks(*scale.values, most=min(max(int(box.width / 45), 4), 9))
    picture.line("axis", [(box.left, box.bottom), (box.right, box.bottom)])
    picture.lines("grid", [[(x, box.top), (x, box.bottom)] for x in scale(ticks)])
    for x, label in zip(scale(ticks), _tick_labels(ticks), strict=True):
        picture.write("x-tick", min(x, picture.width - 14), box.bottom + 10, label)
    picture.write("x-title", box.centre[0], box.bottom + 25, _axis_title(title, box.width))


def draw_y_axis(
    picture: Picture,
    box: Box,
    scale: Scale,
    title: str,
    ticks: Floats | None = None,
    limit: float = np.inf,
) -> None:
    """Unless the `ticks` are given, they are round, and none lies further than `limit` from 0."""
    if ticks is None:
        low, high = np.clip(scale.values, -limit, limit)
        ticks = round_ticks(low, high, most=6 if box.height > 150 else 4)
    picture.line("axis", [(box.left, box.top), (box.left, box.bottom)])
    picture.lines("grid", [[(box.left, y), (box.right, y)] for y in scale(ticks)])
    for y, label in zip(scale(ticks), _tick_labels(ticks), strict=True):
        picture.write("y-tick", box.left - 4, y, label)
    if title:
        picture.write("y-title", 8, box.centre[1], _axis_title(title, box.height + 12))
