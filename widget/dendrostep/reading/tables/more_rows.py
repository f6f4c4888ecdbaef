"""What an analysis needs of a table besides its points."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats
from dendrostep.data import Points, is_row_numbers
from dendrostep.errors import InputError
from dendrostep.reading.layout import Kind, Layout, Role, columns_with
from dendrostep.reading.tables.contents import coded
from dendrostep.reading.tables.faults import measured
from dendrostep.reading.tables.frames import as_frame, is_row, layout_of_frame
from dendrostep.reading.tables.kinds import kinds_of
from dendrostep.reading.tables.roles import positions_of
from dendrostep.wording import counted, listing, quoted


def id_columns(table: Any) -> list[Any]:
    """The columns of a data frame that surely say which row it is."""
    if (frame := as_frame(table)).empty:
        return []
    kinds, doubts = kinds_of(layout_of_frame(frame))
    return list(frame.columns[sorted({*columns_with(kinds, Kind.ID, Kind.ROW_NUMBER)} - doubts)])


def category_columns(data: Points) -> list[Hashable]:
    """The columns of `data.table` that hold categories, or yes and no, whether measured or not."""
    if data.layout is None or data.frame is not data.layout.table:
        return [data.columns[place] for place in data.categories]
    return [name for name, role, _ in data.layout.columns if role is Role.CATEGORY]


def new_rows(data: Points, rows: Any) -> tuple[Floats, pd.Index]:
    """Rows in the columns of `data` and the units of its table, with their index."""
    old = data.layout or Layout(pd.DataFrame())
    frame = _in_columns(data, rows, old)
    plain = [place for place in range(len(data.columns)) if place not in data.categories]
    layout, values = layout_of_frame(frame, plain), np.empty(frame.shape)
    _check_units(layout, old)
    try:
        values[:, plain] = measured(layout, plain, frame.index, {"odd": old.options.get("odd")})
    except InputError as error:  # its advice is for reading a table, and that is done
        raise InputError(f"The new rows need numbers. {error.message}") from None
    if not (data.has_gaps or data.metric == "gower"):
        for row, place in np.argwhere(np.isnan(values[:, plain]))[:1]:
            name, column = quoted(frame.index[row]), quoted(data.columns[plain[place]])
            raise InputError(f"In new row {name}, column {column} is blank: it needs a number.")
    for place, known in data.categories.items():
        values[:, place] = coded(layout, place, known)[0]
    return values, frame.index


def _in_columns(data: Points, rows: Any, old: Layout) -> pd.DataFrame:
    """Columns go by their names, or else by their order in `columns=` or in the table."""
    first: Any = data.columns[0]
    if isinstance(rows, Mapping | pd.Series) and first in rows and not is_row(rows[first]):
        rows = pd.DataFrame([dict(rows)], [getattr(rows, "name", None) or 0])
    frame, names = as_frame(rows), list(data.columns)
    if is_row_numbers(frame.columns):
        frame = _with_names(frame, data, old)
    return frame.iloc[:, positions_of(list(frame), names)].set_axis(names, axis=1)


def _with_names(frame: pd.DataFrame, data: Points, old: Layout) -> pd.DataFrame:
    """Bare rows may have the constant columns too. Only the globe changes the columns' order."""
    names, aside = list(data.columns), data.set_aside
    whole = [name for name in old.table if name in names or aside.get(name) == "constant"]
    if data.metric == "haversine":
        names = [name for name in old.options.get("columns", old.table) if name in names] or names
    for order in (names, whole):
        rows = frame.T.infer_objects() if frame.shape == (len(order), 1) else frame
        if rows.shape[1] == len(order):
            return rows.set_axis(order, axis=1)
    if names[-1] not in frame:
        raise InputError(f"Each new row needs {counted(len(names), 'value')}: {listing(names)}.")
    return frame


def _check_units(new: Layout, old: Layout) -> None:
    known = {old.table.columns[position]: each.units for position, each in old.numbers.items()}
    for position, numbers in new.numbers.items():
        name = new.table.columns[position]
        if known.get(name) and (other := numbers.units - known[name]):
            raise InputError(
                f"Column {quoted(name)} is in {quoted(min(other))} in the new rows, but in "
                f"{quoted(min(known[name]))} in the table. Convert the new rows."
            )
