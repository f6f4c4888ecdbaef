"""One moment of the algorithm."""

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from dendrostep.arrays import Bools, Floats, Ints
from dendrostep.data import Points
from dendrostep.engine import (
    Divisive,
    Groups,
    Linkage,
    Merges,
    Move,
    between,
    branch,
    extreme_pair,
    splinter_moves,
)
from dendrostep.errors import InputError
from dendrostep.memory import require_memory

if TYPE_CHECKING:
    from dendrostep.tree.tree import Tree

Cluster = tuple[Hashable, ...]


class State:
    """The clusters after some merges (or splits), and what happens next, in node numbers.

    Labels can repeat, so the package works with these. `Step` is the users' view, in labels.
    """

    def __init__(self, tree: "Tree", number: int) -> None:
        self.tree = tree
        self.number = number
        n = len(tree.data)
        self.k = number + 1 if tree.is_divisive else n - number
        below, above = 2 * n - self.k - 1, 2 * n - self.k
        upcoming, latest = (below, above) if tree.is_divisive else (above, below)
        self.next_node = upcoming if number < n - 1 else None
        """The node that the next merge makes, or the next split undoes."""
        self.last_node = latest if number > 0 else None
        self._diameters: dict[int, tuple[int, int]] = {}

    @cached_property
    def nodes(self) -> Ints:
        return self.tree.hierarchy.clusters(self.k)

    @property
    def pair_nodes(self) -> tuple[int, int] | None:
        return None if self.next_node is None else self.tree.hierarchy.parts(self.next_node)

    def labels_of(self, node: int) -> Cluster:
        labels = self.tree.data.labels
        return tuple(labels[row] for row in self.tree.hierarchy.members(node).tolist())

    @property
    def height(self) -> float | None:
        """The pair's proximity, or the diameter of the cluster that splits next."""
        return None if self.next_node is None else self.height_of(self.next_node)

    def height_of(self, node: int) -> float:
        data = self.tree.data
        return data.in_own_units(float(self.tree.merges.heights[node - len(data)]))

    def is_formed(self, nodes: Ints) -> Bools:
        """Which nodes are clusters of this step or parts of them, and not links above."""
        return nodes < 2 * len(self.tree.data) - self.k

    @property
    def has_cut_line(self) -> bool:
        """Whether a horizontal line leaves these clusters. A tie or an inversion can prevent it."""
        heights = self.tree.merges.heights
        made = len(heights) + 1 - self.k
        if made in (0, len(heights)):
            return True
        return bool(heights[made:].min() > self.tree.tolerance.above(heights[:made].max()))

    def dissimilarities(self, rows: Ints, columns: Ints) -> Floats:
        """Between nodes, by the tree's linkage; for a divisive tree, between items."""
        tree = self.tree
        if isinstance(tree.rule, Divisive):
            return tree.data.block(rows, columns)
        return between(tree.data, tree.rule, self._groups(rows), self._groups(columns))

    def proximity(self, a: int, b: int) -> float:
        value = self.dissimilarities(np.array([a]), np.array([b])).item()
        return self.tree.data.in_own_units(value)

    def centre(self, node: int, coordinates: Floats | None = None) -> Floats:
        """A cluster's centre as the linkage sees it, by default in the data's own coordinates."""
        if coordinates is None:
            assert isinstance(self.tree.data, Points)
            coordinates = self.tree.data.coordinates
        return self._groups(np.array([node])).centres(coordinates)[0]

    def _groups(self, nodes: Ints) -> Groups:
        rule = self.tree.rule
        return self.tree.hierarchy.groups(nodes, isinstance(rule, Linkage) and rule.equal_halves)

    def diameter_ends(self, node: int) -> tuple[int, int]:
        """The two items of a cluster that are farthest apart."""
        if node not in self._diameters:
            members = self.tree.hierarchy.members(node)
            a, b = sorted(extreme_pair(self.tree.data, members, members, farthest=True)[1:])
            self._diameters[node] = a, b
        return self._diameters[node]

    def moves_of(self, node: int) -> tuple[Move, ...]:
        members = self.tree.hierarchy.members(node)
        return tuple(splinter_moves(self.tree.data, members, self.tree.tolerance))

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """How the splinter group of the next split forms. Empty unless the tree is divisive."""
        if self.next_node is None or not self.tree.is_divisive:
            return ()
        return self.moves_of(self.next_node)

    @property
    def matrix_nodes(self) -> Ints:
        """The matrix's rows: the clusters, or for a divisive tree the items, grouped by cluster."""
        if not self.tree.is_divisive:
            return self.nodes
        return np.argsort(self.tree.hierarchy.assignment(self.nodes), kind="stable")

    def proximities(self, nodes: Ints) -> Floats:
        """The square matrix of some of `matrix_nodes`, in the data's own units."""
        data = self.tree.data
        require_memory(
            3 * 8 * len(nodes) ** 2,
            f"The {len(nodes):,} x {len(nodes):,} matrix of step {self.number:,}",
            "The step's clusters, pair and height need no matrix."
            + ("" if self.tree.is_divisive else " A later step has a smaller one."),
        )
        upper = np.triu(self.dissimilarities(nodes, nodes), 1)
        values = data.in_own_units(upper + upper.T)
        np.fill_diagonal(values, data.ceiling)
        return values

    @cached_property
    def tie_nodes(self) -> Ints:
        """A row for each other pair that is as close, or each other cluster as wide."""
        if self.next_node is None:
            return np.empty((0, 2), np.intp)
        tree, nodes = self.tree, self.nodes
        heights = tree.merges.heights
        merge = self.next_node - len(tree.data)
        if tree.is_divisive:
            others = nodes[(nodes >= len(tree.data)) & (nodes != self.next_node)] - len(tree.data)
            as_wide = heights[others] >= tree.tolerance.below(heights[merge])
            return tree.hierarchy.children[others[as_wide]]
        limit = tree.tolerance.above(heights[merge])
        pair = tree.hierarchy.children[merge]
        # A tied pair that shares no cluster with this one would still be there a step later.
        anywhere = merge + 1 < len(heights) and heights[merge + 1] <= limit
        if anywhere:
            values = tree.data.in_own_units(self.proximities(nodes))
            ties = nodes[np.argwhere(np.triu(values <= limit, 1))]
        else:
            others = nodes[~np.isin(nodes, pair)]
            if len(others) == 0:
                return np.empty((0, 2), np.intp)
            sides, found = np.nonzero(self.dissimilarities(pair, others) <= limit)
            ties = np.column_stack([pair[sides], others[found]])
        firsts = tree.hierarchy.firsts[ties]
        ties = np.take_along_axis(ties, firsts.argsort(axis=1), axis=1)
        ties = ties[np.lexsort(np.sort(firsts, axis=1).T[::-1])]
        return ties[(ties != pair).any(axis=1)]

    @property
    def options(self) -> Ints:
        """The next pair, then those tied with it."""
        return np.vstack([self.pair_nodes, self.tie_nodes]) if self.pair_nodes else self.tie_nodes

    def find(self, cluster: Any, among: Ints | None = None) -> int:
        """The node for a cluster given by its name, one of its labels, or a list of them."""
        nodes = (self.nodes if among is None else among).tolist()
        given = list(cluster) if isinstance(cluster, list | tuple | set | frozenset) else [cluster]
        found = [node for node in nodes if [self.tree.names[node]] == given]
        found = found or [
            node
            for node in nodes
            if given and set(map(str, given)) <= set(map(str, self.labels_of(node)))
        ]
        if len(found) != 1:
            names = ", ".join(self.tree.names[node] for node in (found or nodes)[:12])
            problem = "could be any of" if found else "is not one of"
            raise InputError(f"At step {self.number}, {cluster!r} {problem} these: {names}.")
        return found[0]

    def find_tie(self, pair: Any) -> tuple[int, int]:
        """The nodes of a pair given by the user, which must be as close as the next pair."""
        if self.pair_nodes is None:
            raise InputError(f"Step {self.number} is the last: there is nothing left to choose.")
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise InputError(f"Give the pair as two clusters, such as ('B', 'C'), not {pair!r}.")
        options = self.options
        among = options.ravel() if self.tree.is_divisive else None
        a, b = (self.find(side, among) for side in pair)
        for left, right in options.tolist():
            if {left, right} == {a, b}:
                return left, right
        names = self.tree.names
        choices = "; ".join(f"{names[a]} and {names[b]}" for a, b in options[:8].tolist())
        raise InputError(
            f"{names[a]} and {names[b]} are not tied for next at step {self.number}. "
            f"The choice is: {choices}."
        )

    def branch(self, pair: tuple[int, int]) -> Merges:
        """The merges of the tree that agrees with this one so far, and then takes a tied pair."""
        tree, hierarchy = self.tree, self.tree.hierarchy
        if not isinstance(tree.rule, Divisive):
            groups = self._groups(self.nodes)
            return branch(tree.data, tree.rule, tree.merges, self.nodes, groups, pair)
        # Splits of different clusters do not affect each other: only their order changes.
        n, node = len(tree.data), int(hierarchy.parents[pair[0]])
        order = np.insert(np.delete(np.arange(2 * n - 1), node), 2 * n - self.k - 1, node)
        children = np.argsort(order)[hierarchy.children[order[n:] - n]]
        return Merges(children, tree.merges.heights)
