"""Scenes for paper and slides: a whole scene as one picture, and the scenes of a slide show."""

from dendrostep.scene.sheet.agreement import score_text
from dendrostep.scene.sheet.compose import (
    comparison_sheet,
    sheet_of,
    slide_layout,
    slide_of,
    slide_room,
)
from dendrostep.scene.sheet.slides import size_on_screen, slides_of

__all__ = [
    "comparison_sheet",
    "score_text",
    "sheet_of",
    "size_on_screen",
    "slide_layout",
    "slide_of",
    "slide_room",
    "slides_of",
]
