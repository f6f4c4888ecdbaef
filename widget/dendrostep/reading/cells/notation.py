"""Columns of cells as numbers: whether 1,234 is about one or about a thousand, and in what unit."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools, Floats
from dendrostep.errors import InputError
from dendrostep.reading.cells.grid import Cells
from dendrostep.reading.cells.numerals import CURRENCY, Numeral, is_blank, numeral
from dendrostep.reading.cells.spans import (
    COMMA,
    DOUBTFUL_COMMA,
    DOUBTFUL_POINT,
    EMPTY,
    EXACT,
    OTHER,
    POINT,
)

DOUBTFUL = DOUBTFUL_POINT | DOUBTFUL_COMMA


class Numbers(NamedTuple):
    values: Floats
    """NaN for a cell that is no number, or has another unit or decimal mark than its column."""
    is_bad: Bools
    """Which of those cells are not blank either."""
    decimal: str
    doubts: dict[int, InputError]
    """The question to ask if a column is used."""


def numbers_in(
    cells: Cells, places: Sequence[str], decimal: str | None = None, separator: str | None = None
) -> Numbers:
    """`places` names each column for a question, and `decimal` is the user's word."""
    forms, values = cells.forms.copy("F"), cells.values.copy("F")
    columns, rows = np.nonzero(forms.T == OTHER)
    texts = np.fromiter(map(str, cells.at(rows, columns)), object, len(rows))
    codes, distinct = pd.factorize(texts)
    found = [numeral(t) or Numeral(np.nan, EMPTY if is_blank(t) else OTHER, "") for t in distinct]
    parts = np.array(found, object).reshape(-1, 3)[codes]
    values[rows, columns], forms[rows, columns], units = parts.T

    seen = np.bitwise_or.reduce(forms, axis=0)
    shown = {mark for mark, form in ((".", POINT), (",", COMMA)) if (seen & form).any()}
    usual = decimal or (shown.pop() if len(shown) == 1 else None)
    has_comma, doubts = np.full(len(seen), usual == ","), {}
    for column in (
        np.flatnonzero(seen & (POINT | COMMA | DOUBTFUL)).tolist() if usual is None else ()
    ):
        points, commas = (np.count_nonzero(forms[:, column] == form) for form in (POINT, COMMA))
        has_comma[column] = commas > points
        if not points and not commas:
            has_comma[column], row = _by_custom(forms[:, column], values[:, column], separator)
            if row is not None:
                cell, value = cells.at([row], column)[0], values[row, column]
                doubts[column] = _two_readings(places[column], cell, value)
    is_foreign = np.where(has_comma, POINT | DOUBTFUL_POINT, COMMA | DOUBTFUL_COMMA)
    if (seen & is_foreign).any():
        foreign = forms & is_foreign.astype(np.uint8)
        values = np.where(foreign & DOUBTFUL, np.rint(values * 1000), values)
        values[foreign & (POINT | COMMA) > 0] = np.nan
    for column in np.unique(columns[units != ""]):
        here = slice(*np.searchsorted(columns, [column, column + 1]))
        _keep_one_unit(values[:, column], rows[here], units[here])
    is_bad = (forms != EMPTY) & ~np.isfinite(values)
    return Numbers(values, is_bad, usual or ("," if has_comma.any() else "."), doubts)


def _by_custom(forms: Any, values: Floats, separator: str | None) -> tuple[bool, int | None]:
    """For a column whose marks all read two ways: has it decimal commas, or which row is in doubt?

    Semicolons go with decimal commas and other separators with points, unless the column reads
    like 950 and 12.500, which no program writes for decimals.
    """
    rows = np.flatnonzero(forms & DOUBTFUL)
    is_comma = forms[rows] == DOUBTFUL_COMMA
    if separator == "," and is_comma.any():
        return False, None
    largest_whole = np.abs(values[forms == EXACT]).max(initial=0)
    ends_in_zero = np.rint(values[rows] * 1000) % 10 == 0
    like_thousands = largest_whole >= 100 or (largest_whole > 0 and ends_in_zero.any())
    like_thousands |= ends_in_zero.all() and separator != ","
    is_usual = (is_comma == (separator == ";")).all()
    return separator == ";", None if is_usual and not like_thousands else int(rows[0])


def _two_readings(place: str, cell: str, small: float) -> InputError:
    mark, other = ".," if "." in cell else ",."
    readings = {mark: f"{small:g}", other: f"{small * 1000:g}"}
    return InputError(
        f"In {place}, {cell.strip()!r} could be {' or '.join(readings.values())}, and no other "
        "number settles it.",
        [(f"It is {value}", {"decimal": decimal}) for decimal, value in readings.items()],
    )


def _keep_one_unit(values: Floats, rows: Any, units: Any) -> None:
    rows, units = rows[units != ""], units[units != ""]
    bare = ~np.isnan(values) & (values != 0)
    bare[rows] = False
    usual = pd.Series(units).value_counts().idxmax()
    is_usual = (units == usual).sum() > bare.sum() or bool(re.fullmatch(CURRENCY, str(usual)))
    values[rows[(units != usual) | (not is_usual)]] = np.nan
    if usual == "%" and is_usual:
        values[bare] = np.nan  # 0.5 among percentages may be a half, or half of one per cent
