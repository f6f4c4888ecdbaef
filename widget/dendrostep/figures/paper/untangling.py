"""Turn trees at their links, so that few lines cross between two of the same items."""

from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.tree import Hierarchy


class Orders(NamedTuple):
    """Each tree's own rows, from top to bottom."""

    left: Ints
    right: Ints
    crossings: int


def untangled(left: Hierarchy, right: Hierarchy, partners: Ints, turn_both: bool) -> Orders:
    """`partners` has the left tree's row for each of the right tree's.

    The best turning of both is NP-hard to find. So each is turned to suit the other for as long as
    that helps, once starting from either tree's own order.
    """

    def facing(order: Ints) -> Orders:
        return Orders(order, *untangle(right, np.argsort(order)[partners]))

    def turned_to(order: Ints) -> Ints:
        return untangle(left, np.argsort(partners[order]))[0]

    def settled(orders: Orders) -> Orders:
        while (better := facing(turned_to(orders.right))).crossings < orders.crossings:
            orders = better
        return orders

    if not turn_both:
        return facing(left.leaf_order)
    starts = (left.leaf_order, turned_to(right.leaf_order))
    return min((settled(facing(start)) for start in starts), key=lambda orders: orders.crossings)


def untangle(hierarchy: Hierarchy, places: Ints) -> tuple[Ints, int]:
    """The order of a tree's items with the fewest lines crossing to `places`, and that number.

    Turning a link changes only the crossings between its two parts, so each is decided alone.
    """
    n, crossings = hierarchy.n, 0
    below = dict(enumerate(places[:, None]))
    children = hierarchy.children.tolist()
    for node, parts in enumerate(children, n):
        first, second = below.pop(parts[0]), below.pop(parts[1])
        crossed = len(first) * len(second) - int(first.searchsorted(second).sum())
        if (turned := len(first) * len(second) - crossed) < crossed:
            parts.reverse()
        crossings += min(crossed, turned)
        below[node] = np.sort(np.concatenate([first, second]), kind="stable")
    order, unopened = [], [hierarchy.root]
    while unopened:
        if (node := unopened.pop()) < n:
            order.append(node)
        else:
            unopened += reversed(children[node - n])
    return np.array(order), crossings
