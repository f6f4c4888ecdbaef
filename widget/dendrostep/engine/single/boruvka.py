"""The Euclidean minimum spanning tree, by Borůvka's rounds on a graph of near neighbours.

It runs for single linkage above 500 points, under any metric with an embedding.

Each round, every component takes its shortest edge out. The graph holds all of a point's edges up
to that point's radius, so the shortest in the graph is the true one unless some member's radius is
shorter still. Only such members have to look further.
"""

import math

import numpy as np

from dendrostep.arrays import Bools, Ints, strips
from dendrostep.engine.search import (
    Centres,
    Edges,
    close_pairs,
    components,
    joined,
    nearest,
    suits_tree,
    tree_of,
)
from dendrostep.engine.single.bridges import bridges
from dendrostep.engine.single.dual_tree import MOST_DIMENSIONS, Boxes
from dendrostep.progress import stage, watched
from dendrostep.threads import in_threads

FIRST_NEIGHBOURS = 7
MORE_NEIGHBOURS = 24
SCREEN_CELLS = 2_000_000
"""Up to this many cells, the screen is quicker than boxes."""
PAIR_CELLS = 200_000
"""Finding the closest points of two components costs about as much as screening this many."""
FEW, FEW_BESIDE_BOXES = 256, 12
"""Up to this many components can be compared pair by pair."""


def boruvka_tree(points: Centres) -> list[Edges]:
    """The edges of each round, between the items of some distinct `points`."""
    if len(points) == 1:
        return []
    with stage(0.4):
        graph = _Graph(points)
    taken = []
    while (count := len(graph.shortest)) > 1:
        with stage(1 / (1 + math.log(count, 4))):  # a round leaves about a quarter
            graph.widen()
            if np.count_nonzero(~graph.in_doubt()) < count / 4:
                graph.search()
            a, b, lengths = graph.take_shortest()
        taken.append(Edges(points.items[a], points.items[b], lengths))
    return taken


class _Graph:
    def __init__(self, points: Centres) -> None:
        self.points, n = points, len(points)
        self.labels = np.arange(n)
        self.shortest = np.full(n, np.inf)
        """The shortest edge known out of each component."""
        self.radii = np.zeros(n)
        # A tree pays sooner here: it gives dense and sparse parts of a table their own radii.
        has_tree = suits_tree(points, growth=3)
        self.can_widen = np.full(n, has_tree)
        self.boxes: Boxes | None = None
        self.edges = Edges(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))
        if has_tree:
            self.tree = tree_of(points.anchors)
            self._add(self._neighbours(np.arange(n), FIRST_NEIGHBOURS))
        else:
            a, b, self.radii[:] = close_pairs(self.points, 12)
            self._add(Edges(a, b, np.sqrt(self.points.squares(a, b))))

    def _neighbours(self, rows: Ints, k: int) -> Edges:
        k = min(k + 1, len(self.points))
        found, parts = [], [rows[part] for part in strips(len(rows), k, 30_000)]
        answers = in_threads(lambda own: self.tree.query(self.points.anchors[own], k), parts)
        for own, answer in zip(watched(parts, "searching"), answers, strict=True):
            lengths, others = map(np.asarray, answer)
            self.radii[own] = lengths[:, -1]
            # An edge within its other end's radius is in the graph from that end too.
            is_new = (others > own[:, None]) | (lengths >= self.radii[others])
            cells = np.flatnonzero(is_new & (self.labels[others] != self.labels[own, None]))
            found.append(Edges(own[cells // k], others.take(cells), lengths.take(cells)))
        return joined(found)

    def _add(self, edges: Edges) -> None:
        self._note(edges)
        self.edges = joined([self.edges, edges]) if len(self.edges.a) else edges

    def _note(self, edges: Edges) -> None:
        np.minimum.at(self.shortest, self.labels[edges.a], edges.lengths)
        np.minimum.at(self.shortest, self.labels[edges.b], edges.lengths)

    def _unsure(self) -> Ints:
        return np.flatnonzero(self.radii < self.shortest[self.labels])

    def in_doubt(self) -> Bools:
        return np.bincount(self.labels[self._unsure()], minlength=len(self.shortest)) > 0

    def widen(self) -> None:
        """Ask for more neighbours, where that has a chance of settling a whole component."""
        unsure = self._unsure()
        labels = self.labels[unsure]
        hopeless = np.zeros(len(self.shortest), bool)
        hopeless[
            labels[~self.can_widen[unsure] | (2 * self.radii[unsure] < self.shortest[labels])]
        ] = True
        rows = unsure[~hopeless[labels]]
        if len(rows):
            self.can_widen[rows] = False
            self._add(self._neighbours(rows, MORE_NEIGHBOURS))

    def search(self) -> None:
        """Settle some of the components in doubt, in whichever way is cheapest."""
        unsure, points, count = self._unsure(), self.points, len(self.shortest)
        doubts = np.bincount(self.labels[unsure])
        doubts[doubts.argmax()] = 0  # the costliest is left for the others' edges to reach
        if not doubts.any():
            return
        cells = int(doubts.sum()) * len(points)
        has_boxes = points.dimensions <= MOST_DIMENSIONS and cells > SCREEN_CELLS
        is_cheaper = count * (4 + count / 64) * PAIR_CELLS < cells
        if is_cheaper and count <= (FEW_BESIDE_BOXES if has_boxes else FEW):
            self._bridge()
        elif has_boxes:
            rows = unsure[doubts[self.labels[unsure]] > 0]
            self.boxes = self.boxes or Boxes(points.anchors)
            self._add(self.boxes.shortest_out(self.labels, rows, self.radii, self.shortest))
            self.radii[rows] = self.shortest[self.labels[rows]]
        else:
            doubts[doubts > 8 * np.median(doubts[doubts > 0])] = 0  # large ones can wait a round
            self._screen(unsure[doubts[self.labels[unsure]] > 0])

    def _bridge(self) -> None:
        members = [np.flatnonzero(self.labels == label) for label in range(len(self.shortest))]
        self._add(bridges(self.points.anchors, members))
        self.radii[:] = np.inf

    def _screen(self, rows: Ints) -> None:
        order = np.argsort(self.labels, kind="stable")
        places = np.flatnonzero(np.isin(order, rows))
        found, squares = nearest(self.points.pick(order), places, labels=self.labels[order])
        self.radii[order[places]] = np.sqrt(squares)
        self._add(Edges(order[places], order[found], np.sqrt(squares)))

    def take_shortest(self) -> Edges:
        edges, count = self.edges, len(self.shortest)
        one, other = self.labels[edges.a], self.labels[edges.b]
        wanted = np.where(self.in_doubt(), -1.0, self.shortest)
        picks = np.full(count, -1)
        for side in (one, other):
            places = np.flatnonzero(edges.lengths == wanted[side])
            np.maximum.at(picks, side[places], places)  # one order for all ties: no cycles
        is_picked = np.zeros(len(one), bool)
        is_picked[picks[picks >= 0]] = True
        picks = np.flatnonzero(is_picked)
        numbers = components(one[picks], other[picks], count)
        self.labels = numbers[self.labels]
        self.edges = edges.pick(np.flatnonzero(numbers[one] != numbers[other]))
        self.shortest = np.full(numbers.max() + 1, np.inf)
        self._note(self.edges)
        return edges.pick(picks)
