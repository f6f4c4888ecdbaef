"""The dendrogram panel: links appear on fixed leaves, with the next one dashed."""

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.axes import draw_y_axis
from dendrostep.scene.dendrogram.branches import Branches, height_unit
from dendrostep.scene.dendrogram.view import WIDE, Dendrogram, dendrogram_for
from dendrostep.scene.lettering import text_width, value_text, write_badge, write_heading
from dendrostep.scene.moment import Moment
from dendrostep.scene.pens import BADGE
from dendrostep.scene.picture import Box, Picture
from dendrostep.scene.scatter.panel import steps_so_far

MOST_NUMBERED = 30


def dendrogram_picture(moment: Moment) -> Picture:
    picture, view = Picture(*moment.sizes["dendrogram"]), dendrogram_for(moment)
    branches = view.branches
    is_flat = bool((moment.tree.heights == branches.ground).all())
    draw_y_axis(picture, view.box, view.up, height_unit(moment.tree), is_flat)
    is_inside = moment.step.is_formed(branches.links)
    top_down = moment.tree.is_divisive and not moment.focus.cut
    if top_down:
        _draw_unsplit(picture, view, moment)
    else:
        view.draw_coloured(picture, moment, moment.colours)
    if top_down or moment.focus.cut:
        view.draw_trunk(picture, moment)
    links = branches.links[moment.focus.cut | (is_inside != top_down)]
    picture.add_targets(view.brackets(links)[:, 1:3].reshape(-1, 4), links)
    _draw_leaves(picture, view, moment)
    _draw_selection(picture, view, moment, links)
    if moment.next_node is not None:
        corners = view.brackets(np.array([moment.next_node]))[0]
        picture.line("next", corners)
        value = value_text(moment.step, moment.step.height_of(moment.next_node))
        half = text_width(value, "value") / 2
        x = np.clip(corners[1:3, 0].mean(), view.box.left + half, view.box.right - half)
        picture.write("value", x, corners[1, 1] - 9, value)
    if moment.focus.cut:
        _draw_cut(picture, view, moment)
    elif moment.placement.nest:
        _number_links(picture, view, moment)
    subtitles = _subtitles(moment, branches)
    write_heading(picture, "Dendrogram", *subtitles, in_line=picture.width >= WIDE)
    return picture


def _subtitles(moment: Moment, branches: Branches) -> list[str]:
    shown, n = moment.hierarchy.sizes[branches.leaves].sum(), moment.hierarchy.n
    has_counts = shown > len(branches.leaves)
    if moment.focus.cut and n > 2:
        k = f"k = {moment.stage.longest_gap_k:,}"
        main = [f"Shaded: the longest gap, {k}", f"Shaded: longest gap, {k}"]
    elif shown < n:
        main = [f"Zoomed to {shown:,} of {n:,} items", f"{shown:,} of {n:,} items"]
    elif has_counts:
        main = ["Top of the tree"]
    elif moment.next_node is not None:
        main = [f"Dashed: the next {'split' if moment.tree.is_divisive else 'merge'}"]
    else:
        main = [""]
    keys = ["(n) counts a leaf's items", "(n) is a size"] if has_counts else []
    return [f"{main[0]}; {key}" for key in keys] + main


def _draw_leaves(picture: Picture, view: Dendrogram, moment: Moment) -> None:
    leaves = view.branches.leaves
    feet = view.draw_feet(picture, moment.colour_of(leaves))
    is_item = leaves < moment.hierarchy.n
    # Top down, a question asks for an item, and a counted leaf is none.
    can_pick = is_item | (not (moment.tree.is_divisive and moment.is_question))
    nodes = np.where(is_item, leaves, moment.cluster_of(leaves))
    picture.add_targets(np.hstack([feet, feet + (0, 18)])[can_pick], nodes[can_pick])
    spoken_of = [*moment.focus.chosen, *moment.focus.selected, *(moment.pair or ())]
    view.names.write(picture, view.box.bottom, spoken_of)


def _number_links(picture: Picture, view: Dendrogram, moment: Moment) -> None:
    """The numbers that the nested outlines have, if the links have room for them."""
    if view.box.width / len(view.branches.leaves) >= 1.5 * BADGE:
        for number, node, colour in steps_so_far(moment):
            write_badge(
                picture, view.pixels(view.branches.tops(np.array([node])))[0], number, colour
            )


def _places_under(view: Dendrogram, moment: Moment, node: int) -> Ints:
    """The positions of the leaves that share an item with a node."""
    leaves, starts, sizes = view.branches.leaves, moment.hierarchy.starts, moment.hierarchy.sizes
    start, end = starts[node], starts[node] + sizes[node]
    return np.flatnonzero((starts[leaves] < end) & (starts[leaves] + sizes[leaves] > start))


def _draw_unsplit(picture: Picture, view: Dendrogram, moment: Moment) -> None:
    """Top down, a cluster's inside is still unknown: a tent from its diameter to its leaves."""
    sizes = moment.hierarchy.sizes

    def tent(node: int) -> Floats:
        left, right = view.across(_places_under(view, moment, node)[[0, -1]] + (-0.3, 0.3))
        peak = view.pixels(view.branches.tops(np.array([node])))[0]
        return np.array([peak, (right, view.box.bottom), (left, view.box.bottom), peak])

    clusters = np.unique(moment.cluster_of(view.branches.leaves))
    for node in clusters[sizes[clusters] > 1].tolist():
        corners = tent(node)
        picture.line(f"hull-{moment.colour_of(node)}", corners)
        if not moment.is_question:
            picture.add_targets([(*corners[0], corners[0, 0], view.box.bottom)], [node])
    picture.lines("spoke", [tent(part) for part in moment.pair or () if sizes[part] > 1])


def _draw_selection(picture: Picture, view: Dendrogram, moment: Moment, links: Ints) -> None:
    starts, sizes, ground = moment.hierarchy.starts, moment.hierarchy.sizes, view.box.bottom
    for node in dict.fromkeys([*moment.focus.selected, *moment.focus.chosen]):
        start, end = starts[node], starts[node] + sizes[node]
        under = (starts[links] >= start) & (starts[links] + sizes[links] <= end)
        picture.lines("selected-line", view.brackets(links[under]))
        if len(places := _places_under(view, moment, node)):
            left, right = view.across(places[[0, -1]])
            picture.boxes("selected", Box(left, ground, right, ground).grown(7))


def _draw_cut(picture: Picture, view: Dendrogram, moment: Moment) -> None:
    box, y = view.box, view.level(moment)
    if moment.hierarchy.n > 2:
        below, above = view.up(np.array(view.branches.gap(moment.stage.longest_gap_k)))
        picture.boxes("gap", Box(box.left, above, box.right, below))
    picture.line("cut", [(box.left, y), (box.right, y)])
    x = box.right
    picture.lines(
        "knob", [[(x - 5, y + 2 * s), (x + 5, y + 2 * s), (x, y + 9 * s)] for s in (-1, 1)]
    )
    clusters = moment.step.nodes
    if 1 < len(clusters) <= MOST_NUMBERED:
        xs = view.across(view.branches.tops(clusters)[:, 0])
        if np.diff(np.sort(xs)).min() >= BADGE - 2:
            for number, (x, colour) in enumerate(zip(xs, moment.colour_of(clusters), strict=True)):
                write_badge(picture, np.array([x, y]), number, colour)
