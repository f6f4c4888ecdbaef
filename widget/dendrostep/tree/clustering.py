"""From any input to its tree."""

from typing import Any

from dendrostep.data import Data
from dendrostep.engine import MethodLike, link, resolve
from dendrostep.reading import as_data, with_table_options
from dendrostep.tree.tree import Tree


@with_table_options
def cluster(data: Any, method: MethodLike = None, **options: Any) -> Tree:
    """Cluster items into a tree. Show the tree to see what was understood of them.

    Parameters
    ----------
    data : table, data object or problem
        An array, list or data frame with a row for each item; the result of `points`,
        `distances`, `similarities`, `read` or `documents`; or a `problem`.
    method : str or function, optional
        "single", "complete", "average", "weighted", "centroid", "median", "ward" or "divisive",
        or a function from the block of distances between two clusters to one number. The default
        is a problem's own method, Ward for Euclidean points, and otherwise average.
    {table options}

    Examples
    --------
    >>> cluster([0, 2, 7], "single").cut(k=2).tolist()
    [0, 0, 1]
    >>> shops = {"sales": [100, 300, 900], "rating": [5, 1, 5], "floor": [2, 1, 1]}
    >>> cluster(shops, scale=True, exclude=["floor"]).data.columns
    ('sales', 'rating')
    """
    if method is None and isinstance(getattr(data, "data", None), Data):
        method = getattr(data, "method", None)
    data = as_data(data, **options)
    rule = resolve(method, data)
    return Tree(data, rule, link(data, rule))
