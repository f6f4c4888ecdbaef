"""`suggest_k`: the recommendation with its warning, or one of the named rules."""

import warnings
from typing import Any

import pandas as pd

from dendrostep.analysis import gap, quality
from dendrostep.analysis.recommendation import alternatives
from dendrostep.errors import InputError
from dendrostep.tree import Tree, widest_gap_count
from dendrostep.wording import did_you_mean

RULES = ("height ratio", "longest gap", "silhouette", "gap statistic")
USUAL_MAX_K = 10
REFERENCES = 50


def suggest_k(tree: Tree, rule: Any) -> int:
    """The k that a rule gives. With no rule it is the recommended one, and doubt is a warning."""
    if rule is None:
        k, is_doubtful, reason, *_ = tree.recommendation
        if is_doubtful and k > 1:
            sentences = [reason, alternatives(tree), "tree.evidence() has more."]
            warnings.warn(" ".join(filter(None, sentences)), stacklevel=3)
        return k
    name = " ".join(str(rule).lower().replace("_", " ").split())
    if name not in RULES:
        raise InputError(
            f"There is no rule {rule!r}.{did_you_mean(name, RULES)} Use {', '.join(RULES)}."
        )
    if name == "longest gap":
        return widest_gap_count(tree.merges.heights)
    is_one_cluster = len(tree.data) < 3 or tree.distances.max() <= tree.tolerance.floor
    if name == "height ratio" or is_one_cluster:
        return tree.height_ratio_cut.k
    if name == "silhouette":
        return best_k(quality.silhouettes(tree, max_k_for(tree)))
    return gap.k_by_gap(gap.gap_statistic(tree, max_k_for(tree), REFERENCES, 0))


def best_k(scores: "pd.Series[float]") -> int:
    """The first k with the highest score."""
    return int(scores.index[int(scores.argmax())])


def max_k_for(tree: Tree) -> int:
    """How far the slower rules look: past ten only where the heights point there."""
    cut = tree.height_ratio_cut
    return max(USUAL_MAX_K, cut.k + 2 if cut.is_clear else 0)
