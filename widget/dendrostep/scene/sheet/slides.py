"""Which scenes a page, a GIF or a PDF shows for each step."""

from dendrostep.scene.moment import Focus
from dendrostep.scene.stage import Stage

MOVES_IN_ALL = 600
"""Shared among the steps, so that a large tree's moves do not bury its splits."""


def slides_of(stage: Stage, step: int, total: int, focus: Focus) -> list[Focus]:
    """The views of one step among `total`: itself, then each move as the widget would show it."""
    if focus.predict:
        return [Focus(predict=True)]
    count = len(stage.step(step).moves) if step != stage.steps[-1] else 0
    most = max(MOVES_IN_ALL // total, 1)
    moves = range(1, count + 1) if count <= most else [*range(1, most), count]
    return [Focus(), *(Focus(moves=move) for move in moves)]
