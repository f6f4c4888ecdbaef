"""Whether each cluster comes back when the rows are resampled: Hennig's clusterwise stability."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from dendrostep.analysis.quality import sample_size
from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data, Matrix, Points
from dendrostep.engine import Method, link
from dendrostep.progress import advance, progress
from dendrostep.tree import Tree


def trial_tree(data: Data, rule: Method) -> Tree:
    """One that is built only to be compared with the user's, and so may settle a tie either way."""
    return Tree(data, rule, link(data, rule, any_tie=True))


def stability(
    tree: Tree, k: int, resamples: int, seed: int, size: int | None = None
) -> "pd.Series[float]":
    """Each cluster's mean best Jaccard index over bootstrap samples of `size` rows."""
    n, random = len(tree.data), np.random.default_rng(seed)
    size = size or sample_size("stability", n, is_clustered=True)
    # As in fpc, a row that is drawn twice is used once.
    samples = (np.unique(random.integers(n, size=size)) for _ in range(resamples))
    with progress("Resampling", resamples):
        scores = best_jaccards(tree, k, samples)
    return pd.Series(scores.mean(axis=0), pd.RangeIndex(k, name="cluster"), name="stability")


def best_jaccards(tree: Tree, k: int, samples: Iterable[Ints]) -> Floats:
    """For each sample and each cluster, its overlap with the likest cluster of the sample's tree.

    Only the sampled rows count, and a cluster with none of them scores zero.
    """
    data, numbers, scores = tree.data, tree.numbers(k), []
    if isinstance(data, Points) and len(data.columns) > len(data):  # measure a wide table once
        data = Matrix(names=data.names, index=data.index, values=data.square())
    for rows in samples:
        again = trial_tree(data.subset(rows), tree.rule)
        old, new = numbers[rows], again.numbers(min(k, len(rows)))
        pairs, shared = np.unique(old * k + new, return_counts=True)
        one, other = np.divmod(pairs, k)
        either = np.bincount(old)[one] + np.bincount(new)[other] - shared
        scores.append(np.zeros(k))
        np.maximum.at(scores[-1], one, shared / either)
        advance()
    return np.array(scores)
