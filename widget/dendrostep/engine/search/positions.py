"""The centres of clusters, kept so that the gaps between them lose no digits."""

from dataclasses import dataclass

import numpy as np

from dendrostep.arrays import EPSILON, PRECISION, Bools, Floats, Ints, squared_norms, strips
from dendrostep.data import Squares
from dendrostep.engine.groups import Groups
from dendrostep.engine.linkages import Linkage, SizeFactor, union_centre

Rows = int | Ints


def rounding_error(positions: Floats) -> Floats:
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

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def dimensions(self) -> int:
        return self.anchors.shape[1]

    def pick(self, which: Ints | Bools) -> "Centres":
        rows = np.flatnonzero(which) if which.dtype == bool else which
        shifts = None if self.shifts is None else self.shifts.take(rows, axis=0)
        return Centres(self.anchors.take(rows, axis=0), shifts, self.sizes[rows], self.items[rows])

    def unions(self, groups: Groups) -> "Centres":
        """The weighted means of some groups of these centres."""
        firsts = groups.firsts
        anchors = self.anchors.take(firsts, axis=0)
        spread = self.anchors.take(groups.items, axis=0)
        spread -= np.repeat(anchors, groups.sizes, axis=0)
        if self.shifts is not None:
            spread += self.shifts.take(groups.items, axis=0)
        sizes = np.add.reduceat(self.sizes[groups.items], groups.starts)
        return Centres(anchors, groups.means(spread), sizes, self.items[firsts])

    def middle(self) -> Floats:
        """A place amid most of the centres, which an outlier cannot move."""
        sample = self.anchors[:: 1 + len(self) // 32]
        return np.sort(sample, axis=0)[len(sample) // 2]

    def positions(self, origin: Floats | None = None) -> Floats:
        """The centres as plain coordinates, which are the more exact the nearer to `origin`."""
        positions = self.anchors - (self.middle() if origin is None else origin)
        if self.shifts is not None:
            positions += self.shifts
        return positions

    def offsets(self, a: Rows, b: Rows) -> Floats:
        """The vector from each centre in `a` to its partner in `b`."""
        offsets = _taken(self.anchors, b) - _taken(self.anchors, a)
        if self.shifts is not None:
            offsets += _taken(self.shifts, b) - _taken(self.shifts, a)
        return offsets

    def squares(self, a: Ints, b: Ints, factor: SizeFactor | None = None) -> Floats:
        """The squared distance from each centre in `a` to its partner in `b`, times any factor."""
        squares = np.empty(len(a))
        for part in strips(len(a), self.dimensions, 32_000):
            squares[part] = squared_norms(self.offsets(a[part], b[part]))
            if factor:
                squares[part] *= factor(self.sizes[a[part]], self.sizes[b[part]])
        return squares

    def square(self, a: int, b: int, factor: SizeFactor | None = None) -> float:
        """`squares` for one pair, in a third of the time."""
        offset = self.offsets(a, b)
        return float(offset.dot(offset) * (factor(self.sizes[a], self.sizes[b]) if factor else 1))

    def squares_between(self, rows: Ints, columns: Ints) -> Floats:
        """The squared distance from every centre in `rows` to every one in `columns`."""
        positions = self.positions()
        both = Squares(positions.take(np.append(rows, columns), axis=0), np.asarray)
        squares = both.once(slice(0, len(rows)), slice(len(rows), None))
        i, j = np.nonzero(squares < (rounding_error(positions)[rows, None] / PRECISION) ** 2)
        squares[i, j] = self.squares(rows[i], columns[j])
        return squares

    def movable(self) -> Floats:
        """The shifts, to be written to."""
        if self.shifts is None:
            self.shifts = np.zeros_like(self.anchors)
        return self.shifts

    def absorb(self, a: Rows, b: Rows, linkage: Linkage) -> Floats:
        """Make each centre in `a` that of its union with its partner in `b`. Returns its shift."""
        shifts, share = self.movable(), linkage.share(self.sizes[b], self.sizes[a])
        other = _taken(self.anchors, b) - _taken(self.anchors, a) + _taken(shifts, b)
        shifts[a] = shift = union_centre(_taken(shifts, a).T, other.T, share).T
        self.sizes[a] += self.sizes[b]
        return shift


def _taken(table: Floats, rows: Rows) -> Floats:
    return table[rows] if isinstance(rows, int) else table.take(rows, axis=0)
