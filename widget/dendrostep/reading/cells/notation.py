"""Columns of cells as numbers: whether 1,234 is about one or about a thousand, and in what unit."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools, Floats, strips
from dendrostep.errors import InputError
from dendrostep.reading.cells.grid import Cells
from dendrostep.reading.cells.numerals import (
    CODE,
    COMMA,
    CURRENCY,
    DOUBTFUL_COMMA,
    DOUBTFUL_POINT,
    EMPTY,
    EXACT,
    OTHER,
    POINT,
    Numeral,
    is_blank,
    is_number,
    numeral,
)
from dendrostep.threads import in_threads

DOUBTFUL = DOUBTFUL_POINT | DOUBTFUL_COMMA
PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
BATCH = 65_536


class Numbers(NamedTuple):
    values: Floats
    """NaN for a cell that is no number, or has another unit or decimal mark than its column."""
    is_bad: Bools
    """Which of those cells are not blank either."""
    is_code: Bools
    """Which columns have digits that a float would lose."""
    decimal: str
    doubts: dict[int, InputError]
    """The question to ask if a column is used."""


def numbers_in(
    cells: Cells, places: Sequence[str], decimal: str | None = None, separator: str | None = None
) -> Numbers:
    """`places` names each column for a question, and `decimal` is the user's word."""
    forms, values = scanned(cells)
    columns, rows = np.divmod(np.flatnonzero(forms.T == OTHER), len(forms))
    texts = cells.written.take(cells.places(rows, columns))
    codes, distinct = pd.factorize(pd.Series(texts, dtype="string[pyarrow]").fillna(""))
    found = [
        numeral(text, is_amount=True) or Numeral(np.nan, EMPTY if is_blank(text) else OTHER, "")
        for text in distinct
    ]
    value, form, unit = np.array(found, object).reshape(-1, 3).T
    values[rows, columns] = value.astype(float)[codes]
    forms[rows, columns] = form.astype(int)[codes]
    units = pd.Categorical(unit, pd.unique(unit))[codes]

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
    return Numbers(values, is_bad, seen & CODE > 0, usual or ".,"[int(has_comma.any())], doubts)


def scanned(cells: Cells) -> tuple[Any, Floats]:
    """Each cell's form, and the value of those that need no `numeral`."""
    height, width = shape = cells.filled.shape
    forms, values = np.empty(shape, np.uint8, "F"), np.empty(shape, order="F")
    scan = _stored_numbers if isinstance(cells.written, np.ndarray) else _plain_numbers

    def fill(block: tuple[slice, slice]) -> None:
        found, size = scan(cells[block].flat()), forms[block].shape
        forms[block], values[block] = (part.reshape(size, order="F") for part in found)

    blocks = product(strips(height, 1, BATCH), strips(width, height, BATCH))
    list(in_threads(fill, list(blocks)))
    return forms, values


def _stored_numbers(objects: Any) -> tuple[Any, Floats]:
    import pyarrow as pa

    forms, values = np.full(len(objects), OTHER, np.uint8), np.full(len(objects), np.nan)
    is_text = np.array([isinstance(cell, str) for cell in objects], bool)
    stored = [place for place in np.flatnonzero(~is_text) if is_number(objects[place])]
    forms[stored] = EXACT
    values[stored] = [n if abs(n) < 10**308 else np.inf for n in objects[stored].tolist()]
    if is_text.any():
        forms[is_text], values[is_text] = _plain_numbers(pa.array(objects[is_text], pa.string()))
    return forms, values


def _plain_numbers(texts: Any) -> tuple[Any, Floats]:
    """Arrow reads those that are digits with one . or , and perhaps a sign and an exponent."""
    import pyarrow as pa
    import pyarrow.compute as pc

    edges = np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1, 4 * texts.offset)
    content, edges = bytes(texts.buffers()[2][edges[0] : edges[-1]]) + b" ", edges - edges[0]
    starts, ends, characters = edges[:-1], edges[1:], np.frombuffer(content, np.uint8)
    # Blanks, most words and amounts such as $12 start or end otherwise, and Arrow is slow to fail.
    firsts, lasts = characters.take(starts), characters.take(ends - 1)
    may_be = (firsts - ord("+") <= ord("9") - ord("+")) & (lasts - ord("0") < 10) & (ends > starts)
    valid = np.packbits(may_be, bitorder="little")
    pointed = content.translate(bytes.maketrans(b",", b".")) if b"," in content else content
    texts = pa.StringArray.from_buffers(len(texts), *map(pa.py_buffer, (edges, pointed, valid)))
    try:
        numbers = texts.cast("float64")
    except pa.ArrowInvalid:
        numbers = pc.if_else(pc.match_substring_regex(texts, PLAIN), texts, None).cast("float64")
    values, sizes = np.asarray(numbers), ends - starts
    mark = pc.find_substring(texts, ".").fill_null(-1).to_numpy()
    has_comma = characters.take(starts + mark) == ord(",")
    is_doubtful = (sizes - mark == 4) & (np.abs(values) >= 1) & (np.abs(values) < 1000)
    is_doubtful[is_doubtful] = characters[ends[is_doubtful] - 2] <= ord("9")  # not so 1.5e2
    is_code = ((firsts == ord("0")) & (sizes > 1)) | (sizes > 15)
    marked = POINT << (has_comma.view(np.uint8) + 2 * is_doubtful.view(np.uint8))
    forms = np.where(mark >= 0, marked, np.where(is_code, np.uint8(CODE), np.uint8(EXACT)))
    forms[~np.isfinite(values)], forms[sizes == 0] = OTHER, EMPTY
    return forms, values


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
    # 0.5 among percentages may be a half, and a word that is no known unit may be "million".
    if is_usual and (usual == "%" or " " in str(usual)):
        values[bare] = np.nan
