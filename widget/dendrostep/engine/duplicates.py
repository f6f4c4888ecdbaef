"""Merge equal points first. Any linkage would, and a crowd of ties slows every other search."""

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.engine.forest import Forest
from dendrostep.engine.search.positions import Centres


def merge_duplicates(coordinates: Floats, forest: Forest) -> Centres:
    """The distinct points, each with the number of its copies for its size."""
    points = Centres.of_points(coordinates)
    first_column = np.sort(coordinates[:, 0])
    if (first_column[1:] != first_column[:-1]).all():
        return points
    order = np.lexsort(coordinates.T)
    rows = coordinates.take(order, axis=0)
    is_first = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
    originals = order[is_first][np.cumsum(is_first) - 1]
    forest.join(originals[~is_first], order[~is_first], np.zeros(np.count_nonzero(~is_first)))
    points.sizes = np.bincount(originals, minlength=len(points)).astype(float)
    return points.pick(points.sizes > 0)
