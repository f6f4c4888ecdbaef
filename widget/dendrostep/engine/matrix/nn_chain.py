"""The nearest-neighbour chain: N² time on a stored matrix, however the clusters lie.

It runs above 500 items, for any linkage but centroid and median, when the data is a matrix, has a
metric without an embedding, or has many columns. It also finishes what `pairwise/` begins.

For these linkages a union is never nearer to a third cluster than the nearer of its parts was. So
two clusters that are each other's nearest merge sooner or later, whatever happens elsewhere, and
sorting the merges by height gives the textbook's order.
"""

from collections.abc import Iterator

from dendrostep.engine.matrix.stored import Stored
from dendrostep.engine.merges import Pair


def nearest_neighbour_chain(stored: Stored) -> Iterator[Pair]:
    """Walk from each cluster to its nearest until two are each other's, and merge those."""
    chain: list[int] = []
    a = 0
    for _ in range(stored.count - 1):
        while True:
            nearest = int((row := stored[a]).argmin())
            if chain and (chain[-1] == nearest or row.item(chain[-1]) <= row.item(nearest)):
                break
            chain.append(a)
            a = nearest
        yield (b := chain.pop()), a, row.item(b)
        stored.merge(b, a)
        a = chain.pop() if chain else b
