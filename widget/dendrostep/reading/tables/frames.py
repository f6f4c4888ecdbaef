"""Whatever holds a user's points, as a DataFrame of our own, and its layout."""

import math
from collections.abc import Iterable, Mapping, Sized
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.data import Data
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.cells import Cells, numbers_in
from dendrostep.reading.columns.contents import content_of
from dendrostep.reading.columns.kinds import kinds_of
from dendrostep.reading.layout import Kind, Layout, columns_with
from dendrostep.reading.rows.totals import totals_of
from dendrostep.wording import counted, listing, quoted

AS_MATRIX = "ds.distances(...) if it holds distances, or ds.similarities(...) if larger is closer"

STORED = dict.fromkeys("iuf", Kind.NUMBER) | {"b": Kind.YES_NO, "m": Kind.DATE, "M": Kind.DATE}


def layout_of_frame(frame: pd.DataFrame) -> Layout:
    if len(frame) == 0:
        raise InputError("There are no rows to cluster.")
    contents: list[Any] = [STORED.get(dtype.kind) for dtype in frame.dtypes.tolist()]
    worded = []
    for position in columns_with(contents, None):
        column = frame.iloc[:, position]
        contents[position] = content_of(column.array, column.name, position)
        if contents[position] is Kind.NUMBER and isinstance(column.dtype, pd.CategoricalDtype):
            contents[position] = Kind.CATEGORY
        elif contents[position] is Kind.NUMBER:
            worded.append(position)
    layout = Layout(frame, contents=tuple(contents))
    if worded:
        places = [f"column {quoted(name)}" for name in frame.columns[worded]]
        found = numbers_in(Cells.of(frame.iloc[:, worded].to_numpy(object)), places)
        hint = "Convert the column to numbers, or open its file with ds.read."
        doubts = {worded[at]: InputError(e.message, hint=hint) for at, e in found.doubts.items()}
        converted = dict(zip(worded, found.values.T, strict=True))
        layout = replace(layout, converted=converted, doubts=doubts)
    return replace(layout, totals=totals_of(layout)[0])


def id_columns(table: Any) -> list[Any]:
    """The columns of a data frame that say which row it is."""
    if not isinstance(frame := dense(table), pd.DataFrame) or frame.empty:
        return []
    kinds = zip(frame.columns, kinds_of(layout_of_frame(frame)), strict=True)
    return [name for name, kind in kinds if kind in (Kind.ID, Kind.ROW_NUMBER)]


def is_row(value: Any) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str | bytes | Mapping)


def dense(array: Any) -> Any:
    """A sparse or masked array as an ordinary one, and another library's table as pandas'."""
    if not isinstance(array, np.ndarray | pd.DataFrame | pd.Series | Mapping | list | tuple | str):
        import narwhals

        table = narwhals.from_native(array, pass_through=True, allow_series=True)
        if table is not array:
            table = table.collect() if isinstance(table, narwhals.LazyFrame) else table
            columns = [table] if isinstance(table, narwhals.Series) else table.iter_columns()
            return pd.DataFrame({column.name: column.to_numpy() for column in columns})
    if hasattr(array, "toarray"):
        size = " x ".join(f"{length:,}" for length in array.shape)
        needed = 24 * math.prod(array.shape)
        require_memory(needed, f"A full {size} table", "Use fewer rows or columns.")
        return array.toarray()
    if isinstance(array, np.ma.MaskedArray):
        return np.ma.filled(array.astype(float), np.nan)
    return array


def as_frame(table: Any) -> pd.DataFrame:
    """A copy, so that neither side's later changes reach the other."""
    table = dense(table)
    if isinstance(table, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(table).copy()
        frame.index, frame.columns = frame.index.copy(deep=True), frame.columns.copy(deep=True)
        return frame
    if isinstance(table, Mapping):
        return _from_mapping(table)
    if isinstance(table, str | bytes | PathLike):
        raise InputError(
            "This is text, and ds.points takes a table. Open a file with ds.read(path). "
            f"For a pasted matrix, use {AS_MATRIX}."
        )
    if isinstance(table, Data):
        raise InputError("This is a data object already. To read it anew, pass its .table.")
    if hasattr(table, "__array__"):
        array = np.asarray(table)
        if array.ndim not in (1, 2):
            raise InputError(
                f"Points need a row each and a column for each measurement, but this array has "
                f"{counted(array.ndim, 'dimension')}. Try array.reshape(len(array), -1)."
            )
        return pd.DataFrame(array.copy(), columns=getattr(table, "columns", None), copy=False)
    if not isinstance(table, Iterable) or isinstance(table, set | frozenset):
        raise InputError(
            f"Points come as a list, an array or a DataFrame, not as {type(table).__name__}. "
            "For example: [[1, 2], [3, 4], [8, 9]]."
        )
    return _from_rows(list(table))


def _from_rows(rows: list[Any]) -> pd.DataFrame:
    lengths = [len(row) if is_row(row) else -1 for row in rows]
    if len(set(lengths)) > 1:
        odd = next(row for row, length in enumerate(lengths) if length != lengths[0])
        first, other = (
            counted(n, "value") if n >= 0 else "a bare value" for n in (lengths[0], lengths[odd])
        )
        raise InputError(
            f"Row 0 has {first} but row {odd} has {other}, and ds.points needs the same "
            f"measurements in every row. If this is a triangle of a matrix, use {AS_MATRIX}."
        )
    if rows and isinstance(rows[0], pd.Series):
        return pd.DataFrame(rows).reset_index(drop=True)
    return pd.DataFrame(rows)


def _from_mapping(table: Mapping[Any, Any]) -> pd.DataFrame:
    if not any(is_row(value) or isinstance(value, Mapping) for value in table.values()):
        return pd.Series(table).to_frame()
    try:
        frame = pd.DataFrame(dict(table), copy=True)
    except ValueError as error:
        raise InputError(f"The columns {listing(list(table))} differ in length.") from error
    like_points = all(isinstance(value, tuple) for value in table.values()) or all(
        isinstance(key, str) and key[:1].isupper() and len(key) == 1 for key in table
    )
    if like_points and len(frame) < frame.shape[1]:
        raise InputError(
            f"Are {listing(list(table))} points or columns? If points, pass "
            "pd.DataFrame.from_dict(d, orient='index'). If columns, pass pd.DataFrame(d)."
        )
    return frame
