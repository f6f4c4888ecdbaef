"""A picture as SVG. It is quick, and needs no matplotlib."""

from base64 import b64encode
from functools import lru_cache
from html import escape
from io import BytesIO
from itertools import groupby

import numpy as np

from dendrostep.scene.css import font_attributes, pen_attributes
from dendrostep.scene.pens import FONTS, PENS, THEMED
from dendrostep.scene.picture import Picture, Raster, Stroke, Text
from dendrostep.scene.scene import Scene
from dendrostep.scene.sheet import sheet_of
from dendrostep.wording import printable

FAMILIES = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"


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
    return escape(printable(words))


def path_element(stroke: Stroke, style: str) -> str:
    """A dot is a very short line with round ends."""
    return f"<path {style} d='{_path_data(stroke.xy.tobytes(), PENS[stroke.pen].dots)}'/>"


@lru_cache(maxsize=256)
def _path_data(points: bytes, are_dots: bool) -> str:
    """Most strokes are the same from one step to the next."""
    xy = np.frombuffer(points).reshape(-1, 2)
    lifted, place = np.isnan(xy[:, 0]), "%g %g" + "h.01" * are_dots
    forms = np.where(np.append(True, lifted[:-1]), f"M{place}", f" {place}")[~lifted]
    return "".join(forms.tolist()) % tuple(xy[~lifted].round(1).ravel().tolist())


def text_element(text: Text, style: str = "") -> str:
    font, place = FONTS[text.font], f"{text.x:.1f} {text.y:.1f}"
    turn = f" rotate({-font.angle:g})" if font.angle else ""
    return (
        f"<text {style} y='{0.35 * font.size:.1f}' transform='translate({place}){turn}'>"
        f"{_as_text(text.text)}</text>"
    )


def image_element(raster: Raster) -> str:
    box, png = raster.box, _png_text(raster.rgba.tobytes(), raster.rgba.shape[1::-1])
    return (
        f"<image x='{box.left:g}' y='{box.top:g}' width='{box.width:g}' height='{box.height:g}' "
        "preserveAspectRatio='none' style='image-rendering:pixelated' "
        f"href='data:image/png;base64,{png}'/>"
    )


@lru_cache(maxsize=1)
def _png_text(rgba: bytes, size: tuple[int, int]) -> str:
    from PIL import Image

    Image.frombytes("RGBA", size, rgba).save(file := BytesIO(), "PNG", compress_level=3)
    return b64encode(file.getvalue()).decode()
