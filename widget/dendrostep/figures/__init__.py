"""Pictures to keep: a scene as a still, an animation or a page, and figures for a paper.

Each name loads on first use, so that importing this folder does not load matplotlib.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dendrostep.figures.export import STILLS, picture_file, save_scenes
    from dendrostep.figures.fonts import drawable, plain_text
    from dendrostep.figures.paper import figure_bytes, report_page, tanglegram
    from dendrostep.figures.svg import picture_svg, scene_svg

__all__ = [
    "STILLS",
    "drawable",
    "figure_bytes",
    "picture_file",
    "picture_svg",
    "plain_text",
    "report_page",
    "save_scenes",
    "scene_svg",
    "tanglegram",
]

_MODULES = {
    "export": ("STILLS", "picture_file", "save_scenes"),
    "fonts": ("drawable", "plain_text"),
    "paper": ("figure_bytes", "report_page", "tanglegram"),
    "svg": ("picture_svg", "scene_svg"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
