"""A finished dendrogram on ordinary matplotlib axes, for reports."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from dendrostep.engine import method_phrase
from dendrostep.errors import whole_number
from dendrostep.figures.draw import plain_text
from dendrostep.scene.colours import cluster_colours
from dendrostep.scene.dendrogram.branches import Branches, height_unit
from dendrostep.scene.pens import COLOURS, THEMED
from dendrostep.tree import Tree
from dendrostep.wording import capitalised, counted

MOST_WHOLE = 60
TOP_LEAVES = 30
MOST_NUMBERED = 12
MOST_NAMED = 150
MOST_LEAVES = 5000


def plot_tree(
    tree: Tree,
    ax: Axes | None = None,
    k: int | None = None,
    height: float | None = None,
    leaves: int | None = None,
) -> Axes:
    """Leaves are one unit apart from 0, and the vertical axis is in the data's own units."""
    n, hierarchy = len(tree.data), tree.hierarchy
    is_cut = k is not None or height is not None
    k = tree.count(k, height) if is_cut else 1
    if leaves is None:
        leaves = n if n <= MOST_WHOLE else min(max(TOP_LEAVES, k), MOST_LEAVES)
    branches = Branches(tree, [hierarchy.root], whole_number(leaves, "leaves", 1, MOST_LEAVES))
    if ax is None:
        _, ax = plt.subplots(figsize=(6.4 if n <= 20 else 9, 4.2), layout="constrained")

    nodes = np.append(branches.links, branches.leaves)
    paths = [*branches.brackets(branches.links), *branches.stems(branches.leaves)]
    palette = cluster_colours(hierarchy, min(k, len(branches.leaves)) - 1)
    palette = palette if is_cut else {hierarchy.root: 0}
    clusters = hierarchy.clusters(k)
    owners = clusters[hierarchy.assignment(clusters)[hierarchy.firsts[nodes]]]
    colours = [
        COLOURS[palette[owner]] if node < 2 * n - k and owner in palette else THEMED["muted"]
        for node, owner in zip(nodes.tolist(), owners.tolist(), strict=True)
    ]
    width = 1.8 if len(branches.leaves) <= MOST_WHOLE else 0.9
    ax.add_collection(LineCollection(paths, colors=colours, linewidths=width, capstyle="round"))
    ax.set_xlim(-0.7, len(branches.leaves) - 0.3)
    ax.set_ylim(*branches.height_range())

    title = capitalised(method_phrase(tree.method))
    if is_cut:
        level = sum(branches.gap(k)) / 2 if height is None else height
        ax.axhline(level, color=THEMED["muted"], linestyle="--", linewidth=1)
        if k <= min(MOST_NUMBERED, len(branches.leaves)):
            # The numbers that `cut` gives, so that the figure can be read beside a profile.
            for number, (x, _) in enumerate(branches.tops(clusters)):
                badge = {"boxstyle": "circle,pad=0.15", "fc": "white", "lw": 1.5}
                badge["ec"] = COLOURS[palette[clusters[number]]]
                ax.text(x, level, str(number), ha="center", va="center", color="black", bbox=badge)
        title += f", cut into {counted(k, 'cluster')}"
    ax.set_title(title, **plain_text())
    ax.set_ylabel(height_unit(tree), **plain_text())
    ax.spines[["top", "right"]].set_visible(False)
    _name_leaves(ax, branches)
    return ax


def _name_leaves(ax: Axes, branches: Branches) -> None:
    names = branches.leaf_names() if len(branches.leaves) <= MOST_NAMED else []
    room = ax.bbox.width / ax.figure.dpi * 72 / len(branches.leaves)
    upright = max(map(len, names), default=0) * 6 > room
    options: dict[str, Any] = {"rotation": 90 * upright, "fontsize": min(10, max(room, 4))}
    ax.set_xticks(range(len(names)), names, **options, **plain_text())
    ax.tick_params(axis="x", length=0)
    if len(branches.leaves) < len(branches.tree.data):
        ax.set_xlabel(f"{len(branches.tree.data):,} items; (n) counts those under a leaf")
