"""Names for the array types used throughout, and quick access to their cells."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


def plain_view(array: Floats | Ints) -> Any:
    """`array.data`, for loops over plain Python numbers. Its own type refuses to store floats."""
    return array.data
