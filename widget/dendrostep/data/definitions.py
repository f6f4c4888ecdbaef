"""The metrics as the books define them: a term for each column, and a way to combine the terms.

Every function here takes arrays whose first axis is the columns, and broadcasts over the others.
A term is NaN where its column does not count for that pair, as when either row has a gap.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from dendrostep.arrays import Floats

EARTH_RADIUS = 6371.0
"""The mean radius, in kilometres."""
ANGLES = ("cosine", "correlation", "spearman")
"""Half the squared distance between rows that were made unit vectors."""
SAME_DIRECTION = 1e-26
"""Unit vectors whose squared distance is below this differ only by rounding."""

Options = Mapping[str, Any]


def _by_column(values: Any, like: Floats) -> Any:
    return np.reshape(values, (-1,) + (1,) * (like.ndim - 1))


def _gaps(a: Floats, b: Floats, options: Options) -> Floats:
    return np.abs(a - b)


def _squares(a: Floats, b: Floats, options: Options) -> Floats:
    return np.square(a - b)


def _mismatches(a: Floats, b: Floats, options: Options) -> Floats:
    return np.sign(np.abs(a - b))


def _jaccard_terms(a: Floats, b: Floats, options: Options) -> Floats:
    return np.where(a + b == 0, np.nan, np.abs(a - b))


def _canberra_terms(a: Floats, b: Floats, options: Options) -> Floats:
    sizes = np.abs(a) + np.abs(b)
    return np.abs(a - b) / np.where(sizes == 0, 1.0, sizes)


def _gower_terms(a: Floats, b: Floats, options: Options) -> Floats:
    terms = np.abs(a - b) / _by_column(options["ranges"], a)
    nominal, asymmetric = options["nominal"], options["asymmetric"]
    terms[nominal] = np.sign(terms[nominal])
    terms[asymmetric] = _jaccard_terms(a[asymmetric], b[asymmetric], options)
    return terms


def _haversine_terms(a: Floats, b: Floats, options: Options) -> Floats:
    terms = np.sin(np.radians(a - b) / 2) ** 2
    terms[1] *= np.cos(np.radians(a[0])) * np.cos(np.radians(b[0]))
    return terms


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


def _direction(values: Floats, metric: str) -> Floats:
    if metric == "spearman":
        values = np.moveaxis(ranks(np.moveaxis(values, 0, -1)), -1, 0)
    if metric != "cosine":
        values = values - np.fmax.reduce(values)  # so that a flat row is exactly zero
        values -= _total(values) / _count(values)
    return values / np.sqrt(_total(values**2))


def _angles(metric: str) -> Callable[[Floats, Floats, Options], Floats]:
    def terms(a: Floats, b: Floats, options: Options) -> Floats:
        shared = 0 * (a + b)
        return (_direction(a + shared, metric) - _direction(b + shared, metric)) ** 2 / 2

    return terms


def _count(terms: Floats) -> Any:
    return len(terms) - np.count_nonzero(np.isnan(terms), axis=0)


def _total(terms: Floats) -> Floats:
    return np.nansum(terms, axis=0)


def _mean(terms: Floats, options: Options) -> Floats:
    return _total(terms) / np.maximum(_count(terms), 1)


def _scaled_up(terms: Floats, options: Options) -> Floats:
    """The sum that there would be if the missing terms were like the others."""
    return _total(terms) * (len(terms) / _count(terms))


def _largest_term(terms: Floats, options: Options) -> Floats:
    return np.fmax.reduce(terms)


def _minkowski(gaps: Floats, options: Options) -> Floats:
    # In units of the largest gap, no power overflows or vanishes.
    largest, p = _largest_term(gaps, options), options["p"]
    powers = (gaps / np.where(largest > 0, largest, 1.0)) ** p
    return largest * _scaled_up(powers, options) ** (1 / p)


def _angle(terms: Floats, options: Options) -> Floats:
    total = np.where(_count(terms), _total(terms), np.nan)
    return total * (total > SAME_DIRECTION / 2)


def arc(haversine: Floats) -> Floats:
    """Kilometres along the Earth's surface."""
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(haversine, 1.0)))


DEFINITIONS: dict[
    str, tuple[Callable[[Floats, Floats, Options], Floats], Callable[[Floats, Options], Floats]]
] = {
    "euclidean": (_squares, lambda terms, options: np.sqrt(_scaled_up(terms, options))),
    "sqeuclidean": (_squares, _scaled_up),
    "cityblock": (_gaps, _scaled_up),
    "chebyshev": (_gaps, _largest_term),
    "minkowski": (_gaps, _minkowski),
    "canberra": (_canberra_terms, _scaled_up),
    "hamming": (_mismatches, _mean),
    "jaccard": (_jaccard_terms, _mean),
    "gower": (_gower_terms, _mean),
    "haversine": (_haversine_terms, lambda terms, options: arc(_total(terms))),
    **{metric: (_angles(metric), _angle) for metric in ANGLES},
}


def terms_of(a: Floats, b: Floats, metric: str, options: Options) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        return DEFINITIONS[metric][0](a, b, options)


def by_definition(a: Floats, b: Floats, metric: str, options: Options) -> Floats:
    """The distances. One is NaN if the columns that its rows share do not define it."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return DEFINITIONS[metric][1](terms_of(a, b, metric, options), options)
