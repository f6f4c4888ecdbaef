"""Every cluster against every other, from all the distances between their members."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from dendrostep.arrays import Floats, Ints, strips
from dendrostep.data import Squares, mirrored
from dendrostep.engine.matrix import Stored, nearest_neighbour_chain
from dendrostep.engine.merges import Forest
from dendrostep.engine.pairwise.members import Members
from dendrostep.engine.search import Edges, joined
from dendrostep.progress import stage, watched

STRIP_POINTS = 64
SHORT_RUN = 5


class AllPairs:
    """Measures a strip of rows at a time, from the diagonal rightwards."""

    def __init__(self, members: Members, clusters: Ints) -> None:
        groups, self.fold = members.groups(), members.fold
        self.clusters = clusters[np.argsort(-groups.sizes[clusters], kind="stable")]
        """The cluster in each row."""
        groups = groups.pick(self.clusters)
        # The largest square gives the largest distance, so only that one needs converting.
        convert = members.from_squares
        first = convert if self.fold is np.add else np.asarray
        self.last = None if self.fold is np.add else convert
        self.spreads = None if members.spreads is None else members.spreads[self.clusters]
        self.distances = Squares(members.points.anchors.take(groups.items, axis=0), first)
        self.starts, self.counts, self.weights = groups.starts, groups.sizes, groups.weights
        # A strip holds clusters with equally many points, so that reshaping it lines them up.
        changes = np.diff(self.starts // STRIP_POINTS, prepend=-1) | np.diff(self.counts, prepend=0)
        self.bounds = list(pairwise([*np.flatnonzero(changes).tolist(), len(clusters)]))

    def matrix(self) -> Floats:
        matrix = np.empty((len(self.clusters),) * 2)
        for top, bottom in watched(self.bounds, "measuring"):
            self._fill(top, matrix[top:bottom, top:])
        return mirrored(matrix)

    def below(self, reach: float) -> Edges:
        """The pairs of clusters that are nearer than `reach`."""
        found = []
        for top, cells in self._strips():
            i, j = np.divmod(np.flatnonzero(cells < reach), cells.shape[1])
            i, j = i[i < j], j[i < j]
            found.append(Edges(self.clusters[top + i], self.clusters[top + j], cells[i, j]))
        return joined(found)

    def nearest(self) -> tuple[Ints, Floats]:
        """Each row's nearest, and the dissimilarity to it."""
        found, gaps = np.zeros(len(self.clusters), np.intp), np.full(len(self.clusters), np.inf)
        for top, cells in self._strips():
            np.fill_diagonal(cells, np.inf)
            for lines in (cells, cells.T):
                lowest = lines.min(axis=1)
                better = np.flatnonzero(lowest < gaps[top : top + len(lines)])
                found[top + better] = top + lines[better].argmin(axis=1)
                gaps[top + better] = lowest[better]
        return found, gaps

    def _strips(self) -> Iterator[tuple[int, Floats]]:
        for top, bottom in watched(self.bounds, "searching"):
            self._fill(top, cells := np.empty((bottom - top, len(self.clusters) - top)))
            yield top, cells

    def _fill(self, top: int, cells: Floats) -> None:
        start, count, weights = self.starts[top], self.counts[top], self.weights
        if count > STRIP_POINTS:  # a strip to itself, taken in parts, and not against itself
            strip = np.zeros((1, len(weights) - start))
            beyond = strip[:, count:]
            for part in strips(count, 1, STRIP_POINTS):
                rows = slice(start + part.start, start + part.stop)
                block = self.distances.block(rows, slice(start + count, None))
                more = self._fold_rows(block, weights[rows], 1)
                self.fold(beyond, more, out=beyond)
        else:
            rows = slice(start, start + count * len(cells))
            block = self.distances.block(rows, slice(start, None))
            strip = self._fold_rows(block, weights[rows], len(cells))
        if count > 1 and self.fold is np.add:
            strip *= weights[start:]
        self._fold_columns(strip, self.counts[top:], cells)
        if self.last and (converted := self.last(cells)) is not cells:
            cells[:] = converted
        if self.spreads is not None:
            cells += self.spreads[top : top + len(cells), None]
            cells += self.spreads[top:]

    def _fold_columns(self, strip: Floats, counts: Ints, result: Floats) -> None:
        """`counts` descend. `reduceat` is slow on short runs, so those go by strides instead."""
        bounds = np.searchsorted(-counts, np.arange(-SHORT_RUN, 1)).tolist()
        start = int(counts[: bounds[0]].sum())
        if start:
            starts = np.cumsum(counts[: bounds[0]]) - counts[: bounds[0]]
            self.fold.reduceat(strip[:, :start], starts, axis=1, out=result[:, : bounds[0]])
        for count, (left, right) in zip(range(SHORT_RUN, 0, -1), pairwise(bounds), strict=True):
            cells, stop = result[:, left:right], start + count * (right - left)
            cells[:] = strip[:, start:stop:count]
            for member in range(1, count if right > left else 0):
                self.fold(cells, strip[:, start + member : stop : count], out=cells)
            start = stop

    def _fold_rows(self, strip: Floats, weights: Floats, clusters: int) -> Floats:
        if (weights == 1).all() and len(strip) == clusters:
            return strip
        blocks = strip.reshape(clusters, len(strip) // clusters, -1)
        if self.fold is np.add:
            return np.einsum("ij,ijk->ik", weights.reshape(clusters, -1), blocks)
        return self.fold.reduce(blocks, axis=1)


def chain_on_the_rest(members: Members, forest: Forest) -> None:
    """Finish by the nearest-neighbour chain, on a matrix of the clusters that are left."""
    if len(members) > 1:
        with stage(0.9):
            rest = AllPairs(members, np.arange(len(members)))
            stored = Stored(rest.matrix(), members.linkage, members.sizes[rest.clusters])
        nearest_neighbour_chain(stored, forest, members.items[rest.clusters].tolist())
