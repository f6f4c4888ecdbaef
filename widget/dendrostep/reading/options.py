"""The options of `ds.points`, for every call that takes a table."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from inspect import cleandoc, signature
from typing import Any, NamedTuple, TypeVar

from dendrostep.errors import InputError
from dendrostep.wording import did_you_mean, quoted

Documented = TypeVar("Documented", bound=Callable[..., Any])


class TableOptions(NamedTuple):
    """Declared here alone: `with_table_options` puts them in each signature."""

    labels: Any = None
    columns: Any = None
    exclude: Any = None
    roles: Any = None
    metric: Any = None
    p: float | None = None
    scale: bool = False
    missing: str = "error"
    odd: str | None = None
    items: Any = "rows"


DEFAULTS = TableOptions._field_defaults
AS_POINTS = ("Each row is an item", {"kind": "points"})
CHOICES: dict[str, tuple[Any, ...]] = {
    "scale": (True, False),
    "missing": ("error", "drop", "pairwise"),
    "odd": ("number", "gap"),
    "kind": ("points", "distances", "similarities"),
    "decimal": (".", ","),
    "separator": (",", ";", "\t", " ", "|", "&", ":"),
    "hidden": ("use", "skip"),
    "symmetrise": ("mean", "lower", "upper"),
}
TABLE_OPTIONS = """\
labels : column name or list, optional
    What the items are called. By default the index, or a column of names or IDs.
columns : list of column names, optional
    The columns to measure. By default all numbers that are no IDs, codes or dates.
exclude : list of column names, optional
    Columns to leave out.
roles : dict, optional
    For any column, what it is: "measure", "category", "label" or "ignore".
metric : str or function, optional
    "euclidean", "manhattan", "cosine", "correlation", "spearman", "minkowski", "gower"
    (numbers, categories and gaps together), "haversine" (latitude and longitude in degrees,
    giving kilometres), or another of SciPy's. The default is Euclidean, but Gower for nothing
    but categories, and haversine for nothing but latitude and longitude. A function takes two
    rows as arrays and returns their distance, as in SciPy.
p : float, optional
    The power of the Minkowski distance.
scale : bool, default False
    Give every column the same say, by turning it into z-scores.
missing : {"error", "drop", "pairwise"}, default "error"
    Name the first blank cell, leave out the rows that have one (or a stray odd cell), or compare
    each two rows on the columns that both have, with the sum scaled up as in R's dist.
odd : {"number", "gap"}, optional
    What cells such as "<5" or "2.5 p" are, among numbers. Those with no number are gaps.
items : "rows", "columns" or a column name, default "rows"
    What to cluster. `scale` standardises the table's columns either way. A column's name makes
    a long table wide, with a row for each of that column's values."""


def check_options(options: Mapping[str, Any]) -> None:
    for name, choices in CHOICES.items():
        value = options.get(name)
        if value is not None and (getattr(value, "ndim", 0) > 0 or value not in choices):
            ways = f"{', '.join(map(quoted, choices[:-1]))} or {quoted(choices[-1])}"
            raise InputError(
                f"{name}= must be {ways}, not {value!r}.{did_you_mean(value, choices)}"
            )
    header, lines = options.get("header", False), options.get("lines", {})
    if not (header is False or (type(header) is int and header > 0)):
        raise InputError(
            "header= must be the line with the column names, counted from 1 (not from 0, as in "
            f"pandas), or False if there is none, not {header!r}."
        )
    if not (isinstance(lines, Mapping) and set(lines.values()) <= {"skip", "item", "end"}):
        raise InputError("lines= is a dict from a line's number to 'skip', 'item' or 'end'.")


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


def with_table_options(target: Documented, positional: Sequence[str] = ()) -> Documented:
    """Spell out a function's or a class's `**options`, in its signature and its docstring.

    It is handed those that differ from their defaults. `positional` may be given without a name.
    """
    function = vars(target)["__init__"] if isinstance(target, type) else target
    own = signature(function)
    options = dict(signature(TableOptions).parameters)
    listed = [p for p in own.parameters.values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    listed += [options.pop(name) for name in positional]
    listed += [p.replace(kind=p.KEYWORD_ONLY) for p in options.values()]
    public = own.replace(parameters=listed)

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        given = public.bind(*args, **kwargs).arguments
        others = {name: value for name, value in given.items() if name not in DEFAULTS}
        return function(**others, **table_options(given))

    call.__signature__ = public  # type: ignore[attr-defined]
    if isinstance(target, type):
        target.__init__ = call  # type: ignore[misc]
    result: Any = target if isinstance(target, type) else call
    result.__doc__ = cleandoc(result.__doc__ or "").replace("{table options}", TABLE_OPTIONS)
    return result
