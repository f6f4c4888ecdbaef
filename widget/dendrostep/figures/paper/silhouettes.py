"""Rousseeuw's silhouette plot: how well each item sits in its cluster."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from dendrostep.analysis import item_silhouettes
from dendrostep.figures.fonts import plain_text
from dendrostep.figures.paper import canvas
from dendrostep.figures.paper.canvas import MUTED, TEXT_SIZE, TITLE_SIZE, lettered, widest
from dendrostep.figures.paper.dendrogram_lines import cut_title, item_names
from dendrostep.figures.paper.groups import as_ink
from dendrostep.scene.colours import cut_colours
from dendrostep.scene.sizes import MOST_WHOLE
from dendrostep.tree import Tree
from dendrostep.wording import counted

MOST_SCORED, MOST_COMPARED = 5000, 10_000
MOST_NAMED, MOST_CAPTIONED = 100, 25


def draw_silhouettes(tree: Tree, k: int, ax: Axes | None, title: str | None) -> Axes:
    """`Tree.plot_silhouettes`. The clusters are in leaf order, each with its best item first."""
    n, hierarchy = len(tree.data), tree.hierarchy
    items = item_silhouettes(tree, k, (MOST_SCORED, MOST_COMPARED))
    is_named = n <= (MOST_NAMED if ax is None else MOST_WHOLE)
    nodes, colours = hierarchy.clusters(k), cut_colours(tree, k)
    pitch, size = canvas.row_pitch(n)
    if ax is None:
        names = item_names(tree, range(n)) if is_named else []
        tall = (n + k / 2) * pitch if is_named else np.clip(0.4 * k, 3.8, 8)
        figure = canvas.new_figure(6.6 + widest(names, size), tall + 1, "constrained")
        ax = figure.add_subplot()

    # However small a cluster is, it has room for its caption.
    space, least = (0.5, 1.0) if is_named else (n / 15 / max(k, 4), n / 18 * (k <= MOST_CAPTIONED))
    start, total, places, rows = 0.0, 0.0, [], []
    for number in np.argsort(hierarchy.starts[nodes]):
        scores = items["silhouette"][items["cluster"] == number]
        scores = scores.sort_values(ascending=False, kind="stable")
        count, colour = int(hierarchy.sizes[nodes[number]]), colours[number]
        room = max(count, least / max(1, k / 10))
        edges = start + (room - count) / 2 + np.linspace(0, count, len(scores) + 1)
        if is_named:
            ax.barh(edges[:-1] + 0.5, scores, 0.82, color=colour)
            places += [*(edges[:-1] + 0.5)]
            rows += [*scores.index]
        else:
            ax.stairs(scores, edges, orientation="horizontal", fill=True, color=colour)
        if k <= MOST_CAPTIONED:
            caption = f"Cluster {number}: {counted(count, 'item')}, mean {_signed(scores.mean())}"
            place: dict[str, Any] = {"transform": ax.get_yaxis_transform(), "va": "center"}
            ax.text(1.01, start + room / 2, caption, size=TEXT_SIZE, color=as_ink(colour), **place)
        start, total = start + room + space, total + scores.mean() * count

    ax.axvline(0, color=MUTED, linewidth=0.8)
    ax.axvline(total / n, color="black", linestyle=(0, (4, 3)), linewidth=0.8)
    ax.set(xlim=(min(0, items["silhouette"].min() - 0.03), 1), ylim=(start, -space))
    canvas.keep_spines(ax, "bottom")
    names = item_names(tree, rows)
    ax.set_yticks(places, names, fontsize=size, **plain_text(*names))
    ax.tick_params(axis="y", length=0)
    sample = f", from a sample of {len(items):,}" * (len(items) < n)
    ax.set_xlabel(*lettered(f"silhouette (dashed: the mean, {_signed(total / n)}{sample})"))
    ax.set_title(*lettered(cut_title(tree, k) if title is None else title, TITLE_SIZE))
    return ax


def _signed(score: float) -> str:
    return f"{score:z.2f}".replace("-", "−")
