"""Matrices that come as tables: a square among other columns, or a list of pairs."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats
from dendrostep.data import is_row_numbers
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.layout import Kind, Layout
from dendrostep.reading.matrices.printed import Printed, key
from dendrostep.reading.matrices.squares import looks_like_matrix
from dendrostep.reading.tables.kinds import header_words, kinds_of, suggested_by
from dendrostep.reading.tables.roles import positions_of
from dendrostep.reading.tables.totals import IS_SUMMARY
from dendrostep.reading.tables.values import values_of
from dendrostep.wording import counted, listing, quoted

MOST_OTHER_COLUMNS = 6
PAIR_HEADERS = re.compile(
    r"from to|source target|i j|origin destination|row col(umn)?|(\D+?) ?[1a] \2 ?[2b]"
)
DISTANCE = re.compile(r"dist|diss|\b(km|miles)\b|entfernung|abstand")
SIMILARITY = re.compile(r"simil|\bsim\b|corr|identity|\bani\b")
AS_POINTS = ("Each row is an item", {"kind": "points"})


def square_in(layout: Layout, is_declared: bool = False) -> Printed | None:
    """It has `top` labels only if they match the rows', which proves that it is a matrix."""
    table = layout.table.iloc[: len(layout.table) - len(layout.totals)]
    n, width = table.shape
    if not 2 <= n <= width <= n + MOST_OTHER_COLUMNS:
        return None

    def square(used: list[int], side: Any, top: Any = None) -> Printed:
        is_plain = set(used) <= numeric - layout.converted.keys()
        body = values_of(layout, used)[:n] if is_plain else table.iloc[:, used].to_numpy(object)
        return Printed(body, side, top, decimal=None if layout.doubts else layout.decimal)

    numeric = {p for p, kind in enumerate(layout.contents) if kind in (Kind.NUMBER, Kind.EMPTY)}
    places = {key(header): position for position, header in enumerate(table.columns)}
    measured = {p for p in numeric - {0} if not IS_SUMMARY.fullmatch(str(table.columns[p]))}
    sides = {p: table.iloc[:, p].tolist() for p in range(width) if p == 0 or p not in numeric}
    sides |= {width: table.index.tolist()} if table.index.dtype.kind == "O" else {}
    for position, side in () if is_row_numbers(table.columns) else sides.items():
        used = [places.get(key(label), position) for label in side]
        if len(set(used) - {position}) == n and measured <= set(used):
            return square(used, side, side)
    kinds = kinds_of(layout)
    for used in map(
        sorted,
        (numeric, numeric - {0}, numeric - {p for p in numeric if kinds[p] is not Kind.NUMBER}),
    ):
        with np.errstate(all="ignore"):
            if len(used) == n and (is_declared or looks_like_matrix(values_of(layout, used)[:n])):
                return square(
                    used, next((sides[p] for p in reversed(sides) if p not in used), None)
                )
    return None


def pairs_in(layout: Layout, options: Mapping[str, Any], is_declared: bool) -> Printed | None:
    """Two columns of the same items, no pair of which comes twice, and a column of numbers."""
    table, contents = layout.table, layout.contents
    a = int(len(contents) > 3 and suggested_by(table.columns[0]) == "rows")
    numeric = [p for p in range(a + 2, len(contents)) if contents[p] is Kind.NUMBER]
    if len(table) < 3 or not 1 <= len(numeric) <= 12 or contents[a] is not contents[a + 1]:
        return None
    words = [header_words(header) for header in table.columns]
    is_headed = PAIR_HEADERS.fullmatch(f"{words[a]} {words[a + 1]}")
    is_told = any(DISTANCE.search(words[p]) or SIMILARITY.search(words[p]) for p in numeric)
    if contents[a] is not Kind.TEXT and not (
        is_declared and len(contents) == 3 or is_headed and is_told
    ):
        return None
    ends = table.iloc[:, [a, a + 1]]
    some = ends.iloc[:: len(ends) // 5000 + 1].astype(str)
    is_linked = some.iloc[:, 1].isin(some.iloc[:, 0]).any()
    if not is_linked or some.duplicated().any() or ends.isna().any(axis=None):
        return None
    codes, labels = pd.factorize(ends.to_numpy().ravel())
    (first, second), n = codes.reshape(-1, 2).T, len(labels)
    listed = (
        len(np.unique(np.minimum(first, second) * n + np.maximum(first, second)))
        - (first == second).sum()
    )
    absent = n * (n - 1) // 2 - listed
    if len(np.unique(first * n + second)) < len(table):
        return None
    if absent > listed and not (is_told or is_headed or (is_declared and contents[a] is Kind.TEXT)):
        return None
    if absent:
        raise InputError(
            f"This looks like a list of pairs of {n:,} items, but it lacks "
            f"{counted(absent, 'pair')}{_one_absent(first, second, labels)}. Each needs a number.",
            [AS_POINTS],
        )
    headers = table.columns.tolist()
    chosen = (
        numeric if options.get("columns") is None else positions_of(headers, options["columns"])
    )
    kinds = {
        p: "distances"
        if DISTANCE.search(words[p])
        else "similarities"
        if SIMILARITY.search(words[p])
        else None
        for p in chosen
    }
    if len(chosen) != 1:
        ways = [(f"Use {quoted(headers[p])}", {"columns": [headers[p]]}) for p in chosen]
        names = listing([headers[p] for p in chosen])
        raise InputError(
            f"This is a list of pairs. Which of {names} compares them?", [*ways, AS_POINTS]
        )
    for position in layout.doubts.keys() & chosen:
        raise layout.doubts[position]
    says = {"distances": False, "similarities": True}.get(str(kinds[chosen[0]]))
    square = square_of_pairs(first, second, values_of(layout, chosen)[:, 0])
    return Printed(square, labels.tolist(), labels.tolist(), is_similarity=says)


def _one_absent(first: Any, second: Any, labels: Any) -> str:
    item = np.bincount(
        np.append(first, second)[np.tile(first != second, 2)], minlength=len(labels)
    ).argmin()
    others = np.setdiff1d(
        range(len(labels)), [item, *first[second == item], *second[first == item]]
    )
    return (
        f", such as {quoted(labels[item])} with {quoted(labels[others[0]])}" if len(others) else ""
    )


def square_of_pairs(first: Any, second: Any, values: Any) -> Floats:
    n = max(first.max(), second.max()) + 1
    require_memory(10 * n * n, f"A {n:,} x {n:,} matrix", "Use fewer items.")
    square = np.full((n, n), np.nan, values.dtype)
    square[second, first] = values
    square[first, second] = values
    return square
