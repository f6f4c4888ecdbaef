"""Points as the viewer has moved, added and deleted them. The original data is never touched."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats
from dendrostep.data import Data, Points
from dendrostep.errors import InputError
from dendrostep.reading import points

MOST_EDITED = 500


def is_editable(data: Data) -> bool:
    """Whether the scatter shows the two columns as they are, so that a place is a value."""
    if not isinstance(data, Points) or data.metric == "haversine":
        return False
    return data.is_numeric and len(data.columns) == 2 and len(data) <= MOST_EDITED


def as_points(data: Data) -> Points:
    if not isinstance(data, Points):
        raise InputError("This data is a matrix of proximities, so it has no points.")
    return data


def table_of(data: Points) -> pd.DataFrame:
    """The columns in use, in their original units, on the index that cuts carry."""
    return pd.DataFrame(data.unscaled(data.coordinates), data.index, list(data.columns), copy=True)


def moved(data: Points, row: int, position: Floats) -> Points:
    table = table_of(data)
    table.iloc[row] = data.unscaled(position)
    return _like(data, table, list(data.labels))


def added(data: Points, position: Floats, retired: set[Hashable]) -> Points:
    """The new row's index and label were never used, so it cannot be taken for a deleted one."""
    if len(data) >= MOST_EDITED:
        raise InputError(f"Editing stops at {MOST_EDITED} points.")
    table = table_of(data)
    key = _unused(data.index, retired)
    keys = pd.Index([*data.index, key], name=data.index.name, tupleize_cols=False)
    table = pd.DataFrame([*table.to_numpy(), data.unscaled(position)], keys, table.columns)
    label = key if data.names.equals(data.index) else _unused(data.names, retired)
    return _like(data, table, [*data.labels, label])


def deleted(data: Points, row: int) -> Points:
    if len(data) <= 2:
        raise InputError("Two points must stay, or there is nothing to merge.")
    kept = [other for other in range(len(data)) if other != row]
    return _like(data, table_of(data).iloc[kept], list(data.names[kept]))


def is_same_table(one: Data, other: Data) -> bool:
    """Whether two sets of points differ at most in their scaling and their metric."""
    if not (isinstance(one, Points) and isinstance(other, Points) and is_editable(other)):
        return False
    is_alike = one.columns == other.columns and one.index.equals(other.index)
    return is_alike and np.allclose(table_of(one), table_of(other), rtol=1e-12, atol=1e-12)


def measured_like(model: Points, edited: Points) -> Points:
    """The edited points, with another scaling or metric."""
    return _like(model, table_of(edited), list(edited.labels))


def _unused(keys: pd.Index, retired: set[Hashable]) -> Hashable:
    if pd.api.types.is_integer_dtype(keys):
        return next(key for key in count(int(keys.max()) + 1) if key not in retired)
    letters = ascii_uppercase if all(len(str(key)) == 1 for key in keys) else ""
    fresh = chain(letters, (f"New {number}" for number in count(1)))
    return next(key for key in fresh if key not in keys and key not in retired)


def _like(data: Points, table: pd.DataFrame, labels: list[Hashable]) -> Points:
    scale = data.scaling is not None
    edited = points(
        table,
        labels,
        list(data.columns),
        metric=data.metric,
        p=data.metric_options.get("p"),
        scale=scale,
    )
    if edited.columns != data.columns:
        raise InputError("That would leave a column with one value, which cannot be scaled.")
    return replace(edited, label_column=data.label_column)
