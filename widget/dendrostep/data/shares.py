"""Which columns decide the distances."""

from typing import TYPE_CHECKING

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data.definitions import ANGLES, terms_of
from dendrostep.data.metrics import standardise

if TYPE_CHECKING:
    from dendrostep.data.model import Points

MOST_TERMS, FEWEST_PAIRS = 500_000, 100


def column_shares(data: "Points") -> Floats:
    """Each column's part of the distance, summed over all pairs of rows.

    Most metrics, or a power of them, are sums over columns. For those that are not, this is the
    share of the squared differences.
    """
    values, metric = data.coordinates, data.metric
    if not data.is_numeric or metric in ("gower", "haversine", "minkowski"):
        parts = _over_pairs(data)
    elif metric == "cityblock":
        below = np.arange(1.0, len(values))
        parts = (below * below[::-1]) @ np.diff(np.sort(values, axis=0), axis=0)
    else:
        if metric in ANGLES and data.embedding:
            values = data.embedding.points
        if metric in ("seuclidean", "mahalanobis"):
            values = standardise(values)[0]
        parts = (values - values[0]).var(axis=0)
    return parts / parts.sum() if parts.any() else parts


def _over_pairs(data: "Points") -> Floats:
    """From every pair's terms, or in a large table from those of a fixed sample of pairs."""
    n, width = data.coordinates.shape
    most = max(MOST_TERMS // width, FEWEST_PAIRS)
    if n * (n - 1) // 2 <= most:
        a, b = np.triu_indices(n, 1)
    else:
        a, b = np.random.default_rng(0).integers(n, size=(2, most))
    terms = terms_of(data.coordinates[a].T, data.coordinates[b].T, data.metric, data.metric_options)
    counts = np.maximum(np.isfinite(terms).sum(axis=0), 1)
    terms = np.nan_to_num(terms)
    if data.metric == "minkowski" and terms.any():
        terms = (terms / terms.max()) ** data.metric_options["p"]
    return (terms if data.metric in ANGLES else terms / counts).sum(axis=1)
