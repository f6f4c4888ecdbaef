"""How far several methods agree about the same data."""

from collections.abc import Container, Iterable, Mapping
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from dendrostep.arrays import Ints, pair_keys
from dendrostep.data import Data
from dendrostep.engine import MAIN_NAMES, MethodLike, method_name, resolve, suits, why_unfit
from dendrostep.errors import InputError
from dendrostep.tree import Tree, cluster
from dendrostep.wording import capitalised, sentence_list

MOST_METHODS = 10


def methods_left_out(data: Data) -> dict[str, str]:
    """Those of the five main methods that cannot run on the data, each with the reason.

    If none can, none is left out, so that clustering gives its own refusal.
    """
    reasons = {}
    for name in MAIN_NAMES:
        if not suits(name, data):
            reasons[name] = "it needs Euclidean distances"
        elif why_unfit(data, resolve(name, data)):
            reasons[name] = f"{len(data):,} items are too many for it in this machine's memory"
    return reasons if len(reasons) < len(MAIN_NAMES) else {}


def cluster_each(
    data: Data, methods: Iterable[MethodLike] | None, left_out: Container[str] = ()
) -> dict[str, Tree]:
    """A tree for each method, by name. By default, the five main ones but those left out."""
    if methods is None:
        methods = [name for name in MAIN_NAMES if name not in left_out and suits(name, data)]
    if isinstance(methods, str) or callable(methods):
        methods = [methods]
    distinct = {resolve(method, data): method for method in methods}
    if not 1 <= len(distinct) <= MOST_METHODS:
        raise InputError(f"Give from 1 to {MOST_METHODS} methods, such as ['single', 'ward'].")
    # Before any work, or the last method's refusal would waste that of all the others.
    for rule in distinct:
        if refusal := why_unfit(data, rule):
            raise InputError(refusal)
    trees: dict[str, Tree] = {}
    for place, (rule, method) in enumerate(distinct.items(), 1):
        name = "function" if rule.name == "<lambda>" else rule.name
        trees[f"{name} {place}" if name in trees else name] = cluster(data, method)
    return trees


def adjusted_rand_index(one: Ints, other: Ints) -> float:
    """Hubert and Arabie's index of two cuts. In whole numbers, so that it is 1 only if they agree.

    scikit-learn has it too, but takes a second to import.
    """

    def pairs_together(numbers: Ints) -> int:
        sizes = np.unique(numbers, return_counts=True)[1].astype(np.int64)
        return int(sizes @ (sizes - 1)) // 2

    both = pairs_together(pair_keys(one, other, other.max() + 1))
    first, second, pairs = pairs_together(one), pairs_together(other), comb(len(one), 2)
    if both == first == second:
        return 1.0
    return 2 * (pairs * both - first * second) / (pairs * (first + second) - 2 * first * second)


def agreement(trees: Mapping[str, Tree], k: int) -> pd.DataFrame:
    cuts = [tree.numbers(k=k) for tree in trees.values()]
    scores = np.ones((len(cuts), len(cuts)))
    for a, b in combinations(range(len(cuts)), 2):
        scores[a, b] = scores[b, a] = adjusted_rand_index(cuts[a], cuts[b])
    return pd.DataFrame(scores, index=list(trees), columns=list(trees))


def first_disagreement(trees: Mapping[str, Tree], most: int) -> int | None:
    """The smallest k, up to `most`, at which two trees' cuts differ."""
    first, *others = trees.values()
    for k in range(2, most + 1):
        cut = first.numbers(k=k)
        if not all(np.array_equal(cut, other.numbers(k=k)) for other in others):
            return k
    return None


def about_agreement(scores: pd.DataFrame) -> str:
    """Which methods give the very same clusters."""
    camps = dict.fromkeys(tuple(scores.index[row == 1]) for row in scores.to_numpy())
    if len(camps) == 1:
        return "All give the same clusters." if len(scores) > 1 else ""
    if len(camps) == len(scores):
        return "They give different clusters." if len(scores) == 2 else "No two give the same."
    agreeing = [
        f"{sentence_list([*map(method_name, camp)])} agree" for camp in camps if len(camp) > 1
    ]
    alone = [method_name(camp[0]) for camp in camps if len(camp) == 1]
    differing = [f"{sentence_list(alone)} differ{'s' * (len(alone) == 1)}"] if alone else []
    return capitalised("; ".join(agreeing + differing)) + "."
