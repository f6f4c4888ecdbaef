"""Centres that stand in for a stored matrix, so that Müllner's generic algorithm can run on them.

It runs for centroid and median linkage on more than 500 Euclidean points, and ends Ward's.
"""

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.matrix.generic import lowest_pairs
from dendrostep.engine.merges import Forest
from dendrostep.engine.search import Centres, Screen, nearest
from dendrostep.progress import stage

FLOAT32_FROM = 10_000
"""With this many coordinates to go through, a screen in single precision saves time."""


def generic_on_centres(centres: Centres, linkage: Linkage, forest: Forest) -> None:
    if len(centres) == 1:
        return
    with stage(0.2):
        found, squares = nearest(centres, np.arange(len(centres)), linkage.size_factor)
    pairs = lowest_pairs(_CentreSearch(centres, linkage, found, squares), squares)
    forest.join_each(pairs, 2, centres.items)


class _CentreSearch:
    """A cluster's nearest is sought again only once either has merged.

    A newer union may be nearer, but then the pair is found from that union's side.
    """

    def __init__(self, centres: Centres, linkage: Linkage, found: Ints, squares: Floats) -> None:
        self.centres, self.linkage, self.factor = centres, linkage, linkage.size_factor
        self.known = list(zip(found.tolist(), squares.tolist(), strict=True))
        self.merges, self.sought, self.changed = 0, [0] * len(centres), [0] * len(centres)
        """The count of merges: now, when each cluster was last searched, and when it changed."""
        self.is_left = np.ones(len(centres), bool)
        self._rescreen()

    def _rescreen(self) -> None:
        """Make the screen anew from the clusters that are left. Due again when a quarter go."""
        self.rows, self.places = np.flatnonzero(self.is_left), (np.cumsum(self.is_left) - 1).data
        left, self.due = self.centres.pick(self.rows), self.merges + 100 + len(self.rows) // 4
        self.origin = left.middle()
        digits = np.float32 if left.anchors.size >= FLOAT32_FROM else np.float64
        self.screen = Screen(left.positions(self.origin), digits)

    def merge(self, a: int, b: int) -> None:
        self.changed[a] = self.changed[b] = self.merges = self.merges + 1
        self.is_left[b] = False
        shift = self.centres.absorb(a, b, self.linkage)
        self.screen.merge(
            self.places[a], self.places[b], self.centres.anchors[a] - self.origin + shift
        )
        if self.merges == self.due:
            self._rescreen()

    def nearest(self, a: int) -> tuple[int, float]:
        if self.sought[a] < max(self.changed[a], self.changed[self.known[a][0]]):
            self.known[a], self.sought[a] = self._search(a), self.merges
        return self.known[a]

    def _search(self, a: int) -> tuple[int, float]:
        """Measure the lowest floor on the screen, then any rival whose floor is below that."""
        centres, screen, rows = self.centres, self.screen, self.rows
        floors = screen.left[self.places[a]] @ screen.right
        if self.factor:
            floors = floors * self.factor(centres.sizes[a], centres.sizes[rows])
        floors[self.places[a]] = np.inf
        b = rows.item(best := floors.argmin())
        square, floors[best] = centres.square(a, b, self.factor), np.inf
        if floors.item(floors.argmin()) > (bar := square / screen.unit * (1 + screen.slack)):
            return b, square
        rivals = np.append(b, rows[floors <= bar])
        squares = centres.squares(np.full(len(rivals), a), rivals, self.factor)
        return rivals.item(best := squares.argmin()), squares.item(best)
