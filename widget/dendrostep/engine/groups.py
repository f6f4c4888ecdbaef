"""Clusters as lists of their members, and the blocks of dissimilarities between them."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from dendrostep.arrays import Floats, Ints, strips
from dendrostep.progress import watched

if TYPE_CHECKING:
    from dendrostep.engine.between import Pieces

FOLDS: dict[str, np.ufunc] = {"nearest": np.minimum, "farthest": np.maximum, "all pairs": np.add}
"""What turns a block into one number, by what the linkage looks at. Sums are weighted."""

Block = Callable[[Ints, Ints], Floats]


class Groups(NamedTuple):
    """Clusters laid end to end."""

    items: Ints
    weights: Floats
    """How much each item counts in its cluster. A cluster's weights sum to one."""
    sizes: Ints
    in_pieces: "tuple[Pieces, Groups] | None" = None
    """Near the top of a large tree: the same clusters, with whole pieces of it for members."""

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @property
    def firsts(self) -> Ints:
        return self.items[self.starts]

    def members(self) -> Sequence[Ints]:
        return np.split(self.items, self.starts[1:])

    def pick(self, clusters: Ints) -> "Groups":
        places = spans(self.starts[clusters], self.sizes[clusters])
        in_pieces = self.in_pieces and (self.in_pieces[0], self.in_pieces[1].pick(clusters))
        return Groups(self.items[places], self.weights[places], self.sizes[clusters], in_pieces)

    def means(self, values: Floats) -> Floats:
        """Each cluster's weighted mean, given a row for each of `items`."""
        if values.size < 50_000:  # too few to repay the making of a sparse matrix
            return np.add.reduceat(values * self.weights[:, None], self.starts)
        places, bounds = np.arange(len(self.items)), np.append(self.starts, len(self.items))
        return csr_array((self.weights, places, bounds), (len(self.sizes), len(places))) @ values

    def centres(self, coordinates: Floats) -> Floats:
        return self.means(coordinates.take(self.items, axis=0))


def spans(starts: Ints, sizes: Ints) -> Ints:
    """Several ranges, end to end.

    >>> spans(np.array([7, 2]), np.array([2, 3]))
    array([7, 8, 2, 3, 4])
    """
    places = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    places += np.arange(len(places))
    return places


def batches(costs: Ints, budget: int) -> list[Ints]:
    """Runs of positions whose costs add up to about `budget`."""
    return np.split(np.arange(len(costs)), 1 + np.flatnonzero(np.diff(np.cumsum(costs) // budget)))


def fold_blocks(block: Block, rows: Groups, columns: Groups, fold: np.ufunc) -> Floats:
    """Reduce each cluster-by-cluster block to a number, a strip of rows at a time."""
    if len(rows.items) > len(columns.items):
        return fold_blocks(block, columns, rows, fold).T
    empty = 0.0 if fold is np.add else np.inf if fold is np.minimum else -np.inf
    result = np.full((len(rows.sizes), len(columns.sizes)), empty)
    owners = np.repeat(np.arange(len(rows.sizes)), rows.sizes)
    starts = columns.starts
    for part in watched(strips(len(rows.items), len(columns.items)), "measuring"):
        strip = block(rows.items[part], columns.items)
        clusters, tops = np.unique(owners[part], return_index=True)
        weights = rows.weights[part]
        if len(clusters) < len(strip):
            ends = [*tops[1:], len(strip)]
            strip = np.array(
                [
                    weights[a:b] @ strip[a:b] if fold is np.add else fold.reduce(strip[a:b])
                    for a, b in zip(tops, ends, strict=True)
                ]
            )
        elif fold is np.add:
            strip *= weights[:, None]
        if len(starts) < len(columns.items):
            strip = fold.reduceat(strip * columns.weights if fold is np.add else strip, starts, 1)
        done = result[clusters[0] : clusters[-1] + 1]
        fold(done, strip, out=done)
    return result
