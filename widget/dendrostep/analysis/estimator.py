"""The engine as a scikit-learn estimator."""

from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from dendrostep.arrays import Floats
from dendrostep.data import Data
from dendrostep.engine import LINKAGES, MethodLike, standard_name
from dendrostep.errors import InputError, whole_number
from dendrostep.reading import distances, id_columns, looks_like_matrix, points
from dendrostep.tree import cluster, clusters_left


class HierarchicalClustering(ClusterMixin, BaseEstimator):
    """Like scikit-learn's `AgglomerativeClustering`, with every method, "divisive" among them.

    Parameters
    ----------
    n_clusters : int or None, default 2
        How many clusters to find. It must be None if `distance_threshold` is given.
    metric : str or function, default "euclidean"
        A name that `points` takes, a function from X to its distance matrix, or "precomputed".
    linkage : str or function, default "ward"
        "single", "complete", "average", "weighted", "centroid", "median", "ward", "divisive",
        or a function, as in `cluster`.
    distance_threshold : float, optional
        Clusters this far apart, or farther, are not merged.

    Attributes
    ----------
    labels_, n_clusters_, n_leaves_, children_, distances_
        As in `AgglomerativeClustering`. Clusters are numbered by their first row.
    tree_ : Tree

    Examples
    --------
    >>> HierarchicalClustering(2, linkage="divisive").fit_predict([[0], [2], [7]]).tolist()
    [0, 0, 1]
    """

    def __init__(
        self,
        n_clusters: int | None = 2,
        *,
        metric: Any = "euclidean",
        linkage: MethodLike = "ward",
        distance_threshold: float | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.linkage = linkage
        self.distance_threshold = distance_threshold

    def fit(self, X: Any, y: Any = None) -> Self:
        threshold = self.distance_threshold
        if (self.n_clusters is None) == (threshold is None):
            raise InputError(
                "Exactly one of n_clusters and distance_threshold must be set. "
                "To cut at a threshold, pass n_clusters=None as well."
            )
        if threshold is not None and not (isinstance(threshold, Real) and threshold >= 0):
            raise InputError(f"distance_threshold must be a number from 0 up, not {threshold!r}.")
        # An estimator uses every column that it is given, so it cannot set one aside.
        if self.metric != "precomputed" and hasattr(X, "columns") and (ids := [*id_columns(X)]):
            raise InputError(
                f"Column {ids[0]!r} is an ID, and would count as a measurement. "
                "Drop it from X, or pass an array if it is a measurement."
            )
        data = self._as_data(validate_data(self, X, dtype=np.float64, ensure_min_samples=2))
        if threshold is None:
            k = whole_number(self.n_clusters, "n_clusters", 1, len(data))
        self.tree_ = tree = cluster(data, self.linkage)
        if threshold is not None:  # a merge at it is not made, unlike in `Tree.cut`
            limit = tree.tolerance.below(float(threshold)) if threshold < np.inf else np.inf
            k = clusters_left(tree.merges.heights < limit)
        self.n_clusters_ = k
        self.labels_ = tree.numbers(k)
        self.n_leaves_ = len(data)
        self.children_ = np.sort(tree.merges.children, axis=1)
        self.distances_ = tree.merges.heights.copy()
        return self

    def _as_data(self, X: Floats) -> Data:
        if self.metric == "precomputed":
            if X.shape[0] != X.shape[1]:
                raise InputError(f"A precomputed distance matrix must be square, not {X.shape}.")
            return distances(X)
        if looks_like_matrix(X):
            raise InputError(
                "X looks like a matrix of distances or similarities, not like points. For "
                "distances, pass metric='precomputed'. For points, use ds.cluster(ds.points(X))."
            )
        if not callable(self.metric):
            return points(X, metric=self.metric)
        rule = LINKAGES.get(standard_name(self.linkage)) if isinstance(self.linkage, str) else None
        if rule and rule.squared:
            raise InputError(
                f"{rule.name} linkage needs metric='euclidean'. Use linkage='average'."
            )
        return distances(self.metric(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags
