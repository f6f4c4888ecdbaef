"""Figures that are sized to their text, and users' text on them."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from io import BytesIO
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from dendrostep.figures.fonts import drawable, plain_text
from dendrostep.scene.pens import THEMED
from dendrostep.tree import shorten

POINTS = 72
"""In an inch. All lengths here are in inches, and font sizes in points."""
LONGEST_TEXT = 200
TITLE_SIZE, TEXT_SIZE, SMALL_SIZE = 11, 9, 7
MOST_MEASURED = 12
MUTED = THEMED["muted"]
DPI = 200
# Text stays text in a file, and a user's own settings change nothing.
SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "dendrostep", "pdf.fonttype": 42}
UNDATED: dict[str, Any] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}

_is_for_a_file = ContextVar("is_for_a_file", default=False)


class PaperFigure(Figure):
    """A figure that a notebook shows once, whether or not it is the value of its cell."""

    def _repr_html_(self) -> Any:
        # The notebook is showing this value, and would show every open figure again at the end.
        if "inline" in matplotlib.get_backend():
            import matplotlib.pyplot as plt

            plt.close(self)
        return super()._repr_html_()


def new_figure(width: float, height: float, layout: str = "none") -> Figure:
    """One that is only to be saved stays out of pyplot, which would keep it and show it."""
    if _is_for_a_file.get():
        return Figure((width, height), layout=layout)  # type: ignore[arg-type]
    import matplotlib.pyplot as plt

    return plt.figure(figsize=(width, height), layout=layout, FigureClass=PaperFigure)


def file_bytes(draw: Callable[[], Any], suffix: str) -> bytes:
    """The figure that `draw` makes, as a ".png", ".svg" or ".pdf" file. It is not shown."""
    file, token = BytesIO(), _is_for_a_file.set(True)
    try:
        with matplotlib.style.context(["default", SETTINGS]):
            draw().figure.savefig(file, format=suffix[1:], dpi=DPI, metadata=UNDATED.get(suffix))
    finally:
        _is_for_a_file.reset(token)
    return file.getvalue()


def axes_at(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Axes at a place that is measured from the figure's top left corner."""
    across, up = figure.get_size_inches()
    return figure.add_axes((left / across, 1 - (top + height) / up, width / across, height / up))


def one_line(text: object, longest: int = LONGEST_TEXT) -> str:
    """A user's text as a figure can draw it."""
    return drawable(shorten(str(text), longest))


def lettered(text: object, size: float = TEXT_SIZE) -> tuple[str, dict[str, Any]]:
    """A text and its font, as the first two arguments of `set_title` and its like."""
    return drawable(text), {"fontsize": size, **plain_text(text)}


def widest(texts: Iterable[str], size: float) -> float:
    """The width of the widest text, which is taken to be among those with the most bytes."""
    longest = sorted(set(texts), key=lambda text: (len(text.encode()), text))[-MOST_MEASURED:]
    font = FontProperties(family=plain_text(*longest)["fontfamily"], size=size)
    widths = [text_to_path.get_text_width_height_descent(text, font, False)[0] for text in longest]
    return 1.06 * max(widths, default=0.0) / POINTS


def name_ticks(axis: Axis, names: Sequence[str], size: float, rotation: float = 0) -> None:
    """Write names, from `one_line`, at 0, 1, 2 and so on."""
    axis.set_ticks(range(len(names)), names, fontsize=size, rotation=rotation, **plain_text(*names))
    axis.set_tick_params(length=0)
    axis.grid(False)


def row_pitch(rows: int) -> tuple[float, float]:
    """The height of a named row and its font size: more rows are set closer."""
    return (0.28, 10) if rows <= 12 else (0.19, 9) if rows <= 40 else (0.135, 7.5)


def keep_spines(ax: Axes, *sides: str) -> None:
    """Leave only these sides of the frame, in grey."""
    for side, spine in ax.spines.items():
        spine.set(visible=side in sides, color=MUTED)
    ax.tick_params(color=MUTED, labelsize=TEXT_SIZE)
    ax.grid(False)
