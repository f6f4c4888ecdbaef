"""What an analysis needs of a table after it has been clustered."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats
from dendrostep.data import Points, is_row_numbers
from dendrostep.errors import InputError
from dendrostep.reading.columns.roles import positions_of
from dendrostep.reading.columns.values import coded, values_of
from dendrostep.reading.layout import Role
from dendrostep.reading.tables.frames import as_frame, is_row, layout_of_frame
from dendrostep.wording import counted, listing, quoted


def category_columns(data: Points) -> list[Hashable]:
    """The columns of `data.table` that hold categories, or yes and no, whether measured or not."""
    if data.layout is None or data.frame is not data.layout.table:
        return [data.columns[place] for place in data.categories]
    return [name for name, role, _ in data.layout.columns if role is Role.CATEGORY]


def new_rows(data: Points, rows: Any) -> tuple[Floats, pd.Index]:
    """Rows in the columns of `data` and the units of its table, with their index."""
    first: Any = data.columns[0]
    if isinstance(rows, Mapping | pd.Series) and first in rows and not is_row(rows[first]):
        rows = pd.DataFrame([dict(rows)], [getattr(rows, "name", None) or 0])
    frame, width = as_frame(rows), len(data.columns)
    if is_row_numbers(frame.columns) and frame.shape == (width, 1):
        frame = frame.T.infer_objects()
    is_placed = is_row_numbers(frame.columns) and frame.shape[1] == width
    if is_row_numbers(frame.columns) and not is_placed and data.columns[-1] not in frame:
        raise InputError(f"Each new row needs {counted(width, 'value')}: {listing(data.columns)}.")
    frame = frame if is_placed else frame.iloc[:, positions_of(list(frame), data.columns)]
    layout = layout_of_frame(frame)
    layout.check_readable(range(width))
    values = np.array(values_of(layout, list(range(width))))
    for place, known in data.categories.items():
        values[:, place] = coded(layout, place, known)[0]
    may_lack = frame.isna().to_numpy() & (data.has_gaps or data.metric == "gower")
    may_lack[:, list(data.categories)] = True
    if (is_faulty := ~np.isfinite(values) & ~may_lack).any():
        row, place = divmod(int(is_faulty.argmax()), width)
        raise InputError(
            f"In new row {quoted(frame.index[row])}, column {quoted(data.columns[place])} holds "
            f"{quoted(frame.iloc[row, place])}, where a number is needed."
        )
    return values, frame.index
