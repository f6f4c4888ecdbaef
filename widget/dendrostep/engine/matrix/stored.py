"""A stored matrix of dissimilarities, and its Lance-Williams update."""

import math

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import Data, Matrix
from dendrostep.engine.linkages import Linkage
from dendrostep.progress import stage


def measured(data: Data) -> Floats:
    """The data's whole matrix. Measuring it is most of the work of a job that needs it."""
    with stage(0.1 if isinstance(data, Matrix) else 0.7):
        return data.square()


def _root(square: float) -> float:
    return math.sqrt(square) if square > 0 else 0.0  # noise in a matrix can leave it negative


class Stored:
    """Clusters on a symmetric matrix, where a union takes the row and column of its first part.

    Writing a whole column would miss the cache at every cell. So only the *open* rows, those that
    have been read, are kept up to date. Any other catches up from them when it is first read.
    """

    def __init__(self, matrix: Floats, linkage: Linkage, sizes: Floats | None = None) -> None:
        """A writeable `matrix` is used up. A read-only one is only read, one row at a time."""
        count = len(matrix)
        self.matrix, self.linkage = matrix, linkage
        self.sizes = np.ones(count) if sizes is None else sizes.astype(float)
        self.height = _root if linkage.squared else float
        """From a cell of a row to the dissimilarity."""
        self.mask = np.zeros(count)
        """Infinite at the clusters that have merged away."""
        self._rows = matrix if matrix.flags.writeable else np.empty_like(matrix)
        self._cells = self._rows.reshape(-1)
        self._spare: list[int] = []
        # The open clusters, where in `_cells` the row of each starts, and the place of each here.
        self._open, self._starts = np.empty(count, np.intp), np.empty(count, np.intp)
        self._places: dict[int, int] = {}

    @classmethod
    def of(cls, data: Data, linkage: Linkage) -> "Stored":
        """Each item alone."""
        if isinstance(data, Matrix) and not data.is_similarity:
            return cls(data.values, linkage)
        return cls(measured(data), linkage)

    def __len__(self) -> int:
        return len(self.sizes)

    def row(self, a: int) -> Floats:
        """What `linkage.update` takes, from `a` to each cluster. Infinite where there is none."""
        place = self._places.get(a)
        if place is None:
            row = self._opened(a)
        else:
            row = self._cells[(start := self._starts.item(place)) : start + len(self.mask)]
        row += self.mask
        return row

    def _opened(self, a: int) -> Floats:
        count, width = len(self._places), len(self.mask)
        fresh = a if self._rows is self.matrix else count
        start = self._spare.pop() if self._spare else fresh * width
        row = self._cells[start : start + width]
        if self.linkage.squared:
            np.square(self.matrix[a], out=row)
        else:
            row[:] = self.matrix[a]
        row[self._open[:count]] = self._cells[a:].take(self._starts[:count])
        row[a] = np.inf
        self._open[count], self._starts[count], self._places[a] = a, start, count
        return row

    def merge(self, a: int, b: int, row_a: Floats, row_b: Floats) -> None:
        """Given the two rows as last read. `row_a` becomes the union's."""
        sizes, places = self.sizes, self._places
        size_a, size_b = sizes.item(a), sizes.item(b)
        row_a[:] = self.linkage.update(row_a, row_b, row_a.item(b), size_a, size_b, sizes)
        row_a[a] = row_a[b] = self.mask[b] = np.inf
        sizes[a] = size_a + size_b

        place, count = places.pop(b), len(places)
        self._spare.append(self._starts.item(place))
        if place < count:
            places[last := self._open.item(count)] = place
            self._open[place], self._starts[place] = last, self._starts.item(count)
        self._cells[a:][self._starts[:count]] = row_a.take(self._open[:count])
