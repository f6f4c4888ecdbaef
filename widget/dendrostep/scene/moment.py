"""One step, as the viewer has asked to see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.engine import Move
from dendrostep.scene.pens import GREY
from dendrostep.scene.stage import Stage


@dataclass(frozen=True)
class Focus:
    """All that a scene depends on besides the tree and the step."""

    selected: tuple[int, ...] = ()
    """One node, or the two of a matrix cell."""
    predict: bool = False
    """Whether to hide what happens next."""
    cut: bool = False
    edit: bool = False
    cut_height: float | None = None
    """Where the cut line was dropped. Without it, the line lies midway between two merges."""
    moves: int = 0
    """How many of the splinter group's moves are shown."""
    message: str = ""
    """A reply to the viewer's last action."""
    is_live: bool = False
    """Whether the viewer can click and drag, as in the widget and not on a slide."""

    def on_arrival(self) -> "Focus":
        """What lasts from one step to another: the modes."""
        return Focus(predict=self.predict, cut=self.cut, edit=self.edit, is_live=self.is_live)


class Moment:
    def __init__(self, stage: Stage, number: int, focus: Focus) -> None:
        self.stage, self.focus = stage, focus
        self.tree, self.hierarchy = stage.tree, stage.tree.hierarchy
        self.step = stage.step(number)
        self.is_last = number == stage.steps[-1]
        """A large divisive tree has more splits to come, but they cannot be stepped to."""
        hidden = focus.predict or focus.cut or self.is_last
        self.next_node = None if hidden else self.step.next_node
        """The next merge or split, if it is to be pointed out."""
        self.pair = None if hidden else self.step.pair_nodes
        self.left_to_right = self.step.nodes[np.argsort(self.hierarchy.starts[self.step.nodes])]
        """The clusters in the dendrogram's order."""

    @cached_property
    def ties(self) -> Ints:
        if self.pair is None:
            return np.empty((0, 2), np.intp)
        return self.step.tie_nodes

    @property
    def moves(self) -> tuple[Move, ...]:
        return self.step.moves[: self.focus.moves] if self.focus.moves and self.pair else ()

    def place_of(self, nodes: Any) -> Any:
        """The position in `left_to_right` of the cluster that holds each node's first leaf."""
        starts = self.hierarchy.starts
        return np.searchsorted(starts[self.left_to_right], starts[nodes], side="right") - 1

    def cluster_of(self, nodes: Any) -> Any:
        return self.left_to_right[self.place_of(nodes)]

    @cached_property
    def colours(self) -> Ints:
        """The colour of each cluster in `left_to_right`."""
        known = self.stage.colours
        return np.array([known.get(node, GREY) for node in self.left_to_right.tolist()])

    def colour_of(self, nodes: Any) -> Any:
        return self.colours[self.place_of(nodes)]

    def around_the_action(self, count: int) -> Ints:
        """The clusters of the next merge or split, and their neighbours in the dendrogram."""
        node = self.step.next_node or self.step.last_node or 0
        first = self.place_of(node) - (count - 2) // 2
        first = max(0, min(first, self.step.k - count))
        return self.left_to_right[first : first + count]
