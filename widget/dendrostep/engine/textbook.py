"""Agglomerative clustering as the books give it: find the closest pair, merge it, update.

This is Müllner's primitive algorithm, and takes N³ time. It runs up to 100 items.
"""

from collections.abc import Iterator

from dendrostep.engine.matrix import Pair, Stored
from dendrostep.engine.ties import Tolerance


def closest_pairs(stored: Stored, tolerance: Tolerance) -> Iterator[Pair]:
    """Merge until one cluster is left. A cluster lives in the row of its first member."""
    n = len(stored)
    for item in range(n):
        stored.row(item)
    for _ in range(n - 1):
        matrix = stored.whole()
        is_closest = matrix <= stored.limit(matrix.min(), tolerance)
        a, b = divmod(int(is_closest.argmax()), n)  # of tied cells, the first in reading order
        yield a, b, matrix.item(a, b)
        stored.merge(a, b)
