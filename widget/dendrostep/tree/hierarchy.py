"""The shape of a tree, as arrays indexed by node. Nothing here recurses."""

from functools import cached_property

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.engine import Groups, Pieces, spans

PIECES = 256
"""A large tree caches the proximities between its top clusters, or pieces: this many."""
BATCH = 16_384


class Hierarchy:
    """Items are nodes 0..n-1, and merge i, counted from the bottom, makes node n + i."""

    def __init__(self, children: Ints) -> None:
        self.n = n = len(children) + 1
        self.sizes: Ints = np.append(np.ones(n, np.intp), np.zeros(n - 1, np.intp))
        self.firsts: Ints = np.arange(2 * n - 1)
        """The input row of each node's first member."""
        for start in range(0, n - 1, BATCH):
            self._fill_sizes(np.arange(start, min(start + BATCH, n - 1)), children)
        swapped = self.firsts[children[:, 0]] > self.firsts[children[:, 1]]
        self.children: Ints = np.where(swapped[:, None], children[:, ::-1], children)
        """The two nodes of each merge, the one with the earlier first member on the left."""
        self.root = 2 * n - 2
        self.parents: Ints = np.full(2 * n - 1, self.root + 1)
        self.parents[self.children] = np.arange(n, 2 * n - 1)[:, None]
        self._pieces: dict[bool, Pieces] = {}

    def _fill_sizes(self, merges: Ints, children: Ints) -> None:
        """Fill in `sizes` and `firsts`: in bulk while many merges are ready, then one by one."""
        while True:
            a, b = children[merges].T
            ready = (self.sizes[a] > 0) & (self.sizes[b] > 0)
            if np.count_nonzero(ready) < 32 + len(merges) // 16:
                break
            a, b, nodes, merges = a[ready], b[ready], self.n + merges[ready], merges[~ready]
            self.sizes[nodes] = self.sizes[a] + self.sizes[b]
            self.firsts[nodes] = np.minimum(self.firsts[a], self.firsts[b])
        sizes, firsts = self.sizes.data, self.firsts.data
        for node, i, j in zip((self.n + merges).tolist(), a.tolist(), b.tolist(), strict=True):
            sizes[node] = sizes[i] + sizes[j]
            firsts[node] = firsts[i] if firsts[i] < firsts[j] else firsts[j]

    def parts(self, node: int) -> tuple[int, int]:
        left, right = self.children[node - self.n].tolist()
        return left, right

    def _sum_to_root(self, amounts: Ints) -> Ints:
        """For each node, its amount plus those of its ancestors, by pointer jumping."""
        n = self.n
        totals = np.append(amounts[n:], 0)
        above = np.append(self.parents[n:] - n, n - 1)
        while above.min() < n - 1:
            totals += totals[above]
            above = above[above]
        return np.append(amounts[:n] + totals[self.parents[:n] - n], totals[:-1])

    @cached_property
    def starts(self) -> Ints:
        """Where each node's leaves begin in the dendrogram's left-to-right order."""
        skipped = np.zeros(self.root + 1, np.intp)
        skipped[self.children[:, 1]] = self.sizes[self.children[:, 0]]
        return self._sum_to_root(skipped)

    @cached_property
    def depths(self) -> Ints:
        return self._sum_to_root(np.ones(self.root + 1, np.intp)) - 1

    @cached_property
    def leaf_order(self) -> Ints:
        """The items, left to right."""
        order = np.empty(self.n, np.intp)
        order[self.starts[: self.n]] = np.arange(self.n)
        return order

    def members(self, node: int) -> Ints:
        """The input rows under a node, ascending."""
        return np.sort(self.leaf_order[self.starts[node] : self.starts[node] + self.sizes[node]])

    def clusters(self, k: int) -> Ints:
        """The nodes that stand when there are k clusters, ordered by first member."""
        made = 2 * self.n - k
        below = self.children[made - self.n :].ravel()
        nodes = below[below < made] if k > 1 else np.array([self.root])
        return nodes[np.argsort(self.firsts[nodes])]

    def assignment(self, nodes: Ints) -> Ints:
        """For each item, the position in `nodes` of its cluster. The nodes must cover the items."""
        left_to_right = np.argsort(self.starts[nodes])
        return np.repeat(left_to_right, self.sizes[nodes][left_to_right])[self.starts[: self.n]]

    def groups(self, nodes: Ints, equal_halves: bool = False) -> Groups:
        """The members of some nodes, weighted equally or by halving at each merge."""
        groups = self._members(nodes, equal_halves)
        if self.n <= PIECES or (self.parents[nodes] < 2 * self.n - PIECES).any():
            return groups
        numbers, top = self._top
        if equal_halves not in self._pieces:
            self._pieces[equal_halves] = Pieces(self._members(numbers[:PIECES], equal_halves))
        unions = top._members(np.searchsorted(numbers, nodes), equal_halves)
        if not equal_halves:
            shares = self.sizes[numbers[unions.items]] / np.repeat(groups.sizes, unions.sizes)
            unions = unions._replace(weights=shares)
        return groups._replace(in_pieces=(self._pieces[equal_halves], unions))

    def _members(self, nodes: Ints, equal_halves: bool) -> Groups:
        sizes = self.sizes[nodes]
        items = self.leaf_order[spans(self.starts[nodes], sizes)]
        if equal_halves:
            weights = np.ldexp(1.0, np.repeat(self.depths[nodes], sizes) - self.depths[items])
        else:
            weights = np.repeat(1 / sizes, sizes)
        return Groups(items, weights, sizes)

    @cached_property
    def _top(self) -> tuple[Ints, "Hierarchy"]:
        """The nodes from the pieces up, and the small tree that they form."""
        children = self.children[self.n - PIECES :]
        numbers = np.union1d(children, [self.root])
        return numbers, Hierarchy(np.searchsorted(numbers, children))
