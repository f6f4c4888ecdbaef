"""Where two items meet in the tree."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from dendrostep.tree.tree import Tree


class Meeting(NamedTuple):
    node: int
    """The smallest cluster that holds both."""
    step: int
    """The first step at which they are together or, top down, apart."""
    height: float


def meeting(tree: "Tree", one: int, other: int) -> Meeting:
    """Where two different nodes meet.

    >>> import dendrostep as ds
    >>> meeting(ds.cluster([0, 2, 7], "single"), 0, 2)
    Meeting(node=4, step=2, height=5.0)
    """
    hierarchy, n = tree.hierarchy, len(tree.data)
    starts, ends = hierarchy.starts, hierarchy.starts + hierarchy.sizes
    holds_both = (starts <= starts[[one, other]].min()) & (ends >= ends[[one, other]].max())
    node = int(holds_both.argmax())  # a cluster is numbered before those that hold it
    step = hierarchy.root + 1 - node if tree.is_divisive else node - n + 1
    return Meeting(node, step, tree.data.in_own_units(float(tree.merges.heights[node - n])))
