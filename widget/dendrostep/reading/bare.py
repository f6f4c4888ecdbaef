"""Input that comes with no word on what it is."""

from contextlib import suppress
from typing import Any

import numpy as np

from dendrostep.data import Data, is_row_numbers
from dendrostep.errors import InputError
from dendrostep.reading.columns import Kind
from dendrostep.reading.frames import as_frame
from dendrostep.reading.options import table_options
from dendrostep.reading.printed import key
from dendrostep.reading.squares import looks_like_matrix
from dendrostep.reading.tables import Table, points


def as_data(data: Any, **options: Any) -> Data:
    """A data object as it is, and anything else as points, unless it looks like a matrix."""
    options = table_options(options)
    if isinstance(getattr(data, "data", None), Data):
        data = data.data
    if isinstance(data, Data) and not options:
        return data
    if options:
        return points(data.table if isinstance(data, Data) else data, **options)
    table = Table(as_frame(data))
    if holds_matrix(table):
        raise InputError(
            "This looks like a matrix that compares items with each other, not like points. Say "
            "which it is: ds.distances(data) if smaller is closer, ds.similarities(data) if larger "
            "is closer, or ds.points(data) if the rows really are measurements."
        )
    return table.points()


def holds_matrix(table: Table) -> bool:
    """Whether the table, less any columns of labels, looks like a matrix."""
    frame, (n, width) = table.frame, table.frame.shape
    if not 3 <= n <= width:
        return False
    numbers = sorted(table.of_kind(Kind.NUMBER) + table.of_kind(Kind.EMPTY))
    choices = [numbers, list(range(width))]
    if not is_row_numbers(frame.columns):
        headers = set(map(key, frame.columns))
        for labels in (frame.index, frame.iloc[:, 0], frame.iloc[:, -1]):
            if (
                width <= n + 1
                and labels.dtype.kind not in "iuf"
                and set(map(key, labels)) <= headers
            ):
                return True
        if set(map(key, frame.iloc[:, 0])) <= headers:
            choices.append(list(range(1, width)))
    with suppress(InputError), np.errstate(all="ignore"):
        return any(len(used) == n and looks_like_matrix(table.values(used)) for used in choices)
    return False
