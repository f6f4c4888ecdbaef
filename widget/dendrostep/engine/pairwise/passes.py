"""Complete, average and weighted linkage, while more than 6,000 clusters of points are left.

A pass measures every pair of points but keeps only the closest pairs of clusters, which then merge
in rounds. Where those all crowd round a few clusters, rounds stall, and a pass picks out the
clusters with the nearest neighbours to merge on a matrix of their own.
"""

import math
from itertools import takewhile

import numpy as np

from dendrostep.engine.matrix.generic import lowest_pairs
from dendrostep.engine.merges import Forest
from dendrostep.engine.needs import LARGEST_MATRIX
from dendrostep.engine.pairwise.all_pairs import AllPairs
from dendrostep.engine.pairwise.members import Members
from dendrostep.engine.pairwise.reciprocal import MOST_NEIGHBOURS, merge_within
from dendrostep.engine.search import reciprocal_pairs
from dendrostep.progress import stage

SAMPLE = 1000
LONGEST_LIST, EDGE_ENDS = 110, 1_500_000
"""The most neighbours that a pass lists for one cluster, and for all. Passes are costly, so these
are as high as memory allows."""


def merge_in_passes(members: Members, forest: Forest, largest: int = LARGEST_MATRIX) -> None:
    """Merge until no more than `largest` clusters are left, with no matrix of more than that."""
    uses_lists = True
    while (before := len(members)) > largest:
        with stage(1 / (2 + 2 * math.log2(before / largest))):  # about two passes halve the count
            if uses_lists:
                reach = _reach_of_pass(members)
                merge_within(
                    AllPairs(members, np.arange(before)).below(reach), reach, members, forest
                )
                uses_lists = before - len(members) > largest / 4
            else:
                merge_the_closest(members, forest, largest)


def _reach_of_pass(members: Members) -> float:
    """Judged from a random sample: enough for a long list."""
    count = min(SAMPLE, len(members))
    sample = np.random.default_rng(0).choice(len(members), count, replace=False)
    cells = AllPairs(members, sample).matrix()[np.triu_indices(count, 1)]
    each = np.clip(EDGE_ENDS / len(members), MOST_NEIGHBOURS, LONGEST_LIST)
    return float(np.quantile(cells, min(each / len(members), 0.2)))


def merge_the_closest(members: Members, forest: Forest, largest: int) -> None:
    """One pass. The reciprocal pairs go first, as there is always one, however the ties fall."""
    edges = AllPairs(members, np.arange(len(members))).nearest()
    a, b, heights = reciprocal_pairs(edges, len(members))
    forest.join(members.items[a], members.items[b], heights)
    numbers, edges = members.merge(a, b)[0], edges.pick(np.argsort(edges.lengths, kind="stable"))

    closest = AllPairs(members, np.unique(numbers[edges.a[:largest]]))
    stored, rows = closest.stored(), closest.clusters
    floor = edges.lengths[largest]  # above this, a cluster outside may have a nearer neighbour
    made = list(takewhile(lambda pair: pair[2] <= floor, lowest_pairs(stored, stored.floors())))
    forest.join_each(iter(made), items=members.items[rows])
    members.merge_in_turn([(rows.item(a), rows.item(b)) for a, b, _ in made])
