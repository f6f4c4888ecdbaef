"""Show a widget in any notebook, with a still that stands in when no kernel is behind it.

A widget lives in the kernel, so a reopened or exported notebook has nothing to draw. Each widget
is therefore followed by a caption and a picture of its latest state, and by a style sheet that
shows either the widget or those two. An untrusted notebook drops the widget and the style sheet.

Only a PNG survives both an untrusted notebook and an export that sanitizes HTML. matplotlib would
take a fifth of a second over it, so the picture starts as SVG, and the browser makes the PNG.
"""

import asyncio
import json
import os
import sys
from base64 import b64encode
from collections.abc import Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakSet

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display, update_display

from dendrostep.html import Html, tag
from dendrostep.scene.picture import Picture

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
RUN_ALL = "To make it live, choose Run ▸ Run All Cells in the notebook."
# Seconds of quiet before a still is drawn: after the first paint, not within a run of clicks, but
# sooner than a hand gets from the last click to Save.
FIRST_PAUSE, PAUSE = 1.0, 0.6

# Notebook 6 typesets all of a cell's output when part of it changes, labels like "$5 to $6" too.
NO_MATHS = "tex2jax_ignore", "mathjax_ignore"
_OUTPUT = ":is(.jp-OutputArea-child,.output_area)"
_CONNECTED = ":not(.jupyter-widgets-disconnected)"
_LIVE = f":has(.dendrostep-shown{_CONNECTED})"


class Still(NamedTuple):
    """What stands in for a widget."""

    subject: str
    """What it shows, data included: after a page is reloaded, Jupyter no longer updates it."""
    picture: Picture | None = None
    html: Html | None = None
    """More under the caption. A sanitizing export keeps only div, em, strong, table, tr and td."""
    advice: str = RUN_ALL


class Displayable(ipywidgets.DOMWidget):
    """A mixin, to put before the box among a widget's bases.

    The widget defines `_still` and `_ask_for_png`, and calls `_still_changed` each time it draws.
    """

    _has_rules, _still_number = False, 0

    def _still(self) -> Still:
        raise NotImplementedError

    def _ask_for_png(self, request: dict[str, Any]) -> None:
        """Send this to the browser, and give its reply to `_png_arrived`."""
        raise NotImplementedError

    def _still_changed(self) -> None:
        """Have the still drawn again once all is quiet, with that of any widget around this one."""
        _stills.mark(self, PAUSE)

    def close(self) -> None:
        """Free this widget, and take its still away."""
        if self.comm is not None:
            self._still_changed()
        super().close()

    def _ipython_display_(self, **_: Any) -> None:
        shell = get_ipython()
        if self.comm is None or not hasattr(shell, "kernel"):
            display({"text/plain": repr(self)}, raw=True)
            return
        if colab := sys.modules.get("google.colab.output"):
            colab.enable_custom_widget_manager()  # without it, Colab draws no bqplot
        name = f"dendrostep-{self.model_id}"
        classes = *self._dom_classes, "dendrostep-shown", name, *NO_MATHS
        self._dom_classes: tuple[str, ...] = tuple(dict.fromkeys(classes))
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        # Where widgets are not drawn, the empty HTML is shown in place of the plain text.
        display({WIDGET_VIEW: view, "text/html": tag("i"), "text/plain": repr(self)}, raw=True)
        if os.environ.get("SERVER_SOFTWARE", "").startswith("voila"):
            return  # nothing is saved there
        # Empty for now: a page's first HTML output loads MathJax, which would delay the widget.
        # Notebook 6 cannot update an output that has no type at all.
        for output in ("caption", "picture", "rules"):
            display({"text/plain": ""}, raw=True, display_id=f"{name}-{output}")
        self._has_rules = False
        _stills.follow(self, name, shell)

    def _draw_still(self, name: str, has_browser: bool) -> None:
        from dendrostep.figures.export import picture_file

        if not self._has_rules:  # once, since a new style sheet restyles the whole page
            _update(f"{name}-rules", {"application/javascript": _rules_script(name)})
        self._has_rules, self._still_number = True, self._still_number + 1
        classes = " ".join([f"{name}-still", *NO_MATHS])
        subject, picture, html, advice = Still("") if self.comm is None else self._still()
        words = subject and tag("em", f"A saved picture of {subject.rstrip('.')}. {advice}")
        caption = tag("div.dendrostep-still", words, html, class_=classes)
        _update(f"{name}-caption", {"text/html": caption})
        if picture is None:
            _update(f"{name}-picture", {})
            return
        request: dict[str, Any] = {"name": name, "number": self._still_number}
        request["width"] = round(picture.width)
        file = b64encode(picture_file(picture, ".svg" if has_browser else ".png", subject)).decode()
        if has_browser:
            source = f"data:image/svg+xml;base64,{file}"
            image = tag("img", src=source, alt=subject, style="max-width:100%;height:auto")
            _update(f"{name}-picture", {"text/html": tag("div", image, class_=classes)})
            self._ask_for_png({**request, "source": source})
        else:
            self._png_arrived(png=file, **request)

    def _png_arrived(self, name: str, number: int, width: int, png: str) -> None:
        if number == self._still_number:
            _update(f"{name}-picture", {"image/png": png}, {"image/png": {"width": width}})


class _Stills:
    """Keeps the stills of the displayed widgets up to date, on the kernel's event loop."""

    def __init__(self) -> None:
        self._shown: WeakKeyDictionary[Displayable, str] = WeakKeyDictionary()
        self._stale: WeakSet[Displayable] = WeakSet()
        self._shell: Any = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._timer: asyncio.TimerHandle | None = None

    def follow(self, widget: Displayable, name: str, shell: Any) -> None:
        if self._shell is None:
            self._shell = shell
            shell.events.register("post_run_cell", self._after_cell)
        self._loop = self._loop or _running_loop()
        self._shown[widget] = name
        self.mark(widget, FIRST_PAUSE)

    def mark(self, widget: Displayable, pause: float) -> None:
        self._stale.add(widget)
        if self._loop is not None and not self._loop.is_closed():
            # JupyterLab delivers clicks on a thread of their own.
            self._loop.call_soon_threadsafe(self._postpone, self._loop, pause)

    def _postpone(self, loop: asyncio.AbstractEventLoop, pause: float) -> None:
        due = loop.time() + pause
        if self._timer is not None:
            due = max(due, self._timer.when())
            self._timer.cancel()
        self._timer = loop.call_at(due, self._redraw)

    def _after_cell(self, _: object) -> None:
        """A program that runs a notebook, such as nbconvert, takes no output after a cell ends.

        It differs from a person's notebook in that it cannot answer `input()`.
        """
        request = getattr(self._shell, "parent_header", {}).get("content", {})
        has_browser = request.get("allow_stdin", True) or sys.platform == "emscripten"
        if self._loop is None or not has_browser:
            self._redraw(has_browser)

    def _redraw(self, has_browser: bool = True) -> None:
        stale, self._stale = self._stale, WeakSet()
        for widget, name in list(self._shown.items()):
            if any(part in stale for part in _nested(widget)):
                widget._draw_still(name, has_browser)


_stills = _Stills()


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def _nested(widget: Any) -> Iterator[Any]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from _nested(child)


def _update(output: str, data: dict[str, str], metadata: Any = None) -> None:
    update_display({**data, "text/plain": ""}, raw=True, metadata=metadata, display_id=output)


def _rules_script(name: str) -> str:
    """A script adds the style sheet, since a sanitizing export would print a `<style>` as text."""
    caption = f"{_OUTPUT}{_LIVE}+{_OUTPUT}:has(.dendrostep-still)"
    rules = (
        # A widget that is still loading keeps its width, which it measures to lay itself out.
        f"{_OUTPUT}:has(+{_OUTPUT} .dendrostep-still):not({_LIVE})"
        "{display:block;height:0;overflow:hidden;visibility:hidden;margin:0;padding:0}"
        f"{caption},{caption}+{_OUTPUT},{_OUTPUT}:has(.dendrostep-rules),"
        # Other hosts, such as Colab and VS Code, lay out their outputs in other ways.
        f"body:has(.{name}{_CONNECTED}) .{name}-still:not({_OUTPUT} *){{display:none}}"
    )
    sheet = json.dumps({"className": "dendrostep-rules", "textContent": rules})
    parent = '(typeof element === "undefined" ? document.head : element)'
    return f'{parent}.append(Object.assign(document.createElement("style"), {sheet}));'
