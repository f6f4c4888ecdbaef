"""The whole N x N matrix of some rows."""

from typing import Any

import numpy as np

from dendrostep.arrays import Floats, strips
from dendrostep.data.blocks import Blocks
from dendrostep.progress import watched
from dendrostep.threads import in_threads, products_in_threads

FEW_ITEMS = 100
THREADS_FROM = 5_000_000
"""Cells times columns."""
TILE = 200
PRODUCT_TILE = 400
"""A matrix product needs many rows at once to run at full speed."""
MOSTLY_BLAS_FROM = 300
"""From this many columns, the product is most of a tile's time, and BLAS shares that out itself."""


def every_pair(blocks: Blocks) -> Floats:
    """Exactly symmetric, and zero on the diagonal."""
    n = len(blocks.rows)
    if n <= FEW_ITEMS:
        upper = np.triu(blocks.once(slice(0, n), slice(0, n)), 1)
        return upper + upper.T
    matrix = np.empty((n, n))
    sides = strips(n, 1, PRODUCT_TILE if blocks.uses_products else TILE)
    tiles = [(rows, columns) for top, rows in enumerate(sides) for columns in sides[top:]]

    def fill(tile: tuple[slice, slice]) -> None:
        _put(matrix, *tile, blocks.block(*tile))

    share: Any = products_in_threads if blocks.uses_products else in_threads
    is_blas = blocks.uses_products and blocks.width >= MOSTLY_BLAS_FROM
    if is_blas or n * blocks.rows.size < THREADS_FROM:
        share = map
    for _ in zip(watched(tiles, "measuring"), share(fill, tiles), strict=True):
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
