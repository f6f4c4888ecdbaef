"""One HTML file that steps through scenes with no kernel and no network."""

import json
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template

from dendrostep.figures.svg import image_element, path_element, text_element
from dendrostep.scene.css import style_rules
from dendrostep.scene.picture import Picture
from dendrostep.scene.scene import Scene
from dendrostep.scene.sizes import GAP

PANEL_TITLES = {"matrix": "Proximity matrix", "scatter": "Points", "dendrogram": "Dendrogram"}
LONGEST_PLAIN = 2_000_000
"""A longer story is compressed, so that the page can still be mailed."""


def offline_page(scenes: Iterable[Scene], title: str, pause: int, panel: str | None = None) -> str:
    """Every scene's panels, or only one of them, with its narration."""
    # Most of a step is as it was in the step before, so each piece of markup is stored once.
    pieces: dict[str, int] = {}
    sizes: dict[str, tuple[float, float]] = {}
    steps = []
    for scene in scenes:
        panels = []
        for name in scene.panels if panel is None else [panel]:
            picture, (width, height) = scene.panels[name], sizes.get(name, (0, 0))
            sizes[name] = max(width, picture.width), max(height, picture.height)
            panels.append([pieces.setdefault(piece, len(pieces)) for piece in _markup(picture)])
        steps.append({"panels": panels, "words": scene.narration})
    # Panels of one height share a row.
    rows = defaultdict[float, float](float)
    for width, height in sizes.values():
        rows[height] += width + GAP
    story = json.dumps({"pieces": list(pieces), "steps": steps}, separators=(",", ":"))
    if len(story) > LONGEST_PLAIN:
        story = json.dumps({"packed": b64encode(zlib.compress(story.encode(), 4)).decode()})
    template = files("dendrostep.figures").joinpath("page.html").read_text("utf-8")
    return Template(template).substitute(
        title=escape(title),
        pause=pause,
        pens=style_rules(".pen-{}", ".font-{}", is_placed=True),
        width=max(rows.values()),
        height=sum(rows),
        panels="\n".join(
            f'<svg class="dendrostep-{name}" viewBox="0 0 {width} {height}" '
            f'style="--width:{width}" role="img" aria-label="{PANEL_TITLES[name]}"></svg>'
            for name, (width, height) in sizes.items()
        ),
        story=story.replace("<", "\\u003c"),
    )


def _markup(picture: Picture) -> list[str]:
    return [
        *map(image_element, picture.rasters),
        *(path_element(stroke, f"class='pen-{stroke.pen}'") for stroke in picture.strokes),
        *(text_element(text, f"class='font-{text.font}'") for text in picture.texts),
    ]
