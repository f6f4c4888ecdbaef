"""A finished dendrogram, upright or on its side."""

from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.transforms import ScaledTranslation, blended_transform_factory, offset_copy
from pandas.api.types import is_integer_dtype

from dendrostep.errors import InputError, whole_number
from dendrostep.figures.paper import canvas
from dendrostep.figures.paper.canvas import POINTS, TEXT_SIZE, lettered, widest
from dendrostep.figures.paper.dendrogram_lines import (
    DendrogramLines,
    Overlay,
    item_names,
)
from dendrostep.figures.paper.groups import KnownGroups, as_ink
from dendrostep.scene.dendrogram.branches import TOP_LEAVES, height_unit, leaves_for
from dendrostep.scene.sizes import MOST_WHOLE
from dendrostep.tree import Tree
from dendrostep.wording import counted

MOST_LEAVES = 5000
MOST_NAMED, MOST_NAMED_ROWS = 150, 1400  # more rows would pass the 200 inches of a PDF
ROWS_ON_A_PAGE = 100
LONGEST_IN_GIVEN_AXES = 24
TREE_HEIGHT, TREE_WIDTH = 2.9, 4.2
BAND_GAP, BAND, MIXED_BAND = 0.03, 0.1, 0.3


def plot_tree(overlay: Overlay, ax: Axes | None, leaves: int | None, orientation: str) -> Axes:
    """`Tree.plot`. Leaves are one unit apart from 0, and heights are in the data's own units."""
    if orientation not in ("vertical", "horizontal"):
        raise InputError(f"orientation must be 'vertical' or 'horizontal', not {orientation!r}.")
    tree, k, strips, legend = overlay.tree, overlay.k, overlay.strips, overlay.legend
    is_upright = orientation == "vertical"
    is_numbered = is_integer_dtype(tree.data.names)
    leaves = _leaf_count(tree, k, leaves, is_cramped=ax is not None or (is_upright and is_numbered))
    lines = DendrogramLines(tree, leaves, "top" if is_upright else "left")
    count = len(lines.leaves)
    names = _leaf_names(lines, is_ours=ax is None)
    band = BAND if count == len(tree.data) else MIXED_BAND
    bands = len(strips) * (BAND_GAP + band)
    if ax is None:
        wide, tall = (_upright_size if is_upright else _sideways_size)(count, names, bands)
        size = wide + legend.width, max(tall, legend.height + 0.7)
        ax = canvas.new_figure(*size, "constrained").add_subplot()

    lines.draw(ax, lines.colours(k, strips), 1.5 if count <= MOST_WHOLE else 0.8, margin=0.2)
    lines.draw_cut(ax, overlay)
    ax.set_title(*overlay.heading)
    canvas.keep_spines(ax, "left" if is_upright else "bottom")
    unit = fill(height_unit(tree), 44)
    (ax.set_ylabel if is_upright else ax.set_xlabel)(*lettered(unit))
    beside = _name_leaves(ax, lines, names, bands)
    if strips:
        _show_groups(ax, lines, strips, band)
        corner = offset_copy(ax.transAxes, ax.figure, beside)  # type: ignore[arg-type]
        legend.draw(ax, bbox_to_anchor=(1, 1), bbox_transform=corner)
    return ax


def _leaf_count(tree: Tree, k: int | None, asked: int | None, is_cramped: bool) -> int:
    if asked is not None:
        return whole_number(asked, "leaves", 1, MOST_LEAVES)
    room = TOP_LEAVES if is_cramped else ROWS_ON_A_PAGE
    return min(leaves_for(len(tree.data), k or 1, room), MOST_LEAVES)


def _leaf_names(lines: DendrogramLines, is_ours: bool) -> list[str]:
    """Labels stay whole, except under upright axes that cannot grow to hold them."""
    tree, leaves = lines.tree, lines.leaves
    is_upright = lines.root == "top"
    if len(leaves) > (MOST_NAMED_ROWS if is_ours and not is_upright else MOST_NAMED):
        return []
    longest = LONGEST_IN_GIVEN_AXES if is_upright and not is_ours else canvas.LONGEST_TEXT
    names = item_names(tree, tree.hierarchy.firsts[leaves], longest)
    if len(leaves) == len(tree.data):
        return names
    sizes = tree.hierarchy.sizes[leaves].tolist()
    return [_with_count(*leaf, is_upright) for leaf in zip(names, sizes, strict=True)]


def _with_count(name: str, size: int, is_upright: bool) -> str:
    """A leaf of a tree that is shown in part. Among counts, a row's number would read as one."""
    if size == 1 and not name.isdigit():
        return name
    if is_upright:
        return f"({size:,})"
    return counted(size, "item") if name.isdigit() else f"{name} and {size - 1:,} more"


def _upright_lettering(names: list[str], width: float) -> tuple[float, float]:
    """The size and rotation of names along an axis so wide."""
    room = width / max(len(names), 1)
    if widest(names, TEXT_SIZE) < 0.92 * room:
        return TEXT_SIZE, 0
    return float(np.clip(0.85 * room * POINTS, 4, TEXT_SIZE)), 90


def _upright_size(count: int, names: list[str], bands: float) -> tuple[float, float]:
    width = max(5.6 if count <= 20 else 7.2, 0.125 * len(names))
    size, rotation = _upright_lettering(names, width)
    return width + 0.8, TREE_HEIGHT + bands + (widest(names, size) if rotation else 0.15) + 0.7


def _sideways_size(count: int, names: list[str], bands: float) -> tuple[float, float]:
    pitch, size = canvas.row_pitch(count)
    rows = max(count * pitch, 1) if names else 8
    return TREE_WIDTH + bands + widest(names, size) + 0.4, rows + 0.9


def _name_leaves(ax: Axes, lines: DendrogramLines, names: list[str], bands: float) -> float:
    """Returns how far they reach to the right of the axes."""
    n, count = len(lines.tree.data), len(lines.leaves)
    width, height = np.divide(ax.bbox.size, ax.figure.dpi)
    if lines.root == "top":
        axis, reach = ax.xaxis, 0.1
        canvas.name_ticks(axis, names, *_upright_lettering(names, width))
        if count < n:
            axis.set_label_text(*lettered(f"{n:,} items; (n) counts those under a leaf"))
    else:
        axis = ax.yaxis  # type: ignore[assignment]
        axis.set(ticks_position="right", label_position="right")
        size = np.clip(height / count * POINTS, 4, canvas.row_pitch(count)[1])
        canvas.name_ticks(axis, names, size)
        reach = bands + max(widest(names, size), 0.15) + 0.15
    clearance = 3.5 + bands * POINTS
    axis.set_tick_params(pad=clearance)
    if not names:
        axis.set_label_text(*lettered(f"{n:,} items"))
        axis.labelpad = clearance
    return reach


def _show_groups(ax: Axes, lines: DendrogramLines, strips: list[KnownGroups], band: float) -> None:
    """Bands along the leaves, shared out within a leaf as its items are, and coloured names."""
    is_upright = lines.root == "top"
    corner = ScaledTranslation(0 if is_upright else 1, 0, ax.transAxes)  # type: ignore[arg-type]
    inches = ax.figure.dpi_scale_trans + corner
    frame = (ax.transData, inches) if is_upright else (inches, ax.transData)
    tallies = [known.counts(lines.tree.hierarchy, lines.leaves) for known in strips]
    for place, (known, counts) in enumerate(zip(strips, tallies, strict=True)):
        shares = band * counts / counts.sum(axis=1, keepdims=True)
        places, codes = np.nonzero(counts)
        far = BAND_GAP + place * (BAND_GAP + band) + shares.cumsum(axis=1)[places, codes]
        near, half = far - shares[places, codes], 0.43 if len(counts) <= MOST_NAMED else 0.5
        across = places[:, None] + np.array([-half, half, half, -half])
        along = np.column_stack([near, near, far, far])
        corners = np.stack([across, -along] if is_upright else [along, across], -1)
        patches = PolyCollection(list(corners), color=np.array(known.colours)[codes], linewidth=0)
        patches.set(transform=blended_transform_factory(*frame), clip_on=False, in_layout=False)
        ax.add_collection(patches, autolim=False)
    labels = ax.get_xticklabels() if is_upright else ax.get_yticklabels()
    for label, row in zip(labels, tallies[0], strict=False):
        if np.count_nonzero(row) == 1:
            label.set_color(as_ink(strips[0].colours[row.argmax()]))
