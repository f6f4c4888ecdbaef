"""How the panels lie, in plain HTML and CSS, so that it also works on a page with no kernel."""

from collections.abc import Iterable

from dendrostep.html import Html, tag
from dendrostep.scene.sizes import Arrangement

PANEL_LABELS = {"matrix": "Matrix", "scatter": "Points", "dendrogram": "Dendrogram"}
LAYOUT_CLASSES = "dendrostep-in-a-row", "dendrostep-beside", "dendrostep-tabbed"
MOST_TABS = 10


def layout_classes(arrangement: Arrangement) -> list[str]:
    """The classes that the root needs."""
    flags = arrangement.columns == 3, arrangement.has_words_beside, arrangement.is_tabbed
    return [name for name, is_on in zip(LAYOUT_CLASSES, flags, strict=True) if is_on]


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
    chosen = '.dendrostep-switch:has([value="{}"]:checked) ~ :nth-child({} of .dendrostep-panel)'
    return ",".join(chosen.format(i, i + 1) for i in range(MOST_TABS)) + "{visibility:inherit}"
