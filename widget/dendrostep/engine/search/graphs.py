"""Lists of edges, and what the algorithms ask of them."""

from typing import NamedTuple

import numpy as np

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


def reciprocal_pairs(edges: Edges, count: int, allowed: Bools | bool = True) -> Edges:
    """Edges that are the shortest at both ends, and share no end."""
    edges = edges.pick(np.logical_and(*is_lowest(edges, count)) & allowed)
    # Scrambled ranks take a third of a row of tied edges; ranks in order would take just one.
    ranks = (np.arange(len(edges.a), dtype=np.int64) * 2654435761 % 2**32).astype(float)
    return edges.pick(np.logical_and(*is_lowest(edges._replace(lengths=ranks), count)))


def components(a: Ints, b: Ints, count: int) -> Ints:
    """The number, from 0, of each vertex's connected component."""
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(len(a)), (a, b)), shape=(count, count))
    return csgraph.connected_components(graph.tocsr(), directed=False)[1].astype(np.intp)


def adjacency(a: Ints, b: Ints, count: int) -> tuple[Ints, Ints]:
    """Bounds and neighbours: those of vertex v are `neighbours[bounds[v] : bounds[v + 1]]`."""
    from scipy.sparse import coo_array

    ends = (np.append(a, b), np.append(b, a))
    graph = coo_array((np.ones(2 * len(a), bool), ends), shape=(count, count)).tocsr()
    return graph.indptr.astype(np.intp), graph.indices.astype(np.intp)
