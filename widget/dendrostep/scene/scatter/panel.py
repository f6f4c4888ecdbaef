"""The scatter panel: points, the hulls of their clusters, and what happens next."""

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.axes import draw_x_axis, draw_y_axis
from dendrostep.scene.lettering import Placer, fitted, write_heading
from dendrostep.scene.moment import Moment
from dendrostep.scene.picture import Box, Picture
from dendrostep.scene.scatter.evidence import Evidence, evidence_for
from dendrostep.scene.scatter.layout import MOST_LABELLED, Layout, circle, rounded_hull

MOST_HULLS = 60
MOST_NAMED = 8
MOST_TIE_LINES = 200
SPECK = 16
"""A pair that spans fewer pixels than this gets a magnifier."""
LOUPE = 92
SHORTEST_MEASURED = 50


def scatter_picture(moment: Moment) -> Picture:
    picture, layout = Picture(), moment.stage.layout
    _draw_axes(picture, moment)
    draw_clusters(picture, layout, moment.left_to_right, moment.colours)
    dots = layout.pixels[layout.shown]
    is_item_picked = moment.tree.is_divisive and moment.focus.predict
    nodes = layout.shown if is_item_picked else moment.cluster_of(layout.shown)
    picture.add_targets(np.hstack([dots, dots]), nodes)

    for node in moment.focus.selected:
        picture.line("selected", layout.hull(node, 3))
    _draw_ties(picture, moment)
    if moment.moves:
        gone = [move.item for move in moment.moves if move.leaves]
        picture.line("next", rounded_hull(layout.pixels[gone], layout.margin + 2.5))
    else:
        for node in moment.pair or ():
            picture.line("next", layout.hull(node, 2.5))
    evidence = evidence_for(moment)
    evidence.draw(picture)

    placer = layout.labels[0].copy_to(picture)
    _magnify(picture, moment, evidence, placer)
    if evidence.value and evidence.length > SHORTEST_MEASURED:
        placer.avoid(np.linspace(evidence.ends[0], evidence.ends[1], 9))
        placer.place("value", evidence.ends.mean(axis=0), layout.margin, evidence.value)
    _name_clusters(moment, placer)
    write_heading(picture, _title(moment), moment.stage.plane.caption or evidence.caption)
    return picture


def draw_clusters(picture: Picture, layout: Layout, left_to_right: Ints, colours: Ints) -> None:
    """Dots and hulls. Of very many hulls, the smallest would only be clutter."""
    hierarchy = layout.tree.hierarchy
    sizes = hierarchy.sizes[left_to_right]
    largest = np.argsort(-sizes, kind="stable")[:MOST_HULLS]
    # A lone item among a few large clusters is an outlier, and easily missed without a ring.
    rings_loners = len(sizes) <= MOST_NAMED and hierarchy.n > MOST_LABELLED
    for place in largest[(sizes[largest] > 1) | rings_loners]:
        picture.line(f"hull-{colours[place]}", layout.hull(int(left_to_right[place])))
    places = np.searchsorted(np.cumsum(sizes), hierarchy.starts[layout.shown], side="right")
    picture.coloured_dots(layout.dot_size, layout.pixels[layout.shown], colours[places])


def _title(moment: Moment) -> str:
    shown, n = len(moment.stage.shown), len(moment.tree.data)
    return f"Points: a sample of {shown:,} in {n:,}" if shown < n else "Points"


def _draw_axes(picture: Picture, moment: Moment) -> None:
    layout, titles = moment.stage.layout, moment.stage.plane.axis_titles
    for draw, scale, title in zip([draw_x_axis, draw_y_axis], layout.frame, titles, strict=False):
        draw(picture, layout.box, scale, title)
    if not titles:
        picture.boxes("grid", layout.box)


def _draw_ties(picture: Picture, moment: Moment) -> None:
    layout, ties = moment.stage.layout, moment.ties[:MOST_TIE_LINES]
    if moment.tree.is_divisive:
        for node in moment.hierarchy.parents[ties[:MOST_HULLS, 0]].tolist():
            picture.line("tie", layout.hull(node, 2.5))
    elif len(ties):
        nodes, places = np.unique(ties, return_inverse=True)
        centres = moment.hierarchy.groups(nodes).centres(layout.pixels)
        picture.lines("tie", centres[places.reshape(-1, 2)])


def _name_clusters(moment: Moment, placer: Placer) -> None:
    """Where points have no labels, name the clusters that the narration speaks of, or all."""
    layout, step = moment.stage.layout, moment.step
    labelled = layout.labels[1]
    spoken_of = moment.focus.selected or [move.item for move in moment.moves[-1:]] or moment.pair
    nodes = list(spoken_of or ())
    if not labelled and step.k <= MOST_NAMED and not (moment.tree.is_divisive and nodes):
        nodes += step.nodes.tolist()
    for node in dict.fromkeys(nodes):
        if moment.hierarchy.firsts[node] not in labelled:
            xy = layout.pixels_of(node)
            name = fitted(moment.tree.names[node], "label", 110)
            central = xy[np.square(xy - xy.mean(axis=0)).sum(axis=1).argmin()]
            gap = 8 if np.ptp(xy, axis=0).max() > SHORTEST_MEASURED else SPECK + 1
            placer.place("label", central, gap, name, must=True)


def _magnify(picture: Picture, moment: Moment, evidence: Evidence, placer: Placer) -> None:
    """Ring a pair too small to see, and draw it again, enlarged, in the emptiest corner."""
    layout = moment.stage.layout
    nodes = moment.focus.selected if len(moment.focus.selected) == 2 else moment.pair
    if not nodes or len(layout.shown) <= MOST_LABELLED or moment.moves:
        return
    xy = np.vstack([layout.pixels_of(node) for node in nodes])
    span, middle = np.ptp(xy, axis=0).max(), (xy.min(axis=0) + xy.max(axis=0)) / 2
    if span >= SPECK:
        return
    picture.line("cut", middle + SPECK * circle(32)[[*range(32), 0]])
    placer.keep_clear(Box(*middle, *middle).grown(SPECK))
    if span < 1e-9:
        return

    dots = layout.pixels[layout.shown]
    box = layout.box
    corners = [
        Box(left, top, left + LOUPE, top + LOUPE)
        for top in (box.top, box.bottom - LOUPE)
        for left in (box.right - LOUPE, box.left)
    ]
    clear = [corner for corner in corners if not corner.grown(SPECK).holds(middle)] or corners
    loupe = min(clear, key=lambda corner: corner.holds(dots).sum())
    zoom = 0.48 * LOUPE / span

    def enlarge(pixels: Floats) -> Floats:
        return loupe.centre + (pixels - middle) * zoom

    picture.new_layer()
    picture.boxes("backing", loupe)
    inside = loupe.grown(-4).holds(enlarge(dots))
    picture.coloured_dots("medium", enlarge(dots[inside]), moment.colour_of(layout.shown[inside]))
    pen = "selected" if len(moment.focus.selected) == 2 else "next"
    for node in nodes:
        picture.line(pen, rounded_hull(enlarge(layout.pixels_of(node)), 8))
    evidence.draw(picture, enlarge)
    picture.write("note", loupe.left + 3, loupe.top + 8, f"×{zoom:,.0f}")
    placer.keep_clear(loupe)
