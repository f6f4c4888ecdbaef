"""The nearest-neighbour chain: N^2 time on a stored matrix, however the clusters lie."""

import numpy as np

from dendrostep.engine.matrix.stored import Stored


def follow_chains(stored: Stored) -> None:
    """Walk from each cluster to its nearest until two are each other's, and merge those."""
    while len(stored) > 1:
        matrix, sizes, mask, items = stored.matrix, stored.sizes, stored.mask, stored.items
        chain: list[int] = []
        for _ in range(min(len(stored) - 1, 32 + len(stored) // 2)):
            chain = chain or [int(mask.argmin())]
            while True:
                a = chain[-1]
                b = int((matrix[a] + mask).argmin())
                if len(chain) > 1 and matrix[a, chain[-2]] <= matrix[a, b]:
                    break
                chain.append(b)
            a, b = chain.pop(), chain.pop()
            stored.forest.join_one(items[a], items[b], height := matrix[a, b])
            new = stored.linkage.merged(matrix[a], matrix[b], height, sizes[a], sizes[b], sizes)
            matrix[a] = matrix[:, a] = new
            matrix[a, a], mask[b], sizes[a] = np.inf, np.inf, sizes[a] + sizes[b]
        stored.close_up()
