"""What a picture holds, for the tests that read one."""

import numpy as np
from dendrostep.scene.lettering import text_width
from dendrostep.scene.pens import FONTS


def shapes(picture, pen):
    """The separate paths of the pens whose names start so."""
    return [
        path[~np.isnan(path[:, 0])]
        for stroke in picture.strokes
        if stroke.pen.startswith(pen)
        for path in np.split(stroke.xy, np.flatnonzero(np.isnan(stroke.xy[:, 0])) + 1)[:-1]
    ]


def texts(picture, font):
    return [text.text for text in picture.texts if text.font.startswith(font)]


def assert_inside(picture, slack=6):
    size = picture.width, picture.height
    for path in shapes(picture, ""):
        assert np.isfinite(path).all() and (path >= -slack).all() and (path - size <= slack).all()
    for text in picture.texts:
        font, angle = FONTS[text.font], np.radians(FONTS[text.font].angle)
        before = {"start": 0, "middle": 0.5, "end": 1}[font.align]
        reach = np.outer([-before, 1 - before], [np.cos(angle), -np.sin(angle)])
        ends = (text.x, text.y) + reach * text_width(text.text, text.font) * text.zoom
        assert (ends >= -slack).all() and (ends - size <= slack).all(), text
