"""One step of the algorithm, in node numbers."""

from collections.abc import Hashable, Iterator
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dendrostep.arrays import Bools, Floats, Ints, strips
from dendrostep.data import Points
from dendrostep.engine import (
    Divisive,
    Groups,
    Linkage,
    Merges,
    Move,
    Splinter,
    between,
    branch,
    divide,
    extreme_pair,
    splinter_groups,
    splinter_moves,
)
from dendrostep.memory import require_memory
from dendrostep.progress import advance, progress
from dendrostep.tree.explain.digits import digits_against
from dendrostep.tree.explain.names import Names
from dendrostep.wording import number as as_text

if TYPE_CHECKING:
    from dendrostep.tree.tree import Tree

Cluster = tuple[Hashable, ...]
Choice = tuple[int, int] | Splinter
"""One side of a tie: the two nodes of a merge or a split, or a way through the moves of a split."""

FEW_CLUSTERS, FEW_ITEMS, FEW_ITEMS_IN_FEW_CLUSTERS = 30, 300, 2000
STRIP_CELLS = 4_000_000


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
    def _pair_rows(self) -> tuple[Ints, Floats]:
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
        rivals = later if self.tree.is_divisive else np.append(later, self._pair_rows[1])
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
        chosen, hierarchy = self.tree.merges.chosen, self.tree.hierarchy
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
        return self._at_height(self.tree.data.in_own_units(values))

    def _at_height(self, dissimilarities: Floats) -> Bools:
        if self.height is None:
            return np.zeros(np.shape(dissimilarities), bool)
        height, tied = self.tree.data.in_own_units(self.height), self.tree.tolerance
        return (tied.below(height) <= dissimilarities) & (dissimilarities <= tied.above(height))

    def is_tied(self, a: int, b: int) -> bool:
        """Whether two clusters may merge next: they are the next pair, or as close."""
        if {a, b} == set(self.pair_nodes or ()):
            return True
        return a != b and bool(self.are_tied(np.array(self.proximity(a, b))))

    @cached_property
    def tie_nodes(self) -> Ints:
        """A row for other pairs that are as close, or for the parts of each cluster as wide.

        It is cheap at any size. So a large matrix is not searched: it gives only the ties in the
        next pair's rows, and those among later merges. See `has_every_tie`.
        """
        children, heights = self.tree.hierarchy.children, self.tree.merges.heights
        if self.next_node is None:
            return np.empty((0, 2), np.intp)
        if self.tree.is_divisive:
            n = len(self.tree.data)
            others = self.nodes[(self.nodes >= n) & (self.nodes != self.next_node)] - n
            return children[others[self._at_height(heights[others])]]
        if self._may_tie_elsewhere and self.has_every_tie:
            return self._search_matrix()
        others, rows = self._pair_rows
        sides, found = np.nonzero(self.are_tied(rows))
        in_rows = np.column_stack([children[self.number, sides], others[found]])
        later = children[self.number + 1 :][self._at_height(heights[self.number + 1 :])]
        standing = later[self.is_formed(later).all(axis=1)]
        return self._in_reading_order(np.vstack([in_rows, standing]))

    @property
    def has_every_tie(self) -> bool:
        """Whether `tie_nodes` is complete. Even few clusters take all n² distances to search."""
        most = FEW_ITEMS_IN_FEW_CLUSTERS if self.k <= FEW_CLUSTERS else FEW_ITEMS
        return len(self.tree.data) <= most or not self._may_tie_elsewhere

    def every_tie(self) -> Ints:
        """`tie_nodes` in full, however long that takes."""
        return self.tie_nodes if self.has_every_tie else self._search_matrix()

    @property
    def _may_tie_elsewhere(self) -> bool:
        """Whether a tie might lie outside the next pair's rows. Then the merge after is as low."""
        two = self.tree.merges.heights[self.number : self.number + 2].tolist()
        is_as_low = len(two) == 2 and two[1] <= self.tree.tolerance.above(two[0])
        return is_as_low and not self.tree.is_divisive

    def _search_matrix(self) -> Ints:
        tree, nodes = self.tree, self.nodes
        is_searched = np.ones(len(nodes), bool)
        if isinstance(tree.rule, Linkage) and not tree.rule.can_invert:
            # Of two clusters that are as close, at least one merges at this height.
            merges = tree.hierarchy.parents[nodes] - len(tree.data)
            is_searched = self._at_height(tree.merges.heights[merges])
        nodes = np.append(nodes[is_searched], nodes[~is_searched])
        parts, found = strips(int(is_searched.sum()), len(nodes), STRIP_CELLS), []
        with progress("Finding ties", len(parts)):
            for part in parts:
                rows, columns = nodes[part], nodes[part.start :]
                i, j = np.nonzero(self._at_height(self.dissimilarities(rows, columns)))
                found.append(np.column_stack([rows[i], columns[j]])[i < j])
                advance()
        return self._in_reading_order(np.vstack(found))

    def _in_reading_order(self, ties: Ints) -> Ints:
        """Sort pairs as the matrix has them, and leave out the next pair itself."""
        firsts = self.tree.hierarchy.firsts[ties]
        ties = np.take_along_axis(ties, firsts.argsort(axis=1), axis=1)
        ties = ties[np.lexsort(np.sort(firsts, axis=1).T[::-1])]
        return ties[(ties != self.pair_nodes).any(axis=1)]

    @property
    def options(self) -> Ints:
        """The next pair, then `tie_nodes`."""
        return np.vstack([self.pair_nodes, self.tie_nodes]) if self.pair_nodes else self.tie_nodes

    @property
    def widest_nodes(self) -> list[int]:
        """The cluster that splits next, then those that are as wide."""
        return self.tree.hierarchy.parents[self.options[:, 0]].tolist()

    def other_splits(self) -> Iterator[tuple[tuple[Ints, Ints], Splinter]]:
        """The splits that a tie among the moves allows, beside those that the tree makes.

        Each comes as the rows of its two parts, and the choice that leads to it.
        """
        tree, hierarchy = self.tree, self.tree.hierarchy
        for node in self.widest_nodes:
            if hierarchy.sizes[node] == 2:
                continue
            members = hierarchy.members(node)
            seen = {hierarchy.members(hierarchy.parts(node)[0]).tobytes()}
            for order in splinter_groups(tree.data, members, tree.tolerance):
                has_left = np.isin(members, order)
                with_first = members[has_left == has_left[0]]
                if with_first.tobytes() not in seen:
                    seen.add(with_first.tobytes())
                    parts = with_first, members[has_left != has_left[0]]
                    yield parts, Splinter(int(members[0]), order)

    def tied_move(self, index: int, item: int) -> Splinter:
        """The choice that sends `item`, one of `moves[index].tied`, at that move."""
        assert self.next_node is not None
        earlier = (move.item for move in self.moves[:index])
        return self.splinter_of(self.next_node)._replace(order=(*earlier, item))

    def branch(self, choice: Choice) -> Merges:
        """The merges of the tree that agrees with this one so far, and then takes `choice`."""
        tree, nodes = self.tree, self.nodes
        if not isinstance(tree.rule, Divisive):
            assert not isinstance(choice, Splinter)
            return branch(tree.data, tree.rule, tree.merges, nodes, self.groups(nodes), choice)
        if not isinstance(choice, Splinter):
            choice = self.splinter_of(int(tree.hierarchy.parents[choice[0]]))
        so_far = [self.splinter_of(tree.hierarchy.root - number) for number in range(self.number)]
        with progress("Clustering (divisive)", len(tree.data) - 1):
            return divide(tree.data, [*so_far, choice])
