"""What it means to follow someone else's steps under a rule."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from dendrostep.tree import Tree

Group = frozenset[int]
"""A cluster, as input rows."""
Pair = tuple[Group, Group]
Solution = list[tuple[Pair, float]]
Cells = dict[Pair, float]
"""A matrix of dissimilarities, with a cell for each two standing clusters, `in_order`."""


class Turn(NamedTuple):
    """What a rule makes of one step."""

    allowed: bool
    """Whether the rule could take this pair, ties broken in its favour."""
    height: float
    """The height that the rule would write for this pair."""
    own_pair: Pair
    """The pair that the rule would take, left to itself."""
    own_height: float
    cells: Cells = {}
    """The matrix that a merge was chosen from."""


class Rule(Protocol):
    """A way to build a tree, right or mistaken."""

    def follow(self, pairs: Sequence[Pair]) -> Iterator[Turn]:
        """Take these pairs in turn, allowed or not. Each must be made of standing clusters."""


def unchanged(value: float) -> float:
    return value


def in_order(a: Group, b: Group) -> Pair:
    return (a, b) if min(a) < min(b) else (b, a)


def group_of(tree: Tree, node: int) -> Group:
    return frozenset(tree.hierarchy.members(node).tolist())


def pairs_of(tree: Tree) -> list[Pair]:
    """The tree's own steps."""
    nodes = tree.hierarchy.children[::-1] if tree.is_divisive else tree.hierarchy.children
    return [in_order(group_of(tree, a), group_of(tree, b)) for a, b in nodes.tolist()]
