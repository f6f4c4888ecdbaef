"""Complete, average and weighted linkage, when too many clusters are left for one matrix.

A pass measures every pair of points but keeps only the closest pairs of clusters, which then merge
in rounds. Where those all crowd round a few clusters, rounds stall, and a pass picks out the
clusters with the nearest neighbours to merge on a matrix of their own.
"""

import numpy as np

from dendrostep.engine.forest import Forest
from dendrostep.engine.matrix.generic import merge_below
from dendrostep.engine.pairwise.all_pairs import AllPairs
from dendrostep.engine.pairwise.members import Members
from dendrostep.engine.pairwise.reciprocal import MOST_NEIGHBOURS, merge_within
from dendrostep.engine.search.graphs import mutual_pairs

LARGEST_MATRIX = 6000
"""It does not follow the free memory, so that ties fall the same way on every run."""
SAMPLE = 1000


def merge_until_a_matrix_holds_them(members: Members, forest: Forest) -> None:
    lists_pay = True
    while (before := len(members)) > LARGEST_MATRIX:
        everything = AllPairs(members, np.arange(before))
        if lists_pay:
            reach = _reach(members)
            merge_within(everything.below(reach), reach, members, forest)
            lists_pay = before - len(members) > LARGEST_MATRIX / 4
        else:
            _merge_the_closest(everything, members, forest)


def _reach(members: Members) -> float:
    """Judged from a random sample: enough for a long list."""
    count = min(SAMPLE, len(members))
    sample = np.random.default_rng(0).choice(len(members), count, replace=False)
    cells = AllPairs(members, sample).matrix()[np.triu_indices(count, 1)]
    return float(np.quantile(cells, min(MOST_NEIGHBOURS / len(members), 1)))


def _merge_the_closest(everything: AllPairs, members: Members, forest: Forest) -> None:
    """The mutual pairs go first, as there is always one, however the ties fall."""
    clusters, (neighbours, gaps) = everything.clusters, everything.nearest()
    a, b = mutual_pairs(neighbours, gaps)
    forest.join(members.items[clusters[a]], members.items[clusters[b]], gaps[a])
    numbers = members.merge(clusters[a], clusters[b])[0]

    order = np.argsort(gaps, kind="stable")
    closest = AllPairs(members, np.unique(numbers[clusters[order[:LARGEST_MATRIX]]]))
    merge_below(gaps[order[LARGEST_MATRIX]], closest.matrix(), closest.clusters, members, forest)
