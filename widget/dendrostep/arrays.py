"""Names for the array types used throughout, and quick access to their cells."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


def cells_of(array: Floats | Ints) -> Any:
    """The same memory as plain Python numbers, which a loop reads and writes far sooner."""
    return array.data
