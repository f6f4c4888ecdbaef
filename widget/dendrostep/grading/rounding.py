"""Whether a height that someone wrote down stands for the true one."""

import math
from dataclasses import dataclass

import numpy as np

from dendrostep.tree import Tree

SHARE = 0.005
"""Large heights gather more error when the working is rounded, so the margin grows with them."""
JUST_OVER = 1 + 1e-6  # so that 7.2 and 7.3 both pass for 7.25, whatever the last bit


@dataclass(frozen=True)
class Margin:
    """The one tolerance: five units in the last decimal that is asked for, or 0.5% if that is more.

    >>> margin = Margin(decimals=2)
    >>> margin.accepts(9.3, 28 / 3), margin.accepts(9.4, 28 / 3), margin.accepts(116, 115.5)
    (True, False, True)
    """

    decimals: int
    noise: float = 0.0

    @classmethod
    def of(cls, tree: Tree) -> "Margin":
        """Two decimals, or three if most heights are under 1, and more if all are under 0.1."""
        sizes = abs(tree.heights) * JUST_OVER
        if not sizes.any() or np.median(sizes) >= 1:
            return cls(2, tree.tolerance.floor)
        return cls(2 - math.floor(math.log10(min(sizes.max(), 0.1))), tree.tolerance.floor)

    def around(self, true: float) -> float:
        return max(5 * 10.0**-self.decimals, SHARE * abs(true), self.noise)

    def accepts(self, written: float, true: float) -> bool:
        return abs(written - true) <= self.around(true) * JUST_OVER


def round_half_up(value: float, decimals: int) -> float:
    """As taught at school. Python's `round` sends 7.25 down."""
    return math.copysign(math.floor(abs(value) * 10**decimals + 0.5 + 1e-9), value) / 10**decimals


def is_rounding_of(written: float, value: float, fewest_decimals: int = 0) -> bool:
    """
    >>> is_rounding_of(6, 5.5), is_rounding_of(6, 5.5, fewest_decimals=1)
    (True, False)
    """
    return any(
        round(written, decimals) == written
        and abs(written - value) <= 0.5 * 10**-decimals * JUST_OVER
        for decimals in range(fewest_decimals, 13)
    )
