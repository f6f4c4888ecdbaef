"""The data as a heat map, with the dendrograms of its rows and of its columns."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, Normalize, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dendrostep.arrays import Floats, spread_places
from dendrostep.errors import InputError
from dendrostep.figures.paper import canvas
from dendrostep.figures.paper.canvas import MUTED, TITLE_SIZE, axes_at, lettered, one_line, widest
from dendrostep.figures.paper.cells import MOST_ROWS, HeatCells, cells_of
from dendrostep.figures.paper.dendrogram_lines import DendrogramLines, Overlay, RootSide, item_names
from dendrostep.figures.paper.groups import UNKNOWN, KnownGroups
from dendrostep.tree import Tree
from dendrostep.wording import counted, did_you_mean

MOST_NAMED = 100
MOST_LEAVES = 150
MOST_RULED = 40
MOST_SEPARATED = 30
ROW_TREE, COLUMN_TREE, BAND, GAP, MARGIN, HEADING = 1.5, 0.75, 0.13, 0.04, 0.15, 0.42
KEY_WIDTH, KEY_HEIGHT = 1.25, 0.1
CLIPPED = 0.005
"""The part of a large table at each extreme that shares the last colour."""


def plot_heatmap(
    overlay: Overlay, scale: bool | None, cluster_columns: bool | None, cmap: Any
) -> Figure:
    """`Tree.heatmap`. The figure is laid out in inches, around legible cells and names."""
    tree, k, strips, legend = overlay.tree, overlay.k, overlay.strips, overlay.legend
    n, cells = len(tree.data), cells_of(tree, scale, cluster_columns)
    colouring, m = _colouring(cells, cmap, tree), len(cells.columns)
    rows = item_names(tree, tree.hierarchy.leaf_order) if n <= MOST_NAMED else []
    columns = _column_names(cells)

    (row_pitch, row_size), (pitch, size) = canvas.row_pitch(n), canvas.row_pitch(m)
    tall = max(n * row_pitch, 1.0) if rows else 5.6
    is_matrix = cells.column_tree is tree
    wide = tall if is_matrix else _width(m, pitch, bool(rows))
    rotation = 0 if widest(columns, size) < 0.92 * wide / m else 90
    left = MARGIN + ROW_TREE + GAP + (BAND + GAP) * len(strips)
    top = HEADING + COLUMN_TREE + GAP
    right = left + wide + (widest(rows, row_size) if rows else 0.25) + 0.1
    titles = [one_line(each.title, 14) for each in strips if len(strips) > 1]
    below = max(widest(columns, size) if rotation else 0.2, widest(titles, canvas.TEXT_SIZE))
    footing = 0.1 + 0.15 * bool(cells.note)
    figure = canvas.new_figure(
        max(right + legend.width, MARGIN + widest(overlay.heading[:1], TITLE_SIZE)) + MARGIN,
        top + max(tall + below + footing, legend.height) + MARGIN,
    )
    across, up = figure.get_size_inches()
    figure.text(MARGIN / across, 1 - MARGIN / up, *overlay.heading, va="top")

    ax = axes_at(figure, left, top, wide, tall)
    extent = (-0.5, m - 0.5, n - 0.5, -0.5)
    image = ax.imshow(cells.values, aspect="auto", interpolation="none", extent=extent, **colouring)
    canvas.keep_spines(ax)
    ax.yaxis.set(ticks_position="right", label_position="right")
    canvas.name_ticks(ax.yaxis, rows, row_size)
    canvas.name_ticks(ax.xaxis, columns, size, rotation)
    noun = "item" if is_matrix else "column"
    ax.set_ylabel(*lettered(counted(n, "item") * (n > MOST_NAMED)))
    ax.set_xlabel(*lettered(cells.note or counted(m, noun) * (m > MOST_NAMED)))
    _rule(ax, tree, k, cells)

    _draw_tree(axes_at(figure, MARGIN, top, ROW_TREE, tall), tree, "left", overlay)
    if cells.column_tree is not None:
        above = axes_at(figure, left, HEADING, wide, COLUMN_TREE)
        _draw_tree(above, cells.column_tree, "top", overlay)
    for place, each in enumerate(strips):
        start = MARGIN + ROW_TREE + GAP + (BAND + GAP) * place
        _strip(axes_at(figure, start, top, BAND, tall), tree, each, titles[place : place + 1])
    if strips:
        legend.draw(figure, bbox_to_anchor=(right / across, 1 - top / up))
    _colour_key(axes_at(figure, MARGIN + 0.1, top - 0.4, KEY_WIDTH, KEY_HEIGHT), image, cells)
    return figure


def _column_names(cells: HeatCells) -> list[str]:
    """Of many columns, some are named if they are in the table's own order, and otherwise none."""
    count = len(cells.columns)
    if count > MOST_NAMED and cells.column_tree is not None:
        return []
    step = 1 if count <= MOST_NAMED else count // MOST_SEPARATED
    return [one_line(name) * (place % step == 0) for place, name in enumerate(cells.columns)]


def _width(columns: int, pitch: float, has_row_names: bool) -> float:
    """A few columns are drawn wider than their names need."""
    if columns > MOST_NAMED:
        return 5.6
    widest_column, widest_table = (0.6, 3.4) if has_row_names else (1.2, 4.8)
    return max(columns * pitch, min(columns * widest_column, widest_table))


def _colouring(cells: HeatCells, cmap: Any, tree: Tree) -> dict[str, Any]:
    """Red and blue about a white zero for values of both signs, and otherwise one ramp."""
    if isinstance(cmap, str) and cmap not in matplotlib.colormaps:
        raise InputError(f"There is no cmap {cmap!r}.{did_you_mean(cmap, matplotlib.colormaps)}")
    known: Floats = cells.values[~np.isnan(cells.values)]
    known = known if known.size else np.zeros(1)
    low = np.quantile(known, CLIPPED, method="lower")
    high = np.quantile(known, 1 - CLIPPED, method="higher")
    low, high = (low, high) if low < high else (known.min(), known.max())
    usual = "YlGnBu_r" if cells.column_tree is tree and not tree.data.is_similarity else "YlGnBu"
    if low < 0 < high and min(-low, high) > 0.1 * max(-low, high):
        low, high, usual = min(low, -high), max(high, -low), "RdBu_r"
    colours: Colormap = matplotlib.colormaps.get_cmap(usual if cmap is None else cmap)
    return {"cmap": colours.with_extremes(bad=UNKNOWN), "norm": Normalize(low, high)}


def _rule(ax: Axes, tree: Tree, k: int | None, cells: HeatCells) -> None:
    """Hairlines between the cells of a small table, and wider lines between clusters."""
    n, m = len(tree.data), len(cells.columns)
    rows, columns = (-0.5, n - 0.5), (-0.5, m - 0.5)
    if max(n, m) <= MOST_RULED:
        ax.hlines(np.arange(1, n) - 0.5, *columns, "white", linewidth=0.5)
    if m <= MOST_RULED and (n <= MOST_RULED or m < n):
        ax.vlines(np.arange(1, m) - 0.5, *rows, "white", linewidth=0.5)
    if k is not None and k <= MOST_SEPARATED:
        edges = np.sort(tree.hierarchy.starts[tree.hierarchy.clusters(k)])[1:] - 0.5
        width = 2.5 if n <= MOST_NAMED else 1.2
        ax.hlines(edges, *columns, "white", linewidth=width)
        if cells.column_tree is tree:
            ax.vlines(edges, *rows, "white", linewidth=width)


def _draw_tree(ax: Axes, tree: Tree, root: RootSide, overlay: Overlay) -> None:
    lines = DendrogramLines(tree, MOST_LEAVES, root, is_to_scale=True)
    is_coloured = tree is overlay.tree and (overlay.k or overlay.strips)
    colours = lines.colours(overlay.k, overlay.strips) if is_coloured else MUTED
    lines.draw(ax, colours, 1.3 if len(tree.data) <= MOST_RULED else 0.8)
    if root == "left":
        lines.draw_cut(ax, overlay)
    ax.set_axis_off()


def _strip(ax: Axes, tree: Tree, known: KnownGroups, title: list[str]) -> None:
    rows = tree.hierarchy.leaf_order[spread_places(len(tree.data), MOST_ROWS)]
    colours = to_rgba_array(known.colours)[known.codes[rows], None]
    ax.imshow(colours, aspect="auto", interpolation="none")
    canvas.keep_spines(ax)
    canvas.name_ticks(ax.xaxis, title, canvas.TEXT_SIZE, 90)
    ax.set_yticks([])


def _colour_key(ax: Axes, image: Any, cells: HeatCells) -> None:
    below, above = (cells.values < image.norm.vmin).any(), (cells.values > image.norm.vmax).any()
    extend = [["neither", "max"], ["min", "both"]][int(below)][int(above)]
    key = ax.figure.colorbar(image, ax, location="bottom", extend=extend, ticks=MaxNLocator(4))
    key.outline.set_visible(False)
    ax.tick_params(labelsize=canvas.SMALL_SIZE, length=2, pad=2, color=MUTED)
    ax.xaxis.get_offset_text().set_fontsize(canvas.SMALL_SIZE)
    ax.set_title(*lettered(one_line(cells.meaning, 28), canvas.SMALL_SIZE + 0.5), pad=3)
