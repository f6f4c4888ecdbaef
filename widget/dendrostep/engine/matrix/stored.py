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
        self.matrix, self.linkage, self._is_squared = matrix, linkage, linkage.squared
        self.sizes = np.ones(count) if sizes is None else sizes.astype(float)
        self.height = _root if linkage.squared else float
        """From a cell of a row to the dissimilarity."""
        self._mask = np.zeros(count)
        """Infinite at the clusters that have merged away, whose cells in a row go stale."""
        self._in_place = matrix.flags.writeable
        self._cells = (matrix if self._in_place else np.empty_like(matrix)).reshape(-1)
        self._rows: dict[int, Floats] = {}
        """The open rows, which are views of `_cells`."""
        self._open, self._starts = np.empty(count, np.intp), np.empty(count, np.intp)
        """The same for arrays to use: the open clusters, and where the row of each starts."""
        self._places: dict[int, int] = {}
        """Where each open cluster is in those two."""
        self._spare: list[int] = []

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
        row = self._rows.get(a)
        return self._opened(a) if row is None else np.add(row, self._mask, row)

    def nearest(self, a: int) -> tuple[Floats, int]:
        """The row of `a`, in which cells of merged clusters may be stale, and its lowest other."""
        row = self._rows.get(a)
        if row is None or self._mask.item(b := int(row.argmin())):
            b = int((row := self.row(a)).argmin())
        return row, b

    def _opened(self, a: int) -> Floats:
        count, width = len(self._rows), len(self._mask)
        start = self._spare.pop() if self._spare else width * (a if self._in_place else count)
        row = self._rows[a] = self._cells[start : start + width]
        cells = np.square(self.matrix[a], row) if self._is_squared else self.matrix[a]
        np.add(cells, self._mask, row)
        row[self._open[:count]] = self._cells[a:][self._starts[:count]]
        row[a] = np.inf
        self._open[count], self._starts[count], self._places[a] = a, start, count
        return row

    def merge(self, a: int, b: int) -> None:
        """`a` must have been read. The row of `a` becomes the union's, in place."""
        sizes, places, row = self.sizes, self._places, self._rows[a]
        if b not in self._rows:
            self._opened(b)
        size_a, size_b = sizes.item(a), sizes.item(b)
        union = self.linkage.update(row, self._rows.pop(b), row.item(b), size_a, size_b, sizes)
        self._mask[b] = union[a] = np.inf
        np.add(union, self._mask, row)
        sizes[a] = size_a + size_b

        place, count = places.pop(b), len(places)
        self._spare.append(self._starts.item(place))
        if place < count:
            places[last := self._open.item(count)] = place
            self._open[place], self._starts[place] = last, self._starts.item(count)
        self._cells[a:][self._starts[:count]] = row[self._open[:count]]
