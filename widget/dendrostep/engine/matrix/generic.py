"""Müllner's generic algorithm: the textbook's merges, in its order, without its search.

It runs from 101 to 500 items, where it keeps the tie rule, and above that for a user's function and
for centroid and median linkage, whose merges the nearest-neighbour chain cannot reorder. On points
it runs without a matrix, through `centres/generic.py`.

Each cluster keeps a lower bound, its *floor*. For any pair, at least one of the two floors is no
higher than their dissimilarity. A cluster's nearest is sought only when its floor is the lowest.
"""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from dendrostep.arrays import Floats, plain_view
from dendrostep.engine.matrix.stored import Stored
from dendrostep.engine.merges import Pair
from dendrostep.engine.ties import Tolerance


class Clusters(Protocol):
    """What the algorithm asks of `Stored`, or of anything that stands in for it."""

    def nearest(self, a: int) -> tuple[int, float]: ...

    def merge(self, a: int, b: int) -> None: ...


def lowest_pairs(
    clusters: Clusters, floors: Floats, settle: Callable[[int, int, float], Pair] | None = None
) -> Iterator[Pair]:
    """Yield a lowest pair, which the next request merges, until one cluster is left.

    `settle` may choose another, given the one that was found.
    """
    nearest, floor = clusters.nearest, plain_view(floors)
    for _ in range(len(floors) - 1):
        while True:
            b, least = nearest(a := int(floors.argmin()))
            if least <= floor[a]:
                break
            floor[a] = least
        if settle:
            a, b, least = settle(a, b, least)
        yield a, b, least
        clusters.merge(a, b)
        floor[a], floor[b] = nearest(a)[1], np.inf


def pairs_by_tie_rule(
    stored: Stored, tolerance: Tolerance, first: tuple[int, int] | None = None
) -> Iterator[Pair]:
    """Of tied pairs, the first in reading order. `first` dictates the very first pair."""
    floors, union = stored.floors(), None

    def first_tied(a: int, b: int, least: float) -> Pair:
        nonlocal union
        if union is not None:  # so that the earlier of any two clusters holds their floor
            np.minimum(floors, stored[union], out=floors)
        limit = stored.limit(least, tolerance)
        while (earlier := _first_within(floors, a, limit)) < a:
            other, floors[earlier] = stored.nearest(earlier)
            a, b = (earlier, other) if floors[earlier] <= limit else (a, b)
        union, b = first if first and union is None else (a, _first_within(stored[a], b, limit))
        return union, b, stored[union].item(b)

    return lowest_pairs(stored, floors, first_tied)


def _first_within(cells: Floats, known: int, limit: float) -> int:
    """The first cell within `limit`, given one that is. Mostly no earlier one is."""
    if known == 0 or cells.item(cells[:known].argmin()) > limit:
        return known
    return int((cells <= limit).argmax())
