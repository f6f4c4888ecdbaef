"""Names for the array types used throughout, and small tools for working on them in parts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
"""These have 32 bits in a browser, so a product of two must be taken in int64 or in floats."""
Bools = NDArray[np.bool_]

BLOCK_CELLS = 500_000
EPSILON = float(np.finfo(np.float64).eps)
PRECISION = 1e-11
"""The relative error allowed in a distance: well inside what counts as a tie."""


def plain_view(array: Floats | Ints) -> Any:
    """`array.data`, for loops over plain Python numbers. Its own type refuses to store floats."""
    return array.data


def read_only(array: Floats) -> Floats:
    array.flags.writeable = False
    return array


def strips(rows: int, columns: int, cells: int = BLOCK_CELLS) -> list[slice]:
    """Runs of rows that hold about `cells` cells each."""
    step = max(1, cells // max(1, columns))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def evenly_sampled(count: int, most: int) -> Ints:
    """The same sorted sample of rows each time, at random so as to miss any pattern in them."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def spread_places(n: int, size: int) -> Ints:
    """Up to `size` places evenly spaced along n leaves, so that every cluster has its share."""
    size = min(n, size)
    return ((np.arange(size) + 0.5) * n / size).astype(np.intp)


def cdist(here: Any, there: Floats, metric: Any = "euclidean", **options: Any) -> Floats:
    """SciPy's, which is loaded only now: that takes longer than all the work on a small table."""
    import scipy

    return scipy.spatial.distance.cdist(here, there, metric, **options)


def kd_tree(points: Floats, **options: Any) -> Any:
    """SciPy's, which is also loaded only now. In a browser it is a download of 20 MB."""
    from scipy.spatial import KDTree

    return KDTree(points, **options)


def pair_keys(a: Ints, b: Ints, count: int) -> NDArray[np.int64]:
    """A number for each pair, which sorts by `a` and then by `b`, where `b` is below `count`."""
    return np.multiply(a, count, dtype=np.int64) + b


def squared_norms(vectors: Floats) -> Floats:
    return np.einsum("...i,...i->...", vectors, vectors)
