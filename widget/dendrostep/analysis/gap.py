"""The gap statistic of Tibshirani, Walther and Hastie: the tree against trees of uniform noise."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from dendrostep.analysis.quality import sample_size
from dendrostep.analysis.resampling import trial_tree
from dendrostep.arrays import Floats
from dendrostep.data import ANGLES, Data, Points
from dendrostep.errors import InputError
from dendrostep.progress import advance, progress
from dendrostep.tree import Tree

LENGTH_METRICS = ("euclidean", "sqeuclidean", "cityblock", "chebyshev", "minkowski")
STANDARD_ERRORS = 3


def why_no_gap(data: Data) -> str | None:
    """What keeps this data from being compared with noise, as the end of a sentence."""
    if not isinstance(data, Points):
        return "a matrix gives no coordinates to draw the noise in"
    if data.metric not in LENGTH_METRICS + ANGLES:
        return f"uniform noise is no fair comparison under the {data.unit}"
    if data.has_gaps:
        return "this table has gaps"
    if len(data) < 3 or not np.ptp(data.coordinates, axis=0).any():
        return "it needs three rows or more, and not all alike"
    if data.embedding and data.embedding.is_angle:
        directions = data.embedding.points
        if np.abs(directions @ directions[0]).min() > 1 - 1e-12:  # the noise would be the same
            return f"under the {data.unit} every two rows are alike or opposite"
    return None


def gap_statistic(
    tree: Tree, max_k: int, references: int, seed: int, size: int | None = None
) -> pd.DataFrame:
    """The table of R's `clusGap(d.power=2)` for up to `size` rows, with the k that it suggests."""
    data, random = tree.data, np.random.default_rng(seed)
    if reason := why_no_gap(data):
        raise InputError(
            f"The gap statistic compares the data with uniform noise, but {reason}. "
            "Use tree.stability(k) and tree.silhouettes() instead."
        )
    size = size or sample_size("gap statistic", len(data), is_clustered=True)
    assert isinstance(data, Points)
    with progress("Clustering noise", references):
        if len(data) > size:
            data = data.subset(np.sort(random.choice(len(data), size, replace=False)))
            tree = trial_tree(data, tree.rule)
        ks = pd.RangeIndex(1, min(max_k, len(data) - 1) + 1, name="k")
        sets = uniform_references(data, references, random)
        noise = [log_spreads(trial_tree(each, tree.rule), ks) for each in sets]
    return gap_table(log_spreads(tree, ks), np.array(noise), ks)


def uniform_references(data: Points, count: int, random: np.random.Generator) -> Iterator[Points]:
    """Sets of the data's size, uniform in the box around it along its principal axes."""
    data = _in_few_columns(data)
    centre = data.coordinates.mean(axis=0)
    left, lengths, axes = np.linalg.svd(data.coordinates - centre, full_matrices=False)
    turned = left * lengths
    low, high = turned.min(axis=0), turned.max(axis=0)
    for _ in range(count):
        noise = random.uniform(low, high, turned.shape)
        yield data.with_coordinates(noise @ axes + centre)
        advance()


def _in_few_columns(data: Points) -> Points:
    """Points as far apart, in no more columns than rows, if turning them changes no distance."""
    if data.embedding is None:
        return data
    values, is_angular = data.embedding.points, data.metric in ANGLES
    if values.shape[1] > len(values):
        values = values if is_angular else values - values.mean(axis=0)
        squares, directions = np.linalg.eigh(values @ values.T)
        values = directions * np.sqrt(squares.clip(0))
    return replace(data, metric="cosine" if is_angular else data.metric).with_coordinates(values)


def log_spreads(tree: Tree, ks: pd.RangeIndex) -> Floats:
    """The log of the sum of squares within the clusters, for each k.

    Under a metric of angles, it is that of the rows as unit vectors.
    """
    data, hierarchy = tree.data, tree.hierarchy
    assert isinstance(data, Points)
    values = (data.embedding.points if data.embedding else data.coordinates)[hierarchy.leaf_order]
    squares: dict[int, float] = {}
    totals = []
    for k in ks:
        nodes = hierarchy.clusters(k).tolist()
        for node in set(nodes) - squares.keys():
            members = values[hierarchy.starts[node] :][: hierarchy.sizes[node]]
            squares[node] = len(members) * (members - members[0]).var(axis=0).sum()
        totals.append(sum(squares[node] for node in nodes))
    with np.errstate(divide="ignore"):  # clusters of equal rows have no spread
        return np.log(totals)


def gap_table(observed: Floats, noise: Floats, ks: pd.RangeIndex) -> pd.DataFrame:
    """Each k's gap, with its standard error and whether it is the suggested one."""
    expected, errors = noise.mean(axis=0), noise.std(axis=0, ddof=1) * np.sqrt(1 + 1 / len(noise))
    columns = {"log_w": observed, "expected": expected, "gap": expected - observed, "se": errors}
    table = pd.DataFrame(columns, index=ks)
    return table.assign(suggested=ks == k_by_gap(table))


def k_by_gap(table: pd.DataFrame) -> int:
    """The smallest k whose gap is within three standard errors of the largest.

    The paper's rule stops at the first k whose successor is no better. That says "one cluster"
    for many plainly separate groups, where two halves of them are no tighter than two of noise.
    The margin is wide because the largest of ten gaps is partly luck.
    """
    gaps, errors = table[["gap", "se"]].to_numpy().T
    best = gaps.argmax()
    return int(table.index[int(np.argmax(gaps >= gaps[best] - STANDARD_ERRORS * errors[best]))])
