"""Blank and bad cells: the rows that they cost, or the question that they raise."""

from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools, Floats
from dendrostep.data import METRICS_FOR_GAPS, YES_NO_METRICS
from dendrostep.errors import InputError
from dendrostep.reading.cells import is_blank, numeral
from dendrostep.reading.columns.contents import FORMULA
from dendrostep.reading.columns.roles import Choice
from dendrostep.reading.layout import Kind, Layout, Role
from dendrostep.wording import listing, quoted

UNCALCULATED = "holds a formula that was never calculated. Save it again in a spreadsheet program"


def row_name(layout: Layout, names: pd.Index, row: int) -> str:
    key, label = quoted(layout.table.index[row]), quoted(names[row])
    place = f"row {key}" if layout.lines is None else f"line {layout.lines[row]}"
    return place if label == key else f"{place} ({label})"


def whole_rows(
    choice: Choice, values: Floats, names: pd.Index, is_item: Bools, missing: str
) -> Bools:
    """The items that can be measured. Raises for the first cell in the way, unless rows may go."""
    layout, used, _, metric = choice
    if np.isfinite(values).all():
        return is_item
    is_faulty = ~np.isfinite(values) & is_item[:, None]
    is_bad, dtypes = np.isinf(values) & is_faulty, layout.table.dtypes.tolist()
    for place, position in enumerate(used):
        if dtypes[position].kind in "Oc" and layout.roles[position] is Role.MEASURE:
            rows = np.flatnonzero(is_faulty[:, place])
            is_bad[rows, place] = [not is_blank(cell) for cell in layout.table.iloc[rows, position]]
    has_values = is_item & (~is_faulty | is_bad).any(axis=1)
    if missing == "pairwise" and has_values.any() and not is_bad.any():
        return has_values
    if missing == "pairwise" or (missing == "error" and metric == "gower"):
        is_faulty = is_bad
    is_whole = is_item & ~is_faulty.any(axis=1)
    if not is_faulty.any() or (missing == "drop" and is_whole.any()):
        return is_whole

    row, place = divmod(int(is_faulty.argmax()), len(used))
    name, cell = layout.columns[used[place]].name, layout.table.iloc[row, used[place]]
    lost, n = is_item.sum() - is_whole.sum(), is_item.sum()
    drop = (f"Leave out {lost:,} of {n:,} rows", {"missing": "drop"})
    advice: list[Any] = [drop] if lost < n - 1 else []
    text, fault = cell.strip() if isinstance(cell, str) else "", f"holds {quoted(cell)}"
    if is_blank(cell):
        fault = f"is blank ({quoted(cell)})" if text else "is blank"
        if metric in METRICS_FOR_GAPS and not is_bad.any() and _overlap(~is_faulty[has_values]):
            pairwise = ("Compare rows on what both have", {"missing": "pairwise"})
            advice = [pairwise, *advice] if 4 * lost > n else [*advice, pairwise]
    elif layout.contents[used[place]] is Kind.TEXT:
        fault += ", which is text"
        advice = [("Compare it as a category", {"metric": "gower"})] if metric != "gower" else []
    elif FORMULA.match(text):
        fault, advice = UNCALCULATED, []
    elif numeral(text, is_amount=True) and np.isnan(values[row, place]):
        fault += ", with another unit or decimal mark than the rest"
        advice = advice if 3 * lost <= n else []
    else:
        fault += ", which is not a finite number"
    if len(used) > 1 and not (is_faulty[row].all() and 2 * lost <= n):
        advice.append((f"Leave out column {quoted(name)}", {"roles": {name: "ignore"}}))
    advice.sort(key=lambda way: way is drop and 2 * lost > n)
    where, more = row_name(layout, names, row), " No row is complete." if lost == n else ""
    raise InputError(f"In {where}, column {quoted(name)} {fault}.{more}", advice)


def check_yes_no(choice: Choice, values: Floats) -> None:
    """Under a metric such as Jaccard's, a count among the answers is its column's fault."""
    if choice.metric in YES_NO_METRICS:
        is_count = ~(np.isin(values, (0, 1)) | np.isnan(values)).all(axis=0)
        if is_count.any() and not is_count.all():
            names = choice.layout.table.columns[np.compress(is_count, choice.used)].tolist()
            raise InputError(
                f"The {choice.metric} distance is for yes and no, but there are more than 0s and "
                f"1s in {listing(names)}.",
                [(f"Leave out {listing(names, 3)}", {"roles": dict.fromkeys(names, "ignore")})],
            )


def _overlap(is_known: Bools) -> bool:
    """Whether each two rows have a column in common."""
    sparsest = is_known[np.argsort(is_known.sum(axis=1))[:1000]].astype(np.float32)
    return bool((sparsest @ sparsest.T).all())
