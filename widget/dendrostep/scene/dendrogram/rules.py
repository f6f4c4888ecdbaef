"""How many leaves a dendrogram shows, and in which colours: one rule for widgets and for `plot`."""

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.scene.colours import node_colours
from dendrostep.scene.dendrogram.branches import Branches
from dendrostep.scene.needs import MOST_WHOLE as MOST_WHOLE
from dendrostep.scene.pens import COLOURS, THEMED
from dendrostep.tree import Tree

TOP_LEAVES = 30
TRUNK = -1
"""The colour number of a link above the clusters."""


def leaves_for(n: int, k: int = 1, room: int = TOP_LEAVES) -> int:
    """How many leaves to draw of n items, so that k clusters can be told apart.

    `room` is how many names fit. All n are drawn if they fit, or are few enough to be squeezed in.

    >>> leaves_for(60), leaves_for(61), leaves_for(500, k=40), leaves_for(500, room=20)
    (60, 30, 40, 20)
    """
    return n if n <= max(MOST_WHOLE, room) else max(min(TOP_LEAVES, room), k)


def branch_colour_numbers(branches: Branches, nodes: Ints, clusters: Ints, colours: Ints) -> Ints:
    """For each node, the colour number of the one of `clusters` that holds it, or `TRUNK`."""
    starts = branches.tree.hierarchy.starts
    order = np.argsort(starts[clusters])
    holders = order[np.searchsorted(starts[clusters][order], starts[nodes], side="right") - 1]
    return np.where(nodes <= clusters[holders], colours[holders], TRUNK)


def _cut_colour_numbers(tree: Tree, k: int) -> Ints:
    known = node_colours(tree, k)
    return np.array([known[node] for node in tree.hierarchy.clusters(k).tolist()])


def cut_colours(tree: Tree, k: int) -> list[str]:
    """The colour of each cluster of `tree.cut(k=k)`, by its number, as the stepper shows it."""
    return [COLOURS[shade] for shade in _cut_colour_numbers(tree, k)]


def branch_colours(branches: Branches, k: int | None) -> list[str]:
    """The colour of each link and then of each leaf, when cut into k clusters or left whole."""
    tree, nodes = branches.tree, np.append(branches.links, branches.leaves)
    if k is None:
        return [COLOURS[0]] * len(nodes)
    shades = branch_colour_numbers(
        branches, nodes, tree.hierarchy.clusters(k), _cut_colour_numbers(tree, k)
    )
    return [THEMED["muted"] if shade == TRUNK else COLOURS[shade] for shade in shades]
