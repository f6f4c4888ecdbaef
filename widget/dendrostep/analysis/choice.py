"""The rules for choosing k, and the warning when the data may hold no clusters."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.analysis import gap, quality
from dendrostep.engine import Custom, link, resolve
from dendrostep.errors import InputError
from dendrostep.tree import Suggestion, Tree, height_ratio_cut, widest_gap_count
from dendrostep.wording import did_you_mean

RULES = ("height ratio", "longest gap", "silhouette", "gap statistic")
USUAL_MAX_K = 10
REFERENCES = 50
FEWEST_DOUBTED = 20
"""Fewer items are an exercise, and too few to tell from noise."""
MOST_CHECKED = 100_000
CHECK_ROWS, CHECK_REFERENCES = 200, 10
EMPTY_SPACE, SMALLEST_GROUP = 1.8, 5
"""A height ratio of single linkage, between groups of that size, that noise hardly ever gives."""
NO_CLUSTERS = "There may be no real clusters here:"


def suggest_k(tree: Tree, rule: Any) -> int:
    """The k that a rule gives. With no rule it is the height ratio's, and noise draws a warning."""
    name = " ".join(str(rule).lower().replace("_", " ").split())
    if rule is not None and name not in RULES:
        raise InputError(
            f"There is no rule {rule!r}.{did_you_mean(name, RULES)} Use {', '.join(RULES)}."
        )
    if name == "longest gap":
        return widest_gap_count(tree.merges.heights)
    cut = by_height_ratio(tree)
    if rule is None and (doubt := _quick_doubt(tree, cut)):
        warnings.warn(f"{doubt} tree.evidence() has more.", stacklevel=3)
    if rule is None or name == "height ratio" or _is_one_cluster(tree):
        return cut.k
    if name == "silhouette":
        return best_k(quality.silhouettes(tree.data, tree.hierarchy, max_k_for(cut)))
    return best_k(gap.gap_statistic(tree, max_k_for(cut), REFERENCES, 0)["suggested"])


def best_k(scores: "pd.Series[Any]") -> int:
    """The first k with the highest score."""
    return int(scores.index[int(scores.argmax())])


def by_height_ratio(tree: Tree) -> Suggestion:
    """The default rule's answer, with how much that cut stands out."""
    return height_ratio_cut(tree.merges, tree.data.ceiling, tree.tolerance, tree.method == "ward")


def max_k_for(cut: Suggestion) -> int:
    """How far the slower rules look: past ten only where the heights point there."""
    return max(USUAL_MAX_K, cut.k + 2 if cut.is_clear else 0)


def _is_one_cluster(tree: Tree) -> bool:
    data = tree.data
    return len(data) < 3 or tree.merges.heights.max() + data.ceiling <= tree.tolerance.floor


def _quick_doubt(tree: Tree, cut: Suggestion) -> str | None:
    """Why the cut should not be believed. A small gap statistic decides, where one is quick."""
    n = len(tree.data)
    if n < FEWEST_DOUBTED or cut.k == 1 or cut.is_beyond_doubt:
        return None
    if n > MOST_CHECKED or isinstance(tree.rule, Custom) or gap.why_no_gap(tree.data):
        weak = f"No cut stands out: even at k={cut.k} the height rises only {cut.ratio:.2f} times."
        return None if cut.is_clear else f"{weak} The data may hold no clusters."
    gaps = gap.sampled_gaps(tree, max_k_for(cut), CHECK_REFERENCES, 0, CHECK_ROWS)
    if best_k(gaps["suggested"]) > 1:
        return None
    doubt = doubt_after_no_gap(tree, cut.k)
    return doubt and f"The best cut is at k={cut.k}. {doubt}"


def doubt_after_no_gap(tree: Tree, k: int) -> str | None:
    """What it means that the gap statistic says 1, given what single linkage finds.

    Sums of squares miss groups of unequal sizes or odd shapes. Empty space between them shows them.
    """
    n = len(tree.data)
    rows = np.sort(np.random.default_rng(0).choice(n, min(n, CHECK_ROWS), replace=False))
    data = tree.data.subset(rows)
    rule = resolve("single", data)
    single = Tree(data, rule, link(data, rule, any_tie=True))
    cut = by_height_ratio(single)
    groups = single.numbers(cut.k)
    if cut.k > 1 and cut.ratio >= EMPTY_SPACE and np.bincount(groups).min() >= SMALLEST_GROUP:
        pairs = set(zip(groups, tree.numbers(k)[rows], strict=True))
        if len(pairs) == cut.k == k:
            return None
        return (
            "These may not be the real clusters: single linkage finds "
            f"{cut.k} others, with empty space between them."
        )
    return f"{NO_CLUSTERS} uniform noise splits about as well by this method."
