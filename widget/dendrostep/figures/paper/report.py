"""The whole analysis on one page that needs no network, and its figures as files."""

from base64 import b64encode
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np

from dendrostep.analysis import cophenetic_correlation
from dendrostep.data import Points
from dendrostep.engine import method_phrase
from dendrostep.figures.paper.canvas import file_bytes
from dendrostep.figures.paper.cluster_map import plot_map
from dendrostep.figures.paper.dendrogram_lines import cut_title
from dendrostep.figures.paper.groups import group_columns, is_quantity
from dendrostep.figures.paper.recipe import recipe
from dendrostep.figures.results import cross_table_html, measures_html, profile_html, verdict_html
from dendrostep.html import Html, join, page, resource, tag
from dendrostep.scene.colours import cut_colours
from dendrostep.scene.sizes import MOST_WHOLE
from dendrostep.tree import Tree
from dendrostep.wording import capitalised, counted, number

MOST_SHARES, MOST_CROSSED = 20, 12
MOST_LISTED, COPHENETIC_ROWS = 1000, 400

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


def figure_bytes(tree: Tree, kind: str, k: int, suffix: str = ".png", groups: Any = None) -> bytes:
    """A "dendrogram", "heatmap", "silhouettes" or "map", as a ".png", ".svg" or ".pdf" file."""
    has_names = tree.data.names[:MOST_WHOLE].astype(str).str.len().max() > 3
    orientation = "horizontal" if has_names else "vertical"
    drawings: dict[str, Any] = {
        "dendrogram": partial(tree.plot, k=k, orientation=orientation, groups=groups),
        "heatmap": partial(tree.heatmap, k, groups=groups),
        "silhouettes": partial(tree.plot_silhouettes, k),
        "map": partial(plot_map, tree, k),
    }
    return file_bytes(drawings[kind], suffix)


def report_page(
    tree: Tree,
    k: int | None = None,
    title: str | None = None,
    groups: Any = None,
    file: str | None = None,
) -> str:
    """The page that `Tree.report` writes. `file` names data that was read from bytes."""
    kinds = group_columns(tree.data, groups)  # refused before the work is done
    evidence, summary = tree.evidence(k), tree.data.summary.plain()
    k, suggested = evidence.k, evidence.recommendation.k
    colours, figure = cut_colours(tree, k), partial(_illustration, tree, k, groups)
    if len(summary.shares) > MOST_SHARES and summary.dominant is None:
        summary = summary._replace(shares=())  # each is next to nothing
    sections = {
        "The clusters": join(figure("map"), profile_html(tree, k, colours)),
        "Against the known groups": join(
            cross_table_html(tree.numbers(k), kind, colours)
            for kind in kinds
            if kind.notna().any() and (kind.nunique() <= MOST_CROSSED or not is_quantity(kind))
        ),
        "The tree": join(figure("dendrogram"), figure("heatmap")),
        "The evidence for k": join(
            measures_html(evidence, colours), k > 1 and figure("silhouettes")
        ),
        "Data and method": join(_method(tree), summary.html()),
        "Members": _members(tree, k),
        "To reproduce it": tag("pre", tag("code", recipe(tree, k, file))),
    }
    if title is None:
        title = f"{counted(len(tree.data), 'item')} in {counted(k, 'cluster')}"
    how = "as suggested" if k == suggested else f"as chosen. The suggested k is {suggested}"
    cut = tag("p", f"{cut_title(tree, k)}, {how}.")
    return page(
        str(title),
        tag("header", tag("h1", title), verdict_html(evidence), cut),
        tag("main", [[tag("h2", name), content] for name, content in sections.items() if content]),
        tag("footer", f"Made with dendrostep {version('dendrostep')}."),
        css=resource(__package__, "report.css"),
    )


def _method(tree: Tree) -> Html:
    data = tree.data
    sentences = [
        f"{capitalised(method_phrase(tree.method))}, on the {data.unit}"
        + ("." if isinstance(data, Points) else " matrix."),
        HOW.get(tree.method, f"{JOINS} for which that function is least."),
    ]
    if isinstance(data, Points) and data.scaling is not None:
        sentences.append("Each column was first scaled to a mean of 0 and a deviation of 1.")
    fit = cophenetic_correlation(tree, COPHENETIC_ROWS)
    if not np.isnan(fit):
        sentences.append(
            f"The cophenetic correlation is {'about ' * (len(data) > COPHENETIC_ROWS)}"
            f"{number(fit, 2)}, where 1 would mean that the tree's heights follow the distances "
            "perfectly."
        )
    return tag("p", " ".join(sentences))


def _illustration(tree: Tree, k: int, groups: Any, kind: str) -> Html:
    subject = "The table" if isinstance(tree.data, Points) else "The matrix"
    name, caption = {
        "map": ("A map of the clusters", "Each dot is an item, and each ring a cluster's number."),
        "dendrogram": ("The dendrogram", "The dashed line is the cut."),
        "silhouettes": (
            "The silhouette of each item",
            "One below zero is nearer, on average, to another cluster than to its own.",
        ),
        "heatmap": (f"{subject} as a heat map", "Its rows are in the dendrogram's order."),
    }[kind]
    source = b64encode(figure_bytes(tree, kind, k, ".svg", groups)).decode()
    image = tag("img", alt=name, src=f"data:image/svg+xml;base64,{source}")
    return tag("figure", image, tag("figcaption", f"{name}. {caption}"))


def _members(tree: Tree, k: int) -> Html:
    """Who is in each cluster, in leaf order, unless there are more than anyone would read."""
    if len(tree.data) > MOST_LISTED:
        return join()
    order, numbers = tree.hierarchy.leaf_order, tree.numbers(k)
    clusters = [tree.data.names[order[numbers[order] == number]] for number in range(k)]
    return join(
        tag(
            "details",
            tag("summary", f"Cluster {number}: {counted(len(names), 'item')}"),
            tag("p", ", ".join(map(str, names))),
            open=len(tree.data) <= MOST_WHOLE,
        )
        for number, names in enumerate(clusters)
    )
