"""Evidence, profiles and cross-tables as pieces of a page, in its own text colour."""

from collections.abc import Iterable, Sequence
from math import floor, log10
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.analysis import Evidence, Trait, adjusted_rand_index, column_title, describe
from dendrostep.arrays import Ints
from dendrostep.html import Html, join, resource, row, style, table, tag
from dendrostep.tree import Tree
from dendrostep.wording import capitalised, counted, number

MOST_CLUSTERS = 40
MOST_SIDE_BY_SIDE = 12
MOST_TRAITS = 15
HIGH, LOW = "230,120,40", "50,130,210"


def _section(*parts: Any) -> Html:
    return tag("div.dendrostep-results", style(resource(__package__, "results.css")), parts)


def _scrolling_table(label: str, headings: Iterable[Any], rows: Iterable[Html]) -> Html:
    return tag("div.scroll", table(headings, rows), tabindex=0, role="group", aria_label=label)


def _aside(*sentences: str) -> Html | None:
    return tag("p.aside", " ".join(filter(None, sentences))) if any(sentences) else None


def _bar(value: float, length: float, is_best: bool = False, error: str = "") -> Html:
    if np.isnan(value):
        return tag("td")
    figure = f"{value:z.2f}".replace("-", "−").replace("inf", "∞") + error
    width = np.clip(np.nan_to_num(length, nan=1), 0, 1)
    content = join(figure, tag("span.bar", tag("i", style=f"width:{width:.0%}")))
    return tag("td.figure", tag("b", content) if is_best else content)


def _tint(colour: str, strength: float) -> str:
    return f"background:rgba({colour},{min(strength, 1) * 0.32:.2f})"


def _cluster_name(cluster: int, colours: Sequence[str]) -> Html:
    dot = tag("span.dot", style=f"background:{colours[cluster]}") if colours else None
    return tag("span.figure", dot, cluster)


def _largest(sizes: Iterable[int], most: int, noun: str = "clusters") -> tuple[list[int], str]:
    """Which to show, and a sentence if some are left out."""
    order = np.argsort(-np.fromiter(sizes, int), kind="stable")
    note = f"These are the {most} largest of {len(order):,} {noun}." * (len(order) > most)
    return sorted(order[:most].tolist()), note


def evidence_html(evidence: Evidence, colours: Sequence[str] = ()) -> Html:
    """The verdict over its two tables. `colours` has a CSS colour for each cluster."""
    return join(verdict_html(evidence), measures_html(evidence, colours))


def verdict_html(evidence: Evidence) -> Html:
    return _section(tag("p", evidence.verdict, class_="doubt" * evidence.doubtful))


def measures_html(evidence: Evidence, colours: Sequence[str]) -> Html:
    shown, note = _largest(evidence.by_cluster["size"], MOST_CLUSTERS)
    rows = [
        row(_cluster_name(cluster, colours), f"{size:,}", *(_bar(each, each) for each in scores))
        for cluster, size, *scores in evidence.by_cluster.loc[shown].itertuples()
    ]
    headings = ["Cluster", "Size", "Silhouette", "Stability"]
    by_cluster = _scrolling_table("Evidence for each cluster", headings, rows)
    choices = ", ".join(f"{rule} {k:,}" for rule, k in evidence.suggestions.items())
    return _section(
        tag("div.tables", _by_k(evidence), evidence.k > 1 and by_cluster),
        _aside(
            note,
            f"Bold marks the named rules' choices ({choices}).",
            "The height ratio is how many times higher the next merge is than the last; its rule",
            "passes over strays and the first merges. A silhouette, up to 1, says how much nearer",
            "an item is to its own cluster than to the next.",
            "The gap says how much tighter the clusters are than those of uniform noise."
            * ("gap" in evidence.by_k),
            "Stability, up to 1, is how much of a cluster comes back when the rows are resampled.",
            evidence.basis,
        ),
    )


def _by_k(evidence: Evidence) -> Html:
    by_k = evidence.by_k
    columns = {}
    for name in by_k.columns.drop("se", errors="ignore"):
        rule, scores = name.replace("gap", "gap statistic"), by_k[name].to_numpy(float)
        known = scores[np.isfinite(scores)]
        least = {"height ratio": 1, "silhouette": 0}.get(name, min(known, default=0))
        # A bar is full at one above the least, or more, so that the figures for noise look small.
        lengths = (scores - least) / (known - least).max(initial=1)
        errors = by_k["se"].map(" ± {:.2f}".format).tolist() if name == "gap" else [""] * len(by_k)
        columns[capitalised(rule)] = [
            _bar(score, length, evidence.suggestions.get(rule) == k, error)
            for k, score, length, error in zip(by_k.index, scores, lengths, errors, strict=True)
        ]
    rows = [
        row(k, *cells, class_="chosen" * (k == evidence.k))
        for k, *cells in zip(by_k.index, *columns.values(), strict=True)
    ]
    return _scrolling_table("Evidence for each k", ["k", *columns], rows)


def cross_table_html(numbers: Ints, groups: "pd.Series[Any]", colours: Sequence[str]) -> Html:
    """How many items of each known group are in each cluster. Those of no group are left out."""
    codes, kinds = pd.factorize(groups, sort=True)
    codes, numbers = codes[codes >= 0], numbers[codes >= 0]
    clusters, note = _largest(np.bincount(numbers), MOST_CLUSTERS)
    shown, more = _largest(np.bincount(codes), MOST_CLUSTERS, "groups")
    rows = []
    for code in shown:
        counts = np.bincount(numbers[codes == code], minlength=len(colours))
        cells = [
            tag("td", f"{count:,}" if count else "·", style=_tint(LOW, count / counts.sum()))
            for count in counts[clusters]
        ]
        rows.append(row(str(kinds[code]), *cells))
    name = "Group" if groups.name is None else str(groups.name)
    index = tag("b", f"{adjusted_rand_index(codes, numbers):z.2f}")
    meaning = ", where 1 is full agreement and 0 is chance."
    headings = [name, *(_cluster_name(cluster, colours) for cluster in clusters)]
    return _section(
        tag("p", f"{name}: the adjusted Rand index is ", index, meaning),
        _scrolling_table(f"{name} by cluster", headings, rows),
        _aside(note, more),
    )


def profile_html(tree: Tree, k: int, colours: Sequence[str] = ()) -> Html:
    """Each cluster in words, then the columns by cluster. `colours` has a CSS colour for each."""
    words, traits, typical, is_by_shape = describe(tree, tree.count(k))
    shown, note = _largest(words["size"], MOST_CLUSTERS)
    rows = [
        row(_cluster_name(cluster, colours), f"{size:,}", *texts, str(typical[cluster]))
        for cluster, size, *texts in words.loc[shown].itertuples()
    ]
    headings = ["Cluster", *map(capitalised, words.columns), "Typical member"]
    return _section(
        _scrolling_table("The clusters", headings, rows),
        _aside(note),
        _by_trait(traits, words["size"], colours, is_by_shape) if traits else None,
    )


def _by_trait(
    traits: list[Trait], sizes: Iterable[int], colours: Sequence[str], is_by_shape: bool
) -> Html:
    clusters, note = _largest(sizes, MOST_SIDE_BY_SIDE)
    used = [trait for trait in traits if trait.is_used]
    unused = [trait for trait in traits if not trait.is_used]
    rows = [
        row(
            [column_title(trait.name), not trait.is_used and tag("span.aside", " (not used)")],
            *(_trait_cell(trait, cluster) for cluster in clusters),
        )
        for trait in used[:MOST_TRAITS] + unused[:MOST_TRAITS]
    ]
    hidden = len(traits) - len(rows)
    headings = ["Column", *(_cluster_name(cluster, colours) for cluster in clusters)]
    return join(
        _scrolling_table("The columns, by cluster", headings, rows),
        _aside(
            "The columns that differ most between the clusters come first, as mean ± standard",
            "deviation or as the commonest category. Orange is above the other clusters, and blue",
            "below, for the row's own level." if is_by_shape else "below.",
            f"Left out: {counted(hidden, 'less telling column')}." * (hidden > 0),
            note,
        ),
    )


def _trait_cell(trait: Trait, cluster: int) -> Html:
    contrast, value = trait.contrasts[cluster], trait.values[cluster]
    if trait.deviations is None:
        return tag("td", value)
    if np.isnan(value):
        return tag("td.aside", "no values")
    tint = _tint(HIGH if contrast > 0 else LOW, abs(contrast) / 2)
    deviation = trait.deviations[cluster]
    spread = None if np.isnan(deviation) else tag("span.aside", f" ± {_rounded(deviation, trait)}")
    return tag("td.figure", _rounded(value, trait), spread, style=tint)


def _rounded(value: float, trait: Trait) -> str:
    """To the place of the second digit of the column's typical spread, so that a row lines up."""
    assert trait.deviations is not None
    spreads = trait.deviations[trait.deviations > 0]
    decimals = 1 - floor(log10(np.median(spreads))) if len(spreads) else None
    if decimals is None or not -9 < decimals < 7:
        return number(value).replace("-", "−")
    return f"{value:z,.{max(decimals, 0)}f}".replace("-", "−")
