"""What each column is. Numbers stay a measurement unless header and values agree on more."""

import re

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats
from dendrostep.reading.columns.contents import sampled
from dendrostep.reading.columns.names import header_words, suggested_by
from dendrostep.reading.layout import Kind, Layout, columns_with

MOST_DATE_COLUMNS = 200
# These name an amount as readily as a row, and NO is a gas.
TWO_SENSES = {"index", "key", "obs", "observation", "sample", "case", "no", "ip"}
CHROMOSOME = r"chr|chrom|chromosome( name)?|seq ?names?|contig"
LOCUS = r"(chrom |gene |tx )?(start|end|stop|length|width|strand)( position| bp)?"
# Dates as numbers: 202401, 20240131, and Unix seconds and milliseconds.
DATE_RANGES = [(195_501, 206_412), (19_550_101, 20_641_231), (1e9, 3e9), (1e12, 3e12)]
SPREADSHEET_DAYS = (20_000, 60_000)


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
    for position in () if is_bare else _date_columns(layout, columns_with(kinds, Kind.NUMBER)):
        kinds[position] = Kind.DATE
    for position in _locus_columns(layout):
        kinds[position] = Kind.LOCUS
    is_headerless = layout.lines is not None and layout.header is None
    if is_headerless and kinds[-1] is Kind.NUMBER and _ends_in_classes(layout):
        kinds[-1] = Kind.PERHAPS_CATEGORY
    return kinds


def _date_columns(layout: Layout, numeric: list[int]) -> list[int]:
    """Those like 20240131 under any header. One such number in 27 is a day of the calendar."""
    numeric, (least, most) = numeric[:MOST_DATE_COLUMNS], DATE_RANGES[1]

    def are_dates(values: Floats) -> bool:
        months, days = np.divmod(values % 10_000, 100)
        is_date = (least <= values) & (values <= most) & np.isin(months, range(1, 13))
        return len(set(values)) > 2 and bool((is_date & np.isin(days, range(1, 32))).all())

    firsts = pd.to_numeric(layout.table.iloc[:1].to_numpy(object)[0, numeric], errors="coerce")
    return [p for p in np.compress(~(firsts < least), numeric) if are_dates(_finite(layout, p))]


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
    if suggestion == "who" and distinct > 2 and not _repeats_zero(values):
        return Kind.ID if is_first or _look_issued(values) else Kind.PERHAPS_ID
    if suggestion == "serial" and is_distinct:
        return Kind.ID if is_first or _look_issued(values) else _kind_of_serial(layout, words)
    evidence = {
        "cluster": (True, Kind.CATEGORY),
        "category": (is_coded and low >= -1, Kind.CATEGORY),
        "run": (is_coded and low >= -1, Kind.CATEGORY),
        "id": (True, Kind.ID),
        "name": (is_distinct and (words != "nombre" or is_first), Kind.NAME),
        "code": (True, Kind.CODE),
        "phone": (1e6 <= high <= 100 * low and (values % 1000).any(), Kind.CODE),
        "year": (1500 <= low <= high <= 2100, Kind.DATE),
        "glued": (is_first and is_distinct and distinct >= 30, Kind.ID),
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


def _look_issued(values: Floats) -> bool:
    """Whether whole numbers fill their range, each mark as many rows, or are long and alike."""
    low, span, uses = values.min(), np.ptp(values), np.unique_counts(values).counts
    is_filled = span < 2 * len(uses) and not 1 < low <= 100
    is_even = uses.max() < 2 * uses.min() and (uses.min() > 1 or span < len(uses))
    return bool(is_filled or is_even) or _are_long(values)


def _are_long(values: Floats) -> bool:
    low, high = values.min(), values.max()
    return bool(low >= 10_000 and len(f"{low:.0f}") == len(f"{high:.0f}") and (values % 10).any())


def _kind_of_serial(layout: Layout, words: str) -> Kind:
    """Scattered whole numbers that do not repeat, under such a header as "room no" or "index"."""
    opposite = words.removesuffix("no") + "yes"
    if words in ("number", "i") or opposite in map(header_words, layout.table.columns):
        return Kind.NUMBER
    return Kind.PERHAPS_ID if " " in words or words in TWO_SENSES else Kind.ID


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
        return Kind.PERHAPS_ID if n >= 5 and _are_long(values) else Kind.NUMBER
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
