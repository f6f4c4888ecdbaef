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
from dendrostep.scene.dendrogram.branches import Branches
from dendrostep.scene.dendrogram.rules import MOST_WHOLE, leaves_for
from dendrostep.scene.dendrogram.view import Dendrogram
from dendrostep.scene.lettering import write_heading
from dendrostep.scene.moment import Focus, Moment
from dendrostep.scene.narration import Narration
from dendrostep.scene.pens import GREY
from dendrostep.scene.picture import Box, Picture
from dendrostep.scene.scatter.panel import draw_outlines
from dendrostep.scene.scatter.placement import Placement
from dendrostep.scene.scatter.plane import flatten
from dendrostep.scene.scene import Scene
from dendrostep.scene.sizes import GAP, Size, zoom_for
from dendrostep.scene.stage import Stage
from dendrostep.tree import Tree, why_no_line
from dendrostep.wording import capitalised, counted, sentence_list

NARROWEST, USUAL, WIDEST = 150, 200, 430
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
    """As few rows as leave every column legible, and equally full. A slide has room enough."""
    if room is None:
        return Columns(Size(max(USUAL, min(720 // count, WIDEST)), 350), count)
    zoom = zoom_for(room)
    width = int(room.width / zoom) + GAP
    rows = ceil(count / max(width // (NARROWEST + GAP), 1))
    in_a_row = ceil(count / rows)
    share = min(max(width // in_a_row - GAP, NARROWEST), WIDEST)
    return Columns(Size(share, 330), in_a_row, zoom)


class Comparison:
    """`left_out` has the reason why each of some other methods is not among the trees."""

    def __init__(self, trees: Mapping[str, Tree], left_out: Mapping[str, str]) -> None:
        plane = flatten(next(iter(trees.values())).data)
        self.stages = {name: Stage(tree, plane) for name, tree in trees.items()}
        self.most_clusters = min(len(plane.xy), MOST_CLUSTERS)
        suggestions = [min(stage.suggested_k, self.most_clusters) for stage in self.stages.values()]
        self.suggested_k = min(multimode(suggestions))
        self._notes = " ".join([*[KEY] * (len(trees) > 1), *self._captions()])
        self._absences = _about_left_out(left_out)
        self._placement = lru_cache(maxsize=2 * len(trees))(self._place)

    def scene(self, k: int, scores: pd.DataFrame, room: Size | None = None) -> Scene:
        """A panel for each method. `scores` is their agreement at k."""
        size = columns_for(len(self.stages), room).size
        moments = {
            name: Moment(stage, stage.tree.steps_to(k), Focus(cut=True))
            for name, stage in self.stages.items()
        }
        model = list(moments.values())[-1]
        columns = {
            name: _column(name, size, self._placement(name, size), moment, model)
            for name, moment in moments.items()
        }
        verdict = about_agreement(scores) + _about_lines(moments) + self._absences
        return Scene(columns, Narration(counted(k, "cluster"), verdict.strip(), self._notes))

    def _place(self, name: str, size: Size) -> Placement:
        stage = self.stages[name]
        below = 135 if len(stage.shown) <= MOST_LABELLED else 120
        box = Box(4, 38, size.width - 4, size.height - below)
        return Placement(stage.tree, stage.plane, stage.shown, box)

    def _captions(self) -> list[str]:
        """What the pictures leave out or approximate."""
        stage = next(iter(self.stages.values()))
        shown, n = len(stage.shown), len(stage.tree.data)
        notes = [
            *stage.plane.captions[:1],
            f"The points are a sample of about {round(shown, -2):,} in {n:,}" * (shown < n),
            "The dendrograms show their top links" * (n > MOST_WHOLE),
        ]
        return [f"{note}." for note in notes if note]


def _column(name: str, size: Size, placement: Placement, moment: Moment, model: Moment) -> Picture:
    picture, colours = Picture(*size), _colours_like(moment, model)
    n, k = moment.hierarchy.n, moment.step.k
    # No thousands separators, which in a list would read as more sizes.
    sizes = [str(size) for size in np.sort(moment.hierarchy.sizes[moment.step.nodes])[::-1]]
    lists = [f"Size{'s' * (k > 1)} {sentence_list(sizes, most)}" for most in range(6, 1, -1)]
    write_heading(picture, capitalised(name), *lists, f"Largest: {sizes[0]}")
    picture.boxes("grid", placement.box)
    draw_outlines(picture, placement, moment.left_to_right, colours)
    shown = placement.shown
    shades = colours[moment.place_of(shown)]
    picture.coloured_dots(placement.dot_size, placement.pixels[shown], shades)

    is_named = n <= MOST_LABELLED
    branches = Branches(moment.tree, [moment.hierarchy.root], leaves_for(n, k))
    room = Box(36, placement.box.bottom + 10, size.width - 4, size.height)
    view = Dendrogram(branches, room, branches.height_range(), is_named)
    draw_y_axis(picture, view.box, view.up, "")
    view.draw_coloured(picture, moment, colours)
    view.draw_trunk(picture, moment)
    view.draw_feet(picture, colours[moment.place_of(branches.leaves)])
    if is_named:
        placement.labels[0].copy(picture)
        view.names.write(picture, view.box.bottom)
    y = view.level(moment)
    picture.line("next", [(room.left, y), (room.right, y)])
    return picture


def _about_left_out(left_out: Mapping[str, str]) -> str:
    return "".join(
        f" {capitalised(method_name(name))} is left out: {why}." for name, why in left_out.items()
    )


def _about_lines(moments: Mapping[str, Moment]) -> str:
    """Methods can seem to differ, or agree, only through the way that a tie was broken."""
    names: dict[str, list[str]] = {}
    for name, moment in moments.items():
        if not moment.step.has_cut_line:
            names.setdefault(why_no_line(moment.step), []).append(method_name(name))
    return "".join(
        f" For {sentence_list(some)}, no horizontal line leaves these clusters, {why}."
        for why, some in names.items()
    )


def _colours_like(moment: Moment, model: Moment) -> Ints:
    """Give each cluster the colour of its counterpart, so that only real differences show."""
    from scipy.optimize import linear_sum_assignment

    items, k = moment.stage.shown, moment.step.k
    shared = np.bincount(moment.place_of(items) * k + model.place_of(items), minlength=k * k)
    colours = model.colours[linear_sum_assignment(shared.reshape(k, k), maximize=True)[1]]
    # Grey means a lone item, and a lone item's counterpart may be a whole cluster.
    for place in np.flatnonzero(
        (colours == GREY) & (moment.hierarchy.sizes[moment.left_to_right] > 1)
    ):
        colours[place] = np.bincount(colours, minlength=GREY)[:GREY].argmin()
    return colours
