"""Every style of line, area and text, by name. Each renderer translates these two tables."""

from typing import Literal, NamedTuple

# Okabe and Ito's colours, less the yellow and the black, which vanish on one theme or the other.
# A violet and an olive follow, which are used only where a colour would otherwise repeat.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8B5FD6", "#8F9A1B")
GREY = len(PALETTE)
"""The colour number of an item that belongs to no cluster yet."""
COLOURS = (*PALETTE, "#8A8F98")

THEMED = {"ink": "#1C1F24", "muted": "#5F6670", "paper": "#FFFFFF"}
"""Colours that follow the page's theme, with their values on white."""
HIGHLIGHTER = "#FFD21F"
HEAT = "#5B7FB5"
SHADES = 6
BADGE = 16.0
"""The width of the ring around a number."""
DOT_SIZES = {"large": 9.0, "medium": 6.5, "small": 4.5, "tiny": 3.0}


def on_white(colour: str | None) -> str:
    return THEMED.get(colour or "", colour or "none")


class Pen(NamedTuple):
    stroke: str | None = None
    width: float = 1.0
    fill: str | None = None
    fill_opacity: float = 1.0
    stroke_opacity: float = 1.0
    dashes: tuple[float, float] | None = None
    dots: bool = False
    """Whether each point is a disc, `width` across."""


class Font(NamedTuple):
    size: float
    align: Literal["start", "middle", "end"] = "middle"
    colour: str = "ink"
    bold: bool = False
    angle: float = 0.0
    """Degrees anticlockwise."""
    halo: bool = False


# Pens paint in this order, the first underneath.
PENS = {
    "backing": Pen("muted", fill="paper"),
    "grid": Pen("muted", stroke_opacity=0.16),
    "gap": Pen(fill=HEAT, fill_opacity=0.16),
    **{
        f"shade-{level}": Pen(fill=HEAT, fill_opacity=0.07 + 0.5 * level / (SHADES - 1))
        for level in range(SHADES)
    },
    "selected": Pen(HIGHLIGHTER, 1.5, HIGHLIGHTER, 0.35),
    "selected-line": Pen(HIGHLIGHTER, 8, stroke_opacity=0.6),
    **{f"hull-{i}": Pen(colour, 1.2, colour, 0.17) for i, colour in enumerate(COLOURS)},
    **{f"nest-{i}": Pen(colour, 1.2) for i, colour in enumerate(COLOURS)},
    "axis": Pen("muted", stroke_opacity=0.7),
    "plain": Pen("ink", 1.2),
    "trunk": Pen("muted", 1.6),
    **{f"link-{i}": Pen(colour, 2.2) for i, colour in enumerate(COLOURS)},
    "leader": Pen("muted", 0.7),
    "spoke": Pen("ink", 0.8, stroke_opacity=0.4),
    "next-cell": Pen(fill="ink"),
    "next": Pen("ink", 1.5, dashes=(4, 3.5)),
    "tie": Pen("ink", 2.6, dashes=(0.1, 4.6)),
    "selected-cell": Pen(HIGHLIGHTER, 3),
    "evidence": Pen("ink", 2),
    "cut": Pen("ink", 1.5),
    **{
        f"dot-{size}-{i}": Pen(colour, width, dots=True)
        for size, width in DOT_SIZES.items()
        for i, colour in reversed(list(enumerate(COLOURS)))
    },
    **{f"badge-{i}": Pen(colour, BADGE) for i, colour in enumerate(COLOURS)},
    "badge": Pen("paper", BADGE - 2.4),
    "knob": Pen("ink", 1, "ink"),
    "centre": Pen("ink", 2),
}

# None is under 11, the least that can be read on a laptop.
FONTS = {
    "title": Font(14, "start", bold=True),
    "subtitle": Font(11, "start", "muted"),
    "before": Font(13, "start", "muted"),
    "now": Font(13, "start"),
    "x-tick": Font(11, colour="muted"),
    "y-tick": Font(11, "end", "muted"),
    "x-title": Font(11, colour="muted"),
    "y-title": Font(11, colour="muted", angle=90),
    "label": Font(12, halo=True),
    "label-bold": Font(11, bold=True, halo=True),  # no wider than "label"
    "value": Font(12, bold=True, halo=True),
    "badge": Font(11),
    "note": Font(11, "start", "muted", halo=True),
    "row": Font(12, "end"),
    "row-small": Font(11, "end"),
    "column": Font(12),
    "column-small": Font(11),
    "column-slanted-small": Font(11, "start", angle=55),
    "column-upright": Font(11, "start", angle=90),
    "cell": Font(12),
    "cell-small": Font(11),
    "cell-next": Font(12, colour="paper", bold=True),
    "cell-next-small": Font(11, colour="paper", bold=True),
    "diagonal": Font(11, colour="muted"),
    "leaf": Font(12),
    "leaf-small": Font(11),
    "leaf-slanted": Font(12, "end", angle=40),
    "leaf-upright": Font(11, "end", angle=90),
}
