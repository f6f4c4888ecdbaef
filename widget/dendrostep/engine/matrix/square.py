"""Build the N x N matrix, for the algorithms that cannot do without it."""

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import Data, Points
from dendrostep.engine.groups import strips
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.methods import Custom
from dendrostep.memory import require_memory
from dendrostep.progress import watched

STRIP_ROWS = 64
TILE = 200


def require_matrix(data: Data, name: str, side: float, copies: float = 1) -> None:
    """Refuse a method that would hold `copies` of a `side` x `side` matrix, if they cannot fit."""
    able = "ward, single, centroid and median do" if data.is_euclidean else "single does"
    require_memory(
        int(8 * copies * side**2),
        f"The matrix for method={name!r} on {len(data):,} items",
        f"On this data {able} without a matrix. Or cluster a sample of the rows.",
    )


def square(data: Data) -> Floats:
    """Every item against every other, exactly symmetric, and zero on the diagonal."""
    n = len(data)
    if not isinstance(data, Points) or n <= STRIP_ROWS:
        return data.square()
    matrix, items = np.empty((n, n)), np.arange(n)
    for part in watched(strips(n, 1, STRIP_ROWS), "measuring"):
        matrix[part, part.start :] = data.block(items[part], items[part.start :])
    return mirrored(matrix)


def mirrored(matrix: Floats) -> Floats:
    """Copy the cells above the diagonal to below it, in tiles that fit the cache."""
    tiles = strips(len(matrix), 1, TILE)
    for count, rows in enumerate(watched(tiles, "copying")):
        for columns in tiles[:count]:
            matrix[rows, columns] = matrix[columns, rows].T
        corner = np.triu(matrix[rows, rows], 1)
        matrix[rows, rows] = corner + corner.T
    return matrix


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
