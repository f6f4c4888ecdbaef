"""The pens and fonts in SVG's terms: as CSS for the widget and the page, or as attributes.

With CSS, the page sets `--ds-unit` to one nominal pixel, and may set the themed colours.
"""

from collections.abc import Callable

from dendrostep.scene.pens import FONTS, PENS, THEMED

Style = dict[str, object]


def plain_colour(name: str | None) -> str:
    """A pen's or a font's colour on white paper."""
    return THEMED.get(name or "", name or "none")


def _themed_colour(name: str | None) -> str:
    return f"var(--ds-{name}, {THEMED[name]})" if name in THEMED else name or "none"


def _scaled_length(pixels: float) -> str:
    return f"calc({pixels:g} * var(--ds-unit))"


def pen_attributes(
    name: str,
    colour: Callable[[str | None], str] = plain_colour,
    length: Callable[[float], str] = "{:g}".format,
) -> Style:
    pen = PENS[name]
    return {
        "stroke": colour(pen.stroke),
        "stroke-width": length(pen.width),
        "stroke-opacity": pen.stroke_opacity,
        "stroke-dasharray": " ".join(map(length, pen.dashes or ())) or "none",
        "stroke-linecap": "round",
        "stroke-linejoin": "round",
        "fill": colour(pen.fill),
        "fill-opacity": round(pen.fill_opacity, 3),
    }


def font_attributes(
    name: str,
    colour: Callable[[str | None], str] = plain_colour,
    length: Callable[[float], str] = "{:g}".format,
) -> Style:
    font = FONTS[name]
    return {
        "font-size": length(font.size),
        "font-weight": 700 if font.bold else 400,
        "text-anchor": font.align,
        "fill": colour(font.colour),
    }


def _font_style(name: str, is_placed: bool) -> Style:
    font = FONTS[name]
    turn = f"rotate({-font.angle:g}deg)" if font.angle else "none"
    return {
        **font_attributes(name, _themed_colour, _scaled_length),
        **({} if is_placed else {"dominant-baseline": "central", "transform": turn}),
        "stroke": _themed_colour("paper" if font.halo else None),
        "stroke-width": _scaled_length(3),
        "stroke-linejoin": "round",
        "paint-order": "stroke",
    }


def style_rules(pen_selector: str, font_selector: str, is_placed: bool = False) -> str:
    """A rule for each pen and font. The selectors have `{}` where its name goes.

    `is_placed` says that the markup itself centres and turns each text.
    """
    rules = {
        pen_selector.format(name): pen_attributes(name, _themed_colour, _scaled_length)
        for name in PENS
    }
    rules |= {font_selector.format(name): _font_style(name, is_placed) for name in FONTS}
    return "\n".join(
        f"{selector}{{{''.join(f'{key}:{value}!important;' for key, value in style.items())}}}"
        for selector, style in rules.items()
    )
