"""A dendrogram's branches on matplotlib axes. Every figure for a paper draws its trees so."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.transforms import offset_copy

from dendrostep.arrays import Floats
from dendrostep.engine import method_phrase
from dendrostep.figures.paper.canvas import LONGEST_TEXT, MUTED, TITLE_SIZE, lettered, one_line
from dendrostep.figures.paper.groups import KnownGroups, Legend, strips_of
from dendrostep.scene.colours import branch_colours, cut_colours
from dendrostep.scene.dendrogram.branches import Branches
from dendrostep.tree import Tree
from dendrostep.wording import capitalised, counted

RootSide = Literal["top", "left", "right"]
MOST_NUMBERED = 12


class Overlay:
    """What a figure lays over a tree: a cut, strips of known groups, and a heading."""

    def __init__(
        self, tree: Tree, k: int | None, height: float | None, groups: Any, title: str | None
    ) -> None:
        self.tree, self.height = tree, height
        self.k = None if k is None and height is None else tree.count(k, height)
        self.strips = strips_of(tree, groups, self.k)
        self.legend = Legend(self.strips)
        self.heading = lettered(cut_title(tree, self.k) if title is None else title, TITLE_SIZE)


class DendrogramLines(Branches):
    """The top of a tree, with its root on one side. The first leaf is at the left, or the top.

    If it `is_to_scale`, a leaf is as wide as its items, to stand beside them, and not one unit.
    """

    def __init__(self, tree: Tree, leaves: int, root: RootSide, is_to_scale: bool = False) -> None:
        super().__init__(tree, [tree.hierarchy.root], leaves)
        self.root, self.is_to_scale = root, is_to_scale
        self.nodes = np.append(self.links, self.leaves)

    def points(self, corners: Floats) -> Floats:
        """Places across and heights, as the axes' x and y."""
        if self.is_to_scale:
            hierarchy, leaves = self.tree.hierarchy, self.leaves
            middles = hierarchy.starts[leaves] + (hierarchy.sizes[leaves] - 1) / 2
            across = np.interp(corners[..., 0], np.arange(len(leaves)), middles)
            corners = np.stack([across, corners[..., 1]], axis=-1)
        return corners if self.root == "top" else corners[..., ::-1]

    def colours(self, k: int | None, strips: list[KnownGroups]) -> list[str]:
        """By the cut, or by the first groups, so that a colour means one thing in a figure."""
        if not strips:
            return branch_colours(self.tree, self.nodes, k)
        groups = strips[0]
        counts = groups.counts(self.tree.hierarchy, self.nodes)
        is_pure = np.count_nonzero(counts, axis=1) == 1
        return np.where(is_pure, np.array(groups.colours)[counts.argmax(axis=1)], MUTED).tolist()

    def draw(self, ax: Axes, colours: Sequence[str] | str, width: float, margin: float = 0) -> None:
        """Draw the branches, and fit the axes to them with `margin` more at each end."""
        nodes, own = self.nodes, np.broadcast_to(np.array(colours), self.nodes.shape)
        brackets = self.points(self.brackets(self.links))
        # A part keeps its colour up to the link above it, so that leg is drawn apart.
        order, hierarchy = np.argsort(nodes), self.tree.hierarchy
        parts = order[nodes[order].searchsorted(hierarchy.children[self.links - hierarchy.n])]
        differs = own[parts] != own[: len(brackets), None]
        legs = brackets.reshape(-1, 2, 2, 2)[differs]
        brackets[:, [0, 3]] = np.where(differs[..., None], brackets[:, 1:3], brackets[:, [0, 3]])
        paths = [*brackets, *self.points(self.stems(self.leaves)), *legs]
        lines = LineCollection(paths, colors=[*own, *own[parts][differs]], linewidths=width)
        # Unclipped, or a link at about zero would vanish at the edge of the axes.
        lines.set(joinstyle="miter", capstyle="projecting", clip_on=False, in_layout=False)
        ax.add_collection(lines, autolim=False)
        count = len(self.tree.data) if self.is_to_scale else len(self.leaves)
        across, heights = (-0.5 - margin, count - 0.5 + margin), self.height_range()
        if self.root == "top":
            ax.set(xlim=across, ylim=heights)
        else:
            ax.set(ylim=across[::-1], xlim=heights[::-1] if self.root == "left" else heights)

    def draw_cut(self, ax: Axes, overlay: Overlay) -> None:
        """A dashed line, with the clusters' numbers on it so as to be read beside a profile."""
        if (k := overlay.k) is None:
            return
        level = sum(self.gap(k)) / 2 if overlay.height is None else overlay.height
        line = ax.axhline if self.root == "top" else ax.axvline
        line(level, color=MUTED, linestyle=(0, (4, 3)), linewidth=0.8)
        if k <= min(MOST_NUMBERED, len(self.leaves)):
            places = self.tops(self.tree.hierarchy.clusters(k))
            places[:, 1] = level
            colours = [MUTED] * k if overlay.strips else cut_colours(self.tree, k)
            for number, place in enumerate(self.points(places)):
                badge(ax, place, number, colours[number])


def badge(ax: Axes, place: Floats, number: int, colour: str, lift: float = 0) -> None:
    """A cluster's number in a ring, `lift` points above a place."""
    ring = {"boxstyle": "circle,pad=0.18", "fc": "white", "lw": 1.3, "ec": colour}
    font: dict[str, Any] = {"ha": "center", "va": "center_baseline", "size": 8.5, "color": "k"}
    above = offset_copy(ax.transData, ax.figure, y=lift, units="points")  # type: ignore[arg-type]
    ax.text(place[0], place[1], str(number), transform=above, bbox=ring, **font)


def item_names(tree: Tree, rows: Any, longest: int = LONGEST_TEXT) -> list[str]:
    """The labels of some rows, whole unless they are longer than `longest`."""
    return [one_line(label, longest) or "(blank)" for label in tree.data.names[rows].tolist()]


def cut_title(tree: Tree, k: int | None) -> str:
    """ "Ward linkage, cut into 3 clusters"."""
    cut = "" if k is None else f", cut into {counted(k, 'cluster')}"
    return capitalised(method_phrase(tree.method)) + cut
