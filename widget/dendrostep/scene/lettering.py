"""Fit text into the room it has. Widths are estimates that err on the wide side."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from unicodedata import category, east_asian_width

from dendrostep.scene.pens import BADGE, FONTS
from dendrostep.scene.picture import Picture
from dendrostep.tree import State, cell_texts, shorten_apart


def _width_in_ems(letter: str) -> float:
    if category(letter) in ("Mn", "Me", "Cf"):
        return 0.0
    if east_asian_width(letter) in "WF" or letter in "MWmw@…":
        return 1.0
    if letter in " .,:;'|!()ijlftrI-":
        return 0.35
    if letter.isdigit():
        return 0.64
    return 0.72 if letter.isupper() or letter in "+#<>=" else 0.61


@lru_cache(maxsize=8192)
def text_width(text: str, font: str) -> float:
    return sum(map(_width_in_ems, text)) * FONTS[font].size * (1.1 if FONTS[font].bold else 1.0)


def fitted(text: str, font: str, room: float) -> str:
    """The text, with as little left out as makes it fit."""
    return fitted_apart([text], font, room)[0]


def fitted_apart(texts: Sequence[str], font: str, room: float) -> list[str]:
    """The texts, shortened until all fit, in such a way that those which differed still do."""
    return _fitted_apart(tuple(texts), font, room)


@lru_cache(maxsize=256)
def _fitted_apart(texts: tuple[str, ...], font: str, room: float) -> list[str]:
    lines = [" ".join(text.split()) for text in texts]
    short = list(lines)
    longest = min(max(map(len, lines), default=0), int(room / FONTS[font].size * 3))
    while longest >= 3 and any(text_width(text, font) > room for text in short):
        # Each text stops shrinking once it fits, unless that leaves it the same as another.
        tighter = shorten_apart(lines, longest)
        pairs = zip(short, tighter, strict=True)
        short = [new if text_width(old, font) > room else old for old, new in pairs]
        short = short if len(set(short)) == len(set(lines)) else tighter
        longest -= 1
    return short


def first_to_fit(choices: Sequence[str], font: str, room: float) -> str:
    """Of several ways to say a thing, from the fullest down. The last is shortened if need be."""
    fitting = (words for words in choices if text_width(words, font) <= room)
    return next(fitting, None) or fitted(choices[-1], font, room)


def wrapped(text: str, font: str, room: float) -> list[str]:
    """The text in lines that fit. A word that is longer than a line is broken."""
    lines = [""]
    for word in text.split():
        fits_alone = text_width(word, font) <= room
        for place, piece in enumerate([word] if fits_alone else word):
            longer = f"{lines[-1]}{' ' * (place == 0)}{piece}".lstrip()
            if text_width(longer, font) <= room:
                lines[-1] = longer
            else:
                lines.append(piece)
    return [line for line in lines if line]


def value_text(step: State, value: float) -> str:
    """A proximity, with the digits that it has in the step's matrix."""
    return str(cell_texts(step, [value])[0])


def write_heading(picture: Picture, title: str, *subtitles: str, in_line: bool = False) -> None:
    """A title, and under or beside it the first of the subtitles that fits."""
    title = fitted(title, "title", picture.width - 8)
    picture.write("title", 4, 10, title)
    x, y = (text_width(title, "title") + 20, 11) if in_line else (4, 27)
    picture.write("subtitle", x, y, first_to_fit(subtitles, "subtitle", picture.width - x - 4))


def badge_width(words: object) -> float:
    """Round for a number of one or two digits."""
    return BADGE if len(str(words)) <= 2 else text_width(str(words), "badge") + 8


def write_badge(picture: Picture, xy: Iterable[float], words: object, colour: int) -> None:
    """A number or a name, ringed in a cluster's colour."""
    (x, y), reach = xy, max(badge_width(words) - BADGE, 0.5) / 2
    for pen in (f"badge-{colour}", "badge"):
        picture.line(pen, [(x - reach, y), (x + reach, y)])
    picture.write("badge", x, y, str(words))
