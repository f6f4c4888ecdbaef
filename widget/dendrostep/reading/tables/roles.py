"""Give each column its role, from what it holds and what the user says."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from dendrostep.data import YES_NO_METRICS, metric_name
from dendrostep.errors import InputError
from dendrostep.reading.layout import Column, Kind, Layout, Role
from dendrostep.reading.tables.kinds import header_words, kinds_of, variety
from dendrostep.reading.tables.values import values_of
from dendrostep.wording import did_you_mean, listing, quoted

LATITUDE = re.compile(r"\b(lat|latitude?|latitudine|breitengrad)\b")
LONGITUDE = re.compile(r"\b(lon|lng|long|longitude?|longitudine|längengrad)\b")
USUAL = {Kind.NUMBER: Role.MEASURE, Kind.YES_NO: Role.CATEGORY, Kind.CATEGORY: Role.CATEGORY}


class Choice(NamedTuple):
    layout: Layout
    used: list[int]
    """The columns that count in the distance."""
    namer: int | None
    metric: str


def choose(layout: Layout, options: Mapping[str, Any]) -> Choice:
    table, kinds, metric = layout.table, kinds_of(layout), options["metric"]
    headers = table.columns.tolist()
    metric = None if metric is None and options["p"] is None else metric or "minkowski"
    metric = metric and metric_name(metric, options["p"])
    roles = [USUAL.get(kind, Role.IGNORE) for kind in kinds]
    reasons = list(map(str, kinds))
    told = _told(headers, options, len(table))
    namer = next((position for position in told if told[position] is Role.LABEL), None)

    if options["columns"] is not None:
        listed = positions_of(headers, options["columns"])
        if not listed or len(set(listed)) < len(listed):
            raise InputError("columns= must name at least one column, and none of them twice.")
        listed = [p for p in listed if told.get(p) is not Role.IGNORE]
        is_worded = all(
            kinds[p] is Kind.CATEGORY and layout.contents[p] is Kind.TEXT for p in listed
        )
        metric = metric or ("gower" if is_worded and listed else None)
        for p in set(range(len(kinds))) - set(listed):
            if roles[p] is Role.MEASURE:
                roles[p], reasons[p] = Role.IGNORE, "not in columns="
        for p in listed:
            is_category = roles[p] is Role.CATEGORY or layout.contents[p] is Kind.TEXT
            roles[p] = Role.CATEGORY if metric == "gower" and is_category else Role.MEASURE
    else:
        listed = [p for p in range(len(kinds)) if p != namer]
        free = [p for p in listed if p not in told]
        answers = [p for p in free if kinds[p] is Kind.YES_NO]
        has_numbers = any(told.get(p, roles[p]) is Role.MEASURE for p in listed)
        is_unsure = any(kinds[p] in (Kind.PERHAPS_ID, Kind.PERHAPS_DATE) for p in free)
        categories = [p for p in listed if told.get(p, roles[p]) is Role.CATEGORY]
        metric = metric or (None if has_numbers or is_unsure or categories == answers else "gower")
        if metric != "gower" and (
            not has_numbers
            or metric in (*YES_NO_METRICS, "hamming")
            or _has_dummies(layout, answers)
        ):
            roles = [Role.MEASURE if p in answers else role for p, role in enumerate(roles)]
    for p, role in told.items():
        if role is not roles[p] and not (role is Role.LABEL and p in listed):
            roles[p], reasons[p] = role, "by choice"
    counted = (Role.MEASURE, Role.CATEGORY) if metric == "gower" else (Role.MEASURE,)
    used = [p for p in dict.fromkeys([*listed, *told]) if roles[p] in counted]

    has_plain_index = table.index.name is None and table.index.dtype.kind in "iu"
    if namer is None and options["labels"] is None and has_plain_index:
        namer = _label_column(layout, kinds, sorted(set(range(len(kinds))) - {*used, *told}))
    if namer is not None and namer not in used:
        roles[namer] = Role.LABEL
    layout = replace(layout, columns=tuple(map(Column, headers, roles, reasons)))
    with layout.in_questions():
        for p in [p for p in listed if p not in told] if options["columns"] is None else ():
            if kinds[p] in (Kind.PERHAPS_ID, Kind.PERHAPS_DATE):
                raise _question(layout, p, kinds[p], may_label=Role.LABEL not in told.values())
        if not used:
            found = ", ".join(f"{quoted(name)} ({why})" for name, _, why in layout.columns[:12])
            raise InputError(
                f"There is no column of measurements to cluster{', only: ' * bool(found)}{found}.",
                [("Compare the categories", {"metric": "gower"})]
                * (Role.CATEGORY in roles and metric != "gower"),
                "Name one with columns=[...], or to cluster texts use ds.documents(texts).",
            )
        place = _on_globe(layout, used) if metric in (None, "haversine") else []
        if place and (metric or (len(used) == 2 and options["items"] == "rows")):
            if metric is None and options["scale"]:
                flat = ("Scale them as flat", {"metric": "euclidean"})
                ways = [("Measure along the globe", {"scale": False}), flat]
                raise InputError("Scaling latitude and longitude would distort the map.", ways)
            used, metric = place, "haversine"
    return Choice(layout, used, namer, metric or "euclidean")


def _told(headers: list[Any], options: Mapping[str, Any], n: int) -> dict[int, Role]:
    labels, roles = options["labels"], options["roles"] or {}
    if not isinstance(roles, Mapping) or not all(role in list(Role) for role in roles.values()):
        raise InputError(
            f"roles= is a dict from a column's name to one of {listing(list(map(str, Role)))}."
        )
    excluded = [] if options["exclude"] is None else positions_of(headers, options["exclude"])
    told = dict.fromkeys(excluded, Role.IGNORE)
    is_letters = isinstance(labels, str) and labels.isupper() and len(labels) == n
    if isinstance(labels, str | int) and (labels in headers or not is_letters):
        told[positions_of(headers, labels)[0]] = Role.LABEL
    told |= zip(positions_of(headers, roles), map(Role, roles.values()), strict=True)
    if len(namers := [headers[p] for p in told if told[p] is Role.LABEL]) > 1:
        raise InputError(f"Only one column can label the rows, not {listing(namers)}.")
    return told


def positions_of(headers: list[Any], names: Any) -> list[int]:
    """Where some columns are. Letter case and spaces around a name count only to tell two apart."""
    places: dict[Any, list[int]] = {}
    for position, header in enumerate(headers):
        places.setdefault(header, []).append(position)
    positions = []
    for name in [names] if isinstance(names, str) or not isinstance(names, Iterable) else names:
        if isinstance(name, bool | np.bool_ | list | dict | set):
            raise InputError(f"Name each column by its header: {listing(headers)}.")
        spelling = str(name).strip().casefold()
        found = places.get(name) or [
            p for p, header in enumerate(headers) if str(header).strip().casefold() == spelling
        ]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are called {quoted(name)}. Rename all but one.")
        if not found:
            raise InputError(
                f"There is no column {quoted(name)}.{did_you_mean(name, headers)} "
                f"The columns are {listing(headers, 30)}."
            )
        positions += found
    return positions


def _question(layout: Layout, position: int, kind: Kind, may_label: bool) -> InputError:
    name, cells = layout.columns[position].name, layout.table.iloc[:3, position].tolist()
    what = "an ID" if kind is Kind.PERHAPS_ID else "a date"
    role = "label" if kind is Kind.PERHAPS_ID and may_label else "ignore"
    return InputError(
        f"Column {quoted(name)} ({listing(cells)}…) could be {what} or a measurement.",
        [(f"It is {what}", {"roles": {name: role}}), ("Measure it", {"roles": {name: "measure"}})],
    )


def _has_dummies(layout: Layout, answers: list[int]) -> bool:
    """Whether some yes/no columns are one category spelled out, as by `pd.get_dummies`."""
    names = layout.table.columns
    for stem, members in groupby(answers, lambda p: str(names[p]).rpartition("_")[0]):
        if len(group := list(members)) > 1:
            counts = values_of(layout, group).sum(axis=1)
            if counts.max() == 1 and (stem or counts.min() == 1):
                return True
    return False


def _on_globe(layout: Layout, used: list[int]) -> list[int]:
    """The latitude and the longitude among some columns, if names and values both say so."""
    words = {p: header_words(layout.table.columns[p]) for p in used} if len(used) < 200 else {}
    found = [[p for p in words if name.search(words[p])] for name in (LATITUDE, LONGITUDE)]
    if list(map(len, found)) != [1, 1] or found[0] == found[1]:
        return []
    both = found[0] + found[1]
    return [] if (np.abs(values_of(layout, both)) > (90, 360)).any() else both


def _label_column(layout: Layout, kinds: list[Kind], free: list[int]) -> int | None:
    """The column that names the rows best: names, an ID, or short text that seldom repeats."""
    for wanted, least, only_first in [
        ((Kind.NAME,), 0.5, False),
        ((Kind.ID,), 0.5, False),
        ((Kind.TEXT,), 0.95, False),
        ((Kind.TEXT, Kind.CATEGORY), 0.5, True),
        ((Kind.NAME, Kind.ID), 0, False),
        ((Kind.ROW_NUMBER,), 0, False),
    ]:
        for p in (p for p in free if kinds[p] in wanted):
            is_in_place = not only_first or (p == 0 and layout.contents[p] is Kind.TEXT)
            if is_in_place and variety(layout.table.iloc[:, p]) > least:
                return p
    return None
