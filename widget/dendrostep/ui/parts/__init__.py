"""What every dendrostep widget is built from: its root, its markup and its panels."""

from dendrostep.ui.parts.canvas import Canvas, LiveCanvas, TablePanel
from dendrostep.ui.parts.changes import Changes, make_changes
from dendrostep.ui.parts.deferred import DeferredRow
from dendrostep.ui.parts.layout import PANEL_LABELS, layout_classes, switch_html
from dendrostep.ui.parts.markup import (
    Actions,
    Button,
    Markup,
    group_html,
    list_html,
    narration_html,
    slider_html,
)
from dendrostep.ui.parts.root import Root, Setting

__all__ = [
    "PANEL_LABELS",
    "Actions",
    "Button",
    "Canvas",
    "Changes",
    "DeferredRow",
    "LiveCanvas",
    "Markup",
    "Root",
    "Setting",
    "TablePanel",
    "group_html",
    "layout_classes",
    "list_html",
    "make_changes",
    "narration_html",
    "slider_html",
    "switch_html",
]
