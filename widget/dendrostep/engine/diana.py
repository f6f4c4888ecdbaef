"""Divisive clustering (DIANA): split the widest cluster by growing a splinter group."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Floats, Ints, strips
from dendrostep.data import Data
from dendrostep.engine.matrix.stored import measured
from dendrostep.engine.merges import Merges, Splinter
from dendrostep.engine.needs import require_matrix
from dendrostep.engine.ties import RELATIVE, Tolerance
from dendrostep.progress import advance

MOST_TRIED = 20_000
"""Moves tried in the search for every split that ties allow. There can be exponentially many."""


class Move(NamedTuple):
    """The item most inclined to leave the rest, with the two averages that decide it."""

    item: int
    to_rest: float
    to_splinter: float | None
    """None for the item that founds the splinter group."""
    leaves: bool
    tied: tuple[int, ...] = ()
    """The other items that are as keen to leave, and could have gone instead."""


class LastPair(NamedTuple):
    """A cluster of two items, which can split in only one way."""

    items: Ints
    diameter: float


class Cluster:
    """A cluster that is still to be split, with its block of dissimilarities.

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

    def part(self, rows: Ints) -> "Cluster | LastPair":
        if len(rows) == 2:
            return LastPair(self.items[rows], self.block.item(*rows.tolist()))
        if len(rows) < 100:
            return Cluster(self.items[rows], self.block.take(rows, axis=0).take(rows, axis=1))
        block = np.empty((len(rows), len(rows)))
        for part in strips(len(rows), len(self.items), 50_000):
            self.block.take(rows[part], axis=0).take(rows, axis=1, out=block[part], mode="clip")
        return Cluster(self.items[rows], block)

    def remove(self, gone: Ints) -> None:
        self.inside[gone], self.reach[gone] = False, -np.inf
        self.size -= len(gone)

    def rest(self, gone: Ints) -> "Cluster | LastPair":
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

    def turns(
        self, tolerance: Tolerance, order: Sequence[int] = ()
    ) -> Iterator[tuple[int, bool, Floats, Floats, float]]:
        """For each move: the keenest row, whether it leaves, and the working, which is reused.

        The working is each row's sums to all and to the splinter group, each row's urge (scaled),
        and the least urge that ties with the largest. The items in `order` leave first.
        """
        block, floor, sums = self.block, tolerance.floor, np.zeros((2, len(self.items)))
        to_all, to_splinter = sums
        to_all[:] = np.where(self.inside, self.totals, -np.inf)
        factors = np.ones(2)
        for gone in range(self.size - 1):
            rest = self.size - gone - 1
            # The mean to the rest less the mean to the splinter group, times `rest`.
            factors[1] = -1 - rest / (gone or 1)
            urges = factors.dot(sums)
            i = int(urges.argmax())
            most = urges.item(i)
            slack = max(RELATIVE * abs(to_all.item(i) - to_splinter.item(i)), floor * rest)
            if gone < len(order):
                i = int(self.items.searchsorted(order[gone]))
            elif i and urges.item(urges[:i].argmax()) >= most - slack:
                i = int((urges >= most - slack).argmax())
            leaves = gone == 0 or most > slack
            yield i, leaves, sums, urges, most - slack
            if not leaves:
                return
            to_splinter += block[i]
            to_all[i] = -np.inf

    def moves(self, tolerance: Tolerance, order: Sequence[int] = ()) -> Iterator[Move]:
        for gone, (i, leaves, sums, urges, least) in enumerate(self.turns(tolerance, order)):
            item, (to_all, away) = self.items.item(i), sums[:, i].tolist()
            # Whichever of two items leaves, the split is the same.
            tied = self.items[urges >= least].tolist() if leaves and self.size > 2 else []
            yield Move(
                item,
                (to_all - away) / (self.size - gone - 1),
                away / gone if gone else None,
                leaves,
                tuple(other for other in tied if other != item),
            )


def _cluster_of(data: Data, members: Ints) -> Cluster:
    require_matrix(data, "divisive", len(members))
    return Cluster(members, data.block(members, members))


def splinter_moves(
    data: Data, members: Ints, tolerance: Tolerance, order: Sequence[int] = ()
) -> Iterator[Move]:
    """Each item that leaves `members` (sorted rows) in turn, then the first that stays, if any."""
    return _cluster_of(data, members).moves(tolerance, order)


def splinter_groups(data: Data, members: Ints, tolerance: Tolerance) -> Iterator[tuple[int, ...]]:
    """The splinter groups that ties allow, each in its order of leaving.

    Those that depart least from the usual rule come first. The search ends at `MOST_TRIED` moves.
    """
    cluster, tried = _cluster_of(data, members), 0
    bits = {item: 1 << row for row, item in enumerate(members.tolist())}
    # A start is a list of leavers, how many of them to follow, and the item to send next.
    starts: deque[tuple[list[int], int, list[int]]] = deque([([], 0, [])])
    seen: set[int] = set()
    while starts and tried < MOST_TRIED:
        earlier, count, instead = starts.popleft()
        order, gone, group = earlier[:count] + instead, list[int](), 0
        for move in cluster.moves(tolerance, order):
            tried += 1
            if not move.leaves:
                continue
            if len(gone) >= len(order):
                starts.extend((gone, len(gone), [other]) for other in move.tied)
            gone.append(move.item)
            group |= bits[move.item]
            if len(gone) >= len(order) and group in seen:
                break  # what follows depends only on who has left
            seen.add(group)
        else:
            yield tuple(gone)


def divide(data: Data, chosen: Sequence[Splinter] = ()) -> Merges:
    """Split until every item stands alone. Of equally wide clusters, the first is split.

    `chosen` dictates the first splits, to take another side of a tie.
    """
    n = len(data)
    require_matrix(data, "divisive", n, copies=2)
    tolerance = Tolerance.of(data)
    children, heights = np.empty((n - 1, 2), np.intp), np.empty(n - 1)
    # Clusters are filed under their first member, with the slot that awaits their node number.
    waiting: dict[int, tuple[Cluster | LastPair, Ints]]
    waiting = {0: (Cluster(np.arange(n), measured(data)), np.empty(1, np.intp))}
    widths = np.full(n, -np.inf)
    widths[0] = waiting[0][0].diameter

    for step, merge in enumerate(reversed(range(n - 1))):
        widest = int((widths >= tolerance.below(widths.item(widths.argmax()))).argmax())
        first, order = chosen[step] if step < len(chosen) else (widest, ())
        cluster, slot = waiting.pop(first)
        slot[0], heights[merge], widths[first] = n + merge, widths[first], -np.inf
        for side, (first, part) in enumerate(_split(cluster, tolerance, order)):
            children[merge, side] = first
            if part:
                widths[first] = part.diameter
                waiting[first] = part, children[merge, side:]
        advance()
    # A tie can put a last-digit rise in diameters that in truth only fall.
    return Merges(children, np.minimum.accumulate(heights[::-1])[::-1], tuple(chosen))


def _split(
    cluster: Cluster | LastPair, tolerance: Tolerance, order: Sequence[int]
) -> list[tuple[int, Cluster | LastPair | None]]:
    """Each side's first member, and the side itself unless that is its only one."""
    items = cluster.items
    if isinstance(cluster, LastPair):
        return [(item, None) for item in items.tolist()]
    gone = np.array(sorted([turn[0] for turn in cluster.turns(tolerance, order) if turn[1]]))
    splinter = cluster.part(gone) if len(gone) > 1 else None
    cluster.remove(gone)
    first = items.item(cluster.inside.argmax())
    return [
        (items.item(gone[0]), splinter),
        (first, cluster.rest(gone) if cluster.size > 1 else None),
    ]
