"""Find neighbours in many dimensions by matrix products, and check them exactly.

|x - y|^2 = |x|^2 + |y|^2 - 2 x.y is quick to compute but loses digits. So the product is shrunk
by the most that rounding can add, and serves only as a lower bound (a *floor*) that screens
candidates out.
"""

from typing import Any

import numpy as np

from dendrostep.arrays import Floats, Ints, cdist, strips
from dendrostep.engine.linkages import SizeFactor
from dendrostep.engine.search.positions import Centres
from dendrostep.progress import watched

CELLS = 1_000_000
CROWD = 32
"""More candidates than this for a centre show that single precision is too coarse."""


class Screen:
    """`left[i] @ right[:, j] * unit` is at most the squared distance of positions i and j."""

    def __init__(self, positions: Floats, digits: type[np.floating[Any]]) -> None:
        count, dimensions = positions.shape
        self._scale = 1 / max(float(positions.max()), -float(positions.min()), 1e-150)
        self.unit = self._scale**-2
        self.slack = (dimensions + 8) * float(np.finfo(digits).eps)
        self._underflow = float(np.finfo(digits).tiny) / self.slack
        self.left = np.ones((count, dimensions + 2), digits)
        self.right = np.ones((dimensions + 2, count), digits)
        for part in strips(count, dimensions, 32_000):
            self._put(part, positions[part])

    def _put(self, where: int | slice, positions: Floats) -> None:
        scaled = positions * self._scale
        norms = np.vecdot(scaled, scaled) * (1 - self.slack) - self._underflow
        self.left[where, :-2], self.left[where, -2] = -2 * scaled, norms
        self.right[:-2, where], self.right[-1, where] = scaled.T, norms

    def merge(self, a: int, b: int, position: Floats) -> None:
        """Move `a` to the position of its union with `b`, and put `b` out of reach."""
        self.right[-1, b] = 1e25
        self._put(a, position)

    def discount(self, squares: Floats) -> None:
        """Lower every floor by an amount for each of its two positions."""
        self.left[:, -2] -= squares / self.unit * (1 + self.slack)
        self.right[-1] = self.left[:, -2]


def nearest(
    centres: Centres, rows: Ints, factor: SizeFactor | None = None, labels: Ints | None = None
) -> tuple[Ints, Floats]:
    """For each of `rows`, the nearest other centre, and the squared distance to it.

    `factor` multiplies each square, given the two sizes. With `labels`, only centres with
    another label count; the labels and `rows` must both ascend.
    """
    found, squares = np.empty(len(centres), np.intp), np.empty(len(centres))
    own = np.arange(len(centres)) if labels is None else labels
    starts, stops = np.searchsorted(own, own), np.searchsorted(own, own, "right")
    width = starts[-1] if starts[rows[0]] == starts[-1] else len(own)  # the last label skips itself
    screen, sizes = Screen(centres.positions(), np.float32), centres.sizes.astype(np.float32)
    for part in watched(strips(len(rows), min(width, CELLS // 16), CELLS), "searching"):
        some, places = rows[part], np.arange(part.stop - part.start)
        floors = screen.left[some] @ screen.right[:, :width]
        for line, start, stop in zip(floors, starts[some].data, stops[some].data, strict=True):
            line[start:stop] = np.inf
        if factor:
            floors *= factor(sizes[some, None], sizes[:width])
        # Measure each row's lowest floor, then any rival whose floor is below that measure.
        best = found[some] = floors.argmin(axis=1)
        squares[some], floors[places, best] = centres.squares(some, best, factor), np.inf
        bars = (squares[some] * ((1 + screen.slack) / screen.unit)).astype(floors.dtype)
        unsure = np.flatnonzero(floors[places, floors.argmin(axis=1)] <= bars)
        i, rivals = np.divmod(np.flatnonzero(floors[unsure] <= bars[unsure, None]), width)
        measures = centres.squares(asking := some[unsure[i]], rivals, factor)
        np.minimum.at(squares, asking, measures)
        won = measures == squares[asking]
        found[asking[won]] = rivals[won]
        if len(rivals) > CROWD * len(some) and floors.dtype == np.float32:
            screen = Screen(centres.positions(), np.float64)
    return found[rows], squares[rows]


def pairs_within(positions: Floats, radii: Floats) -> tuple[Ints, Ints]:
    """Every pair nearer than the root mean square of its two radii, and maybe a few more."""
    count = len(positions)
    # In order along the widest axis, a strip of rows need only meet the columns just ahead.
    axis = positions[:: 1 + count // 64].std(axis=0).argmax()
    order = np.argsort(positions[:, axis], kind="stable")
    positions, radii = positions.take(order, axis=0), radii[order]
    line, halves = positions[:, axis].copy(), radii**2 / 2
    ends = np.searchsorted(line, line + np.sqrt(halves + halves.max()), side="right")
    screen = Screen(positions, np.float32)
    screen.discount(halves)
    found = []
    for rows in watched(strips(count, min(max(count, 8000), CELLS // 64), CELLS), "searching"):
        ahead = slice(rows.start, ends[rows].max())
        height, width = rows.stop - rows.start, ahead.stop - ahead.start
        is_close = screen.left[rows] @ screen.right[:, ahead] <= 0
        if np.count_nonzero(is_close) > height * max(4 * CROWD, width / 4):  # too coarse here
            squares = cdist(positions[rows], positions[ahead], "sqeuclidean")
            is_close = squares <= halves[rows, None] + halves[ahead]
        i, j = np.divmod(np.flatnonzero(is_close), width)
        found.append(rows.start + np.array([i[i < j], j[i < j]]))
    a, b = order[np.concatenate(found, axis=1)]
    return a, b
