"""A stored matrix of dissimilarities, and its Lance-Williams update."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from dendrostep.arrays import Floats, Ints, plain_view, strips
from dendrostep.data import Data, Matrix
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.methods import Custom
from dendrostep.engine.ties import Tolerance
from dendrostep.progress import stage, watched

Unite = Callable[[int, int, Floats, Floats], None]
"""Given two clusters and their rows, it turns the first row into their union's."""


def measured(data: Data) -> Floats:
    """The data's whole matrix. Measuring it is most of the work of a job that needs it."""
    with stage(0.1 if isinstance(data, Matrix) else 0.7):
        return data.square()


def _root(square: float) -> float:
    return math.sqrt(square) if square > 0 else 0.0  # noise in a matrix can leave it negative


class Stored:
    """Clusters on a symmetric matrix, where a union takes the row and column of its first part.

    Writing a whole column would miss the cache at every cell. So only the *open* rows, those that
    have been read, are kept up to date, together at the top. Any other catches up from them when
    it is first read. A writeable matrix is used up, and a read-only one is only read.
    """

    def __init__(self, matrix: Floats, unite: Unite, is_squared: bool = False) -> None:
        self._matrix, self._unite, self._power = matrix, unite, 2 if is_squared else 1
        self.height = _root if is_squared else float
        """From a cell of a row to the dissimilarity."""
        self._cells = matrix if matrix.flags.writeable else np.empty_like(matrix)
        self._owners, self._places = np.arange(len(matrix)), list(range(len(matrix)))
        """The cluster in each row of `_cells`, and the row of each cluster."""
        self._open = 0
        self._mask = np.zeros(len(matrix))
        """Infinite at the clusters that have merged away."""

    @classmethod
    def of(cls, data: Data, linkage: Linkage | Custom) -> "Stored":
        """Each item alone."""
        if isinstance(linkage, Custom):
            return cls.by_function(data, linkage, list(np.arange(len(data))[:, None]))
        matrix = data.values if isinstance(data, Matrix) and not data.is_similarity else None
        return cls.by_formula(measured(data) if matrix is None else matrix, linkage, 1)

    @classmethod
    def by_formula(cls, matrix: Floats, linkage: Linkage, sizes: Floats | Ints | int) -> "Stored":
        """A union's row comes from the Lance-Williams formula."""
        counts = np.full(len(matrix), sizes, float)
        size = plain_view(counts)

        def unite(a: int, b: int, row: Floats, other: Floats) -> None:
            linkage.update(row, other, row.item(b), size[a], size[b], counts)
            size[a] += size[b]

        return cls(matrix, unite, linkage.squared)

    @classmethod
    def by_function(cls, data: Data, custom: Custom, clusters: Sequence[Ints]) -> "Stored":
        """Every cell comes from a user's function. Each cluster's members must ascend."""
        matrix, members = np.empty((len(clusters),) * 2), dict(enumerate(clusters))
        with stage(0.4):
            for a in watched(range(len(clusters)), "measuring"):
                matrix[a, a:] = matrix[a:, a] = custom.row(data, clusters[a], clusters[a:])

        def unite(a: int, b: int, row: Floats, other: Floats) -> None:
            members[a] = np.union1d(members[a], members.pop(b))
            row[list(members)] = custom.row(data, members[a], list(members.values()))

        return cls(matrix, unite)

    def __len__(self) -> int:
        return len(self._mask)

    def limit(self, cell: float, tolerance: Tolerance) -> float:
        """The largest cell that is tied with this one."""
        return max(cell, tolerance.above(self.height(cell)) ** self._power)

    def floors(self) -> Floats:
        """Before any row is read: a floor under each row's cells to the right of the diagonal."""
        floors = np.empty(len(self))
        for part in strips(len(self), len(self), 50_000):
            cells = self._matrix[part, part.start :].copy()
            np.fill_diagonal(cells, np.inf)
            floors[part] = cells.min(axis=1) ** self._power
        return floors

    def whole(self) -> Floats:
        """A copy of the matrix as it stands. Every row must have been read."""
        matrix = np.full(self._cells.shape, np.inf)
        matrix[self._owners[: self._open]] = self._cells[: self._open]
        return matrix

    def row(self, a: int) -> Floats:
        """From `a` to each cluster, or infinite where there is none. It lasts until a merge."""
        cells, place, top = self._cells, self._places[a], self._open
        if place < top:
            return cells[place]
        row, source = cells[top], cells[place] if cells is self._matrix else self._matrix[a]
        if not self._mask.item(self._swap(place, top)) and cells is self._matrix:
            source, cells[place] = source.copy(), row  # an unread row was in the way
        np.add(source if self._power == 1 else np.square(source, row), self._mask, row)
        row[self._owners[:top]] = cells[:top, a]
        row[a], self._open = np.inf, top + 1
        return row

    def nearest(self, a: int) -> tuple[int, float]:
        """The lowest cell in the row of `a`: its column, and its value."""
        row = self.row(a)
        return (b := int(row.argmin())), row.item(b)

    def merge(self, a: int, b: int) -> None:
        """`a` becomes the union."""
        row, other, cells = self.row(a), self.row(b), self._cells
        self._unite(a, b, row, other)
        row[a] = row[b] = self._mask[b] = np.inf
        top = self._open = self._open - 1
        if (place := self._places[b]) < top:
            self._swap(place, top)
            other[:] = cells[top]
        cells[:top, a] = row[self._owners[:top]]
        cells[:top, b] = np.inf

    def _swap(self, place: int, top: int) -> int:
        """Note that two rows change owners, and return the cluster that leaves `top`."""
        owners, places = self._owners, self._places
        one, other = owners[top], owners[place] = owners.item(place), owners.item(top)
        places[one], places[other] = top, place
        return other
