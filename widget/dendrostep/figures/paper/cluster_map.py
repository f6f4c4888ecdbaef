"""The items on the stepper's flat map, coloured by cluster."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from dendrostep.arrays import Floats, spread_places
from dendrostep.figures.paper import canvas
from dendrostep.figures.paper.canvas import SMALL_SIZE, TITLE_SIZE, lettered, one_line
from dendrostep.figures.paper.dendrogram_lines import MOST_NUMBERED, badge, cut_title, item_names
from dendrostep.scene.colours import cut_colours
from dendrostep.scene.scatter.plane import flatten
from dendrostep.tree import Tree

MOST_DRAWN, MOST_NAMED = 3000, 16


def plot_map(tree: Tree, k: int) -> Figure:
    """Of many items it draws a sample, which has some of every cluster."""
    n, hierarchy = len(tree.data), tree.hierarchy
    rows = hierarchy.leaf_order[spread_places(n, MOST_DRAWN)]
    rows = np.union1d(rows, hierarchy.firsts[hierarchy.clusters(min(k, MOST_DRAWN))])
    plane, numbers = flatten(tree.data.subset(rows)), tree.numbers(k)[rows]
    colours = np.array(cut_colours(tree, k))
    figure = canvas.new_figure(5.4, 4, "constrained")
    ax, (x, y) = figure.add_subplot(), plane.xy.T
    ax.scatter(x, y, np.clip(3000 / n, 5, 36), colours[numbers], linewidths=0, alpha=0.85)
    for number in range(k * (k <= MOST_NUMBERED)):
        badge(ax, np.median(plane.xy[numbers == number], axis=0), number, colours[number], 11)
    canvas.keep_spines(ax, "left", "bottom")
    for place, axis in enumerate((ax.xaxis, ax.yaxis)):
        if place < len(plane.axis_titles):
            axis.set_label_text(*lettered(one_line(plane.axis_titles[place], 50)))
        else:
            axis.set_ticks([])
    ax.margins(0.1)
    if not plane.is_exact:  # a slight second axis, if stretched, would seem to part the items
        ax.set_aspect("equal", "datalim")
    ax.set_title(*lettered("\n".join([cut_title(tree, k), *plane.captions[1:]]), TITLE_SIZE - 1))
    if n <= MOST_NAMED:
        figure.draw_without_rendering()  # settles where the dots are
        _name_dots(ax, item_names(tree, rows, 20), plane.xy)
    return figure


def _name_dots(ax: Axes, names: list[str], places: Floats) -> None:
    """A name that would run into an earlier one is left out."""
    boxes: list[Bbox] = []
    for name, place in zip(names, places, strict=True):
        text, font = lettered(name, SMALL_SIZE + 1)
        label = ax.annotate(text, place, (0, -11), textcoords="offset points", ha="center", **font)
        if (box := label.get_window_extent()).count_overlaps(boxes):
            label.remove()
        else:
            boxes.append(box)
