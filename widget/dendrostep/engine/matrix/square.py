"""Build the N x N matrix, for the algorithms that cannot do without it."""

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import Data
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.methods import Custom
from dendrostep.memory import require_memory
from dendrostep.progress import watched


def require_matrix(data: Data, name: str, side: float, copies: float = 1) -> None:
    """Refuse a method that would hold `copies` of a `side` x `side` matrix, if they cannot fit."""
    able = "ward, single, centroid and median do" if data.is_euclidean else "single does"
    require_memory(
        int(8 * copies * side**2),
        f"The matrix for method={name!r} on {len(data):,} items",
        f"On this data {able} without a matrix. Or cluster a sample of the rows.",
    )


def square(data: Data) -> Floats:
    return data.square()


def starting_matrix(data: Data, linkage: Linkage | Custom) -> Floats:
    """The linkage between lone items. Infinity keeps an item from pairing with itself."""
    n = len(data)
    require_matrix(data, linkage.name, n)
    if isinstance(linkage, Custom):
        matrix, items = np.empty((n, n)), list(np.arange(n)[:, None])
        for a in watched(range(n), "measuring"):
            matrix[a, a:] = matrix[a:, a] = linkage.row(data, items[a], items[a:])
    else:
        matrix = square(data)
    np.fill_diagonal(matrix, np.inf)
    return matrix
