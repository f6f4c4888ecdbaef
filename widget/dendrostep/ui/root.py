"""What the outermost box of every dendrostep widget does."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets
import traitlets

from dendrostep.scene.scene import Scene
from dendrostep.ui.canvas import PEN_RULES


class Setting(traitlets.TraitType):  # type: ignore[type-arg]  # not generic in 5.7
    """A trait whose validator sees every value. `traitlets.Any` lets None go past it."""


def styles() -> ipywidgets.HTML:
    sheet = files("dendrostep.ui").joinpath("style.css").read_text("utf-8")
    return styled(ipywidgets.HTML(f"<style>{sheet}{PEN_RULES}</style>"), "styles")


def styled(widget: Any, *names: str) -> Any:
    widget._dom_classes = (*widget._dom_classes, *(f"dendrostep-{name}" for name in names))
    return widget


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


class Root(ipywidgets.VBox):
    _scene: Scene

    def _still_scene(self) -> Scene:
        """What is on show, for a picture that cannot be clicked."""
        return self._scene

    def _narrated(self) -> str:
        """Markup in which the words stay text. Page-wide MathJax skips these classes."""
        lines = "".join(
            f'<p class="dendrostep-{name}">{escape(text)}</p>'
            for name, text in self._scene.narration._asdict().items()
        )
        return f'<div class="tex2jax_ignore mathjax_ignore" role="status">{lines}</div>'

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """With a picture, for sites that show notebooks but run no widgets."""
        from dendrostep.figures.export import SCREEN_DPI, still

        picture = still(self._still_scene(), dpi=SCREEN_DPI)
        return {**super()._repr_mimebundle_(**options), "image/png": picture}

    def close(self) -> None:
        """Free this widget and all that it made. A box's own `close` leaves its children alive."""
        if self.comm is not None:
            parts = dict.fromkeys(_parts(self))
            super().close()
            for part in parts:
                part.close()
