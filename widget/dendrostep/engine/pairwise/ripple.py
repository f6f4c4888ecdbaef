"""Pairs that can merge now although they are each other's nearest only after some others have.

Where gaps grow along a line, each pair waits for the one before it, and a round finds just one.
So guess the pairs from the shortest edge up, then check that no guess was overtaken by a union.
"""

import numpy as np

from dendrostep.arrays import Bools
from dendrostep.engine.pairwise.members import Members
from dendrostep.engine.search.graphs import Edges

FREE = -1


def ripple(edges: Edges, exact: Bools, members: Members) -> Edges:
    """Disjoint pairs that all merge sooner or later. An edge that is not exact holds a floor."""
    order = np.argsort(edges.lengths)
    edges, exact = edges.pick(order), exact[order]
    pair_of = [FREE] * len(members)
    waits = []  # a cluster that is still free, and a nearer one that has been paired off
    for edge, (a, b) in enumerate(zip(edges.a.data, edges.b.data, strict=True)):
        if pair_of[a] == FREE:
            if pair_of[b] == FREE:
                pair_of[a] = pair_of[b] = edge
            else:
                waits.append((a, b))
        elif pair_of[b] == FREE:
            waits.append((b, a))

    pairs = np.array(pair_of)
    is_sound = exact & (pairs[edges.a] == np.arange(len(exact)))
    waiting, taken = np.array(waits, np.intp).reshape(-1, 2).T
    waiting, taken = waiting[pairs[waiting] != FREE], taken[pairs[waiting] != FREE]
    later, earlier = pairs[waiting], pairs[taken]
    one, other, heights = edges.pick(earlier)
    to_parts = members.linkage_of(one, waiting), members.linkage_of(other, waiting)
    to_union = members.linkage.merged(*to_parts, heights, *members.sizes[[one, other, waiting]])
    is_sound[later[to_union < edges.lengths[later]]] = False
    sound = is_sound.tolist()
    for pair, awaited in zip(later.data, earlier.data, strict=True):
        sound[pair] &= sound[awaited]
    return edges.pick(np.array(sound, bool))
