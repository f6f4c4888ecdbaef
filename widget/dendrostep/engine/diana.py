"""Divisive clustering (DIANA): split the widest cluster by growing a splinter group."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data
from dendrostep.engine.groups import strips
from dendrostep.engine.matrix.square import require_matrix, square
from dendrostep.engine.merges import Merges
from dendrostep.engine.search.extremes import extreme_pair
from dendrostep.engine.ties import RELATIVE, Tolerance
from dendrostep.progress import advance


class Move(NamedTuple):
    """The item most inclined to leave the rest, with the two averages that decide it."""

    item: int
    to_rest: float
    to_splinter: float | None
    """None for the item that founds the splinter group."""
    leaves: bool


class Two(NamedTuple):
    """A cluster that can split in only one way."""

    items: Ints
    diameter: float


class Cluster:
    """Some members of a block of dissimilarities.

    A cluster that only sheds a few outliers keeps its block, or splitting would take N^3 time.
    """

    def __init__(self, items: Ints, block: Floats) -> None:
        block = np.ascontiguousarray(block)
        self.items, self.block, self.size = items, block, len(items)
        self.inside = np.ones(len(items), bool)
        diagonal = block.ravel()[:: len(items) + 1]
        diagonal[:] = -np.inf
        self.reach = block.max(axis=1)
        """No member has another farther away than this."""
        diagonal[:] = 0.0
        self.totals = block.sum(axis=1)
        """Each member's summed dissimilarity to the cluster."""
        self.diameter = self.first_diameter = self.reach.item(self.reach.argmax())

    def part(self, rows: Ints) -> "Cluster | Two":
        if len(rows) == 2:
            return Two(self.items[rows], self.block.item(*rows.tolist()))
        if len(rows) < 100:
            return Cluster(self.items[rows], self.block.take(rows, axis=0).take(rows, axis=1))
        block = np.empty((len(rows), len(rows)))
        for part in strips(len(rows), len(self.items), 50_000):
            self.block.take(rows[part], axis=0).take(rows, axis=1, out=block[part], mode="clip")
        return Cluster(self.items[rows], block)

    def remove(self, gone: Ints) -> None:
        self.inside[gone], self.reach[gone] = False, -np.inf
        self.size -= len(gone)

    def rest(self, gone: Ints) -> "Cluster | Two":
        """What is left now that `gone` have been removed."""
        if self.size > max(64, 0.75 * len(self.items)):
            for part in strips(len(gone), len(self.items)):
                self.totals -= self.block[gone[part]].sum(axis=0)
            self._measure_diameter()
            # Totals from which far larger terms were taken out have lost their digits.
            if abs(self.diameter) * 64 >= abs(self.first_diameter):
                return self
        return self.part(self.inside.nonzero()[0])

    def _measure_diameter(self) -> None:
        while True:
            row = self.reach.argmax()
            others = np.where(self.inside, self.block[row], -np.inf)
            others[row] = -np.inf
            self.diameter = float(others.max())
            if self.diameter == self.reach[row]:
                return
            self.reach[row] = self.diameter

    def moves(self, tolerance: Tolerance) -> Iterator[tuple[int, float, float | None, bool]]:
        """The fields of each `Move`, with a row of the block for its item."""
        block, floor, sums = self.block, tolerance.floor, np.zeros((2, len(self.items)))
        to_all, to_splinter = sums
        to_all[:] = np.where(self.inside, self.totals, -np.inf)
        factors = np.ones(2)
        for gone in range(self.size - 1):
            rest = self.size - gone - 1
            # The mean to the rest less the mean to the splinter group, times `rest`.
            factors[1] = -1 - rest / (gone or 1)
            urge = factors.dot(sums)
            i = int(urge.argmax())
            most = urge.item(i)
            slack = max(RELATIVE * abs(to_all.item(i) - to_splinter.item(i)), floor * rest)
            if i and urge.item(urge[:i].argmax()) >= most - slack:
                i = int((urge >= most - slack).argmax())
            leaves, away = gone == 0 or most > slack, to_splinter.item(i)
            yield i, (to_all.item(i) - away) / rest, away / gone if gone else None, leaves
            if not leaves:
                return
            to_splinter += block[i]
            to_all[i] = -np.inf


def splinter_moves(data: Data, members: Ints, tolerance: Tolerance) -> Iterator[Move]:
    """Each item that leaves `members` (sorted rows) in turn, then the first that stays, if any."""
    require_matrix(data, "divisive", len(members))
    cluster = Cluster(members, data.block(members, members))
    for row, to_rest, to_splinter, leaves in cluster.moves(tolerance):
        yield Move(int(members[row]), to_rest, to_splinter, leaves)


def diameter(data: Data, members: Ints) -> float:
    """The largest dissimilarity between two members, or minus infinity if there is only one."""
    return extreme_pair(data, members, members, farthest=True)[0]


def divide(data: Data) -> Merges:
    """Split until every item stands alone. Of equally wide clusters, the first is split."""
    n = len(data)
    require_matrix(data, "divisive", n, copies=2)
    tolerance = Tolerance.of(data)
    merges = Merges(np.empty((n - 1, 2), np.intp), np.empty(n - 1))
    # Clusters are filed under their first member, with the slot that awaits their node number.
    waiting: dict[int, tuple[Cluster | Two, Ints]]
    waiting = {0: (Cluster(np.arange(n), square(data)), np.empty(1, np.intp))}
    widths = np.full(n, -np.inf)
    widths[0] = waiting[0][0].diameter

    for merge in reversed(range(n - 1)):
        first = int((widths >= tolerance.below(widths.item(widths.argmax()))).argmax())
        cluster, slot = waiting.pop(first)
        slot[0], merges.heights[merge], widths[first] = n + merge, widths[first], -np.inf
        for side, (first, part) in enumerate(_split(cluster, tolerance)):
            merges.children[merge, side] = first
            if part:
                widths[first] = part.diameter
                waiting[first] = part, merges.children[merge, side:]
        advance()
    return merges


def _split(cluster: Cluster | Two, tolerance: Tolerance) -> list[tuple[int, Cluster | Two | None]]:
    """Each side's first member, and the side itself unless that is its only one."""
    items = cluster.items
    if isinstance(cluster, Two):
        return [(item, None) for item in items.tolist()]
    gone = np.array(sorted([row for row, _, _, leaves in cluster.moves(tolerance) if leaves]))
    splinter = cluster.part(gone) if len(gone) > 1 else None
    cluster.remove(gone)
    first = items.item(cluster.inside.argmax())
    return [
        (items.item(gone[0]), splinter),
        (first, cluster.rest(gone) if cluster.size > 1 else None),
    ]
