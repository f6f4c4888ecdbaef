"""A picture as plain geometry: what the renderers draw, and what a click lands on.

Coordinates are nominal pixels from the top left. A renderer only scales them.
"""

from base64 import b64encode
from collections import defaultdict
from functools import lru_cache
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.pens import HEAT, PENS

REACH = 12
"""How far from a target a click still picks it."""
Levels = NDArray[np.uint8]
HEAT_COLOURS = np.array([[*bytes.fromhex(HEAT[1:]), a] for a in np.linspace(12, 242, 16)], "u1")
"""Red, green, blue and alpha for each level of a heat map. One fading colour suits either theme."""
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
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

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


@lru_cache(maxsize=4)
def png_url(levels: bytes, width: int) -> str:
    from PIL import Image

    image, file = Image.frombytes("P", (width, len(levels) // width), levels), BytesIO()
    image.putpalette(HEAT_COLOURS.tobytes(), "RGBA")
    image.save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


class Picture:
    def __init__(self, width: float = 340, height: float = 330) -> None:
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

    def coloured(self, pen: str, paths: Floats, colours: Ints) -> None:
        """Each path in its own colour of a kind of pen, such as "link"."""
        for colour in set(colours.tolist()):
            self.lines(f"{pen}-{colour}", paths[colours == colour])

    def coloured_dots(self, size: str, xy: Floats, colours: Ints) -> None:
        self.coloured(f"dot-{size}", xy[:, None], colours)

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
