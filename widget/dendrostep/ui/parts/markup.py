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

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple
from uuid import uuid4

import traitlets
from ipywidgets import DOMWidget, Widget

from dendrostep.html import Html, tag
from dendrostep.ui.display import NO_MATHS
from dendrostep.ui.parts.changes import Changes, synced_states
from dendrostep.ui.parts.deferred import Deferred, no_layout

Actions = Mapping[str, Callable[..., object]]
BASE_VERSION = DOMWidget._model_module_version.default_value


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
        actions = {}
        for action, changes in outcomes.items():
            states = synced_states(changes)
            actions[action] = {widget.model_id: state for widget, state in states.items()}
            for widget, state in states.items():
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


class Button(NamedTuple):
    """Its name is its action, and after `dendrostep-` its CSS class."""

    name: str
    words: str
    tooltip: str = ""
    args: tuple[Any, ...] = ()
    is_pressed: bool | None = None
    """For a button that stays on or off."""
    icon: str = ""
    """An SVG path in a 12 x 12 box. With no words beside it, the tooltip names the button."""
    is_primary: bool = False
    is_idle: bool = False
    """With nothing to do, it is greyed, but keeps its place and the focus."""

    def html(self) -> Html:
        icon = tag("svg", tag("path", d=self.icon), viewBox="0 0 12 12", aria_hidden="true")
        return tag(
            f"button.dendrostep-{self.name}" + ".ds-primary" * self.is_primary,
            icon if self.icon else None,
            self.words,
            type="button",
            data_action=self.name,
            data_args=json.dumps(self.args) if self.args else None,
            aria_disabled="true" if self.is_idle else None,
            title=self.tooltip or None,
            aria_label=None if self.words else self.tooltip,
            aria_pressed=None if self.is_pressed is None else json.dumps(bool(self.is_pressed)),
        )


def group_html(buttons: Iterable[Button], name: str = "group") -> Html:
    return tag(f"div.dendrostep-{name}", [button.html() for button in buttons])


def slider_html(name: str, label: str, values: range, value: int, spoken: str) -> Html:
    """Its action is its name, with the new value."""
    return tag(
        "input.dendrostep-slider",
        type="range",
        data_action=name,
        min=values[0],
        max=values[-1],
        data_value=value,
        aria_label=label,
        aria_valuetext=spoken,
    )


def list_html(
    name: str,
    label: str,
    options: Iterable[str],
    chosen: str,
    args: Callable[[str], list[Any]] | None = None,
    shows_label: bool = True,
) -> Html:
    """Its action is its name, with the chosen option's text, or with `args` of that text."""
    listed = [
        tag("option", text, value=args and text, data_args=args and json.dumps(args(text)))
        for text in options
    ]
    select = tag("select", listed, data_action=name, aria_label=label, data_value=chosen)
    if not shows_label:
        return select
    return tag(f"label.dendrostep-list.dendrostep-{name}", tag("span", label), " ", select)


def narration_html(lines: Mapping[str, str]) -> Html:
    """A screen reader speaks these lines when they change. Each name is a CSS class."""
    paragraphs = [(tag(f"p.dendrostep-{name}", words), " ") for name, words in lines.items()]
    return tag("div.dendrostep-narration", paragraphs, role="status")
