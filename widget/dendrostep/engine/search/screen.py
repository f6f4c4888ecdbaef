"""Find neighbours in many dimensions by matrix products, and check them exactly.

|x - y|^2 = |x|^2 + |y|^2 - 2 x.y is quick to compute but loses digits. So the product is shrunk
by the most that rounding can add, and serves only as a floor that rules candidates out.
"""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from dendrostep.arrays import PRECISION, Floats, Ints, strips
from dendrostep.engine.groups import spans
from dendrostep.engine.linkages import SizeFactor
from dendrostep.engine.search.positions import Centres
from dendrostep.progress import watched

CELLS = 1_000_000
CROWD = 32
"""More candidates than this are cheaper to screen again, in more digits, than to measure."""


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

    def replace(self, a: int, b: int, new: int, position: Floats) -> None:
        self.right[-1, a] = self.right[-1, b] = 1e25
        self._put(new, position)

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
    search = _Search(centres, factor, labels)
    crowded = rows[np.argsort(centres.sizes[rows], kind="stable")] if factor else rows
    for digits in (np.float32, np.float64):
        crowded = search.settle(crowded, digits)
    return search.found[rows], search.squares[rows]


class _Search:
    def __init__(self, centres: Centres, factor: SizeFactor | None, labels: Ints | None) -> None:
        self.centres, self.factor, self.labels = centres, factor, labels
        self.found, self.squares = np.empty(len(centres), np.intp), np.empty(len(centres))

    def settle(self, rows: Ints, digits: Any) -> Ints:
        """Find the neighbours of `rows`, and return any too crowded for single precision."""
        if len(rows) == 0:
            return rows
        screen = Screen(self.centres.positions(), digits)
        sizes = self.centres.sizes.astype(digits)
        parts = strips(len(rows), min(len(sizes), CELLS // 16), CELLS)
        buffer = np.empty((parts[0].stop, len(sizes)), digits)
        crowded = []
        for part in watched(parts, "searching"):
            some = rows[part]
            floors = self._floors(screen, some, buffer[: len(some)])
            if self.factor:
                own = sizes[some, None]
                floors *= self.factor(own[:1] if (own == own[0]).all() else own, sizes)
            crowded.append(self._choose(floors, some, screen.unit))
            if len(crowded[-1]) > len(some) / 2:
                return np.concatenate([*crowded, rows[part.stop :]])
        return np.concatenate(crowded)

    def _floors(self, screen: Screen, rows: Ints, floors: Any) -> Any:
        """Fill `floors`, with infinity for the centres that do not count."""
        left = screen.left[rows]
        if self.labels is None:
            np.matmul(left, screen.right, out=floors)[np.arange(len(rows)), rows] = np.inf
            return floors
        own = self.labels[rows]
        starts, stops = np.searchsorted(self.labels, [own, own + 1])
        if starts[0] == starts[-1]:
            np.matmul(left, screen.right[:, : starts[0]], out=floors[:, : starts[0]])
            np.matmul(left, screen.right[:, stops[0] :], out=floors[:, stops[0] :])
        else:
            np.matmul(left, screen.right, out=floors)
        few = np.flatnonzero(stops - starts < CROWD)
        counts = (stops - starts)[few]
        floors[few.repeat(counts), spans(starts[few], counts)] = np.inf
        for label in np.unique(np.delete(own, few)):
            top, bottom = np.searchsorted(own, [label, label + 1])
            floors[top:bottom, starts[top] : stops[top]] = np.inf
        return floors

    def _choose(self, floors: Any, rows: Ints, unit: float) -> Ints:
        """Measure each row's lowest floor, then any rival whose floor is below that measure."""
        places = np.arange(len(rows))
        best = self.found[rows] = floors.argmin(axis=1)
        squares = self.squares[rows] = self.centres.squares(rows, best, self.factor)
        floors[places, best] = np.inf
        bars = squares * ((1 - 2 * PRECISION) / unit)
        unsure = np.flatnonzero(floors[places, floors.argmin(axis=1)] < bars)
        if len(unsure) == 0:
            return unsure
        rivals = floors[unsure] < np.nextafter(bars[unsure, None].astype(floors.dtype), np.inf)
        rows = rows[unsure]
        most = CROWD if floors.dtype == np.float32 else np.inf
        is_crowded = np.array([np.count_nonzero(row) > most for row in rivals])
        rivals[is_crowded] = False
        i, others = np.divmod(np.flatnonzero(rivals), floors.shape[1])
        squares = self.centres.squares(rows[i], others, self.factor)
        np.minimum.at(self.squares, rows[i], squares)
        won = squares == self.squares[rows[i]]
        self.found[rows[i[won]]] = others[won]
        return rows[is_crowded]


def pairs_within(positions: Floats, radii: Floats) -> tuple[Ints, Ints]:
    """Every pair nearer than the root mean square of its two radii, and maybe a few more."""
    count = len(positions)
    # In order along the widest axis, a strip of rows need only meet the columns just ahead.
    axis = positions[:: 1 + count // 64].std(axis=0).argmax()
    order = np.argsort(positions[:, axis])
    positions, radii = positions.take(order, axis=0), radii[order]
    line, halves = positions[:, axis].copy(), radii**2 / 2
    ends = np.searchsorted(line, line + np.sqrt(halves + halves.max()), side="right")
    screen = Screen(positions, np.float32)
    screen.discount(halves)
    found = []
    for rows in watched(strips(count, min(max(count, 8000), CELLS // 64), CELLS), "searching"):
        ahead = slice(rows.start, ends[rows].max())
        height, width = rows.stop - rows.start, ahead.stop - ahead.start
        crowd = height * max(CROWD, width / 16)
        is_close = screen.left[rows] @ screen.right[:, ahead] <= 0
        if np.count_nonzero(is_close) > crowd:  # too coarse here, perhaps: look again from nearby
            near = Screen(positions[ahead] - positions[rows.stop - 1], np.float64)
            near.discount(halves[ahead])
            is_close = near.left[:height] @ near.right <= 0
        if np.count_nonzero(is_close) > 4 * crowd:
            squares = cdist(positions[rows], positions[ahead], "sqeuclidean")
            is_close = squares <= halves[rows, None] + halves[ahead]
        i, j = np.divmod(np.flatnonzero(is_close), width)
        found.append(rows.start + np.array([i[i < j], j[i < j]]))
    a, b = order[np.concatenate(found, axis=1)]
    return a, b
