"""Give each column its role, from what it holds and what the user says."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from dendrostep.data import YES_NO_METRICS, metric_name
from dendrostep.errors import InputError
from dendrostep.reading.layout import Kind, Layout, Role, columns_with
from dendrostep.reading.tables.contents import sampled, values_of
from dendrostep.reading.tables.kinds import MOST_CODES, kinds_of, suggested_by
from dendrostep.wording import did_you_mean, listing, quoted

USUAL = {Kind.NUMBER: Role.MEASURE, Kind.YES_NO: Role.CATEGORY, Kind.CATEGORY: Role.CATEGORY}
# What labels the rows, best first, and how many of its cells must differ. None is the first text.
NAMERS = [(Kind.NAME, 0.5), (Kind.ID, 0.5), (Kind.TEXT, 0.95), (None, 0.5)]
NAMERS += [(Kind.NAME, 0.1), (Kind.ID, 0.1), (Kind.ROW_NUMBER, 0)]

Told = dict[int, Role]
"""The roles that the user gave, by position."""
Plan = tuple[list[Role], list[int], str | None]
"""Each column's role, the columns in use, and the metric if anything decides it."""


class Choice(NamedTuple):
    layout: Layout
    used: list[int]
    """The columns that count in the distance."""
    namer: int | None
    """The column that labels the rows."""
    metric: str | None
    told: Told


def choose(layout: Layout, options: Mapping[str, Any]) -> Choice:
    (kinds, doubts), told = kinds_of(layout), _told(layout, options)
    named = options["metric"] or ("minkowski" if options["p"] is not None else None)
    metric = None if named is None else metric_name(named, options["p"])
    if options["columns"] is None:
        roles, used, metric = _by_kind(layout, kinds, told, metric)
    else:
        roles, used, metric = _by_list(layout, kinds, told, metric, options["columns"])
        told, doubts = {p: roles[p] for p in used} | told, set()
    namer = next(iter(columns_with(roles, Role.LABEL)), None)
    if namer is None and options["labels"] is None:
        namer = _label_column(layout, kinds, sorted(set(range(len(kinds))).difference(used, told)))
    if namer is not None:
        roles[namer] = Role.LABEL
    layout = replace(layout, roles=roles, reasons=_reasons(kinds, used, told))
    with layout.in_questions():
        for p in sorted(doubts.difference(told)):
            raise _question(layout, p, kinds[p], may_label=Role.LABEL not in told.values())
        if not used:
            raise _nothing_to_measure(layout, kinds, told, options["columns"] is None)
    return Choice(layout, used, namer, metric, told)


def _reasons(kinds: list[Kind], used: list[int], told: Told) -> list[str]:
    unused = set(columns_with(kinds, Kind.NUMBER)).difference(used)
    special = dict.fromkeys(unused, "not in columns=")
    special |= {p: "by choice" for p in told if told[p] is not USUAL.get(kinds[p])}
    return [special.get(position, kind) for position, kind in enumerate(kinds)]


def _by_kind(layout: Layout, kinds: list[Kind], told: Told, metric: Any) -> Plan:
    """Numbers are measured, and failing those yes and no, or categories by Gower's distance."""
    roles = [told.get(p) or USUAL.get(kind, Role.IGNORE) for p, kind in enumerate(kinds)]
    answers = sorted(set(columns_with(kinds, Kind.YES_NO)).difference(told))
    has_numbers, counted = Role.MEASURE in roles, []
    for p in columns_with(roles, Role.CATEGORY):  # an earlier run only describes the new clusters
        counted += [p] * (p in told or suggested_by(layout.table.columns[p]) != "cluster")
    if metric == "gower" or (not (metric or has_numbers) and counted != answers):
        return roles, sorted([*columns_with(roles, Role.MEASURE), *counted]), "gower"
    if not has_numbers or metric in (*YES_NO_METRICS, "hamming") or _has_dummies(layout, answers):
        for position in answers:
            roles[position] = Role.MEASURE
    return roles, columns_with(roles, Role.MEASURE), metric


def _by_list(layout: Layout, kinds: list[Kind], told: Told, metric: Any, names: Any) -> Plan:
    """The columns in `columns=` count whatever they hold, and `roles=` can add or take one."""
    listed = positions_of(layout.table.columns.tolist(), names)
    if not 0 < len(set(listed)) == len(listed):
        raise InputError("columns= must name at least one column, and none of them twice.")
    usual = dict.fromkeys(columns_with(kinds, Kind.YES_NO, Kind.CATEGORY), Role.CATEGORY) | told
    roles = [usual.get(p, Role.IGNORE) for p in range(len(kinds))]
    listed += [p for p in columns_with(roles, Role.MEASURE) if p not in listed]
    worded = set(columns_with(layout.contents, Kind.TEXT))
    categories = set(columns_with(roles, Role.CATEGORY))
    metric = metric or ("gower" if worded & categories >= set(listed) else None)
    unwanted = (Role.IGNORE,) if metric == "gower" else (Role.IGNORE, Role.CATEGORY)
    used = [p for p in listed if told.get(p) not in unwanted]
    categories = categories | worded if metric == "gower" else set()
    for p in used:
        roles[p] = Role.CATEGORY if p in categories else Role.MEASURE
    return roles, used, metric


def _told(layout: Layout, options: Mapping[str, Any]) -> Told:
    headers, labels = layout.table.columns.tolist(), options["labels"]
    roles = options["roles"] or {}
    if not isinstance(roles, Mapping) or not all(role in list(Role) for role in roles.values()):
        raise InputError(f"roles= is a dict from a column's name to one of: {', '.join(Role)}.")
    excluded = [] if options["exclude"] is None else positions_of(headers, options["exclude"])
    told = dict.fromkeys(excluded, Role.IGNORE)
    is_letters = isinstance(labels, str) and labels.isupper() and len(labels) == len(layout.table)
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
            known = f"{did_you_mean(name, headers)} The columns are {listing(headers, 30)}."
            raise InputError(f"There is no column {quoted(name)}.{known}")
        positions += found
    return positions


def _question(layout: Layout, position: int, kind: Kind, may_label: bool) -> InputError:
    name, cells = layout.columns[position].name, layout.table.iloc[:3, position].tolist()
    distinct = layout.table.iloc[:, position].nunique()
    if kind is Kind.ID and distinct <= min(MOST_CODES, len(layout.table) / 3):
        kind = Kind.CATEGORY  # so few values would name no row
    ways = {Kind.DATE: ("a date", "ignore"), Kind.CATEGORY: ("a category", "category")}
    what, role = ways.get(kind, ("an ID", "label" if may_label else "ignore"))
    return InputError(
        f"Column {quoted(name)} ({listing(cells)}…) could be {what} or a measurement.",
        [(f"It is {what}", {"roles": {name: role}}), ("Measure it", {"roles": {name: "measure"}})],
    )


def _nothing_to_measure(layout: Layout, kinds: list[Kind], told: Any, is_open: bool) -> InputError:
    found = ", ".join(f"{quoted(name)} ({why})" for name, _, why in layout.columns[:12])
    may_compare = is_open and _by_kind(layout, kinds, told, "gower")[1]
    return InputError(
        f"There is no column of measurements to cluster, only: {found or 'nothing'}.",
        [("Compare the categories", {"metric": "gower"})] if may_compare else [],
        "Name one with columns=[...], or to cluster texts use ds.documents(texts).",
    )


def _has_dummies(layout: Layout, answers: list[int]) -> bool:
    """Whether some yes/no columns are one category spelled out, as by `pd.get_dummies`."""
    names = layout.table.columns
    for stem, members in groupby(answers, lambda p: str(names[p]).rpartition("_")[0]):
        counts = values_of(layout, group := list(members)).sum(axis=1)
        if len(group) > 1 and counts.max() == 1 and (stem or counts.min() == 1):
            return True
    return False


def _label_column(layout: Layout, kinds: list[Kind], free: list[int]) -> int | None:
    """The column that names the rows best: names, an ID, or short text that seldom repeats."""
    table = layout.table.iloc[sampled(len(layout.table))]
    is_named = table.index.name or table.index.dtype.kind not in "iu"
    for wanted, least in [] if is_named else NAMERS:
        for p in free:
            if kinds[p] is wanted or (wanted, p, layout.contents[p]) == (None, 0, Kind.TEXT):
                texts = {str(cell).strip() for cell in table.iloc[:, p].dropna()}
                if sum(0 < len(text) <= 80 for text in texts) > least * len(table):
                    return p
    return None
