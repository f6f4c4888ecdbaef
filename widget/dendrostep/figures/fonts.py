"""Fonts for text in any script, from among those that the machine has.

Draw a user's text as `ax.text(x, y, drawable(text), **plain_text(text))`.
"""

from contextlib import suppress
from functools import cache
from typing import Any

from matplotlib import font_manager

BASE_FAMILY = "DejaVu Sans"
"""It comes with matplotlib."""
MISSING = "□"


def plain_text(*texts: object) -> dict[str, Any]:
    """Text properties under which these texts print as they are, dollar signs and all."""
    letters = sorted({letter for text in texts for letter in str(text)})
    families = dict.fromkeys([BASE_FAMILY, *filter(None, map(_family_with, letters))])
    return {"parse_math": False, "usetex": False, "fontfamily": list(families)}


def drawable(text: object) -> str:
    """The text, with a box for each letter that no font has. matplotlib would warn of each."""
    return "".join(letter if _family_with(letter) else MISSING for letter in str(text))


@cache
def _family_with(letter: str) -> str | None:
    if letter == "\n" or ord(letter) in _letters_of(BASE_FAMILY):
        return BASE_FAMILY
    return next((name for name in _other_families() if ord(letter) in _letters_of(name)), None)


@cache
def _letters_of(family: str) -> frozenset[int]:
    properties = font_manager.FontProperties(family=[family])
    try:
        font = font_manager.get_font(font_manager.findfont(properties, fallback_to_default=False))
    except (OSError, RuntimeError, ValueError):
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())


@cache
def _other_families() -> list[str]:
    """The upright families of normal weight, with plain sans-serif ones first."""
    manager = font_manager.fontManager
    # matplotlib's list is cached on disk, so it lacks any font that was installed since.
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(path)
    names = {
        font.name
        for font in manager.ttflist
        if font.style == "normal"
        and font.weight in (400, "normal")
        # These have a placeholder for every letter, or symbols in the place of letters.
        and not font.name.replace(" ", "").startswith((".", "LastResort", "cm", "STIX"))
    }
    return sorted(names, key=lambda name: ("Sans" not in name, "Mono" in name, name))
