"""The generic algorithm on a graph of close pairs, so that a union meets only its neighbours.

It starts centroid and median linkage on more than 500 Euclidean points in up to seven columns.

The graph links all the pairs within some reach, and a union's neighbours are those of its parts.
Two clusters that are not neighbours are at least

    sqrt(reach^2 - spread - other spread)

apart, where a spread is the variance of the starting centres in a cluster. While the closest
neighbours are nearer than that, they are the closest pair of all.
"""

import math
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import chain, repeat

import numpy as np

from dendrostep.arrays import PRECISION, Floats
from dendrostep.engine.linkages import Linkage, union_centre
from dendrostep.engine.merges import Forest, Pair
from dendrostep.engine.search import (
    Centres,
    Edges,
    adjacency,
    close_pairs,
    components,
    merged_enough,
    rounding_error,
)

FEWEST = 60
"""With no more clusters than this, a graph is not worth making."""
MOST_COLUMNS = 7
"""In more columns most listed pairs are almost `reach` apart, so few can be proved the closest."""
CROWD, CROWD_SHARE = 20, 0.02
"""A full search is quicker once a cluster's neighbours exceed both this count and this share."""


def generic_among_neighbours(centres: Centres, linkage: Linkage, forest: Forest) -> Centres:
    """Merge on one graph after another while they stay sparse, and return the clusters left."""
    if centres.dimensions > MOST_COLUMNS:
        return centres
    each = min(2 * centres.dimensions, 6)
    while (before := len(centres)) > FEWEST and each < 50:
        a, b, reach = close_pairs(centres, each)
        is_linked = np.bincount(np.append(a, b), minlength=before) > 0
        if 2 * len(a) > max(CROWD, CROWD_SHARE * before) * np.count_nonzero(is_linked):
            break
        graph = _Neighbourhoods(
            centres, Edges(a, b, np.sqrt(centres.squares(a, b))), reach, linkage
        )
        forest.join_each(graph.closest_pairs(), items=centres.items)
        centres = graph.centres_left()
        if not merged_enough(before, len(centres), centres):
            each *= 2
    return centres


def _local_positions(centres: Centres, edges: Edges, reach: float) -> tuple[Edges, Floats, float]:
    """Give each linked group its own origin, and shorten the reach until that keeps the digits."""
    count = len(centres)
    while True:
        edges = edges.pick(edges.lengths < reach)
        labels, origins = components(edges.a, edges.b, count), np.empty(count, np.intp)
        origins[labels] = np.arange(count)
        positions = centres.offsets(origins[labels], np.arange(count))
        rough = edges.lengths[rounding_error(positions)[edges.a] > 4 * PRECISION * edges.lengths]
        if len(rough) == 0:
            return edges, positions, reach
        reach = min(reach / 2, 1000 * float(rough.min()))


class _Neighbourhoods:
    """One graph, as plain Python numbers, which are far quicker than arrays one at a time."""

    def __init__(self, centres: Centres, edges: Edges, reach: float, linkage: Linkage) -> None:
        self.centres, self.linkage, self.merges = centres, linkage, 0
        count, edges = len(centres), edges.pick(np.argsort(edges.lengths, kind="stable"))
        self.edges, self.start, self.reach = _local_positions(centres, edges, reach)
        graph = adjacency(self.edges.a, self.edges.b, count)
        self.bounds, self.linked = (array.data for array in graph)
        self.places: list[Sequence[float]] = list(zip(*self.start.T.tolist(), strict=True))
        self.sizes = centres.sizes.data
        self.owners, self.changed = np.arange(count).data, np.zeros(count, np.intp).data
        self.unions: dict[int, tuple[float, tuple[int, ...]]] = {}
        """The spread and the neighbours of each."""
        self.heap: list[tuple[float, int, int, int]] = []
        """The pairs that hold a union, and when each was measured."""
        self.limit = self.reach

    def closest_pairs(self) -> Iterator[Pair]:
        heap, changed = self.heap, self.changed
        starting = zip(self.edges.lengths.data, self.edges.a.data, self.edges.b.data, strict=True)
        for length, one, other in chain(starting, [(self.reach, 0, 0)]):
            while heap and heap[0][0] < length and heap[0][0] < self.limit:
                distance, a, b, measured = heappop(heap)
                if changed[a] <= measured and changed[b] <= measured:
                    yield self._merge(a, b, distance)
            if length >= self.limit:
                break
            if not (changed[one] or changed[other]):
                yield self._merge(one, other, length)

    def centres_left(self) -> Centres:
        moved = np.array(list(self.unions), np.intp)
        ends = np.reshape([self.places[row] for row in self.unions], (-1, self.centres.dimensions))
        self.centres.movable()[moved] += ends - self.start[moved]
        return self.centres.pick(np.asarray(self.owners) == np.arange(len(self.centres)))

    def _merge(self, a: int, b: int, distance: float) -> Pair:
        places, sizes, owners, bounds = self.places, self.sizes, self.owners, self.bounds
        self.changed[a] = self.changed[b] = self.merges = now = self.merges + 1
        share = self.linkage.share(sizes[b], sizes[a])
        here = tuple(map(union_centre, places[a], places[b], repeat(share)))
        places[a], sizes[a], owners[b] = here, sizes[a] + sizes[b], a

        spread_a, near_a = self.unions.get(a) or (0.0, self.linked[bounds[a] : bounds[a + 1]])
        spread_b, near_b = self.unions.pop(b, None) or (0.0, self.linked[bounds[b] : bounds[b + 1]])
        spread = (1 - share) * (spread_a + share * distance**2) + share * spread_b
        if (room := self.reach**2 - 2 * spread) < self.limit**2:
            self.limit = math.sqrt(max(room, 0.0))
        near, limit = {a}, self.limit
        for other in {*near_a, *near_b}:
            while (owner := owners[other]) != other:
                owners[other] = other = owners[owner]
            if other not in near:
                near.add(other)
                gap = math.dist(here, places[other])
                if gap < limit:
                    heappush(self.heap, (gap, a, other, now))
        self.unions[a] = spread, tuple(near)
        return a, b, distance
