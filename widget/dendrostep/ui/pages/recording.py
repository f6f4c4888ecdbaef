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
from typing import Any

from dendrostep.figures.svg import picture_parts, style_rules
from dendrostep.html import Html, join, page, resource, tag
from dendrostep.scene.picture import REACH, Picture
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

    def part(self, html: str) -> int:
        """The number by which a view refers to this HTML."""
        known = self._pieces
        pieces = tuple([known.setdefault(piece, len(known)) for piece in _PIECES.split(html)])
        return self._parts.setdefault(pieces, len(self._parts))

    def find(self, view: int, key: str) -> Any:
        held = self.views[view]
        return held[key] if key in held else self.find(held["parent"], key)

    def box(self, view: int, name: str, classes: str = "", style: str | None = None) -> Html:
        """A part of the page. It starts as in this view, so that it shows without scripts."""
        pieces, part = list(self._pieces), list(self._parts)[self.find(view, f".{name}")]
        html = Html("".join(pieces[piece] for piece in part))
        classes = classes or f"dendrostep-{name}"
        return tag("div.dendrostep-markup", html, class_=classes, data_part=name, style=style)

    def panels(self, view: int, sizes: Mapping[str, Size]) -> list[Html]:
        return [
            self.box(view, name, f"dendrostep-panel dendrostep-{name}", style=sized(size))
            for name, size in sizes.items()
        ]

    def page(
        self,
        title: str,
        rows: Iterable[Any],
        sizes: Iterable[Size],
        kind: str = "",
        css: str = "",
        scripts: Iterable[str] = (),
        **more: Any,
    ) -> bytes:
        """`sizes` are those of the panels, side by side. `more` is for the scripts."""
        widths, heights = zip(*sizes, strict=True)
        size = Size(sum(widths) + GAP * (len(widths) - 1), max(heights))
        root = tag("main.dendrostep-root.dendrostep", rows, class_=kind, style=sized(size))
        record = {"pieces": [*self._pieces], "parts": [*self._parts], "views": self.views}
        text = json.dumps({**record, "reach": REACH, **more}, separators=(",", ":"))
        code = resource("dendrostep.ui.parts", "patch.js", "markup.js")
        code += resource(__package__, "player.js", *scripts)
        pens = style_rules(".pen-{}", ".font-{}", is_placed=True)
        return page(
            title,
            tag("p.ds-no-scripts", NO_SCRIPTS),
            root,
            tag("script", Html(code)),
            tag("script", _packed(text), type="text/plain", id="recording"),
            css=style_sheet() + css + pens + resource(__package__, "style.css"),
        ).encode(errors="replace")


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


def canvas_html(name: str, picture: Picture, view: StepView) -> Html:
    """A picture that takes clicks and keys, and drags if it has a cut line."""
    overlay = overlay_html(name, view)
    return join(svg_html(picture), tag("div.dendrostep-overlay", overlay))


def targets_of(picture: Picture, name_of: Callable[[int], str]) -> list[list[Any]]:
    """The nodes, the name and the box of each thing in a picture that can be clicked."""
    return [
        [[*dict.fromkeys(target)], " and ".join(map(name_of, target)), *box]
        for boxes, nodes in picture.targets
        for box, target in zip(boxes.round(1).tolist(), nodes.tolist(), strict=True)
    ]


def sized(size: Size) -> str:
    return f"--width:{size.width};--height:{size.height}"


def _packed(text: str) -> Html:
    return Html(b64encode(zlib.compress(text.encode())).decode())
