"""The scatter panel: points, the outlines of their clusters, and what happens next."""

from math import dist

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.scene.axes import draw_x_axis, draw_y_axis
from dendrostep.scene.lettering import fitted, write_badge, write_heading
from dendrostep.scene.pens import BADGE, GREY
from dendrostep.scene.picture import Picture
from dendrostep.scene.scatter.labels import Placer, boxes_around, overlaps
from dendrostep.scene.scatter.outlines import Shape, convex, draw_shape, grown
from dendrostep.scene.scatter.placement import MOST_LABELLED, MOST_NESTED, Placement
from dendrostep.scene.scatter.ruler import Ruler, ruler_for
from dendrostep.scene.step_view import StepView

MOST_HULLS = 60
MOST_NAMED = 8
MOST_NUMBERED = 30
MOST_TIE_LINES = 200
LEAST_VISIBLE = 16
"""A pair that spans fewer pixels than this gets a magnifier."""
SHORTEST_MEASURED = 50
"""A line shorter than this has no room for its value."""
ALONG = np.linspace((1, 0), (0, 1), 9)
"""Nine points on a line, as weights of its two ends."""


def scatter_picture(view: StepView) -> Picture:
    picture, placement = Picture(*view.sizes["scatter"]), view.placement
    _draw_axes(picture, view)
    numbers = np.empty((0, 2))
    if _is_nested(view):
        numbers = _draw_nested(picture, view)
    else:
        draw_outlines(picture, placement, view)
    dots = placement.pixels[placement.shown]
    picture.coloured_dots(placement.dot_size, dots, view.colour_of(placement.shown))
    _ring_selection(picture, view)
    _draw_next(picture, view)
    ruler = ruler_for(view)
    ruler.draw(picture)

    pair = _pair_in_focus(view)
    lens = _magnify(picture, view, ruler, pair)
    is_seen = ~overlaps(boxes_around(dots, 0), lens).any(axis=1)
    picture.add_targets(boxes_around(dots[is_seen], 0), placement.shown[is_seen])

    # No label may cover the line that is measured, nor a small pair's dots and names.
    small = [node for node in pair if view.hierarchy.sizes[node] <= MOST_LABELLED]
    items = [item for node in small for item in view.hierarchy.members(node).tolist()]
    names = [box for item in items if (box := placement.labels.item_boxes.get(item))]
    line = ALONG @ ruler.lines.mean(axis=0) if ruler.caption else np.empty((0, 2))
    spots = boxes_around(np.vstack([placement.pixels[items], line]), placement.radius + 2)
    reserved = np.vstack([lens, boxes_around(numbers, BADGE / 2), spots, *names])
    placer = placement.labels.reserving(reserved)
    if ruler.value and dist(line[0], line[-1]) > SHORTEST_MEASURED:
        placer.place("value", line[4], placement.margin, ruler.value)
    _name_clusters(view, placer)
    placer.draw(picture, in_bold=() if placement.nest else names)
    captions = view.tree_view.plane.captions or _captions(view, ruler)
    sample = f": a sample of {len(dots):,}" * (len(dots) < view.hierarchy.n)
    write_heading(picture, f"Points{sample}", *captions)
    return picture


def draw_outlines(picture: Picture, placement: Placement, view: StepView) -> None:
    """Of very many outlines, the smallest would only be clutter."""
    clusters, colours = view.left_to_right, view.colours
    sizes = view.hierarchy.sizes[clusters]
    largest = np.argsort(-sizes, kind="stable")[:MOST_HULLS]
    # A lone item among a few large clusters is an outlier, and easily missed without a ring.
    rings_loners = len(sizes) <= MOST_NAMED and view.hierarchy.n > MOST_LABELLED
    for place in largest[(sizes[largest] > 1) | rings_loners]:
        draw_shape(picture, f"hull-{colours[place]}", placement.outlines.of(int(clusters[place])))


def _is_nested(view: StepView) -> bool:
    """Under a cut the clusters have the cut's numbers, which the merges' would only confuse."""
    return view.placement.nest is not None and not view.focus.cut


def _outline(view: StepView, node: int) -> Shape:
    return ((_is_nested(view) and view.placement.nest) or view.placement.outlines).of(node)


def steps_so_far(view: StepView) -> list[tuple[int, int, int]]:
    """The number, the node and the colour of each merge or split that has been made.

    A merged cluster keeps the colour that it had, and one that has been split is grey.
    """
    hierarchy, numbers = view.hierarchy, range(1, view.step.number + 1)
    if view.tree.is_divisive:
        return [(number, hierarchy.root + 1 - number, GREY) for number in numbers]
    colours, before = view.tree_view.colours, hierarchy.n - 1
    return [(number, before + number, colours[before + number]) for number in numbers]


def _draw_nested(picture: Picture, view: StepView) -> Floats:
    """Every outline so far, with the number of its step. Returns where the numbers are."""
    standing = [node for node in view.step.nodes.tolist() if node >= view.hierarchy.n]
    for node in standing:
        draw_shape(picture, f"hull-{view.colour_of(node)}", _outline(view, node))
    spots = []
    for number, node, colour in steps_so_far(view):
        if node not in standing:
            draw_shape(picture, f"nest-{colour}", _outline(view, node))
        spots.append(view.placement.badges[node])
        write_badge(picture, spots[-1], number, colour)
    return np.reshape(spots, (-1, 2))


def _captions(view: StepView, ruler: Ruler) -> list[str]:
    if ruler.caption or not (_is_nested(view) and view.step.number):
        return [ruler.caption]
    order = f"order of the {'splits' if view.tree.is_divisive else 'merges'}"
    return [f"Outlines are numbered in the {order}", f"Numbers: the {order}"]


def _draw_axes(picture: Picture, view: StepView) -> None:
    plane, box, (across, up) = view.tree_view.plane, view.placement.box, view.placement.frame
    if plane.axis_titles:
        draw_x_axis(picture, box, across, plane.axis_titles[0])
    else:
        picture.boxes("grid", box)
    if len(plane.axis_titles) == 2:
        draw_y_axis(picture, box, up, plane.axis_titles[1], limit=plane.limit)


def _ring(picture: Picture, pen: str, xy: Floats, radius: float) -> None:
    turns = np.linspace(0, 2 * np.pi, 25)
    picture.lines(pen, xy[:, None] + radius * np.column_stack([np.cos(turns), np.sin(turns)]))


def _ring_selection(picture: Picture, view: StepView) -> None:
    placement, focus = view.placement, view.focus
    for node in focus.selected:
        draw_shape(picture, "selected", grown(_outline(view, node), 3))
    inside = [node for node in {*focus.chosen} - {*focus.selected} if node < view.hierarchy.n]
    _ring(picture, "selected-cell", placement.pixels[inside], placement.radius + 2.5)


def _draw_next(picture: Picture, view: StepView) -> None:
    """The next pair or the splinter group so far, and whatever ties with it."""
    placement, ties = view.placement, view.ties[:MOST_TIE_LINES]
    if view.moves:
        gone = [move.item for move in view.moves if move.leaves]
        draw_shape(picture, "next", grown(convex(placement.pixels[gone]), placement.radius + 4))
    else:
        for node in view.pair or ():
            is_part = view.tree.is_divisive
            shape = placement.outlines.of(node) if is_part else _outline(view, node)
            draw_shape(picture, "next", grown(shape, -1 if is_part and _is_nested(view) else 2.5))
    if view.tree.is_divisive:
        for node in view.hierarchy.parents[ties[:MOST_HULLS, 0]].tolist():
            draw_shape(picture, "tie", grown(_outline(view, node), 2.5))
        tied = list(view.tied_items)[:MOST_TIE_LINES]
        _ring(picture, "tie", placement.pixels[tied], placement.radius + 4)
    elif len(ties):
        nodes, places = np.unique(ties, return_inverse=True)
        centres = view.hierarchy.groups(nodes).centres(placement.pixels)
        picture.lines("tie", centres[places.reshape(-1, 2)])


def _pair_in_focus(view: StepView) -> tuple[int, ...]:
    """The two that are selected, or else the next two, unless the viewer has turned to another."""
    selected, pair = view.focus.selected, view.pair or ()
    return selected if len(selected) == 2 else pair if set(selected) <= set(pair) else ()


def _name_clusters(view: StepView, placer: Placer) -> None:
    """Name the clusters that the narration speaks of, and all of them if they are few."""
    step, is_cut = view.step, view.focus.cut
    mentioned = view.focus.selected or view.moving or view.pair or ()
    is_busy = view.placement.labels.item_boxes or (view.tree.is_divisive and mentioned)
    most = MOST_NUMBERED if is_cut else 0 if is_busy else MOST_NAMED
    for node in dict.fromkeys([*mentioned, *step.nodes.tolist() * (step.k <= most)]):
        if node != view.hierarchy.root and (is_cut or not _is_named_already(view, node)):
            xy = view.placement.outlines.members(node)
            name = step.names.short(node) if is_cut and step.k > MOST_NAMED else step.names[node]
            central = xy[np.square(xy - xy.mean(axis=0)).sum(axis=1).argmin()]
            gap = 4 if np.ptp(xy, axis=0).max() > SHORTEST_MEASURED else LEAST_VISIBLE + 1
            name, colour = fitted(name, "badge", 110), view.colour_of(node)
            placer.place_badge(central, gap, name, colour, must=node in mentioned)


def _is_named_already(view: StepView, node: int) -> bool:
    """By the number on its outline, or by its items' labels if its name only lists them."""
    if view.step.names.note(node):
        return _is_nested(view)
    return view.placement.labels.item_boxes.keys() >= {*view.hierarchy.members(node).tolist()}


def _magnify(picture: Picture, view: StepView, ruler: Ruler, pair: tuple[int, ...]) -> Floats:
    """Ring a pair too small to see, and draw it again enlarged. Returns the lens's box, if any."""
    placement, none = view.placement, np.empty((0, 4))
    if not pair or len(placement.shown) <= MOST_NESTED or view.moves or view.focus.edit:
        return none
    sides = [placement.outlines.members(node) for node in pair]
    xy = np.vstack(sides)
    span, middle = np.ptp(xy, axis=0).max(), (xy.min(axis=0) + xy.max(axis=0)) / 2
    if span >= LEAST_VISIBLE:
        return none
    _ring(picture, "cut", middle[None], LEAST_VISIBLE)
    if span < 1e-9 or (lens := placement.lens_for(middle)) is None:
        return none
    zoom = 0.48 * lens.width / span

    def enlarge(pixels: Floats) -> Floats:
        return (pixels - middle) * zoom + lens.centre

    picture.new_layer()
    picture.boxes("backing", lens)
    items = placement.shown[lens.grown(-4).holds(enlarge(placement.pixels[placement.shown]))]
    dots = enlarge(placement.pixels[items])
    picture.coloured_dots("medium", dots, view.colour_of(items))
    picture.add_targets(boxes_around(dots, 0), items)
    pen = "selected" if len(view.focus.selected) == 2 else "next"
    for side in sides:
        draw_shape(picture, pen, grown(convex(enlarge(side)), 8))
    ruler.draw(picture, enlarge)
    picture.write("note", lens.left + 3, lens.top + 8, f"×{zoom:,.0f}")
    return np.array([lens])
