"""How the room on the screen is shared among the three panels."""

from typing import NamedTuple

from dendrostep.scene.needs import LEAST_WIDTH, MATRIX_HEIGHT, panel_widths
from dendrostep.tree import Tree

GAP = 8
USUAL_WIDTH, USUAL_HEIGHT = 340, 330
MOST_ZOOM = 2.0
BARS = 104
"""The height of the toolbar and the narration."""
WINDOW_FRAME = 130
"""The height of Jupyter's own menus, tabs and status bar."""
LOWER_HEIGHT, LEAST_LOWER_HEIGHT = 280, 210
"""The height of a second row of panels."""
WORDS_WIDTH, LEAST_WORDS_WIDTH = 320, 260
"""The width of the narration beside a second row, and beside a single panel. See style.css."""
LOW_WINDOW = 500
"""A lower window is a phone on its side."""


class Size(NamedTuple):
    width: int
    height: int


class Arrangement(NamedTuple):
    """Sizes are in a picture's pixels, each of which is `zoom` CSS pixels, and never less."""

    panels: dict[str, Size]
    columns: int = 3
    """How many panels lie in the first row."""
    zoom: float = 1.0
    has_words_beside: bool = False
    """Whether the narration lies beside the last panel, so that a low window holds it all."""
    is_tabbed: bool = False
    """Whether one panel is shown at a time, as on a phone."""

    def __hash__(self) -> int:
        return hash((*self.panels.values(), *self[1:]))


def zoom_for(room: Size, width: float = 3 * USUAL_WIDTH) -> float:
    """How much to magnify a widget that wants this width, so that it fills a projector."""
    tallest = (room.height - WINDOW_FRAME) / (USUAL_HEIGHT + BARS)
    return max(1.0, min(room.width / width, tallest, MOST_ZOOM))


def arrange(tree: Tree, room: Size | Arrangement | None = None) -> Arrangement:
    """`room` is the widget's width and the window's height, or an arrangement to keep.

    Wherever several panels are in view, the matrix has all the room that it needs.
    """
    if isinstance(room, Arrangement):
        return room
    needs = panel_widths(tree.data)
    if room is None:
        return _in_a_row({name: max(need, USUAL_WIDTH) for name, need in needs.items()})
    zoom = zoom_for(room, max(sum(needs.values()) + 2 * GAP, 3 * USUAL_WIDTH))
    width = max(int(room.width / zoom), LEAST_WIDTH)
    room, spare = Size(width, room.height), room.height - WINDOW_FRAME - BARS - MATRIX_HEIGHT
    if room.height >= LOW_WINDOW:
        if sum(needs.values()) + 2 * GAP <= width:
            return _in_a_row(_shared(min(width, 1500), needs), zoom)
        if needs["matrix"] + GAP + LEAST_WIDTH <= width:
            return _in_two_rows(width, spare, needs)
        fits_below = LEAST_WIDTH + GAP + needs["dendrogram"] <= width and spare >= LOWER_HEIGHT
        if fits_below and needs["matrix"] <= width:
            return _under_the_matrix(width, needs["dendrogram"])
    return one_at_a_time(room, needs["matrix"])


def one_at_a_time(room: Size, matrix_width: int, matrix_height: int = MATRIX_HEIGHT) -> Arrangement:
    """Panels of one size, behind tabs, so that the buttons and the narration stay in view."""
    narrowed = room.width - LEAST_WORDS_WIDTH - GAP
    is_beside = room.height < LOW_WINDOW and narrowed >= matrix_width
    size = Size(narrowed if is_beside else room.width, matrix_height)
    panels = dict.fromkeys(["matrix", "scatter", "dendrogram"], size)
    return Arrangement(panels, 1, has_words_beside=is_beside, is_tabbed=True)


def _under_the_matrix(width: int, dendrogram_need: int) -> Arrangement:
    widths = _shared(width, {"scatter": LEAST_WIDTH, "dendrogram": dendrogram_need})
    lower = {name: Size(share, LOWER_HEIGHT) for name, share in widths.items()}
    return Arrangement({"matrix": Size(width, MATRIX_HEIGHT), **lower}, 1)


def _in_two_rows(width: int, spare_height: int, needs: dict[str, int]) -> Arrangement:
    """The dendrogram lies under the other two."""
    # The matrix can use the width that a square scatter cannot.
    matrix = max(needs["matrix"], min(int(0.62 * width), width - GAP - needs["scatter"]))
    narrowed = width - WORDS_WIDTH - GAP
    is_beside = spare_height < LOWER_HEIGHT and narrowed >= max(needs["dendrogram"], 430)
    height = min(max(spare_height + 40 * is_beside, LEAST_LOWER_HEIGHT), LOWER_HEIGHT)
    panels = {
        "matrix": Size(matrix, MATRIX_HEIGHT),
        "scatter": Size(width - GAP - matrix, MATRIX_HEIGHT),
        "dendrogram": Size(narrowed if is_beside else width, height),
    }
    return Arrangement(panels, 2, has_words_beside=is_beside)


def _in_a_row(widths: dict[str, int], zoom: float = 1.0) -> Arrangement:
    return Arrangement({name: Size(width, USUAL_HEIGHT) for name, width in widths.items()}, 3, zoom)


def _shared(width: int, needs: dict[str, int]) -> dict[str, int]:
    """Equal shares of a row, except that no panel gets less than it needs."""
    shares, left = {}, width - GAP * (len(needs) - 1)
    for rank, name in enumerate(sorted(needs, key=lambda name: -needs[name])):
        shares[name] = max(needs[name], left // (len(needs) - rank))
        left -= shares[name]
    return {name: shares[name] for name in needs}
