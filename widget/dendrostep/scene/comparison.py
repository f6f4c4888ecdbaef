"""Several methods at the same number of clusters: hulls over dendrograms, and their agreement."""

from collections.abc import Mapping
from statistics import multimode

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from dendrostep.analysis import about_agreement, about_least_alike
from dendrostep.arrays import Floats, Ints
from dendrostep.engine import method_name
from dendrostep.scene.axes import draw_y_axis
from dendrostep.scene.dendrogram.branches import Branches
from dendrostep.scene.dendrogram.view import MOST_FIXED_LEAVES, Dendrogram, leaves_for
from dendrostep.scene.lettering import fitted, text_width, write_heading
from dendrostep.scene.moment import Focus, Moment
from dendrostep.scene.narration import Narration
from dendrostep.scene.pens import GREY
from dendrostep.scene.picture import Box, Picture
from dendrostep.scene.scatter.layout import Layout
from dendrostep.scene.scatter.panel import draw_clusters
from dendrostep.scene.scatter.plane import flatten
from dendrostep.scene.scene import Scene
from dendrostep.scene.stage import Stage
from dendrostep.tree import Tree, why_no_line
from dendrostep.wording import capitalised, counted, sentence_list

COLUMN_WIDTH, COLUMN_HEIGHT = 200, 340
SCATTER_BOX = Box(4, 38, 196, 218)
TREE_BOX = Box(34, 228, 196, 332)
NAMED_TREE_BOX = Box(34, 228, 196, 314)
MOST_LABELLED = 10
MOST_CLUSTERS = 200


class Comparison:
    def __init__(self, trees: Mapping[str, Tree]) -> None:
        plane = flatten(next(iter(trees.values())).data)
        self.stages = {name: Stage(tree, plane) for name, tree in trees.items()}
        self.most_clusters = min(len(plane.xy), MOST_CLUSTERS)
        suggestions = [min(stage.suggested_k, self.most_clusters) for stage in self.stages.values()]
        self.suggested_k = min(multimode(suggestions))
        self._layouts = {
            name: Layout(stage.tree, plane.xy, stage.shown, SCATTER_BOX)
            for name, stage in self.stages.items()
        }

    def scene(self, k: int, scores: pd.DataFrame, has_table: bool = True) -> Scene:
        """Without the table of `scores` beside it, the narration gives the lowest of them."""
        moments = {
            name: Moment(stage, stage.tree.steps_to(k), Focus(cut=True))
            for name, stage in self.stages.items()
        }
        model = list(moments.values())[-1]
        columns = {
            name: self._column(name, moment, _colours_like(moment, model))
            for name, moment in moments.items()
        }
        key = "Agreement is the adjusted Rand index: 1 is the same, 0 is no better than chance."
        notes = f"{key if has_table else about_least_alike(scores)} {self._caption()}".strip()
        verdict = about_agreement(scores) + _about_lines(moments)
        return Scene(columns, Narration(counted(k, "cluster"), verdict.strip(), notes))

    def _column(self, name: str, moment: Moment, colours: Ints) -> Picture:
        picture, layout = Picture(COLUMN_WIDTH, COLUMN_HEIGHT), self._layouts[name]
        n, k = moment.hierarchy.n, moment.step.k
        sizes = np.sort(moment.hierarchy.sizes[moment.step.nodes])[::-1]
        words = sentence_list([f"{size:,}" for size in sizes], most=5)
        write_heading(picture, capitalised(name), fitted(f"Sizes {words}", "subtitle", 192))
        picture.boxes("grid", SCATTER_BOX)
        draw_clusters(picture, layout, moment.left_to_right, colours)
        is_named = n <= MOST_LABELLED
        if is_named:
            layout.labels[0].copy_to(picture)

        branches = Branches(moment.tree, [moment.hierarchy.root], leaves_for(n, k))
        view = Dendrogram(branches, NAMED_TREE_BOX if is_named else TREE_BOX)
        draw_y_axis(picture, view.box, view.up, "")
        view.draw_coloured(picture, moment, colours)
        view.draw_trunk(picture, moment)
        feet = view.draw_feet(picture, colours[moment.place_of(branches.leaves)])
        if is_named:
            _name_leaves(picture, feet, branches.leaf_names())
        y = view.level(moment)
        picture.line("next", [(TREE_BOX.left, y), (TREE_BOX.right, y)])
        return picture

    def _caption(self) -> str:
        """What the pictures leave out or approximate."""
        stage = next(iter(self.stages.values()))
        shown, n = len(stage.shown), len(stage.tree.data)
        notes = [
            stage.plane.caption,
            f"The points are a sample of about {shown:,} in {n:,}" * (shown < n),
            "The dendrograms show their top links" * (n > MOST_FIXED_LEAVES),
        ]
        return " ".join(f"{note}." for note in notes if note)


def _name_leaves(picture: Picture, feet: Floats, names: list[str]) -> None:
    """Names too wide for one row alternate between two."""
    spacing = NAMED_TREE_BOX.width / len(names)
    rows = 1 if max(text_width(name, "leaf-small") for name in names) < spacing - 2 else 2
    for place, ((x, y), name) in enumerate(zip(feet, names, strict=True)):
        room = min(rows * spacing - 2, 2 * (COLUMN_WIDTH + 4 - x))
        picture.write(
            "leaf-small", x, y + 11 + 10 * (place % rows), fitted(name, "leaf-small", room)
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
    items, k = moment.stage.shown, moment.step.k
    shared = np.bincount(moment.place_of(items) * k + model.place_of(items), minlength=k * k)
    colours = model.colours[linear_sum_assignment(shared.reshape(k, k), maximize=True)[1]]
    # Grey means a lone item, and a lone item's counterpart may be a whole cluster.
    for place in np.flatnonzero(
        (colours == GREY) & (moment.hierarchy.sizes[moment.left_to_right] > 1)
    ):
        colours[place] = np.bincount(colours, minlength=GREY)[:GREY].argmin()
    return colours
