"""From any input to its tree."""

from typing import Any

from dendrostep.engine import MethodLike, link, resolve
from dendrostep.reading import as_data
from dendrostep.tree.tree import Tree


def cluster(data: Any, method: MethodLike = None) -> Tree:
    """Cluster a data object, or an array, list or DataFrame of points.

    The default method is Ward for Euclidean points, and average for everything else.

    >>> cluster([0, 2, 7], "single").cut(k=2).tolist()
    [0, 0, 1]
    """
    data = as_data(data)
    rule = resolve(method, data)
    return Tree(data, rule, link(data, rule))
