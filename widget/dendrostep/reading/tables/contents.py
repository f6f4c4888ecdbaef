"""What a column's cells are (numbers, yes and no, dates or text), and their values as floats."""

import re
from datetime import date, time, timedelta
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats
from dendrostep.data import Categories
from dendrostep.reading.cells import numerals
from dendrostep.reading.cells.numerals import is_blank, is_gap, is_number, numeral
from dendrostep.reading.layout import Kind, Layout

SAMPLE_SIZE, DAY = 300, pd.Timedelta(days=1)
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE_TEXT = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-\d\d\b|\d\d?:\d\d"
    rf"|\d\d?[-. ]+{MONTH}[-., ]+\d\d|{MONTH}[-. ]+\d\d?(,? \d{{4}}|\d\d))",
    re.IGNORECASE,
)
NUMBERED_NAME = re.compile(rf"\d\d?\.? ?(?i:{MONTH})|(\d\d?[^\W\d]+|[(\d)]+[A-Za-z])(?<!\d[kKM])")
FORMULA = re.compile(r"=[-+($\w…]|#[A-Z/0]+[!?]")
TRUTH = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
TICKS = {"x", "✓", "✔", "☑"}
"""In a column of nothing else, a blank is a no."""
# A questionnaire's scales, from the lowest step up.
SIDE = "(agree|satisfied|likely|important|comfortable|confident|useful|helpful|happy)"
DEGREES = "(slightly|somewhat|fairly|mostly|tend to) ,,(very|strongly) ,(extremely|completely) "
SCALES = [
    ",".join(f"{degree}(dis|un){SIDE}" for degree in DEGREES.split(",")[::-1])
    + ",neutral|undecided|neither .*,"
    + ",".join(degree + SIDE for degree in DEGREES.split(",")),
    "never,rarely,seldom,occasionally,sometimes,often,usually,very often,always",
    "very poor,poor,fair,average,good,very good,excellent",
    "very low,low,medium,moderate,high,very high",
]


def sampled(n: int) -> slice:
    """A few hundred places from all along a column."""
    return slice(None, None, n // SAMPLE_SIZE + 1)


def content_of(cells: Any) -> Kind:
    some = list(cells[sampled(len(cells))])
    if all(isinstance(cell, str) and numerals.IS_ORDINARY(cell) for cell in some):
        return Kind.NUMBER
    filled = [cell for cell in some if not is_blank(cell)]
    if len(filled) < min(len(cells), 20):
        filled = [cell for cell in cells if not is_blank(cell)][:SAMPLE_SIZE]
    if not filled:
        return Kind.EMPTY
    return Kind.NUMBER if _are_numbers(filled) else _other_content(filled, len(filled) < len(cells))


def _are_numbers(cells: list[Any]) -> bool:
    """Whether half are numbers, so that no typo makes it text, or they vary more than its words.

    That takes in 74 bhp, 88 bhp, 90 bhp, and many a "n.d." among a few measurements.
    """
    texts = [str(cell) for cell in cells if not is_gap(cell)]
    plain = [str(cell) for cell in cells if is_number(cell) or FORMULA.match(str(cell))]
    rest = {t: None if NUMBERED_NAME.fullmatch(t) else numeral(t) for t in {*texts} - {*plain}}
    numbers = plain + [text for text in texts if rest.get(text)]
    words = {found.word if found else text for text, found in rest.items()}
    is_varied = len(set(numbers)) > len(words) - any("." in text for text in plain)
    return is_varied or (bool(plain) and 2 * len(numbers) >= len(texts))


def _other_content(filled: list[Any], has_blanks: bool) -> Kind:
    texts = [str(cell).strip().lower() for cell in filled]
    if set(texts) <= TRUTH.keys() or (set(texts) <= TICKS and has_blanks):
        return Kind.YES_NO
    is_stored = [isinstance(cell, date | time | timedelta | pd.Period) for cell in filled]
    dates = sum(map(max, is_stored, map(bool, map(DATE_TEXT.match, texts))))
    return Kind.DATE if 2 * dates > len(filled) else Kind.TEXT


def values_of(layout: Layout, used: list[int]) -> Floats:
    """NaN stands for each cell that has no value."""
    table = layout.table
    part = table if used == list(range(table.shape[1])) else table.iloc[:, used]
    if all(dtype.kind in "iufb" for dtype in set(part.dtypes.tolist())):
        return part.to_numpy(float, na_value=np.nan)
    return np.column_stack([_as_floats(layout, position) for position in used])


def _as_floats(layout: Layout, position: int) -> Any:
    if position in layout.numbers:
        return layout.numbers[position].values
    column, content = layout.table.iloc[:, position], layout.contents[position]
    if column.dtype.kind in "iufb":
        return column.to_numpy(float, na_value=np.nan)
    texts = column.astype(str).str.strip()
    if content is Kind.YES_NO:
        is_ticked = texts.str.lower().isin(TICKS)
        return (is_ticked if is_ticked.any() else texts.str.lower().map(TRUTH)).to_numpy(float)
    if content is not Kind.DATE:
        return numerals.numbers_in([column.tolist()])[0][0].values
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    is_span = texts.str.fullmatch(r"-?\d+ days?.*|\d+:\d\d:[\d.]+")
    spans = pd.to_timedelta(texts.where(is_span), errors="coerce")
    return ((dates - pd.Timestamp(0, tz="UTC")) / DAY).fillna(spans / DAY)


def coded(layout: Layout, position: int, known: Categories | None = None) -> tuple[Any, Categories]:
    """A column of categories as codes. Levels that are not `known` come after those that are."""
    column = layout.table.iloc[:, position]
    if layout.contents[position] is Kind.YES_NO and (not known or known.levels == ("no", "yes")):
        # As in R's daisy, two rows that both say False are no more alike for it.
        is_logical = any(str(cell).strip().lower() in ("true", "false") for cell in column.unique())
        answers = Categories(("no", "yes"), "asymmetric" if is_logical else "nominal")
        return _as_floats(layout, position), answers
    codes, found = pd.factorize(column)
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in found.tolist()]
    known = known or _in_order(column, cells)
    levels: dict[Any, Any] = {}
    for cell in [*known.levels, *filter(_is_level, cells)]:
        levels.setdefault(_folded(cell), cell)
    places = {key: float(code) for code, key in enumerate(levels)}
    recoded = np.array([*(places.get(_folded(cell), np.nan) for cell in cells), np.nan])
    return recoded[codes], Categories(tuple(levels.values()), known.kind)


def _in_order(column: "pd.Series[Any]", cells: list[Any]) -> Categories:
    """The levels of an ordered `Categorical`, or three or more answers on one of `SCALES`."""
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        return Categories(tuple(column.dtype.categories), "ordinal")
    answers = {str(_folded(cell)): cell for cell in cells[:30][::-1] if _is_level(cell)}
    for steps in (scale.split(",") for scale in SCALES):
        ranked = [[answers[a] for a in answers if re.fullmatch(step, a)][:1] for step in steps]
        if sum(map(len, ranked)) == len(answers) > 2:
            return Categories(tuple(sum(ranked, [])), "ordinal")
    return Categories(())


def _is_level(cell: Any) -> bool:
    return str(cell).lower() not in numerals.GAPS


def _folded(cell: Any) -> Any:
    """Red, red and RED are one category, but short codes such as AA, Aa and aa are three."""
    is_word = isinstance(cell, str) and len(set(cell.casefold())) > 2
    return " ".join(cell.casefold().split()) if is_word else cell
