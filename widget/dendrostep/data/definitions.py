"""The metrics as the books define them: a term for each column, and a way to combine the terms.

Every function here takes arrays whose first axis is the columns, and broadcasts over the others.
A term is NaN where its column does not count for that pair, as when either row has a gap.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dendrostep.arrays import Floats

EARTH_RADIUS = 6371.0
"""The mean radius, in kilometres."""
ANGLES = ("cosine", "correlation", "spearman")
"""Half the squared distance between rows that were made unit vectors."""
DEFINED = (
    *("euclidean", "cityblock", *ANGLES, "gower", "haversine"),
    *("chebyshev", "minkowski", "sqeuclidean", "canberra", "hamming", "jaccard"),
)
"""The rest are left to SciPy."""
SAME_DIRECTION = 1e-26
"""Unit vectors whose squared distance is below this differ only by rounding."""

Options = Mapping[str, Any]


@np.errstate(invalid="ignore", divide="ignore")
def terms_of(a: Floats, b: Floats, metric: str, options: Options) -> Floats:
    """Each column's part in the distance, for a metric in `DEFINED`."""
    match metric:
        case "euclidean" | "sqeuclidean":
            return np.square(a - b)
        case "cityblock" | "chebyshev" | "minkowski":
            return np.abs(a - b)
        case "canberra":
            sizes = np.abs(a) + np.abs(b)
            return np.abs(a - b) / np.where(sizes == 0, 1.0, sizes)
        case "hamming":
            return np.sign(np.abs(a - b))
        case "jaccard":
            return np.where(a + b == 0, np.nan, np.abs(a - b))
        case "gower":
            terms = np.abs(a - b) / np.reshape(options["ranges"], (-1,) + (1,) * (a.ndim - 1))
            nominal, asymmetric = options["nominal"], options["asymmetric"]
            terms[nominal] = np.sign(terms[nominal])
            terms[asymmetric] = terms_of(a[asymmetric], b[asymmetric], "jaccard", options)
            return terms
        case "haversine":
            terms = np.sin(np.radians(a - b) / 2) ** 2
            terms[1] *= np.cos(np.radians(a[0])) * np.cos(np.radians(b[0]))
            return terms
        case _:  # the angles
            shared = 0 * (a + b)
            return (_direction(a + shared, metric) - _direction(b + shared, metric)) ** 2 / 2


@np.errstate(invalid="ignore", divide="ignore")
def by_definition(a: Floats, b: Floats, metric: str, options: Options) -> Floats:
    """The distances. One is NaN if the columns that its rows share do not define it."""
    terms = terms_of(a, b, metric, options)
    match metric:
        case "euclidean":
            return np.sqrt(_scaled_up(terms))
        case "sqeuclidean" | "cityblock" | "canberra":
            return _scaled_up(terms)
        case "chebyshev":
            return np.fmax.reduce(terms)
        case "minkowski":  # in units of the largest term, no power overflows or vanishes
            largest, p = np.fmax.reduce(terms), options["p"]
            powers = (terms / np.where(largest > 0, largest, 1.0)) ** p
            return largest * _scaled_up(powers) ** (1 / p)
        case "hamming" | "jaccard" | "gower":
            return _total(terms) / np.maximum(_count(terms), 1)
        case "haversine":
            return arc(_total(terms))
        case _:  # the angles
            total = np.where(_count(terms), _total(terms), np.nan)
            return total * (total > SAME_DIRECTION / 2)


def _count(terms: Floats) -> Any:
    return len(terms) - np.count_nonzero(np.isnan(terms), axis=0)


def _total(terms: Floats) -> Floats:
    return np.nansum(terms, axis=0)


def _scaled_up(terms: Floats) -> Floats:
    """The sum that there would be if the missing terms were like the others."""
    return _total(terms) * (len(terms) / _count(terms))


def _direction(values: Floats, metric: str) -> Floats:
    if metric == "spearman":
        values = np.moveaxis(ranks(np.moveaxis(values, 0, -1)), -1, 0)
    if metric != "cosine":
        values = values - np.fmax.reduce(values)  # so that a flat row is exactly zero
        values -= _total(values) / _count(values)
    return values / np.sqrt(_total(values**2))


def arc(haversine: Floats) -> Floats:
    """Kilometres along the Earth's surface."""
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(haversine, 1.0)))


def ranks(values: Floats) -> Floats:
    """Along the last axis, from 1. Equal values share their mean rank, and a gap stays a gap."""
    count = values.shape[-1]
    order = np.argsort(values, axis=-1).reshape(-1, count)
    order += np.arange(0, values.size, count)[:, None]
    rising, starts_run = values.take(order), np.ones(order.shape, bool)
    np.not_equal(rising[:, 1:], rising[:, :-1], out=starts_run[:, 1:])
    places: Any = np.arange(1.0, count + 1)
    if not starts_run.all():
        starts = np.flatnonzero(starts_run)
        lengths = np.diff(starts, append=values.size)
        places = np.repeat(starts % count + (lengths + 1) / 2, lengths).reshape(order.shape)
    result = np.empty(values.shape)
    result.reshape(-1)[order] = places
    result[np.isnan(values)] = np.nan
    return result
