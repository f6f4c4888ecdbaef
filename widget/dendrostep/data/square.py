"""The whole N x N matrix of some rows."""

from collections.abc import Iterable

import numpy as np

from dendrostep.arrays import Floats, strips
from dendrostep.data.blocks import Blocks
from dendrostep.memory import fits
from dendrostep.progress import watched
from dendrostep.threads import THREAD_BYTES, in_threads, serial_blas, thread_count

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
    matrix = np.empty((n, n))
    sides = strips(n, 1, PRODUCT_TILE if blocks.uses_products else TILE)
    tiles = [(rows, columns) for top, rows in enumerate(sides) for columns in sides[top:]]

    def fill(tile: tuple[slice, slice]) -> None:
        _put(matrix, *tile, blocks.block(*tile))

    def wait_for(filled: Iterable[None]) -> None:
        for _ in zip(watched(tiles, "measuring"), filled, strict=True):
            pass

    if len(tiles) > 1 and _suits_threads(blocks):
        with serial_blas():
            wait_for(in_threads(fill, tiles))
    else:
        wait_for(map(fill, tiles))
    return matrix


def _suits_threads(blocks: Blocks) -> bool:
    if len(blocks.rows) * blocks.rows.size < THREADS_FROM:
        return False
    if not blocks.uses_products:
        return True
    # OpenBLAS ends the process if a ulimit leaves no room for a new thread's buffer.
    return blocks.width < MOSTLY_BLAS_FROM and fits(thread_count() * THREAD_BYTES)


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
