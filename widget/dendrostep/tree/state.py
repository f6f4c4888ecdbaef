"""One step of the algorithm, in node numbers."""

from collections.abc import Hashable
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from dendrostep.arrays import Bools, Floats, Ints
from dendrostep.data import Points
from dendrostep.engine import (
    ChosenSplits,
    Divisive,
    Groups,
    Linkage,
    Merges,
    Move,
    Splinter,
    between,
    extreme_pair,
    splinter_moves,
)
from dendrostep.memory import require_memory
from dendrostep.tree import lookup, ties
from dendrostep.tree.explain.digits import digits_against
from dendrostep.tree.explain.names import Names
from dendrostep.wording import number as as_text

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

    # The clusters

    @cached_property
    def names(self) -> Names:
        return self.tree.names

    @cached_property
    def under_cut(self) -> "State":
        """The same step, with its clusters named by the numbers that `tree.cut` gives them."""
        state = copy(self)
        state.names = self.tree.names.under_cut(self.nodes)
        return state

    @cached_property
    def nodes(self) -> Ints:
        return self.tree.hierarchy.clusters(self.k)

    @property
    def pair_nodes(self) -> tuple[int, int] | None:
        return None if self.next_node is None else self.tree.hierarchy.parts(self.next_node)

    def labels_of(self, node: int) -> Cluster:
        return self.labels_at(self.tree.hierarchy.members(node))

    def labels_at(self, rows: Ints) -> Cluster:
        labels = self.tree.data.labels
        return tuple(labels[row] for row in rows.tolist())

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

    def find(self, cluster: Any, among: Ints | None = None) -> int:
        """The node for a cluster given by its name, one of its labels, or a list of them."""
        return lookup.find_cluster(self, cluster, self.nodes if among is None else among)

    # The proximities

    def dissimilarities(self, rows: Ints, columns: Ints) -> Floats:
        """Between nodes, by the tree's linkage; for a divisive tree, between items."""
        tree = self.tree
        if isinstance(tree.rule, Divisive):
            return tree.data.block(rows, columns)
        return between(tree.data, tree.rule, self.groups(rows), self.groups(columns))

    def proximity(self, a: int, b: int) -> float:
        value = self.dissimilarities(np.array([a]), np.array([b])).item()
        return self.tree.data.in_own_units(value)

    def centre(self, node: int, coordinates: Floats | None = None) -> Floats:
        """A cluster's centre as the linkage sees it, by default in the data's own coordinates."""
        if coordinates is None:
            assert isinstance(self.tree.data, Points)
            coordinates = self.tree.data.coordinates
        return self.groups(np.array([node])).centres(coordinates)[0]

    def groups(self, nodes: Ints) -> Groups:
        rule = self.tree.rule
        return self.tree.hierarchy.groups(nodes, isinstance(rule, Linkage) and rule.equal_halves)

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
    def pair_rows(self) -> tuple[Ints, Floats]:
        """The other clusters, and the next pair's two rows of the matrix, in the data's units."""
        pair = np.array(self.pair_nodes)
        others = self.nodes[(self.nodes != pair[0]) & (self.nodes != pair[1])]
        if len(others) == 0:
            return others, np.empty((2, 0))
        return others, self.tree.data.in_own_units(self.dissimilarities(pair, others))

    @cached_property
    def digits(self) -> int:
        """The significant digits that tell the deciding value from its runner-up.

        The runner-up is in the next pair's rows of the matrix, or is the height of a later step.
        """
        if self.next_node is None:
            return 1
        later = self.tree.heights[self.number + 1 :]
        rivals = later if self.tree.is_divisive else np.append(later, self.pair_rows[1])
        return digits_against(self, rivals)

    def text(self, value: float) -> str:
        """A proximity as this step's sentences print it."""
        return as_text(value, at_least=max(self.digits, digits_against(self, value)))

    # The moves of a split

    def diameter_ends(self, node: int) -> tuple[int, int]:
        """The two items of a cluster that are farthest apart."""
        if node not in self._diameters:
            members = self.tree.hierarchy.members(node)
            a, b = sorted(extreme_pair(self.tree.data, members, members, farthest=True)[1:])
            self._diameters[node] = a, b
        return self._diameters[node]

    def splinter_of(self, node: int) -> Splinter:
        """The choices that this tree made at the ties in a cluster's split."""
        merges, hierarchy = self.tree.merges, self.tree.hierarchy
        chosen = merges.chosen if isinstance(merges, ChosenSplits) else ()
        number = hierarchy.root - node
        return chosen[number] if number < len(chosen) else Splinter(int(hierarchy.firsts[node]))

    def moves_of(self, node: int) -> tuple[Move, ...]:
        members, order = self.tree.hierarchy.members(node), self.splinter_of(node).order
        return tuple(splinter_moves(self.tree.data, members, self.tree.tolerance, order))

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """How the splinter group of the next split forms. Empty unless the tree is divisive."""
        if self.next_node is None or not self.tree.is_divisive:
            return ()
        return self.moves_of(self.next_node)

    # Ties

    def are_tied(self, values: Floats) -> Bools:
        """Which proximities, in the data's own units, tie with the step's height."""
        if self.height is None:
            return np.zeros(np.shape(values), bool)
        data, tolerance = self.tree.data, self.tree.tolerance
        values, height = data.in_own_units(values), data.in_own_units(self.height)
        return (tolerance.below(height) <= values) & (values <= tolerance.above(height))

    def is_tied(self, a: int, b: int) -> bool:
        """Whether two clusters may merge next: they are the next pair, or as close."""
        if {a, b} == set(self.pair_nodes or ()):
            return True
        return a != b and bool(self.are_tied(np.array(self.proximity(a, b))))

    @cached_property
    def tie_nodes(self) -> Ints:
        """A row for other pairs that are as close, or for the parts of each cluster as wide.

        It is cheap at any size, so in a large matrix it may hold only some: see `has_every_tie`.
        """
        return ties.cheap_ties(self)

    @property
    def has_every_tie(self) -> bool:
        return ties.has_every_tie(self)

    @property
    def options(self) -> Ints:
        """The next pair, then `tie_nodes`."""
        return np.vstack([self.pair_nodes, self.tie_nodes]) if self.pair_nodes else self.tie_nodes

    def tied_move(self, index: int, item: int) -> Splinter:
        """The choice that sends `item`, one of `moves[index].tied`, at that move."""
        assert self.next_node is not None
        earlier = (move.item for move in self.moves[:index])
        return self.splinter_of(self.next_node)._replace(order=(*earlier, item))

    def find_tie(self, given: Any) -> ties.Choice:
        """The side of a tie that the user names. Raises if it is not one."""
        return lookup.find_choice(self, given)

    def branch(self, choice: ties.Choice) -> Merges:
        """The merges of the tree that agrees with this one so far, and then takes `choice`."""
        return ties.merges_after(self, choice)
