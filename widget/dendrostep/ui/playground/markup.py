"""Small pieces of HTML that the playground's views share."""

import json
from collections.abc import Mapping
from html import escape as attribute
from typing import Any


def bar_html(controls: str) -> str:
    return f'<div class="dendrostep-toolbar">{controls}</div>' if controls else ""


def select_html(
    action: str, label: str, choices: Mapping[str, Any], chosen: Any, *args: Any
) -> str:
    """A list reports one string, so each value carries the arguments, as JSON."""

    def coded(value: Any) -> str:
        return attribute(json.dumps([*args, value]))

    options = "".join(
        f'<option value="{coded(value)}">{attribute(words)}</option>'
        for words, value in choices.items()
    )
    return (
        f'<select data-action="{action}" aria-label="{attribute(label)}" '
        f'data-value="{coded(chosen)}">{options}</select>'
    )
