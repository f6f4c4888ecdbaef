"""The whole N x N matrix of some rows."""

import numpy as np

from dendrostep.arrays import Floats, strips
from dendrostep.data.blocks import Blocks
from dendrostep.progress import watched
from dendrostep.threads import in_threads

THREADS_FROM = 5_000_000
"""Cells times columns."""
TILE = 200
PRODUCT_TILE = 400
"""A matrix product needs many rows at once to run at full speed."""


def every_pair(blocks: Blocks) -> Floats:
    """Exactly symmetric, and zero on the diagonal."""
    n = len(blocks.rows)
    matrix = np.empty((n, n))
    sides = strips(n, 1, PRODUCT_TILE if blocks.uses_products else TILE)
    tiles = [(rows, columns) for top, rows in enumerate(sides) for columns in sides[top:]]

    def fill(tile: tuple[slice, slice]) -> None:
        _put(matrix, *tile, blocks.block(*tile))

    wants_threads = not blocks.uses_products and n * blocks.rows.size >= THREADS_FROM
    filled = in_threads(fill, tiles) if wants_threads else map(fill, tiles)
    for _ in zip(watched(tiles, "measuring"), filled, strict=True):
        pass
    return matrix


def mirrored(matrix: Floats) -> Floats:
    """Copy the cells above the diagonal to below it, and put zeros on it."""
    sides = strips(len(matrix), 1, TILE)
    for top, rows in enumerate(watched(sides, "copying")):
        for columns in sides[top:]:
            _put(matrix, rows, columns, matrix[rows, columns])
    return matrix


def _put(matrix: Floats, rows: slice, columns: slice, cells: Floats) -> None:
    if rows == columns:
        cells = np.where(np.tri(len(cells), dtype=bool), cells.T, cells)
        np.fill_diagonal(cells, 0.0)
    else:
        matrix[columns, rows] = cells.T
    matrix[rows, columns] = cells
