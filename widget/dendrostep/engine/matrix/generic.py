"""Müllner's generic algorithm: the textbook's merges, in its order, without its search.

It runs from 101 to 500 items, where it keeps the tie rule, and above that for a user's function and
for centroid and median linkage, whose merges the nearest-neighbour chain cannot reorder. On points
it runs without a matrix, through `centres/generic.py`.

Each cluster keeps a floor, and one of any two has its floor under their dissimilarity. A cluster's
nearest is sought only when its floor is the lowest.
"""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.engine.matrix.stored import Stored
from dendrostep.engine.ties import Tolerance

Pair = tuple[int, int, float]
"""Two clusters, of which the first becomes the union, and the cell between them."""


class Clusters(Protocol):
    """What the algorithm asks of `Stored`, or of anything that stands in for it."""

    def nearest(self, a: int) -> tuple[int, float]: ...

    def merge(self, a: int, b: int) -> None: ...


def lowest_pairs(clusters: Clusters, floors: Floats) -> Iterator[Pair]:
    """Yield a lowest pair, which the next request merges, until one cluster is left."""
    for _ in range(len(floors) - 1):
        yield (pair := _lowest_pair(clusters, floors))
        _merge(clusters, floors, *pair[:2])


def pairs_by_tie_rule(
    stored: Stored, tolerance: Tolerance, first: tuple[int, int] | None = None
) -> Iterator[Pair]:
    """Like `lowest_pairs`, but each is the first in reading order of those that are tied.

    For that, the earlier of two clusters holds the floor. `first` dictates the first pair.
    """
    floors = stored.floors()
    for _ in range(len(floors) - 1):
        (a, b), first = first or _first_tied(stored, floors, tolerance), None
        yield a, b, stored.row(a).item(b)
        _merge(stored, floors, a, b)
        np.minimum(floors, stored.row(a), out=floors)


def _lowest_pair(clusters: Clusters, floors: Floats) -> Pair:
    while True:
        b, least = clusters.nearest(a := int(floors.argmin()))
        if least <= floors.item(a):
            return a, b, least
        floors[a] = least


def _first_tied(stored: Stored, floors: Floats, tolerance: Tolerance) -> tuple[int, int]:
    a, _, least = _lowest_pair(stored, floors)
    limit = stored.limit(least, tolerance)
    while (earlier := int((floors <= limit).argmax())) < a:
        floors[earlier] = least = stored.nearest(earlier)[1]
        a = earlier if least <= limit else a
    return a, int((stored.row(a) <= limit).argmax())


def _merge(clusters: Clusters, floors: Floats, a: int, b: int) -> None:
    clusters.merge(a, b)
    floors[a], floors[b] = clusters.nearest(a)[1], np.inf
