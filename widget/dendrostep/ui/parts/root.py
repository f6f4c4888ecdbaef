"""The outermost box of every dendrostep widget, and the one way in which they hold state.

A widget's state lives in a plain object with no widgets in it. A trait or a gesture changes that
object, and then `_draw` shows all of it again. No control holds state of its own.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import Any, ClassVar

import anywidget
import ipywidgets
import traitlets

from dendrostep.errors import InputError
from dendrostep.html import resource
from dendrostep.scene.matrix import table_css
from dendrostep.scene.sizes import Arrangement, Size
from dendrostep.ui.display import Displayable, stills
from dendrostep.ui.parts.controls import switch_rules
from dendrostep.ui.parts.deferred import Deferred, no_layout
from dendrostep.ui.parts.markup import Actions, Changes, Markup
from dendrostep.ui.parts.panels import pen_rules

SCRIPTS = "patch.js", "markup.js", "frontend.js"


class Setting(traitlets.TraitType):  # type: ignore[type-arg]  # not generic in traitlets 5.7
    """A trait that mirrors the widget's state. Setting it asks the widget's `_change`."""

    def __init__(self, help: str, read_only: bool = False) -> None:
        super().__init__(None, allow_none=True, help=help, read_only=read_only)

    def __set__(self, widget: "Root", value: Any) -> None:  # type: ignore[override]
        if self.read_only:
            raise traitlets.TraitError(f"{self.name} is read only.")
        with widget._lock:
            widget._change(str(self.name), value)
            widget._draw()


@cache
def style_sheet() -> str:
    """The CSS of every widget, which also serves a page with no kernel."""
    return resource(__package__, "style.css") + table_css() + switch_rules()


class Frontend(anywidget.AnyWidget):
    """Unseen. It shows the markup, adds the styles, measures the box, and guards the keys."""

    _esm = traitlets.Unicode(resource(__package__, *SCRIPTS)).tag(sync=True)
    layout = no_layout()
    sheet = traitlets.Unicode().tag(sync=True)
    size = traitlets.Tuple().tag(sync=True)
    zoom = traitlets.Float(1.0).tag(sync=True)


class Root(Displayable, Deferred, ipywidgets.VBox):
    """Make the state first, so that a refusal leaves no widgets behind, and then call `__init__`.

    A subclass defines `_show` and `_still`, and with `Setting` traits also `_settings` and
    `_change`. `sheet` is any CSS of its own.
    """

    _latest_size: ClassVar[Size] = Size(1040, 768)
    """A new widget starts from the size of the last one, and so is seldom drawn twice."""

    def __init__(self, rows: Iterable[Any], *classes: str, sheet: str = "") -> None:
        # JupyterLab can deliver clicks on one thread while a cell runs on another.
        self._lock = RLock()
        self._is_drawing = False
        self._size = Root._latest_size
        """The widget's width and the window's height, in CSS pixels."""
        self._frontend = Frontend(
            sheet=style_sheet() + pen_rules() + sheet,
            size=self._size,
            _dom_classes=["dendrostep-frontend"],
        )
        self._frontend.on_msg(self._received)
        super().__init__([self._frontend, *rows], _dom_classes=["dendrostep-root", *classes])
        self._draw()
        self.release()

    def _show(self) -> None:
        """Make every part show the state."""
        raise NotImplementedError

    def _settings(self) -> dict[str, Any]:
        """The value that the state gives each `Setting`."""
        return {}

    def _change(self, name: str, value: Any) -> None:
        """Change the state as a `Setting` asks, or raise `InputError` and leave it as it was."""
        raise NotImplementedError

    def _refused(self, error: InputError) -> None:
        """Put a gesture's error in the state. Raised, it would go to a log that nobody reads."""
        raise error

    def _arranging(self, arrangement: Arrangement) -> Changes:
        """Lay the panels out, and scale the text and the lines, as on a projector."""
        flags = {
            "dendrostep-in-a-row": arrangement.columns == 3,
            "dendrostep-in-two-rows": arrangement.columns == 2,
            "dendrostep-beside": arrangement.has_words_beside,
            "dendrostep-tabbed": arrangement.is_tabbed,
        }
        others = [name for name in self._dom_classes if name not in flags]
        classes = *(name for name, is_on in flags.items() if is_on), *others
        return {self: {"_dom_classes": classes}, self._frontend: {"zoom": arrangement.zoom}}

    @contextmanager
    def _acting(self) -> Iterator[None]:
        """Around whatever a gesture does to the state."""
        with self._lock:
            try:
                yield
            except InputError as error:
                self._refused(error)
            self._draw()

    def _connect(self, markup: Markup, actions: Actions) -> None:
        """Each action gets the arguments that the browser sends."""
        markup.actions |= {name: self._acting()(action) for name, action in actions.items()}

    def _handler(self, action: Callable[[], object]) -> Callable[[object], None]:
        """For an ipywidgets control's `observe` or `on_click`. What `_show` sets is no gesture."""

        def handle(_: object) -> None:
            with self._lock:
                if not self._is_drawing:
                    self._acting()(action)()

        return handle

    def _draw(self) -> None:
        with self._lock:
            if self.comm is not None or not self.is_sent:
                self._is_drawing = True
                try:
                    self._show()
                finally:
                    self._is_drawing = False
                stills.mark(self)
            # All at once, so that an observer of one trait finds the others up to date.
            changes = {k: v for k, v in self._settings().items() if v != getattr(self, k)}
            with self.hold_trait_notifications():
                for name, value in changes.items():
                    self.set_trait(name, value)

    def _received(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if "png" in message:
            self._show_png(**message)
            return
        with self._acting():
            self._size = Root._latest_size = self._frontend.size = Size(*message["size"])

    def close(self) -> None:
        """Free this widget and all that it made, and take its saved picture away."""
        if getattr(self, "comm", None) is not None:
            parts = dict.fromkeys(_parts(self))
            stills.mark(self)
            super().close()
            for part in parts:  # a box's own `close` leaves its children alive
                part.close()


def _parts(value: Any) -> Iterator[ipywidgets.Widget]:
    """Every widget that a widget's synced state refers to, however deep."""
    if isinstance(value, ipywidgets.Widget):
        yield value
        value = [getattr(value, key) for key in value.keys]
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _parts(item)
