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
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakSet

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display, update_display

from dendrostep.html import Html, tag
from dendrostep.scene.picture import Picture

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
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
    advice: str = "To make it live, choose Run ▸ Run All Cells in the notebook."


class Displayable(ipywidgets.DOMWidget):
    """The part of `Root` that displays it. It needs the root's `_lock` and `_frontend`."""

    def _still(self) -> Still:
        raise NotImplementedError

    def _ipython_display_(self, **_: Any) -> None:
        shell = get_ipython()
        if self.comm is None or not hasattr(shell, "kernel"):
            display({"text/plain": repr(self)}, raw=True)
            return
        if colab := sys.modules.get("google.colab.output"):
            colab.enable_custom_widget_manager()  # without it, Colab draws no bqplot
        self._name, self._stills_drawn = f"dendrostep-{self.model_id}", 0
        classes = *self._dom_classes, "dendrostep-shown", self._name, *NO_MATHS
        self._dom_classes: tuple[str, ...] = tuple(dict.fromkeys(classes))
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        # Where widgets are not drawn, the empty HTML is shown in place of the plain text.
        display({WIDGET_VIEW: view, "text/html": tag("i"), "text/plain": repr(self)}, raw=True)
        if os.environ.get("SERVER_SOFTWARE", "").startswith("voila"):
            return  # nothing is saved there
        # Empty for now: a page's first HTML output loads MathJax, which would delay the widget.
        # Notebook 6 cannot update an output that has no type at all.
        for output in ("caption", "picture", "rules"):
            display({"text/plain": ""}, raw=True, display_id=f"{self._name}-{output}")
        stills.follow(self, shell)

    def _draw_still(self, has_browser: bool) -> None:
        from dendrostep.figures.export import picture_file

        self._stills_drawn += 1
        if self._stills_drawn == 1:  # once, since a new style sheet restyles the whole page
            self._update("rules", {"application/javascript": _rules_script(self._name)})
        with self._lock:
            subject, picture, html, advice = Still("") if self.comm is None else self._still()
        classes = " ".join([f"{self._name}-still", *NO_MATHS])
        words = subject and tag("em", f"A saved picture of {subject.rstrip('.')}. {advice}")
        caption = tag("div.dendrostep-still", words, html, class_=classes)
        self._update("caption", {"text/html": caption})
        if picture is None:
            self._update("picture", {})
            return
        number, width = self._stills_drawn, round(picture.width)
        file = b64encode(picture_file(picture, ".svg" if has_browser else ".png", subject)).decode()
        if has_browser:
            source = f"data:image/svg+xml;base64,{file}"
            image = tag("img", src=source, alt=subject, style="max-width:100%;height:auto")
            self._update("picture", {"text/html": tag("div", image, class_=classes)})
            self._frontend.send({"source": source, "number": number, "width": width})
        else:
            self._show_png(file, number, width)

    def _show_png(self, png: str, number: int, width: int) -> None:
        if number == self._stills_drawn:
            self._update("picture", {"image/png": png}, {"image/png": {"width": width}})

    def _update(self, output: str, data: dict[str, str], metadata: Any = None) -> None:
        data = {**data, "text/plain": ""}
        update_display(data, raw=True, metadata=metadata, display_id=f"{self._name}-{output}")


class Stills:
    """Keeps the stills of the displayed widgets up to date, on the kernel's event loop."""

    def __init__(self) -> None:
        self._displayed = WeakSet[Displayable]()
        self._changed = WeakSet[Displayable]()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._due = 0.0

    def follow(self, widget: Displayable, shell: Any) -> None:
        shell.events.register("post_run_cell", self._after_cell)  # IPython ignores a repeat
        with suppress(RuntimeError):  # a kernel need not have a loop
            self._loop = self._loop or asyncio.get_running_loop()
        self._displayed.add(widget)
        self.mark(widget, FIRST_PAUSE)

    def mark(self, widget: Displayable, pause: float = PAUSE) -> None:
        """Have its still drawn again once all is quiet, and that of any widget around it."""
        self._changed.add(widget)
        if self._loop is not None and not self._loop.is_closed():
            # JupyterLab delivers clicks on a thread of their own.
            self._loop.call_soon_threadsafe(self._postpone, self._loop, pause)

    def _postpone(self, loop: asyncio.AbstractEventLoop, pause: float) -> None:
        # Pyodide's timers do not tell when they are due, and refuse a time that has passed.
        self._due = max(self._due, (now := loop.time()) + pause)
        if self._timer is not None:
            self._timer.cancel()
        self._timer = loop.call_later(self._due - now, self._redraw)

    def _after_cell(self, _: object) -> None:
        """A program that runs a notebook, such as nbconvert, takes no output after a cell ends.

        It differs from a person's notebook in that it cannot answer `input()`.
        """
        request = getattr(get_ipython(), "parent_header", {}).get("content", {})
        has_browser = request.get("allow_stdin", True) or sys.platform == "emscripten"
        if self._loop is None or not has_browser:
            self._redraw(has_browser)

    def _redraw(self, has_browser: bool = True) -> None:
        changed, self._changed = self._changed, WeakSet()

        def has_changed(widget: Any) -> bool:
            return widget in changed or any(map(has_changed, getattr(widget, "children", ())))

        for widget in filter(has_changed, list(self._displayed)):
            widget._draw_still(has_browser)


stills = Stills()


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
