"""A picture as SVG, and its pens as CSS. It is quick, and needs no matplotlib."""

from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from dendrostep.html import Html, join, tag
from dendrostep.scene.pens import FONTS, PENS, THEMED, Font, Pen, on_white
from dendrostep.scene.picture import Picture, Raster, Stroke, Text, png_url
from dendrostep.wording import printable

FAMILIES = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
HALO = {"stroke": THEMED["paper"], "stroke-width": 3, "stroke-linejoin": "round"}


def picture_svg(picture: Picture, description: str) -> Html:
    """Styled by attributes and not by CSS, which drawing programs read only in part."""
    size = {"width": f"{picture.width:g}", "height": f"{picture.height:g}"}
    parts = [tag("rect", **size, fill=THEMED["paper"]), *map(_image, picture.rasters)]
    parts += [_path(stroke, **_pen_style(PENS[stroke.pen])) for stroke in picture.strokes]
    for font, group in groupby(picture.texts, lambda text: text.font):
        texts = join(map(_text, group))
        halo = FONTS[font].halo and tag("g", texts, **HALO, aria_hidden="true")
        parts.append(tag("g", halo, texts, **_font_style(FONTS[font])))
    return tag(
        "svg",
        parts,
        xmlns="http://www.w3.org/2000/svg",
        **{name: f"{float(length) * picture.zoom:g}" for name, length in size.items()},
        viewBox=f"0 0 {picture.width:g} {picture.height:g}",
        font_family=FAMILIES,
        role="img",
        aria_label=printable(description),
    )


def picture_parts(picture: Picture) -> list[Html]:
    """The elements for a page's `<svg>`, which `style_rules` styles: `.pen-{}`, `.font-{}`."""
    return [
        *map(_image, picture.rasters),
        *(_path(stroke, class_=f"pen-{stroke.pen}") for stroke in picture.strokes),
        *(_text(text, f"font-{text.font}") for text in picture.texts),
    ]


def style_rules(pen_selector: str, font_selector: str, is_placed: bool = False) -> str:
    """A CSS rule for each pen and font. The selectors have `{}` where its name goes.

    `is_placed` says that the markup itself centres and turns each text. The page sets `--ds-unit`
    to one nominal pixel, and may set the themed colours.
    """
    rules = {pen_selector.format(name): _pen_style(pen, True) for name, pen in PENS.items()}
    for name, font in FONTS.items():
        turn = f"rotate({-font.angle:g}deg)" if font.angle else "none"
        rules[font_selector.format(name)] = {
            **_font_style(font, True),
            **({} if is_placed else {"dominant-baseline": "central", "transform": turn}),
            "stroke": _colour("paper" if font.halo else None, True),
            "stroke-width": _length(3, True),
            "stroke-linejoin": "round",
            "paint-order": "stroke",
        }
    return "\n".join(
        f"{selector}{{{''.join(f'{key}:{value}!important;' for key, value in style.items())}}}"
        for selector, style in rules.items()
    )


def _pen_style(pen: Pen, in_css: bool = False) -> dict[str, object]:
    return {
        "stroke": _colour(pen.stroke, in_css),
        "stroke-width": _length(pen.width, in_css),
        "stroke-opacity": pen.stroke_opacity,
        "stroke-dasharray": " ".join(_length(dash, in_css) for dash in pen.dashes or ()) or "none",
        "stroke-linecap": "round",
        "stroke-linejoin": "round",
        "fill": _colour(pen.fill, in_css),
        "fill-opacity": round(pen.fill_opacity, 3),
    }


def _font_style(font: Font, in_css: bool = False) -> dict[str, object]:
    return {
        "font-size": _length(font.size, in_css),
        "font-weight": 700 if font.bold else 400,
        "text-anchor": font.align,
        "fill": _colour(font.colour, in_css),
    }


def _colour(name: str | None, in_css: bool) -> str:
    return f"var(--ds-{name}, {on_white(name)})" if in_css and name in THEMED else on_white(name)


def _length(pixels: float, in_css: bool) -> str:
    return f"calc({pixels:g} * var(--ds-unit))" if in_css else f"{pixels:g}"


def _path(stroke: Stroke, /, **attributes: Any) -> Html:
    return tag("path", **attributes, d=_path_data(stroke.xy.tobytes(), PENS[stroke.pen].dots))


@lru_cache(maxsize=256)
def _path_data(points: bytes, are_dots: bool) -> str:
    """A dot is a very short line with round ends. Most strokes last from one step to the next."""
    xy = np.frombuffer(points).reshape(-1, 2)
    lifted, place = np.isnan(xy[:, 0]), "%g %g" + "h.01" * are_dots
    forms = np.where(np.append(True, lifted[:-1]), f"M{place}", f" {place}")[~lifted]
    return "".join(forms.tolist()) % tuple(xy[~lifted].round(1).ravel().tolist())


@lru_cache(maxsize=1024)
def _text(text: Text, css_class: str = "") -> Html:
    font, place = FONTS[text.font], f"translate({text.x:.1f} {text.y:.1f})"
    place += f" rotate({-font.angle:g})" if font.angle else ""
    place += f" scale({text.zoom:.3f})" if text.zoom != 1 else ""
    drop = f"{0.35 * font.size:.1f}"
    return tag("text", printable(text.text), class_=css_class, y=drop, transform=place)


def _image(raster: Raster) -> Html:
    box, url = raster.box, png_url(raster.levels.tobytes(), raster.levels.shape[1])
    place = {"x": box.left, "y": box.top, "width": box.width, "height": box.height}
    look = {"preserveAspectRatio": "none", "style": "image-rendering:pixelated"}
    return tag("image", **{name: f"{size:g}" for name, size in place.items()}, **look, href=url)
