"""Scenes for paper and slides: a whole scene as one picture, and the scenes of a slide show."""

from dendrostep.scene.sheet.compose import sheet_of
from dendrostep.scene.sheet.slides import slides_of

__all__ = ["sheet_of", "slides_of"]
