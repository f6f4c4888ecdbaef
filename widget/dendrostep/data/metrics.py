"""SciPy's metrics: their names, the points that each cannot measure, and what drives them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dendrostep.arrays import Bools, Floats
from dendrostep.errors import InputError
from dendrostep.wording import did_you_mean

YES_NO_METRICS = ("dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule")
METRICS = (
    *("euclidean", "cityblock", "cosine", "correlation", "chebyshev", "sqeuclidean", "seuclidean"),
    *("mahalanobis", "minkowski", "canberra", "braycurtis", "jensenshannon", "hamming"),
    *YES_NO_METRICS,
)
SPELLINGS = {
    "manhattan": "cityblock",
    "taxicab": "cityblock",
    "l1": "cityblock",
    "l2": "euclidean",
    "minkowski": "euclidean",  # with SciPy's default power of 2
    "maximum": "chebyshev",
    "pearson": "correlation",
    "squaredeuclidean": "sqeuclidean",
    "matching": "hamming",
}
# Between these sizes, squares and their sums neither overflow nor vanish.
HUGE, TINY = 1e130, 1e-130
ROUNDING = 4 * np.finfo(float).eps

RowName = Callable[[int], str]


def metric_name(metric: Any) -> str:
    if callable(metric) or str(metric) == "precomputed":
        raise InputError(
            "metric= takes the name of a metric. For distances of your own, work out their "
            "matrix and pass it to ds.distances(matrix)."
        )
    name = "".join(filter(str.isalnum, str(metric).lower()))
    name = SPELLINGS.get(name, name)
    if name not in METRICS:
        raise InputError(
            f"There is no metric {metric!r}.{did_you_mean(name, [*METRICS, *SPELLINGS])} "
            f"Use euclidean, manhattan, {', '.join(METRICS[2:])}."
        )
    return name


def is_flat(values: Floats, axis: int) -> Bools:
    """Which columns (axis 0) or rows (axis 1) hold one value, to within rounding."""
    low, high = values.min(axis=axis), values.max(axis=axis)
    return high / 2 - low / 2 <= ROUNDING / 2 * np.maximum(np.abs(low), np.abs(high))


def standardise(values: Floats) -> tuple[Floats, tuple[Floats, Floats]]:
    """Z-scores, with each column's mean and standard deviation. A flat column becomes zeros."""
    # Dividing by a power of two is exact, and keeps the squares of any numbers in range.
    size = np.ldexp(0.5, np.frexp(np.abs(values).max(axis=0))[1])
    flat, scores = is_flat(values, 0), values / size
    mean, deviation = scores.mean(axis=0), np.where(flat, 1.0, scores.std(axis=0))
    scores -= mean
    scores /= deviation
    scores[:, flat] = 0.0
    return scores, (mean * size, deviation * size)


def check_sizes(values: Floats, row_name: RowName) -> None:
    """Refuse numbers whose squares would overflow, or vanish and so make unlike rows alike."""
    advice = "Change the unit, or pass scale=True to ds.points."
    sizes = np.abs(values)
    if sizes.max() > HUGE:
        row = int(sizes.max(axis=1).argmax())
        raise InputError(
            f"In {row_name(row)}, {sizes.max():.3g} is too large to measure distances with: "
            f"the limit is {HUGE:g}. {advice}"
        )
    tiny = (sizes < TINY) & (sizes > 0)
    if tiny.any():
        distinct = len(np.unique(values, axis=0))
        if len(np.unique(np.where(tiny, 0.0, values), axis=0)) < distinct:
            raise InputError(
                f"Some rows, such as {row_name(int(tiny.any(axis=1).argmax()))}, differ only by "
                f"numbers below {TINY:g}, which are too small to measure distances with. {advice}"
            )


def _unmeasurable(values: Floats, metric: str) -> list[tuple[Bools, str]]:
    """The rows for which the metric is undefined, and what is wrong with them."""
    faults = []
    if metric == "correlation":
        flat = is_flat(values, 1) | (np.ptp(values, axis=1) < TINY)
        faults.append((flat, "has the same value in every column, so it has no correlation"))
    if metric in ("cosine", "jensenshannon"):
        faults.append((np.abs(values).max(axis=1) < TINY, "is all zeros, so it has no direction"))
    if metric in ("braycurtis", "jensenshannon"):
        faults.append(((values < 0).any(axis=1), "has a negative number where amounts are needed"))
    if metric in YES_NO_METRICS:
        faults.append((((values != 0) & (values != 1)).any(axis=1), "has more than 0s and 1s"))
    if metric in ("braycurtis", "dice", "sokalsneath"):
        faults.append((~values.any(axis=1), "is all zeros, which leads to 0 / 0"))
    return faults


def metric_options(values: Floats, metric: str, row_name: RowName) -> dict[str, Any]:
    """What SciPy needs to measure these points. Raises if any distance would be undefined."""
    for rows, fault in _unmeasurable(values, metric):
        if rows.any():
            raise InputError(
                f"The {metric} distance cannot be used here: {row_name(int(rows.argmax()))} "
                f"{fault}. Leave that row out, or use metric='euclidean'."
            )
    if metric not in ("seuclidean", "mahalanobis"):
        return {}
    flat = is_flat(values, 0) | (np.ptp(values, axis=0) < TINY)
    if metric == "seuclidean":
        variances = values.var(axis=0, ddof=min(1, len(values) - 1))
        return {"V": np.where(flat, np.inf, variances)}
    if flat.any() or np.linalg.matrix_rank(standardise(values)[0], rtol=1e-7) < values.shape[1]:
        raise InputError(
            "The mahalanobis distance needs more rows than columns, and no column that is constant "
            "or follows from the others. Choose fewer with columns=, or use scale=True instead."
        )
    return {"VI": np.linalg.inv(np.atleast_2d(np.cov(values.T))).T}


def column_shares(values: Floats, metric: str) -> Floats:
    """Each column's part of the distance, summed over all pairs of rows.

    Manhattan, cosine and correlation distances, and squared Euclidean ones, are sums over
    columns. For metrics that are not, this is the share of the squared differences.
    """
    if metric == "correlation":
        values = values - values.mean(axis=1, keepdims=True)
    if metric in ("cosine", "correlation"):
        values = values / np.linalg.norm(values, axis=1, keepdims=True)
    if metric in ("seuclidean", "mahalanobis"):
        values = standardise(values)[0]
    if metric == "cityblock":
        below = np.arange(1.0, len(values))
        parts = (below * below[::-1]) @ np.diff(np.sort(values, axis=0), axis=0)
    else:
        parts = (values - values[0]).var(axis=0)
    return parts / parts.sum() if parts.any() else parts
