"""One step, as the viewer has asked to see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.scene.pens import GREY
from dendrostep.scene.scatter.placement import Placement
from dendrostep.scene.sizes import Arrangement, Size, arrange
from dendrostep.scene.tree_view import TreeView

DECOY_STEPS = 40
"""In Predict, the decoys are pairs that merge within this many steps."""


@dataclass(frozen=True)
class Focus:
    """All that a scene depends on besides the tree and the step."""

    selected: tuple[int, ...] = ()
    """One node, or the two of a matrix cell."""
    chosen: tuple[int, ...] = ()
    """The one or two nodes that were clicked, which may lie inside the selected clusters."""
    close_up: tuple[int, ...] = ()
    """The two items around which the viewer has moved a large matrix's close-up."""
    predict: bool = False
    """Whether to hide what happens next."""
    cut: bool = False
    edit: bool = False
    cut_height: float | None = None
    """Where the cut line was dropped. Without it, the line lies midway between two merges."""
    moves: int = 0
    """How far the next step is opened: the splinter group's moves, or a merge's new cells."""
    message: str = ""
    """A reply to the viewer's last action."""
    is_live: bool = False
    """Whether the viewer can click and drag, as in the widget and not on a slide."""

    def on_arrival(self) -> "Focus":
        """What lasts from one step to another: the modes."""
        return Focus(predict=self.predict, cut=self.cut, edit=self.edit, is_live=self.is_live)


class StepView:
    def __init__(
        self, tree_view: TreeView, number: int, focus: Focus, size: Size | Arrangement | None = None
    ) -> None:
        self.tree_view, self.focus = tree_view, focus
        self.arrangement = arrange(tree_view.tree, size)
        self.sizes = self.arrangement.panels
        self.tree, self.hierarchy = tree_view.tree, tree_view.tree.hierarchy
        self.step = tree_view.step(number).under_cut if focus.cut else tree_view.step(number)
        self.is_last = number == tree_view.steps[-1]
        """The last that can be shown. A large divisive tree has more splits after it."""
        self.is_question = focus.predict and not self.is_last
        """Whether the viewer is to guess the next step, which nothing may then give away."""
        hidden = focus.predict or focus.cut or self.is_last
        self.next_node = None if hidden else self.step.next_node
        """The next merge or split, if it is to be pointed out."""
        self.pair = None if hidden else self.step.pair_nodes
        self.is_opened = bool(focus.moves and self.pair) and not self.tree.is_divisive
        """Whether the matrix shows how the next merge's row is worked out."""
        self.moves = self.step.moves[: focus.moves] if focus.moves and self.pair else ()
        """The splinter group's moves so far."""
        self.moving = tuple(move.item for move in self.moves[-1:])
        self.tied_items = tuple(self.moves[-1].tied) if self.moves else ()
        """The item that made the latest move, and those that could as well have made it."""
        self.left_to_right = self.step.nodes[np.argsort(self.hierarchy.starts[self.step.nodes])]
        """The clusters in the finished dendrogram's order."""

    @property
    def placement(self) -> Placement:
        return self.tree_view.placement(self.sizes["scatter"])

    @cached_property
    def starts(self) -> Ints:
        """Where each node's leaves begin, in the order to draw them.

        The finished tree's order would answer a question, since it puts the next pair side by side
        and a splinter group together. So in Predict, whatever is still to come is in input order.
        """
        hierarchy, nodes = self.hierarchy, self.step.nodes
        if not self.is_question:
            return hierarchy.starts
        if self.tree.is_divisive:
            starts, items = hierarchy.starts.copy(), np.arange(hierarchy.n)
            starts[np.argsort(self.place_of(items), kind="stable")] = items
            return starts
        shifts = np.zeros(hierarchy.root + 1, np.intp)
        sizes = hierarchy.sizes[nodes]
        shifts[nodes] = np.cumsum(sizes) - sizes - hierarchy.starts[nodes]
        return hierarchy.starts + shifts[self.cluster_of(np.arange(hierarchy.root + 1))]

    def in_order(self, nodes: Any) -> Ints:
        """Nodes that share no item, as they are drawn from left to right."""
        nodes = np.asarray(nodes, np.intp)
        return nodes[np.argsort(self.starts[nodes])]

    @property
    def ties(self) -> Ints:
        return self.step.tie_nodes if self.pair else np.empty((0, 2), np.intp)

    def share_items(self, some: Any, others: Any) -> Any:
        """Whether nodes have an item in common, which means that one holds the other."""
        starts, sizes = self.hierarchy.starts, self.hierarchy.sizes
        lead = starts[some] - starts[others]
        return (-sizes[some] < lead) & (lead < sizes[others])

    def place_of(self, nodes: Any) -> Any:
        """The position in `left_to_right` of the cluster that holds each node's first leaf."""
        starts = self.hierarchy.starts
        return np.searchsorted(starts[self.left_to_right], starts[nodes], side="right") - 1

    def cluster_of(self, nodes: Any) -> Any:
        return self.left_to_right[self.place_of(nodes)]

    @cached_property
    def colours(self) -> Ints:
        """The colour of each cluster in `left_to_right`. A comparison sets its own."""
        known = self.tree_view.colours
        return np.array([known.get(node, GREY) for node in self.left_to_right.tolist()])

    def colour_of(self, nodes: Any) -> Any:
        return self.colours[self.place_of(nodes)]

    def clusters_near_next(self, count: int) -> Ints:
        """The clusters of the next merge or split, and their neighbours in the dendrogram.

        A question hides them among decoys instead. Either way they come in the order to draw them.
        """
        if self.is_question:
            return self.in_order(self.candidates[:count])
        node = self.step.next_node or self.step.last_node or 0
        first = self.place_of(node) - (count - 2) // 2
        first = max(0, min(first, self.step.k - count))
        return self.left_to_right[first : first + count]

    @cached_property
    def candidates(self) -> list[int]:
        """The answer to a question, then decoys. Every panel shows the first few of these."""
        step, hierarchy = self.step, self.hierarchy
        assert step.next_node is not None
        chance = np.random.default_rng(step.number)
        others = chance.permutation(step.nodes)[: 2 * DECOY_STEPS]
        if self.tree.is_divisive:
            return list(dict.fromkeys([step.next_node, *others.tolist()]))
        pairs = hierarchy.children[step.number : step.number + DECOY_STEPS]
        rivals = chance.permutation(pairs[1:][step.is_formed(pairs[1:]).all(axis=1)])
        return list(dict.fromkeys(np.concatenate([pairs[0], rivals.ravel(), others]).tolist()))
