"""A layout as points: its labels, its faulty cells, and its scaling."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools, Floats
from dendrostep.data import (
    METRICS_FOR_GAPS,
    Points,
    as_labels,
    given_labels,
    in_order_of,
    index_labels,
    is_flat,
    make_points,
    standardise,
)
from dendrostep.errors import InputError
from dendrostep.reading.cells.numerals import is_blank, is_number
from dendrostep.reading.layout import Kind, Layout, Role
from dendrostep.reading.options import DEFAULTS, check_options
from dendrostep.reading.tables.kinds import FORMULA
from dendrostep.reading.tables.roles import Choice, choose
from dendrostep.reading.tables.values import coded, values_of
from dendrostep.wording import listing, quoted


def points_of(layout: Layout, given: Mapping[str, Any]) -> Points:
    options, table = {**DEFAULTS, **given}, layout.table
    check_options(options)
    labels = options["labels"]
    if isinstance(labels, str) and labels in table.index.names and labels not in table.columns:
        options["labels"] = table.index.get_level_values(labels)
    choice = choose(replace(layout, options=given), options)
    with choice.layout.in_questions():
        return _points(choice, options)


def _points(choice: Choice, options: Mapping[str, Any]) -> Points:
    layout, used, namer, metric = choice
    table, columns, labels = layout.table, list(layout.columns), options["labels"]
    if namer is not None:
        names = as_labels(table.iloc[:, namer])
    elif labels is None:
        names = index_labels(table.index)
    else:
        names = given_labels(in_order_of(table.index, labels), len(table))

    def row_name(row: int) -> str:
        place = (
            f"row {quoted(table.index[row])}"
            if layout.lines is None
            else f"line {layout.lines[row]}"
        )
        is_named = not isinstance(names, pd.RangeIndex) and place != f"row {quoted(names[row])}"
        return f"{place} ({quoted(names[row])})" if is_named else place

    def leave_out(unwanted: Bools, reason: str) -> tuple[Floats, list[int]]:
        if unwanted.all() or not unwanted.any():
            return values, used
        for position in np.compress(unwanted, used):
            columns[position] = columns[position]._replace(role=Role.IGNORE, reason=reason)
        return values[:, ~unwanted], np.compress(~unwanted, used).tolist()

    codes = {p: coded(layout, p) for p in used if columns[p].role is Role.CATEGORY}
    for position in layout.doubts.keys() & set(used) - codes.keys():
        raise layout.doubts[position]
    values = values_of(layout, [p for p in used if p not in codes])
    for position, (column, _) in codes.items():
        values = np.insert(values, used.index(position), column, axis=1)
    if options["columns"] is None and np.isnan(values[0]).any():
        is_empty = np.isnan(values).all(axis=0) & ~np.isin(used, list(layout.converted))
        values, used = leave_out(is_empty, Kind.EMPTY)

    is_item = np.ones(len(table), bool)
    is_item[list(layout.totals)] = False
    is_whole = _whole_rows(
        choice._replace(used=used), values, is_item, options["missing"], row_name
    )
    kept = None if is_whole.all() else np.flatnonzero(is_whole)
    rows = slice(None) if kept is None else kept
    values, scale, is_turned = values[rows], bool(options["scale"]), options["items"] == "columns"
    if scale and metric != "haversine":
        values, used = leave_out(is_flat(values, 0), "constant")
    headers = [columns[position].name for position in used]
    shared: dict[str, Any] = {
        "metric": metric,
        "p": options["p"] if metric == "minkowski" else None,
    }
    if is_turned:
        if codes:
            raise InputError("Columns of categories cannot be clustered. Leave them out.")
        values = np.array((standardise(values)[0] if scale else values).T, order="C")
        index = pd.Index(headers, tupleize_cols=False)
        data = make_points(
            values,
            index,
            names[rows].tolist(),
            **shared,
            row_name=lambda row: f"column {quoted(headers[row])}",
        )
        data = replace(data, index=index, frame=pd.DataFrame(values, index, names[rows]))
    else:
        data = make_points(
            values,
            names[rows],
            headers,
            **shared,
            scale=scale,
            categories={used.index(p): codes[p][1] for p in codes if p in used},
            row_name=lambda row: row_name(np.flatnonzero(is_whole)[row]) + ", once scaled," * scale,
        )
        label_column = None if namer is None else columns[namer].name
        data = replace(
            data, index=table.index[rows], frame=table, kept=kept, label_column=label_column
        )
    reasons = {Role.LABEL: "labels the rows", Role.MEASURE: "no part of this distance"}
    unused = [columns[p] for p in sorted(set(range(len(columns))) - set(used))]
    return replace(
        data,
        layout=replace(layout, columns=tuple(columns)),
        set_aside={name: reasons.get(role, str(reason)) for name, role, reason in unused},
        dropped=tuple(names[is_item & ~is_whole].tolist()),
        notes=notes_on(layout),
    )


def notes_on(layout: Layout) -> tuple[str, ...]:
    notes = list(layout.source.notes)
    if lines := [f"line {line} ({quoted(cell)})" for line, cell in layout.passed_over.items()]:
        more = f" and {len(lines) - 8:,} more" if len(lines) > 8 else ""
        notes.append(
            f"Passed over as titles, units, totals or notes: {', '.join(lines[:8])}{more}."
        )
    if layout.totals:
        rows = "row" if len(layout.totals) == 1 else "rows"
        notes.append(f"Left out the totals {rows}, {listing(list(layout.totals.values()))}.")
    if layout.lines is not None and layout.header is None and layout.kind == "points":
        notes.append("The file has no header, so its columns are numbered from 0.")
    return tuple(notes)


def _whole_rows(
    choice: Choice, values: Floats, is_item: Bools, missing: str, row_name: Callable[[int], str]
) -> Bools:
    """The items that can be measured. Raises for the first cell in the way, unless rows may go."""
    layout, used, _, metric = choice
    if np.isfinite(values).all():
        return is_item
    is_faulty = ~np.isfinite(values) & is_item[:, None]
    is_bad, dtypes = np.isinf(values) & is_faulty, layout.table.dtypes.tolist()
    for place, position in enumerate(used):
        if dtypes[position].kind in "Oc" and layout.columns[position].role is Role.MEASURE:
            rows = np.flatnonzero(is_faulty[:, place])
            is_bad[rows, place] = [not is_blank(c) for c in layout.table.iloc[rows, position]]
    if missing == "pairwise" or (missing == "error" and metric == "gower"):
        is_faulty = is_bad
    is_whole = is_item & ~is_faulty.any(axis=1)
    if not is_faulty.any() or (missing == "drop" and is_whole.any()):
        return is_whole

    row, place = divmod(int(is_faulty.argmax()), len(used))
    name, cell = layout.columns[used[place]].name, layout.table.iloc[row, used[place]]
    lost, n = is_item.sum() - is_whole.sum(), is_item.sum()
    advice: list[Any] = [(f"Leave out {lost:,} of {n:,} rows", {"missing": "drop"})] * bool(
        lost < n
    )
    if is_blank(cell):
        fault = (
            f"is blank ({quoted(cell)})" if isinstance(cell, str) and cell.strip() else "is blank"
        )
        if (
            metric in METRICS_FOR_GAPS
            and not is_bad.any()
            and _all_pairs_overlap(~is_faulty[is_item])
        ):
            advice.append(("Compare rows on what both have", {"missing": "pairwise"}))
    elif layout.contents[used[place]] is Kind.TEXT:
        fault = f"holds {quoted(cell)}, which is text"
        advice = [("Compare it as a category", {"metric": "gower"})] * (metric != "gower")
    elif isinstance(cell, str) and FORMULA.match(cell):
        fault, advice = (
            "holds a formula that was never calculated. Open and save it in a spreadsheet program",
            [],
        )
    elif isinstance(cell, str) and is_number(cell) and np.isnan(values[row, place]):
        fault = f"holds {quoted(cell)}, with another unit or decimal mark than the rest"
        advice = advice if 4 * lost <= n else []
    else:
        fault = f"holds {quoted(cell)}, which is not a finite number"
    if len(used) > 1:
        advice.append((f"Leave out column {quoted(name)}", {"roles": {name: "ignore"}}))
    none_left = " No row is complete." * bool(lost == n)
    raise InputError(f"In {row_name(row)}, column {quoted(name)} {fault}.{none_left}", advice)


def _all_pairs_overlap(is_known: Bools) -> bool:
    sparsest = is_known[np.argsort(is_known.sum(axis=1))[:1000]].astype(np.float32)
    return bool((sparsest @ sparsest.T).all())
