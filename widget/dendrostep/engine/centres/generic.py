"""Müllner's generic algorithm on centres: one merge at a time, from a heap of nearest neighbours.

It runs for centroid and median linkage on more than 500 Euclidean points, and ends Ward's.

A cluster's entry holds its nearest among the older clusters, so every pair is covered once. An
entry whose neighbour has merged away is searched again only when it reaches the top.
"""

import math
from heapq import heapify, heappop, heapreplace

import numpy as np
from scipy.spatial.distance import cdist

from dendrostep.arrays import PRECISION, Floats, Ints
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.merges import Forest
from dendrostep.engine.search import Centres, Screen, blur, nearest
from dendrostep.progress import stage

GONE = -1
SCREEN_FROM = 30_000
"""With this many coordinates to go through, screening them first saves time."""
SCREEN_BLUR = 1000
"""The screen's few digits blur a position about this much more than a plain subtraction may."""

Entry = tuple[float, int, int]
"""A squared distance, a cluster, and the older one that it is to."""


def generic_on_centres(centres: Centres, linkage: Linkage, forest: Forest) -> None:
    if len(centres) == 1:
        return
    with stage(0.2):
        found, squares = nearest(centres, np.arange(len(centres)), linkage.size_factor)
    while len(centres) > 1:
        centres, found, squares = _ByAge(centres, linkage).merge(found, squares, forest)


class _ByAge:
    """Clusters from oldest to youngest, with spare places at the end for some new ones."""

    def __init__(self, centres: Centres, linkage: Linkage) -> None:
        self.linkage, self.factor, self.count = linkage, linkage.size_factor, len(centres)
        spare = min(self.count - 1, 200 + self.count // 8)
        self.centres = centres.pick(np.append(np.arange(self.count), np.zeros(spare, np.intp)))
        if self.centres.shifts is None:
            self.centres.shifts = np.zeros_like(self.centres.anchors)
        self.anchors, self.shifts = self.centres.anchors, self.centres.shifts
        self.sizes, self.items = self.centres.sizes.data, self.centres.items.data
        self.origin = centres.middle()
        self.positions = self.centres.positions(self.origin)
        self.anchors[self.count :] = self.origin
        self.coarse = ((blur(self.positions) / PRECISION) ** 2).tolist()
        """Below this squared distance, a position has too few digits to measure from."""
        self.screen = None
        if self.positions.size >= SCREEN_FROM:
            self.screen = Screen(self.positions, np.float32)
        self.alive = [True] * self.count + [False] * (spare + 1)  # the last is for GONE

    def merge(self, found: Ints, squares: Floats, forest: Forest) -> tuple[Centres, Ints, Floats]:
        """Fill the spare places, and return the clusters that are left with their entries."""
        heap = list(zip(squares.tolist(), range(self.count), found.tolist(), strict=True))
        heapify(heap)
        alive, items, room = self.alive, self.items, len(self.items)
        while self.count < room:
            square, a, b = heap[0]
            if not alive[a]:
                heappop(heap)
                continue
            if alive[b]:
                forest.join_one(items[a], items[b], math.sqrt(square))
                a = self._add_union(a, b, square)
            heapreplace(heap, self._search(a, square))

        squares, rows, found = map(np.array, zip(*[e for e in heap if alive[e[1]]], strict=True))
        order = np.argsort(rows)
        places = np.where(alive, np.cumsum(alive) - 1, GONE)
        return self.centres.pick(rows[order]), places[found[order]], squares[order]

    def _offset(self, a: int, b: int) -> Floats:
        return (self.anchors[b] - self.anchors[a]) + (self.shifts[b] - self.shifts[a])

    def _add_union(self, a: int, b: int, square: float) -> int:
        new, sizes, positions, coarse = self.count, self.sizes, self.positions, self.coarse
        share, one, other = self.linkage.share(sizes[b], sizes[a]), positions[a], positions[b]
        sizes[new], self.items[new] = sizes[a] + sizes[b], self.items[a]
        coarse[new] = coarse[a] if coarse[a] > coarse[b] else coarse[b]
        if square > coarse[new] * sizes[new]:
            self.shifts[new] = positions[new] = one + share * (other - one)
        else:
            self.shifts[new] = self.shifts[a] + share * self._offset(a, b)
            self.anchors[new] = self.anchors[a]
            positions[new] = self.anchors[a] - self.origin + self.shifts[new]
        if self.screen:
            self.screen.replace(a, b, new, positions[new])
        one[0] = other[0] = math.inf
        self.alive[a], self.alive[b], self.alive[new] = False, False, True
        self.count += 1
        return new

    def _search(self, row: int, level: float) -> Entry:
        """The heap entry for the nearest of the older clusters, whose square is near `level`."""
        if row == 0:
            return math.inf, row, GONE
        rivals, coarse = None, self.coarse[row]
        if self.screen and coarse * SCREEN_BLUR < level:
            entry, rivals = self._shortlist(row, self.screen)
            if entry:
                return entry
        older = slice(row) if rivals is None else rivals
        squares = cdist(self.positions[row : row + 1], self.positions[older], "sqeuclidean")[0]
        if self.factor:
            squares *= self.factor(self.sizes[row], self.centres.sizes[older])
            coarse *= 2 * self.sizes[row]
        best = int(squares.argmin())
        if (square := squares.item(best)) >= coarse:
            return square, row, best if rivals is None else rivals.item(best)
        bar = math.sqrt(square) + 3 * PRECISION * math.sqrt(coarse)
        close = (squares <= bar**2).nonzero()[0]
        return min(self._exact(row, i) for i in (close if rivals is None else rivals[close]).data)

    def _exact(self, row: int, other: int) -> Entry:
        offset = self._offset(row, other)
        factor = self.factor(self.sizes[row], self.sizes[other]) if self.factor else 1.0
        return float(offset.dot(offset)) * factor, row, other

    def _shortlist(self, row: int, screen: Screen) -> tuple[Entry | None, Ints | None]:
        """The entry if the screen settles it, or else the clusters in doubt if they are few."""
        floors = screen.left[row] @ screen.right[:, :row]
        if self.factor:
            floors = floors * self.factor(self.sizes[row], self.centres.sizes[:row])
        best = int(floors.argmin())
        if not self.alive[best]:
            return None, None
        entry, floors[best] = self._exact(row, best), np.inf
        bar = entry[0] / screen.unit * (1 + screen.slack)
        if floors.item(floors.argmin()) > bar:
            return entry, None
        floors[best] = -np.inf
        rivals = (floors <= bar).nonzero()[0]
        return None, rivals if len(rivals) <= 1 + row // 8 else None
