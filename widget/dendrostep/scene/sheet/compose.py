"""Panels side by side, over their narration, as one picture."""

from collections.abc import Iterable, Sequence

import pandas as pd

from dendrostep.scene.lettering import wrapped
from dendrostep.scene.picture import Picture
from dendrostep.scene.scene import Scene
from dendrostep.scene.sheet.agreement import agreement_picture

MARGIN = 10
LINE_HEIGHT = 18
MOST_IN_A_ROW = 5
LEAST_LINE = 300


def sheet_of(scene: Scene, panel: str | None = None) -> Picture:
    """All of a scene, or one panel with no narration. It is as tall as its words need."""
    if panel is not None:
        return side_by_side([scene.panels[panel]])
    sheet = side_by_side(list(scene.panels.values()))
    write_under(sheet, zip(["title", "before", "now"], scene.narration, strict=True), sheet.width)
    return sheet


def comparison_sheet(scene: Scene, scores: pd.DataFrame) -> Picture:
    """The methods' columns, with the table of their agreement beside the narration or under it."""
    sheet = side_by_side(list(scene.panels.values()))
    table = agreement_picture(scores) if len(scores) > 1 else Picture(0, 0)
    top, left = sheet.height, sheet.width - MARGIN - table.width
    is_beside = left >= LEAST_LINE
    # The verdict comes before the small print, and is the one to stand out.
    lines = zip(["title", "now", "before"], scene.narration, strict=True)
    write_under(sheet, lines, left if is_beside else sheet.width)
    if not is_beside:
        top, left = sheet.height, MARGIN
    sheet.paste(table, left, top)
    sheet.width = max(sheet.width, left + table.width + MARGIN)
    sheet.height = max(sheet.height, top + table.height + MARGIN)
    return sheet


def side_by_side(pictures: Sequence[Picture]) -> Picture:
    sheet = Picture(0, MARGIN)
    for first in range(0, len(pictures), MOST_IN_A_ROW):
        row, left = pictures[first : first + MOST_IN_A_ROW], float(MARGIN)
        for picture in row:
            sheet.paste(picture, left, sheet.height)
            left += picture.width + MARGIN
        sheet.width = max(sheet.width, left)
        sheet.height += max(picture.height for picture in row) + MARGIN
    return sheet


def write_under(sheet: Picture, narration: Iterable[tuple[str, str]], right: float) -> None:
    """Lengthen a sheet by some texts, each in its font, in lines that end before `right`."""
    for font, words in narration:
        for line in wrapped(words, font, right - 2 * MARGIN - 8):
            sheet.write(font, MARGIN + 4, sheet.height + 5, line)
            sheet.height += LINE_HEIGHT
    sheet.height += 4
