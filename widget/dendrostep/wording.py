"""Numbers, lists and users' text as they read in a message or a page."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from math import floor, log10
from typing import Any

MOST_LISTED = 8


def number(value: float, digits: int | None = None, at_least: int = 0) -> str:
    """Three decimals at most for everyday sizes, or `digits` significant ones. No trailing zeros.

    `at_least` raises the significant digits, where those would be too few.

    >>> number(5.5), number(48.16667), number(0.000123456), number(48.16667, digits=3)
    ('5.5', '48.167', '0.000123', '48.2')
    >>> number(1.95 / 4), number(7.25, digits=2), number(0.081234, at_least=4)
    ('0.488', '7.3', '0.08123')
    """
    if value == 0:
        return "0"
    value *= 1 + 1e-13  # a final 5 rounds up, as by hand, on whichever side of it the float lies
    magnitude = floor(log10(abs(value)))
    if not -5 <= magnitude < (digits + 3 if digits else 10):
        mantissa, exponent = f"{value:.{max(digits or 4, at_least) - 1}e}".split("e")
        return f"{float(mantissa):.12g}e{int(exponent)}"
    digits = max(digits or min(max(3, magnitude + 4), 6), at_least)
    text = f"{value:.{max(0, digits - 1 - magnitude)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def sentence_list(words: Sequence[str], most: int = 6) -> str:
    """Words as a sentence lists them, with a count in place of those past `most`.

    >>> sentence_list(["A", "B", "C"]), sentence_list(["A", "B", "C", "D"], most=3)
    ('A, B and C', 'A, B and 2 more')
    """
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def counted(n: int, noun: str) -> str:
    """For example "1 item" or "2,000 items"."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def quoted(value: Any) -> str:
    """A cell or a label as a message shows it."""
    text = repr(str(value)) if isinstance(value, str) else str(value)
    return text if len(text) <= 60 else f"{text[:50]}…{text[-8:]}"


def listing(values: Any, most: int = MOST_LISTED) -> str:
    """Users' cells or labels, each quoted, with a count in place of those past `most`."""
    shown = ", ".join(map(quoted, values[:most]))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def did_you_mean(typed: Any, choices: Iterable[Any]) -> str:
    """A sentence to append that offers the nearest spelling, or nothing if none is near."""
    by_spelling = {str(choice).lower(): choice for choice in choices}
    close = get_close_matches(str(typed).lower(), by_spelling, n=1)
    return f" Did you mean {quoted(by_spelling[close[0]])}?" if close else ""


def printable(words: str) -> str:
    """Without the control characters that XML, spreadsheets and TeX refuse. Line breaks stay."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", words)
