"""How the room on the screen is shared among the three panels."""

from typing import NamedTuple

from dendrostep.tree import Tree
from dendrostep.wording import number

GAP = 8
USUAL_WIDTH, USUAL_HEIGHT = 340, 330
LEAST_WIDTH = 230
MOST_ZOOM = 2.0
BARS = 104
"""The height of the toolbar and the narration."""
WINDOW_FRAME = 130
"""The height of Jupyter's own menus, tabs and status bar."""

UPPER_HEIGHT, LOWER_HEIGHT, LEAST_LOWER_HEIGHT = 300, 280, 210
WORDS_WIDTH = 320

MOST_NUMBERED_ROWS = 12
MOST_ROWS = 20
"""A larger matrix is shown as a heat map and a close-up."""
NAME_ROOM, DIGIT_ROOM, LEAF_ROOM, AXIS_ROOM = 98, 6.8, 12.5, 54
MOST_NAMED_LEAVES, TOP_LEAVES = 60, 24


class Size(NamedTuple):
    width: int
    height: int


class Arrangement(NamedTuple):
    """Sizes are in a picture's pixels, each of which is `zoom` CSS pixels, and never less."""

    panels: dict[str, Size]
    columns: int = 3
    """With two, the dendrogram lies under the matrix and the scatter."""
    zoom: float = 1.0
    has_words_beside: bool = False
    """Whether the narration lies beside that dendrogram, so that a low window holds it all."""


def zoom_for(room: Size, width: float = 3 * USUAL_WIDTH) -> float:
    """How much to magnify a widget that wants this width, so that it fills a projector."""
    tallest = (room.height - WINDOW_FRAME) / (USUAL_HEIGHT + BARS)
    return max(1.0, min(room.width / width, tallest, MOST_ZOOM))


def arrange(tree: Tree, room: Size | None = None) -> Arrangement:
    """`room` is the widget's width and the window's height. A slide has all that it needs.

    The panels keep their sizes through all the steps of a tree.
    """
    needs = _needs(tree)
    if room is None:
        return _in_a_row({name: max(need, USUAL_WIDTH) for name, need in needs.items()})
    zoom = zoom_for(room, max(sum(needs.values()) + 2 * GAP, 3 * USUAL_WIDTH))
    width = max(int(room.width / zoom), LEAST_WIDTH)
    if sum(needs.values()) + 2 * GAP <= width:
        return _in_a_row(_shared(min(width, 1500), needs), zoom)
    dendrogram_need = needs.pop("dendrogram")
    # A narrower scatter is better than a column of panels, which no laptop can show at once.
    needs["scatter"] = min(needs["scatter"], width - GAP - needs["matrix"])
    if needs["scatter"] < LEAST_WIDTH:
        return _in_a_column(Size(width, room.height))
    return _in_two_rows(Size(width, room.height), needs, dendrogram_need)


def _in_a_column(room: Size) -> Arrangement:
    """The scatter gives way to a low window, since the other two need their height for names."""
    spare = room.height - WINDOW_FRAME - BARS - UPPER_HEIGHT - USUAL_HEIGHT
    scatter = min(max(spare, 240), USUAL_HEIGHT)
    heights = {"matrix": UPPER_HEIGHT, "scatter": scatter, "dendrogram": USUAL_HEIGHT}
    return Arrangement({name: Size(room.width, height) for name, height in heights.items()}, 1)


def _in_two_rows(room: Size, needs: dict[str, int], dendrogram_need: int) -> Arrangement:
    # The matrix can use the width that a square scatter cannot.
    wish = min(int(0.62 * room.width), room.width - GAP - needs["scatter"])
    widths = _shared(room.width, {**needs, "matrix": max(needs["matrix"], wish)})
    panels = {name: Size(width, UPPER_HEIGHT) for name, width in widths.items()}
    spare = room.height - WINDOW_FRAME - UPPER_HEIGHT - BARS
    narrowed = room.width - WORDS_WIDTH - GAP
    is_beside = spare < LOWER_HEIGHT and narrowed >= max(dendrogram_need, 430)
    height = min(max(spare + 40 * is_beside, LEAST_LOWER_HEIGHT), LOWER_HEIGHT)
    panels["dendrogram"] = Size(narrowed if is_beside else room.width, height)
    return Arrangement(panels, 2, has_words_beside=is_beside)


def _in_a_row(widths: dict[str, int], zoom: float = 1.0) -> Arrangement:
    return Arrangement({name: Size(width, USUAL_HEIGHT) for name, width in widths.items()}, 3, zoom)


def _needs(tree: Tree) -> dict[str, int]:
    """The least width at which each panel can be read."""
    n = len(tree.data)
    # A small matrix is worth the room for its smallest values, such as .00166, as well.
    heights = tree.merges.heights.tolist() if n <= MOST_NUMBERED_ROWS else []
    heights.append(float(tree.merges.heights.max(initial=0)))
    longest = max(len(number(tree.data.in_own_units(h), 3).replace(".", "")) for h in heights)
    digits = min(max(longest, 3.7 + tree.data.is_similarity), 6)
    cell = max(int(DIGIT_ROOM * digits) + 4, 36 * (n <= 7))
    leaves = n if n <= MOST_NAMED_LEAVES else TOP_LEAVES
    needs = {
        "matrix": NAME_ROOM + min(n, MOST_NUMBERED_ROWS) * cell + 20 * (n > MOST_ROWS),
        "scatter": LEAST_WIDTH if n <= MOST_ROWS else 270,
        "dendrogram": AXIS_ROOM + int(leaves * LEAF_ROOM),
    }
    return {name: max(need, LEAST_WIDTH) for name, need in needs.items()}


def _shared(width: int, needs: dict[str, int]) -> dict[str, int]:
    """Equal shares of a row, except that no panel gets less than it needs."""
    shares, left = {}, width - GAP * (len(needs) - 1)
    for rank, name in enumerate(sorted(needs, key=lambda name: -needs[name])):
        shares[name] = max(needs[name], left // (len(needs) - rank))
        left -= shares[name]
    return {name: shares[name] for name in needs}
