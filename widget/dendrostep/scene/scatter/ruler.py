"""The lines that show what a linkage measures between two clusters."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Floats, evenly_sampled
from dendrostep.engine import Linkage, extreme_pair
from dendrostep.scene.lettering import value_text
from dendrostep.scene.picture import Picture
from dendrostep.scene.step_view import StepView

MOST_SPOKES = 60
CROSS = np.array([[(-4, -4), (4, 4)], [(-4, 4), (4, -4)]])


class Ruler(NamedTuple):
    caption: str = ""
    value: str = ""
    lines: Floats = np.empty((0, 2, 2))
    pen: str = "evidence"
    """For the one distance that decides. The many that are averaged are each a "spoke"."""
    joins_centres: bool = False

    def draw(self, picture: Picture, moved: Callable[[Floats], Floats] = np.asarray) -> None:
        picture.lines(self.pen, moved(self.lines))
        for centre in moved(self.lines[0]) if self.joins_centres else ():
            picture.lines("centre", centre + CROSS)


def ruler_for(view: StepView) -> Ruler:
    """For the selected cell, or else for the next merge or split."""
    step, pixels = view.step, view.placement.pixels
    if len(view.focus.selected) == 2:
        a, b = view.focus.selected
        return _between(view, a, b, step.proximity(a, b))
    if view.next_node is None:
        return Ruler()
    height = step.height_of(view.next_node)
    if not view.tree.is_divisive:
        return _between(view, *view.hierarchy.parts(view.next_node), height)
    if not view.moves:
        ends = pixels[list(step.diameter_ends(view.next_node))]
        return Ruler("Line: the widest diameter", value_text(view.step, height), ends[None])
    item, members = view.moves[-1].item, view.hierarchy.members(view.next_node)
    spokes, note = _all_pairs(pixels[[item]], pixels[members[members != item]])
    return Ruler(f"Lines: {note} distances averaged", "", spokes, "spoke")


def _between(view: StepView, a: int, b: int, proximity: float) -> Ruler:
    rule, pixels = view.tree.rule, view.placement.pixels
    one, other = view.hierarchy.members(a), view.hierarchy.members(b)
    value = value_text(view.step, proximity)
    if len(one) == len(other) == 1:
        return Ruler("Line: the two items' distance", value, pixels[None, [a, b]])
    looks_at = rule.looks_at if isinstance(rule, Linkage) else "all pairs"
    if looks_at == "all pairs":
        spokes, note = _all_pairs(pixels[one], pixels[other])
        return Ruler(f"Lines: {note} pairs across", value, spokes, "spoke")
    if looks_at == "centres":
        line = np.array([[view.step.centre(node, pixels) for node in (a, b)]])
        value *= isinstance(rule, Linkage) and not rule.size_factor  # Ward's is not this length
        return Ruler("Line: between the two centres (×)", value, line, joins_centres=True)
    _, i, j = extreme_pair(view.tree.data, one, other, farthest=looks_at == "farthest")
    return Ruler(f"Line: the {looks_at} two members", value, pixels[None, [i, j]])


def _all_pairs(here: Floats, there: Floats) -> tuple[Floats, str]:
    count = len(here) * len(there)
    rows, columns = np.divmod(evenly_sampled(count, MOST_SPOKES), len(there))
    note = f"all {count}" if count <= MOST_SPOKES else f"{MOST_SPOKES} of {count:,}"
    return np.stack([here[rows], there[columns]], axis=1), note
