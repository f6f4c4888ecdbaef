"""Numbers, lists and users' text as they read in a message or a page."""

import html
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from math import floor, log10
from typing import Any

MOST_LISTED = 8


def number(value: float, digits: int | None = None) -> str:
    """Three decimals at most for everyday sizes, or `digits` significant ones. No trailing zeros.

    >>> number(5.5), number(48.16667), number(0.000123456), number(48.16667, digits=3)
    ('5.5', '48.167', '0.000123', '48.2')
    >>> number(1.95 / 4), number(7.25, digits=2)
    ('0.488', '7.3')
    """
    if value == 0:
        return "0"
    value *= 1 + 1e-13  # a final 5 rounds up, as by hand, on whichever side of it the float lies
    magnitude = floor(log10(abs(value)))
    if not -5 <= magnitude < (digits + 3 if digits else 10):
        mantissa, exponent = f"{value:.{(digits or 4) - 1}e}".split("e")
        return f"{float(mantissa):g}e{int(exponent)}"
    digits = digits or min(max(3, magnitude + 4), 6)
    text = f"{value:.{max(0, digits - 1 - magnitude)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def sentence_list(words: Sequence[str], most: int = 6) -> str:
    """
    >>> sentence_list(["A", "B", "C"]), sentence_list(["A", "B", "C", "D"], most=3)
    ('A, B and C', 'A, B and 2 more')
    """
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def quoted(value: Any) -> str:
    """A cell or a label as a message shows it."""
    text = repr(str(value)) if isinstance(value, str) else str(value)
    return text if len(text) <= 60 else f"{text[:50]}…{text[-8:]}"


def listing(values: Any, most: int = MOST_LISTED) -> str:
    shown = ", ".join(map(quoted, values[:most]))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def did_you_mean(typed: Any, choices: Iterable[Any]) -> str:
    by_spelling = {str(choice).lower(): choice for choice in choices}
    close = get_close_matches(str(typed).lower(), by_spelling, n=1)
    return f" Did you mean {quoted(by_spelling[close[0]])}?" if close else ""


def escape(text: object) -> str:
    """Text that stays text in a page. MathJax does not look for a formula across tags."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(str(text)))
