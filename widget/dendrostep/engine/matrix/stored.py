"""A stored matrix of dissimilarities, searched and updated many rows at a time."""

import numpy as np

from dendrostep.arrays import Floats, Ints, strips
from dendrostep.engine.forest import Forest
from dendrostep.engine.linkages import Linkage

CELLS = 50_000


class Stored:
    """The clusters that are left, numbered from 0, on a matrix that is used up as they merge.

    Rows of merged-away clusters stay in the matrix, masked, until half of them are.
    """

    def __init__(
        self, matrix: Floats, sizes: Floats, items: Ints, linkage: Linkage, forest: Forest
    ) -> None:
        self.matrix, self.sizes, self.items = matrix, sizes, items
        self.linkage, self.forest = linkage, forest
        np.fill_diagonal(matrix, np.inf)
        self.rows = np.arange(len(matrix))
        """The row of each cluster that is left."""
        self.mask = np.zeros(len(matrix))
        """Infinite at the other rows."""

    def __len__(self) -> int:
        return len(self.rows)

    def nearest(self, rows: Ints) -> tuple[Ints, Floats]:
        """Each one's nearest cluster, and the dissimilarity to it."""
        rows, found = self.rows[rows], np.empty(len(rows), np.intp)
        for part in strips(len(rows), len(self.matrix), CELLS):
            strip = self.matrix.take(rows[part], axis=0)
            if len(self) < len(self.matrix):
                strip += self.mask
            found[part] = strip.argmin(axis=1)
        return np.searchsorted(self.rows, found), self.matrix[rows, found]

    def merge(self, a: Ints, b: Ints) -> None:
        """Put each union in the place of its `a`. The later clusters move up past each `b`."""
        matrix, sizes, merged = self.matrix, self.sizes, self.linkage.merged
        order = np.argsort(a)
        a, b, self.rows = self.rows[a[order]], self.rows[b[order]], np.delete(self.rows, b)
        heights, size_a, size_b = matrix[a, b], sizes[a], sizes[b]
        self.forest.join(self.items[a], self.items[b], heights)
        for part in strips(len(a), len(matrix), CELLS):
            parts = matrix.take(a[part], axis=0), matrix.take(b[part], axis=0)
            own = size_a[part, None], size_b[part, None]
            new = merged(*parts, heights[part, None], *own, sizes)
            to_parts = new.take(a, axis=1), new.take(b, axis=1)
            new[:, a] = merged(*to_parts, heights, size_a, size_b, own[0] + own[1])
            matrix[a[part]] = new
        matrix[a, a], self.mask[b], sizes[a] = np.inf, np.inf, size_a + size_b
        for part in strips(len(a), 1, 256):
            for rows in strips(len(matrix), 1, 256):
                matrix[rows, a[part]] = matrix[a[part], rows].T
        if 2 * len(self) <= len(matrix):
            self.close_up()

    def close_up(self) -> None:
        """Move the rows that are left to the front of the same memory."""
        rows = np.flatnonzero(self.mask == 0)
        count = len(rows)
        smaller = self.matrix.reshape(-1)[: count**2].reshape(count, count)
        for part in strips(count, len(self.matrix), CELLS):
            smaller[part] = self.matrix.take(rows[part], axis=0).take(rows, axis=1)
        self.matrix, self.sizes, self.items = smaller, self.sizes[rows], self.items[rows]
        self.rows, self.mask = np.arange(count), np.zeros(count)
