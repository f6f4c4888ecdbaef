"""How far several methods agree about the same data."""

from collections.abc import Iterable, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from dendrostep.data import Data
from dendrostep.engine import MAIN_NAMES, MethodLike, method_name, resolve, suits
from dendrostep.errors import InputError
from dendrostep.tree import Tree, cluster
from dendrostep.wording import capitalised, sentence_list

MOST_METHODS = 10


def cluster_each(data: Data, methods: Iterable[MethodLike] | None) -> dict[str, Tree]:
    """A tree for each method, by name. By default, the five main ones that suit the data."""
    if methods is None:
        methods = [name for name in MAIN_NAMES if suits(name, data)]
    if isinstance(methods, str) or callable(methods):
        methods = [methods]
    distinct = {resolve(method, data): method for method in methods}
    if not 1 <= len(distinct) <= MOST_METHODS:
        raise InputError(f"Give from 1 to {MOST_METHODS} methods, such as ['single', 'ward'].")
    trees: dict[str, Tree] = {}
    for place, (rule, method) in enumerate(distinct.items(), 1):
        name = "function" if rule.name == "<lambda>" else rule.name
        trees[f"{name} {place}" if name in trees else name] = cluster(data, method)
    return trees


def agreement(trees: Mapping[str, Tree], k: int) -> pd.DataFrame:
    cuts = [tree.numbers(k=k) for tree in trees.values()]
    scores = np.ones((len(cuts), len(cuts)))
    for a, b in combinations(range(len(cuts)), 2):
        if not np.array_equal(cuts[a], cuts[b]):
            from sklearn.metrics import adjusted_rand_score

            scores[a, b] = scores[b, a] = adjusted_rand_score(cuts[a], cuts[b])
    return pd.DataFrame(scores, index=list(trees), columns=list(trees))


def first_disagreement(trees: Mapping[str, Tree], most: int) -> int | None:
    """The smallest k, up to `most`, at which two trees' cuts differ."""
    first, *others = trees.values()
    for k in range(2, most + 1):
        cut = first.numbers(k=k)
        if not all(np.array_equal(cut, other.numbers(k=k)) for other in others):
            return k
    return None


def about_least_alike(scores: pd.DataFrame) -> str:
    values = scores.to_numpy()
    if values.min() == 1:
        return ""
    a, b = (method_name(scores.index[int(place)]) for place in divmod(values.argmin(), len(values)))
    return (
        f"No two are less alike than {a} and {b}: their adjusted Rand index is "
        f"{values.min():z.2f}, where 1 is the same and 0 is no better than chance."
    )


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
