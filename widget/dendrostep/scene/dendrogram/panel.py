"""The dendrogram panel: links appear on fixed leaves, with the next one dashed."""

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.scene.axes import draw_y_axis
from dendrostep.scene.dendrogram.branches import Branches, height_unit
from dendrostep.scene.dendrogram.view import RIGHT, Dendrogram, dendrogram_for, leaf_font
from dendrostep.scene.lettering import fitted, text_width, write_heading
from dendrostep.scene.moment import Moment
from dendrostep.scene.picture import PANEL_HEIGHT, Box, Picture
from dendrostep.wording import number


def dendrogram_picture(moment: Moment) -> Picture:
    picture, view = Picture(), dendrogram_for(moment)
    branches = view.branches
    draw_y_axis(picture, view.box, view.up, height_unit(moment.tree))
    is_inside = moment.step.is_formed(branches.links)
    top_down = moment.tree.is_divisive and not moment.focus.cut
    if top_down:
        _draw_unsplit(picture, view, moment)
    else:
        view.draw_coloured(picture, moment, moment.colours)
        bars = view.brackets(branches.links[is_inside])[:, 1:3]
        picture.add_targets(bars.reshape(-1, 4), branches.links[is_inside])
    if top_down or moment.focus.cut:
        view.draw_trunk(picture, moment)
        bars = view.brackets(branches.links[~is_inside])[:, 1:3]
        picture.add_targets(bars.reshape(-1, 4), branches.links[~is_inside])
    _draw_leaves(picture, view, moment)
    _draw_selection(picture, view, moment)
    if moment.next_node is not None:
        corners = view.brackets(np.array([moment.next_node]))[0]
        picture.line("next", corners)
        value = number(moment.step.height_of(moment.next_node), 3)
        x = min(corners[1:3, 0].mean(), RIGHT - text_width(value, "value") / 2)
        picture.write("value", x, corners[1, 1] - 9, value)
    if moment.focus.cut:
        _draw_cut(picture, view, moment)
    write_heading(picture, "Dendrogram", _subtitle(moment, branches))
    return picture


def _subtitle(moment: Moment, branches: Branches) -> str:
    shown, n = moment.hierarchy.sizes[branches.leaves].sum(), moment.hierarchy.n
    counts = "; (n) counts a leaf's items" * bool(shown > len(branches.leaves))
    if shown < n:
        return f"Zoomed to {shown:,} of {n:,} items{counts}"
    if counts:
        return f"Top of the tree{counts}"
    if moment.next_node is None:
        return ""
    return f"Dashed: the next {'split' if moment.tree.is_divisive else 'merge'}"


def _draw_leaves(picture: Picture, view: Dendrogram, moment: Moment) -> None:
    leaves, ground = view.branches.leaves, view.box.bottom
    feet = view.draw_feet(picture, moment.colour_of(leaves))
    is_item_picked = moment.tree.is_divisive and moment.focus.predict
    owners = moment.hierarchy.firsts[leaves] if is_item_picked else moment.cluster_of(leaves)
    picture.add_targets(np.hstack([feet, feet + (0, 18)]), owners)
    if font := leaf_font(view.branches):
        room = {"leaf-slanted": 84, "leaf-upright": PANEL_HEIGHT - ground - 9}.get(font, 300)
        drop = 8 if font == "leaf-upright" else 11 if font == "leaf-slanted" else 16
        for x, name in zip(feet[:, 0], view.branches.leaf_names(), strict=True):
            picture.write(font, x, ground + drop, fitted(name, font, room))


def _draw_unsplit(picture: Picture, view: Dendrogram, moment: Moment) -> None:
    """Top down, a cluster's inside is still unknown: a tent from its diameter to its leaves."""
    leaves, starts, sizes = view.branches.leaves, moment.hierarchy.starts, moment.hierarchy.sizes

    def tent(node: int) -> Floats:
        first, after = np.searchsorted(starts[leaves], [starts[node], starts[node] + sizes[node]])
        left, right = view.across(np.array([first - 0.3, after - 0.7]))
        peak = view.pixels(view.branches.tops(np.array([node])))[0]
        return np.array([peak, (right, view.box.bottom), (left, view.box.bottom), peak])

    clusters = np.unique(moment.cluster_of(leaves))
    for node in clusters[sizes[clusters] > 1].tolist():
        corners = tent(node)
        picture.line(f"hull-{moment.colour_of(node)}", corners)
        if not moment.focus.predict:
            picture.add_targets([(*corners[0], corners[0, 0], view.box.bottom)], [node])
    picture.lines("spoke", [tent(part) for part in moment.pair or () if sizes[part] > 1])


def _draw_selection(picture: Picture, view: Dendrogram, moment: Moment) -> None:
    starts, sizes = moment.hierarchy.starts, moment.hierarchy.sizes
    leaves, links = view.branches.leaves, view.branches.links
    is_drawn = moment.focus.cut | (moment.step.is_formed(links) != moment.tree.is_divisive)
    for node in moment.focus.selected:
        start, end = starts[node], starts[node] + sizes[node]
        under = (starts[links] >= start) & (starts[links] + sizes[links] <= end)
        picture.lines("selected-line", view.brackets(links[under & is_drawn]))
        places = np.flatnonzero((starts[leaves] < end) & (starts[leaves] + sizes[leaves] > start))
        if len(places):
            left, right = view.across(places[[0, -1]])
            picture.boxes("selected", Box(left, view.box.bottom, right, view.box.bottom).grown(7))


def _draw_cut(picture: Picture, view: Dendrogram, moment: Moment) -> None:
    box, suggested = view.box, moment.stage.suggested_k
    if moment.hierarchy.n > 2:
        below, above = view.up(np.array(view.branches.gap(suggested)))
        picture.boxes("gap", Box(box.left, above, box.right, below))
        key = f"longest gap: k = {suggested:,}"
        left = box.right - text_width(key, "note")
        picture.boxes("gap", Box(left - 20, 5, left - 4, 15))
        picture.write("note", left, 10, key)
    y = view.level(moment)
    picture.line("cut", [(box.left, y), (box.right, y)])
    x = box.right - 5
    picture.lines(
        "knob", [[(x - 5, y + 2 * s), (x + 5, y + 2 * s), (x, y + 9 * s)] for s in (-1, 1)]
    )
