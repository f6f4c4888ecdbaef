"""A tree's results as tables: the user's rows with their clusters, and the merges."""

from collections.abc import Collection, Hashable, Mapping
from itertools import chain, count
from typing import Any

import pandas as pd

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data, Points, default_labels
from dendrostep.progress import advance, progress
from dendrostep.tree.explain.names import Names
from dendrostep.tree.hierarchy import Hierarchy


def unused_name(name: str, taken: Collection[Hashable]) -> str:
    """A name for a new column that overwrites none of the user's."""
    candidates = chain([name], (f"{name} {number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _insert(table: pd.DataFrame, place: int, name: str, values: Any) -> None:
    name, levels = unused_name(name, table.columns), table.columns.nlevels
    table.insert(place, name if levels == 1 else (name, *[""] * (levels - 1)), values)


def _for_every_row(data: Data, values: Any) -> Any:
    """One value for each row of the user's table: missing where a row was left out."""
    if data.frame is None or data.kept is None:
        return values
    by_position = pd.Series(values, index=data.kept).convert_dtypes()
    return by_position.reindex(range(len(data.frame))).array


def on_users_rows(data: Data, columns: Mapping[str, Any]) -> pd.DataFrame:
    """Values for each item, indexed so that `df["cluster"] = ...` puts them on the right rows."""
    if data.frame is not None and data.kept is not None and not data.frame.index.is_unique:
        # pandas matches by index, so a row that was left out would get its namesake's values.
        padded = {name: _for_every_row(data, values) for name, values in columns.items()}
        return pd.DataFrame(padded, index=data.frame.index)
    return pd.DataFrame(dict(columns), index=data.index.view(), copy=False)


def with_clusters(data: Data, numbers: Ints) -> pd.DataFrame:
    has_table = isinstance(data, Points) or data.frame is not None
    table = data.table if has_table else pd.DataFrame(index=data.index)
    if not shows_labels(data, table):
        _insert(table, 0, "label", _for_every_row(data, data.names))
    _insert(table, table.shape[1], "cluster", _for_every_row(data, numbers))
    return table


def shows_labels(data: Data, table: pd.DataFrame) -> bool:
    """Whether the table needs no column to say which item is which."""
    if data.names.equals(data.index) or isinstance(data.index, pd.MultiIndex):
        return True
    if not isinstance(data, Points):
        return data.frame is not None
    letters = default_labels(len(table))
    return data.label_column is not None or data.names.equals(
        letters if data.kept is None else letters[data.kept]
    )


def merge_table(
    names: Names, hierarchy: Hierarchy, heights: Floats, top_down: bool
) -> pd.DataFrame:
    """`heights` are in step order."""
    children = hierarchy.children[::-1] if top_down else hierarchy.children
    parts: list[str] = []
    with progress("Naming clusters", len(children)):
        for left, right in zip(*children.T.tolist(), strict=True):
            parts += names[left], names[right]
            advance()
    sizes = hierarchy.sizes[children].sum(axis=1)
    columns = {"left": parts[::2], "right": parts[1::2], "height": heights, "size": sizes}
    return pd.DataFrame(columns, index=pd.RangeIndex(1, hierarchy.n, name="step"))
