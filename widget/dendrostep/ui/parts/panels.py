"""The panels: pictures on bqplot figures, and a table. They draw the scene that they are given."""

from collections.abc import Callable
from functools import cache
from typing import Any

import bqplot
import ipywidgets
import numpy as np
from traitlets import Any as AnyTrait

from dendrostep.figures.svg import style_rules
from dendrostep.html import Html, tag
from dendrostep.scene.dendrogram.layout import dendrogram_for
from dendrostep.scene.matrix import table_html
from dendrostep.scene.picture import Picture, Stroke, Text
from dendrostep.scene.scene import Scene
from dendrostep.scene.step_view import StepView
from dendrostep.ui.parts.deferred import Deferred, no_layout
from dendrostep.ui.parts.markup import Changes, Markup
from dendrostep.wording import counted

PANEL_LABELS = {"matrix": "Matrix", "scatter": "Points", "dendrogram": "Dendrogram"}
EDITING_KEYS = " Shift with an arrow key moves a point, and Delete deletes it."
MOST_RESENT = 8
"""A panel has one mark for the texts that change and one for those that stay. The second is
sent again only once the first holds more than this many that stayed."""


class Layout(Deferred, ipywidgets.Layout):
    pass


class Scale(Deferred, bqplot.LinearScale):
    pass


class Figure(Deferred, bqplot.Figure):
    layout = no_layout()


def _rows_to_json(rows: list[Any], widget: object) -> list[dict[str, object]]:
    return [{"value": memoryview(row), "dtype": "float32", "shape": row.shape} for row in rows]


class RaggedLines(Deferred, bqplot.Lines):
    """Rows of any length, sent as they are. The front end takes them; bqplot's traits do not."""

    x = AnyTrait([]).tag(sync=True, to_json=_rows_to_json)
    y = AnyTrait([]).tag(sync=True, to_json=_rows_to_json)
    colors = AnyTrait([]).tag(sync=True)
    fingerprint = b""

    def drawing(self, strokes: list[Stroke]) -> Changes:
        pens = [f"var(--pen-{stroke.pen})" for stroke in strokes]
        # Quarters of a pixel are exact in binary, so the browser writes them out in few digits.
        rows = [np.ascontiguousarray(np.round(s.xy.T * 4) / 4, np.float32) for s in strokes]
        fingerprint = b"".join([repr(pens).encode(), *(row.tobytes() for row in rows)])
        if fingerprint == self.fingerprint:
            return {}
        x, y = [row[0] for row in rows], [row[1] for row in rows]
        return {self: {"x": x, "y": y, "colors": pens, "fingerprint": fingerprint}}


class QuickLabel(Deferred, bqplot.Label):
    """Without a check of each colour against bqplot's long pattern."""

    colors = AnyTrait([]).tag(sync=True)
    written: tuple[Text, ...] = ()

    def drawing(self, texts: tuple[Text, ...]) -> Changes:
        if texts == self.written:
            return {}
        values = {
            "x": np.array([text.x for text in texts], np.float32),
            "y": np.array([text.y for text in texts], np.float32),
            "text": np.array([text.text for text in texts], str),
            "colors": [f"var(--font-{text.font})" for text in texts],
        }
        return {self: {**values, "written": texts}}


@cache
def pen_rules() -> str:
    """bqplot styles a whole mark at once, and each mark that changes costs a message.

    So one mark holds all the lines and two all the text. A row's "colour" only names its pen, and
    these rules give it its look.
    """
    return style_rules(
        '.dendrostep-panel path.line[style*="--pen-{})"]',
        '.dendrostep-panel text.label[style*="--font-{})"]',
    )


def _flex(width: float, zoom: float) -> str:
    """Panels wrap at their own widths, and stretch in proportion until the real width is known."""
    return f"{width:.0f} 1 {width * zoom - 1:.0f}px"


class Canvas(Deferred, ipywidgets.Box):
    """A picture of any size. Its CSS class is `dendrostep-` and its name."""

    def __init__(self, name: str, *overlays: Markup) -> None:
        self.picture = Picture()
        self._scales = {
            "x": Scale(min=0, max=self.picture.width, allow_padding=False),
            "y": Scale(min=0, max=self.picture.height, allow_padding=False, reverse=True),
        }
        options = {"scales": self._scales, "preserve_domain": {"x": True, "y": True}}
        self._lines = RaggedLines(apply_clip=False, **options)
        self._labels = [QuickLabel(apply_clip=False, **options) for _ in range(2)]
        figure = Figure(
            marks=[self._lines, *self._labels],
            scale_x=self._scales["x"],
            scale_y=self._scales["y"],
            fig_margin=dict.fromkeys(["top", "bottom", "left", "right"], 0),
            padding_y=0,
            display_toolbar=False,
        )
        super().__init__(
            [figure, *overlays],
            layout=Layout(),
            _dom_classes=["dendrostep-panel", f"dendrostep-{name}"],
        )

    def drawing(self, picture: Picture, zoom: float) -> Changes:
        height = f"{picture.height * zoom:.0f}px"
        return {
            self: {"picture": picture},
            self._scales["x"]: {"max": picture.width},
            self._scales["y"]: {"max": picture.height},
            self.layout: {"flex": _flex(picture.width, zoom), "height": height},
            **self._lines.drawing(picture.strokes),
            **self._writing(picture.texts),
        }

    def _writing(self, texts: list[Text]) -> Changes:
        """Texts that stay from one picture to the next have a mark that is seldom sent."""
        changing, steady = self._labels
        before, kept = {*changing.written, *steady.written}, steady.written
        staying = tuple(text for text in texts if text in before)
        if not set(texts).issuperset(kept) or len(staying) > len(kept) + MOST_RESENT:
            kept = staying
        left_out = set(kept)
        return changing.drawing(tuple(t for t in texts if t not in left_out)) | steady.drawing(kept)


class LiveCanvas(Canvas):
    """A canvas whose targets can be clicked, or reached with the arrow keys and Enter.

    Either calls `pick` with the target's nodes, or with none for a click on nothing.
    """

    def __init__(self, name: str, pick: Callable[[tuple[int, ...]], object]) -> None:
        self.overlay, self._name, self._pick = Markup("overlay"), name, pick
        self.cursor: tuple[int, ...] = ()
        """The target that the arrow keys have reached."""
        super().__init__(name, self.overlay)

    def click(self, x: float, y: float) -> None:
        self._pick(self.picture.pick(*self.pixel(x, y)))

    def key(self, name: str) -> None:
        stops = stops_in(self.picture)
        if name == "Enter" and self.cursor in stops:
            self._pick(self.cursor)
        elif stops and name not in ("Delete", "Backspace"):
            self._walk(stops, name.removeprefix("Shift+"))

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        """From shares of the width and the height."""
        return x * self.picture.width, y * self.picture.height

    def _walk(self, stops: dict[tuple[int, ...], tuple[float, float]], key: str) -> None:
        """Left and Right visit every target from side to side, and Up and Down from end to end."""
        is_upright = key.endswith(("Up", "Down"))
        order = sorted(stops, key=lambda nodes: stops[nodes][::-1] if is_upright else stops[nodes])
        if key in ("Home", "End") or self.cursor not in stops:
            self.cursor = order[-1 if key in ("End", "ArrowUp") else 0]
        else:
            stride = max(len(order) // 10, 1) if key.startswith("Page") else 1
            place = order.index(self.cursor) + (-stride if key.endswith(("Left", "Up")) else stride)
            self.cursor = order[min(max(place, 0), len(order) - 1)]

    def drawing_of(self, view: StepView, picture: Picture) -> Changes:
        """The picture, and its overlay with a ring at the cursor."""
        ring = None
        if self.cursor and (spot := stops_in(picture).get(self.cursor)):
            x, y = np.divide(spot, (picture.width, picture.height))
            words = tag("strong", " and ".join(map(view.step.names.sized, self.cursor)))
            ring = tag("span", words, style=f"left:{x:.2%};top:{y:.2%}")
        overlay = {"html": overlay_html(self._name, view, ring)}
        return {**self.drawing(picture, view.arrangement.zoom), self.overlay: overlay}


class Panels(Deferred, ipywidgets.HBox):
    """The matrix, the scatter and the dendrogram, after the tabs that a phone shows."""

    layout = no_layout()

    def __init__(self, pick: Callable[[tuple[int, ...]], object]) -> None:
        self.switch, self.matrix = Markup("switch"), Markup("panel", "matrix", layout=Layout())
        self.scatter, self.dendrogram = LiveCanvas("scatter", pick), LiveCanvas("dendrogram", pick)
        parts = self.switch, self.matrix, self.scatter, self.dendrogram
        super().__init__(parts, _dom_classes=["dendrostep-panels"])

    def drawing(self, view: StepView, scene: Scene) -> Changes:
        assert scene.table is not None
        return {
            **self.scatter.drawing_of(view, scene.panels["scatter"]),
            **self.dendrogram.drawing_of(view, scene.panels["dendrogram"]),
            self.matrix.layout: {"flex": _flex(scene.table.size.width, view.arrangement.zoom)},
            self.matrix: {"html": table_html(scene.table)},
        }


def overlay_html(panel: str, view: StepView, ring: Html | None = None) -> Html:
    """What lies over a picture to take its clicks, keys and drags."""
    is_edited = view.focus.edit and panel == "scatter"
    is_cut = view.focus.cut and panel == "dendrogram"
    help = "The arrow keys move, and Enter chooses." + EDITING_KEYS * is_edited
    return tag(
        "div",
        tag("div.ds-cursor", ring, aria_live="polite"),
        is_cut and _cut_line_html(view),
        role="application",
        tabindex=0,
        aria_label=f"{PANEL_LABELS[panel]}. {help}",
        data_surface="click",
        data_keys="Arrow Page Home End Enter Delete Backspace",
        data_drags=is_edited or is_cut,
    )


def _cut_line_html(view: StepView) -> Html:
    """An unseen slider along the whole line."""
    layout, most, k = dendrogram_for(view), view.tree_view.most_clusters, view.step.k
    box, (width, height) = layout.box, view.sizes["dendrogram"]
    top = layout.level(view) / height
    return tag(
        "div.dendrostep-cut-line",
        style=f"left:{box.left / width:.2%};width:{box.width / width:.2%};top:{top:.2%}",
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


def stops_in(picture: Picture) -> dict[tuple[int, ...], tuple[float, float]]:
    """The middle of each target, or of its first box if it has several."""
    stops: dict[tuple[int, ...], tuple[float, float]] = {}
    for boxes, nodes in picture.targets:
        middles = (boxes[:, :2] + boxes[:, 2:]) / 2
        for target, (x, y) in zip(nodes.tolist(), middles.tolist(), strict=True):
            stops.setdefault(tuple(target), (x, y))
    return stops
