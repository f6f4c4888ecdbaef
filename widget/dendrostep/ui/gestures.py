"""Clicks and drags on the three panels, turned into changes to a session."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from time import monotonic

import numpy as np

from dendrostep.scene.dendrogram.view import dendrogram_for
from dendrostep.scene.picture import PANEL_HEIGHT, PANEL_WIDTH
from dendrostep.scene.scene import PANELS, Scene
from dendrostep.ui.canvas import Canvas
from dendrostep.ui.session import Session

CLICK_SLACK = 3
"""A drag of fewer pixels is a click."""


class Panels:
    """`acting` wraps each change: it reports bad input, and redraws afterwards."""

    def __init__(
        self, session: Session, acting: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self._session, self._acting = session, acting
        self.canvases = {name: Canvas(name, PANEL_WIDTH, PANEL_HEIGHT) for name in PANELS}
        for name, canvas in self.canvases.items():
            canvas.on_click(partial(self._clicked, name))
        self._points = self.canvases["scatter"].add_handles(default_size=260)
        self._points.on_drag(partial(self._dragged, self._move_point))
        self._line = self.canvases["dendrogram"].add_handles(marker="square", restrict_y=True)
        self._line.on_drag(partial(self._dragged, self._move_line))
        self._is_dragging = self._has_moved = False
        self._rest_until = 0.0

    def draw(self, scene: Scene) -> None:
        # Lines need a frame of their own in the browser, so they all go out before any text.
        for name, picture in scene.panels.items():
            self.canvases[name].draw_lines(picture)
        for name, picture in scene.panels.items():
            self.canvases[name].draw_texts(picture)
        self._place_handles()

    def _place_handles(self) -> None:
        """Not during a drag, when the browser is moving one of them itself."""
        session, focus = self._session, self._session.focus
        if not self._is_dragging:
            self._points.place(session.stage.layout.pixels if focus.edit else np.empty(0))
            grip = []
            if focus.cut:
                view = dendrogram_for(moment := session.moment)
                grip = [view.box.centre[0], view.level(moment)]
            self._line.place(np.array(grip))

    def _clicked(self, name: str, x: float, y: float) -> None:
        session = self._session
        self._is_dragging = self._has_moved = False
        with self._acting():
            if name == "scatter" and session.focus.edit:
                if session.stage.layout.box.holds(np.array([x, y])):
                    session.add_point(x, y)
            else:
                session.pick(self.canvases[name].picture.pick(x, y))

    def _dragged(
        self,
        move: Callable[[int, float, float, bool], None],
        handle: int,
        x: float,
        y: float,
        is_over: bool,
    ) -> None:
        """A mouse reports faster than a tree is built: after each redraw, skip the backlog."""
        began = monotonic()
        if began < self._rest_until and not is_over:
            return
        self._is_dragging = not is_over
        with self._acting():
            move(handle, x, y, is_over)
        self._has_moved &= not is_over
        self._rest_until = monotonic() + max(monotonic() - began, 0.02)

    def _move_point(self, row: int, x: float, y: float, is_over: bool) -> None:
        session = self._session
        pixels = session.stage.layout.pixels
        if not session.focus.edit or row >= len(pixels):
            return
        if self._has_moved or np.hypot(*(pixels[row] - (x, y))) > CLICK_SLACK:
            session.move_point(row, x, y, continues=self._has_moved)
            self._has_moved = True
        elif is_over:
            session.pick((row,))

    def _move_line(self, _: int, x: float, y: float, is_over: bool) -> None:
        if self._session.focus.cut:
            self._session.drop_cut_line(y)
