"""Everything that one step shows."""

from typing import NamedTuple

from dendrostep.scene.dendrogram.panel import dendrogram_picture
from dendrostep.scene.matrix import Table, matrix_table, table_picture
from dendrostep.scene.narration import Narration, narrate
from dendrostep.scene.picture import Picture
from dendrostep.scene.scatter.panel import scatter_picture
from dendrostep.scene.sizes import Arrangement, Size
from dendrostep.scene.step_view import Focus, StepView
from dendrostep.scene.tree_view import TreeView


class Scene(NamedTuple):
    panels: dict[str, Picture]
    """By name, left to right. A live scene has no picture of the matrix: it shows the table."""
    narration: Narration
    table: Table | None = None


def scene_of(
    tree_view: TreeView,
    step: int,
    focus: Focus | None = None,
    size: Size | Arrangement | None = None,
) -> Scene:
    """A pure function: the widget, the figures and the offline page all draw what it returns.

    `size` is the widget's width and the window's height, or else each panel's own size.
    """
    view = StepView(tree_view, step, focus or Focus(), size)
    table = matrix_table(view)
    panels = {} if view.focus.is_live else {"matrix": table_picture(table)}
    panels |= {"scatter": scatter_picture(view), "dendrogram": dendrogram_picture(view)}
    return Scene(panels, narrate(view), table)
