"""How many clusters a height leaves, and which cut the heights themselves suggest."""

from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Bools, Floats
from dendrostep.engine import RELATIVE, Tolerance
from dendrostep.tree.hierarchy import Hierarchy

MOST_SUGGESTED = 40
CLEAR_RATIO = 1.5
"""Shapeless data seldom has a larger ratio between successive heights."""
CLEAR_WARD_RATIO = 1.8
"""Ward's heights also grow with the clusters' sizes."""
MOST_STRAYS, STRAYS_OUTNUMBERED = 4, 10
"""Strays are at most so many items, which join a cluster at least so many times as large."""
MOST_REPEATED_ROWS = 10
REPEATED_ROWS_SCORE = 1.5


def clusters_left(is_allowed: Bools) -> int:
    """Make merges, from the bottom up, until the first that is not allowed."""
    return 1 if is_allowed.all() else len(is_allowed) + 1 - int(is_allowed.argmin())


def widest_gap_count(heights: Floats) -> int:
    """The k in the widest gap between sorted heights; of equal gaps, the smallest k."""
    gaps = np.diff(np.sort(heights))[::-1]
    if len(gaps) == 0:
        return 1
    slack = RELATIVE * np.abs(heights).max()
    return 2 + int(np.argmax(gaps >= gaps.max() - slack))


class RatioCut(NamedTuple):
    k: int
    ratio: float
    """The lowest merge that the cut undoes, over the highest that it keeps, strays apart."""
    clear: float
    """The ratio that shapeless data seldom exceeds under this method."""

    @property
    def is_clear(self) -> bool:
        return self.ratio >= self.clear


def height_ratio_cut(
    distances: Floats, hierarchy: Hierarchy, tolerance: Tolerance, is_ward: bool
) -> RatioCut:
    """The cut at which the height jumps by the largest factor. It reads only the top of the tree.

    A ratio, unlike a difference, is not swayed by how far apart the largest groups lie. Three
    things refine it. Merges that only pick up a few strays are passed over, as they would hide
    the jump above them. Of clear jumps the finer counts for more, because chance gives large
    ratios only near the root. And ratios among the very first merges count for less.
    """
    n, clear = hierarchy.n, CLEAR_WARD_RATIO if is_ward else CLEAR_RATIO
    top = distances[::-1][: 2 * MOST_SUGGESTED]
    top = top[: np.argmax(np.append(top <= tolerance.floor, True))]  # equal rows merge at zero
    if n < 3 or len(top) == 0:
        return RatioCut(1, 1.0, clear)
    distinct = len(top) + 1
    are_repeats = distinct <= min(MOST_REPEATED_ROWS, n // 2) or distinct == 2
    repeats = RatioCut(distinct, np.inf, clear) if are_repeats else RatioCut(1, 1.0, clear)
    if np.ptp(top) <= RELATIVE * top.max():
        return repeats

    ks = np.arange(2, min(MOST_SUGGESTED, max(3, (n + 1) // 2), len(top)) + 1)
    few, many = np.sort(hierarchy.sizes[hierarchy.children[::-1][: len(top)]]).T
    joins_groups = (few > MOST_STRAYS) | (many < STRAYS_OUTNUMBERED * few)
    counted = np.where(joins_groups, top, top[-1])
    # With inversions, a level line must pass under all that it undoes and over all that it keeps.
    undone = np.minimum.accumulate(top)[ks - 2]
    kept = np.maximum.accumulate(counted[::-1])[::-1][ks - 1]
    ratios = undone / kept
    excess = np.log(ratios) * (1 - ks / (n + 1)) - np.log(clear)
    scores = np.where(excess > 0, excess * (1 + np.cumsum(joins_groups)[ks - 2]), excess)
    # A cut between tied merges would be decided by the order of the rows.
    scores[np.abs(undone - top[ks - 1]) <= RELATIVE * undone] -= 1 + np.ptp(scores)
    if are_repeats and scores.max() < REPEATED_ROWS_SCORE:
        return repeats
    best = int(np.argmax(scores >= scores.max() - RELATIVE))
    return RatioCut(int(ks[best]), float(ratios[best]), clear)
