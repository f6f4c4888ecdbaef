"""Clusters of points that are measured from their members."""

import numpy as np

from dendrostep.arrays import Floats, Ints, cdist, plain_view, squared_norms
from dendrostep.data import FromSquares
from dendrostep.engine.groups import FOLDS, Folding, Groups, batches, fold_runs, spans
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.search import Centres

LARGE_BLOCK = 800
"""Two clusters with this many pairs of members are measured alone, and not in a batch."""


class Members:
    """Starts with a cluster for each of some distinct points, whose size counts its copies."""

    def __init__(self, points: Centres, from_squares: FromSquares, linkage: Linkage) -> None:
        self.points, self.from_squares, self.linkage = points, from_squares, linkage
        self.fold = FOLDS[linkage.looks_at]
        self.sizes, self.items = points.sizes.copy(), points.items
        self.spreads: Floats | None = None
        """What each cluster adds to its every dissimilarity, if `points` stand for several."""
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
        owners, shares = plain_view(all_owners), plain_view(all_shares)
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

    def groups(self) -> Groups:
        order = np.argsort(self._labels, kind="stable")
        return Groups(order, self._weights[order], np.bincount(self._labels))

    def centres(self) -> Centres:
        return self.points if len(self) == len(self.points) else self.points.unions(self.groups())

    def cost_of(self, a: Ints, b: Ints) -> float:
        """Roughly what `linkage_of` would take, counted in cells of a stored matrix."""
        counts = np.bincount(self._labels).astype(float)
        pairs = counts[a] * counts[b]
        cost = np.minimum(pairs, LARGE_BLOCK + pairs / 5).sum()
        return float(cost) * (1 + self.points.dimensions / 8)

    def linkage_of(self, a: Ints, b: Ints) -> Floats:
        """The dissimilarity of each cluster in `a` to its partner in `b`."""
        if len(self) == len(self.points):
            return self.from_squares(self.points.squares(a, b))
        groups, values = self.groups(), np.empty(len(a))
        starts, counts = groups.starts, groups.sizes
        capped = np.minimum(counts, LARGE_BLOCK)  # so that the product fits in 32 bits
        pairs = capped[a] * capped[b]
        small = np.flatnonzero(pairs < LARGE_BLOCK)
        for batch in (small[some] for some in batches(pairs[small], 100_000)):
            one, other = a[batch], b[batch]
            repeats = np.repeat(counts[other], counts[one])
            i = np.repeat(spans(starts[one], counts[one]), repeats)
            j = spans(np.repeat(starts[other], counts[one]), repeats)
            distances = self.from_squares(self.points.squares(groups.items[i], groups.items[j]))
            weights = groups.weights[i] * groups.weights[j]
            values[batch] = fold_runs(distances[None], weights, pairs[batch], self.fold)[0]
        anchors = self.points.anchors.take(groups.items, axis=0)

        def block(rows: slice, columns: slice) -> Floats:
            return self.from_squares(cdist(anchors[rows], anchors[columns], "sqeuclidean"))

        folding, large = Folding(block, groups, groups, self.fold), pairs >= LARGE_BLOCK
        values[large] = list(map(folding.cell, a[large], b[large]))
        return values


class Means(Members):
    """Average and weighted linkage under cosine or correlation, where a cluster's mean will do.

    The mean squared distance across two clusters is that between their means plus each one's
    variance. So a union becomes a single point, and no member is measured again.
    """

    spreads: Floats

    def __init__(self, points: Centres, from_squares: FromSquares, linkage: Linkage) -> None:
        super().__init__(points, from_squares, linkage)
        self.spreads = np.zeros(len(points))

    def _regroup(self, owners: Ints, shares: Floats) -> Ints:
        stays = owners == np.arange(len(self))
        numbers, groups = super()._regroup(owners, shares), self.groups()
        unions = np.flatnonzero(groups.sizes > 1)
        old, parts = self.points.anchors, groups.pick(unions)
        means, spreads = old[stays], self.spreads[stays]
        if len(unions):
            means[unions] = parts.centres(old)
            moves = squared_norms(old[parts.items] - means[numbers[parts.items]])
            around = self.spreads[parts.items] + self.from_squares(moves)
            spreads[unions] = parts.means(around[:, None])[:, 0]
        self.points, self.spreads = Centres(means, None, self.sizes, self.items), spreads
        self._labels, self._weights = np.arange(len(self)), np.ones(len(self))
        return numbers

    def linkage_of(self, a: Ints, b: Ints) -> Floats:
        return super().linkage_of(a, b) + self.spreads[a] + self.spreads[b]
