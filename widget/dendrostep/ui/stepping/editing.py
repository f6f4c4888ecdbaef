"""Points as the viewer has moved, added and deleted them. The original data is never touched."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data, Points
from dendrostep.errors import InputError
from dendrostep.reading import points
from dendrostep.scene.scatter.placement import Frame

MOST_EDITED = 500


def is_editable(data: Data) -> TypeGuard[Points]:
    """Whether the scatter shows the two columns as they are, so that a place is a value."""
    if not isinstance(data, Points) or data.metric == "haversine":
        return False
    return data.is_numeric and len(data.columns) == 2 and len(data) <= MOST_EDITED


def table_of(data: Points) -> pd.DataFrame:
    """The columns in use, in their original units, on the index that cuts carry."""
    values = data.unscaled(data.coordinates)
    if data.scaling is not None and data.frame is not None:
        # Unscaling would turn 20 into 19.999999999999996.
        cells = data.frame.iloc[_rows(data), _places(data)]
        given = cells.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
        values = np.where(abs(given - values) <= 1e-9 * data.scaling[1], given, values)
    return pd.DataFrame(values, data.index, list(data.columns), copy=True)


def moved(data: Points, row: int, position: Floats) -> Points:
    """A position is in the table's original units."""
    values = table_of(data).to_numpy(copy=True)
    values[row] = position
    return _like(data, data.table, _rows(data), values, data.labels)


def added(versions: list[Points], position: Floats) -> Points:
    """To the last version. No version had its index or label, so it passes for no deleted point."""
    data = versions[-1]
    if len(data) >= MOST_EDITED:
        raise InputError(f"Editing stops at {MOST_EDITED} points.")
    table, last = data.table, len(data.table)
    taken = {key for each in versions for key in (*each.index, *each.names, *each.dropped)}
    key = _unused(table.index, taken)
    label = key if data.names.equals(data.index) else _unused(data.names, taken)
    keys = pd.Index([*table.index, key], name=table.index.name, tupleize_cols=False)
    # Whole numbers stay whole beside the new row's gaps.
    table = table.convert_dtypes()
    table = table.reset_index(drop=True).reindex(range(last + 1)).set_axis(keys)
    if data.label_column is not None:
        _write(table, list(table).index(data.label_column), [last], [label])
    values = np.vstack([table_of(data), position])
    return _like(data, table, np.append(_rows(data), last), values, [*data.labels, label])


def deleted(data: Points, row: int) -> Points:
    if len(data) <= 2:
        raise InputError("Two points must stay, or there is nothing to merge.")
    table, rows = data.table, _rows(data)
    table = table.iloc[np.arange(len(table)) != rows[row]].copy()
    rows = np.append(rows[:row], rows[row + 1 :] - 1)
    values = np.delete(table_of(data).to_numpy(), row, axis=0)
    return _like(data, table, rows, values, data.names.delete(row))


def rescaled(frame: Frame, old: Points, new: Points | None = None) -> Frame:
    """The axes in the units of other data, or in the table's own, with every place where it was.

    Each edit of scaled points changes their scaling.
    """
    ends = old.unscaled(np.transpose([axis.values for axis in frame]))
    if new is not None and new.scaling is not None:
        ends = (ends - new.scaling[0]) / new.scaling[1]
    (left, bottom), (right, top) = ends.tolist()
    return frame[0]._replace(values=(left, right)), frame[1]._replace(values=(bottom, top))


def is_same_table(one: Points, other: Points) -> bool:
    """Whether two sets of points differ at most in their scaling and their metric."""
    is_alike = one.columns == other.columns and one.index.equals(other.index)
    return is_alike and np.allclose(table_of(one), table_of(other), rtol=1e-12, atol=1e-12)


def measured_like(model: Points, edited: Points) -> Points:
    """The edited points, with another scaling or metric."""
    return _like(model, edited.table, _rows(edited), table_of(edited).to_numpy(), edited.labels)


def _unused(keys: pd.Index, taken: set[Hashable]) -> Hashable:
    if pd.api.types.is_integer_dtype(keys):
        return next(key for key in count(int(keys.max()) + 1) if key not in taken)
    letters = ascii_uppercase if set(keys) <= set(ascii_uppercase) else ""
    fresh = chain(letters, (f"New {number}" for number in count(1)))
    return next(key for key in fresh if key not in keys and key not in taken)


def _rows(data: Points) -> Ints:
    """The items' positions in the user's table, which may have other rows too."""
    return np.arange(len(data)) if data.kept is None else data.kept


def _places(data: Points) -> list[int]:
    """The positions in the user's table of the columns in use."""
    headers = list(data.columns if data.frame is None else data.frame.columns)
    return [headers.index(name) for name in data.columns]


def _write(table: pd.DataFrame, place: int, rows: Any, values: Any) -> None:
    cells = table.iloc[:, place].to_numpy(object, copy=True)
    cells[rows] = values
    table.isetitem(place, pd.Series(cells).infer_objects().array)


def _like(
    model: Points, table: pd.DataFrame, rows: Ints, values: Floats, labels: Iterable[Hashable]
) -> Points:
    """Points that are measured as the model is. `values` go into these `rows` of the table."""
    edited = points(
        pd.DataFrame(values, table.index[rows], list(model.columns)),
        list(labels),
        list(model.columns),
        metric=model.metric,
        p=model.metric_options.get("p"),
        scale=model.scaling is not None,
    )
    if edited.columns != model.columns:
        raise InputError("That would leave a column with one value, which cannot be scaled.")
    for place, column in zip(_places(model), values.T, strict=True):
        _write(table, place, rows, column)
    return replace(
        edited,
        frame=table,
        kept=rows if len(rows) < len(table) else None,
        layout=None,
        label_column=model.label_column,
        set_aside=model.set_aside,
        dropped=model.dropped,
    )
