"""What a column's cells are: numbers, yes and no, dates or text."""

import re
from collections import Counter
from collections.abc import Hashable
from datetime import date, time, timedelta
from typing import Any

import pandas as pd

from dendrostep.reading.cells import is_blank, is_number, numeral
from dendrostep.reading.columns.names import suggested_by
from dendrostep.reading.layout import Kind

SAMPLE_SIZE, LONGEST_LABEL = 300, 80
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE_TEXT = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-\d\d\b|\d\d?:\d\d"
    rf"|\d\d?[-. ]+{MONTH}[-., ]+\d\d|{MONTH}[-. ]+\d\d?(,? \d{{4}}|\d\d))",
    re.IGNORECASE,
)
NO_AMOUNTS = re.compile(rf"\d\d?(\.? ?{MONTH}|[^\W\d]+)|\d+[a-z]", re.I)  # 12 May, 4WD, 171a
# What stands in for a number: <5, 1.2k, a spreadsheet's #DIV/0!, a laboratory's n.d.
ROUGH_NUMBER = re.compile(
    r"([<>≤≥~≈]=? ?[\d.,]+|-?[\d.,]+ ?(k|\*+|± ?[\d.,]+|\([\d.,% ]+\)|(\[\w+\])+)"
    r"|\d+[.,]\d+ ?[KMB]|\d\d+[KM]|#[A-Z/0]+[!?]|n\.d\.|tbd|TBD)$"
)
FORMULA = re.compile(r"=[-+($\w…]")
TRUTH = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
TICKS = {"x", "✓", "✔", "☑"}
"""In a column of nothing else, a blank is a no."""


def sampled(n: int) -> slice:
    """A few hundred places from all along a column."""
    return slice(None, None, n // SAMPLE_SIZE + 1)


def content_of(cells: Any, header: Hashable, position: int) -> Kind:
    """What a column's cells are. Half of them make it numbers, so a typo cannot make it text."""
    filled = [cell for cell in cells[sampled(len(cells))] if not is_blank(cell)]
    if len(filled) < min(len(cells), 20):
        filled = [cell for cell in cells if not is_blank(cell)][:SAMPLE_SIZE]
    if not filled:
        return Kind.EMPTY
    texts = [cell.strip() for cell in filled if isinstance(cell, str)]
    numbers = sum(is_number(cell) or isinstance(cell, complex) for cell in filled)
    numbers += sum(bool(FORMULA.match(text)) for text in texts)
    rough = [text for text in texts if ROUGH_NUMBER.match(text)]
    suggestion = suggested_by(header)
    may_measure = position > 0 and suggestion in (None, "quantity")  # the first names the rows
    units = _other_units(texts if may_measure else [])
    is_mostly = numbers and 2 * (numbers + len(rough) + units.total()) >= len(filled)
    alike = max([len(rough) * (len(set(rough)) > 2), *units.values()])
    is_id = numbers < len(filled) - 1 and suggestion in ("id", "name", "code", "phone")
    if (is_mostly or alike >= max(2, 0.8 * len(filled))) and not is_id:
        return Kind.NUMBER
    answers = {str(cell).strip().lower() for cell in filled}
    if answers <= TRUTH.keys() or (answers <= TICKS and any(map(is_blank, cells))):
        return Kind.YES_NO
    dates = sum(isinstance(cell, date | time | timedelta | pd.Period) for cell in filled)
    dates += sum(bool(DATE_TEXT.match(text)) for text in texts)
    return Kind.DATE if 2 * dates > len(filled) else Kind.TEXT


def _other_units(texts: list[str]) -> Counter[str]:
    """How often each word follows a number, as in 74 bhp. ₹5 lakh counts under its currency."""
    others = (text for text in texts if not NO_AMOUNTS.fullmatch(text))
    units = (found.unit for text in others if (found := numeral(text, is_amount=True)))
    return Counter(unit.split()[0] for unit in units if " " in unit)


def variety(column: "pd.Series[Any]") -> float:
    """The share of a column's cells that are different short texts. NA counts: it is Namibia."""
    cells = column.iloc[sampled(len(column))]
    texts = {str(cell).strip() for cell in cells.dropna() if isinstance(cell, Hashable)} - {""}
    return sum(len(text) <= LONGEST_LABEL for text in texts) / len(cells)
