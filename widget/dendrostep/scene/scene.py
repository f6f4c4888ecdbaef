"""Everything that one step shows."""

from typing import NamedTuple

from dendrostep.scene.dendrogram.panel import dendrogram_picture
from dendrostep.scene.matrix import Table, matrix_table, table_picture
from dendrostep.scene.moment import Focus, Moment
from dendrostep.scene.narration import Narration, narrate
from dendrostep.scene.picture import Picture
from dendrostep.scene.scatter.panel import scatter_picture
from dendrostep.scene.sizes import Size
from dendrostep.scene.stage import Stage

PANELS = ("matrix", "scatter", "dendrogram")


class Scene(NamedTuple):
    panels: dict[str, Picture]
    """By name, left to right. A live scene has no picture of the matrix: it shows the table."""
    narration: Narration
    table: Table | None = None


def scene_of(
    stage: Stage, step: int, focus: Focus | None = None, size: Size | None = None
) -> Scene:
    """A pure function: the widget, the figures and the offline page all draw what it returns.

    `size` is the widget's width and the window's height. A slide needs none.
    """
    moment = Moment(stage, step, focus or Focus(), size)
    table = matrix_table(moment)
    panels = {} if moment.focus.is_live else {"matrix": table_picture(table)}
    panels |= {"scatter": scatter_picture(moment), "dendrogram": dendrogram_picture(moment)}
    return Scene(panels, narrate(moment), table)
