"""Clicks, drags and keys on the three panels, turned into changes to a session."""

import numpy as np

from dendrostep.html import Html, tag
from dendrostep.scene.dendrogram.layout import dendrogram_for
from dendrostep.scene.matrix import item_at, neighbouring_item
from dendrostep.scene.picture import REACH, Picture
from dendrostep.scene.step_view import StepView
from dendrostep.ui.parts import Actions, Changes, LiveCanvas, Markup, TablePanel
from dendrostep.ui.stepping.session import Session
from dendrostep.wording import counted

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
EDITING_KEYS = " Shift with an arrow key moves a point, and Delete deletes it."


class Panels:
    """The matrix, the scatter and the dendrogram, and what a gesture on each of them does."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.matrix = TablePanel()
        self.scatter = LiveCanvas("scatter", "Points")
        self.dendrogram = LiveCanvas("dendrogram", "Dendrogram")
        self._usual = {canvas: canvas.actions(session.pick) for canvas in self.canvases}
        self._held: tuple[tuple[float, float], int | None] | None = None
        """Where the drag under way began, and the point that it took hold of."""

    @property
    def canvases(self) -> tuple[LiveCanvas, LiveCanvas]:
        return self.scatter, self.dendrogram

    def actions(self) -> dict[Markup, Actions]:
        scatter: Actions = {
            "click": self._click_points,
            "key": self._key_points,
            "drag": self._drag_point,
        }
        tree = {**self._usual[self.dendrogram], "key": self._key_tree, "drag": self._drag_line}
        return {
            self.matrix: {"pick": self._pick_cell, "look": self._look, "key": self._key_heat_map},
            self.scatter.overlay: scatter,
            self.dendrogram.overlay: tree,
        }

    def drawing(self, session: Session) -> Changes:
        scene, view = session.scene, session.view
        assert scene.table is not None
        focus, names, zoom = view.focus, view.step.names.sized, view.arrangement.zoom
        points, tree = scene.panels["scatter"], scene.panels["dendrogram"]
        cut_line = cut_line_html(view, tree) if focus.cut else None
        return {
            **self.scatter.drawing(points, zoom),
            **self.dendrogram.drawing(tree, zoom),
            **self.scatter.overlaying(points, names, focus.edit, help=EDITING_KEYS * focus.edit),
            **self.dendrogram.overlaying(tree, names, focus.cut, extra=cut_line),
            **self.matrix.drawing(scene.table, zoom),
        }

    def _pick_cell(self, *nodes: int) -> None:
        """A click that was on its way while the table changed may name rows that have gone."""
        if self.matrix.nodes.issuperset(nodes):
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
        gaps = np.hypot(*(self._session.view.placement.pixels - self.scatter.pixel(x, y)).T)
        return int(gaps.argmin()) if gaps.min() <= reach else None

    def _click_points(self, x: float, y: float) -> None:
        session = self._session
        if not session.focus.edit:
            self._usual[self.scatter]["click"](x, y)
        elif (row := self._point_near(x, y)) is not None:
            session.pick((row,))
        elif session.view.placement.box.holds(np.array(pixel := self.scatter.pixel(x, y))):
            session.add_point(*pixel)

    def _key_points(self, key: str) -> None:
        session, cursor = self._session, self.scatter.cursor
        row = cursor[0] if cursor else session.selected_point()
        if not session.focus.edit or row is None or row >= len(session.tree.data):
            self._usual[self.scatter]["key"](key)
        elif key in ("Delete", "Backspace"):
            session.delete_point(row)
            self.scatter.cursor = ()
        elif key.startswith("Shift+Arrow"):
            shift = np.multiply(ARROWS[key.removeprefix("Shift+")], NUDGE)
            session.move_point(row, *(session.view.placement.pixels[row] + shift))
            self.scatter.cursor = (row,)
        else:
            self._usual[self.scatter]["key"](key)

    def add_point(self) -> None:
        """Without a mouse: in the middle, with the cursor on it so that keys can move it."""
        session = self._session
        if session.focus.edit:
            session.add_point(*session.view.placement.box.centre)
            self.scatter.cursor = (len(session.tree.data) - 1,)

    def _drag_point(self, x0: float, y0: float, x: float, y: float, is_over: bool) -> None:
        session, held, self._held = self._session, self._held, None
        continues = held is not None and held[0] == (x0, y0)
        row = held[1] if held and continues else self._point_near(x0, y0, GRIP)
        if session.focus.edit and row is not None and row < len(session.tree.data):
            self._held = held if continues and not is_over else None  # if this move is refused
            session.move_point(row, *self.scatter.pixel(x, y), continues)
        self._held = None if is_over else ((x0, y0), row)

    def _drag_line(self, x0: float, y0: float, x: float, y: float, is_over: bool) -> None:
        if self._session.focus.cut:
            self._session.drop_cut_line(self.dendrogram.pixel(x, y)[1])

    def _key_tree(self, key: str, is_on_cut_line: bool = False) -> None:
        session = self._session
        if is_on_cut_line:
            session.go_to_count(session.step.k + CUT_KEYS[key.removeprefix("Shift+")])
        else:
            self._usual[self.dendrogram]["key"](key)


def cut_line_html(view: StepView, picture: Picture) -> Html:
    """An unseen slider along the whole line."""
    layout, most, k = dendrogram_for(view), view.tree_view.most_clusters, view.step.k
    place = (
        f"left:{layout.box.left / picture.width:.2%};width:{layout.box.width / picture.width:.2%};"
        f"top:{layout.level(view) / picture.height:.2%}"
    )
    return tag(
        "div.dendrostep-cut-line",
        style=place,
        role="slider",
        tabindex=0,
        aria_label="Cut line",
        aria_orientation="vertical",
        aria_valuemin=0,
        aria_valuemax=most - 1,
        aria_valuenow=most - k,
        aria_valuetext=counted(k, "cluster"),
        data_keys="Arrow Page Home End",
        data_args="[true]",
    )
