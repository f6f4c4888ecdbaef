"""Evidence and profiles as pieces of a page. They take its text colour, so they suit any theme."""

from collections.abc import Iterable, Sequence
from math import floor, log10
from typing import TYPE_CHECKING

import numpy as np

from dendrostep.analysis.profiles import Trait, describe
from dendrostep.tree import Tree
from dendrostep.wording import capitalised, counted, escape, number

if TYPE_CHECKING:
    from dendrostep.analysis.evidence import Evidence

MOST_CLUSTERS = 40
MOST_SIDE_BY_SIDE = 12
MOST_TRAITS = 15
HIGH, LOW = "230,120,40", "50,130,210"

# The selectors are this long so as to outweigh those that Jupyter has for every table.
STYLE = """<style>
.dendrostep-results{line-height:1.5;min-width:0}
div.dendrostep-results.dendrostep-results p{margin:0 0 8px;max-width:52em;text-align:left}
.dendrostep-results .doubt{border-left:4px solid #E69F00;background:#E69F001F;padding:6px 12px}
.dendrostep-results .aside{font-size:.88em;opacity:.85}
.dendrostep-results .tables{display:flex;flex-wrap:wrap;align-items:flex-start;gap:0 36px}
.dendrostep-results .scroll{overflow-x:auto;max-width:100%;margin:4px 0 12px}
div.dendrostep-results.dendrostep-results table{border-collapse:collapse;table-layout:auto;
 margin:0;color:inherit;font-size:inherit;font-variant-numeric:tabular-nums}
div.dendrostep-results.dendrostep-results tbody tr:nth-child(n){background:none}
div.dendrostep-results.dendrostep-results tbody tr.chosen{background:#80808026}
div.dendrostep-results.dendrostep-results :is(th,td){text-align:left;vertical-align:baseline;
 padding:3px 9px;line-height:1.4;border-bottom:1px solid #80808033;overflow-wrap:break-word;
 max-width:26em}
div.dendrostep-results.dendrostep-results thead th{font-weight:600;border-color:#80808099}
div.dendrostep-results.dendrostep-results tbody th{font-weight:400}
.dendrostep-results .figure{white-space:nowrap}
.dendrostep-results .bar{display:inline-block;width:44px;height:8px;margin-left:6px}
.dendrostep-results .bar i{display:block;height:100%;background:#4c8fc9;opacity:.45}
.dendrostep-results b .bar i{opacity:1}
.dendrostep-results .dot{display:inline-block;width:.75em;height:.75em;border-radius:50%;
 margin-right:.4em}
.dendrostep-results *{print-color-adjust:exact}
</style>"""


def _section(*parts: str) -> str:
    return f'<div class="dendrostep-results">{STYLE}{"".join(parts)}</div>'


def _grid(label: str, headers: Iterable[str], rows: Iterable[str]) -> str:
    head = "".join(f'<th scope="col">{header}</th>' for header in headers)
    return (
        f'<div class="scroll" tabindex="0" role="group" aria-label="{label}"><table><thead>'
        f"<tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )


def _grid_row(head: object, cells: Iterable[str], is_chosen: bool = False) -> str:
    opening = '<tr class="chosen">' if is_chosen else "<tr>"
    return f'{opening}<th scope="row">{head}</th>{"".join(cells)}</tr>'


def _aside(*sentences: str) -> str:
    return f'<p class="aside">{" ".join(filter(None, sentences))}</p>'


def _bar(value: float, length: float, is_best: bool = False, error: str = "") -> str:
    if np.isnan(value):
        return "<td></td>"
    figure = f"{value:z.2f}".replace("-", "−").replace("inf", "∞") + error
    width = np.clip(np.nan_to_num(length, nan=1), 0, 1)
    content = f'{figure}<span class="bar"><i style="width:{width:.0%}"></i></span>'
    return f'<td class="figure">{f"<b>{content}</b>" if is_best else content}</td>'


def _cluster_name(cluster: int, colours: Sequence[str]) -> str:
    dot = f'<span class="dot" style="background:{colours[cluster]}"></span>' if colours else ""
    return f'<span class="figure">{dot}{cluster}</span>'


def _largest(sizes: Iterable[int], most: int) -> tuple[list[int], str]:
    """The clusters to show, and a sentence if some are left out."""
    order = np.argsort(-np.fromiter(sizes, int), kind="stable")
    note = f"These are the {most} largest of {len(order):,} clusters." * (len(order) > most)
    return sorted(order[:most].tolist()), note


def evidence_html(evidence: "Evidence", colours: Sequence[str] = ()) -> str:
    """The verdict over its two tables. `colours` has a CSS colour for each cluster."""
    table, note = _cluster_grid(evidence, colours) if evidence.k > 1 else ("", "")
    return _section(
        f'<p class="{"doubt" * evidence.doubtful}">{escape(evidence.verdict)}</p>',
        f'<div class="tables">{_k_grid(evidence)}{table}</div>',
        _aside(
            note,
            "Bold marks each rule's choice. The height ratio is how many times higher the next",
            "merge is than the last. A silhouette, up to 1, says how much nearer an item is to its",
            "own cluster than to the next.",
            "The gap says how much tighter the clusters are than those of uniform noise."
            * ("gap" in evidence.by_k),
            "Stability, up to 1, is how much of a cluster comes back when the rows are resampled.",
            escape(evidence.basis),
        ),
    )


def _k_grid(evidence: "Evidence") -> str:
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
        _grid_row(k, cells, k == evidence.k)
        for k, *cells in zip(by_k.index, *columns.values(), strict=True)
    ]
    return _grid("Evidence for each k", ["k", *columns], rows)


def _cluster_grid(evidence: "Evidence", colours: Sequence[str]) -> tuple[str, str]:
    shown, note = _largest(evidence.by_cluster["size"], MOST_CLUSTERS)
    rows = [
        _grid_row(
            _cluster_name(cluster, colours),
            [f"<td>{size:,}</td>", *(_bar(score, score) for score in scores)],
        )
        for cluster, size, *scores in evidence.by_cluster.loc[shown].itertuples()
    ]
    headers = ["Cluster", "Size", "Silhouette", "Stability"]
    return _grid("Evidence for each cluster", headers, rows), note


def profile_html(tree: Tree, k: int, colours: Sequence[str] = ()) -> str:
    """Each cluster in words, then the columns by cluster. `colours` has a CSS colour for each."""
    words, traits, typical = describe(tree, tree.count(k))
    shown, note = _largest(words["size"], MOST_CLUSTERS)
    rows = [
        _grid_row(
            _cluster_name(cluster, colours),
            [f"<td>{escape(cell)}</td>" for cell in (f"{size:,}", *texts, typical[cluster])],
        )
        for cluster, size, *texts in words.loc[shown].itertuples()
    ]
    headers = ["Cluster", *map(capitalised, words.columns), "Typical member"]
    parts = [_grid("The clusters", headers, rows), _aside(note) if note else ""]
    if traits:
        parts += _trait_grid(traits, *_largest(words["size"], MOST_SIDE_BY_SIDE), colours)
    return _section(*parts)


def _trait_grid(
    traits: list[Trait], clusters: list[int], note: str, colours: Sequence[str]
) -> list[str]:
    used = [trait for trait in traits if trait.is_used]
    unused = [trait for trait in traits if not trait.is_used]
    rows = [
        _grid_row(
            escape(trait.name) + ' <span class="aside">(not used)</span>' * (not trait.is_used),
            [_trait_cell(trait, cluster) for cluster in clusters],
        )
        for trait in used[:MOST_TRAITS] + unused[:MOST_TRAITS]
    ]
    hidden = len(traits) - len(rows)
    headers = ["Column", *(_cluster_name(cluster, colours) for cluster in clusters)]
    return [
        _grid("The columns, by cluster", headers, rows),
        _aside(
            "The columns that differ most between the clusters come first, as mean ± standard",
            "deviation or as the commonest category. Orange is above the other clusters, and blue",
            "below.",
            f"Left out: {counted(hidden, 'less telling column')}." * (hidden > 0),
            note,
        ),
    ]


def _trait_cell(trait: Trait, cluster: int) -> str:
    contrast, value = trait.contrasts[cluster], trait.values[cluster]
    if trait.deviations is None:
        return f"<td>{escape(value)}</td>"
    if np.isnan(value):
        return '<td class="aside">no values</td>'
    tint = f"rgba({HIGH if contrast > 0 else LOW},{min(abs(contrast) / 2, 1) * 0.32:.2f})"
    text = _rounded(value, trait)
    if not np.isnan(deviation := trait.deviations[cluster]):
        text += f' <span class="aside">± {_rounded(deviation, trait)}</span>'
    return f'<td class="figure" style="background:{tint}">{text}</td>'


def _rounded(value: float, trait: Trait) -> str:
    """To the place of the second digit of the column's typical spread, so that a row lines up."""
    assert trait.deviations is not None
    spreads = trait.deviations[trait.deviations > 0]
    decimals = 1 - floor(log10(np.median(spreads))) if len(spreads) else None
    if decimals is None or not -9 < decimals < 7:
        return number(value).replace("-", "−")
    return f"{value:z,.{max(decimals, 0)}f}".replace("-", "−")
