"""One number as people write it: 1,234.5, 1.234,5, $12, (40), 7 kg, £1.2m."""

import re
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

# How a cell is written, one bit each. EXACT needs no decimal mark. The two doubtful forms are
# 1.200 and 1,200. CODE has digits that a float would lose: those of 007, or of a card's number.
EMPTY, EXACT, POINT, COMMA, DOUBTFUL_POINT, DOUBTFUL_COMMA, CODE, OTHER = (1 << i for i in range(8))
# These cannot be a category, as "none" or "unknown" can.
GAPS = {"", "na", "n/a", "n.a.", "#n/a", "nan", "<na>", "null", "?"}
BLANKS = GAPS | {"none", "missing", "unknown", "--", "..", "...", *"-–—−.…·*"}
CURRENCY = (
    r"(?:US|NZ|HK|[ACRS])?\$|[£¥฿₠-₿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK"
    r"|HUF|BRL|MXN|ZAR|kr\.?|zł|Kč|Rs\.?"
)
UNIT = (
    rf"{CURRENCY}|%|‰|°[CF]?|[kcmµn]?m[²³23]?|[kmµ]?g|m?[lL]|lbs?|oz|in|ft|mi|m?s|secs?|min|h|hrs?"
    r"|hours?|days?|weeks?|months?|years?|yrs?|km/h|mph|m/s|kcal|k?Wh?|[kKMGT]B|pcs|pts"
)
# With no space, one letter may be a multiple or part of a name: 12k, 101A.
ANY_UNIT = r"(?: |(?![kA-Z]\b))[^\W\d_](?:[^\W\d_]|/)*\.?"
MULTIPLES = {"k": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9, "tn": 12}
NUMERAL = re.compile(
    rf"(?P<sign>[-+(]?)(?: ?(?P<before>{CURRENCY}) ?)?(?P<inner_sign>[-(]?)"
    r"(?P<digits>\d(?:[\d.,' ]*[\d.])?|[.,]\d+)(?P<exponent>[eE][-+]?\d+)?"
    rf"(?(before)(?: ?(?P<multiple>(?i:{'|'.join(MULTIPLES)}))\b)?)"
    rf"(?P<close>\)?)(?: ?(?P<after>{UNIT})|(?P<word>{ANY_UNIT}))?(?P<end>[-)]?)"
)
# The digits that each decimal mark allows. Groups of two are India's: 12,34,567.
DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
TO_PYTHON = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
TYPOGRAPHY = str.maketrans("−–－’．，％\u00a0\u202f\u2009", "---'.,%   ", "\u200b\ufeff")
NO_CENTS = re.compile(r"(?<=\d)[.,]--?(?!\w)")  # as in the price 12.-, which is not negative
ORDINARY = re.compile(r"-?[0-9]+([.,][0-9]+)?")


class Numeral(NamedTuple):
    value: float
    """For a doubtful form, the smaller of its two readings."""
    form: int
    unit: str
    """One that is not in `UNIT` comes after a space."""


def numeral(text: str, is_amount: bool = False) -> Numeral | None:
    """`is_amount` says that it stands among numbers, so that any word after it is a unit.

    >>> numeral("£1.2m").value, numeral("(1.234,5)").value, numeral("1.2.3")
    (1200000.0, -1234.5, None)
    """
    text = NO_CENTS.sub("", text.translate(TYPOGRAPHY).strip().removeprefix("'"))
    found = NUMERAL.fullmatch(text)
    if not found or (found["word"] and not is_amount):
        return None
    signs = found["sign"] + found["inner_sign"] + found["close"] + found["end"]
    digits, unit = found["digits"], found["before"] or found["after"] or ""
    unit += f" {found['word'].strip()}" if found["word"] else ""
    marks = [mark for mark in ".," if DIGITS[mark].fullmatch(digits)]
    if not marks or signs not in ("", "+", "-", "()"):
        return None
    mark, form = marks[0], POINT if marks[0] == "." else COMMA
    if len(marks) == 2 and "." not in digits and "," not in digits:
        form = EXACT
    elif len(marks) == 2 and unit not in ("$", "£"):
        mark, form = (".", DOUBTFUL_POINT) if "." in digits else (",", DOUBTFUL_COMMA)
        form = form >> 2 if found["exponent"] else form
    exponent = found["exponent"] or f"e{MULTIPLES.get(str(found['multiple']).lower(), 0)}"
    value = float(digits.translate(TO_PYTHON[mark]) + exponent)
    singular = unit.removesuffix("s") if len(unit) > 2 else unit
    return Numeral(-value if signs in ("-", "()") else value, form, singular)


def is_blank(cell: Any) -> bool:
    """Whether a cell is empty, or holds one of the usual ways to say so."""
    return cell.strip().lower() in BLANKS if isinstance(cell, str) else pd.isna(cell) is True


def is_number(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(ORDINARY.fullmatch(cell) or numeral(cell))
    return isinstance(cell, Real | Decimal) and not isinstance(cell, bool) and not is_blank(cell)


def is_word(cell: Any) -> bool:
    return not is_blank(cell) and not is_number(cell)
