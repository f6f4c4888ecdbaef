"""The whole analysis on one page that needs no network, and its figures as files."""

import html
from base64 import b64encode
from importlib.metadata import version
from io import BytesIO
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure

from dendrostep.analysis import evidence_html, profile_html, sampled_cophenetic_correlation
from dendrostep.data import Points
from dendrostep.engine import method_phrase
from dendrostep.errors import InputError
from dendrostep.figures.paper.dendrogram import plot_tree
from dendrostep.figures.paper.drawing import cut_title
from dendrostep.figures.paper.groups import known_groups
from dendrostep.figures.paper.heatmap import plot_heatmap
from dendrostep.figures.paper.silhouettes import draw_silhouettes
from dendrostep.scene.dendrogram.rules import MOST_WHOLE, cut_colours
from dendrostep.tree import Tree
from dendrostep.wording import capitalised, counted, escape, number

KINDS, SUFFIXES = ("dendrogram", "heatmap", "silhouettes"), (".png", ".svg", ".pdf")
DPI = 200
MOST_LISTED, COPHENETIC_ROWS = 1000, 400
# Text stays text in a file, and a user's own settings change nothing.
SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "dendrostep", "pdf.fonttype": 42}
UNDATED: dict[str, Any] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}

JOINS = "Each item starts alone, and each step joins the two clusters"
HOW = {
    "single": f"{JOINS} whose nearest members are closest.",
    "complete": f"{JOINS} whose farthest members are closest.",
    "average": f"{JOINS} whose members are closest on average.",
    "weighted": f"{JOINS} that are closest on average, the halves of each counting equally.",
    "centroid": f"{JOINS} whose centroids are closest.",
    "median": f"{JOINS} whose centres are closest, each midway between those of its halves.",
    "ward": f"{JOINS} that add least to the sum of squares within clusters.",
    "divisive": "All items start together, and each step splits the widest cluster (DIANA).",
}
STYLE = """
:root{color-scheme:light dark;background:Canvas;color:CanvasText}
body{font:15px/1.55 system-ui,sans-serif;margin:0 auto;max-width:920px;padding:24px 20px 48px}
h1{font-size:1.75em;line-height:1.2;margin:12px 0 6px;overflow-wrap:anywhere}
h2{font-size:1.2em;margin:30px 0 10px;padding-bottom:4px;border-bottom:1px solid #80808066;
 break-after:avoid}
p{margin:0 0 8px;max-width:52em}
header p{font-size:1.08em}
figure{margin:16px 0 22px;break-inside:avoid}
img{display:block;max-width:100%;background:#fff;border-radius:4px}
figcaption,footer{font-size:.88em;opacity:.85;margin-top:6px;max-width:59em}
footer{margin-top:32px}
details{margin:4px 0;overflow-wrap:anywhere}
summary{cursor:pointer}
@media print{body{font-size:10pt;padding:0}img{max-height:23cm}tr{break-inside:avoid}}
"""


def figure_bytes(
    tree: Tree, kind: str, k: int | None = None, suffix: str = ".png", groups: Any = None
) -> bytes:
    """The file of one of `KINDS` of figure, in the format of one of `SUFFIXES`."""
    if kind not in KINDS or suffix not in SUFFIXES:
        raise InputError(f"Choose from {', '.join(KINDS)}, and from {', '.join(SUFFIXES)}.")
    file = BytesIO()
    with matplotlib.style.context(["default", SETTINGS]):
        figure = _figure(tree, kind, k, groups)
        figure.savefig(file, format=suffix[1:], dpi=DPI, metadata=UNDATED.get(suffix))
    return file.getvalue()


def _figure(tree: Tree, kind: str, k: int | None, groups: Any) -> Figure:
    if kind == "heatmap":
        return plot_heatmap(tree, k, None, groups, None, True, None, None, is_shown=False)
    if kind == "silhouettes":
        ax = draw_silhouettes(tree, tree.count(k), None, None, is_shown=False)
    else:
        has_names = tree.data.names[:MOST_WHOLE].astype(str).str.len().max() > 3
        orientation = "horizontal" if has_names else "vertical"
        ax = plot_tree(tree, None, k, None, None, orientation, groups, None, is_shown=False)
    return ax.figure  # type: ignore[return-value]


def report_page(
    tree: Tree, k: int | None = None, title: str | None = None, groups: Any = None
) -> str:
    """The page that `Tree.report` writes."""
    known_groups(tree.data, groups)  # refused before the work is done
    evidence, n = tree.evidence(k), len(tree.data)
    is_suggested, k = evidence.k == evidence.suggestions["height ratio"], evidence.k
    colours = cut_colours(tree, k) if groups is None else []
    title = f"{counted(n, 'item')} in {counted(k, 'cluster')}" if title is None else title
    chosen = "as the heights of the merges suggest" if is_suggested else "as chosen"
    sections = {
        "What was read": tree.data.summary.plain().html(),
        "Method": _method(tree) + _illustration(tree, "dendrogram", k, groups),
        "The evidence for k": evidence_html(evidence, colours)
        + (_illustration(tree, "silhouettes", k, groups) if k > 1 else ""),
        "Profiles of the clusters": profile_html(tree, k, colours)
        + _illustration(tree, "heatmap", k, groups),
        "Members": _members(tree, k),
    }
    doubt = ' <b>These may not be real clusters: see "The evidence for k".</b>'
    body = "".join(f"<h2>{name}</h2>{content}" for name, content in sections.items() if content)
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>{html.escape(str(title))}</title><style>{STYLE}</style></head><body>"
        f"<header><h1>{escape(title)}</h1>"
        f"<p>{escape(cut_title(tree, k))}, {chosen}.{doubt * evidence.doubtful}</p></header>"
        f"<main>{body}</main><footer>Made with dendrostep {version('dendrostep')}.</footer>"
        "</body></html>"
    )


def _method(tree: Tree) -> str:
    data = tree.data
    sentences = [
        f"{capitalised(method_phrase(tree.method))}, on the {data.unit}"
        + ("." if isinstance(data, Points) else " matrix."),
        HOW.get(tree.method, f"{JOINS} for which that function is least."),
    ]
    if isinstance(data, Points) and data.scaling is not None:
        sentences.append("Each column was first scaled to a mean of 0 and a deviation of 1.")
    fit = sampled_cophenetic_correlation(data, tree.hierarchy, tree.merges.heights, COPHENETIC_ROWS)
    if not np.isnan(fit):
        sentences.append(
            f"The cophenetic correlation is {'about ' * (len(data) > COPHENETIC_ROWS)}"
            f"{number(fit, 2)}, where 1 would mean that the tree's heights follow the distances "
            "perfectly."
        )
    return f"<p>{escape(' '.join(sentences))}</p>"


def _illustration(tree: Tree, kind: str, k: int, groups: Any) -> str:
    subject = "The table" if isinstance(tree.data, Points) else "The matrix"
    name, caption = {
        "dendrogram": ("The dendrogram", "The dashed line is the cut."),
        "silhouettes": (
            "The silhouette of each item",
            "One below zero is nearer, on average, to another cluster than to its own.",
        ),
        "heatmap": (f"{subject} as a heat map", "Its rows are in the dendrogram's order."),
    }[kind]
    source = b64encode(figure_bytes(tree, kind, k, ".svg", groups)).decode()
    return (
        f'<figure><img alt="{name}" src="data:image/svg+xml;base64,{source}">'
        f"<figcaption>{name}. {caption}</figcaption></figure>"
    )


def _members(tree: Tree, k: int) -> str:
    """Who is in each cluster, in leaf order, unless there are more than anyone would read."""
    if len(tree.data) > MOST_LISTED:
        return ""
    order, numbers = tree.hierarchy.leaf_order, tree.numbers(k)
    opening = "<details open>" if len(tree.data) <= MOST_WHOLE else "<details>"
    clusters = [tree.data.names[order[numbers[order] == number]] for number in range(k)]
    return "".join(
        f"{opening}<summary>Cluster {number}: {counted(len(names), 'item')}</summary>"
        f"<p>{', '.join(map(escape, names))}</p></details>"
        for number, names in enumerate(clusters)
    )
