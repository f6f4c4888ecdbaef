"""The panels: a picture on a bqplot figure, and a table. They draw what they are given."""

from collections.abc import Callable
from functools import cache
from typing import Any

import bqplot
import ipywidgets
import numpy as np
from traitlets import Any as AnyTrait

from dendrostep.figures.svg import style_rules
from dendrostep.html import Html, tag
from dendrostep.scene.matrix import Table, table_html
from dendrostep.scene.picture import Picture, Stroke, Text
from dendrostep.ui.parts.changes import Changes
from dendrostep.ui.parts.deferred import Deferred, DeferredFigure, DeferredLayout, DeferredScale
from dendrostep.ui.parts.markup import Actions, Markup

MOST_RESENT = 8
"""A panel has one mark for the texts that change and one for those that stay. The second is
sent again only once the first holds more than this many that stayed."""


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


class TablePanel(Markup):
    """A real table. Its actions are `pick(*nodes)`, `type(row, column, text)`, and for a heat map
    `look(x, y)` and `key(name)`.
    """

    def __init__(self, name: str = "matrix") -> None:
        self.nodes: frozenset[int] = frozenset()
        """Those of the rows on show."""
        super().__init__("panel", name, layout=DeferredLayout())

    def drawing(self, table: Table, zoom: float) -> Changes:
        return {
            self.layout: {"flex": _flex(table.size.width, zoom)},
            self: {"html": table_html(table), "nodes": frozenset(row.node for row in table.rows)},
        }


class Canvas(Deferred, ipywidgets.Box):
    """A picture of any size. Its CSS class is `dendrostep-` and its name."""

    def __init__(self, name: str, *overlays: Markup) -> None:
        self.picture = Picture()
        self._scales = {
            "x": DeferredScale(min=0, max=self.picture.width, allow_padding=False),
            "y": DeferredScale(min=0, max=self.picture.height, allow_padding=False, reverse=True),
        }
        options = {"scales": self._scales, "preserve_domain": {"x": True, "y": True}}
        self._lines = RaggedLines(apply_clip=False, **options)
        self._labels = [QuickLabel(apply_clip=False, **options) for _ in range(2)]
        figure = DeferredFigure(
            marks=[self._lines, *self._labels],
            scale_x=self._scales["x"],
            scale_y=self._scales["y"],
            fig_margin=dict.fromkeys(["top", "bottom", "left", "right"], 0),
            padding_y=0,
            display_toolbar=False,
        )
        super().__init__(
            [figure, *overlays],
            layout=DeferredLayout(),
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
    """A canvas whose targets can be clicked, or reached with the arrow keys and Enter."""

    def __init__(self, name: str, label: str) -> None:
        self.overlay = Markup("overlay")
        self.label = label
        self.cursor: tuple[int, ...] = ()
        """The target that the arrow keys have reached."""
        super().__init__(name, self.overlay)

    def actions(self, pick: Callable[[tuple[int, ...]], object]) -> Actions:
        """For the overlay: a click or Enter calls `pick` with the target's nodes, if any."""

        def click(x: float, y: float) -> None:
            pick(self.picture.pick(*self.pixel(x, y)))

        def key(name: str) -> None:
            if name == "Enter" and self.cursor in stops_in(self.picture):
                pick(self.cursor)
            elif name not in ("Delete", "Backspace"):
                self.walk(name.removeprefix("Shift+"))

        return {"click": click, "key": key}

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        """From shares of the width and the height."""
        return x * self.picture.width, y * self.picture.height

    def walk(self, key: str) -> None:
        """Left and Right visit every target from side to side, and Up and Down from end to end."""
        stops = stops_in(self.picture)
        if not stops:
            return
        is_upright = key.endswith(("Up", "Down"))
        order = sorted(stops, key=lambda nodes: stops[nodes][::-1] if is_upright else stops[nodes])
        if key in ("Home", "End") or self.cursor not in stops:
            self.cursor = order[-1 if key in ("End", "ArrowUp") else 0]
        else:
            stride = max(len(order) // 10, 1) if key.startswith("Page") else 1
            place = order.index(self.cursor) + (-stride if key.endswith(("Left", "Up")) else stride)
            self.cursor = order[min(max(place, 0), len(order) - 1)]

    def overlaying(
        self,
        picture: Picture,
        name_of: Callable[[int], str],
        drags: bool = False,
        help: str = "",
        extra: Html | None = None,
    ) -> Changes:
        """With `drags` the overlay reports them. `help` is spoken, and `extra` is more HTML."""
        ring = None
        if self.cursor and (spot := stops_in(picture).get(self.cursor)):
            x, y = np.divide(spot, (picture.width, picture.height))
            words = tag("strong", " and ".join(map(name_of, self.cursor)))
            ring = tag("span", words, style=f"left:{x:.2%};top:{y:.2%}")
        return {self.overlay: {"html": overlay_html(self.label, drags, help, extra, ring)}}


def overlay_html(
    label: str, drags: bool = False, help: str = "", extra: Any = None, ring: Any = None
) -> Html:
    """What lies over a picture to take its clicks and keys. `ring` marks the keys' cursor."""
    return tag(
        "div",
        tag("div.ds-cursor", ring, aria_live="polite"),
        extra,
        role="application",
        tabindex=0,
        aria_label=f"{label}. The arrow keys move, and Enter chooses.{help}",
        data_surface="click",
        data_keys="Arrow Page Home End Enter Delete Backspace",
        data_drags=drags,
    )


def stops_in(picture: Picture) -> dict[tuple[int, ...], tuple[float, float]]:
    """The middle of each target, or of its first box if it has several."""
    stops: dict[tuple[int, ...], tuple[float, float]] = {}
    for boxes, nodes in picture.targets:
        middles = (boxes[:, :2] + boxes[:, 2:]) / 2
        for target, (x, y) in zip(nodes.tolist(), middles.tolist(), strict=True):
            stops.setdefault(tuple(target), (x, y))
    return stops
