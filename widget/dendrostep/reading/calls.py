"""The ways in: a table, a matrix, a file, or any of them with no word on which."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from os import PathLike
from typing import Any

import pandas as pd

from dendrostep.data import Data, Matrix, Points
from dendrostep.errors import InputError
from dendrostep.progress import advance, progress
from dendrostep.reading.cells.files import from_file
from dendrostep.reading.cells.text import from_text
from dendrostep.reading.layout import Layout, Source
from dendrostep.reading.matrices.forms import from_objects, from_printed
from dendrostep.reading.matrices.printed import Printed
from dendrostep.reading.matrices.spotting import matrix_in, pairs_in, square_in, unproven
from dendrostep.reading.options import AS_POINTS, check_options, table_options, with_table_options
from dendrostep.reading.tables.frames import as_frame, layout_of_frame
from dendrostep.reading.tables.points import points_of
from dendrostep.reading.tables.sheets import layout_of_sheet

FILE_NAME = re.compile(r"[^\n]*\.(csv|tsv|txt|xlsx?|gz|phy|dist)", re.IGNORECASE)


@partial(with_table_options, positional=("labels", "columns", "metric", "scale", "missing"))
def points(table: Any, *_: Any, **options: Any) -> Points:
    """The rows of a table as points. Show the result to see what was used.

    Parameters
    ----------
    table : array, list, dict, or a pandas, polars or Arrow table
    {table options}

    Examples
    --------
    >>> shoppers = points({"id": [100, 200, 300], "spend": [1, 9, 1.5]})
    >>> shoppers.labels, shoppers.columns
    ((100, 200, 300), ('spend',))
    """
    return points_of(layout_of_frame(as_frame(table)), options)


def _matrix_call(kind: str, summary: str) -> Callable[..., Matrix]:
    def call(
        matrix: Any,
        labels: Any = None,
        *,
        symmetrise: str | None = None,
        decimal: str | None = None,
        columns: Any = None,
    ) -> Matrix:
        """{summary}

        Parameters
        ----------
        matrix : array, data frame, list, dict or pasted text
            A square or either triangle, with or without its diagonal and labels; or pairs.
        labels : list, optional
            What the items are called. By default the matrix's own labels, or A, B, C.
        symmetrise : {"mean", "lower", "upper"}, optional
            What to use where the two triangles differ. By default that is an error.
        decimal : {".", ","}, optional
            The decimal mark of text in which 1,200 could be read two ways.
        columns : column name, optional
            Which to use, in a list of pairs with several columns of numbers.

        Examples
        --------
        >>> ds.{kind}([[0.9], [0.1, 0.2]], ["cat", "lion", "trout"]).labels
        ('cat', 'lion', 'trout')
        """
        options = {"kind": kind, "labels": labels, "columns": columns}
        return _declared(matrix, options | {"symmetrise": symmetrise, "decimal": decimal})

    call.__name__ = call.__qualname__ = kind
    call.__doc__ = (call.__doc__ or "").replace("{summary}", summary).replace("{kind}", kind)
    return call


distances = _matrix_call("distances", "Items known by the distances between them.")
similarities = _matrix_call("similarities", "Items known by how alike they are: largest first.")


def _declared(matrix: Any, options: dict[str, Any]) -> Any:
    kind = options["kind"]
    check_options(options)
    if isinstance(matrix, PathLike) or (isinstance(matrix, str) and FILE_NAME.fullmatch(matrix)):
        raise InputError(f"To open a file, use ds.read({str(matrix)!r}, kind={kind!r}).")
    if isinstance(matrix, Data):
        raise InputError("This is a data object already: pass it to ds.cluster or ds.Stepper.")
    try:
        if isinstance(matrix, str):
            return _understood(from_text(matrix), options)
        return from_objects(matrix, options)
    except InputError as error:
        calls = [f"ds.{way.options['kind']}" for way in error.advice if "kind" in way.options]
        error.hint = f"Or use {' or '.join(calls)}." if calls else error.hint
        error.advice = tuple(way for way in error.advice if "kind" not in way.options)
        raise


@with_table_options
def read(
    path: Any,
    kind: str | None = None,
    *,
    sheet: str | int | None = None,
    header: int | None = None,
    lines: Mapping[int, str] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    hidden: str | None = None,
    symmetrise: str | None = None,
    **options: Any,
) -> Data:
    """A file of text, a workbook, or an SPSS, Stata or Parquet file, as it was saved.

    An ordinary file needs no options. One that leaves doubt raises an error that names them.

    Parameters
    ----------
    path : file name, open file or bytes
        It may be gzipped.
    kind : {"points", "distances", "similarities"}, optional
        By default a matrix is known by its matching labels, its triangle, or its list of pairs.
    {table options}
    sheet : str or int, optional
        A name, or a position from 0.
    header : int or False, optional
        The line with the column names, from 1, or False if there is none.
    lines : dict, optional
        For any line, from 1, "skip" to pass over it, "item" to keep it, or "end" to stop above it.
    separator, decimal, encoding : str, optional
        As in ``separator=";", decimal=",", encoding="cp1250"``.
    hidden : {"use", "skip"}, optional
        What to do with a sheet's hidden or filtered rows and columns.
    symmetrise : {"mean", "lower", "upper"}, optional
        What to use where a matrix's two triangles differ.

    Examples
    --------
    >>> read(b"shop;sales;rating\\nUlm;1.200,5;4\\nGraz;950;3", scale=True).labels
    ('Ulm', 'Graz')
    """
    own = {"kind": kind, "sheet": sheet, "header": header, "lines": lines, "separator": separator}
    own |= {"decimal": decimal, "encoding": encoding, "hidden": hidden, "symmetrise": symmetrise}
    own = {name: value for name, value in own.items() if value is not None}
    check_options(options := options | own)
    with progress("Reading", 2):
        source = from_file(path, own)
        advance()
        if source.frame is None:
            return _understood(source, options)
        if kind not in (None, "points"):
            return from_objects(source.frame, options)
        layout = replace(layout_of_frame(source.frame), source=source)
        if kind is None and (square := square_in(layout)):
            raise unproven(square)
        return points_of(layout, table_options(options))


def _understood(source: Source, options: Mapping[str, Any]) -> Data:
    """Cells as a matrix if they are one, and else as points."""
    if source.filled.size == 0:
        raise InputError("There are no rows to cluster: it is empty.")
    header, decimal, lines = (options.get(name) for name in ("header", "decimal", "lines"))
    layout = cache(lambda: layout_of_sheet(source, header, decimal, lines or {}))
    given = table_options(options)
    if options.get("kind") == "points" or not (printed := matrix_in(source, layout, options)):
        return points_of(layout(), given)
    data = _matrix(printed, options)
    kind = "similarities" if data.is_similarity else "distances"
    table = pd.DataFrame(data.values, data.names, data.names, copy=False)
    found = Layout(table, kind, source=source, decimal=decimal or ".", options=given)
    return replace(data, layout=found, notes=found.notes)


def _matrix(printed: Printed, options: Mapping[str, Any]) -> Matrix:
    allowed = ("labels", "columns") if printed.is_list else ("labels",)
    if unfit := [name for name in table_options(options) if name not in allowed]:
        raise InputError(f"This is a matrix, and {unfit[0]}= is for points.", [AS_POINTS])
    return from_printed(printed, options)


def as_data(data: Any, **options: Any) -> Data:
    """A data object or a problem's data, or a table as points unless it looks like a matrix.

    `options` are those of `points`. With any, points are made anew from their table.
    """
    data = data.data if isinstance(getattr(data, "data", None), Data) else data
    if isinstance(data, Points) and options:
        layout, earlier = data.layout, {"labels": data.names, "metric": data.metric}
        if data.frame is None or layout is None:
            layout = replace(layout_of_frame(data.table), options=earlier)
        anew = points_of(layout, table_options({**layout.options, **options}))
        groups = data.groups if anew.index.equals(data.index) else None
        return replace(anew, source=data.source, groups=groups)
    options = table_options(options)
    if isinstance(data, Data) and options:
        raise InputError(f"This is a matrix, and {min(options)}= is for points.")
    if isinstance(data, Data):
        return data
    return _unless_matrix(layout_of_frame(as_frame(data)), options)


def _unless_matrix(layout: Layout, options: Mapping[str, Any]) -> Data:
    try:
        if pairs := pairs_in(layout, options.get("columns"), False):
            return _matrix(pairs, options)
        if len(layout.table) > 2 and "columns" not in options and (square := square_in(layout)):
            raise unproven(square)
    except InputError as error:
        hint = (
            "Say which it is: ds.distances(data) if smaller is closer, ds.similarities(data) if "
            "larger is closer, or ds.points(data) if the rows are measurements."
        )
        raise InputError(error.message, hint=hint) from None
    return points_of(layout, options)
