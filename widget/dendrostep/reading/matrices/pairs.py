"""A matrix as a list of pairs: two columns of the same items, and a column of numbers."""

import re
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.columns.names import header_words, suggested_by
from dendrostep.reading.columns.roles import positions_of
from dendrostep.reading.columns.values import values_of
from dendrostep.reading.layout import Kind, Layout
from dendrostep.reading.matrices.printed import AS_POINTS, Printed
from dendrostep.wording import counted, listing, quoted

ENDS = re.compile(r"from to|source target|i j|origin dest\w*|row col\w*|(\D+?) ?[1a] \1 ?[2b]")
DISTANCE = re.compile(r"\b(dist(an\w+)?|diss(im\w*)?|km|miles|entfernung|abstand)\b")
SIMILARITY = re.compile(r"\b(sim(il\w+)?|corr?(elation)?|identity|ani)\b")
MOST_VALUE_COLUMNS = 12


def pairs_in(layout: Layout, columns: Any, is_declared: bool) -> Printed | None:
    """`columns` names the numbers to use, and `is_declared` says that the user wants a matrix."""
    table, contents = layout.table, layout.contents
    if len(table) < 3 or not 3 <= len(contents) <= MOST_VALUE_COLUMNS:
        return None
    headers, words = table.columns.tolist(), list(map(header_words, table.columns))
    a = int(len(headers) > 3 and suggested_by(headers[0]) == "rows")
    numeric = [p for p in layout.numeric if p >= a + 2]
    is_headed = bool(ENDS.fullmatch(f"{words[a]} {words[a + 1]}"))
    is_named = any(DISTANCE.search(words[p]) or SIMILARITY.search(words[p]) for p in numeric)
    is_worded = contents[a] is contents[a + 1] is Kind.TEXT
    may_be = is_worded or (is_headed and is_named) or (is_declared and len(headers) == 3)
    if not (numeric and may_be and (found := _numbered_items(table.iloc[:, [a, a + 1]]))):
        return None

    first, second, labels = found
    is_listed = square_of_pairs(first, second, np.ones(len(first), np.float32)) == 1
    absent = np.argwhere(np.triu(~is_listed, 1))
    is_sure = is_headed or is_named or (is_declared and is_worded)
    is_near = len(absent) <= len(first) and 2 * len(np.intersect1d(first, second)) >= len(labels)
    if len(absent) and not (is_sure or is_near):
        return None
    if len(absent):
        one, other = (quoted(labels[item]) for item in absent[0])
        raise InputError(
            f"This looks like a list of pairs of {len(labels):,} items, but it lacks "
            f"{counted(len(absent), 'pair')}, such as {one} with {other}. Each needs a number.",
            [AS_POINTS],
        )
    chosen = numeric if columns is None else positions_of(headers, columns)
    if len(chosen) != 1:
        names = [headers[p] for p in numeric]
        ways: Any = [*((f"Use {quoted(name)}", {"columns": [name]}) for name in names), AS_POINTS]
        raise InputError(f"This is a list of pairs. Which of {listing(names)} compares them?", ways)
    layout.check_readable(chosen)
    header = words[chosen[0]]
    says = False if DISTANCE.search(header) else True if SIMILARITY.search(header) else None
    square = square_of_pairs(first, second, values_of(layout, chosen)[:, 0])
    return Printed(square, labels, labels, is_similarity=says, is_list=True)


def _numbered_items(ends: pd.DataFrame) -> tuple[Any, Any, list[Any]] | None:
    """Each row's two items by number, and their labels, if both columns draw on one small set."""
    some = ends.iloc[:: len(ends) // 5000 + 1].astype(str)
    if not some.iloc[:, 1].isin(some.iloc[:, 0]).any() or some.duplicated().any():
        return None
    codes, labels = pd.factorize(ends.to_numpy().ravel())
    first, second, n = codes[::2], codes[1::2], len(labels)
    is_unique = len(np.unique(first * n + second)) == len(ends)
    is_dense = codes.min() >= 0 and n * n <= 100 * len(ends)
    return (first, second, labels.tolist()) if is_unique and is_dense else None


def square_of_pairs(first: Any, second: Any, values: Any) -> Any:
    """NaN marks a pair that is given in neither order."""
    n = max(first.max(), second.max()) + 1
    require_memory(10 * n * n, f"A {n:,} x {n:,} matrix", "Use fewer items.")
    square = np.full((n, n), np.nan, values.dtype)
    square[second, first] = values
    square[first, second] = values
    return square
