"""What each column is. Numbers stay a measurement unless header and values agree on more."""

import re
from collections.abc import Hashable
from datetime import date, time, timedelta
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats
from dendrostep.reading.cells import is_blank, is_number
from dendrostep.reading.layout import Kind, Layout

SAMPLE_SIZE, LONGEST_LABEL = 300, 80
WHO = (
    "customer|client|account|acct|subject|subj|patient|participant|respondent|student|person"
    "|employee|user|member|passenger|player|team|store|shop|firm|company|vendor|supplier|site"
    "|product|item|gene|entrez|probe"
)
THING = (
    f"({WHO}|cust|order|invoice|part|emp|staff|pat|sample|case|record|serial|ticket|transaction"
    "|session|movie|roll|card|policy|loan|ref|row|household|hh|school|plot|book|game|device|trip)"
)
NUMBER_SIGN = "(number|num|no|nr|nbr|#|key|ref)"
# What a header suggests. The first that matches counts, and the values must bear it out.
SUGGESTIONS = {
    "rows": r"unnamed 0( \d+)?|row ?names?|level 0|",
    "cluster": r"label|(.* )?clust(er)?s?( ?\d+| label| id| no| number)?",
    "category": r"(?!.* of )(.* )?(p?class|classe|clase|klasse|membership|target|segment|segmento"
    r"|group|groupe|gruppe|grupo|gruppo|grp|type|typ|tipo|category|kategorie|label|species"
    r"|variety|cultivar|region|channel)( ?\d+| label)?",
    "run": r"(?!.* of )(.* )?(labels|h?clust(er)?|k ?means|ward ?\d+|cutree)( ?k? ?\d+| label)?",
    "id": rf"(.* )?(id|ids|uid|uuid|guid|identifier|sku|isbn|ssn)( {NUMBER_SIGN})?|id \D.*"
    rf"|{THING} ?id|id{THING}|id{NUMBER_SIGN}|(.* )?{THING} ?{NUMBER_SIGN}",
    "name": r"(.* )?(name|names|nom|nombre|nome|naam)|(user|sur|full|nick)name",
    "code": r"(?!.* of )(.* )?(\w*code|zip|plz|fips|ean|upc|ip|ip address)",
    "phone": rf"(.* )?(phone|telephone|tel|mobile|fax)( {NUMBER_SIGN}| ?\d)?",
    "date": r"(?!.*\b(to|since|from|until|per)\b)((.* )?(date|datum|fecha|datetime|timestamp|dob"
    r"|birthdate|birthday)|date .*|.*[^e]ed (at|on))|joined|created|updated|modified|hired|born"
    r"|registered|signed up|(member |customer )?since|(first|last) (seen|login|visit|contact)",
    "event": r"sign ?up|start|end|due|opened|closed|ordered|shipped|day|month|period|time|when",
    "year": r"(?!.*\b(per|a|each|this|last|next|prior|previous) (year|yr))"
    r"((.* )?(year|yr|jahr|année|año)|year .*)",
    "who": WHO,
    "serial": r"(?!(.* )?(of|per) )(.* )?(number|no|nr|nbr|#)|.*(nummer|nr)|n[°º]( .*)?|index|idx|i"
    r"|num[eé]ro( .*)?|row|obs|observation|key|serial|sno|seq ?n[or]?|[ps]id|identification"
    r"|sample|case",
    "glued": r"\w{3,}id",
    # One or two letters, though two Chinese, Japanese or Korean characters are a word.
    "quantity": r"[^\u2e80-\ud7ff]{1,2}|n .*|[^\W\d]{1,4} ?\d+|(.* )?(width|height|length|depth"
    r"|size|weight|mass|age|dose|hours|days|weeks|years|count|score|rank|value|price|distance"
    r"|speed)( .*)?",
}
CHROMOSOME = r"chr|chrom|chromosome( name)?|seq ?names?|contig"
LOCUS = r"(chrom |gene |tx )?(start|end|stop|length|width|strand)( position| bp)?"
HEADER = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in SUGGESTIONS.items()))
# Dates as numbers: 202401, 20240131, and Unix seconds and milliseconds.
DATE_RANGES = [(195_501, 206_412), (19_550_101, 20_641_231), (1e9, 3e9), (1e12, 3e12)]
SPREADSHEET_DAYS = (20_000, 60_000)
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE_TEXT = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-\d\d\b|\d\d?:\d\d"
    rf"|\d\d?[-. ]+{MONTH}[-., ]+\d\d|{MONTH}[-. ]+\d\d?(,? \d{{4}}|\d\d))",
    re.IGNORECASE,
)
# What stands in for a number: <5, 1.2k, a spreadsheet's #DIV/0!, a laboratory's n.d.
ROUGH_NUMBER = re.compile(r"([<>≤≥~≈]=? ?[\d.,]+|[\d.,]+ ?k|#[A-Z/0]+[!?]|n\.d\.|tbd|TBD)$")
FORMULA = re.compile(r"=[-+($\w…]")
TRUTH = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
TICKS = {"x", "✓", "✔", "☑"}
"""In a column of nothing else, a blank is a no."""


def sampled(n: int) -> slice:
    """A few hundred places from all along a column."""
    return slice(None, None, n // SAMPLE_SIZE + 1)


def header_words(header: Hashable) -> str:
    """A header in one spelling: CustomerID and customer_id are both "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])", " ", str(header))
    return " ".join(re.findall(r"(?:[^\W_]|°)+|[#%$€£]", spaced.lower()))


def suggested_by(header: Hashable) -> str | None:
    found = HEADER.fullmatch(header_words(header)) if isinstance(header, str) else None
    return found.lastgroup if found else None


def is_earlier_run(header: Hashable) -> bool:
    return suggested_by(header) in ("cluster", "run")


def content_of(cells: Any, header: Hashable) -> Kind:
    """What a column's cells are. Half of them make it numbers, so a typo cannot make it text."""
    filled = [cell for cell in cells[sampled(len(cells))] if not is_blank(cell)]
    if len(filled) < min(len(cells), 20):
        filled = [cell for cell in cells if not is_blank(cell)][:SAMPLE_SIZE]
    if not filled:
        return Kind.EMPTY
    texts = [cell.strip() for cell in filled if isinstance(cell, str)]
    numbers = sum(is_number(cell) or isinstance(cell, complex) for cell in filled)
    numbers += sum(bool(FORMULA.match(text)) for text in texts)
    rough = sum(bool(ROUGH_NUMBER.match(text)) for text in texts)
    is_id = numbers < len(filled) - 1 and suggested_by(header) in ("id", "name", "code", "phone")
    if numbers and 2 * (numbers + rough) >= len(filled) and not is_id:
        return Kind.NUMBER
    answers = {str(cell).strip().lower() for cell in filled}
    if answers <= TRUTH.keys() or (answers <= TICKS and any(map(is_blank, cells))):
        return Kind.YES_NO
    dates = sum(isinstance(cell, date | time | timedelta | pd.Period) for cell in filled)
    dates += sum(bool(DATE_TEXT.match(text)) for text in texts)
    return Kind.DATE if 2 * dates > len(filled) else Kind.TEXT


def variety(column: "pd.Series[Any]") -> float:
    """The share of a column's cells that are different short texts. NA counts: it is Namibia."""
    cells = column.iloc[sampled(len(column))]
    texts = {str(cell).strip() for cell in cells.dropna() if isinstance(cell, Hashable)} - {""}
    return sum(len(text) <= LONGEST_LABEL for text in texts) / len(cells)


def kinds_of(layout: Layout) -> list[Kind]:
    kinds = list(layout.contents)
    first = int(len(kinds) > 1 and suggested_by(layout.table.columns[0]) == "rows")
    # Nothing can be said against a wide array's columns, so they need no look.
    is_bare = layout.table.columns.dtype.kind == "i" and set(kinds) == {Kind.NUMBER}
    for position, header in enumerate(layout.table.columns[: 1 if is_bare else None].tolist()):
        suggestion = suggested_by(header)
        is_telling = suggestion not in (None, "quantity") or position in layout.converted
        if kinds[position] is Kind.NUMBER and (is_telling or position <= first):
            kinds[position] = _kind_of_numbers(layout, position, suggestion, position <= first)
        elif kinds[position] is Kind.TEXT:
            column = layout.table.iloc[:, position]
            cells = column.iloc[sampled(len(column))].dropna().astype(str)
            repeats = cells.nunique() <= (len(cells) - 1 if len(cells) < 20 else len(cells) / 2)
            named = {"rows": Kind.NAME, "name": Kind.NAME, "id": Kind.ID}.get(str(suggestion))
            kinds[position] = named or (Kind.CATEGORY if repeats else Kind.TEXT)
    for position in _locus_columns(layout):
        kinds[position] = Kind.LOCUS
    is_headerless = layout.lines is not None and layout.header is None
    if is_headerless and kinds[-1] is Kind.NUMBER and _ends_in_classes(layout):
        kinds[-1] = Kind.PERHAPS_CATEGORY
    return kinds


def _locus_columns(layout: Layout) -> list[int]:
    """The whole numbers among Chr, Start, End and Length, as they stand before a gene's counts."""
    words = list(map(header_words, layout.table.columns[:12]))
    places = [p for p, word in enumerate(words) if re.fullmatch(f"{CHROMOSOME}|{LOCUS}", word)]
    if len(places) < 3 or not any(re.fullmatch(CHROMOSOME, word) for word in words):
        return []
    return [p for p in places if p in layout.numeric and not (_finite(layout, p) % 1).any()]


def _ends_in_classes(layout: Layout) -> bool:
    """Whether measurements end in a column of codes, numbered in the order that they appear."""
    *others, last = (_finite(layout, position) for position in layout.numeric[-4:])
    codes, levels = pd.factorize(last)
    is_coded = 1 < len(levels) < len(last) / 1.5 and last[0] in (0, 1)
    is_coded = is_coded and (last == codes + last[0]).all()
    return bool(is_coded) and any(len(np.unique(other)) > len(levels) for other in others)


def _finite(layout: Layout, position: int) -> Floats:
    values = layout.converted.get(position)
    if values is None:
        values = layout.table.iloc[:, position].to_numpy(float, na_value=np.nan)
    values = np.delete(values, list(layout.totals))[:20_000] if layout.totals else values[:20_000]
    return values[np.isfinite(values)]


def _kind_of_numbers(layout: Layout, position: int, suggestion: str | None, is_first: bool) -> Kind:
    values, words = _finite(layout, position), header_words(layout.table.columns[position])
    if len(values) == 0:
        return Kind.NUMBER
    low, high, distinct = values.min(), values.max(), len(np.unique(values))
    is_distinct = distinct == len(values)
    if suggestion in ("date", "event"):
        is_days = SPREADSHEET_DAYS[0] <= low <= high <= SPREADSHEET_DAYS[1]
        is_date = any(least <= low <= high <= most for least, most in DATE_RANGES)
        if is_date or (suggestion == "date" and (is_days or ("date" in words and low >= 1500))):
            return Kind.DATE
        return Kind.PERHAPS_DATE if is_days and not (values % 100 == 0).all() else Kind.NUMBER
    if suggestion == "rows" and (words or position == 0):
        return Kind.ROW_NUMBER
    if (values % 1).any():
        is_id = suggestion == "id" and is_distinct and is_first
        return Kind.PERHAPS_ID if is_id else Kind.NUMBER
    is_inner = 0 < position < len(layout.contents) - 1
    may_count = low == 0 and words.isalpha() and not words.startswith("clust")
    if (
        may_count
        and (is_inner or (suggestion not in ("category", "run") and not is_distinct))
        and _is_tally(layout)
    ):
        return Kind.NUMBER
    is_coded = low <= 2 and high - low <= 2 * distinct and not is_distinct and distinct <= 100
    evidence = {
        "cluster": (True, Kind.CATEGORY),
        "category": (is_coded and low >= -1, Kind.CATEGORY),
        "run": (is_coded and low >= -1, Kind.CATEGORY),
        "id": (True, Kind.ID),
        "name": (is_distinct and (words != "nombre" or is_first), Kind.NAME),
        "code": (True, Kind.CODE),
        "phone": (1e6 <= high <= 100 * low and (values % 1000).any(), Kind.CODE),
        "year": (1500 <= low <= high <= 2100, Kind.DATE),
        "who": (distinct > 2 and not _repeats_zero(values), Kind.ID),
        "glued": (is_first and is_distinct and distinct >= 30, Kind.ID),
        "serial": (is_distinct, _kind_of_serial(layout, words, is_first or high - low < distinct)),
    }
    is_borne_out, kind = evidence.get(str(suggestion), (False, Kind.NUMBER))
    if is_borne_out:
        return kind
    if position in layout.converted:
        cells = layout.table.iloc[sampled(len(layout.table)), position].dropna().astype(str)
        if cells.str.len().nunique() == 1 and cells.str.fullmatch(r"0\d{2,}").any():
            return Kind.CODE
    is_headed = isinstance(layout.table.columns[position], str) or layout.lines is not None
    has_company = len(layout.numeric) > 1
    if is_first and is_headed and has_company and suggestion != "quantity":
        return _kind_of_counter(values) if is_distinct else _kind_of_runs(values)
    return Kind.NUMBER


def _kind_of_serial(layout: Layout, words: str, is_numbering: bool) -> Kind:
    """Whole numbers that do not repeat, under such a header as "room no" or "votes no"."""
    if is_numbering or (" " not in words and words != "number"):
        return Kind.ID
    opposite = words.removesuffix("no") + "yes"
    is_count = words == "number" or opposite in map(header_words, layout.table.columns)
    return Kind.NUMBER if is_count else Kind.PERHAPS_ID


def _kind_of_runs(values: Floats) -> Kind:
    """As 1, 1, 1, 2, 2, 2 and on, where each of many subjects has as many rows."""
    steps = np.diff(values)
    runs = np.diff(np.flatnonzero(steps))
    is_even = len(runs) >= 20 and np.isin(steps, (0, 1)).all() and np.ptp(runs) == 0
    return Kind.PERHAPS_ID if is_even else Kind.NUMBER


def _kind_of_counter(values: Floats) -> Kind:
    """A first column that numbers the rows is an ID in any language. A short one may be chance."""
    n, low = len(values), values.min()
    is_round = low > 100 and str(int(low) - 1).rstrip("0") in "123456789"  # as 101 or 5001
    steps = np.diff(np.sort(values) if is_round else values)
    if n < 3 or (steps < 1).any() or not (0 <= low <= 1 or low > 100):
        return Kind.NUMBER
    if (steps == 1).mean() < 0.75:  # with gaps, only long numbers of one length look issued
        is_long = low >= 10_000 and len(f"{low:.0f}") == len(f"{values.max():.0f}")
        return Kind.PERHAPS_ID if is_long and n >= 5 and (values % 10).any() else Kind.NUMBER
    if is_round or n >= 10:
        return Kind.ID
    return Kind.PERHAPS_ID if low > 100 or n >= 5 else Kind.NUMBER


def _repeats_zero(values: Floats) -> bool:
    return bool((values == 0).sum() >= max(2, len(values) / 4))


def _is_tally(layout: Layout) -> bool:
    """Whether the table counts things, such as words, so that any word may be a header."""
    numeric = layout.numeric[:12]
    sparse = sum(_repeats_zero(_finite(layout, position)) for position in numeric)
    return sparse >= max(3, 0.6 * len(numeric))
