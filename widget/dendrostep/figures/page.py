"""One HTML file that steps through scenes with no kernel and no network."""

import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template

from dendrostep.figures.svg import image_element, path_element, text_element
from dendrostep.scene.css import style_rules
from dendrostep.scene.picture import Picture
from dendrostep.scene.scene import Scene

PANEL_TITLES = {"matrix": "Proximity matrix", "scatter": "Points", "dendrogram": "Dendrogram"}


def offline_page(scenes: Iterable[Scene], title: str, pause: int, panel: str | None = None) -> str:
    """Every scene's panels, or only one of them, with its narration."""
    # Most of a step is as it was in the step before, so each piece of markup is stored once.
    pieces: dict[str, int] = {}
    steps = []
    for scene in scenes:
        shown = {name: each for name, each in scene.panels.items() if panel in (None, name)}
        panels = [
            [pieces.setdefault(piece, len(pieces)) for piece in _markup(picture)]
            for picture in shown.values()
        ]
        steps.append({"panels": panels, "words": scene.narration})
    story = json.dumps({"pieces": list(pieces), "steps": steps}, separators=(",", ":"))
    template = files("dendrostep.figures").joinpath("page.html").read_text("utf-8")
    return Template(template).substitute(
        title=escape(title),
        pause=pause,
        pens=style_rules(".pen-{}", ".font-{}", is_placed=True),
        panels="\n".join(
            f'<svg class="dendrostep-{name}" viewBox="0 0 {picture.width} {picture.height}" '
            f'style="--width:{picture.width};--height:{picture.height}" '
            f'role="img" aria-label="{PANEL_TITLES[name]}"></svg>'
            for name, picture in shown.items()
        ),
        story=story.replace("<", "\\u003c"),
    )


def _markup(picture: Picture) -> list[str]:
    return [
        *map(image_element, picture.rasters),
        *(path_element(stroke, f"class='pen-{stroke.pen}'") for stroke in picture.strokes),
        *(text_element(text, f"class='font-{text.font}'") for text in picture.texts),
    ]
