"""Several methods at the same number of clusters: a scatter over a dendrogram for each."""

from collections.abc import Mapping
from functools import lru_cache
from math import ceil
from statistics import multimode
from typing import NamedTuple

import numpy as np
import pandas as pd

from dendrostep.analysis import about_agreement
from dendrostep.arrays import Ints
from dendrostep.engine import method_name
from dendrostep.scene.axes import draw_y_axis
from dendrostep.scene.dendrogram.branches import Branches, leaves_for
from dendrostep.scene.dendrogram.layout import Dendrogram
from dendrostep.scene.lettering import write_heading
from dendrostep.scene.narration import Narration
from dendrostep.scene.pens import GREY
from dendrostep.scene.picture import Box, Picture
from dendrostep.scene.scatter.panel import draw_outlines
from dendrostep.scene.scatter.placement import Placement
from dendrostep.scene.scatter.plane import flatten
from dendrostep.scene.scene import Scene
from dendrostep.scene.sizes import GAP, MOST_WHOLE, Size, zoom_for
from dendrostep.scene.step_view import Focus, StepView
from dendrostep.scene.tree_view import TreeView
from dendrostep.tree import Tree, why_no_line
from dendrostep.wording import capitalised, counted, sentence_list

NARROWEST, WIDEST = 150, 430
"""A column's width."""
MOST_LABELLED = 12
MOST_CLUSTERS = 200
KEY = "Agreement is the adjusted Rand index: 1 is the same, 0 is no better than chance."


class Columns(NamedTuple):
    """How the methods share the widget's width. A picture's pixel is `zoom` CSS pixels."""

    size: Size
    in_a_row: int
    zoom: float = 1.0


def columns_for(count: int, room: Size | None = None) -> Columns:
    """As few rows as leave every column legible, and equally full. A slide has one row."""
    if room is None:
        width = max(NARROWEST + 10, 760 // count - GAP)
        return Columns(Size(width, int(0.37 * (width + GAP) * count)), count)
    zoom = zoom_for(room)
    width = int(room.width / zoom) + GAP
    rows = ceil(count / max(width // (NARROWEST + GAP), 1))
    in_a_row = ceil(count / rows)
    if in_a_row < min(count, 3):  # a phone shows one method at a time
        return Columns(Size(min(room.width, WIDEST), 330), 1)
    share = min(max(width // in_a_row - GAP, NARROWEST), WIDEST)
    return Columns(Size(share, 330), in_a_row, zoom)


class Comparison:
    """`left_out` has the reason why each of some other methods is not among the trees."""

    def __init__(self, trees: Mapping[str, Tree], left_out: Mapping[str, str]) -> None:
        plane = flatten(next(iter(trees.values())).data)
        self.tree_views = {name: TreeView(tree, plane) for name, tree in trees.items()}
        self.most_clusters = min(len(plane.xy), MOST_CLUSTERS)
        suggestions = [min(tree.recommendation.k, self.most_clusters) for tree in trees.values()]
        self.suggested_k = min(multimode(suggestions))
        self._notes = " ".join([*[KEY] * (len(trees) > 1), *self._captions()])
        self._absences = "".join(
            f" {capitalised(method_name(m))} is left out: {why}." for m, why in left_out.items()
        )
        self._placement = lru_cache(maxsize=2 * len(trees))(self._place)

    def scene(self, k: int, scores: pd.DataFrame, room: Size | None = None) -> Scene:
        """A panel for each method. `scores` is their agreement at k."""
        size = columns_for(len(self.tree_views), room).size
        views = {
            name: StepView(tree_view, tree_view.tree.steps_to(k), Focus(cut=True))
            for name, tree_view in self.tree_views.items()
        }
        model, columns = [*views.values()][-1], {}
        for name, view in views.items():
            view.colours = _colours_like(view, model)
            columns[name] = _column(name, size, self._placement(name, size), view)
        verdict = about_agreement(scores) + _about_lines(views) + self._absences
        return Scene(columns, Narration(counted(k, "cluster"), verdict.strip(), self._notes))

    def _place(self, name: str, size: Size) -> Placement:
        tree_view = self.tree_views[name]
        below = max(135 if len(tree_view.shown) <= MOST_LABELLED else 120, size.height // 3)
        box = Box(4, 38, size.width - 4, size.height - below)
        return Placement(tree_view.tree, tree_view.plane, tree_view.shown, box)

    def _captions(self) -> list[str]:
        """What the pictures leave out or approximate."""
        tree_view = next(iter(self.tree_views.values()))
        shown, n = len(tree_view.shown), len(tree_view.tree.data)
        notes = [
            *tree_view.plane.captions[:1],
            f"The points are a sample of about {round(shown, -2):,} in {n:,}" * (shown < n),
            "The dendrograms show their top links" * (n > MOST_WHOLE),
        ]
        return [f"{note}." for note in notes if note]


def _column(name: str, size: Size, placement: Placement, view: StepView) -> Picture:
    picture = Picture(*size)
    n, k = view.hierarchy.n, view.step.k
    # No thousands separators, which in a list would read as more sizes.
    sizes = [str(size) for size in np.sort(view.hierarchy.sizes[view.step.nodes])[::-1]]
    lists = [f"Size{'s' * (k > 1)} {sentence_list(sizes)}"] * (k <= 6)
    lists += [f"Largest sizes: {', '.join(sizes[:most])}" for most in range(min(k - 1, 5), 1, -1)]
    write_heading(picture, capitalised(name), *lists, f"Largest size: {sizes[0]}")
    picture.boxes("grid", placement.box)
    draw_outlines(picture, placement, view)
    shown = placement.shown
    picture.coloured_dots(placement.dot_size, placement.pixels[shown], view.colour_of(shown))

    is_named = n <= MOST_LABELLED
    branches = Branches(view.tree, [view.hierarchy.root], leaves_for(n, k))
    room = Box(36, placement.box.bottom + 10, size.width - 4, size.height)
    layout = Dendrogram(branches, room, branches.height_range(), is_named)
    draw_y_axis(picture, layout.box, layout.up, "")
    layout.draw_coloured(picture, view)
    layout.draw_trunk(picture, view)
    layout.draw_leaf_dots(picture, view)
    if is_named:
        placement.labels.draw(picture)
        layout.names.write(picture, layout.box.bottom)
    y = layout.level(view)
    picture.line("next", [(room.left, y), (room.right, y)])
    return picture


def _about_lines(views: Mapping[str, StepView]) -> str:
    """Methods can seem to differ, or agree, only through the way that a tie was broken."""
    names: dict[str, list[str]] = {}
    for name, view in views.items():
        if not view.step.has_cut_line:
            names.setdefault(why_no_line(view.step), []).append(method_name(name))
    return "".join(
        f" For {sentence_list(some)}, no horizontal line leaves these clusters, {why}."
        for why, some in names.items()
    )


def _colours_like(view: StepView, model: StepView) -> Ints:
    """Give each cluster the colour of its counterpart, so that only real differences show."""
    from scipy.optimize import linear_sum_assignment

    items, k = view.tree_view.shown, view.step.k
    shared = np.bincount(view.place_of(items) * k + model.place_of(items), minlength=k * k)
    colours = model.colours[linear_sum_assignment(shared.reshape(k, k), maximize=True)[1]]
    # Grey means a lone item, and a lone item's counterpart may be a whole cluster.
    for place in np.flatnonzero((colours == GREY) & (view.hierarchy.sizes[view.left_to_right] > 1)):
        colours[place] = np.bincount(colours, minlength=GREY)[:GREY].argmin()
    return colours
