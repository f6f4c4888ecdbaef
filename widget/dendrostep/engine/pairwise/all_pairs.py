"""Every cluster against every other, from all the distances between their members."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.spatial.distance import cdist

from dendrostep.arrays import PRECISION, Floats, Ints, strips
from dendrostep.data import mirrored
from dendrostep.engine.pairwise.members import Members
from dendrostep.engine.search.graphs import Edges, joined
from dendrostep.engine.search.positions import Centres
from dendrostep.engine.search.screen import Screen
from dendrostep.progress import watched

PRODUCTS_FROM = 6
"""From this many dimensions, a matrix product gives distances sooner than subtracting does."""
STRIP_POINTS = 64
SHORT_RUN = 5


class AllPairs:
    """Measures a strip of rows at a time, from the diagonal rightwards."""

    def __init__(self, members: Members, clusters: Ints) -> None:
        groups, self.fold = members.groups(), members.fold
        self.clusters = clusters[np.argsort(-groups.sizes[clusters], kind="stable")]
        """The cluster in each row."""
        groups = groups.pick(self.clusters)
        self.distances = _Distances(
            members.points.pick(groups.items), squared=self.fold is np.maximum
        )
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
                more = self._fold_rows(self.distances.of(rows, start + count), weights[rows], 1)
                self.fold(beyond, more, out=beyond)
        else:
            rows = slice(start, start + count * len(cells))
            strip = self._fold_rows(self.distances.of(rows, start), weights[rows], len(cells))
        if count > 1 and self.fold is np.add:
            strip *= weights[start:]
        self._fold_columns(strip, self.counts[top:], cells)
        if self.distances.squared:
            np.sqrt(cells, out=cells)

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


class _Distances:
    def __init__(self, points: Centres, squared: bool) -> None:
        self.points, self.squared = points, squared
        """The root of the largest square is the largest distance, and saves all the others."""
        self.screen = None
        if points.dimensions >= PRODUCTS_FROM:
            self.screen = Screen(points.positions(), np.float64)

    def of(self, rows: slice, start: int) -> Floats:
        """From each of some points to every point from `start` on."""
        here, there = self.points.anchors[rows], self.points.anchors[start:]
        if (screen := self.screen) is None or len(there) == 0:
            return cdist(here, there, "sqeuclidean" if self.squared else "euclidean")
        squares = (screen.left[rows] * screen.unit) @ screen.right[:, start:]
        if rows.start == start:
            np.fill_diagonal(squares, screen.unit)  # no point's distance to itself is ever used
        # A product loses digits only on points that are far nearer each other than the origin.
        trusted = (screen.left[rows, -2] * screen.slack * 2 / PRECISION + 1e-200) * screen.unit
        if (squares.min(axis=1) <= trusted).any():
            i, j = np.divmod(np.flatnonzero(squares <= trusted[:, None]), len(there))
            if len(i) > squares.size / 16:
                self.screen = None
                return self.of(rows, start)
            squares[i, j] = self.points.squares(rows.start + i, start + j)
        return squares if self.squared else np.sqrt(squares, out=squares)
