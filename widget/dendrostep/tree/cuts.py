"""How many clusters a height, or the widest gap, leaves."""

import numpy as np

from dendrostep.arrays import Bools, Floats
from dendrostep.engine import RELATIVE, Tolerance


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
