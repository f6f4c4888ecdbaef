"""A picture on a matplotlib figure, for the formats that are not SVG."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from matplotlib import patheffects
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox
from PIL import Image, ImageColor

from dendrostep.figures.fonts import drawable, plain_text
from dendrostep.progress import advance, progress
from dendrostep.scene.pens import COLOURS, FONTS, HEAT, HIGHLIGHTER, PENS, THEMED, on_white
from dendrostep.scene.picture import HEAT_COLOURS, Picture, Stroke, Text

PRINT_DPI, SCREEN_DPI = 144, 96
LAST_PAUSE = 3000
TINTS = 17
"""How many steps from white to each colour a GIF has."""
ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def as_png(picture: Picture) -> bytes:
    file = BytesIO()
    _as_image(picture, _canvas(PRINT_DPI)).save(file, "PNG", dpi=(PRINT_DPI, PRINT_DPI))
    return file.getvalue()


def as_pdf(pages: Sequence[Picture], title: str) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages

    file = BytesIO()
    with (
        # Text stays text, and the user's own layout settings must not crop the figure.
        matplotlib.rc_context({"pdf.fonttype": 42, "savefig.bbox": None}),
        PdfPages(file, metadata={"Title": title}) as document,
        progress("Drawing the pages", len(pages)),
    ):
        for page in pages:
            document.savefig(_drawn(page, Figure()), dpi=PRINT_DPI, facecolor="auto")
            advance()
    return file.getvalue()


def as_gif(pictures: Sequence[Picture], pause: int) -> bytes:
    """Each picture shows for `pause` milliseconds, and the last for longer."""
    # With one palette, a frame holds only the pixels that changed. One canvas measures a text once.
    colours = [ImageColor.getrgb(each) for each in (*COLOURS, *THEMED.values(), HEAT, HIGHLIGHTER)]
    palette, canvas = Image.new("P", (1, 1)), _canvas(SCREEN_DPI)
    palette.putpalette(np.linspace(255, colours, TINTS).round().astype(np.uint8).tobytes())

    def drawn() -> Iterator[Image.Image]:
        for picture in pictures:
            yield _as_image(picture, canvas).quantize(palette=palette, dither=Image.Dither.NONE)
            advance()

    file, frames = BytesIO(), drawn()
    pauses = [pause] * (len(pictures) - 1) + [LAST_PAUSE] if pictures[1:] else pause
    with progress("Drawing the frames", len(pictures)):
        next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=pauses, loop=0)
    return file.getvalue()


def _canvas(dpi: int) -> Any:
    return FigureCanvasAgg(Figure(dpi=dpi))


def _as_image(picture: Picture, canvas: Any) -> Image.Image:
    _drawn(picture, canvas.figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _drawn(picture: Picture, figure: Figure) -> Figure:
    width, height, zoom = picture.width, picture.height, picture.zoom
    figure.clear()
    figure.set(facecolor=THEMED["paper"], layout_engine="none")
    # A hair over, since matplotlib rounds the number of pixels down.
    figure.set_size_inches(width * zoom / 72 + 1e-9, height * zoom / 72 + 1e-9)
    place = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + figure.transFigure
    for box, levels in picture.rasters:
        area, rgba = TransformedBbox(Bbox.from_extents(*box), place), HEAT_COLOURS[levels]
        figure.add_artist(BboxImage(area, data=rgba, interpolation="nearest", origin="upper"))
    for stroke in picture.strokes:
        _draw_stroke(figure, place, stroke, zoom)
    for text in picture.texts:
        _write(figure, place, text, zoom)
    return figure


def _draw_stroke(figure: Figure, place: Transform, stroke: Stroke, zoom: float) -> None:
    pen = PENS[stroke.pen]
    lifted = np.isnan(stroke.xy[:, 0])
    xy, codes = stroke.xy[~lifted], np.where(np.roll(lifted, 1), Path.MOVETO, Path.LINETO)[~lifted]
    if pen.dots:  # as in SVG, a very short line with round ends
        xy = (xy[:, None] + [(0, 0), (0.01, 0)]).reshape(-1, 2)
        codes = np.resize([Path.MOVETO, Path.LINETO], len(xy))
    path = Path(xy, codes)
    path.should_simplify = False
    patch = PathPatch(
        path,
        facecolor=to_rgba(on_white(pen.fill), pen.fill_opacity if pen.fill else 0),
        edgecolor=to_rgba(on_white(pen.stroke), pen.stroke_opacity if pen.stroke else 0),
        linewidth=pen.width * zoom,
        linestyle=(0, [length / pen.width for length in pen.dashes]) if pen.dashes else "solid",
        snap=None if pen.width < 3 else False,  # snapping can shorten a dot's line to nothing
        capstyle="round",
        joinstyle="round",
        transform=place,
    )
    figure.add_artist(patch)


def _write(figure: Figure, place: Transform, text: Text, zoom: float) -> None:
    font, words = FONTS[text.font], drawable(text.text)
    options = {
        "transform": place,
        "fontsize": font.size * text.zoom * zoom * 0.94,  # DejaVu runs wider than a browser's font
        "fontweight": "bold" if font.bold else "normal",
        "rotation": font.angle,
        "rotation_mode": "anchor",
        "horizontalalignment": ALIGNMENTS[font.align],
        "verticalalignment": "center_baseline",
        **plain_text(text.text),
    }
    if font.halo:
        # A separate outline underneath, as an effect would turn the text itself into curves.
        halo = [patheffects.Stroke(linewidth=3 * zoom, foreground=THEMED["paper"])]
        figure.text(text.x, text.y, words, color=THEMED["paper"], path_effects=halo, **options)
    figure.text(text.x, text.y, words, color=on_white(font.colour), **options)
