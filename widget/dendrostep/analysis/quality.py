"""How well a tree, or a cut of it, fits the data. Distances are read in strips, never all held."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools, Floats, Ints, spread_places, strips
from dendrostep.data import Data
from dendrostep.engine import RELATIVE, spans
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.progress import advance, progress
from dendrostep.tree import Hierarchy, Tree

EXACT_UP_TO = 20_000
FEWEST_SAMPLED = 400
FEWEST_EACH = 50
STRIP_CELLS = 1_000_000


def affordable(n: int) -> int:
    """How many items to compare with all n: every one, or as many as take a few seconds."""
    return n if n <= EXACT_UP_TO else min(n, max(FEWEST_SAMPLED, EXACT_UP_TO**2 // (4 * n)))


def sample_size(measure: str, n: int, is_clustered: bool = False) -> int:
    """How many items a measure works from. If not all, a warning points at the user's line."""
    size = min(n, EXACT_UP_TO) if is_clustered else affordable(n)
    if size < n:
        warnings.warn(
            f"The {measure} is an estimate, from a sample of {size:,} items of the {n:,}. "
            f"Up to {EXACT_UP_TO:,} items it is exact.",
            stacklevel=4,
        )
    return size


def distance_strips(
    data: Data, order: Ints, places: Ints, others: Ints | None = None
) -> Iterator[tuple[Ints, Floats]]:
    """A few of `places` at a time, with their distances to `others`: by default, all places."""
    others = np.arange(len(order)) if others is None else others
    blocks = data.among(order[np.append(places, others)])
    for run in strips(len(places), len(others), max(STRIP_CELLS, 8 * len(others))):
        part, strip = places[run], blocks.block(run, slice(len(places), len(places) + len(others)))
        if data.ceiling:
            strip += data.ceiling
        themselves = np.searchsorted(others, part).clip(max=len(others) - 1)
        rows = np.flatnonzero(others[themselves] == part)
        strip[rows, themselves[rows]] = 0.0
        yield part, strip
        advance(len(part))


def silhouettes(tree: Tree, max_k: int, size: int | None = None) -> "pd.Series[float]":
    """The mean silhouette of the cut at each k from 2 to `max_k`, in one pass over the data."""
    n, hierarchy = len(tree.data), tree.hierarchy
    ks = pd.RangeIndex(2, min(max_k, n - 1) + 1, name="k")
    places, totals = spread_places(n, size or sample_size("silhouette", n)), np.zeros(len(ks))
    # In leaf order a cluster is a run of columns, and is made of the finest cut's runs.
    starts = [np.sort(hierarchy.starts[hierarchy.clusters(k)]) for k in ks]
    with progress("Silhouettes", len(places)):
        for part, strip in (
            distance_strips(tree.data, hierarchy.leaf_order, places) if starts else ()
        ):
            finest = np.add.reduceat(strip, starts[-1], axis=1)
            for cut, edges in enumerate(starts):
                sums = np.add.reduceat(finest, np.searchsorted(starts[-1], edges), axis=1)
                own = np.searchsorted(edges, part, side="right") - 1
                totals[cut] += _silhouette(sums, np.diff(edges, append=n), own, True)[0].sum()
    return pd.Series(totals / len(places), index=ks, name="silhouette")


def _silhouette(
    sums: Floats, counts: Ints, own: Ints, is_counted: Bools | bool
) -> tuple[Floats, Ints]:
    """Each item's score and nearest other cluster, from its total distance to each cluster.

    `is_counted` says whether an item is itself among the `counts`. An item alone scores zero.
    """
    rows, mates = np.arange(len(own)), counts[own] - is_counted
    within = sums[rows, own] / np.maximum(mates, 1)
    means = sums / counts
    means[rows, own] = np.inf
    neighbours = means.argmin(axis=1)
    nearest = means[rows, neighbours]
    larger = np.maximum(within, nearest)
    is_defined = (mates > 0) & (larger > 0)
    return np.divide(nearest - within, larger, out=np.zeros(len(own)), where=is_defined), neighbours


def item_silhouettes(tree: Tree, k: int, sample: tuple[int, int] | None = None) -> pd.DataFrame:
    """Each item's cluster, nearest other cluster and silhouette, in the order of the input.

    A `sample` is about how many items to score, and how many others to compare each with.
    """
    data, hierarchy = tree.data, tree.hierarchy
    if k < 2:
        raise InputError("A silhouette compares an item's cluster with the next. Give k=2 or more.")
    nodes = hierarchy.clusters(k)
    numbers = np.argsort(hierarchy.starts[nodes])
    edges, sizes = hierarchy.starts[nodes][numbers], hierarchy.sizes[nodes][numbers]
    sample = sample or (len(data), sample_size("silhouette", len(data)))
    places, others = (_places_in_each(edges, sizes, size) for size in sample)
    runs = np.searchsorted(others, edges)
    counts, is_compared = np.diff(runs, append=len(others)), np.zeros(len(data), bool)
    is_compared[others] = True
    found = []
    with progress("Silhouettes", len(places)):
        for part, strip in distance_strips(data, hierarchy.leaf_order, places, others):
            own = np.searchsorted(edges, part, side="right") - 1
            sums = np.add.reduceat(strip, runs, axis=1)
            found.append((own, *_silhouette(sums, counts, own, is_compared[part])))
    own, scores, neighbours = (np.concatenate(column) for column in zip(*found, strict=True))
    columns = {"cluster": numbers[own], "neighbour": numbers[neighbours], "silhouette": scores}
    return pd.DataFrame(columns, index=hierarchy.leaf_order[places]).sort_index()


def _places_in_each(edges: Ints, sizes: Ints, size: int) -> Ints:
    """About `size` places, shared among the clusters by their sizes, with a few from the least."""
    shares = np.ceil(sizes * (size / sizes.sum())).astype(np.intp)
    counts = np.minimum(sizes, np.maximum(shares, np.clip(size // len(sizes), 2, FEWEST_EACH)))
    within = (spans(np.zeros_like(counts), counts) + 0.5) * np.repeat(sizes / counts, counts)
    return np.repeat(edges, counts) + within.astype(np.intp)


def _joins(hierarchy: Hierarchy) -> Ints:
    """The merge that joins each leaf to the next. Two leaves meet at the latest between them."""
    joins = np.empty(hierarchy.n - 1, np.intp)
    joins[hierarchy.starts[hierarchy.children[:, 1]] - 1] = np.arange(hierarchy.n - 1)
    return joins


def cophenetic(tree: Tree) -> pd.DataFrame:
    """The height at which each two items meet, in the data's own units."""
    data, n = tree.data, len(tree.data)
    require_memory(
        8 * n * n,
        f"The cophenetic matrix of {n:,} items",
        "tree.cophenetic_correlation() needs no matrix.",
    )
    joins, heights = _joins(tree.hierarchy), data.in_own_units(tree.merges.heights)
    matrix, row, places = np.empty((n, n)), np.empty(n), tree.hierarchy.starts[:n]
    with progress("Cophenetic matrix", n):
        for item, place in enumerate(places.tolist()):
            row[place + 1 :] = heights[np.maximum.accumulate(joins[place:])]
            row[:place] = heights[np.maximum.accumulate(joins[:place][::-1])][::-1]
            row[place] = data.ceiling
            row.take(places, out=matrix[item])
            advance()
    return pd.DataFrame(matrix, index=data.names, columns=data.names, copy=False)


def cophenetic_correlation(tree: Tree, size: int | None = None) -> float:
    """The correlation between two items' distance and the height where they join.

    It is over all the pairs that hold one of `size` items.
    """
    n, hierarchy, heights = len(tree.data), tree.hierarchy, tree.merges.heights
    if n < 3 or np.ptp(heights) <= RELATIVE * np.abs(heights).max():
        return np.nan
    joins, pairs = _joins(hierarchy), hierarchy.sizes[hierarchy.children].prod(axis=1)
    heights = heights - np.average(heights, weights=pairs)
    count, shift, sums, products = 0, None, np.zeros(2), np.zeros(3)
    places = spread_places(n, size or sample_size("cophenetic correlation", n))
    with progress("Cophenetic correlation", len(places)):
        for part, strip in distance_strips(tree.data, hierarchy.leaf_order, places):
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
