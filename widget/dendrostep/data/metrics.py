"""The metrics' names, the tables that each cannot measure, and what each takes from a table."""

from collections.abc import Callable, Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np

from dendrostep.arrays import EPSILON, Bools, Floats, strips
from dendrostep.data.definitions import DEFINED
from dendrostep.errors import InputError
from dendrostep.wording import did_you_mean

YES_NO_METRICS = ("dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule")
METRICS = (
    *("euclidean", "cityblock", "cosine", "correlation", "spearman", "gower", "haversine"),
    *("chebyshev", "minkowski", "sqeuclidean", "seuclidean", "mahalanobis", "canberra"),
    *("braycurtis", "jensenshannon", "hamming", *YES_NO_METRICS),
)
METRICS_FOR_GAPS = tuple(name for name in DEFINED if name != "haversine")
METRICS_FOR_CATEGORIES = ("gower", "hamming")
METRICS_THAT_KEEP_FLAT_COLUMNS = ("gower", "hamming", "haversine", "custom")
"""Scaling must drop no column of these: they take a mean over the columns, or go by position."""
SPELLINGS = {
    "manhattan": "cityblock",
    "taxicab": "cityblock",
    "l1": "cityblock",
    "l2": "euclidean",
    "greatcircle": "haversine",
    "maximum": "chebyshev",
    "pearson": "correlation",
    "squaredeuclidean": "sqeuclidean",
    "matching": "hamming",
}
NAMED_POWERS = {1: "cityblock", 2: "euclidean", np.inf: "chebyshev"}
LEAST_POWER = 0.1
# Between these sizes, squares and their sums neither overflow nor vanish.
HUGE, TINY = 1e130, 1e-130

RowName = Callable[[int], str]

SCALE = "Scale the columns", {"scale": True}
EUCLIDEAN = "Use Euclidean distance", {"metric": "euclidean"}
WHOLE_ROWS = "Leave out the rows with gaps", {"missing": "drop"}


class CustomMetric(str):
    """The name "custom", with the user's function, so that it goes wherever a name does."""

    function: Callable[[Any, Any], Any]


def metric_name(metric: Any, p: Any = None) -> str:
    """The name in `METRICS`. Minkowski's powers 1, 2 and infinity go by their own names."""
    name = "".join(filter(str.isalnum, str(metric).lower()))
    if callable(metric) or isinstance(metric, CustomMetric):
        name = CustomMetric("custom")
        name.function = metric if callable(metric) else metric.function
    elif name == "precomputed":
        raise InputError("Pass a matrix of distances to ds.distances(matrix), with no metric=.")
    elif (name := SPELLINGS.get(name, name)) not in METRICS:
        raise InputError(
            f"There is no metric {metric!r}.{did_you_mean(name, [*METRICS, *SPELLINGS])} "
            f"Use euclidean, manhattan, {', '.join(METRICS[2:])}, or a function."
        )
    if name != "minkowski":
        if p is not None:
            raise InputError("p= is Minkowski's power, so it goes with metric='minkowski' only.")
        return name
    p = 2 if p is None else p
    if isinstance(p, bool) or not isinstance(p, Real) or not float(p) >= LEAST_POWER:
        raise InputError(f"p= must be a number of at least {LEAST_POWER}, such as 3, not {p!r}.")
    return NAMED_POWERS.get(float(p), name)


def _extent(values: Floats, axis: int | None) -> tuple[Any, Any]:
    """The least and the greatest, gaps aside."""
    return np.fmin.reduce(values, axis), np.fmax.reduce(values, axis)


def _are_close(low: Floats, high: Floats) -> Bools:
    return ~(high / 2 - low / 2 > 2 * EPSILON * np.maximum(np.abs(low), np.abs(high)))


def is_flat(values: Floats, axis: int) -> Bools:
    """Which columns (axis 0) or rows (axis 1) hold at most one value, to within rounding."""
    return _are_close(*_extent(values, axis))


def _has_no_spread(values: Floats, axis: int) -> Bools:
    low, high = _extent(values, axis)
    return _are_close(low, high) | (high - low < TINY)


def standardise(values: Floats) -> tuple[Floats, tuple[Floats, Floats]]:
    """Z-scores, with each column's mean and standard deviation. A flat column becomes zeros.

    Gaps stay gaps.
    """
    # Dividing by a power of two is exact, and keeps the squares of any numbers in range.
    low, high = _extent(values, 0)
    size = np.ldexp(0.5, np.frexp(np.maximum(high, -low))[1])
    flat, scores, gaps = _are_close(low, high), values / size, np.isnan(values)
    counted: Any = ~gaps | gaps.all(axis=0) if gaps.any() else True
    mean = scores.mean(axis=0, where=counted)
    deviation = np.where(flat, 1.0, scores.std(axis=0, where=counted))
    scores -= mean
    scores /= deviation
    scores[:, flat] = np.where(gaps[:, flat], np.nan, 0.0)
    return scores, (mean * size, deviation * size)


def check(values: Floats, metric: str, row_name: RowName) -> bool:
    """Raise unless every distance is defined, and return whether there are gaps."""
    _check_sizes(values, row_name)
    if has_gaps := bool(np.isnan(values.sum())):
        _check_gaps(np.isnan(values), metric, row_name)
    for rows, fault in _unmeasurable(values, metric):
        if rows.any():
            raise InputError(
                f"The {metric} distance cannot be used here: {row_name(int(rows.argmax()))} "
                f"{fault}. Correct that row, or leave it out.",
                [EUCLIDEAN],
            )
    return has_gaps


def _check_sizes(values: Floats, row_name: RowName) -> None:
    """Refuse numbers whose squares would overflow, or vanish and so make unlike rows alike."""
    has_tiny = False
    for part in strips(len(values), values.shape[1], 50_000):
        sizes = np.abs(values[part])
        least, most = _extent(sizes, None)
        if most > HUGE:
            row = part.start + int(np.nanargmax(sizes)) // sizes.shape[1]
            raise InputError(
                f"In {row_name(row)}, {most:.3g} is too large to measure distances with: "
                f"the limit is {HUGE:g}. Change the unit.",
                [SCALE],
            )
        has_tiny = has_tiny or (least < TINY and bool(((sizes < TINY) & (sizes > 0)).any()))
    if has_tiny:
        values = np.nan_to_num(values, nan=np.inf)
        tiny = np.abs(values) < TINY
        if len(np.unique(np.where(tiny, 0.0, values), axis=0)) < len(np.unique(values, axis=0)):
            tiny &= values != 0
            raise InputError(
                f"Some rows, such as {row_name(int(tiny.any(axis=1).argmax()))}, differ only by "
                f"numbers below {TINY:g}, which are too small to measure distances with. "
                "Change the unit.",
                [SCALE],
            )


def _unmeasurable(values: Floats, metric: str) -> Iterator[tuple[Any, str]]:
    """The rows for which the metric is undefined, and what is wrong with them."""
    if metric in ("correlation", "spearman"):
        flat = _has_no_spread(values, 1)
        yield flat, "has the same value in every column, so it has no correlation"
    if metric in ("cosine", "jensenshannon"):
        low, high = _extent(values, 1)
        yield np.maximum(high, -low) < TINY, "is all zeros, so it has no direction"
    if metric == "haversine":
        north, east = np.abs(values.T)
        yield north > 90, "has a latitude beyond 90°: put latitude before longitude"
        yield east > 360, "has a longitude beyond 360°: give it in degrees"
    if metric in ("braycurtis", "jensenshannon"):
        yield (values < 0).any(axis=1), "has a negative number where amounts are needed"
    if metric in YES_NO_METRICS:
        is_other = ~np.isnan(values) & (values != 0) & (values != 1)
        yield is_other.any(axis=1), "has more than 0s and 1s"
    if metric in ("braycurtis", "dice", "sokalsneath"):
        yield ~values.any(axis=1), "is all zeros, which leads to 0 / 0"


def _check_gaps(gaps: Bools, metric: str, row_name: RowName) -> None:
    """Raise unless every two rows have enough columns in common to be compared."""
    if metric not in METRICS_FOR_GAPS:
        raise InputError(
            f"The {metric} distance cannot skip a gap, and {row_name(int(gaps.any(1).argmax()))} "
            "has one.",
            [WHOLE_ROWS],
            f"The metrics that can are {', '.join(METRICS_FOR_GAPS)}.",
        )
    needed = 2 if metric in ("correlation", "spearman") else 1
    counts = gaps.shape[1] - np.count_nonzero(gaps, axis=1)
    at_risk = np.flatnonzero(counts + counts.min() < gaps.shape[1] + needed)
    if len(at_risk) == 0 or np.count_nonzero(~gaps.any(axis=0)) >= needed:
        return
    rows = at_risk[np.unique(np.packbits(gaps[at_risk], axis=1), axis=0, return_index=True)[1]]
    rows = rows[np.lexsort([rows, counts[rows]])]  # the emptiest row is the one to blame
    present = (~gaps[rows]).astype(np.float32)
    for part in strips(len(rows), len(rows)):
        for i, j in np.argwhere(present[part] @ present.T < needed)[:1]:
            row, other = int(rows[part][i]), int(rows[j])
            few = "no column" if needed == 1 else "fewer than two columns"
            fault = f"{row_name(row)} and {row_name(other)} have values in {few} in common"
            if row == other:
                fault = f"{row_name(row)} has values in {few}"
            empty = [("Leave out the empty rows", {"missing": "pairwise"})] * (not counts.all())
            raise InputError(
                f"The {metric} distance cannot be used here: {fault}. Leave out {row_name(row)}, "
                "or fill in its gaps.",
                [*empty, WHOLE_ROWS],
            )


def metric_options(values: Floats, metric: str, p: Any, kinds: Mapping[int, str]) -> dict[str, Any]:
    """What the metric takes from the whole table. `kinds` are those of its columns of codes."""
    if metric == "minkowski":
        return {"p": float(p)}
    if metric == "gower":
        low, high = _extent(values, 0)
        return {
            "ranges": np.where(_are_close(low, high), 1.0, high - low),
            "nominal": [place for place in kinds if kinds[place] == "nominal"],
            "asymmetric": [place for place in kinds if kinds[place] == "asymmetric"],
        }
    if metric not in ("seuclidean", "mahalanobis"):
        return {}
    flat = _has_no_spread(values, 0)
    if metric == "seuclidean":
        variances = values.var(axis=0, ddof=min(1, len(values) - 1))
        return {"V": np.where(flat, np.inf, variances)}
    if flat.any() or np.linalg.matrix_rank(standardise(values)[0], rtol=1e-7) < values.shape[1]:
        raise InputError(
            "The mahalanobis distance needs more rows than columns, and no column that is constant "
            "or follows from the others. Choose fewer columns.",
            [("Use Euclidean distance, scaled", {"metric": "euclidean", "scale": True})],
        )
    return {"VI": np.linalg.inv(np.atleast_2d(np.cov(values.T))).T}
