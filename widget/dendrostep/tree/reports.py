"""A tree's results as tables: the user's rows with their clusters, profiles, and the merges."""

from collections.abc import Collection, Hashable
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data, Documents, Points, default_labels
from dendrostep.progress import advance, progress
from dendrostep.tree.explain.names import Names
from dendrostep.tree.hierarchy import Hierarchy

TERMS_SHOWN = 8
MEMBERS_SHOWN = 8


def _unused(name: str, taken: Collection[Hashable]) -> str:
    """A name for a new column that overwrites none of the user's."""
    return (
        name
        if name not in taken
        else next(n for i in count(2) if (n := f"{name} {i}") not in taken)
    )


def _insert(table: pd.DataFrame, place: int, name: str, values: Any) -> None:
    name, levels = _unused(name, table.columns), table.columns.nlevels
    table.insert(place, name if levels == 1 else (name, *[""] * (levels - 1)), values)


def _for_every_row(data: Data, values: Any) -> Any:
    """One value for each row of the user's table: missing where a row was left out."""
    if data.frame is None or data.kept is None:
        return values
    by_position = pd.Series(values, index=data.kept).convert_dtypes()
    return by_position.reindex(range(len(data.frame))).array


def as_cut(data: Data, numbers: Ints) -> "pd.Series[int]":
    """Cluster numbers that `df["cluster"] = ...` puts on the right rows."""
    if data.frame is not None and data.kept is not None and not data.frame.index.is_unique:
        # pandas matches by index, so a row that was left out would get its namesake's number.
        return pd.Series(_for_every_row(data, numbers), index=data.frame.index, name="cluster")
    return pd.Series(numbers, index=data.index.view(), name="cluster")


def with_clusters(data: Data, numbers: Ints) -> pd.DataFrame:
    has_table = isinstance(data, Points) or data.frame is not None
    table = data.table if has_table else pd.DataFrame(index=data.index)
    if not _shows_labels(data, table):
        _insert(table, 0, "label", _for_every_row(data, data.names))
    _insert(table, table.shape[1], "cluster", _for_every_row(data, numbers))
    return table


def _shows_labels(data: Data, table: pd.DataFrame) -> bool:
    """Whether the table needs no column to say which item is which."""
    if data.names.equals(data.index) or isinstance(data.index, pd.MultiIndex):
        return True
    if not isinstance(data, Points):
        return data.frame is not None
    letters = default_labels(len(table))
    return data.label_column is not None or data.names.equals(
        letters if data.kept is None else letters[data.kept]
    )


def profile(data: Data, numbers: Ints) -> pd.DataFrame:
    sizes = np.bincount(numbers)
    averaging: Any = sparse.csr_array((1 / sizes[numbers], (numbers, np.arange(len(data)))))
    if isinstance(data, Points):
        table = pd.DataFrame(_means(data, averaging), columns=list(data.columns))
    else:
        members = pd.Series(data.names.astype(str)).groupby(numbers)
        table = pd.DataFrame({"members": [_some(group.tolist()) for _, group in members]})
    if isinstance(data, Documents):
        table["terms"] = [
            ", ".join(data.terms[row.indices[np.argsort(-row.data, kind="stable")[:TERMS_SHOWN]]])
            for row in sparse.csr_matrix(averaging @ data.weights).sorted_indices()
        ]
    _insert(table, 0, "size", sizes)
    return table.rename_axis("cluster")


def _means(data: Points, averaging: Any) -> Floats:
    means = data.unscaled(averaging @ data.coordinates)
    if data.scaling is not None:
        # Undoing the scaling leaves a zero as 1e-17, which pandas would show the whole column in.
        mean, deviation = data.scaling
        means[np.abs(means) < 1e-12 * (np.abs(mean) + deviation)] = 0.0
    return means


def _some(names: list[str]) -> str:
    return ", ".join(names[:MEMBERS_SHOWN] + ["…"] * (len(names) > MEMBERS_SHOWN))


def merge_table(
    names: Names, hierarchy: Hierarchy, heights: Floats, top_down: bool
) -> pd.DataFrame:
    """`heights` are in step order."""
    children = hierarchy.children[::-1] if top_down else hierarchy.children
    left, right = [], []
    with progress("Naming clusters", len(children)):
        for a, b in zip(*children.T.tolist(), strict=True):
            left.append(names[a])
            right.append(names[b])
            advance()
    columns = {
        "left": left,
        "right": right,
        "height": heights,
        "size": hierarchy.sizes[children].sum(axis=1),
    }
    return pd.DataFrame(columns, index=pd.RangeIndex(1, hierarchy.n, name="step"))
