"""A layout as points: its labels, its values and their scaling."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dendrostep import data as core
from dendrostep.arrays import Bools, Floats
from dendrostep.data import Points, is_flat, make_points, standardise
from dendrostep.errors import InputError
from dendrostep.reading.columns.roles import Choice, choose
from dendrostep.reading.columns.values import coded, values_of
from dendrostep.reading.layout import Kind, Layout, Role
from dendrostep.reading.options import DEFAULTS, check_options
from dendrostep.reading.tables.faults import check_yes_no, row_name, whole_rows
from dendrostep.wording import quoted

UNUSED = {Role.LABEL: "labels the rows", Role.MEASURE: "no part of this distance"}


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
    layout, table, metric = choice.layout, choice.layout.table, choice.metric
    names = _names(choice, options["labels"])
    codes = {p: coded(layout, p) for p in choice.used if layout.roles[p] == "category"}
    measured = [p for p in choice.used if p not in codes]
    layout.check_readable(measured)
    values = values_of(layout, measured)
    for position, (column, _) in codes.items():
        values = np.insert(values, choice.used.index(position), column, axis=1)
    if options["columns"] is None and np.isnan(values[0]).any():
        is_empty = np.array([_holds_only_numbers(layout, p) for p in choice.used])
        is_empty &= np.isnan(values).all(axis=0)
        choice, values = _without(choice, values, is_empty, Kind.EMPTY)

    is_item = np.ones(len(table), bool)
    is_item[list(layout.totals)] = False
    is_whole = whole_rows(choice, values, names, is_item, options["missing"])
    kept = None if is_whole.all() else np.flatnonzero(is_whole)
    rows, scale = slice(None) if kept is None else kept, bool(options["scale"])
    values = values[rows]
    check_yes_no(choice, values)
    if scale and metric != "haversine":
        choice, values = _without(choice, values, is_flat(values, 0), "constant")
    layout, used, headers = choice.layout, choice.used, table.columns.tolist()
    columns, power = [headers[p] for p in used], options["p"] if metric == "minkowski" else None

    def name_of(row: int) -> str:
        name = row_name(layout, names, int(np.flatnonzero(is_whole)[row]))
        return f"{name}, once scaled," if scale else name

    if options["items"] == "rows":
        categories = {used.index(p): codes[p][1] for p in codes if p in used}
        rules: Any = {"metric": metric, "p": power, "scale": scale, "categories": categories}
        data = make_points(values, names[rows], columns, row_name=name_of, **rules)
        namer = None if choice.namer is None else headers[choice.namer]
        data = replace(data, index=table.index[rows], frame=table, kept=kept, label_column=namer)
    elif codes:
        raise InputError("Columns of categories cannot be clustered. Leave them out.")
    else:
        turned = (standardise(values)[0] if scale else values).T
        data = _of_columns(pd.DataFrame(turned, pd.Index(columns), names[rows]), metric, power)
    unused = sorted(set(range(len(headers))).difference(used))
    return replace(
        data,
        layout=layout,
        set_aside={headers[p]: UNUSED.get(layout.roles[p], str(layout.reasons[p])) for p in unused},
        dropped=tuple(names[is_item & ~is_whole].tolist()),
        notes=layout.notes,
    )


def _holds_only_numbers(layout: Layout, position: int) -> bool:
    """If such a column has no values it is empty. Another may be full of cells to ask about."""
    return (
        layout.contents[position] in (Kind.NUMBER, Kind.EMPTY) and position not in layout.converted
    )


def _names(choice: Choice, labels: Any) -> pd.Index:
    table = choice.layout.table
    if choice.namer is not None:
        return core.as_labels(table.iloc[:, choice.namer])
    if labels is None:
        return core.index_labels(table.index)
    return core.given_labels(core.in_order_of(table.index, labels), len(table))


def _without(choice: Choice, values: Floats, unwanted: Bools, why: str) -> tuple[Choice, Floats]:
    """Set some of the measured columns aside, unless that would leave none."""
    if unwanted.all() or not unwanted.any():
        return choice, values
    roles, reasons = list(choice.layout.roles), list(choice.layout.reasons)
    for position in np.compress(unwanted, choice.used):
        roles[position], reasons[position] = Role.IGNORE, why
    layout = replace(choice.layout, roles=roles, reasons=reasons)
    used = np.compress(~unwanted, choice.used).tolist()
    return choice._replace(layout=layout, used=used), values[:, ~unwanted]


def _of_columns(turned: pd.DataFrame, metric: str, power: float | None) -> Points:
    def name_of(row: int) -> str:
        return f"column {quoted(turned.index[row])}"

    values, names = turned.to_numpy(), core.as_labels(turned.index)
    data = make_points(values, names, list(turned), metric=metric, p=power, row_name=name_of)
    return replace(data, index=turned.index, frame=turned)
