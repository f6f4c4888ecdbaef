"""How a worksheet shares the screen. Its matrix needs room for a row of boxes to type in."""

from dendrostep.scene.matrix.grid import INPUT_CELL, NARROW_NAMES, WIDE_NAMES
from dendrostep.scene.sizes import (
    GAP,
    LEAST_WIDTH,
    LOW_WINDOW,
    USUAL_HEIGHT,
    USUAL_WIDTH,
    Arrangement,
    Size,
    one_at_a_time,
    zoom_for,
)
from dendrostep.tree import Tree

ROW, WIDEST, LOWER_HEIGHT = 22, 1500, 260
PLAIN_CELL = 40
HEADINGS, UPRIGHT_NAMES = 90, 60


def worksheet_arrangement(tree: Tree, room: Size | None) -> Arrangement:
    """`columns` counts the panels in the first row, which the prompt and the reply follow."""
    n, has_words = len(tree.data), max(map(len, tree.names.items)) > 3
    cell = PLAIN_CELL if tree.is_divisive else INPUT_CELL
    need = max((WIDE_NAMES if has_words else NARROW_NAMES) + n * cell, LEAST_WIDTH)
    height = max(HEADINGS + UPRIGHT_NAMES * has_words + (n + 1) * ROW, USUAL_HEIGHT)
    wanted = max(need, USUAL_WIDTH) + 2 * (USUAL_WIDTH + GAP)
    zoom = zoom_for(room, wanted) if room else 1.0
    width = min(max(int(room.width / zoom), LEAST_WIDTH), WIDEST) if room else wanted
    columns = 1 + min(max(width - need, 0) // (LEAST_WIDTH + GAP), 2)
    if room and (width < 2 * LEAST_WIDTH + GAP or room.height < LOW_WINDOW):
        return one_at_a_time(room, need, height)
    shared = width - GAP * (columns - 1)
    matrix = min(max(need, shared // columns), width)
    beside = Size((shared - matrix) // max(columns - 1, 1), height)
    below = Size((width - GAP) // 2 if columns == 1 else width, LOWER_HEIGHT)
    panels = {
        "matrix": Size(matrix, height),
        "scatter": beside if columns > 1 else below,
        "dendrogram": beside if columns > 2 else below,
    }
    return Arrangement(panels, columns, zoom)
