"""How well a tree, or a cut of it, fits the data. No N x N matrix is ever held."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data
from dendrostep.engine import RELATIVE
from dendrostep.progress import advance, progress
from dendrostep.tree import Hierarchy

EXACT_UP_TO = 20_000
FEWEST_SAMPLED = 400
STRIP_CELLS = 1_000_000


def _scored_places(n: int, measure: str) -> Ints:
    """The leaves to compare with every item: all, or as many as take a few seconds."""
    if n <= EXACT_UP_TO:
        return np.arange(n)
    size = min(n, max(FEWEST_SAMPLED, EXACT_UP_TO**2 // (4 * n)))
    warnings.warn(
        f"The {measure} is an estimate: it compares a fixed sample of {size:,} items "
        f"with all {n:,}. Up to {EXACT_UP_TO:,} items it is exact.",
        stacklevel=4,
    )
    # Evenly spaced along the leaves, so that every cluster gets its fair part of the sample.
    return ((np.arange(size) + 0.5) * n / size).astype(np.intp)


def _strips(data: Data, order: Ints, places: Ints) -> Iterator[tuple[Ints, Floats]]:
    """A few of `places` at a time, with their distances to all the items in leaf order."""
    step = max(8, STRIP_CELLS // len(order))
    for start in range(0, len(places), step):
        part = places[start : start + step]
        strip = data.block(order[part], order)
        if data.ceiling:
            strip += data.ceiling
        strip[np.arange(len(part)), part] = 0.0
        yield part, strip
        advance(len(part))


def silhouettes(data: Data, hierarchy: Hierarchy, max_k: int) -> "pd.Series[float]":
    """The mean silhouette of the cut at each k from 2 to `max_k`, in one pass over the data."""
    ks = pd.RangeIndex(2, min(max_k, len(data) - 1) + 1, name="k")
    totals = np.zeros(len(ks))
    if len(ks):
        # In leaf order a cluster is a run of columns, and is made of the finest cut's runs.
        starts = [np.sort(hierarchy.starts[hierarchy.clusters(k)]) for k in ks]
        places = _scored_places(len(data), "silhouette")
        with progress("Silhouettes", len(places)):
            for part, strip in _strips(data, hierarchy.leaf_order, places):
                finest = np.add.reduceat(strip, starts[-1], axis=1)
                for cut, edges in enumerate(starts):
                    sums = np.add.reduceat(finest, np.searchsorted(starts[-1], edges), axis=1)
                    own = np.searchsorted(edges, part, side="right") - 1
                    scores = _silhouette(sums, np.diff(edges, append=len(data)), own)
                    totals[cut] += scores.sum() / len(places)
    return pd.Series(totals, index=ks, name="silhouette")


def _silhouette(sums: Floats, sizes: Ints, own: Ints) -> Floats:
    """Each item's score, from its total distance to each cluster. An item alone scores zero."""
    rows = np.arange(len(own))
    within = sums[rows, own] / np.maximum(sizes[own] - 1, 1)
    means = sums / sizes
    means[rows, own] = np.inf
    nearest = means.min(axis=1)
    larger = np.maximum(within, nearest)
    is_defined = (sizes[own] > 1) & (larger > 0)
    return np.divide(nearest - within, larger, out=np.zeros(len(own)), where=is_defined)


def cophenetic_correlation(data: Data, hierarchy: Hierarchy, heights: Floats) -> float:
    """The correlation, over all pairs, between their distance and the height where they join."""
    n = len(data)
    if n < 3 or np.ptp(heights) <= RELATIVE * np.abs(heights).max():
        return np.nan
    # Two leaves are joined by the latest of the merges that join the neighbours between them.
    joins = np.empty(n - 1, np.intp)
    joins[hierarchy.starts[hierarchy.children[:, 1]] - 1] = np.arange(n - 1)
    pairs = hierarchy.sizes[hierarchy.children].prod(axis=1)
    centre = np.average(heights, weights=pairs)
    heights = heights - centre
    count, shift = 0, None
    sums, products = np.zeros(2), np.zeros(3)
    places = _scored_places(n, "cophenetic correlation")
    with progress("Cophenetic correlation", len(places)):
        for part, strip in _strips(data, hierarchy.leaf_order, places):
            shift = strip[0, -1] if shift is None else shift  # keeps the sums of squares accurate
            for place, row in zip(part.tolist(), strip, strict=True):
                sides = [(row[place + 1 :], joins[place:])]
                if len(places) < n:
                    sides.append((row[:place][::-1], joins[:place][::-1]))
                for distances, merges in sides:
                    x, y = distances - shift, heights[np.maximum.accumulate(merges)]
                    count += len(x)
                    sums += x.sum(), y.sum()
                    products += [np.einsum("i,i", a, b) for a, b in ((x, x), (y, y), (x, y))]
    xx, yy, xy = products - sums[[0, 1, 0]] * sums[[0, 1, 1]] / count
    return float(np.clip(xy / np.sqrt(xx) / np.sqrt(yy), -1, 1)) if min(xx, yy) > 0 else np.nan


def coefficient(hierarchy: Hierarchy, distances: Floats) -> float:
    """One minus the mean height at which an item first joins another, as a part of the highest."""
    n = hierarchy.n
    if n < 2 or distances.max() <= 0:
        return np.nan
    return float(1 - distances[hierarchy.parents[:n] - n].mean() / distances.max())
