"""Merge, in one round, every two clusters that are each other's nearest.

For Ward, complete, average and weighted linkage, a union is never nearer to a third cluster than
the nearer of its parts was. So such a pair merges sooner or later whatever happens elsewhere, and
sorting the merges by height gives the textbook's order. This file does it on a stored matrix;
`ward.py` and `sparse.py` do it on lists of close pairs.
"""

import numpy as np

from dendrostep.engine.matrix.stored import Stored
from dendrostep.engine.search.graphs import mutual_pairs

ROUND_COST = 12
"""A round costs about as much as this many merges made one at a time."""
PATIENCE = 3


def merge_in_rounds(stored: Stored) -> None:
    """Go on while rounds pay: they do not when few are left, or when gaps grow along a line."""
    neighbours, gaps = np.empty(len(stored), np.intp), np.empty(len(stored))
    stale, poor_rounds = np.arange(len(stored)), 0
    while len(stored) > 1 and poor_rounds < PATIENCE:
        neighbours[stale], gaps[stale] = stored.nearest(stale)
        a, b = mutual_pairs(neighbours, gaps)
        poor_rounds = poor_rounds + 1 if len(a) < ROUND_COST + len(stale) / 32 else 0

        merged, stays = np.zeros(len(stored), bool), np.ones(len(stored), bool)
        merged[a] = merged[b] = True
        stays[b] = False
        stored.merge(a, b)
        stale = np.flatnonzero((merged | merged[neighbours])[stays])
        neighbours, gaps = (np.cumsum(stays) - 1)[neighbours[stays]], gaps[stays]
