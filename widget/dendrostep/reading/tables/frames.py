"""Whatever holds a user's points, as a DataFrame of our own, and its layout."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.data import Data
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.cells.numerals import numbers_in
from dendrostep.reading.layout import Kind, Layout, columns_with
from dendrostep.reading.tables.contents import content_of
from dendrostep.reading.tables.totals import totals_of
from dendrostep.wording import counted, listing

AS_MATRIX = "ds.distances(...) if it holds distances, or ds.similarities(...) if larger is closer"
STORED = dict.fromkeys("iufc", Kind.NUMBER) | {"b": Kind.YES_NO, "m": Kind.DATE, "M": Kind.DATE}


def layout_of_frame(frame: pd.DataFrame, numeric: Container[int] = ()) -> Layout:
    """Text in the columns `numeric` is known to stand for numbers."""
    if len(frame) == 0:
        raise InputError("There are no rows to cluster.")
    contents: list[Any] = [STORED.get(dtype.kind) for dtype in frame.dtypes.tolist()]
    worded = {}
    for position in columns_with(contents, None):
        column = frame.iloc[:, position]
        contents[position] = content_of(column.array)
        if contents[position] is Kind.TEXT and position in numeric:
            contents[position] = Kind.NUMBER
        if contents[position] is Kind.NUMBER and isinstance(column.dtype, pd.CategoricalDtype):
            contents[position] = Kind.CATEGORY
        elif contents[position] is Kind.NUMBER:
            worded[position] = column.tolist()
    numbers = dict(zip(worded, numbers_in([*worded.values()])[0], strict=True))
    layout = Layout(frame, contents=tuple(contents), numbers=numbers)
    return replace(layout, totals=totals_of(layout)[0])


def is_row(value: Any) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str | bytes | Mapping)


def dense(array: Any) -> Any:
    """A sparse or masked array as an ordinary one, and another library's table as pandas'."""
    if hasattr(array, "toarray"):
        needed, size = 24 * math.prod(array.shape), " x ".join(map("{:,}".format, array.shape))
        require_memory(needed, f"A full {size} table", "Use fewer rows or columns.")
        return array.toarray()
    if isinstance(array, np.ma.MaskedArray):
        return np.ma.filled(array.astype(float), np.nan)
    if isinstance(array, np.ndarray | pd.DataFrame | pd.Series | Mapping | Sequence):
        return array
    if hasattr(array, "names") and hasattr(array, "matrix"):  # Biopython's DistanceMatrix
        return pd.DataFrame(list(array), array.names, array.names)
    import narwhals

    table = narwhals.from_native(array, pass_through=True, allow_series=True)
    if table is array:
        return array
    table = table.collect() if isinstance(table, narwhals.LazyFrame) else table
    columns = [table] if isinstance(table, narwhals.Series) else table.iter_columns()
    return pd.DataFrame({column.name: column.to_numpy() for column in columns})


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
        pasted = f"For a pasted matrix, use {AS_MATRIX}."
        raise InputError(f"ds.points takes a table. Open a file with ds.read(path). {pasted}")
    if isinstance(table, Data):
        raise InputError("This is a data object already. To read it anew, pass its .table.")
    if hasattr(table, "__array__"):
        if (array := np.array(table)).ndim not in (1, 2):
            size = counted(array.ndim, "dimension")
            raise InputError(f"Points need a row each, not {size}. Try x.reshape(len(x), -1).")
        return pd.DataFrame(array, columns=getattr(table, "columns", None), copy=False)
    if not isinstance(table, Iterable) or isinstance(table, set | frozenset):
        form = type(table).__name__
        raise InputError(f"Points come as a list of rows, an array or a DataFrame, not as {form}.")
    return _from_rows(list(table))


def _from_rows(rows: list[Any]) -> pd.DataFrame:
    sizes = [len(row) if is_row(row) else -1 for row in rows]
    for odd in np.flatnonzero(np.diff(sizes)) + 1:
        raise InputError(
            f"Row 0 has {abs(sizes[0])} but row {odd} has {counted(abs(sizes[odd]), 'value')}, and "
            f"ds.points needs as many in every row. For a triangle of a matrix, use {AS_MATRIX}."
        )
    return pd.DataFrame(rows).reset_index(drop=True)


def _from_mapping(table: Mapping[Any, Any]) -> pd.DataFrame:
    if not any(is_row(value) or isinstance(value, Mapping) for value in table.values()):
        return pd.Series(table).to_frame()
    try:
        frame = pd.DataFrame(dict(table), copy=True)
    except ValueError as error:
        raise InputError(f"The columns {listing(list(table))} differ in length.") from error
    are_letters = all(str(key).isupper() and len(str(key)) == 1 for key in table)
    if (are_letters or set(map(type, table.values())) == {tuple}) and len(frame) < len(table):
        raise InputError(
            f"Are {listing(list(table))} points or columns? If points, pass "
            "pd.DataFrame.from_dict(d, orient='index'). If columns, pass pd.DataFrame(d)."
        )
    return frame
