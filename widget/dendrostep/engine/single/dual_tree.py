"""Dual-tree search for the shortest edge out of each component, walking boxes in pairs.

Borůvka's rounds use it in up to four columns, when the points lie in many tight clumps.
"""

from functools import reduce
from typing import Any

import numpy as np

from dendrostep.arrays import PRECISION, Floats, Ints, kd_tree, squared_norms, strips
from dendrostep.engine.search import Edges, joined
from dendrostep.progress import report

MOST_DIMENSIONS = 4
LEAF = 4
MIXED = -1
PAIRS_AT_ONCE = 16_384


class Boxes:
    """Box i of one level is split into boxes 2i and 2i + 1 of the next."""

    def __init__(self, coordinates: Floats) -> None:
        self.coordinates = coordinates
        order = kd_tree(coordinates, leafsize=LEAF).indices
        bounds = np.array([0, len(order)])
        while np.diff(bounds).max() > LEAF:  # the k-d tree halves its points in the same way
            halves = np.column_stack([bounds[:-1], (bounds[:-1] + bounds[1:]) // 2])
            bounds = np.append(halves, len(order))
        self.leaves: Ints = order[
            np.minimum(bounds[:-1] + np.arange(LEAF)[:, None], bounds[1:] - 1)
        ]
        """A column of points for each box of the last level. Some repeat, to fill it."""
        self.lows = self._levels(coordinates, np.minimum)
        self.highs = self._levels(coordinates, np.maximum)

    def _levels(self, values: Any, fold: Any) -> list[Any]:
        """A value for each box, from the root down, given one for each point."""
        levels = [reduce(fold, values.take(self.leaves, axis=0))]
        while len(levels[0]) > 1:
            levels.insert(0, fold(levels[0][::2], levels[0][1::2]))
        return levels

    def shortest_out(self, labels: Ints, rows: Ints, radii: Floats, shortest: Floats) -> Edges:
        """Edges that beat `shortest`: the true shortest for each component of `rows`.

        An edge is sought only from `rows`, and only if it is at least the radius at both its ends.
        """
        owners = self._levels(labels, lambda a, b: np.where(a == b, a, MIXED))
        floors = self._levels(radii, np.minimum)
        is_asked = np.zeros(len(labels), bool)
        is_asked[rows] = True
        limits = np.append(shortest, np.inf)  # the last is for MIXED
        found = [self._offer(*_seams(self.leaves, labels), labels, limits)]
        reaches = self._levels(np.where(is_asked, limits[labels], -1.0), np.maximum)

        pending = [(0, np.zeros(1, np.intp), np.zeros(1, np.intp))]
        while pending:
            level, a, b = pending.pop()
            owner, lows, highs = owners[level], self.lows[level], self.highs[level]
            differ = (owner[a] != owner[b]) | (owner[a] == MIXED)
            a, b = a[differ], b[differ]
            gaps = np.maximum(
                lows.take(a, axis=0) - highs.take(b, axis=0),
                lows.take(b, axis=0) - highs.take(a, axis=0),
            )
            least = np.sqrt(squared_norms(np.maximum(gaps, 0.0))) * (1 + PRECISION)
            least = np.maximum(least, np.maximum(floors[level][a], floors[level][b]))
            reach_a, reach_b = (np.minimum(reaches[level][x], limits[owner[x]]) for x in (a, b))
            hopeful = least < np.maximum(reach_a, reach_b)
            a, b = a[hopeful], b[hopeful]
            below = len(owners) - 1 - level
            if below == 0:
                one = np.repeat(self.leaves[:, a], LEAF, axis=0).ravel()
                other = np.tile(self.leaves[:, b], (LEAF, 1)).ravel()
                found.append(self._offer(one, other, labels, limits))
                continue
            # Any real edge between two boxes tightens the limits for what lies below them.
            middle = 1 << (below - 1)
            one, other = (self.leaves[0, (x << below) + middle] for x in (a, b))
            found.append(self._offer(one, other, labels, limits))
            a, b = (2 * a[:, None] + [0, 0, 1, 1]).ravel(), (2 * b[:, None] + [0, 1, 0, 1]).ravel()
            a, b = a[a <= b], b[a <= b]
            pending += [(level + 1, a[part], b[part]) for part in strips(len(a), 1, PAIRS_AT_ONCE)]
            report("searching")
        return joined(found)

    def _offer(self, a: Ints, b: Ints, labels: Ints, limits: Floats) -> Edges:
        """Those of some edges that are the shortest yet out of a component."""
        crossing = np.flatnonzero(labels[a] != labels[b])
        a, b = a[crossing], b[crossing]
        offsets = self.coordinates.take(a, axis=0) - self.coordinates.take(b, axis=0)
        lengths, one, other = np.sqrt(squared_norms(offsets)), labels[a], labels[b]
        np.minimum.at(limits, one, lengths)
        np.minimum.at(limits, other, lengths)
        best = (lengths == limits[one]) | (lengths == limits[other])
        return Edges(a, b, lengths).pick(np.flatnonzero(best))


def _seams(leaves: Ints, labels: Ints) -> tuple[Ints, Ints]:
    """The points that follow each other in the tree and differ in label: a first edge for all."""
    order = leaves.T.ravel()
    places = np.flatnonzero(np.diff(labels[order]))
    return order[places], order[places + 1]
