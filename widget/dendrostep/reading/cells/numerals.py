"""Numbers as people write them, such as 1.234,5 or (40) or £1.2m: one cell, and whole columns."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple
from unicodedata import category

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats

# These cannot be a category, as "none" or "unknown" can.
GAPS = {"", "na", "n/a", "n.a.", "#n/a", "nan", "<na>", "null", "?"}
BLANKS = GAPS | {"none", "missing", "unknown", "--", "..", "...", *"-–—−.…·*:"}
CURRENCY = (
    r"(?:US|NZ|HK|[ACRS])?\$|[£¥฿₠-₿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK"
    r"|HUF|BRL|MXN|ZAR|kr\.?|zł|Kč|Rs\.?"
)
UNIT = (
    rf"{CURRENCY}|%|‰|°[CF]?|[kcmµn]?m[²³23]?|[kmµ]?g|m?[lL]|lbs?|oz|in|ft|mi|m?s|secs?|min|h|hrs?"
    r"|hours?|days?|weeks?|months?|years?|yrs?|km/h|mph|m/s|kcal|k?Wh?|[kKMGT]B|pcs|pts"
)
MULTIPLES = dict.fromkeys(["k", "K"], 3) | dict.fromkeys(["M", "mn", "million"], 6)
MULTIPLES |= dict.fromkeys(["B", "bn", "billion"], 9) | {"lakh": 5, "crore": 7, "tn": 12}
AFTER_CURRENCY = MULTIPLES | {"m": 6, "b": 9}
NUMERAL = re.compile(  # Ł is a £ in a wrongly guessed encoding
    rf"(?P<rough>[<>≤≥~≈Ł]=? ?)?(?P<sign>[-+(]?)(?: ?(?P<before>{CURRENCY}) ?)?"
    r"(?P<inner>[-(]?)(?P<digits>\d(?:[\d.,' ]*\d)?(?:\.(?! ))?|[.,]\d+)(?P<exponent>[eE][-+]?\d+)?"
    rf"(?(before)(?: ?(?P<multiple>{'|'.join(AFTER_CURRENCY)})\b)?)(?P<close>\)?)"
    rf"(?: ?(?P<after>{UNIT})| ?(?P<word>[^\W\d_](?:[^\W\d_]|/)*\.?))?(?P<end>[-)]?)"
    r"(?P<note> ?(?:[*†+]+|± ?[\d.,]+|\([^()]+\)|(?:\[\w+\])+))?"
)
# The digits that each decimal mark allows. Groups of two are India's: 12,34,567.
DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
TO_PYTHON = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
TYPOGRAPHY = str.maketrans("−–－’．，％\u00a0\u202f\u2009", "---'.,%   ", "\u200b\ufeff")
NO_CENTS = re.compile(r"(?<=\d)[.,]--?(?!\w)")  # as in the price 12.-, which is not negative
ORDINARY = r"-?(?:[0-9]*[{}])?[0-9]+(?:[eE][-+]?[0-9]+)?"
IS_ORDINARY = re.compile(ORDINARY.format(".,")).fullmatch
FITS_BOTH_MARKS = re.compile(r"[^.,]*|-?[1-9]\d{0,2}[.,]\d{3}").fullmatch


class Numeral(NamedTuple):
    readings: dict[str, float]
    """Its value under each decimal mark that it can have."""
    unit: str
    """One of `UNIT`, or nothing."""
    word: str
    """Any other word after it."""
    is_odd: bool
    """Whether there is more to it than a number and its unit: <5, 2.5 p, 74 bhp, 1.2 ± 0.1."""


@lru_cache(maxsize=10_000)
def numeral(text: str) -> Numeral | None:
    """
    >>> numeral("£1.2m").readings, numeral("(1.234)").readings, numeral("1. White")
    ({'.': 1200000.0}, {'.': -1.234, ',': -1234.0}, None)
    """
    text = NO_CENTS.sub("", text.translate(TYPOGRAPHY).strip().removeprefix("'"))
    if len(text) > 400 or not (found := NUMERAL.fullmatch(text)):
        return None
    part = found.groupdict("")
    signs = part["sign"] + part["inner"] + part["close"] + part["end"]
    unit, word = part["before"] or part["after"], part["word"]
    marks = [mark for mark in ".," if DIGITS[mark].fullmatch(part["digits"])]
    if part["exponent"] and (mark := part["digits"].strip("0123456789")) in marks:
        marks = [mark]  # such digits are never grouped
    if not marks or signs not in ("", "+", "-", "()"):
        return None
    sign = -1 if signs in ("-", "()") else 1
    readings = {mark: sign * _magnitude(part, mark) for mark in marks}
    if len(set(readings.values())) > 1 and unit in ("$", "£"):
        del readings[","]
    singular = re.sub(r"(?<=..)s$", "", unit)
    return Numeral(readings, singular, word, bool(word + part["rough"] + part["note"]))


def _magnitude(part: dict[str, str], mark: str) -> float:
    power = AFTER_CURRENCY.get(part["multiple"], MULTIPLES.get(part["word"], 0))
    return float(part["digits"].translate(TO_PYTHON[mark]) + (part["exponent"] or f"e{power}"))


def is_blank(cell: Any) -> bool:
    """Whether a cell is empty, or holds one of the usual ways to say so."""
    return cell.strip().lower() in BLANKS if isinstance(cell, str) else pd.isna(cell) is True


def is_gap(cell: Any) -> bool:
    """Among numbers, any cell of mere punctuation is blank too."""
    return is_blank(cell) or (isinstance(cell, str) and all(category(c)[0] in "PZ" for c in cell))


def is_number(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(IS_ORDINARY(cell) or ((found := numeral(cell)) and not found.is_odd))
    return isinstance(cell, Real | Decimal) and not isinstance(cell, bool) and not is_blank(cell)


def is_word(cell: Any) -> bool:
    return not is_blank(cell) and not is_number(cell)


class Numbers(NamedTuple):
    values: Floats
    """NaN for a gap, and for an odd cell."""
    odd: dict[int, float]
    """The odd cells by row, each with the number that stands in it, or NaN."""
    units: set[str]
    two_ways: str | None
    """A cell like 1.200, if nothing tells which decimal mark the column has."""


def numbers_in(
    columns: Sequence[list[Any]], decimal: str | None = None, separator: str | None = None
) -> tuple[list[Numbers], str]:
    """Each column's numbers, and the decimal mark. A mark that one column shows goes for all."""
    shown = [[] if decimal else _marks_shown(cells) for cells in columns]
    if len(marks := set[str]().union(*shown)) == 1:
        decimal = marks.pop()
    found, usual = [], ",." if separator == ";" else ".,"
    for cells, own in zip(columns, shown, strict=True):
        two_ways = None if decimal or own else _two_ways(joined(cells), separator)
        found.append(Numbers(*_column(cells, decimal or max(usual, key=own.count)), two_ways))
    return found, decimal or usual[0]


def joined(cells: list[Any]) -> str:
    """A column's texts, a line each. One search of this is far quicker than one of each cell."""
    try:
        return "\n".join(cells)
    except TypeError:
        return "\n".join(cell for cell in cells if isinstance(cell, str))


def _marks_shown(cells: list[Any]) -> list[str]:
    """The decimal marks of the first few numbers that can have only one."""
    texts = cells if any(re.search("[.,]", joined(part)) for part in (cells[:9], cells)) else []
    found = (numeral(text) for text in texts if isinstance(text, str) and not FITS_BOTH_MARKS(text))
    return [*islice((min(n.readings) for n in found if n and len(n.readings) == 1), 3)]


def _two_ways(text: str, separator: str | None) -> str | None:
    """A cell to ask about, in a column whose marks all read two ways.

    Semicolons go with decimal commas and other separators with points, unless the column reads
    like 950 and 12.500, which no program writes for decimals.
    """
    marked = re.findall(r"-?\d+[.,]\d{3}\b", text) if "." in text or "," in text else []
    if not marked or (separator == "," and "," in marked[0]):
        return None
    whole = max(map(len, re.findall(r"(?m)^-?[1-9]\d*(?=[^\d\n]*$)", text)), default=0)
    is_round = np.char.endswith(marked, "0")
    is_usual = ("," in marked[0]) == (separator == ";") and whole < (1 if is_round.any() else 3)
    return None if is_usual and (separator == "," or not is_round.all()) else marked[0]


def plain_numbers(cells: Any, mark: str = ".") -> Floats:
    """The values of the cells that are numbers or that `float` can read, and NaN for the rest."""
    with suppress(TypeError, ValueError):
        if not "".join(cells).encode().translate(None, f"0123456789+-eE{mark}".encode()):
            texts = cells if mark == "." else (cell.replace(",", ".") for cell in cells)
            return np.fromiter(map(float, texts), float, len(cells))
    is_plain = re.compile(ORDINARY.format(mark)).fullmatch

    def value(cell: Any) -> float:
        if isinstance(cell, str):
            return float(cell.replace(",", ".")) if is_plain(cell) else np.nan
        return float(cell) if is_number(cell) and abs(cell) < 10**308 else np.nan

    return np.fromiter(map(value, cells), float, len(cells))


def _column(cells: list[Any], mark: str) -> tuple[Floats, dict[int, float], set[str]]:
    values, odd, units = plain_numbers(cells, mark), {}, {}
    for row in np.flatnonzero(~np.isfinite(values)).tolist():
        found = numeral(cells[row]) if isinstance(cells[row], str) else None
        value = found.readings.get(mark, min(found.readings.values())) if found else np.nan
        if found and not found.is_odd and mark in found.readings and np.isfinite(value):
            values[row], units[row] = value, found.unit
        elif not is_gap(cells[row]):
            values[row], odd[row] = np.nan, value
    counts = Counter(filter(None, units.values()))
    for row in _in_other_units(values, units, counts) if counts else ():
        values[row] = odd[row] = np.nan
    return values, dict(sorted(odd.items())), set(counts)


def _in_other_units(values: Floats, units: dict[int, str], counts: Counter[str]) -> list[int]:
    """The rows whose unit is not the column's. 0.5 among percentages may be a half."""
    bare = [row for row in np.flatnonzero(np.abs(values) > 0).tolist() if not units.get(row)]
    ((usual, count),) = counts.most_common(1)
    usual = usual if count > len(bare) or re.fullmatch(CURRENCY, usual) else ""
    return [row for row, unit in units.items() if unit not in ("", usual)] + bare * (usual == "%")
