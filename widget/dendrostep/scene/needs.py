"""The room that each panel needs for one tree. It is the same at every step and in every mode."""

from dendrostep.tree import Tree
from dendrostep.wording import number

MOST_ROWS = 16
"""A matrix with more rows is shown as a close-up, however much room there is."""
MATRIX_HEIGHT = 300
LEAST_WIDTH = 230
NAME_ROOM, DIGIT_ROOM, LEAF_ROOM, AXIS_ROOM = 98, 6.8, 12.5, 54
MOST_NAMED_LEAVES, TOP_LEAVES = 60, 24


def panel_widths(tree: Tree) -> dict[str, int]:
    """The least width at which each panel can be read.

    The matrix shows all that it ever will at this width and `MATRIX_HEIGHT`, and no more in a
    larger panel. So two layouts that each give it so much show the same.
    """
    n = len(tree.data)
    # A small matrix is worth the room for its smallest values, such as .00166, as well.
    heights = tree.merges.heights.tolist() if n <= MOST_ROWS else []
    heights.append(float(tree.merges.heights.max(initial=0)))
    longest = max(len(number(tree.data.in_own_units(h), 3).replace(".", "")) for h in heights)
    digits = min(max(longest, 3.7 + tree.data.is_similarity), 6)
    cell = max(int(DIGIT_ROOM * digits) + 4, 36 * (n <= 7))
    leaves = n if n <= MOST_NAMED_LEAVES else TOP_LEAVES
    needs = {
        "matrix": NAME_ROOM + (n if n <= MOST_ROWS else 14) * cell,
        "scatter": LEAST_WIDTH if n <= 20 else 270,
        "dendrogram": AXIS_ROOM + int(leaves * LEAF_ROOM),
    }
    return {name: max(need, LEAST_WIDTH) for name, need in needs.items()}
