"""Clusters as lists of their members, and the folding of members' distances into a linkage."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import groupby, pairwise, starmap
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dendrostep.arrays import BLOCK_CELLS, Floats, Ints
from dendrostep.progress import watched
from dendrostep.threads import products_in_threads

if TYPE_CHECKING:
    from dendrostep.engine.between import Pieces

FOLDS: dict[str, np.ufunc] = {"nearest": np.minimum, "farthest": np.maximum, "all pairs": np.add}
"""What turns a block into one number, by what the linkage looks at. Sums are weighted."""

SHORT_RUN = 5
"""Clusters of up to this size are folded by strides, as `reduceat` is slow on them."""
TILE_ROWS, TILE_CELLS = 64, 750_000
"""The size of a tile: the part of a strip of rows that one thread measures at a time."""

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
        from scipy.sparse import csr_array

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
    spent = np.cumsum(costs, dtype=np.int64)
    return np.split(np.arange(len(costs)), 1 + np.flatnonzero(np.diff(spent // budget)))


def fold_blocks(block: Block, rows: Groups, columns: Groups, fold: np.ufunc) -> Floats:
    """Reduce each cluster-by-cluster block to a number. `block` takes two lists of items."""
    if len(rows.items) > len(columns.items):
        return fold_blocks(block, columns, rows, fold).T
    folding = Folding(lambda a, b: block(rows.items[a], columns.items[b]), rows, columns, fold)
    result = np.empty((len(rows.sizes), len(columns.sizes)))
    for top, cells in folding.strips(max(1, BLOCK_CELLS // max(1, len(columns.items)))):
        result[top : top + len(cells)] = cells
    return result


class Folding:
    """From the dissimilarities between members to the linkage between their clusters.

    `block` takes two slices, of `rows.items` and of `columns.items`, and returns a new array.
    """

    def __init__(
        self, block: Callable[[slice, slice], Floats], rows: Groups, columns: Groups, fold: np.ufunc
    ) -> None:
        self.block, self.rows, self.columns, self.fold = block, rows, columns, fold
        self.tops, self.lefts = (np.append(0, np.cumsum(side.sizes)) for side in (rows, columns))

    def cell(self, row: int, column: int) -> float:
        """For one pair of clusters."""
        across = slice(self.lefts[column], self.lefts[column + 1])
        line = self._tile(row, row + 1, across).T
        return self._fold_rows(line, self.columns.weights[across], 1).item()

    def strips(self, height: int, upper: bool = False) -> Iterator[tuple[int, Floats]]:
        """A strip's first row, and its cells. A strip has one cluster, or about `height` members.

        With `upper`, the rows and columns are the same clusters, from large to small, and a strip
        starts one column to the right of its first row's own.
        """
        sizes, end = self.rows.sizes, self.lefts.item(-1)
        cuts = np.flatnonzero(np.diff(self.tops[:-1] // height, prepend=-1) | (sizes > height))
        cuts = np.append(cuts[cuts < len(sizes) - upper], len(sizes) - upper)
        for top, bottom in watched(list(pairwise(cuts.tolist())), "measuring"):
            left, rows = (top + 1) * upper, min(TILE_ROWS, int(self.tops[bottom] - self.tops[top]))
            start = self.lefts.item(left)
            count = max(1, (end - start) * rows // TILE_CELLS)
            bounds = [start + (end - start) * tile // count for tile in range(count + 1)]
            sides = starmap(slice, pairwise(bounds))
            tiles = list(products_in_threads(partial(self._tile, top, bottom), list(sides)))
            strip = np.hstack(tiles) if count > 1 else tiles[0]
            runs = self.columns.weights[start:], self.columns.sizes[left:]
            yield top, fold_runs(strip, *runs, self.fold, descend=upper)

    def _tile(self, top: int, bottom: int, across: slice) -> Floats:
        """From some clusters to some members. It is folded while its block is in the cache."""
        start, stop, weights = self.tops.item(top), self.tops.item(bottom), self.rows.weights
        if bottom - top == 1:
            height = max(TILE_ROWS, BLOCK_CELLS // max(1, across.stop - across.start))
            parts = starmap(slice, pairwise([*range(start, stop, height), stop]))
            lines = (self._fold_rows(self.block(part, across), weights[part], 1) for part in parts)
            return reduce(self.fold, lines)
        cells, folded = self.block(slice(start, stop), across), []
        for size, alike in groupby(self.rows.sizes[top:bottom].tolist()):
            some, cells = cells[: (members := size * (count := len(list(alike))))], cells[members:]
            own = weights[start : (start := start + members)]
            folded.append(some if size == 1 else self._fold_rows(some, own, count))
        return np.vstack(folded) if len(folded) > 1 else folded[0]

    def _fold_rows(self, cells: Floats, weights: Floats, count: int) -> Floats:
        """For `count` clusters of one size."""
        blocks = cells.reshape(count, len(cells) // count, cells.shape[1])
        if self.fold is np.add:
            return (weights.reshape(count, 1, -1) @ blocks)[:, 0]
        return self.fold.reduce(blocks, axis=1)


def fold_runs(
    cells: Floats, weights: Floats, sizes: Ints, fold: np.ufunc, descend: bool = False
) -> Floats:
    """Fold each run of columns into one. `cells` is used up.

    `reduceat` is slow on short runs, so if the sizes `descend`, those go by strides instead.
    """
    if len(sizes) == cells.shape[1]:
        return cells
    if fold is np.add:
        cells *= weights
    bounds = np.searchsorted(-sizes, np.arange(-SHORT_RUN, 1)) if descend else [len(sizes)]
    result, starts = np.empty((len(cells), len(sizes))), np.append(0, np.cumsum(sizes))
    long = bounds[0]
    fold.reduceat(cells[:, : starts[long]], starts[:long], axis=1, out=result[:, :long])
    for size, (left, right) in zip(range(SHORT_RUN, 0, -1), pairwise(bounds), strict=False):
        part, runs = result[:, left:right], cells[:, starts[left] : starts[right]]
        part[:] = runs[:, ::size]
        for member in range(1, size if right > left else 0):
            fold(part, runs[:, member::size], out=part)
    return result
