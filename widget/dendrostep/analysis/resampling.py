"""Whether each cluster comes back when the rows are resampled: Hennig's clusterwise stability."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from dendrostep.analysis.quality import EXACT_UP_TO, warn_of_estimate
from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data, Matrix, Points
from dendrostep.engine import Method, link
from dendrostep.progress import advance, progress
from dendrostep.tree import Hierarchy, Tree


def hierarchy_of(data: Data, rule: Method) -> Hierarchy:
    """The shape of a tree that is built only to be compared with the user's."""
    return Hierarchy(link(data, rule, any_tie=True).children)


def stability(tree: Tree, k: int, resamples: int, seed: int) -> "pd.Series[float]":
    """Each cluster's mean best Jaccard index over bootstrap samples."""
    n = len(tree.data)
    if n > EXACT_UP_TO:
        warn_of_estimate("stability", f"draws {EXACT_UP_TO:,} of the {n:,} items each time")
    return sampled_stability(tree, k, resamples, seed, min(n, EXACT_UP_TO))


def sampled_stability(
    tree: Tree, k: int, resamples: int, seed: int, draws: int
) -> "pd.Series[float]":
    """The same with `draws` rows in a sample."""
    with progress("Resampling", resamples):
        scores = best_jaccards(tree, k, _bootstrap(len(tree.data), draws, resamples, seed))
    return pd.Series(scores.mean(axis=0), pd.RangeIndex(k, name="cluster"), name="stability")


def _bootstrap(n: int, draws: int, resamples: int, seed: int) -> Iterator[Ints]:
    """Rows drawn with replacement. As in fpc, a row that is drawn twice is used once."""
    random = np.random.default_rng(seed)
    for _ in range(resamples):
        yield np.unique(random.integers(n, size=draws))
        advance()


def _measured_once(data: Data) -> Data:
    """A wide table as its distance matrix, which is smaller and need not be worked out again."""
    if isinstance(data, Points) and len(data.columns) > len(data):
        return Matrix(names=data.names, index=data.index, values=data.square())
    return data


def best_jaccards(tree: Tree, k: int, samples: Iterable[Ints]) -> Floats:
    """For each sample and each cluster, its overlap with the likest cluster of the sample's tree.

    Only the sampled rows count, and a cluster with none of them scores zero.
    """
    data, numbers, scores = _measured_once(tree.data), tree.numbers(k), []
    for rows in samples:
        again = hierarchy_of(data.subset(rows), tree.rule)
        old, new = numbers[rows], again.assignment(again.clusters(min(k, len(rows))))
        pairs, shared = np.unique(old * k + new, return_counts=True)
        one, other = np.divmod(pairs, k)
        either = np.bincount(old)[one] + np.bincount(new)[other] - shared
        scores.append(np.zeros(k))
        np.maximum.at(scores[-1], one, shared / either)
    return np.array(scores)
