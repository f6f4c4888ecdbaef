"""A picture as SVG. It is quick, and needs no matplotlib."""

from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from dendrostep.html import Html, join, tag
from dendrostep.scene.css import font_attributes, pen_attributes
from dendrostep.scene.pens import FONTS, PENS, THEMED
from dendrostep.scene.picture import Picture, Raster, Stroke, Text
from dendrostep.scene.raster import png_url
from dendrostep.scene.scene import Scene
from dendrostep.scene.sheet import sheet_of
from dendrostep.wording import printable

FAMILIES = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
HALO = {"stroke": THEMED["paper"], "stroke-width": 3, "stroke-linejoin": "round"}


def scene_svg(scene: Scene) -> Html:
    """A scene's panels over its narration, as an SVG file on white."""
    return picture_svg(sheet_of(scene), " ".join(filter(None, scene.narration)))


def picture_svg(picture: Picture, description: str) -> Html:
    """Styled by attributes and not by CSS, which drawing programs read only in part."""
    size = {"width": f"{picture.width:g}", "height": f"{picture.height:g}"}
    parts = [tag("rect", **size, fill=THEMED["paper"]), *map(_image, picture.rasters)]
    parts += [_path(stroke, **pen_attributes(stroke.pen)) for stroke in picture.strokes]
    for font, group in groupby(picture.texts, lambda text: text.font):
        texts = join(map(_text, group))
        halo = FONTS[font].halo and tag("g", texts, **HALO, aria_hidden="true")
        parts.append(tag("g", halo, texts, **font_attributes(font)))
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
    """The elements for a page's `<svg>`, which `css.style_rules` styles: `.pen-{}`, `.font-{}`."""
    return [
        *map(_image, picture.rasters),
        *(_path(stroke, class_=f"pen-{stroke.pen}") for stroke in picture.strokes),
        *(_text(text, f"font-{text.font}") for text in picture.texts),
    ]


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
