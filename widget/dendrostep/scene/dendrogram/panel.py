"""The dendrogram panel: links appear on fixed leaves, with the next one dashed."""

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.axes import draw_y_axis
from dendrostep.scene.dendrogram.branches import Branches, height_unit
from dendrostep.scene.dendrogram.layout import WIDE, Dendrogram, dendrogram_for
from dendrostep.scene.lettering import text_width, value_text, write_badge, write_heading
from dendrostep.scene.pens import BADGE
from dendrostep.scene.picture import Box, Picture
from dendrostep.scene.scatter.panel import MOST_NUMBERED, steps_so_far
from dendrostep.scene.step_view import StepView

KNOB = np.array([[(-5, -2), (5, -2), (0, -9)], [(-5, 2), (5, 2), (0, 9)]])


def dendrogram_picture(view: StepView) -> Picture:
    picture, layout = Picture(*view.sizes["dendrogram"]), dendrogram_for(view)
    branches = layout.branches
    # A flat tree has no scale to show, and so only one tick.
    ticks = np.array([branches.ground]) if (view.tree.heights == branches.ground).all() else None
    draw_y_axis(picture, layout.box, layout.up, height_unit(view.tree), ticks)
    is_inside = view.step.is_formed(branches.links)
    top_down = view.tree.is_divisive and not view.focus.cut
    if top_down:
        _draw_unsplit(picture, layout, view)
    else:
        layout.draw_coloured(picture, view)
    if top_down or view.focus.cut:
        layout.draw_trunk(picture, view)
    links = branches.links[view.focus.cut | (is_inside != top_down)]
    picture.add_targets(layout.brackets(links)[:, 1:3].reshape(-1, 4), links)
    _draw_leaves(picture, layout, view)
    _draw_selection(picture, layout, view, links)
    if view.next_node is not None:
        corners = layout.brackets(np.array([view.next_node]))[0]
        picture.line("next", corners)
        value = value_text(view.step, view.step.height_of(view.next_node))
        half = text_width(value, "value") / 2
        x = np.clip(corners[1:3, 0].mean(), layout.box.left + half, layout.box.right - half)
        picture.write("value", x, corners[1, 1] - 9, value)
    if view.focus.cut:
        _draw_cut(picture, layout, view)
    elif view.placement.nest and layout.box.width / len(branches.leaves) >= 1.5 * BADGE:
        for number, node, colour in steps_so_far(view):  # as on the nested outlines
            write_badge(picture, layout.tops([node])[0], number, colour)
    subtitles = _subtitles(view, branches)
    write_heading(picture, "Dendrogram", *subtitles, in_line=picture.width >= WIDE)
    return picture


def _subtitles(view: StepView, branches: Branches) -> list[str]:
    shown, n = view.hierarchy.sizes[branches.leaves].sum(), view.hierarchy.n
    has_counts = shown > len(branches.leaves)
    if view.focus.cut and n > 2:
        k = f"k = {view.tree_view.longest_gap_k:,}"
        main = [f"Shaded: the longest gap, {k}", f"Shaded: longest gap, {k}"]
    elif shown < n:
        main = [f"Zoomed to {shown:,} of {n:,} items", f"{shown:,} of {n:,} items"]
    elif has_counts:
        main = ["Top of the tree"]
    elif view.next_node is not None:
        main = [f"Dashed: the next {'split' if view.tree.is_divisive else 'merge'}"]
    else:
        main = [""]
    keys = ["(n) counts a leaf's items", "(n) is a size"] if has_counts else []
    return [f"{main[0]}; {key}" for key in keys] + main


def _draw_leaves(picture: Picture, layout: Dendrogram, view: StepView) -> None:
    leaves = layout.branches.leaves
    feet = layout.draw_leaf_dots(picture, view)
    is_item = leaves < view.hierarchy.n
    # A divisive question asks for an item, so a leaf that stands for several cannot be picked.
    can_pick = is_item | (not (view.tree.is_divisive and view.is_question))
    nodes = np.where(is_item, leaves, view.cluster_of(leaves))
    picture.add_targets(np.hstack([feet, feet + (0, 18)])[can_pick], nodes[can_pick])
    mentioned = [*view.focus.chosen, *view.focus.selected, *(view.pair or ())]
    layout.names.write(picture, layout.box.bottom, mentioned)


def _span_under(layout: Dendrogram, view: StepView, node: int) -> Floats:
    """The places of the first and the last leaf that share an item with a node, if any do."""
    places = np.flatnonzero(view.share_items(layout.branches.leaves, node))
    return np.append(places[:1], places[-1:]).astype(float)


def _draw_unsplit(picture: Picture, layout: Dendrogram, view: StepView) -> None:
    """A cluster that has yet to split is a triangle, from its diameter down to its leaves."""
    sizes = view.hierarchy.sizes

    def triangle(node: int) -> Floats:
        left, right = layout.across(_span_under(layout, view, node) + (-0.3, 0.3))
        peak = layout.tops([node])[0]
        return np.array([peak, (right, layout.box.bottom), (left, layout.box.bottom), peak])

    clusters = np.unique(view.cluster_of(layout.branches.leaves))
    for node in clusters[sizes[clusters] > 1].tolist():
        corners = triangle(node)
        picture.line(f"hull-{view.colour_of(node)}", corners)
        if not view.is_question:
            picture.add_targets([(*corners[0], corners[0, 0], layout.box.bottom)], [node])
    picture.lines("spoke", [triangle(part) for part in view.pair or () if sizes[part] > 1])


def _draw_selection(picture: Picture, layout: Dendrogram, view: StepView, links: Ints) -> None:
    for node in dict.fromkeys([*view.focus.selected, *view.focus.chosen]):
        under = links[view.share_items(links, node) & (links <= node)]
        picture.lines("selected-line", layout.brackets(under))
        if len(span := layout.across(_span_under(layout, view, node))):
            ground = layout.box.bottom
            picture.boxes("selected", Box(span[0], ground, span[1], ground).grown(7))


def _draw_cut(picture: Picture, layout: Dendrogram, view: StepView) -> None:
    box, y = layout.box, layout.level(view)
    if view.hierarchy.n > 2:
        below, above = layout.up(np.array(layout.branches.gap(view.tree_view.longest_gap_k)))
        picture.boxes("gap", Box(box.left, above, box.right, below))
    picture.line("cut", [(box.left, y), (box.right, y)])
    picture.lines("knob", KNOB + (box.right, y))
    clusters = view.step.nodes
    if 1 < len(clusters) <= MOST_NUMBERED:
        xs = layout.tops(clusters)[:, 0]
        if np.diff(in_order := np.sort(xs)).min() >= BADGE - 2:
            # The last keeps clear of the knob, as far as its neighbour lets it.
            xs = xs.clip(max=max(box.right - BADGE / 2 - 5, in_order[-2] + BADGE - 2))
            for number, (x, colour) in enumerate(zip(xs, view.colour_of(clusters), strict=True)):
                write_badge(picture, (x, y), number, colour)
