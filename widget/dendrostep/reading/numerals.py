"""Numbers as people write them: 1,234.5, 1.234,5, $12, (40), 7 kg."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats

BLANKS = {"", "na", "n/a", "n.a.", "#n/a", "nan", "<na>", "null", "none", "missing", "unknown"}
BLANKS |= {"-", "--", "–", "—", "−", "?", ".", "..", "...", "…", "·", "*"}
CURRENCY = r"(?:US|[ACR])?\$|[€£¥₹₩₽₺]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|SEK|PLN|kr\.?|zł|Kč|Rs\.?"
UNIT = (
    rf"{CURRENCY}|%|°[CF]?|[kcmµn]?m[²³23]?|[kmµ]?g|m?[lL]|lbs?|oz|in|ft|mi|m?s|secs?|min|h|hrs?"
    r"|hours?|days?|weeks?|months?|years?|yrs?|km/h|mph|m/s|kcal|k?Wh?|[kKMGT]B|pcs|pts"
)
NUMERAL = re.compile(
    rf"(?P<sign>[-+(]?)(?: ?(?P<before>{CURRENCY}) ?)?(?P<inner_sign>[-(]?)"
    r"(?P<digits>\d(?:[\d.,' ]*[\d.])?|[.,]\d+)(?P<exponent>[eE][-+]?\d+)?"
    rf"(?P<close>\)?)(?: ?(?P<after>{UNIT}))?(?P<end>[-)]?)"
)
# The digits that each decimal mark allows. Groups of two are India's: 12,34,567.
DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
TO_PYTHON = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
TYPOGRAPHY = str.maketrans("−–－’．，％\u00a0\u202f\u2009", "---'.,%   ", "\u200b\ufeff")
NOT_PLAIN = {mark: str.maketrans("", "", f"0123456789eE+- \n{mark}") for mark in ".,"}
FRAGILE = re.compile(r"\n(?:0\d+|\d{16,})\n")
# Most cells are like this, and need no closer look. Three decimals could be thousands.
ORDINARY = re.compile(r"-?[0-9]+(?:([.,])(?![0-9]{3}$)[0-9]+)?")
BATCH = 2000


class Numeral(NamedTuple):
    sign: str
    digits: str
    exponent: str
    unit: str

    @property
    def marks(self) -> str:
        """The decimal marks with which it makes sense."""
        return "".join(mark for mark, digits in DIGITS.items() if digits.fullmatch(self.digits))

    def value(self, mark: str) -> float:
        if not DIGITS[mark].fullmatch(self.digits):
            return np.nan
        return float(self.sign + self.digits.translate(TO_PYTHON[mark]) + self.exponent)


def _numeral(text: str) -> Numeral | None:
    found = NUMERAL.fullmatch(text.translate(TYPOGRAPHY).strip().removeprefix("'"))
    if not found:
        return None
    signs = found["sign"] + found["inner_sign"] + found["close"] + found["end"]
    if signs not in ("", "+", "-", "()"):
        return None
    sign = "-" if signs in ("-", "()") else ""
    unit = found["before"] or found["after"] or ""
    return Numeral(sign, found["digits"], found["exponent"] or "", unit)


def is_blank(cell: Any) -> bool:
    """Whether a cell is empty, or holds one of the usual ways to say so."""
    if isinstance(cell, str):
        return cell.strip().lower() in BLANKS
    return pd.isna(cell) is True


def is_number(cell: Any) -> bool:
    if isinstance(cell, str):
        if ORDINARY.fullmatch(cell):
            return True
        numeral = _numeral(cell)
        return numeral is not None and numeral.marks != ""
    return isinstance(cell, Real | Decimal) and not isinstance(cell, bool) and not is_blank(cell)


def is_word(cell: Any) -> bool:
    return not is_blank(cell) and not is_number(cell)


def has_fragile_digits(cells: Any) -> bool:
    """Whether a float would lose some of a cell's digits: those of 007, or of a card's number."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "iuf":
        return False
    texts = [cell for cell in cells if isinstance(cell, str)]
    return bool(FRAGILE.search("\n".join(["", *texts, ""])))


def decimal_marks(cells: Iterable[Any]) -> Counter[str]:
    """How many cells can only be read with a decimal point, and how many only with a comma."""
    votes = Counter[str]()
    for cell in cells:
        if not isinstance(cell, str) or ("." not in cell and "," not in cell):
            continue
        if ordinary := ORDINARY.fullmatch(cell):
            votes[ordinary[1]] += 1
        elif numeral := _numeral(cell):
            marks = numeral.marks
            if len(marks) == 1:
                votes[marks] += 1
            elif marks and numeral.unit in ("$", "£"):
                votes["."] += 1
    return votes


def reads_two_ways(cell: Any) -> bool:
    """Whether a cell is like 1,234: a little over one, or a little over a thousand."""
    if not isinstance(cell, str) or ("." not in cell and "," not in cell):
        return False
    numeral = _numeral(cell)
    return numeral is not None and len(numeral.marks) == 2


def _plain(cells: Any, mark: str) -> Floats | None:
    """The quick way, for cells that all hold text such as -12.5."""
    with suppress(TypeError, ValueError):
        text = "\n".join(cells)
        if not text.translate(NOT_PLAIN[mark]):
            pieces = cells if mark == "." else text.replace(",", ".").split("\n")
            if len(pieces) == len(cells):
                return np.array([piece or "nan" for piece in pieces], dtype=float)
    return None


def to_numbers(cells: Any, mark: str = ".") -> Floats:
    """Each cell's value. NaN if it has none, or is in another unit than most of the cells."""
    values = np.full(len(cells), np.nan)
    units: dict[str, list[int]] = {}
    for start in range(0, len(cells), BATCH):
        batch = cells[start : start + BATCH]
        if (plain := _plain(batch, mark)) is not None:
            values[start : start + BATCH] = plain
            continue
        for row, cell in enumerate(batch, start):
            if not isinstance(cell, str):
                values[row] = _as_float(cell) if is_number(cell) else np.nan
            elif numeral := _numeral(cell):
                values[row] = numeral.value(mark)
                if numeral.unit:
                    units.setdefault(numeral.unit.removesuffix("s") or "s", []).append(row)
    if units:
        _keep_one_unit(values, units)
    return values


def _as_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return np.inf


def _keep_one_unit(values: Floats, units: dict[str, list[int]]) -> None:
    bare = ~np.isnan(values) & (values != 0)
    for rows in units.values():
        bare[rows] = False
    usual = max(units, key=lambda unit: len(units[unit]))
    is_usual = len(units[usual]) > bare.sum() or re.fullmatch(CURRENCY, usual)
    for unit, rows in units.items():
        if unit != usual or not is_usual:
            values[rows] = np.nan
    if usual == "%" and is_usual:
        values[bare] = np.nan  # 0.5 among percentages may be a half, or half of one per cent
