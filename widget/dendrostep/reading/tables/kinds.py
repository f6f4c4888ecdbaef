"""Rule 3: values raise the doubt about a column, and its header may settle it. Otherwise ask."""

import re
from collections.abc import Hashable

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.reading.layout import Kind, Layout
from dendrostep.reading.tables.contents import sampled, values_of

COLUMNS_SEEN, ROWS_SEEN = 30, 20_000
MOST_CODES = 20  # of a category
# What a header's last word says, unless it follows "of", "per" or the like. These settle a doubt.
WORDS = {
    "cluster": r"h?clust(er)?s?( id| no| number| label| k)?|labels?|k ?means|ward|cutree",
    "id": r"(gu|uu|u)?ids?|id \D.*|identifier|sku|isbn",
    "code": r"\w*code|zip|plz|fips|ean|upc|ssn",
    "phone": r"\w*phone|mobile|tel|fax",
    "category": r"p?class|group|type|category|segment|target|membership|species|region|channel",
    "date": r"(birth)?date(time| .*)?|timestamp",
    "year": r"year( .*)?|yr|jahr|année|año",
    "name": r"\w*names?|nom|nome|naam",
    "quantity": r"age|dose|rank|count|score|size|width|height|length|weight",
}
# These head an amount as readily. At most they settle a first column, and else lead to a question.
THINGS = (
    "subj(ect)?|patient|participant|respondent|student|person|passenger|cust(omer)?|client|employee"
    "|user|member|player|team|acc(oun)?t|store|shop|firm|company|vendor|supplier|site|product|item"
    "|gene|entrez|probe"
)
WORDS |= {
    "thing": rf"(id)?({THINGS}|order)( ?(id|no|number|#))?(?<!order)",
    "serial": r"(id|seq|s)?(no|number|case)|#|key|\w*(nummer|nr)|nbr|n[°º].*|index|idx|row"
    r"|obs(ervation)?|sample|serial|identification|ip",
    "counter": "i",
    "key": r"\w{4,}id",
    "kind": r"[ck]lass?e|gr(ou|u)?p+[eo]?|typ|tipo|kategorie|segmento|variety|cultivar",
    "event": r"\w+ed( at| on)?|start|end|due|since|when|born|dob|\w*day|month|period|time|datum"
    r"|fecha",
}
ENDINGS = "|".join(f"(?P<{name}>{words})" for name, words in WORDS.items())
HEADER = re.compile(rf"(?!(.* )?(of|per|n|to|since) )(?:.* )??(?:{ENDINGS})(?P<digits> ?\d+)?")
ROW_NAMES = re.compile(r"unnamed 0( \d+)?|row ?names?|level 0")
VARIABLE = re.compile(r"[a-hj-z]|[a-z]{1,4} ?\d+")  # x, V1
LOCUS = re.compile(r"(chr|chrom|chromosome|seqnames)|\w* ?(start|end|length|width)")
# Years, a spreadsheet's days, 202401, 20240131, and Unix seconds and milliseconds.
DATES = [(1500, 2100), (2e4, 6e4), (195_501, 206_412), (1.9e7, 2.1e7), (1e9, 3e9), (1e12, 3e12)]

Verdict = tuple[Kind, bool]
"""What a column seems to be, and whether that is sure."""
MEASURED: Verdict = Kind.NUMBER, True


def header_words(header: Hashable) -> str:
    """A header in one spelling: CustomerID and customer_id are both "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])", " ", str(header))
    return " ".join(re.findall(r"(?:[^\W_]|°)+|[#%$€£]", spaced.lower()))


def suggested_by(header: Hashable) -> str | None:
    """One of the keys of `WORDS`, or "rows" for the names that pandas and R save."""
    if not isinstance(header, str):
        return None
    if ROW_NAMES.fullmatch(words := header_words(header)):
        return "rows"
    if found := HEADER.fullmatch(words):
        name = next(name for name in WORDS if found[name])
        numbered = {"cluster": "cluster", "category": "kind"}  # as in hclust4, but not in ID2
        return numbered.get(name, "quantity") if found["digits"] else name
    return "quantity" if VARIABLE.fullmatch(words) else None


def suggestions(layout: Layout) -> list[str | None]:
    """A blank corner stands above the rows' names."""
    first, *others = layout.table.columns.tolist() or [""]
    return [suggested_by(first) if header_words(first) else "rows", *map(suggested_by, others)]


def names_items(header: Hashable) -> bool:
    return suggested_by(header) in ("rows", "id", "name")


def kinds_of(layout: Layout) -> tuple[list[Kind], set[int]]:
    """What each column seems to be, and the positions of those to ask about."""
    kinds, doubts = list(layout.contents), set()
    words = suggestions(layout)
    first = int(len(kinds) > 1 and words[0] == "rows")
    for position, word in enumerate(words[: len(kinds)]):
        is_seen = word not in (None, "quantity") or not COLUMNS_SEEN < position < len(kinds) - 1
        if kinds[position] is Kind.TEXT:
            kinds[position] = _kind_of_text(layout, position, word)
        elif kinds[position] is Kind.NUMBER and word == "rows":
            kinds[position] = Kind.ROW_NUMBER
        elif kinds[position] is Kind.NUMBER and is_seen and not layout.is_array:
            kinds[position], is_sure = _of_numbers(layout, position, word, position <= first)
            doubts |= set() if is_sure else {position}
    for position in _locus_columns(layout):
        kinds[position], doubts = Kind.LOCUS, doubts - {position}
    return kinds, doubts


def _kind_of_text(layout: Layout, position: int, word: str | None) -> Kind:
    cells = layout.table.iloc[sampled(len(layout.table)), position].dropna().astype(str)
    repeats = cells.nunique() <= (len(cells) - 1 if len(cells) < 20 else len(cells) / 2)
    named = {"rows": Kind.NAME, "name": Kind.NAME, "id": Kind.ID}.get(str(word))
    return named or (Kind.CATEGORY if repeats else Kind.TEXT)


def _locus_columns(layout: Layout) -> list[int]:
    """Chr, Start, End and Length, as they stand before a gene's counts."""
    found = [LOCUS.fullmatch(header_words(header)) for header in layout.table.columns[:12]]
    is_locus = sum(map(bool, found)) > 2 and any(match and match[1] for match in found)
    return [p for p in layout.numeric[:12] if is_locus and p < 12 and found[p]]


def _finite(layout: Layout, position: int) -> Floats:
    values = np.delete(values_of(layout, [position]), list(layout.totals))[:ROWS_SEEN]
    return values[np.isfinite(values)]


def _of_numbers(layout: Layout, position: int, word: str | None, is_first: bool) -> Verdict:
    values, is_last = _finite(layout, position), position == len(layout.contents) - 1
    if not len(values) or (word and not (is_first or is_last) and _is_tally(layout, values, word)):
        return MEASURED
    if dates := _as_dates(values, word):
        return dates
    if (values % 1).any():
        return (Kind.ID, False) if word == "id" and is_first else MEASURED
    verdict = _by_header(values, word, is_first) or _by_values(layout, position, values, is_first)
    is_open = verdict == MEASURED or not verdict[1]
    return (Kind.CODE, True) if is_open and _is_padded(layout, position) else verdict


def _is_padded(layout: Layout, position: int) -> bool:
    """Whether leading zeros give the cells one length, as they do postcodes."""
    if position not in layout.numbers:
        return False
    cells = list(map(str, layout.table.iloc[:300, position].dropna()))
    return len(set(map(len, cells))) == 1 and any(re.match(r"0\d\d", cell) for cell in cells)


def _is_tally(layout: Layout, values: Floats, word: str) -> bool:
    """Where words are counted, most cells are 0 and any word may be a header."""
    if values.min() != 0 or word == "cluster":
        return False
    zeros = (values_of(layout, layout.numeric[:12]) == 0).mean(axis=0)
    return bool((zeros >= 0.25).sum() >= max(3, 0.6 * len(zeros)))


def _as_dates(values: Floats, word: str | None) -> Verdict | None:
    fits = [least <= values.min() <= values.max() <= most for least, most in DATES]
    is_day = fits[3] and np.isin(values // 100 % 100, range(1, 13)).all()
    is_day = is_day and np.isin(values % 100, range(1, 32)).all() and len(set(values)) > 2
    # Only one number like 20240131 in 27 is a day of the calendar.
    if is_day or (word == "date" and any(fits)) or (word == "year" and fits[0]):
        return Kind.DATE, True
    may_be = word == "event" and any(fits[1:]) and (values % 100).any()
    return (Kind.DATE, False) if may_be else None


def _by_header(values: Floats, word: str | None, is_first: bool) -> Verdict | None:
    """What whole numbers are under one of `WORDS`, if they bear it out."""
    n, distinct, low = len(values), len(np.unique(values)), values.min()
    is_coded = -1 <= low <= 2 and np.ptp(values) <= 2 * distinct < min(2 * n, 201)
    is_sure = is_first or _are_long(values)
    has_zeros = (values == 0).mean() > 0.25
    # For each word: whether the values bear it out, what they then are, and whether that is sure.
    claims = {
        "quantity": (True, Kind.NUMBER, True),
        "id": (True, Kind.ID, True),
        "code": (True, Kind.CODE, True),
        "phone": (low >= 1e6 and (values % 1000).any(), Kind.CODE, True),
        "cluster": (True, Kind.CATEGORY, is_coded),
        "category": (is_coded, Kind.CATEGORY, True),
        "kind": (is_coded, Kind.CATEGORY, False),
        "name": (distinct == n, Kind.NAME, is_sure),
        "serial": (distinct == n and not has_zeros, Kind.ID, is_sure),
        "thing": ((distinct == n or distinct > 2) and not has_zeros, Kind.ID, is_sure),
        "counter": (distinct == n and is_first, Kind.ID, True),
        "key": (np.median(values) >= 1000, Kind.ID, False),
    }
    is_borne_out, kind, is_settled = claims.get(str(word), (False, Kind.NUMBER, True))
    return (kind, bool(is_settled)) if is_borne_out else None


def _by_values(layout: Layout, position: int, values: Floats, is_first: bool) -> Verdict:
    """Whole numbers that count the rows, look handed out, or are codes, in any language."""
    n, low = len(values), values.min()
    if n < 3 or len(layout.numeric) < 2:
        return MEASURED
    is_round = low > 100 and str(int(low) - 1).rstrip("0") in "123456789"  # as 101 or 5001 is
    steps = np.diff(np.sort(values) if is_round else values)
    if (0 <= low <= 1 or low > 100) and steps.min() >= 1 and (steps == 1).mean() >= 0.75:
        return _of_count(n, low, bool(is_round), is_first)
    if is_first and _are_serials(values):
        return Kind.ID, False
    is_outer = is_first or position == len(layout.contents) - 1
    return _as_classes(layout, values) if is_outer else MEASURED


def _of_count(n: int, low: float, is_round: bool, is_first: bool) -> Verdict:
    """A short count may be chance."""
    if n >= 10 or (is_first and is_round):
        return Kind.ID if low > 1 else Kind.ROW_NUMBER, is_first
    return (Kind.ID, False) if is_first and n >= 5 else MEASURED


def _are_serials(values: Floats) -> bool:
    """Whether none repeats, and they are long and alike, or rise, or are too close for chance."""
    n, rises = len(values), (np.diff(values) > 0).all()
    is_long = n > 3 and _are_long(values) and (rises or values.min() >= 100_000)
    is_many = n >= 20 and (rises or np.ptp(values) < 2 * n)
    return len(np.unique(values)) == n and bool(is_long or is_many)


def _are_long(values: Floats) -> bool:
    low, high = values.min(), values.max()
    return bool(low >= 10_000 and len(f"{low:.0f}") == len(f"{high:.0f}") and (values % 10).any())


def _as_classes(layout: Layout, values: Floats) -> Verdict:
    """Codes count up from 0 or 1 in runs, or in a file with no header as they first appear."""
    steps, count = np.diff(np.maximum.accumulate(values)), len(np.unique(values))
    is_coded = values[0] == values.min() in (0, 1) and steps.max() == 1
    is_sorted = len(values) >= 20 and count > 2 and np.diff(values).min() == 0
    is_headless = layout.table.columns.dtype.kind == "i"
    if not (is_coded and 1.5 * count < len(values) and (is_sorted or is_headless)):
        return MEASURED
    if count > MOST_CODES:
        return Kind.ID, False
    richest = max(len(np.unique(_finite(layout, p))) for p in layout.numeric[-4:])
    return (Kind.CATEGORY, False) if richest > count else MEASURED
