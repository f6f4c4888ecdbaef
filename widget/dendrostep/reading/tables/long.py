"""Rule 4: a long table of (item, variable, value) is asked about, and can be made wide."""

import math
from dataclasses import replace
from typing import Any

import pandas as pd

from dendrostep.errors import InputError
from dendrostep.reading.layout import Kind, Layout
from dendrostep.reading.tables.faults import measured
from dendrostep.reading.tables.roles import Choice, choose, positions_of
from dendrostep.wording import listing, quoted


def check_not_long(choice: Choice) -> None:
    """Ask if there is one column of values, and the others tell its rows apart only together."""
    table, (value, *more), n = choice.layout.table, _value_columns(choice), len(choice.layout.table)
    if more or value in choice.told or choice.metric == "gower":
        return
    names = _hashable(table.iloc[:, choice.namer or 0])
    if (names.dtype.kind == "O" and names.is_unique) or (keys := _keys(table, value)).shape[1] < 2:
        return
    item, *variables = chosen = _distinguishing(keys, keys.columns[0])
    size = math.prod(keys[chosen].nunique().tolist())
    is_grid = 2 * n >= size or n * n >= 10 * size  # or chance would have repeated a pair
    is_pairs = table.iloc[:, item].isin(table.iloc[:, variables[0]]).mean() >= 0.5
    if _count(keys, chosen) >= 0.95 * n and is_grid and not is_pairs:
        name, *headers = table.columns[[value, *chosen]].tolist()
        ways: Any = [(f"A row for each {quoted(each)}", {"items": each}) for each in headers[:2]]
        raise InputError(
            f"This looks like a long table, with one {quoted(name)} for each {listing(headers)}.",
            [*ways, ("Each line is an item", {"roles": {name: "measure"}})],
        )


def widened(layout: Layout, options: dict[str, Any]) -> tuple[Layout, dict[str, Any]]:
    """A row for each value in the column `items`, and the options that are left for that table."""
    table, headers, roles = layout.table, layout.table.columns.tolist(), options["roles"] or {}
    (item,) = positions_of(headers, options["items"])
    own = {name: roles[name] for name in roles if name in headers} | {headers[item]: "ignore"}
    first = {"roles": own, "metric": None, "p": None, "labels": None}
    used = _value_columns(choose(layout, options | first))
    keys, names = _keys(table, used[0], item), pd.Index(table.iloc[:, item])
    if used[1:] or keys.shape[1] < 2:
        ways = [(f"Use {quoted(headers[p])}", {"columns": [headers[p]]}) for p in used[1:] and used]
        raise InputError("A long table has a column of variables, and one of values.", ways[:8])
    variables = table.iloc[:, _distinguishing(keys, item)[1:]].to_numpy(object).astype(str)
    pairs = pd.MultiIndex.from_arrays([names, list(map(" ".join, variables))])
    for name, variable in pairs[pairs.duplicated()][:1]:
        raise InputError(f"{quoted(name)} has two values of {quoted(variable)}. Keep one.")
    wide = pd.Series(measured(layout, used, names, options)[:, 0], pairs).unstack()  # noqa: PD010
    wide = wide.reindex(index=names.unique(), columns=pairs.unique(1))
    left = dict.fromkeys(wide, "measure") | {name: roles[name] for name in roles.keys() - own}
    left[headers[item]] = "ignore" if "label" in left.values() else "label"
    table = wide.reset_index(names=headers[item], allow_duplicates=True)
    contents = (Kind.TEXT, *[Kind.NUMBER] * wide.shape[1])
    found = replace(layout, table=table, lines=None, contents=contents, numbers={}, totals={})
    rest = {"roles": left, "columns": None, "exclude": None, "items": "rows"}
    return replace(found, long=layout), options | rest


def _value_columns(choice: Choice) -> list[int]:
    """Those in use, less one of years that stands beside a single other."""
    table, used = choice.layout.table, choice.used
    years = [p for p in used if len(used) == 2 and table.iloc[:99, p].isin(range(1900, 2100)).all()]
    return [p for p in used if p not in years[:1]]


def _keys(table: pd.DataFrame, value: int, item: int | None = None) -> pd.DataFrame:
    """By position, the codes of the other columns that repeat. Of a code and its name, the name."""
    keys = {}
    for position in sorted(set(range(table.shape[1])) - {value}):
        codes = pd.factorize(_hashable(table.iloc[:, position]), use_na_sentinel=False)[0]
        if position == item or 2 <= codes.max() + 1 <= len(codes) / 2:
            keys[codes.tobytes() * (position != item)] = position, codes
    return pd.DataFrame(dict(keys.values()))


def _hashable(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A cell may hold a list. Numbers stay as they are, since writing them out is slow."""
    return column.astype(str) if column.dtype.kind == "O" else column


def _count(keys: pd.DataFrame, positions: list[int]) -> int:
    return len(keys[positions].drop_duplicates())


def _distinguishing(keys: pd.DataFrame, item: Any) -> list[int]:
    """The items' column, and as few others as it takes to tell an item's rows apart."""
    chosen, most = [item], _count(keys, list(keys.columns))  # type: ignore[arg-type]
    while not chosen[1:] or _count(keys, chosen) < most:
        chosen.append(
            max(map(int, keys.columns.drop(chosen)), key=lambda p: _count(keys, [*chosen, p]))
        )
    return chosen
