"""Names for the array types used throughout, and small tools for working on them in parts."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

BLOCK_CELLS = 500_000
EPSILON = float(np.finfo(np.float64).eps)
PRECISION = 1e-11
"""The relative error allowed in a distance: well inside what counts as a tie."""


def plain_view(array: Floats | Ints) -> Any:
    """`array.data`, for loops over plain Python numbers. Its own type refuses to store floats."""
    return array.data


def strips(rows: int, columns: int, cells: int = BLOCK_CELLS) -> list[slice]:
    """Runs of rows that hold about `cells` cells each."""
    step = max(1, cells // max(1, columns))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def cdist(here: Any, there: Floats, metric: Any = "euclidean", **options: Any) -> Floats:
    """SciPy's, which is loaded only now: that takes longer than all the work on a small table."""
    cells: Floats = scipy.spatial.distance.cdist(here, there, metric, **options)
    return cells


def squared_norms(vectors: Floats) -> Floats:
    return np.einsum("...i,...i->...", vectors, vectors)
