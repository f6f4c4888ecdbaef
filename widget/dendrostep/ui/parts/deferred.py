"""Widgets that reach the browser only once they are drawn.

A widget is sent as soon as it is made, and each change after that is another message. The first
drawing would take twenty of them, which is a fifth of the time to the first paint.
"""

import ipywidgets
import traitlets


def no_layout() -> traitlets.Any:
    """A `layout` trait that starts as None. A `Layout` is one more model to wait for."""
    return traitlets.Any(None).tag(sync=True, **ipywidgets.widget_serialization)


class Deferred(ipywidgets.Widget):
    """A mixin. The widget is sent when its id is first asked for, as when its parent is sent."""

    is_sent = False

    def open(self) -> None:
        if self.is_sent:
            super().open()

    def release(self) -> None:
        if not self.is_sent:
            self.is_sent = True
            self.open()

    @property
    def model_id(self) -> str:
        self.release()
        return str(super().model_id)
