"""All the evidence for a cut in one value, with what it amounts to in words."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from dendrostep.analysis import gap, quality
from dendrostep.analysis.choice import REFERENCES, best_k, max_k_for, suggest_k
from dendrostep.analysis.recommendation import Recommendation, alternatives
from dendrostep.analysis.resampling import stability
from dendrostep.engine import Custom
from dendrostep.tree import Tree
from dendrostep.wording import sentence_list

# Small enough for the whole of it to take a few seconds.
ROWS, ROWS_FOR_A_FUNCTION = 1000, 100
RESAMPLES, MOST_K = 50, 42
# Kaufman and Rousseeuw's reading of a mean silhouette, and Hennig's of a mean Jaccard index.
SILHOUETTES = {
    0.7: "are far apart",
    0.5: "are fairly well apart",
    0.25: "touch, or are not round",
    -np.inf: "overlap, or are not round",
}
STABLE, UNSTABLE = 0.75, 0.6

_tables: WeakKeyDictionary[Tree, dict[tuple[int, int], pd.DataFrame]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False, repr=False)
class Evidence:
    """How well the data supports one cut. `Tree.evidence` makes it, and it displays itself.

    Attributes
    ----------
    k : int
        The number of clusters that is judged.
    doubtful : bool
        Whether the items thin out at no cut of this tree, so that they may be one cloud.
    verdict : str
        The recommendation's reason, and how this cut measures up, in a few sentences.
    recommendation : named tuple
        The `k` of `suggest_k()`, its `reason`, the coarser `other_k` where groups lie within
        groups, and the labels of the `outliers`.
    suggestions : dict
        The k that each named rule gives, by the rule's name.
    by_k : DataFrame
        For each k: `height ratio`, `silhouette`, and where there is one `gap` with its `se`.
    by_cluster : DataFrame
        For each cluster: `size`, mean `silhouette` and `stability`.
    basis : str
        How many rows, resamples and sets of noise the figures rest on.

    Examples
    --------
    >>> evidence = ds.cluster([0, 1, 2, 10, 11, 12, 20, 21, 22]).evidence()
    >>> evidence.k, evidence.doubtful, evidence.by_cluster["size"].tolist()
    (3, False, [3, 3, 3])
    """

    k: int
    doubtful: bool
    verdict: str
    recommendation: Recommendation
    suggestions: dict[str, int]
    by_k: pd.DataFrame
    by_cluster: pd.DataFrame
    basis: str
    _render: Callable[["Evidence"], str]

    def __repr__(self) -> str:
        tables = [table.round(2).to_string(na_rep="") for table in (self.by_k, self.by_cluster)]
        return "\n\n".join([self.verdict, *tables, self.basis])

    def html(self) -> str:
        """The verdict and both tables, as a piece of a page in that page's own colours."""
        return self._render(self)

    _repr_html_ = html


def evidence_for(
    tree: Tree, k: int | None, seed: int, render: Callable[[Evidence], str]
) -> Evidence:
    """The evidence for the cut at k, or at the suggested k. `render` writes it as HTML."""
    advice, usual = tree.recommendation, max_k_for(tree)
    k = advice.k if k is None else k
    rows = ROWS_FOR_A_FUNCTION if isinstance(tree.rule, Custom) else ROWS
    max_k = max(usual, min(max(k, advice.k, tree.height_ratio_cut.k), MOST_K))
    known = _tables.setdefault(tree, {})
    if (max_k, seed) not in known:
        known[max_k, seed] = _by_k(tree, max_k, seed, rows)
    by_k, by_cluster = known[max_k, seed].copy(), _by_cluster(tree, k, seed, rows)
    # The table may run on to the k that is judged, but a rule's choice must not depend on that.
    suggestions = {rule: suggest_k(tree, rule) for rule in ("height ratio", "longest gap")}
    if advice.k > 1:
        suggestions["silhouette"] = best_k(by_k["silhouette"].loc[:usual])
    if "gap" in by_k:
        suggestions["gap statistic"] = gap.k_by_gap(by_k.loc[:usual])
    sentences = [advice.reason, alternatives(tree)]
    if k > 1:
        mean = np.average(by_cluster["silhouette"], weights=by_cluster["size"])
        sentences.append(_about_silhouette(k, by_k["silhouette"].get(k, mean), advice.doubtful))
        sentences.append(_about_stability(by_cluster["stability"]))
    verdict, basis = " ".join(filter(None, sentences)), _basis(tree, rows)
    return Evidence(
        k, advice.doubtful, verdict, advice, suggestions, by_k, by_cluster, basis, render
    )


def _by_k(tree: Tree, max_k: int, seed: int, rows: int) -> pd.DataFrame:
    data, n = tree.data, len(tree.data)
    table = pd.DataFrame(index=pd.RangeIndex(1, max(min(max_k, n - 1), 1) + 1, name="k"))
    top = pd.Series(tree.distances[::-1][:max_k])
    table["height ratio"] = (top.shift() / top).set_axis(top.index + 1)
    table["silhouette"] = quality.silhouettes(tree, max_k, min(ROWS, quality.affordable(n)))
    if gap.why_no_gap(data):
        return table
    return table.join(gap.gap_statistic(tree, max_k, REFERENCES, seed, rows)[["gap", "se"]])


def _by_cluster(tree: Tree, k: int, seed: int, rows: int) -> pd.DataFrame:
    sizes = tree.hierarchy.sizes[tree.hierarchy.clusters(k)]
    table = pd.DataFrame({"size": sizes}).rename_axis("cluster")
    if k == 1:
        return table.assign(silhouette=np.nan, stability=np.nan)
    items = quality.item_silhouettes(tree, k, (ROWS, 20 * ROWS))
    return table.assign(
        silhouette=items.groupby("cluster")["silhouette"].mean(),
        stability=stability(tree, k, RESAMPLES, seed, min(len(tree.data), rows)),
    )


def _about_silhouette(k: int, mean: float, is_doubtful: bool) -> str:
    reading = next(words for lowest, words in SILHOUETTES.items() if mean > lowest)
    # The halves of one skewed cloud can score as well as real groups do.
    ending = "" if is_doubtful else f": the clusters {reading}"
    return f"At k={k:,} the mean silhouette is {mean:z.2f}{ending}."


def _about_stability(scores: "pd.Series[float]") -> str:
    if scores.min() >= STABLE:
        return "Each cluster comes back when the rows are resampled."
    parts = []
    for is_so, one, many in (
        (scores >= STABLE, "comes back", "come back"),
        (scores.between(UNSTABLE, STABLE, "left"), "is uncertain", "are uncertain"),
        (scores < UNSTABLE, "breaks up", "break up"),
    ):
        if is_so.any():
            named = sentence_list([str(number) for number in scores.index[is_so]])
            parts.append(
                f"clusters {named} {many}" if is_so.sum() > 1 else f"cluster {named} {one}"
            )
    return f"When the rows are resampled, {'; '.join(parts)}."


def _basis(tree: Tree, rows: int) -> str:
    n, of_gap = len(tree.data), f", and the gap statistic from {REFERENCES} sets of noise."
    if reason := gap.why_no_gap(tree.data):
        of_gap = f". There is no gap statistic, because {reason}."
    of_samples = f" The figures are estimates from samples of {rows:,} of the {n:,} items."
    return f"Stability is from {RESAMPLES} resamples{of_gap}{of_samples * (n > rows)}"
