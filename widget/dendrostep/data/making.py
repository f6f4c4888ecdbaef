"""From a table of numbers to `Points` on which every distance is defined."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats, read_only
from dendrostep.data import metrics
from dendrostep.data.custom import matrix_by
from dendrostep.data.metrics import METRICS_FOR_CATEGORIES, RowName
from dendrostep.data.model import Categories, Matrix, Points
from dendrostep.errors import InputError
from dendrostep.wording import quoted


def make_points(
    values: Floats,
    names: pd.Index,
    columns: Sequence[Hashable],
    *,
    metric: str = "euclidean",
    p: float | None = None,
    scale: bool = False,
    categories: Mapping[int, Categories] | None = None,
    row_name: RowName | None = None,
) -> Points:
    """Check, scale and freeze `values`, which the result keeps without a copy.

    NaN is a gap, skipped pair by pair. `categories` names the columns that hold codes, by
    position. `row_name` words a row for an error. Gower's distance has its own scaling.

    >>> colour = {1: Categories(("red", "blue"))}
    >>> table = np.array([[20, 0], [30, 1], [60, np.nan]])
    >>> data = make_points(table, pd.Index([*"ABC"]), ["age", "colour"], metric="gower",
    ...                    categories=colour)
    >>> data.square()[0].tolist()
    [0.0, 0.625, 1.0]
    """
    metric, categories = metrics.metric_name(metric, p), dict(categories or {})
    name_of = row_name or (lambda row: f"row {quoted(names[row])}")
    if categories and metric not in METRICS_FOR_CATEGORIES:
        raise InputError(
            f"Column {quoted(columns[min(categories)])} holds categories, which the {metric} "
            "distance cannot measure.",
            [("Use Gower's distance", {"metric": "gower"})],
        )
    if metric == "haversine" and len(columns) != 2:
        message = "The haversine distance takes two columns: latitude and then longitude."
        raise InputError(message, [metrics.EUCLIDEAN], "Or name the two with columns=.")
    if metric == "haversine" and scale:
        message = "The haversine distance takes degrees, which cannot be scaled."
        raise InputError(message, [("Do not scale", {"scale": False})])
    scaling = None
    if scale and metric != "gower" and not categories:
        values, scaling = metrics.standardise(values)
    has_gaps = metrics.check(values, metric, name_of)
    kinds = {place: column.kind for place, column in categories.items()}
    options = metrics.metric_options(values, metric, p, kinds)
    values, index = read_only(np.ascontiguousarray(values, float)), pd.RangeIndex(len(values))
    stored = None
    if isinstance(metric, metrics.CustomMetric):
        stored = Matrix(names=names, index=index, values=matrix_by(metric.function, values, names))
    return Points(
        names=names,
        index=index,
        coordinates=values,
        columns=tuple(columns),
        metric=metric,
        metric_options=options,
        scaling=scaling,
        has_gaps=has_gaps,
        categories=categories,
        stored=stored,
    )


def with_rows(data: Points, values: Floats, index: pd.Index) -> Points:
    """The items of `data` and then some new ones, measured by the scaling and ranges of `data`.

    `values` has the columns of `data`: numbers in the table's own units, and categories as codes.
    """
    if data.scaling:
        values = (values - data.scaling[0]) / data.scaling[1]
    names = data.names.append(index.to_flat_index())
    both = data.with_coordinates(np.vstack([data.coordinates, values]), names)

    def row_name(row: int) -> str:
        return f"{'new row' if row >= len(data) else 'row'} {quoted(names[row])}"

    try:
        metrics.check(both.coordinates, data.metric, row_name)
    except InputError as error:  # its advice is for reading a table, and that is done
        raise InputError(error.message) from None
    return both
