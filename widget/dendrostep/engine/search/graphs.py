"""Lists of edges, and what the algorithms ask of them."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from dendrostep.arrays import Bools, Floats, Ints


class Edges(NamedTuple):
    a: Ints
    b: Ints
    lengths: Floats

    def pick(self, which: Ints | Bools) -> "Edges":
        places = np.flatnonzero(which) if which.dtype == bool else which
        return Edges(self.a[places], self.b[places], self.lengths[places])


def joined(lists: list[Edges]) -> Edges:
    return Edges(*map(np.concatenate, zip(*lists, strict=True)))


def is_lowest(edges: Edges, count: int) -> tuple[Bools, Bools]:
    """Whether each edge is the shortest at its one end, and at its other."""
    lowest = np.full(count, np.inf)
    np.minimum.at(lowest, edges.a, edges.lengths)
    np.minimum.at(lowest, edges.b, edges.lengths)
    return edges.lengths == lowest[edges.a], edges.lengths == lowest[edges.b]


def disjoint(a: Ints, b: Ints, count: int) -> Bools:
    """Which edges to take so that no two share an end. At least one is taken."""
    # Scrambled ranks take a third of a row of tied edges; ranks in order would take just one.
    ranks = (np.arange(len(a)) * 2654435761) % 2**32
    first = np.full(count, 2**32)
    np.minimum.at(first, a, ranks)
    np.minimum.at(first, b, ranks)
    return (first[a] == ranks) & (first[b] == ranks)


def mutual_pairs(neighbours: Ints, gaps: Floats) -> tuple[Ints, Ints]:
    """Disjoint pairs in which neither has anything nearer, given each one's nearest."""
    a = np.flatnonzero(gaps <= gaps[neighbours])
    b = neighbours[a]
    once = (a < b) | (neighbours[b] != a) | (gaps[a] != gaps[b])
    a, b = a[once], b[once]
    apart = disjoint(a, b, len(gaps))
    return a[apart], b[apart]


def components(a: Ints, b: Ints, count: int) -> Ints:
    """The number, from 0, of each vertex's connected component."""
    graph = coo_array((np.ones(len(a)), (a, b)), shape=(count, count))
    return connected_components(graph.tocsr(), directed=False)[1].astype(np.intp)


def adjacency(a: Ints, b: Ints, count: int) -> tuple[Ints, Ints]:
    """Bounds and neighbours: those of vertex v are `neighbours[bounds[v] : bounds[v + 1]]`."""
    ends = (np.append(a, b), np.append(b, a))
    graph = coo_array((np.ones(2 * len(a), bool), ends), shape=(count, count)).tocsr()
    return graph.indptr.astype(np.intp), graph.indices.astype(np.intp)
