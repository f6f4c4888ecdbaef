"""The nearest-neighbour chain: N² time on a stored matrix, however the clusters lie.

It runs above 500 items, for any linkage but centroid and median, when the data is a matrix, has a
metric without an embedding, or has many columns. It also finishes what `pairwise/` begins.

For these linkages a union is never nearer to a third cluster than the nearer of its parts was. So
two clusters that are each other's nearest merge sooner or later, whatever happens elsewhere, and
sorting the merges by height gives the textbook's order.
"""

from collections.abc import Sequence

from dendrostep.engine.matrix.stored import Stored
from dendrostep.engine.merges import Forest


def nearest_neighbour_chain(
    stored: Stored, forest: Forest, items: Sequence[int] | None = None
) -> None:
    """Walk from each cluster to its nearest until two are each other's, and merge those.

    `items` has a member of each cluster, unless the clusters are the items themselves.
    """
    items = range(len(stored)) if items is None else items
    chain: list[int] = []
    a = 0
    for _ in range(len(stored) - 1):
        while True:
            nearest = int((row := stored.row(a)).argmin())
            if chain and (chain[-1] == nearest or row.item(chain[-1]) <= row.item(nearest)):
                break
            chain.append(a)
            a = nearest
        b = chain.pop()
        forest.join_one(items[b], items[a], stored.height(row.item(b)))
        stored.merge(b, a)
        a = chain.pop() if chain else b
