"""A widget's views and the gestures between them, written as one page.

A view is a dict. `.toolbar` and the like hold that part's HTML. A gesture, such as `next` or
`pick 0,2`, holds the view that it leads to, or None if that was left out.
What a view lacks is looked up in its `parent`, so a selection holds only what it changes.
"""

import json
import re
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby, pairwise
from math import nextafter, pi
from string import digits
from typing import Any

from dendrostep.figures.svg import picture_parts, style_rules
from dendrostep.html import Html, join, page, resource, tag
from dendrostep.scene.matrix import table_html
from dendrostep.scene.picture import REACH, Picture
from dendrostep.scene.scene import Scene
from dendrostep.scene.sizes import GAP, Size
from dendrostep.scene.step_view import StepView
from dendrostep.ui.parts.panels import overlay_html
from dendrostep.ui.parts.root import style_sheet

NO_SCRIPTS = (
    "Scripts are off, so this page cannot respond. In JupyterLab, press Trust HTML above. "
    "Elsewhere, open the file in a web browser."
)
_PIECES = re.compile(r"(?=<(?:t[rdh]|path|text|p|button|div|input|label)\b)")


class Recording:
    """Views share most of their HTML, so each cell, line or sentence is stored once."""

    def __init__(self) -> None:
        self.views: list[dict[str, Any]] = []
        self._pieces: dict[str, int] = {}
        self._parts: dict[tuple[int, ...], int] = {}

    def add(self, view: dict[str, Any]) -> int:
        self.views.append(view)
        return len(self.views) - 1

    def parts(self, **named: str) -> dict[str, int]:
        """What a view holds in order to show this HTML."""
        known, held = self._pieces, {}
        for name, html in named.items():
            pieces = tuple([known.setdefault(piece, len(known)) for piece in _PIECES.split(html)])
            held[f".{name}"] = self._parts.setdefault(pieces, len(self._parts))
        return held

    def page(
        self,
        title: str,
        start: int,
        sizes: Mapping[str, Size],
        about: Html | None = None,
        kind: str = "",
        css: str = "",
        scripts: Iterable[str] = (),
        **more: Any,
    ) -> bytes:
        """It shows the view `start`, even without scripts. `more` is for the scripts."""
        panels = [
            self._box(start, name, f"dendrostep-panel dendrostep-{name.strip(digits)}", size)
            for name, size in sizes.items()
        ]
        if len(panels) > 1 and self._find(start, ".switch") is not None:
            group = tag("div.dendrostep-panels", self._box(start, "switch"), panels)
        else:  # it may scroll, which the keyboard must be able to do
            group = tag("section.dendrostep-panels", panels, tabindex=0, aria_label=title)
        rows = self._box(start, "toolbar"), group, self._box(start, "footer")
        widths, heights = zip(*sizes.values(), strict=True)
        whole = _style(Size(sum(widths) + GAP * (len(widths) - 1), max(heights)))
        below = about and tag("div.dendrostep-about", about)
        record = {"pieces": [*self._pieces], "parts": [*self._parts], "views": self.views}
        text = json.dumps({**record, "start": start, "reach": REACH, **more}, separators=(",", ":"))
        packed = b64encode(zlib.compress(text.encode())).decode()
        code = resource("dendrostep.ui.parts", "patch.js", "markup.js")
        pens = style_rules(".pen-{}", ".font-{}", is_placed=True)
        return page(
            title,
            tag("p.ds-no-scripts", NO_SCRIPTS),
            tag("main.dendrostep-root.dendrostep", rows, below, class_=kind, style=whole),
            tag("script", Html(code + resource(__package__, "player.js", *scripts))),
            tag("script", Html(packed), type="text/plain", id="recording"),
            css=style_sheet() + css + pens + resource(__package__, "style.css"),
        ).encode(errors="replace")

    def _find(self, view: int | None, key: str) -> Any:
        held = {key: None} if view is None else self.views[view]
        return held[key] if key in held else self._find(held.get("parent"), key)

    def _box(self, view: int, name: str, classes: str = "", size: Size | None = None) -> Html:
        pieces, part = list(self._pieces), list(self._parts)[self._find(view, f".{name}")]
        html, style = Html("".join(pieces[piece] for piece in part)), size and _style(size)
        classes = classes or f"dendrostep-{name}"
        return tag("div.dendrostep-markup", html, class_=classes, data_part=name, style=style)


def gesture(action: str, *args: Any) -> str:
    """As the script spells it."""
    return f"{action} {','.join(map(str, args))}".strip()


def ranges(boundaries: Iterable[float], outcome: Callable[[float], Any]) -> list[list[Any]]:
    """`[start, outcome]` wherever the outcome changes. A boundary may have one of its own."""
    probes = []
    for start, end in pairwise(sorted(set(boundaries))):
        # Not the middle, which may be a round number with an outcome of its own.
        probes += [(start, start), (nextafter(start, end), start + (end - start) / pi)]
    runs = groupby(probes, lambda probe: outcome(probe[1]))
    return [[next(run)[0], value] for value, run in runs]


def svg_html(picture: Picture, label: str | None = None) -> Html:
    box = f"0 0 {picture.width:g} {picture.height:g}"
    spoken = {"role": "img", "aria_label": label} if label else {"aria_hidden": "true"}
    return tag("svg", picture_parts(picture), viewBox=box, **spoken)


def panels_html(view: StepView, scene: Scene) -> dict[str, Html]:
    """The matrix, and each picture under the overlay that takes its clicks, keys and drags."""
    assert scene.table is not None
    return {"matrix": table_html(scene.table)} | {
        name: join(svg_html(picture), tag("div.dendrostep-overlay", overlay_html(name, view)))
        for name, picture in scene.panels.items()
    }


def clickable(view: StepView, scene: Scene) -> tuple[list[int], dict[str, list[list[Any]]]]:
    """The matrix's rows, and the nodes, the name and the box of each target in each picture."""
    assert scene.table is not None
    return [row.node for row in scene.table.rows], {
        f"targets {name}": [
            [[*dict.fromkeys(target)], " and ".join(map(view.step.names.sized, target)), *box]
            for boxes, nodes in picture.targets
            for box, target in zip(boxes.round(1).tolist(), nodes.tolist(), strict=True)
        ]
        for name, picture in scene.panels.items()
    }


def _style(size: Size) -> str:
    return f"--width:{size.width};--height:{size.height}"
