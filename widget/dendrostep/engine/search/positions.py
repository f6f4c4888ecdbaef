"""The centres of clusters, kept so that the gaps between them lose no digits."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from dendrostep.arrays import EPSILON, PRECISION, Bools, Floats, Ints, squared_norms, strips
from dendrostep.data import Squares
from dendrostep.engine.groups import Groups
from dendrostep.engine.linkages import Linkage, SizeFactor


def blur(positions: Floats) -> Floats:
    """How far rounding can have moved each position, and its neighbours, from the true centre."""
    return 4 * EPSILON * np.sqrt(squared_norms(positions))


@dataclass
class Centres:
    """Each centre is one member's own coordinates plus a short shift.

    A plain mean of points near 1e8 would keep only eight decimals of the gap to its neighbour.
    """

    anchors: Floats
    shifts: Floats | None
    """None while every centre is its anchor."""
    sizes: Floats
    items: Ints
    """A member of each cluster, to name it by."""

    @classmethod
    def of_points(cls, coordinates: Floats) -> "Centres":
        return cls(coordinates, None, np.ones(len(coordinates)), np.arange(len(coordinates)))

    @classmethod
    def of_groups(cls, coordinates: Floats, groups: Groups) -> "Centres":
        anchors = coordinates.take(groups.firsts, axis=0)
        spread = coordinates.take(groups.items, axis=0)
        spread -= np.repeat(anchors, groups.sizes, axis=0)
        return cls(anchors, groups.means(spread), groups.sizes.astype(float), groups.firsts)

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def dimensions(self) -> int:
        return self.anchors.shape[1]

    def pick(self, which: Ints | Bools) -> "Centres":
        rows = np.flatnonzero(which) if which.dtype == bool else which
        shifts = None if self.shifts is None else self.shifts.take(rows, axis=0)
        return Centres(self.anchors.take(rows, axis=0), shifts, self.sizes[rows], self.items[rows])

    def sample(self, most: int) -> "Centres":
        return self.pick(np.arange(0, len(self), 1 + len(self) // most))

    def middle(self) -> Floats:
        """A place amid most of the centres, or else amid some that lie far closer together.

        Those merge first, and seen from afar their gaps would have no digits left.
        """
        sample = self.anchors[:: 1 + len(self) // 32]
        median = np.sort(sample, axis=0)[len(sample) // 2]
        squares = cdist(sample, sample, "sqeuclidean")
        np.fill_diagonal(squares, np.inf)
        tightest = sample[squares.argmin() // len(sample)]
        return tightest if squared_norms(tightest - median) > 100 * squares.min() else median

    def positions(self, origin: Floats | None = None) -> Floats:
        """The centres as plain coordinates, which are the more exact the nearer to `origin`."""
        positions = self.anchors - (self.middle() if origin is None else origin)
        if self.shifts is not None:
            positions += self.shifts
        return positions

    def offsets(self, a: Ints, b: Ints) -> Floats:
        """The vector from each centre in `a` to its partner in `b`."""
        offsets = self.anchors.take(b, axis=0) - self.anchors.take(a, axis=0)
        if self.shifts is not None:
            offsets += self.shifts.take(b, axis=0) - self.shifts.take(a, axis=0)
        return offsets

    def squares(self, a: Ints, b: Ints, factor: SizeFactor | None = None) -> Floats:
        """The squared distance from each centre in `a` to its partner in `b`, times any factor."""
        squares = np.empty(len(a))
        for part in strips(len(a), self.dimensions, 32_000):
            squares[part] = squared_norms(self.offsets(a[part], b[part]))
            if factor:
                squares[part] *= factor(self.sizes[a[part]], self.sizes[b[part]])
        return squares

    def squares_between(self, rows: Ints, columns: Ints) -> Floats:
        """The squared distance from every centre in `rows` to every one in `columns`."""
        positions = self.positions()
        both = Squares(positions.take(np.append(rows, columns), axis=0), np.asarray)
        squares = both.once(slice(0, len(rows)), slice(len(rows), None))
        i, j = np.nonzero(squares < (blur(positions)[rows, None] / PRECISION) ** 2)
        squares[i, j] = self.squares(rows[i], columns[j])
        return squares

    def move(self, rows: Ints, offsets: Floats) -> None:
        if self.shifts is None:
            self.shifts = np.zeros_like(self.anchors)
        self.shifts[rows] = self.shifts.take(rows, axis=0) + offsets

    def absorb(self, a: Ints, b: Ints, linkage: Linkage) -> None:
        """Make each centre in `a` that of its union with its partner in `b`."""
        share = np.reshape(linkage.share(self.sizes[b], self.sizes[a]), (-1, 1))
        self.move(a, share * self.offsets(a, b))
        self.sizes[a] += self.sizes[b]
