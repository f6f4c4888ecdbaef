"""What each column of a table is: a measurement, an ID, a name, a date or text."""

import re
from collections.abc import Hashable
from datetime import date, time, timedelta
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats
from dendrostep.reading.notation import Notation, sample
from dendrostep.reading.numerals import decimal_marks, is_blank, is_number, to_numbers


class Kind(StrEnum):
    """The values are the summary's reasons for setting a column aside."""

    NUMBER = "not in columns="
    ID = "an ID"
    ROW_NUMBER = "row numbers"
    NAME = "names"
    CODE = "a code, not a measurement"
    DATE = "dates or times"
    YES_NO = "yes or no"
    CATEGORY = "categories"
    TEXT = "text"
    EMPTY = "empty"


THING = (
    "(customer|cust|client|user|member|account|acct|order|invoice|product|item|part|store|shop"
    "|student|employee|emp|staff|patient|pat|subject|subj|participant|respondent|person|passenger|player"
    "|sample|case|record|serial|ticket|transaction|session|movie|roll|card|policy|loan|ref|row"
    "|household|hh|school|firm|company|site|plot|vendor|supplier|book|game|team|device|trip)"
)
NUMBER_SIGN = "(number|num|no|nr|nbr|#|key|ref)"
ID_HEADER = re.compile(
    rf"(.* )?(id|ids|uid|uuid|guid|identifier|sku|isbn|ssn)( {NUMBER_SIGN}| ?\d+)?|id .*"
    rf"|{THING} ?id|id{THING}|id{NUMBER_SIGN}|(.* )?{THING} ?{NUMBER_SIGN}"
)
ROW_NUMBER_HEADER = re.compile(r"unnamed 0( \d+)?|row ?names?|level 0")
# "Leaf number" may be a count, and "NO" a gas: these need whole numbers that never repeat.
PERHAPS_ID_HEADER = re.compile(
    r"(?!(.* )?(of|per) )(.* )?(number|no|nr|nbr|#)|.*(nummer|nr)|n[°º]( .*)?|num[eé]ro( .*)?"
    r"|index|idx|row|obs|observation|key|serial|sno|seq ?n[or]?|[ps]id|identification|sample|case"
)
# Whole numbers under these say who or which, even if each has many rows. 0 and 1 say whether.
WHO_HEADER = re.compile(
    r"customer|client|account|acct|subject|subj|patient|participant|respondent|student|person"
    r"|employee|user|member|passenger|player|team|store|shop|firm|company|vendor|supplier"
    r"|site|product|item"
)
NAME_HEADER = re.compile(r"(.* )?(name|names|nom|nombre|nome|naam)|(user|sur|full|nick)name")
CODE_HEADER = re.compile(
    r"(?!.* of )(.* )?(code|zip|zipcode|postcode|plz|fips|barcode|ean|upc|ip|ip address)"
    r"|label|cluster( \d+| label)?"
)
PHONE_HEADER = re.compile(r"(.* )?(phone|telephone|tel|mobile|fax)( .*)?")
DATE_HEADER = re.compile(
    r"(?!.*\b(to|since|from|until|per)\b)"
    r"((.* )?(date|datum|fecha|datetime|timestamp|dob|birthdate|birthday)|date .*|.*[^e]ed (at|on))"
)
EVENT_HEADER = re.compile(
    r"(joined|created|updated|modified|hired|born|registered|signed up|sign ?up|start|end|due"
    r"|opened|closed|ordered|shipped|day|month|period|time|when"
    r"|(member |customer )?since|(first|last) \w+)"
)
# Dates as whole numbers: a spreadsheet's days, 202401, 20240131, and Unix seconds.
DATE_RANGES = [(20_000, 60_000), (195_501, 206_412), (19_550_101, 20_641_231), (10**9, 3 * 10**9)]
YEAR_HEADER = re.compile(
    r"(?!.*\b(per|a|each|this|last|next|prior|previous) (year|yr))"
    r"((.* )?(year|yr|jahr|année|año)|year .*)"
)
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE_TEXT = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-\d\d\b|\d\d?:\d\d"
    rf"|\d\d?[-. ]+{MONTH}[-., ]+\d\d|{MONTH}[-. ]+\d\d?(,? \d{{4}}|\d\d))",
    re.IGNORECASE,
)
# What stands in for a number: <5, 1.2k, a spreadsheet's #DIV/0!, a laboratory's n.d.
ROUGH_NUMBER = re.compile(r"([<>≤≥~≈]=? ?[\d.,]+|[\d.,]+ ?k|#[A-Z/0]+[!?]|n\.d\.|tbd|TBD)$")
LONGEST_LABEL = 80
TRUTH = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}


def words(header: Hashable) -> str:
    """A header in one spelling: CustomerID and customer_id are both "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])", " ", str(header))
    return " ".join(re.findall(r"(?:[^\W_]|°)+|#", spaced.lower()))


def kind_by_header(header: Hashable) -> Kind | None:
    """The kind that a header gives a column, whatever is in it."""
    text = words(header)
    if ROW_NUMBER_HEADER.fullmatch(text):
        return Kind.ROW_NUMBER
    if ID_HEADER.fullmatch(text):
        return Kind.ID
    return Kind.NAME if NAME_HEADER.fullmatch(text) and text != "nombre" else None


def kinds_of(frame: pd.DataFrame) -> list[Kind]:
    return [
        _kind(frame, position, header, dtype)
        for position, (header, dtype) in enumerate(zip(frame.columns, frame.dtypes, strict=True))
    ]


def cells_of(frame: pd.DataFrame, position: int) -> Any:
    return np.asarray(frame.iloc[:, position], dtype=object)


def _kind(frame: pd.DataFrame, position: int, header: Hashable, dtype: Any) -> Kind:
    if kind := kind_by_header(header):
        return kind
    if dtype.kind in "iuf":
        kind = Kind.NUMBER
    elif dtype.kind in "mM":
        kind = Kind.DATE
    else:
        kind = _kind_of_cells(cells_of(frame, position))
    if kind is not Kind.NUMBER:
        return kind
    if isinstance(dtype, pd.CategoricalDtype):
        return Kind.CATEGORY
    return _kind_of_numbers(frame, position, words(header))


def _kind_of_cells(cells: Any) -> Kind:
    filled = [cell for cell in sample(cells) if not is_blank(cell)]
    if len(filled) < min(len(cells), 20):
        filled = sample([cell for cell in cells if not is_blank(cell)])
    if not filled:
        return Kind.EMPTY
    numbers = sum(is_number(cell) or isinstance(cell, complex) for cell in filled)
    rough = sum(isinstance(cell, str) and bool(ROUGH_NUMBER.match(cell)) for cell in filled)
    if numbers and 2 * (numbers + rough) >= len(filled):
        return Kind.NUMBER
    if all(str(cell).strip().lower() in TRUTH for cell in filled):
        return Kind.YES_NO
    return Kind.DATE if 2 * sum(map(_is_date, filled)) > len(filled) else Kind.TEXT


def _is_date(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(DATE_TEXT.match(cell.strip()))
    return isinstance(cell, date | time | timedelta | pd.Period)


def _kind_of_numbers(frame: pd.DataFrame, position: int, header: str) -> Kind:
    """Only a header can make numbers anything but a measurement. The values can then object."""
    if DATE_HEADER.fullmatch(header):
        return Kind.DATE
    if header.split()[-1:] == ["code"] and CODE_HEADER.fullmatch(header):
        return Kind.CODE
    doubts = [PHONE_HEADER, CODE_HEADER, YEAR_HEADER, EVENT_HEADER, PERHAPS_ID_HEADER]
    phone, code, year, event, perhaps_id = (pattern.fullmatch(header) for pattern in doubts)
    who = WHO_HEADER.fullmatch(header)
    perhaps_id = perhaps_id or who
    is_unheaded = position == 0 and header == ""
    if not (phone or code or year or event or perhaps_id or is_unheaded):
        return Kind.NUMBER
    cells = sample(cells_of(frame, position))
    values = to_numbers(cells, max(".,", key=decimal_marks(cells).__getitem__))
    values = values[np.isfinite(values)]
    if len(values) == 0 or (values % 1).any():
        return Kind.NUMBER
    if code or (phone and values.min() >= 1e6):
        return Kind.CODE
    if year and values.min() >= 1500 and values.max() <= 2100:
        return Kind.DATE
    if event and any(low <= values.min() and values.max() <= high for low, high in DATE_RANGES):
        return Kind.DATE
    if who and len(np.unique(values)) > 2:
        return Kind.ID
    is_distinct = len(np.unique(values)) == len(values)
    if header == "number" and position > 0:  # as likely a count, unless it numbers the rows
        is_distinct = bool((np.diff(values) == 1).all())
    return Kind.ID if (perhaps_id or is_unheaded) and is_distinct else Kind.NUMBER


def label_column(frame: pd.DataFrame, kinds: list[Kind], used: list[int]) -> int | None:
    """The column that names the rows best: names, an ID, or short text that seldom repeats."""
    free = sorted(set(range(len(kinds))) - set(used))
    names, ids, texts, numbering = (
        [position for position in free if kinds[position] is kind]
        for kind in (Kind.NAME, Kind.ID, Kind.TEXT, Kind.ROW_NUMBER)
    )

    def variety(position: int) -> float:
        cells = sample(cells_of(frame, position))
        # NA is Namibia, and None may be a name.
        usable = [c for c in cells if (c.strip() if isinstance(c, str) else not is_blank(c))]
        usable = [cell for cell in usable if isinstance(cell, Hashable)]
        return len({cell for cell in usable if len(str(cell)) <= LONGEST_LABEL}) / len(cells)

    choices = (
        [position for position in names if variety(position) > 0.5]
        or [position for position in ids if variety(position) > 0.5]
        or [p for p in numbering if _kind_of_cells(cells_of(frame, p)) is Kind.TEXT]
        or [p for p in texts if variety(p) > (0.5 if p == 0 else 0.95)]
        or [position for position in names if words(frame.columns[position]) == "name"]
        or ids
        or numbering
    )
    return choices[0] if choices else None


def _in_days(spans: Any) -> Floats:
    return (spans / pd.Timedelta(days=1)).to_numpy(float)


def values_of(frame: pd.DataFrame, position: int, kind: Kind, notation: Notation) -> Floats:
    """A column that is not stored as numbers, as numbers. Dates count in days; the rest is NaN."""
    column, cells = frame.iloc[:, position], cells_of(frame, position)
    if kind is Kind.YES_NO:
        return np.array([TRUTH.get(str(cell).strip().lower(), np.nan) for cell in cells])
    if column.dtype.kind == "m":
        return _in_days(column)
    if kind is Kind.DATE and not any(map(is_number, sample(cells))):
        dates = pd.to_datetime(column.astype(str), format="ISO8601", errors="coerce", utc=True)
        return _in_days(dates - pd.Timestamp("1970-01-01", tz="UTC"))
    return notation.numbers(cells, f"column {frame.columns[position]!r}")
