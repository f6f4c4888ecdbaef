"""How many clusters a height leaves, and which cut the heights themselves suggest."""

from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Bools, Floats, Ints
from dendrostep.engine import RELATIVE, Merges, Tolerance

MOST_SUGGESTED = 40
CLEAR_RATIO = 1.5
"""Shapeless data seldom has a larger ratio between successive heights."""
CLEAR_WARD_RATIO = 1.8
"""Ward's heights also grow with the clusters' sizes."""
MOST_STRAYS = 4
STRAYS_OUTNUMBERED = 10
MOST_REPEATED_ROWS = 10
REPEATED_ROWS_SCORE = 1.5


def count_at(heights: Floats, height: float, tolerance: Tolerance) -> int:
    """Make merges, bottom up, until the first that is beyond `height`."""
    return _count_before(heights > (tolerance.above(height) if height > -np.inf else -np.inf))


def count_below(heights: Floats, threshold: float, tolerance: Tolerance) -> int:
    """As `count_at`, but a merge at `threshold` is not made: scikit-learn's rule."""
    return _count_before(heights >= (tolerance.below(threshold) if threshold < np.inf else np.inf))


def _count_before(refused: Bools) -> int:
    return len(refused) + 1 - int(refused.argmax()) if refused.any() else 1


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
    merges: Merges, ceiling: float, tolerance: Tolerance, is_ward: bool
) -> RatioCut:
    """The cut at which the height jumps by the largest factor. It reads only the top of the tree.

    A ratio, unlike a difference, is not swayed by how far apart the largest groups lie. Three
    things refine it. Merges that only pick up a few strays are passed over, as they would hide
    the jump above them. Of clear jumps the finer counts for more, because chance gives large
    ratios only near the root. And ratios among the very first merges count for less.
    """
    children, heights = merges.children, merges.heights
    n, clear = len(heights) + 1, CLEAR_WARD_RATIO if is_ward else CLEAR_RATIO
    top = heights[::-1][: 2 * MOST_SUGGESTED] + ceiling
    top = top[: np.argmax(np.append(top <= tolerance.floor, True))]  # equal rows merge at zero
    if n < 3 or len(top) == 0:
        return RatioCut(1, 1.0, clear)
    distinct = len(top) + 1
    are_repeats = distinct <= min(MOST_REPEATED_ROWS, n // 2) or distinct == 2
    repeats = RatioCut(distinct, np.inf, clear) if are_repeats else RatioCut(1, 1.0, clear)
    if np.ptp(top) <= RELATIVE * top.max():
        return repeats

    ks = np.arange(2, min(MOST_SUGGESTED, max(3, (n + 1) // 2), len(top)) + 1)
    joins_groups = np.array([not _picks_up_strays(children, n - 2 - i) for i in range(len(top))])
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


def _picks_up_strays(children: Ints, merge: int) -> bool:
    """Whether a merge adds a few items to a cluster many times as large."""
    one, other = children[merge].tolist()
    for few, many in ((one, other), (other, one)):
        strays = _size_up_to(children, few, MOST_STRAYS + 1)
        enough = STRAYS_OUTNUMBERED * strays
        if strays <= MOST_STRAYS and _size_up_to(children, many, enough) == enough:
            return True
    return False


def _size_up_to(children: Ints, node: int, limit: int) -> int:
    """A node's size, or `limit` if it is larger. Sizing a whole large tree takes far longer."""
    n, size, unopened = len(children) + 1, 1, [node]
    while unopened and size < limit:
        if (node := unopened.pop()) >= n:
            unopened += children[node - n].tolist()
            size += 1
    return size
