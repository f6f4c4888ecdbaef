"""Clicks, drags and keys on the three panels, turned into changes to a session."""

import numpy as np

from dendrostep.scene.matrix import item_at, neighbouring_item
from dendrostep.scene.picture import REACH
from dendrostep.ui.parts import Actions, Markup
from dendrostep.ui.parts.panels import Panels
from dendrostep.ui.stepping.session import Session

NUDGE = 6
"""How many pixels a key moves a point."""
GRIP = 22
"""How far from a point a drag may begin: half a fingertip."""
ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
CUT_KEYS = {
    **{"ArrowUp": -1, "ArrowRight": -1, "PageUp": -10, "End": -(10**9)},
    **{"ArrowDown": 1, "ArrowLeft": 1, "PageDown": 10, "Home": 10**9},
}
"""What each key adds to the number of clusters. A higher line leaves fewer."""


class Gestures:
    """A place in a panel comes as shares of its width and its height."""

    def __init__(self, session: Session, panels: Panels) -> None:
        self._session, self._scatter, self._tree = session, panels.scatter, panels.dendrogram
        self._held: tuple[tuple[float, float], int | None, int] | None = None
        """Where the drag under way began, the point there, and how many edits came before."""
        plot: Actions = {"click": self._click_plot, "key": self._key_plot, "drag": self._drag_point}
        tree: Actions = {"click": self._tree.click, "key": self._key_tree, "drag": self._drag_line}
        self.actions: dict[Markup, Actions] = {
            panels.matrix: {"pick": self._pick_cell, "look": self._look, "key": self._key_heat_map},
            panels.scatter.overlay: plot,
            panels.dendrogram.overlay: tree,
        }

    def _pick_cell(self, *nodes: int) -> None:
        """A click that was on its way while the table changed may name rows that have gone."""
        table = self._session.scene.table
        if table and {row.node for row in table.rows}.issuperset(nodes):
            self._session.pick_cell(*nodes)

    def _look(self, x: float, y: float) -> None:
        view = self._session.view
        self._session.look(moves=0, close_up=(item_at(view, y), item_at(view, x)))

    def _key_heat_map(self, key: str) -> None:
        """Up and Down move the close-up's rows, and Left and Right its columns. Home resets it."""
        session, view = self._session, self._session.view
        if key.endswith("Home"):
            session.look(close_up=())
            return
        across, down = ARROWS[key.removeprefix("Shift+")]
        stride = 10 if key.startswith("Shift") else 1
        row, column = session.focus.close_up or (item_at(view, 0.5),) * 2
        row = neighbouring_item(view, row, stride * down)
        column = neighbouring_item(view, column, stride * across)
        session.look(moves=0, close_up=(row, column))

    def _point_near(self, x: float, y: float, reach: float = REACH) -> int | None:
        gaps = np.hypot(*(self._session.view.placement.pixels - self._scatter.pixel(x, y)).T)
        return int(gaps.argmin()) if gaps.min() <= reach else None

    def _click_plot(self, x: float, y: float) -> None:
        session = self._session
        if not session.focus.edit:
            self._scatter.click(x, y)
        elif (row := self._point_near(x, y)) is not None:
            session.pick((row,))
        elif session.view.placement.box.holds(np.array(pixel := self._scatter.pixel(x, y))):
            session.add_point(*pixel)

    def _key_plot(self, key: str) -> None:
        session = self._session
        row = session.editable_point(self._scatter.cursor or session.focus.selected)
        if row is not None and key in ("Delete", "Backspace"):
            session.delete_point(row)
            self._scatter.cursor = ()
        elif row is not None and key.startswith("Shift+Arrow"):
            shift = np.multiply(ARROWS[key.removeprefix("Shift+")], NUDGE)
            session.move_point(row, *(session.view.placement.pixels[row] + shift))
            self._scatter.cursor = (row,)
        else:
            self._scatter.key(key)

    def add_point(self) -> None:
        """Without a mouse: in the middle, with the cursor on it so that keys can move it."""
        session = self._session
        if session.focus.edit:
            session.add_point(*session.view.placement.box.centre)
            self._scatter.cursor = (len(session.tree.data) - 1,)

    def _drag_point(self, x0: float, y0: float, x: float, y: float, is_over: bool) -> None:
        session, held = self._session, self._held
        if held is None or held[0] != (x0, y0):
            held = (x0, y0), self._point_near(x0, y0, GRIP), len(session.before_edits)
        _, row, edits = held
        self._held = None if is_over else held
        if row is not None and session.editable_point((row,)) is not None:
            session.move_point(row, *self._scatter.pixel(x, y), len(session.before_edits) > edits)

    def _drag_line(self, x0: float, y0: float, x: float, y: float, is_over: bool) -> None:
        if self._session.focus.cut:
            self._session.drop_cut_line(self._tree.pixel(x, y)[1])

    def _key_tree(self, key: str, is_on_cut_line: bool = False) -> None:
        session = self._session
        if is_on_cut_line:
            session.go_to_count(session.step.k + CUT_KEYS[key.removeprefix("Shift+")])
        else:
            self._tree.key(key)
