"""Work out the neighbouring steps while the viewer reads this one."""

from functools import lru_cache
from threading import RLock, Timer

from dendrostep.engine import Custom
from dendrostep.scene.moment import Focus
from dendrostep.scene.scene import Scene, scene_of
from dendrostep.scene.stage import Stage

# Long enough for the step on show to be painted first, even on one core.
DELAY_SECONDS = 0.08


class Lookahead:
    """Scenes are pure, so one made early is the same as one made on the click."""

    def __init__(self, lock: RLock) -> None:
        self._lock = lock
        self._scene_of = lru_cache(maxsize=4)(scene_of)
        self._timer: Timer | None = None

    def scene(self, stage: Stage, number: int, focus: Focus) -> Scene:
        self.cancel()
        return self._scene_of(stage, number, focus)

    def prepare(self, stage: Stage, number: int, focus: Focus) -> None:
        """Not for large data, where a step takes a while, nor with a user's function to call."""
        if not stage.is_truncated and not isinstance(stage.tree.rule, Custom):
            self._timer = Timer(DELAY_SECONDS, self._make, [stage, number, focus.on_arrival()])
            self._timer.daemon = True
            self._timer.start()

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _make(self, stage: Stage, number: int, focus: Focus) -> None:
        for neighbour in (number + 1, number - 1):
            if neighbour in stage.steps:
                with self._lock:
                    self._scene_of(stage, neighbour, focus)
