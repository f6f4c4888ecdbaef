"""Every cluster against every other, from all the distances between their members."""

from collections.abc import Iterator

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Squares, mirrored
from dendrostep.engine.groups import TILE_ROWS, Folding
from dendrostep.engine.matrix.nn_chain import nearest_neighbour_chain
from dendrostep.engine.matrix.stored import Stored
from dendrostep.engine.merges import Forest
from dendrostep.engine.pairwise.members import Members
from dendrostep.engine.search import Edges, joined
from dendrostep.progress import stage


class AllPairs:
    """Measures a strip of rows at a time, to the right of the diagonal."""

    def __init__(self, members: Members, clusters: Ints) -> None:
        self.members, groups = members, members.groups()
        self.clusters = clusters[np.argsort(-groups.sizes[clusters], kind="stable")]
        """The cluster in each row."""
        groups = groups.pick(self.clusters)
        # The largest square gives the largest distance, so only that one needs converting.
        first = members.from_squares if members.fold is np.add else np.asarray
        distances = Squares(members.points.anchors.take(groups.items, axis=0), first)
        self.folding = Folding(distances.block, groups, groups, members.fold)

    def matrix(self) -> Floats:
        matrix = np.empty((len(self.clusters),) * 2)
        for top, cells in self._strips():
            matrix[top : top + len(cells), top + 1 :] = cells
        return mirrored(matrix)

    def stored(self) -> Stored:
        members = self.members
        return Stored.by_formula(self.matrix(), members.linkage, members.sizes[self.clusters])

    def below(self, reach: float) -> Edges:
        """The pairs of clusters that are nearer than `reach`."""
        found = []
        for top, cells in self._strips():
            i, j = np.divmod(np.flatnonzero(cells < reach), cells.shape[1])
            i, j = i[i <= j], j[i <= j]
            found.append(Edges(self.clusters[top + i], self.clusters[top + 1 + j], cells[i, j]))
        return joined(found)

    def nearest(self) -> Edges:
        """From each cluster to its nearest."""
        found, gaps = np.zeros(len(self.clusters), np.intp), np.full(len(self.clusters), np.inf)
        for top, cells in self._strips():
            np.fill_diagonal(cells[1:], np.inf)
            for lines, own, other in ((cells, top, top + 1), (cells.T, top + 1, top)):
                lowest = lines.min(axis=1)
                better = np.flatnonzero(lowest < gaps[own : own + len(lines)])
                found[own + better] = other + lines[better].argmin(axis=1)
                gaps[own + better] = lowest[better]
        return Edges(self.clusters, self.clusters[found], gaps)

    def _strips(self) -> Iterator[tuple[int, Floats]]:
        members = self.members
        for top, cells in self.folding.strips(TILE_ROWS, upper=True):
            if members.spreads is not None:
                cells += members.spreads[self.clusters[top : top + len(cells)], None]
                cells += members.spreads[self.clusters[top + 1 :]]
            yield top, cells if members.fold is np.add else members.from_squares(cells)


def chain_on_the_rest(members: Members, forest: Forest) -> None:
    """Finish by the nearest-neighbour chain, on a matrix of the clusters that are left."""
    if len(members) > 1:
        with stage(0.9):
            rest = AllPairs(members, np.arange(len(members)))
            stored = rest.stored()
        forest.join_each(nearest_neighbour_chain(stored), items=members.items[rest.clusters])
