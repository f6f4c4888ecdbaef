"""Agglomerative clustering as the books give it: find the closest pair, merge it, update.

This is Müllner's primitive algorithm, and takes N³ time. It runs up to 100 items.
"""

from collections.abc import Iterator

from dendrostep.engine.matrix.stored import Stored
from dendrostep.engine.merges import Pair
from dendrostep.engine.ties import Tolerance


def closest_pairs(stored: Stored, tolerance: Tolerance) -> Iterator[Pair]:
    """Merge until one cluster is left. A cluster lives in the row of its first member."""
    matrix = stored.whole()
    for _ in range(len(matrix) - 1):
        is_closest = matrix <= stored.limit(matrix.min(), tolerance)
        a, b = divmod(int(is_closest.argmax()), len(matrix))  # the first in reading order
        yield a, b, matrix.item(a, b)
        stored.merge(a, b)
