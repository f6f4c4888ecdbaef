"""A whole scene as one picture, for a notebook or a slide."""

from dendrostep.scene.sheet.agreement import score_text
from dendrostep.scene.sheet.compose import (
    comparison_sheet,
    sheet_of,
    slide_layout,
    slide_of,
    slide_room,
)

__all__ = ["comparison_sheet", "score_text", "sheet_of", "slide_layout", "slide_of", "slide_room"]
