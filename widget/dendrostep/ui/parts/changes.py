"""What a drawing will do to widgets, as a value: to be made now, or sent ahead as a forecast."""

from typing import Any

from ipywidgets import Widget

Changes = dict[Widget, dict[str, Any]]
"""New values for each widget's attributes."""


def make_changes(changes: Changes) -> None:
    """With at most one message for each widget."""
    for widget, values in changes.items():
        with widget.hold_sync():
            for name, value in values.items():
                setattr(widget, name, value)


def synced_states(changes: Changes) -> Changes:
    """What the browser would be sent, in the form that it would get it."""

    def is_sent(widget: Widget, name: str, value: Any) -> bool:
        is_same = isinstance(value, str | float | int | tuple) and value == getattr(widget, name)
        return name in widget.keys and not is_same

    def as_json(widget: Widget, name: str, value: Any) -> Any:
        convert = widget.trait_metadata(name, "to_json")
        return convert(value, widget) if convert else value

    states = {
        widget: {k: as_json(widget, k, v) for k, v in values.items() if is_sent(widget, k, v)}
        for widget, values in changes.items()
    }
    return {widget: state for widget, state in states.items() if state}
