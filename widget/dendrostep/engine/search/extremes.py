"""The nearest or the farthest two items across two clusters."""

import numpy as np

from dendrostep.arrays import Bools, Floats, Ints, cdist, kd_tree, strips
from dendrostep.data import Data
from dendrostep.engine.search.positions import Centres, rounding_error
from dendrostep.engine.search.screen import nearest
from dendrostep.engine.ties import RELATIVE

FEW_PAIRS, FEW_ITEMS = 100_000, 16
"""Up to this many pairs, or items on the smaller side, it is quickest to measure every pair."""
TREE_DIMENSIONS = 5
"""The most columns for which a k-d tree is used."""


def extreme_pair(data: Data, one: Ints, other: Ints, farthest: bool) -> tuple[float, int, int]:
    """The dissimilarity of the nearest (or farthest) two items across two lists, and the two.

    The lists share no item, or else they are the same and the farthest pair is their diameter.
    """
    if data.embedding and _are_many(one, other, data.embedding.points.shape[1]):
        here, there = (data.embedding.points.take(side, axis=0) for side in (one, other))
        keep_here, keep_there = contenders(here, there, farthest)
        one, other = one[keep_here], other[keep_there]
    sign = -1.0 if farthest else 1.0
    flipped = len(one) > len(other) and len(one) * len(other) > FEW_PAIRS
    rows, columns = (other, one) if flipped else (one, other)
    found = []
    for part in strips(len(rows), len(columns)):
        block = data.block(rows[part], columns)
        block *= sign
        block[rows[part, None] == columns] = np.inf
        row, column = np.unravel_index(block.argmin(), block.shape)
        found.append((float(block[row, column]), int(rows[part][row]), int(columns[column])))
    value, a, b = min(found)
    return (sign * value, b, a) if flipped else (sign * value, a, b)


def _are_many(one: Ints, other: Ints, dimensions: int) -> bool:
    work = len(one) * len(other) * (1 + dimensions / 10)
    return work > FEW_PAIRS and min(len(one), len(other)) > FEW_ITEMS


def contenders(here: Floats, there: Floats, farthest: bool) -> tuple[Ints, Ints]:
    """Find a good pair by going back and forth, and keep only the points that could beat it."""
    best = np.argmax if farthest else np.argmin
    i = 0
    for _ in range(2):
        j = int(best(cdist(here[[i]], there)))
        i = int(best(cdist(there[[j]], here)))
    span = float(np.linalg.norm(there[j] - here[i]))
    if span == 0:  # for a diameter, any two will do, but they must be two
        return np.array([i]), np.arange(len(there))
    test = _could_be_farther if farthest else _could_be_nearer
    rows, columns = map(np.flatnonzero, test(here - here[i], there - here[i], there[j] - here[i]))
    if farthest or not _are_many(rows, columns, here.shape[1]):
        return rows, columns
    here, there = here[rows], there[columns]
    if here.shape[1] <= TREE_DIMENSIONS:
        tree = kd_tree(there, balanced_tree=False)
        gaps, found = map(np.asarray, tree.query(here, distance_upper_bound=span * (1 + RELATIVE)))
    else:
        both = Centres.of_points(np.vstack([there, here]))
        labels = np.repeat([0, 1], [len(there), len(here)])
        found, gaps = nearest(both, np.flatnonzero(labels), labels=labels)
    return rows[[np.argmin(gaps)]], columns[found[[np.argmin(gaps)]]]


def _could_be_farther(here: Floats, there: Floats, link: Floats) -> tuple[Bools, Bools]:
    """No two points are farther apart than the way through the middle of `link`."""
    out, back = cdist([link / 2], here)[0], cdist([link / 2], there)[0]
    span = np.linalg.norm(link) * (1 - RELATIVE)
    return out + back.max() >= span, back + out.max() >= span


def _could_be_nearer(here: Floats, there: Floats, link: Floats) -> tuple[Bools, Bools]:
    """No two points are nearer than their projections on the line of `link`."""
    span = np.linalg.norm(link)
    start, end = here @ (link / span), there @ (link / span)
    span += rounding_error(here).max() + rounding_error(there).max()
    return end.min() - start <= span, end - start.max() <= span
