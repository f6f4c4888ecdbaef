"""Give each column its role, from what it holds and what the user says."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby, repeat
from typing import Any, NamedTuple

import numpy as np

from dendrostep.data import YES_NO_METRICS, metric_name
from dendrostep.errors import InputError
from dendrostep.reading.columns.contents import variety
from dendrostep.reading.columns.kinds import kinds_of
from dendrostep.reading.columns.names import header_words, is_earlier_run
from dendrostep.reading.columns.values import values_of
from dendrostep.reading.layout import Kind, Layout, Role, columns_with
from dendrostep.wording import did_you_mean, listing, quoted

LATITUDE = re.compile(r"\b(lat|latitude?|latitudine|latdd|breitengrad|широта|纬度|緯度)\b")
LONGITUDE = re.compile(
    r"\b(lon|lng|long|longitude?|longitudine|longdd|längengrad|долгота|经度|経度)\b"
)
USUAL = {Kind.NUMBER: Role.MEASURE, Kind.YES_NO: Role.CATEGORY, Kind.CATEGORY: Role.CATEGORY}
UNSURE = {Kind.PERHAPS_ID: "an ID", Kind.PERHAPS_DATE: "a date"}
UNSURE |= {Kind.PERHAPS_CATEGORY: "a category"}
# What labels the rows, best first: the kinds of column, and how many of its cells must differ.
NAMERS: list[tuple[set[str], float]] = [
    ({Kind.NAME}, 0.5),
    ({Kind.ID}, 0.5),
    ({Kind.TEXT}, 0.95),
    ({"text in the first column"}, 0.5),
    ({Kind.NAME, Kind.ID}, 0.1),
    ({Kind.ROW_NUMBER}, 0),
]


class Choice(NamedTuple):
    layout: Layout
    used: list[int]
    """The columns that count in the distance."""
    namer: int | None
    """The column that labels the rows."""
    metric: str


def choose(layout: Layout, options: Mapping[str, Any]) -> Choice:
    kinds, index, headers = kinds_of(layout), layout.table.index, layout.table.columns.tolist()
    told = _told(headers, options, len(index))
    named = options["metric"] or ("minkowski" if options["p"] is not None else None)
    metric = None if named is None else metric_name(named, options["p"])
    if options["columns"] is None:
        roles, used, metric = _by_kind(layout, kinds, told, metric)
    else:
        listed = positions_of(headers, options["columns"])
        roles, used, metric = _by_list(layout, kinds, told, metric, listed)

    namer = next((p for p in told if told[p] is Role.LABEL), None)
    unused = sorted(set(range(len(kinds))).difference(used))
    if namer is None and options["labels"] is None and not index.name and index.dtype.kind in "iu":
        namer = _label_column(layout, kinds, [p for p in unused if p not in told])
    reasons: list[str] = [*kinds]
    for p in unused:
        roles[p] = Role.LABEL if p == namer else roles[p]
        reasons[p] = "not in columns=" if kinds[p] is Kind.NUMBER else kinds[p]
    for p in told:
        reasons[p] = kinds[p] if told[p] is USUAL.get(kinds[p]) else "by choice"
    layout = replace(layout, roles=roles, reasons=reasons)

    with layout.in_questions():
        for p in unused:
            if kinds[p] in UNSURE and p not in told and options["columns"] is None:
                raise _question(layout, p, kinds[p], may_label=Role.LABEL not in told.values())
        if not used:
            may_compare = options["columns"] is None and _by_kind(layout, kinds, told, "gower")[1]
            found = ", ".join(f"{quoted(name)} ({why})" for name, _, why in layout.columns[:12])
            raise InputError(
                f"There is no column of measurements to cluster, only: {found or 'nothing'}.",
                [("Compare the categories", {"metric": "gower"})] if may_compare else [],
                "Name one with columns=[...], or to cluster texts use ds.documents(texts).",
            )
        is_open = metric is None and len(used) == 2 and options["items"] == "rows"
        if (is_open or metric == "haversine") and (position := _on_globe(layout, used)):
            if is_open and options["scale"]:
                flat = ("Scale them as flat", {"metric": "euclidean"})
                ways: Any = [("Measure along the globe", {"scale": False}), flat]
                raise InputError("Scaling latitude and longitude would distort the map.", ways)
            used, metric = position, "haversine"
    return Choice(layout, used, namer, metric or "euclidean")


def _by_kind(
    layout: Layout, kinds: list[Kind], told: dict[int, Role], metric: str | None
) -> tuple[list[Role], list[int], str | None]:
    """Numbers are measured, and failing those yes and no, or categories by Gower's distance.

    The clusters of an earlier run only describe the new ones.
    """
    roles = list(map(USUAL.get, kinds, repeat(Role.IGNORE)))
    for position, role in told.items():
        roles[position] = role
    answers = [p for p in columns_with(kinds, Kind.YES_NO) if p not in told]
    has_numbers = Role.MEASURE in roles
    headers = layout.table.columns
    counted = [
        p for p in columns_with(roles, Role.CATEGORY) if p in told or not is_earlier_run(headers[p])
    ]
    if not (metric or has_numbers) and counted != answers:
        metric = "gower"
    if metric == "gower":
        return roles, sorted([*columns_with(roles, Role.MEASURE), *counted]), metric
    if not has_numbers or metric in (*YES_NO_METRICS, "hamming") or _has_dummies(layout, answers):
        for position in answers:
            roles[position] = Role.MEASURE
    return roles, columns_with(roles, Role.MEASURE), metric


def _by_list(
    layout: Layout, kinds: list[Kind], told: dict[int, Role], metric: str | None, listed: list[int]
) -> tuple[list[Role], list[int], str | None]:
    """The columns in `columns=` count whatever they hold, and `roles=` can add or take one."""
    if not listed or len(set(listed)) < len(listed):
        raise InputError("columns= must name at least one column, and none of them twice.")
    roles = [Role.CATEGORY if USUAL.get(kind) is Role.CATEGORY else Role.IGNORE for kind in kinds]
    roles = [told.get(p, role) for p, role in enumerate(roles)]
    listed = list(dict.fromkeys([*listed, *(p for p in told if told[p] is Role.MEASURE)]))
    listed = [p for p in listed if told.get(p) is not Role.IGNORE]
    worded = set(columns_with(layout.contents, Kind.TEXT))
    if not metric and all(p in worded and roles[p] is Role.CATEGORY for p in listed):
        metric = "gower"
    used = [p for p in listed if metric == "gower" or told.get(p) is not Role.CATEGORY]
    for p in used:
        is_category = metric == "gower" and (roles[p] is Role.CATEGORY or p in worded)
        roles[p] = Role.CATEGORY if is_category else Role.MEASURE
    return roles, used, metric


def _told(headers: list[Any], options: Mapping[str, Any], n: int) -> dict[int, Role]:
    labels, roles = options["labels"], options["roles"] or {}
    if not isinstance(roles, Mapping) or not all(role in list(Role) for role in roles.values()):
        raise InputError(f"roles= is a dict from a column's name to one of: {', '.join(Role)}.")
    excluded = [] if options["exclude"] is None else positions_of(headers, options["exclude"])
    told = dict.fromkeys(excluded, Role.IGNORE)
    is_letters = isinstance(labels, str) and labels.isupper() and len(labels) == n
    if isinstance(labels, str | int) and (labels in headers or not is_letters):
        told[positions_of(headers, labels)[0]] = Role.LABEL
    if roles:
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
    what = UNSURE[kind]
    role = "label" if kind is Kind.PERHAPS_ID and may_label else "ignore"
    role = "category" if kind is Kind.PERHAPS_CATEGORY else role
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
    words = {p: header_words(layout.table.columns[p]) for p in used}
    found = [[p for p in words if name.search(words[p])] for name in (LATITUDE, LONGITUDE)]
    if list(map(len, found)) != [1, 1] or found[0] == found[1]:
        return []
    both = found[0] + found[1]
    degrees = np.abs(values_of(layout, both))
    if not (degrees > (90, 360)).any():
        return both
    if not (degrees > (180, 90)).any():
        name = quoted(layout.table.columns[both[0]])
        raise InputError(
            f"Column {name} goes beyond 90°, so the headers of latitude and longitude may have "
            "changed places.",
            [("Treat the map as flat", {"metric": "euclidean"})],
        )
    return []


def _label_column(layout: Layout, kinds: list[Kind], free: list[int]) -> int | None:
    """The column that names the rows best: names, an ID, or short text that seldom repeats."""
    for wanted, least in NAMERS:
        for p in free:
            is_first_text = p == 0 and layout.contents[p] is Kind.TEXT
            facts = {kinds[p], "text in the first column" if is_first_text else None}
            if facts & wanted and variety(layout.table.iloc[:, p]) > least:
                return p
    return None
