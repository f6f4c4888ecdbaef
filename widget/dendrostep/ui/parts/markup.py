"""HTML written in Python and shown in the browser, with the viewer's gestures sent back.

ipywidgets has no table that takes focus, and its buttons and sliders give a screen reader neither
names nor states. Each of its controls also costs three models, which the first paint waits for.

| An element with | Reports |
|---|---|
| `data-action` | A click or a new value, after any `data-args`, which is a JSON list |
| `data-args`, on an option | These, in place of the option's text |
| `data-value` | Nothing: it is the value that a list or a slider shows |
| `data-after` | Its action, that many milliseconds after the HTML last changed |
| `data-surface` | That action for a click, with x and y as shares of its size |
| `data-drags`, on a surface | `drag`: where it began, where it is, and whether it is over |
| `data-keys` | `key`: each key whose name starts with one of these words, then the args |
"""

from collections.abc import Callable, Mapping
from typing import Any
from uuid import uuid4

import traitlets
from ipywidgets import DOMWidget, Widget

from dendrostep.ui.display import NO_MATHS
from dendrostep.ui.parts.deferred import Deferred, no_layout

BASE_VERSION = DOMWidget._model_module_version.default_value
Actions = Mapping[str, Callable[..., object]]
Changes = dict[Widget, dict[str, Any]]
"""A drawing, as new values for each widget's attributes: to be made now, or sent as a forecast."""


def make_changes(changes: Changes) -> None:
    """With at most one message for each widget."""
    for widget, values in changes.items():
        with widget.hold_sync():
            for name, value in values.items():
                setattr(widget, name, value)


class Markup(Deferred, DOMWidget):
    """Set `html`, built with `dendrostep.html`, to show it anywhere inside a `Root`.

    Its own view is an empty element, which the root's script fills. A script of its own would
    delay the first paint by about 15 ms.
    """

    _view_name = traitlets.Unicode("DOMWidgetView").tag(sync=True)
    _view_module = traitlets.Unicode("@jupyter-widgets/base").tag(sync=True)
    _view_module_version = traitlets.Unicode(BASE_VERSION).tag(sync=True)
    layout = no_layout()
    html = traitlets.Unicode().tag(sync=True)
    forecasts = traitlets.Dict().tag(sync=True)
    """Empty it whenever anything else is drawn. `foresee` fills it."""

    def __init__(self, *names: str, html: str = "", layout: Any = None) -> None:
        self.actions: dict[str, Callable[..., object]] = {}
        """What to call for each action that the browser reports."""
        self._forecast_count = 0
        self._foreseen: dict[Widget, set[str]] = {}
        model_id = uuid4().hex
        classes = [f"dendrostep-{name}" for name in ("markup", *names)]
        classes += [f"ds-model-{model_id}", *NO_MATHS]
        super().__init__(html=html, layout=layout, model_id=model_id, _dom_classes=classes)
        self.on_msg(self._received)

    def foresee(self, outcomes: Mapping[str, Changes]) -> None:
        """Send what these actions will change, for the browser to show the moment one is taken.

        The action still runs, and its changes follow as usual. So a forecast only saves the wait.
        """
        self._forecast_count += 1
        actions: dict[str, dict[str, Any]] = {action: {} for action in outcomes}
        for action, changes in outcomes.items():
            for widget, values in changes.items():
                if state := _to_send(widget, values):
                    actions[action][widget.model_id] = state
                    self._foreseen.setdefault(widget, set()).update(state)
        self.forecasts = {"number": self._forecast_count, "actions": actions}

    def _received(self, _: object, message: dict[str, Any], buffers: object) -> None:
        showed_old_forecast = message.get("forecast") not in (None, self.forecasts.get("number"))
        try:
            if action := self.actions.get(message["action"]):
                action(*message["args"])
        finally:
            if showed_old_forecast:
                for widget, names in self._foreseen.items():
                    widget.send_state(names)
            if message.get("answer"):
                self.send({})


def _to_send(widget: Widget, values: dict[str, Any]) -> dict[str, Any]:
    """Those of the values that the browser would be sent, in the form that it would get them."""
    state = {}
    for name, value in values.items():
        is_same = isinstance(value, str | float | int | tuple) and value == getattr(widget, name)
        if name in widget.keys and not is_same:
            to_json = widget.trait_metadata(name, "to_json")
            state[name] = to_json(value, widget) if to_json else value
    return state
