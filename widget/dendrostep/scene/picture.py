"""A picture as plain geometry: what the renderers draw, and what a click lands on.

Coordinates are nominal pixels from the top left. A renderer only scales them.
"""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.pens import PENS
from dendrostep.scene.raster import Levels

PANEL_WIDTH, PANEL_HEIGHT = 340, 330
REACH = 12
_PAINT_ORDER = {name: rank for rank, name in enumerate(PENS)}
_PEN_UP = np.full((1, 2), np.nan)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Floats:
        return np.array([self.left + self.right, self.top + self.bottom]) / 2

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, x: float, y: float) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def holds(self, xy: Floats) -> Any:
        return ((xy >= self[:2]) & (xy <= self[2:])).all(axis=-1)


class Stroke(NamedTuple):
    """All that one pen draws. A row of NaN lifts the pen."""

    pen: str
    xy: Floats


class Text(NamedTuple):
    font: str
    x: float
    y: float
    text: str
    zoom: float = 1.0
    """How many times its font's size it is. Only a slide's narration has another."""


class Raster(NamedTuple):
    """A heat map stretched over a box, under all the lines."""

    box: Box
    levels: Levels


class Picture:
    def __init__(self, width: float = PANEL_WIDTH, height: float = PANEL_HEIGHT) -> None:
        self.width, self.height = width, height
        self.zoom = 1.0
        """The size of a pixel in a file, in points."""
        self.texts: list[Text] = []
        self.rasters: list[Raster] = []
        self._paths: dict[tuple[int, str], list[Floats]] = defaultdict(list)
        self._layer = 0
        self.targets: list[tuple[Floats, Ints]] = []
        """Boxes that can be clicked, and the node or the pair that each stands for."""

    def lines(self, pen: str, paths: Any) -> None:
        """Any number of paths with equally many points: an array of paths x points x 2."""
        paths = np.asarray(paths, float)
        if len(paths):
            lifted = np.full((len(paths), paths.shape[1] + 1, 2), np.nan)
            lifted[:, :-1] = paths
            self._paths[self._layer, pen].append(lifted.reshape(-1, 2))

    def line(self, pen: str, path: Any) -> None:
        self._paths[self._layer, pen] += [np.asarray(path, float), _PEN_UP]

    def coloured_dots(self, size: str, xy: Floats, colours: Ints) -> None:
        for colour in set(colours.tolist()):
            self.lines(f"dot-{size}-{colour}", xy[colours == colour, None])

    def boxes(self, pen: str, boxes: Any) -> None:
        corners = [0, 1, 2, 1, 2, 3, 0, 3, 0, 1]
        self.lines(pen, np.reshape(boxes, (-1, 4))[:, corners].reshape(-1, 5, 2))

    def write(self, font: str, x: float, y: float, text: str) -> None:
        self.texts.append(Text(font, float(x), float(y), text))

    def new_layer(self) -> None:
        """What is drawn from here on covers what came before."""
        self._layer += 1

    def paste(self, other: "Picture", x: float, y: float) -> None:
        """Draw another picture with its top left corner here."""
        for key, paths in other._paths.items():
            self._paths[key].append(np.concatenate(paths) + (x, y))
        self.texts += [text._replace(x=text.x + x, y=text.y + y) for text in other.texts]
        self.rasters += [Raster(box.moved(x, y), levels) for box, levels in other.rasters]

    @property
    def strokes(self) -> list[Stroke]:
        keys = sorted(self._paths, key=lambda key: (key[0], _PAINT_ORDER[key[1]]))
        return [Stroke(key[1], np.concatenate(self._paths[key])) for key in keys]

    def add_targets(self, boxes: Any, nodes: Any) -> None:
        """Make boxes clickable. Each stands for a node, or for a pair of them."""
        if len(boxes):
            self.targets.append((np.asarray(boxes, float), np.reshape(nodes, (len(boxes), -1))))

    def pick(self, x: float, y: float) -> tuple[int, ...]:
        """The nodes of the nearest target within reach of a click."""
        nearest, found = float(REACH), []
        for boxes, nodes in self.targets:
            outside = np.maximum(boxes[:, :2] - (x, y), (x, y) - boxes[:, 2:]).clip(0)
            gaps = np.hypot(*outside.T)
            if gaps.min() <= nearest:
                nearest, found = gaps.min(), nodes[gaps.argmin()].tolist()
        return tuple(dict.fromkeys(found))

    def where(self, *nodes: int) -> tuple[float, float]:
        """A spot to click to pick these nodes."""
        for boxes, targets in self.targets:
            if targets.shape[1] == len(nodes) and (hits := (targets == nodes).all(axis=1)).any():
                x, y = Box(*boxes[hits.argmax()]).centre
                return x, y
        raise KeyError(nodes)
