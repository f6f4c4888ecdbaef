"""Whether a height that someone wrote down stands for the true one."""

import math
from collections.abc import Sequence
from decimal import Decimal
from enum import IntEnum

SAME = 2e-7  # relative: a float32 copy of a height is that height
NEGLIGIBLE = 0.005


class Fit(IntEnum):
    NONE = 0
    TOO_COARSE = 1
    """A rounding, but one that hides the answer: 6 for 5.5, or 0 for 0.04."""
    LOOSE = 2
    """Good enough, unless a known mistake gives the very same figures."""
    CLOSE = 3
    EXACT = 4


def round_half_up(value: float, decimals: int) -> float:
    """As taught at school. Python's `round` sends 7.25 down."""
    return math.copysign(math.floor(abs(value) * 10**decimals + 0.5 + 1e-9), value) / 10**decimals


def _last_place(figure: Decimal) -> int:
    """The power of ten of the last digit shown: -1 for 5.5."""
    return int(figure.as_tuple().exponent)


class Figures:
    """The heights of one answer. How precisely each is meant shows in the others.

    Beside 4.9, a 12 may be 11.8 to two digits. Beside 4.93, it can only be 12.0.
    """

    def __init__(self, written: Sequence[Decimal], noise: float) -> None:
        self._written = written
        self._noise = noise
        shown = [figure for figure in written if figure]
        self._most_digits = max((len(figure.as_tuple().digits) for figure in shown), default=0)
        self._finest_place = min(map(_last_place, shown), default=0)
        self._largest = float(max(map(abs, shown), default=0))

    def fit(self, step: int, true: float) -> Fit:
        figure = self._written[step]
        error = abs(float(figure) - true)
        if error <= max(SAME * abs(true), self._noise):
            return Fit.EXACT
        if not figure:
            if error < NEGLIGIBLE * min(1, self._largest):
                return Fit.LOOSE
            return Fit.TOO_COARSE if error < 0.5 else Fit.NONE

        first, last = figure.adjusted(), _last_place(figure)
        fine = min(first - 1, -1)  # the last place of two digits or more, with a decimal
        enough = fine if first < 2 else 0
        place = min(last, max(first - self._most_digits + 1, self._finest_place, enough))
        if last >= 0:
            place = min(place, first - 1)
        units = round(error / 10.0**place, 6)
        if units < 0.5:
            return Fit.CLOSE if error < 0.5 * 10.0**fine else Fit.LOOSE
        has_three_digits = first - last >= 2
        is_half_way = units == 0.5 and (place <= enough or has_three_digits)
        is_cut_short = units < 1 and abs(float(figure)) < abs(true) and has_three_digits
        if is_half_way or (is_cut_short and last < 0):
            return Fit.LOOSE
        return Fit.TOO_COARSE if round(error / 10.0 ** min(last, 0), 6) <= 0.5 else Fit.NONE
