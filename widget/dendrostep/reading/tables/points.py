"""A layout as points: its labels, its values and their scaling."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dendrostep import data as core
from dendrostep.arrays import Floats
from dendrostep.data import Points, is_flat, make_points, standardise
from dendrostep.errors import InputError
from dendrostep.reading.layout import Kind, Layout, Role
from dendrostep.reading.options import DEFAULTS, check_options
from dendrostep.reading.tables.contents import coded, values_of
from dendrostep.reading.tables.faults import measured, row_name, whole_rows
from dendrostep.reading.tables.kinds import header_words
from dendrostep.reading.tables.long import check_not_long, widened
from dendrostep.reading.tables.roles import Choice, choose
from dendrostep.wording import listing, quoted

UNUSED = {Role.LABEL: "labels the rows", Role.MEASURE: "no part of this distance"}
LATITUDE = re.compile(r"\b(lat|latitude?|latitudine|latdd|breitengrad|широта|纬度|緯度)\b")
LONGITUDE = re.compile(r"\b(lon|lng|long|longitud(e|ine)?|longdd|längengrad|долгота|经度|経度)\b")
# A constant column adds nothing to these. To the others, such as Bray-Curtis, it does.
BY_DIFFERENCES = ("euclidean", "sqeuclidean", "cityblock", "chebyshev", "minkowski", "canberra")


def points_of(layout: Layout, given: Mapping[str, Any]) -> Points:
    options, layout = {**DEFAULTS, **given}, layout.long or layout
    check_options(options)
    if set(layout.contents) == {Kind.TEXT} and not given.get("metric"):
        _check_not_sequences(layout.table.iloc[:100])
    if options["items"] not in ("rows", "columns"):
        layout, options = widened(layout, options)
    labels, table = options["labels"], layout.table
    if isinstance(labels, str) and labels in table.index.names and labels not in table.columns:
        options["labels"] = table.index.get_level_values(labels)
    choice = choose(replace(layout, options=given), options)
    with choice.layout.in_questions():
        choice, names = _with_metric(choice, options), _names(choice, options["labels"])
        choice, values, codes = _values(choice, names, options)
        check_not_long(choice)
        return _points(choice, values, codes, names, options)


def _check_not_sequences(table: pd.DataFrame) -> None:
    if table.shape[1] <= 2 and any(core.looks_like_sequences(cells) for _, cells in table.items()):
        hint = "Use ds.sequences(...), which counts their differences."
        raise InputError("These look like sequences, and not like a table.", hint=hint)


def _with_metric(choice: Choice, options: Mapping[str, Any]) -> Choice:
    """Euclidean by default, but along the globe for nothing but latitude and longitude."""
    is_open = choice.metric is None and len(choice.used) == 2 and options["items"] == "rows"
    if not (is_open or choice.metric == "haversine") or not (both := _on_globe(choice)):
        return choice._replace(metric=choice.metric or "euclidean")
    if is_open and options["scale"]:
        flat = ("Scale them as flat", {"metric": "euclidean"})
        ways: Any = [("Measure along the globe", {"scale": False}), flat]
        raise InputError("Scaling latitude and longitude would distort the map.", ways)
    return choice._replace(used=both, metric="haversine")


def _on_globe(choice: Choice) -> list[int]:
    """The latitude and the longitude, if names and values both say so."""
    words = {p: header_words(choice.layout.table.columns[p]) for p in choice.used}
    north, east = ([p for p in words if name.search(words[p])] for name in (LATITUDE, LONGITUDE))
    if not len(north) == len(east) == 1 or north == east:
        return []
    degrees = np.abs(values_of(choice.layout, north + east))
    if (is_off := (degrees > (90, 360)).any()) and not (degrees > (180, 90)).any():
        flat = [("Treat the map as flat", {"metric": "euclidean"})]
        raise InputError("A latitude is over 90°, so the columns may have changed places.", flat)
    return [] if is_off else north + east


def _names(choice: Choice, labels: Any) -> pd.Index:
    table = choice.layout.table
    if choice.namer is not None:
        return core.as_labels(table.iloc[:, choice.namer])
    if labels is None:
        return core.index_labels(table.index)
    return core.given_labels(core.in_order_of(table.index, labels), len(table))


def _values(choice: Choice, names: pd.Index, options: Any) -> tuple[Choice, Floats, dict[int, Any]]:
    """The columns in use, less the empty and the constant; their values; and their categories."""
    layout, codes = choice.layout, {}
    plain = [p for p in choice.used if layout.roles[p] is not Role.CATEGORY]
    values = measured(layout, plain, names, options)
    for position in sorted(set(choice.used).difference(plain), key=choice.used.index):
        column, codes[position] = coded(layout, position)
        values = np.insert(values, choice.used.index(position), column, axis=1)
    if options["columns"] is None and np.isnan(values[0]).any():
        choice, values = _without(choice, values, np.isnan(values).all(axis=0), Kind.EMPTY)
    if min(values.shape) > 2 and not layout.is_array and choice.metric not in ("gower", "custom"):
        choice, values = _without_constants(choice, values, options["items"])
    return choice, values, codes


def _without_constants(choice: Choice, values: Floats, items: str) -> tuple[Choice, Floats]:
    """Such as a run's settings beside its counts. All 0 or all 1 may well be a finding."""
    is_constant = ~np.isin(values[0], (0, 1)) & ~np.isin(choice.used, list(choice.told))
    is_constant &= values[0] == values[1]
    is_constant[is_constant] = (values[:, is_constant] == values[0, is_constant]).all(axis=0)
    if is_constant.all() or not is_constant.any():
        return choice, values
    if choice.metric in BY_DIFFERENCES and items == "rows":
        return _without(choice, values, is_constant, "constant")
    names = choice.layout.table.columns[np.compress(is_constant, choice.used)].tolist()
    ways = {"Leave out": "ignore", "Measure": "measure"}
    raise InputError(
        f"Every row has the same value of {listing(names)}, which would count in this distance.",
        [(f"{w} {listing(names, 2)}", {"roles": dict.fromkeys(names, ways[w])}) for w in ways],
    )


def _without(choice: Choice, values: Floats, unwanted: Any, why: str) -> tuple[Choice, Floats]:
    """Set some of the measured columns aside, unless that would leave none."""
    if unwanted.all() or not unwanted.any():
        return choice, values
    roles, reasons = list(choice.layout.roles), list(choice.layout.reasons)
    for position in np.compress(unwanted, choice.used):
        roles[position], reasons[position] = Role.IGNORE, why
    layout = replace(choice.layout, roles=roles, reasons=reasons)
    used = np.compress(~unwanted, choice.used).tolist()
    return choice._replace(layout=layout, used=used), values[:, ~unwanted]


def _points(choice: Choice, values: Floats, codes: Any, names: pd.Index, options: Any) -> Points:
    table, metric, scale = choice.layout.table, choice.metric or "", bool(options["scale"])
    is_whole = whole_rows(choice, values, names, options["missing"])
    kept = None if is_whole.all() else np.flatnonzero(is_whole)
    rows = slice(None) if kept is None else kept
    values, power = values[rows], options["p"] if metric == "minkowski" else None
    _check_yes_no(choice, values)
    if scale and metric not in core.METRICS_THAT_KEEP_FLAT_COLUMNS:
        choice, values = _without(choice, values, is_flat(values, 0), "constant")
    layout, headers = choice.layout, table.columns.tolist()
    columns = [headers[p] for p in choice.used]

    def name_of(row: int) -> str:
        return row_name(layout, names, np.flatnonzero(is_whole)[row]) + ", once scaled," * scale

    if options["items"] == "rows":
        categories = {place: codes[p] for place, p in enumerate(choice.used) if p in codes}
        rules: Any = {"metric": metric, "p": power, "scale": scale, "categories": categories}
        data = make_points(values, names[rows], columns, row_name=name_of, **rules)
        namer = None if choice.namer is None else headers[choice.namer]
        data = replace(data, index=table.index[rows], frame=table, kept=kept, label_column=namer)
    elif codes:
        raise InputError("Columns of categories cannot be clustered. Leave them out.")
    else:
        turned = (standardise(values)[0] if scale else values).T
        data = _of_columns(pd.DataFrame(turned, pd.Index(columns), names[rows]), metric, power)
    is_whole[list(layout.totals)] = True
    unused = sorted(set(range(len(headers))).difference(choice.used))
    aside: Any = {headers[p]: UNUSED.get(layout.roles[p], str(layout.reasons[p])) for p in unused}
    dropped = tuple(names[~is_whole].tolist())
    return replace(data, layout=layout, set_aside=aside, dropped=dropped, notes=layout.notes)


def _check_yes_no(choice: Choice, values: Floats) -> None:
    """Under a metric such as Jaccard's, a count among the answers is its column's fault."""
    if choice.metric in core.YES_NO_METRICS:
        is_count: Any = ~(np.isin(values, (0, 1)) | np.isnan(values)).all(axis=0)
        names = choice.layout.table.columns[np.compress(is_count, choice.used)].tolist()
        if 0 < len(names) < len(is_count):
            raise InputError(
                f"The {choice.metric} distance is for yes and no, but there are more than 0s and "
                f"1s in {listing(names)}.",
                [(f"Leave out {listing(names, 3)}", {"roles": dict.fromkeys(names, "ignore")})],
            )


def _of_columns(turned: pd.DataFrame, metric: str, power: float | None) -> Points:
    def name_of(row: int) -> str:
        return f"column {quoted(turned.index[row])}"

    values, names = turned.to_numpy(), core.as_labels(turned.index)
    data = make_points(values, names, list(turned), metric=metric, p=power, row_name=name_of)
    return replace(data, index=turned.index, frame=turned)
