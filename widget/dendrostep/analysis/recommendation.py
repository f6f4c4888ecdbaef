"""The one recommendation of k, with its reason in words."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from dendrostep.analysis.gap import LENGTH_METRICS
from dendrostep.analysis.levels import FEWEST_IN_A_GROUP, MOST_OUTLYING, levels_of
from dendrostep.analysis.resampling import trial_tree
from dendrostep.arrays import Bools, evenly_sampled
from dendrostep.data import Data, Points, standardise
from dendrostep.engine import Custom, MethodLike, method_phrase, resolve, suits
from dendrostep.tree import Tree
from dendrostep.wording import counted, listing

FEWEST_TESTED = 20
"""Fewer items are an exercise, and too few to tell from noise."""
LEVEL_JUMP = 2
"""A coarser cut is worth naming if the height jumps by this factor there."""
FEW = 0.03
"""The largest part of one cloud that a cluster of outliers can be."""
SAME_VALUE = 0.9
SAMPLED_ROWS = 1000
NO_CLUSTERS = "There may be no real clusters here:"


class Recommendation(NamedTuple):
    """Where to cut a tree, and why."""

    k: int
    """The outliers' own clusters count too. A doubtful k is the height ratio's."""
    doubtful: bool
    reason: str
    """The finding in plain words, with the other level and the outliers."""
    other_k: int | None = None
    """A coarser cut, where groups lie within groups."""
    outliers: tuple[Hashable, ...] = ()


def recommend(tree: Tree) -> Recommendation:
    """`Tree.recommendation`."""
    n, k = len(tree.data), tree.height_ratio_cut.k
    if k == 1:
        return Recommendation(1, True, f"{NO_CLUSTERS} no merge is higher than those before it.")
    if n < FEWEST_TESTED:
        but = f"but {n} items are too few to tell from chance"
        return Recommendation(k, False, f"The height jumps most at {k} clusters, {but}.")
    if not (levels := levels_of(tree)):
        sizes = tree.hierarchy.sizes[tree.hierarchy.clusters(k)]
        is_small = sizes <= max(FEW * n, 1)
        lie_apart = tree.height_ratio_cut.is_clear and sizes[is_small].sum() <= MOST_OUTLYING * n
        outliers = _outliers(tree, k, is_small & lie_apart)
        cause = "the items do not thin out between them, and noise can be cut as well"
        if not is_small.any() and (columns := _deciding_columns(tree, k)):
            cause = f"these {k} are only the values of {columns}"
        return Recommendation(k, True, f"{NO_CLUSTERS} {cause}.{_about(outliers)}", None, outliers)

    *coarser, best = levels
    reason = f"{best.groups} clusters stand out, as the items thin out between them."
    if best.groups < best.clusters:
        reason = (
            f"{best.groups} groups stand out, but this tree needs {best.clusters} clusters to part "
            "them, so some of those run into each other."
        )
    if columns := _deciding_columns(tree, best.k):
        reason += f" They are the values of {columns}."
    if outliers := _outliers(tree, best.k, best.is_outlying):
        reason += f"{_about(outliers)} That makes k={best.k}."
    other = max(coarser, key=lambda level: level.jump, default=None)
    if other is None or other.jump < LEVEL_JUMP or other.groups < other.clusters:
        return Recommendation(best.k, False, reason, None, outliers)
    reason += f" The {best.clusters} lie within {other.groups} larger groups, at k={other.k}."
    return Recommendation(best.k, False, reason, other.k, outliers)


def _outliers(tree: Tree, k: int, is_outlying: Bools) -> tuple[Hashable, ...]:
    return tuple(tree.data.names[is_outlying[tree.numbers(k)]].tolist())


def _about(outliers: tuple[Hashable, ...]) -> str:
    if not outliers:
        return ""
    verb = "lies" if len(outliers) == 1 else "lie"
    return f" {counted(len(outliers), 'outlier')} {verb} apart: {listing(outliers, 5)}."


def _deciding_columns(tree: Tree, k: int) -> str:
    """The columns that have nearly one value in each cluster, if they tell all clusters apart."""
    data = tree.data
    if not isinstance(data, Points):
        return ""
    rows = evenly_sampled(len(data), SAMPLED_ROWS)
    values, numbers = data.coordinates[rows], tree.numbers(k)[rows]
    places = np.flatnonzero((values[1:] == values[:-1]).any(axis=0))  # those that repeat at all
    values = values[:, places]
    parts = [values[numbers == number] for number in np.unique(numbers)]
    usual = np.array([np.median(part, axis=0) for part in parts])
    shares = [(part == value).mean(axis=0) for part, value in zip(parts, usual, strict=True)]
    is_deciding = (np.min(shares, axis=0) >= SAME_VALUE) & (np.ptp(usual, axis=0) > 0)
    if not is_deciding.any() or len(np.unique(usual[:, is_deciding], axis=0)) < k:
        return ""
    names = [data.columns[place] for place in places[is_deciding]]
    return f"column{'s' * (len(names) > 1)} {listing(names, 4)}"


def needs_scaling(data: Data) -> bool:
    """Whether one column dwarfs the others, and not because it holds the groups."""
    if data.summary.dominant is None:
        return False
    sample = data.subset(evenly_sampled(len(data), SAMPLED_ROWS))
    other = _scaled_the_other_way(sample)
    if other is None or len(data) < 2 * FEWEST_IN_A_GROUP:
        return True
    return _groups_in(other, None) >= _groups_in(sample, None)


def alternatives(tree: Tree) -> str:
    """A sentence if the other choice of scaling, or else another method, finds more groups."""
    if len(tree.data) < FEWEST_TESTED:
        return ""
    sample = tree.data.subset(evenly_sampled(len(tree.data), SAMPLED_ROWS))
    advice = tree.recommendation
    method = None if isinstance(tree.rule, Custom) else tree.method
    own = 1 if advice.doubtful else advice.k
    if (other := _scaled_the_other_way(sample)) and (found := _groups_in(other, method)[0]) > own:
        opening = "Without" if other.scaling else "With"  # it keeps the tree's own `scaling`
        return f"{opening} scaling, there are {found} clusters that stand out."
    for name in ("ward", "single") if advice.doubtful else ():
        if name != method and suits(name, sample) and (found := _groups_in(sample, name)[0]) > 1:
            return f"But {method_phrase(name)} finds {found} clusters that stand out."
    return ""


def _scaled_the_other_way(data: Data) -> Points | None:
    if not isinstance(data, Points) or data.metric not in LENGTH_METRICS:
        return None
    values = data.coordinates
    return data.with_coordinates(data.unscaled(values) if data.scaling else standardise(values)[0])


def _groups_in(data: Data, method: MethodLike) -> tuple[int, float]:
    """How many groups a method finds, and how deep the shallowest valley is."""
    levels = levels_of(trial_tree(data, resolve(method, data)))
    return (levels[-1].groups, levels[-1].depth) if levels else (1, 0)
