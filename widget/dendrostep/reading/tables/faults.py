"""Rule 2: odd cells among numbers make one question for the whole table. Then come the gaps."""

from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools, Floats
from dendrostep.data import METRICS_FOR_GAPS
from dendrostep.errors import InputError
from dendrostep.reading.cells.numerals import is_gap, is_number, numeral
from dendrostep.reading.layout import Kind, Layout, Role
from dendrostep.reading.tables.contents import values_of
from dendrostep.reading.tables.roles import Choice
from dendrostep.wording import counted, listing, number, quoted


def row_name(layout: Layout, names: pd.Index, row: int) -> str:
    key, label = quoted(layout.table.index[row]), quoted(names[row])
    place = f"row {key}" if layout.lines is None else f"line {layout.lines[row]}"
    return place if label == key else f"{place} ({label})"


def two_readings(place: str, cell: str) -> InputError:
    found = numeral(cell)
    readings = sorted(found.readings.items() if found else (), key=lambda pair: abs(pair[1]))
    return InputError(
        f"In {place}, {cell!r} could be {' or '.join(f'{value:g}' for _, value in readings)}, and "
        "no other number settles it.",
        [(f"It is {value:g}", {"decimal": mark}) for mark, value in readings],
    )


def measured(layout: Layout, used: list[int], names: pd.Index, options: Any) -> Floats:
    """The values of these columns, with NaN for a gap, once no cell of theirs is in doubt."""
    _check_decimal_marks(layout, used)
    values, odd = values_of(layout, used), dict[int, dict[int, float]]()
    for place in np.flatnonzero(~np.isfinite(values).all(axis=0)).tolist():
        if cells := _odd_cells(layout, used[place], values[:, place]):
            odd[used[place]] = cells
    if not odd:
        return values
    # As with gaps, "drop" leaves out the rows that have one, unless those are most rows.
    may_drop = options.get("missing") == "drop" and 2 * max(map(len, odd.values())) <= len(values)
    if any(layout.contents[p] is Kind.TEXT for p in odd) or not (options.get("odd") or may_drop):
        raise _question(layout, odd, names, len(used))
    values = np.array(values)
    for position, cells in odd.items():
        found = [*cells.values()] if options.get("odd") == "number" else np.nan
        values[list(cells), used.index(position)] = np.where(np.isinf(found), np.nan, found)
    return values


def _check_decimal_marks(layout: Layout, used: list[int]) -> None:
    for position in sorted(layout.numbers.keys() & set(used)):
        if cell := layout.numbers[position].two_ways:
            error = two_readings(f"column {quoted(layout.table.columns[position])}", cell)
            hint = "Convert the column to numbers, or open its file with ds.read."
            raise InputError(error.message, hint=hint) if layout.lines is None else error


def _odd_cells(layout: Layout, position: int, values: Floats) -> dict[int, float]:
    if position in layout.numbers:
        odd = layout.numbers[position].odd
    else:
        column: Any = layout.table.iloc[:, position].reset_index(drop=True)[~np.isfinite(values)]
        odd = {row: np.nan for row, cell in column.dropna().items() if not is_gap(cell)}
    return {row: value for row, value in odd.items() if row not in layout.totals}


def _question(layout: Layout, odd: dict[int, Any], names: pd.Index, width: int) -> InputError:
    headers = [layout.table.columns[position] for position in odd]
    row, first = min((min(cells), position) for position, cells in odd.items())
    cell, column = layout.table.iloc[row, first], quoted(layout.table.columns[first])
    start = f"In {row_name(layout, names, row)}, column {column} holds"
    them = f"column {column}" if len(odd) == 1 else counted(len(odd), "column")
    leave_out = [(f"Leave out {them}", {"roles": dict.fromkeys(headers, "ignore")})]
    ways: list[Any] = leave_out if len(odd) < width else []
    if str(cell).startswith("="):
        fault = "a formula that was never calculated. Save it again in a spreadsheet program."
        return InputError(f"{start} {fault}", ways)
    if layout.contents[first] is Kind.TEXT:
        compare = {"metric": "gower", "roles": {layout.table.columns[first]: "category"}}
        ways.insert(0, ("Compare it as a category", compare))
        return InputError(f"{start} {quoted(cell)}, which is text.", ways)
    cells = {layout.table.iloc[r, p]: odd[p][r] for p in odd for r in list(odd[p])[:20]}
    fault = "in another unit or notation than the rest" if is_number(cell) else "not a plain number"
    fault = fault if isinstance(cell, str) else "not a finite number"
    message, count = f"{start} {quoted(cell)}, which is {fault}.", sum(map(len, odd.values()))
    if count > 1:
        message += f" There are {count:,} such cells in {them}, like {listing(_kinds(cells), 99)}."
    return InputError(message, [*_readings(layout, odd, cells, them), *ways])


def _readings(layout: Layout, odd: dict[int, Any], cells: dict[Any, float], them: str) -> Any:
    """What odd cells can be: their numbers, gaps, categories or, in a first column, labels."""
    headers = [layout.table.columns[position] for position in odd]
    numbers = [f"{quoted(cell)} is {number(v, 6)}" for cell, v in cells.items() if np.isfinite(v)]
    ways: list[Any] = [(label, {"odd": "number"}) for label in numbers[:1]]
    if min(map(len, odd.values())) < len(layout.table):
        ways.append(("Treat them as gaps", {"odd": "gap"}))
    ways.append((f"Treat {them} as categories", {"roles": dict.fromkeys(headers, "category")}))
    if list(odd) == [0] and layout.numeric[1:] and Role.LABEL not in layout.roles:
        ways.append(("It labels the rows", {"roles": {headers[0]: "label"}}))
    return ways


def _kinds(cells: Any) -> list[Any]:
    """A few examples that differ in more than their digits."""
    return [*{str(cell).strip("0123456789.,-"): cell for cell in [*cells][::-1]}.values()][::-1][:6]


def whole_rows(choice: Choice, values: Floats, names: pd.Index, missing: str) -> Any:
    """The items that can be measured. Raises for the first gap in the way, unless rows may go."""
    (layout, used, _, metric, _), is_item = choice, np.ones(len(values), bool)
    is_item[list(layout.totals)] = False
    is_blank = np.isnan(values) & is_item[:, None]
    if not is_blank.any() or (missing, metric) == ("error", "gower"):
        return is_item
    has_values, is_whole = is_item & ~is_blank.all(axis=1), is_item & ~is_blank.any(axis=1)
    if (kept := {"pairwise": has_values, "drop": is_whole}.get(missing, np.False_)).any():
        return kept
    row, place = divmod(int(is_blank.argmax()), len(used))
    name, cell = layout.table.columns[used[place]], layout.table.iloc[row, used[place]]
    lost, n = is_item.sum() - is_whole.sum(), is_item.sum()
    drop = [(f"Leave out {lost:,} of {n:,} rows", {"missing": "drop"})] * int(lost < n - 1)
    may_pair = metric in METRICS_FOR_GAPS and len(used) > 1 and _overlap(~is_blank[has_values])
    ways: list[Any] = [("Compare rows on what both have", {"missing": "pairwise"})] * may_pair
    if len(used) > 1 and not (is_blank[row].all() and 2 * lost <= n):
        ways.append((f"Leave out column {quoted(name)}", {"roles": {name: "ignore"}}))
    written = f" ({quoted(cell)})" if isinstance(cell, str) and cell.strip() else ""
    raise InputError(
        f"In {row_name(layout, names, row)}, column {quoted(name)} is blank{written}."
        + " No row is complete." * int(lost == n),
        [*ways, *drop] if 4 * lost > n else [*drop, *ways],
    )


def _overlap(is_known: Bools) -> bool:
    """Whether each two rows have a column in common."""
    sparsest = is_known[np.argsort(is_known.sum(axis=1))[:1000]].astype(np.float32)
    return bool((sparsest @ sparsest.T).all())
