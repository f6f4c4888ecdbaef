"""Which scenes a page, a GIF or a PDF shows for each step."""

from dendrostep.scene.sizes import GAP, Size, arrange
from dendrostep.scene.step_view import Focus
from dendrostep.scene.tree_view import TreeView

SCREEN_WIDTH = 1220
TWO_ROWS = Size(1000, 560)
MOVES_IN_ALL = 600
"""The most frames of splinter moves in one file. Each split gets an equal share."""


def slides_of(tree_view: TreeView, step: int, total: int, focus: Focus) -> list[Focus]:
    """The views of one step among `total`: itself, then each move as the widget would show it."""
    if focus.predict:
        return [Focus(predict=True)]
    if step == tree_view.steps[-1]:
        return [Focus()]
    if not tree_view.tree.is_divisive:
        # A merge is opened up only if it is in the widget, and then with all of its new row.
        return [Focus(), Focus(moves=len(tree_view.tree.data))] if focus.moves else [Focus()]
    count, most = len(tree_view.step(step).moves), max(MOVES_IN_ALL // total, 1)
    moves = range(1, count + 1) if count <= most else [*range(1, most), count]
    return [Focus(), *(Focus(moves=move) for move in moves)]


def size_on_screen(tree_view: TreeView) -> Size | None:
    """The size for a page: that of a slide, unless its one row is too wide for a laptop."""
    width = sum(panel.width + GAP for panel in arrange(tree_view.tree).panels.values())
    return None if width <= SCREEN_WIDTH else TWO_ROWS
