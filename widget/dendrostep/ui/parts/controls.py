"""The controls, as plain HTML, so that they also work on a page with no kernel."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from dendrostep.html import Html, tag

MOST_TABS = 10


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


def switch_html(labels: Iterable[str], shown: int = 0, cue: str = "") -> Html:
    """A tab for each panel, seen only in a tabbed root. The browser keeps the viewer's choice.

    It goes in a `.dendrostep-switch` before the panels. When `shown` or `cue` changes, the tab
    numbered `shown` comes to the front.
    """
    tabs = [
        tag("label", tag("input", type="radio", name="tab", value=i, checked=i == shown), label)
        for i, label in enumerate(labels)
    ]
    # A form of its own keeps these radio buttons apart from another widget's.
    return tag("form", tabs, role="radiogroup", aria_label="Panel", data_cue=f"{shown} {cue}")


def switch_rules() -> str:
    """The CSS that shows the panel whose tab is chosen."""
    chosen = '.dendrostep-switch:has([value="{}"]:checked) ~ :nth-child({} of .dendrostep-panel)'
    return ",".join(chosen.format(i, i + 1) for i in range(MOST_TABS)) + "{visibility:inherit}"
