"""A picture as SVG. It is quick, and needs no matplotlib."""

import re
from base64 import b64encode
from html import escape
from io import BytesIO
from itertools import groupby

import numpy as np

from dendrostep.scene.css import font_attributes, pen_attributes
from dendrostep.scene.pens import FONTS, PENS, THEMED
from dendrostep.scene.picture import Picture, Raster, Stroke, Text
from dendrostep.scene.scene import Scene
from dendrostep.scene.sheet import sheet_of

FAMILIES = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def scene_svg(scene: Scene) -> str:
    """A scene's panels over its narration, as an SVG file on white."""
    return picture_svg(sheet_of(scene), " ".join(filter(None, scene.narration)))


def picture_svg(picture: Picture, description: str) -> str:
    """Styled by attributes and not by CSS, which drawing programs read only in part."""
    parts = [image_element(raster) for raster in picture.rasters]
    parts += [path_element(each, _listed(pen_attributes(each.pen))) for each in picture.strokes]
    for font, group in groupby(picture.texts, lambda text: text.font):
        texts = "".join(text_element(text) for text in group)
        if FONTS[font].halo:
            halo = f'stroke="{THEMED["paper"]}" stroke-width="3" stroke-linejoin="round"'
            texts = f'<g {halo} aria-hidden="true">{texts}</g>{texts}'
        parts.append(f"<g {_listed(font_attributes(font))}>{texts}</g>")
    width, height = f"{picture.width:g}", f"{picture.height:g}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FAMILIES}" role="img" '
        f'aria-label="{_as_text(description)}">'
        f'<rect width="{width}" height="{height}" fill="{THEMED["paper"]}"/>{"".join(parts)}</svg>'
    )


def _listed(attributes: dict[str, object]) -> str:
    return " ".join(f'{name}="{value}"' for name, value in attributes.items())


def _as_text(words: str) -> str:
    return escape(NOT_IN_XML.sub("\ufffd", words))


def path_element(stroke: Stroke, style: str) -> str:
    """A dot is a very short line with round ends."""
    lifted = np.isnan(stroke.xy[:, 0])
    verbs = np.where(np.roll(lifted, 1), "M", " ")[~lifted].tolist()
    end = "h.01" if PENS[stroke.pen].dots else ""
    points = stroke.xy[~lifted].round(1).tolist()
    path = "".join(f"{verb}{x:g} {y:g}{end}" for verb, (x, y) in zip(verbs, points, strict=True))
    return f"<path {style} d='{path}'/>"


def text_element(text: Text, style: str = "") -> str:
    font, place = FONTS[text.font], f"{text.x:.1f} {text.y:.1f}"
    turn = f" rotate({-font.angle:g})" if font.angle else ""
    return (
        f"<text {style} y='{0.35 * font.size:.1f}' transform='translate({place}){turn}'>"
        f"{_as_text(text.text)}</text>"
    )


def image_element(raster: Raster) -> str:
    from PIL import Image

    box, file = raster.box, BytesIO()
    Image.fromarray(raster.rgba).save(file, "PNG", compress_level=3)
    return (
        f"<image x='{box.left:g}' y='{box.top:g}' width='{box.width:g}' height='{box.height:g}' "
        "preserveAspectRatio='none' style='image-rendering:pixelated' "
        f"href='data:image/png;base64,{b64encode(file.getvalue()).decode()}'/>"
    )
