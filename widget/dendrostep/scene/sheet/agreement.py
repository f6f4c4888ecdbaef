"""The table of how far each two methods agree, as a picture."""

import pandas as pd

from dendrostep.engine import method_name
from dendrostep.scene.lettering import fitted_apart, text_width
from dendrostep.scene.pens import SHADES
from dendrostep.scene.picture import Box, Picture

ROW = 20
LONGEST_NAME = 90


def agreement_picture(scores: pd.DataFrame) -> Picture:
    """The upper triangle, since the rest repeats it."""
    names = fitted_apart([*map(method_name, scores.index)], "row", LONGEST_NAME)
    left = max(text_width(name, "value") for name in ["Agreement", *names[:-1]]) + 8
    cell = max(text_width(name, "column") for name in ["-0.00", *names[1:]]) + 10
    picture = Picture(left + cell * (len(names) - 1), ROW * len(names))
    picture.write("value", left - 8 - text_width("Agreement", "value") / 2, ROW / 2, "Agreement")
    for column in range(1, len(names)):
        x, y = left + cell * (column - 0.5), ROW * (column + 0.5)
        picture.write("column", x, ROW / 2, names[column])
        picture.write("row", left - 8, y, names[column - 1])
        for row, score in enumerate(scores.iloc[:column, column], 1):
            box = Box(x - cell / 2, ROW * row, x + cell / 2, ROW * (row + 1))
            picture.boxes(f"shade-{round(max(score, 0) * (SHADES - 1))}", box.grown(-0.7))
            picture.write("cell", x, ROW * (row + 0.5), score_text(score))
    return picture


def score_text(score: float) -> str:
    """Only the very same clusters read as 1.00.

    >>> score_text(1), score_text(0.999), score_text(-0.001)
    ('1.00', '0.99', '0.00')
    """
    return f"{score if score == 1 else min(score, 0.99):z.2f}"
