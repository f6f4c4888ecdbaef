"""The options of `ds.points`, for every call that takes a table."""

import re
import textwrap
from collections.abc import Mapping
from typing import Any, TypeVar

from dendrostep.errors import InputError
from dendrostep.wording import did_you_mean, quoted

Documented = TypeVar("Documented")

DEFAULTS = {
    **dict.fromkeys(["labels", "columns", "exclude", "roles", "metric", "p"]),
    **{"scale": False, "missing": "error", "items": "rows"},
}
CHOICES: dict[str, tuple[Any, ...]] = {
    "scale": (True, False),
    "missing": ("error", "drop", "pairwise"),
    "items": ("rows", "columns"),
    "kind": ("points", "distances", "similarities"),
    "decimal": (".", ","),
    "separator": (",", ";", "\t", " ", "|", "&", ":"),
    "hidden": ("use", "skip"),
    "symmetrise": ("mean", "lower", "upper"),
}
MATRIX_OPTIONS = """\
matrix : array, data frame, list, dict or pasted text
    A square or either triangle, with or without its diagonal and labels; or a list of pairs.
labels : list, optional
    What the items are called. By default the matrix's own labels, or A, B, C.
symmetrise : {"mean", "lower", "upper"}, optional
    What to use where the two triangles differ. By default that is an error.
decimal : {".", ","}, optional
    The decimal mark of text in which 1,200 could be read two ways.
columns : column name, optional
    Which to use, in a list of pairs with several columns of numbers."""
TABLE_OPTIONS = """\
labels : column name or list, optional
    What the items are called. By default the index, or a column of names or IDs.
columns : list of column names, optional
    The columns to measure. By default all numbers that are no IDs, codes or dates.
exclude : list of column names, optional
    Columns to leave out.
roles : dict, optional
    For any column, what it is: "measure", "category", "label" or "ignore".
metric : str, optional
    "euclidean", "manhattan", "cosine", "correlation", "spearman", "minkowski", "gower"
    (numbers, categories and gaps together), "haversine" (latitude and longitude in degrees,
    giving kilometres), or another of SciPy's. The default is Euclidean, but Gower for nothing
    but categories, and haversine for nothing but latitude and longitude.
p : float, optional
    The power of the Minkowski distance.
scale : bool, default False
    Give every column the same say, by turning it into z-scores.
missing : {"error", "drop", "pairwise"}, default "error"
    Name the first blank or bad cell, leave out the rows that have one, or compare each two
    rows on the columns that both have.
items : {"rows", "columns"}, default "rows"
    What to cluster. `scale` standardises the table's columns either way."""


def check_options(options: Mapping[str, Any]) -> None:
    for name, choices in CHOICES.items():
        value = options.get(name)
        if value is not None and (getattr(value, "ndim", 0) > 0 or value not in choices):
            ways = f"{', '.join(map(quoted, choices[:-1]))} or {quoted(choices[-1])}"
            raise InputError(
                f"{name}= must be {ways}, not {value!r}.{did_you_mean(value, choices)}"
            )


def table_options(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The table options among a call's arguments, less those left at their defaults.

    >>> table_options({"method": "ward", "scale": True, "missing": "error"})
    {'scale': True}
    """
    return {
        name: value
        for name, default in DEFAULTS.items()
        if type(value := arguments.get(name, default)) is not type(default) or value != default
    }


def with_table_options(documented: Documented) -> Documented:
    """Describe the options where a docstring has the line `{table options}` or `{matrix}`."""
    documented.__doc__ = re.sub(
        r"( *)\{(table options|matrix)\}",
        lambda line: textwrap.indent(
            MATRIX_OPTIONS if line[2] == "matrix" else TABLE_OPTIONS, line[1]
        ),
        documented.__doc__ or "",
    )
    return documented
