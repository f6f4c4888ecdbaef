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


class Stored(dict[int, Floats]):
    """Clusters on a symmetric matrix, where a union takes the row and column of its first part.

    `stored[a]` is the row of cluster `a`, infinite where there is no other cluster.

    Writing a whole column would miss the cache at every cell. So only the *open* rows, those that
    have been read, are kept up to date, in slots at the top. Any other catches up from them when
    it is first read. A writeable matrix is used up, and a read-only one is only read.
    """

    def __init__(self, matrix: Floats, unite: Unite, power: int = 1) -> None:
        """Rows hold the dissimilarities to this `power`."""
        self._matrix, self._unite, self.count, self.power = matrix, unite, len(matrix), power
        # With an odd number of cache lines to a row, a column's cells do not evict each other.
        shape = self.count, self.count // 16 * 16 + 24
        self._cells = matrix if matrix.flags.writeable else np.empty(shape)[:, : self.count]
        self._owners, self._places = np.arange(len(matrix)), list(range(len(matrix)))
        """The cluster in each row, and the row of each cluster: in `_cells` once it is open."""
        self._open, self._columns = self._owners[:0], self._cells[:0].T
        """The slots' clusters, and their cells by column."""
        self._free: list[tuple[int, Floats]] = []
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
        size, formula = plain_view(counts), linkage.formula

        def unite(a: int, b: int, row: Floats, other: Floats) -> None:
            formula(row, other, row.item(b), size[a], size[b], counts)
            size[a] += size[b]

        return cls(matrix, unite, 2 if linkage.squared else 1)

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

    def limit(self, cell: float, tolerance: Tolerance) -> float:
        """The largest cell that is tied with this one."""
        if self.power == 1:
            return tolerance.above(cell)
        return tolerance.above(math.sqrt(max(cell, 0.0))) ** 2

    def floors(self) -> Floats:
        """Before any row is read: a floor under each row's cells to the right of the diagonal."""
        floors = np.empty(self.count)
        for part in strips(self.count, self.count, 50_000):
            cells = self._matrix[part, part.start :].copy()
            np.fill_diagonal(cells, np.inf)
            floors[part] = cells.min(axis=1) ** self.power
        return floors

    def whole(self) -> Floats:
        """Before any row is read: open each in its own slot, so the whole matrix stays true."""
        for a in range(self.count):
            self.__missing__(a)
        return self._cells

    def __missing__(self, a: int) -> Floats:
        source = self._matrix[self._places[a]]
        if self._free:
            slot, row = self._free.pop()
        else:
            row = self._cells[slot := len(self._open)]
            self._open, self._columns = self._owners[: slot + 1], self._cells[: slot + 1].T
            if self._cells is self._matrix:
                source = self._clear(slot, self._places[a])
        self[a], self._owners[slot], self._places[a] = row, a, slot
        np.add(source if self.power == 1 else np.square(source, row), self._mask, row)
        row[self._open] = self._columns[a].copy()
        row[a] = np.inf
        return row

    def _clear(self, slot: int, place: int) -> Floats:
        """Take out the row at `place`, and move there any unread row that lies in a new slot."""
        cells, other = self._cells, self._owners.item(slot)
        source = cells[place].copy()
        if self._places[other] == slot:
            cells[place], self._owners[place], self._places[other] = cells[slot], other, place
        return source

    def nearest(self, a: int) -> tuple[int, float]:
        """The lowest cell in the row of `a`: its column, and its value."""
        return (b := int((row := self[a]).argmin())), row.item(b)

    def merge(self, a: int, b: int) -> None:
        """`a` becomes the union."""
        self._unite(a, b, row := self[a], other := self[b])
        other.fill(np.inf)
        row[a] = self._columns[b] = self._mask[b] = np.inf
        self._columns[a] = row[self._open]
        self._free.append((self._places[b], self.pop(b)))
