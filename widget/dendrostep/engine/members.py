"""Clusters of points that are measured from their members."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from dendrostep.arrays import Floats, Ints, cells_of
from dendrostep.engine.centres import PRECISION, Centres
from dendrostep.engine.groups import FOLDS, Groups, batches, fold_blocks, spans, strips
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.screen import Screen
from dendrostep.engine.square import mirrored
from dendrostep.progress import watched

PRODUCTS_FROM = 6
"""From this many dimensions, a matrix product gives distances sooner than subtracting does."""
STRIP_POINTS = 64
LARGE_BLOCK = 800
SHORT_RUN = 5


class Members:
    """Starts with a cluster for each of some distinct points, whose size counts its copies."""

    def __init__(self, points: Centres, linkage: Linkage) -> None:
        self.points, self.linkage = points, linkage
        self.fold = FOLDS.get(linkage.looks_at, np.add)
        self.sizes, self.items = points.sizes.copy(), points.items
        self._labels, self._weights = np.arange(len(points)), np.ones(len(points))

    def __len__(self) -> int:
        return len(self.sizes)

    def merge(self, a: Ints, b: Ints) -> tuple[Ints, Floats]:
        """Merge disjoint pairs. Returns each old cluster's new number, and its share of that."""
        shares, owners = np.ones(len(self)), np.arange(len(self))
        shares[a] = self.linkage.share(self.sizes[a], self.sizes[b])
        shares[b] = self.linkage.share(self.sizes[b], self.sizes[a])
        owners[b] = a
        return self._regroup(owners, shares), shares

    def merge_in_turn(self, pairs: list[tuple[int, int]]) -> None:
        """Each pair's first cluster takes in the second, and may then be in a later pair."""
        all_owners, all_shares = np.arange(len(self)), np.ones(len(self))
        owners, shares = cells_of(all_owners), cells_of(all_shares)
        for a, b in reversed(pairs):
            owners[b] = owners[a]
            shares[a] = shares[b] = shares[a] / 2
        if not self.linkage.equal_halves:
            all_shares = self.sizes / np.bincount(all_owners, self.sizes)[all_owners]
        self._regroup(all_owners, all_shares)

    def _regroup(self, owners: Ints, shares: Floats) -> Ints:
        stays = owners == np.arange(len(self))
        numbers = (np.cumsum(stays) - 1)[owners]
        self.sizes, self.items = np.bincount(numbers, self.sizes).astype(float), self.items[stays]
        self._weights *= shares[self._labels]
        self._labels = numbers[self._labels]
        return numbers

    def _groups(self) -> Groups:
        order = np.argsort(self._labels)
        return Groups(order, self._weights[order], np.bincount(self._labels))

    def centres(self) -> Centres:
        if len(self) == len(self.points):
            return self.points
        centres = Centres.of_groups(self.points.anchors, self._groups())
        return replace(centres, sizes=self.sizes.copy(), items=self.items)

    def cells(self, rows: Ints, columns: Ints) -> Floats:
        """From some clusters to some others, as `linkage.update` takes it."""
        if not self.linkage.squared:
            groups, anchors = self._groups(), self.points.anchors
            return fold_blocks(
                lambda i, j: cdist(anchors.take(i, axis=0), anchors.take(j, axis=0)),
                groups.pick(rows),
                groups.pick(columns),
                self.fold,
            )
        squares = self.centres().pick(columns).squares_between(rows, columns)
        if factor := self.linkage.size_factor:
            squares *= factor(self.sizes[rows, None], self.sizes[columns])
        return squares

    def cost_of(self, a: Ints, b: Ints) -> float:
        """Roughly what `linkage_of` would take, counted in cells of a stored matrix."""
        counts = np.bincount(self._labels)
        pairs = counts[a] * counts[b]
        cost = np.minimum(pairs, LARGE_BLOCK + pairs / 5).sum()
        return float(cost) * (1 + self.points.dimensions / 8)

    def linkage_of(self, a: Ints, b: Ints) -> Floats:
        """The dissimilarity of each cluster in `a` to its partner in `b`."""
        if len(self) == len(self.points):
            return np.sqrt(self.points.squares(a, b))
        groups, values = self._groups(), np.empty(len(a))
        starts, counts = groups.starts, groups.sizes
        pairs = counts[a] * counts[b]
        small = np.flatnonzero(pairs < LARGE_BLOCK)
        for batch in (small[some] for some in batches(pairs[small], 100_000)):
            one, other = a[batch], b[batch]
            repeats = np.repeat(counts[other], counts[one])
            i = np.repeat(spans(starts[one], counts[one]), repeats)
            j = spans(np.repeat(starts[other], counts[one]), repeats)
            distances = np.sqrt(self.points.squares(groups.items[i], groups.items[j]))
            if self.fold is np.add:
                distances *= groups.weights[i] * groups.weights[j]
            values[batch] = self.fold.reduceat(distances, np.cumsum(pairs[batch]) - pairs[batch])
        for edge in np.flatnonzero(pairs >= LARGE_BLOCK):
            rows, columns = (slice(starts[c], starts[c] + counts[c]) for c in (a[edge], b[edge]))
            values[edge] = self._block(groups, rows, columns)
        return values

    def _block(self, groups: Groups, rows: slice, columns: slice) -> float:
        here, there = (self.points.anchors.take(groups.items[x], axis=0) for x in (rows, columns))
        results: list[Any] = []
        for part in strips(len(here), len(there)):
            block = cdist(here[part], there)
            is_mean = self.fold is np.add
            weights = groups.weights[rows][part]
            results.append(weights @ block @ groups.weights[columns] if is_mean else block.max())
        return sum(results) if self.fold is np.add else max(results)

    def matrix(self) -> tuple[Floats, Floats, Ints]:
        """All the dissimilarities, with the size and the name of each row's cluster."""
        groups = self._groups()
        order = np.argsort(-groups.sizes, kind="stable")
        groups = groups.pick(order)
        distances = _Distances(self.points.pick(groups.items))
        starts, counts, weights = groups.starts, groups.sizes, groups.weights
        # A strip holds clusters with equally many points, so that reshaping it lines them up.
        changes = np.diff(starts // STRIP_POINTS, prepend=-1) | np.diff(counts, prepend=0)
        tops = [*np.flatnonzero(changes).tolist(), len(self)]
        matrix = np.empty((len(self), len(self)))
        for top, bottom in watched(list(pairwise(tops)), "measuring"):
            start, count = starts[top], counts[top]
            if count > STRIP_POINTS:  # a strip to itself, taken in parts, and not against itself
                strip = np.zeros((1, len(weights) - start))
                beyond = strip[:, count:]
                for part in strips(count, 1, STRIP_POINTS):
                    rows = slice(start + part.start, start + part.stop)
                    more = self._fold_rows(distances.of(rows, start + count), weights[rows], 1)
                    self.fold(beyond, more, out=beyond)
            else:
                rows = slice(start, start + count * (bottom - top))
                strip = self._fold_rows(distances.of(rows, start), weights[rows], bottom - top)
            if count > 1 and self.fold is np.add:
                strip *= weights[start:]
            self._fold_columns(strip, counts[top:], matrix[top:bottom, top:])
        return mirrored(matrix), self.sizes[order], self.items[order]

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
    def __init__(self, points: Centres) -> None:
        self.points = points
        self.screen = None
        if points.dimensions >= PRODUCTS_FROM:
            self.screen = Screen(points.positions(), np.float64)

    def of(self, rows: slice, start: int) -> Floats:
        """From each of some points to every point from `start` on."""
        here, there = self.points.anchors[rows], self.points.anchors[start:]
        if (screen := self.screen) is None or len(there) == 0:
            return cdist(here, there)
        squares = (screen.left[rows] * screen.unit) @ screen.right[:, start:]
        if rows.start == start:
            np.fill_diagonal(squares, screen.unit)  # no point's distance to itself is ever used
        # A product loses digits only on points that are far nearer each other than the origin.
        trusted = (screen.left[rows, -2] * screen.slack * 2 / PRECISION + 1e-200) * screen.unit
        if (squares.min(axis=1) <= trusted).any():
            i, j = np.divmod(np.flatnonzero(squares <= trusted[:, None]), len(there))
            if len(i) > squares.size / 16:
                self.screen = None
                return cdist(here, there)
            squares[i, j] = self.points.squares(rows.start + i, start + j)
        return np.sqrt(squares, out=squares)
