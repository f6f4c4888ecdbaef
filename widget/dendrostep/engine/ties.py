"""When two values count as equal."""

from dataclasses import dataclass

import numpy as np

from dendrostep.data import ANGLES, Data, Points

RELATIVE = 1e-9
NOISE = 1e-14
SAMPLE_SIZE = 64


@dataclass(frozen=True)
class Tolerance:
    """Values are tied if they agree to nine digits, or if both are rounding noise."""

    floor: float

    @classmethod
    def of(cls, data: Data) -> "Tolerance":
        """The floor follows a typical distance, so one far outlier cannot raise it."""
        is_wide = isinstance(data, Points) and len(data.columns) > 1000
        count = SAMPLE_SIZE // 4 if is_wide else SAMPLE_SIZE
        sample = np.unique(np.linspace(0, len(data) - 1, count).astype(np.intp))
        sizes = np.abs(data.block(sample, sample))
        typical = float(np.quantile(sizes[sizes > 0], 0.5, method="lower")) if sizes.any() else 0.0
        if isinstance(data, Points) and data.metric in ANGLES:
            typical = 1.0  # rounding is relative to the unit vectors, however close they are
        return cls(NOISE * typical)

    def above(self, value: float) -> float:
        """The largest number tied with `value`."""
        if abs(value) <= self.floor:
            return self.floor * (1 + RELATIVE)
        return value + RELATIVE * abs(value)

    def below(self, value: float) -> float:
        """The smallest number tied with `value`."""
        return -self.above(-value)
