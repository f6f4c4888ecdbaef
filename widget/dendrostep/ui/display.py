"""Show a widget in any notebook, with a still that stands in when no kernel is behind it.

A widget lives in the kernel, so a reopened or exported notebook has nothing to draw. Each widget
is therefore followed by a second output, a still of its latest state. A style sheet shows
whichever of the two is of use. An untrusted notebook drops both the widget and the style sheet.
"""

import asyncio
import sys
from base64 import b64encode
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display, update_display

from dendrostep.html import Html, style, tag

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
CAPTION = "This is a saved picture. To make it live, choose Run ▸ Run All Cells in the notebook."
# Seconds of quiet before a still is drawn: after the first paint, not within a run of clicks, but
# sooner than a hand gets from the last click to Save.
FIRST_PAUSE, PAUSE = 1.0, 0.6

# Notebook 6 typesets all of a cell's output when part of it changes, labels like "$5 to $6" too.
NO_MATHS = "tex2jax_ignore", "mathjax_ignore"
_OUTPUT = ":is(.jp-OutputArea-child,.output_area)"
_CONNECTED = ":not(.jupyter-widgets-disconnected)"
_LIVE = f":has(.dendrostep-shown{_CONNECTED})"


def svg_image(svg: str, description: str) -> Html:
    """An SVG document as an `<img>`, which an untrusted notebook keeps. It would strip `<svg>`."""
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return tag("img", src=source, alt=description, style="max-width:100%;height:auto")


class Displayable(ipywidgets.DOMWidget):
    """A mixin, to put before the box among a widget's bases.

    The widget defines `_still_html`, and calls `_still_changed` each time that it draws.
    """

    def _still_html(self) -> str:
        """What is on show, as HTML that needs no script and no style sheet."""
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
        classes = *self._dom_classes, "dendrostep-shown", _name(self), *NO_MATHS
        self._dom_classes: tuple[str, ...] = tuple(dict.fromkeys(classes))
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        # Where widgets are not drawn, the empty HTML is shown in place of the plain text.
        display({WIDGET_VIEW: view, "text/html": tag("i"), "text/plain": repr(self)}, raw=True)
        # Empty for now: a page's first HTML output loads MathJax, which would delay the widget.
        # Notebook 6 cannot update an output that has no type at all.
        for output in ("still", "rules"):
            display({"text/plain": ""}, raw=True, display_id=f"{_name(self)}-{output}")
        _stills.follow(self, shell)


class _Stills:
    """Keeps the stills of the displayed widgets up to date, on the kernel's event loop."""

    def __init__(self) -> None:
        self._shown: WeakKeyDictionary[Displayable, str] = WeakKeyDictionary()
        self._stale: WeakSet[Displayable] = WeakSet()
        self._lacking_rules: WeakSet[Displayable] = WeakSet()
        self._shell: Any = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._timer: asyncio.TimerHandle | None = None

    def follow(self, widget: Displayable, shell: Any) -> None:
        if self._shell is None:
            self._shell = shell
            shell.events.register("post_run_cell", self._after_cell)
        self._loop = self._loop or _running_loop()
        self._shown[widget] = _name(widget)
        self._lacking_rules.add(widget)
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
        if self._loop is None or not request.get("allow_stdin"):
            self._redraw()

    def _redraw(self) -> None:
        stale, self._stale = self._stale, WeakSet()
        for widget, name in list(self._shown.items()):
            if widget in self._lacking_rules:
                self._lacking_rules.remove(widget)
                update_display(_rules_output(name), raw=True, display_id=f"{name}-rules")
            if any(part in stale for part in _nested(widget)):
                picture = "" if widget.comm is None else widget._still_html()
                update_display(_still_output(picture, name), raw=True, display_id=f"{name}-still")


_stills = _Stills()


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def _name(widget: Displayable) -> str:
    return f"dendrostep-{widget.model_id}"


def _nested(widget: Any) -> Iterator[Any]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from _nested(child)


def _still_output(picture: str, name: str) -> dict[str, str]:
    caption = tag("p", tag("em", CAPTION), style="margin:4px 0") if picture else None
    classes = " ".join(["dendrostep-still", f"{name}-still", *NO_MATHS])
    return {"text/html": tag("div", caption, Html(picture), class_=classes), "text/plain": ""}


def _rules_output(name: str) -> dict[str, str]:
    """An output of its own, because a style sheet that is replaced restyles the whole page."""
    rules = (
        # A widget that is still loading keeps its width, which it measures to lay itself out.
        f"{_OUTPUT}:has(+{_OUTPUT} .dendrostep-still):not({_LIVE})"
        "{display:block;height:0;overflow:hidden;visibility:hidden;margin:0;padding:0}"
        f"{_OUTPUT}{_LIVE}+{_OUTPUT}:has(.dendrostep-still),{_OUTPUT}:has(.dendrostep-rules),"
        # Other hosts, such as Colab and VS Code, lay out their outputs in other ways.
        f"body:has(.{name}{_CONNECTED}) .{name}-still:not({_OUTPUT} *){{display:none}}"
    )
    return {"text/html": style(rules, class_="dendrostep-rules"), "text/plain": ""}
