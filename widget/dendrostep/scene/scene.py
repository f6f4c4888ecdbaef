"""Everything that one step shows."""

from typing import NamedTuple

from dendrostep.scene.dendrogram.panel import dendrogram_picture
from dendrostep.scene.matrix.panel import matrix_picture
from dendrostep.scene.moment import Focus, Moment
from dendrostep.scene.narration import Narration, narrate
from dendrostep.scene.picture import Picture
from dendrostep.scene.scatter.panel import scatter_picture
from dendrostep.scene.sizes import Size
from dendrostep.scene.stage import Stage

PANELS = {"matrix": matrix_picture, "scatter": scatter_picture, "dendrogram": dendrogram_picture}


class Scene(NamedTuple):
    panels: dict[str, Picture]
    """By name, left to right."""
    narration: Narration


def scene_of(
    stage: Stage, step: int, focus: Focus | None = None, size: Size | None = None
) -> Scene:
    """A pure function: the widget, the figures and the offline page all draw what it returns."""
    moment = Moment(stage, step, focus or Focus(), size)
    return Scene({name: draw(moment) for name, draw in PANELS.items()}, narrate(moment))
