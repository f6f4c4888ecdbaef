"""Distance and similarity matrices, in any of the forms that people have them in."""

import re
from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.data import (
    Data,
    Matrix,
    as_labels,
    default_labels,
    given_labels,
    in_order_of,
    is_row_numbers,
    listed_labels,
)
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading import grid, squares
from dendrostep.reading.frames import dense, is_row
from dendrostep.reading.notation import Notation
from dendrostep.reading.numerals import is_word
from dendrostep.reading.printed import Printed, key, take_apart
from dendrostep.reading.triangles import Placed, align, not_square, numbers_in, place

FILE_NAME = re.compile(r"[^\n]*\.(csv|tsv|txt|xlsx?)", re.IGNORECASE)


def distances(matrix: Any, labels: Any = None) -> Matrix:
    """A distance matrix: a square array or DataFrame, a ragged triangle, or pasted text.

    Either triangle will do, with or without its diagonal and labels.

    >>> distances('''
    ...       Ann Bo
    ...    Bo   2
    ...    Cy   6  5''').labels
    ('Ann', 'Bo', 'Cy')
    """
    return _matrix(matrix, labels, is_similarity=False)


def similarities(matrix: Any, labels: Any = None) -> Matrix:
    """A matrix in which the largest cell merges first, in any form that `distances` takes.

    >>> len(similarities([[0.9], [0.1, 0.2]]))
    3
    """
    return _matrix(matrix, labels, is_similarity=True)


def from_printed(printed: Printed, labels: Any, is_similarity: bool, notation: Notation) -> Matrix:
    labels = None if labels is None else listed_labels(labels)
    placed = place(printed, is_similarity, notation, None if labels is None else len(labels))
    return _finish(placed, labels, is_similarity)


def printed_in(cells: grid.Grid) -> Printed:
    return take_apart(cells.cells.tolist(), spaced=cells.separator == " ")


def _matrix(matrix: Any, labels: Any, is_similarity: bool) -> Matrix:
    if isinstance(matrix, PathLike) or (isinstance(matrix, str) and FILE_NAME.fullmatch(matrix)):
        kind = "similarities" if is_similarity else "distances"
        raise InputError(f"To open a file, use ds.read({str(matrix)!r}, kind={kind!r}).")
    if isinstance(matrix, str):
        cells = grid.from_text(matrix)
        notation = Notation(separator=cells.separator)
        return from_printed(printed_in(cells), labels, is_similarity, notation)
    if isinstance(matrix, Data):
        raise InputError("This is a data object already: pass it to ds.cluster or ds.Stepper.")
    if isinstance(matrix, Mapping):
        matrix = _from_mapping(matrix)
    if isinstance(matrix, pd.DataFrame):
        placed, labels = _place_frame(matrix), in_order_of(matrix.index, labels)
        dtype = np.float32 if any(dtype == np.float32 for dtype in matrix.dtypes) else float
        index = matrix.index.copy(deep=True) if len(matrix) == len(placed.values) else None
        return _finish(placed, labels, is_similarity, dtype, index)
    matrix = dense(matrix)
    if isinstance(matrix, np.ndarray) and matrix.ndim == 2 and matrix.dtype.kind in "iufb":
        return _finish(Placed(_square_copy(matrix), None), labels, is_similarity, matrix.dtype)
    rows = list(matrix) if np.iterable(matrix) else [matrix]
    if not all(map(is_row, rows)):
        raise InputError(
            "A matrix is a list of rows, such as [[2], [6, 5]], and a flat list does not say where "
            "its rows end. If it comes from SciPy's pdist, pass squareform(...) of it."
        )
    printed = take_apart([list(row) for row in rows])
    return from_printed(printed, labels, is_similarity, Notation())


def _from_mapping(matrix: Mapping[Any, Any]) -> Any:
    """{"A": {"B": 2}}, {("A", "B"): 2} and {"B": [2]} all give d(A, B) = 2."""
    if all(isinstance(row, Mapping) for row in matrix.values()):
        matrix = {(a, b): value for a, row in matrix.items() for b, value in row.items()}
    if not matrix or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in matrix):
        return [[str(label), *(row if is_row(row) else [row])] for label, row in matrix.items()]
    labels = list(dict.fromkeys(label for pair in matrix for label in pair))
    places = {label: place for place, label in enumerate(labels)}
    cells = np.full((len(labels), len(labels)), None)
    for (a, b), value in matrix.items():
        cells[places[a], places[b]] = value
        cells[places[b], places[a]] = matrix.get((b, a), value)
    return pd.DataFrame(cells, index=pd.Index(labels), columns=pd.Index(labels))


def _square_copy(table: Any) -> Any:
    rows, columns = table.shape
    if rows != columns or rows == 0:
        raise InputError(not_square(rows, columns) if rows else "There are no rows to cluster.")
    require_memory(10 * rows * rows, f"A copy of a {rows:,} x {rows:,} matrix", "Use fewer items.")
    return np.array(table, dtype=float, order="C")


def _place_frame(frame: pd.DataFrame) -> Placed:
    side = None if is_row_numbers(frame.index) else as_labels(frame.index).tolist()
    if frame.shape[1] == len(frame) + 1 > 1:
        headers = set(map(key, frame.columns))
        for position in (0, -1):
            cells = frame.iloc[:, position].tolist()
            if all(is_word(cell) or key(cell) in headers for cell in cells):
                side, frame = cells, frame.iloc[:, 1:] if position == 0 else frame.iloc[:, :-1]
                break
    top = None if is_row_numbers(frame.columns) else as_labels(frame.columns).tolist()
    bad_cell = None
    if not all(isinstance(dtype, np.dtype) and dtype.kind in "iufb" for dtype in frame.dtypes):
        numbers, bad_cell = numbers_in(frame.to_numpy(object).ravel(), Notation())
        values = _square_copy(numbers.reshape(frame.shape))
    else:
        values = _square_copy(frame)
    if side and top:
        values, side = align(values, side, top)
    return Placed(values, side or top, bad_cell)


def _finish(
    placed: Placed,
    labels: Any,
    is_similarity: bool,
    dtype: Any = float,
    index: pd.Index | None = None,
) -> Matrix:
    values, n = placed.values, len(placed.values)
    if labels is not None:
        names = given_labels(labels, n)
    else:
        names = default_labels(n) if placed.labels is None else as_labels(placed.labels)
    floor = squares.noise_floor(values, dtype)
    values = squares.complete(values, names, is_similarity, floor, placed.bad_cell)
    values.flags.writeable = False
    index = pd.RangeIndex(n) if index is None else index
    return Matrix(names=names, index=index, values=values, is_similarity=is_similarity)
