"""New rows placed in a tree's clusters, each as a cluster of one under the tree's linkage."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats, strips
from dendrostep.data import Data, Documents, Matrix, Points, with_rows
from dendrostep.data.texts import weights_of
from dendrostep.engine import LINKAGES, Divisive, Groups, Linkage, between
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.progress import advance, progress
from dendrostep.reading import new_rows
from dendrostep.tree import Tree
from dendrostep.wording import listing

BORDER = 1000
"""How many new items are added to a matrix at a time."""


def assign(tree: Tree, rows: Any, k: int) -> "pd.Series[int]":
    """For each new row, the number of the nearest cluster. Of equally near ones, the first."""
    data, n = tree.data, len(tree.data)
    rule = LINKAGES["average"] if isinstance(tree.rule, Divisive) else tree.rule
    equal_halves = isinstance(rule, Linkage) and rule.equal_halves
    clusters = tree.hierarchy.groups(tree.hierarchy.clusters(k), equal_halves)
    clusters = Groups(clusters.items, clusters.weights, clusters.sizes)
    index, extended = _with_new_rows(data, rows)
    numbers = [np.empty(0, np.intp)]
    with progress("Assigning", len(index)):
        for both in extended:
            for part in strips(len(both) - n, k):
                items = n + np.arange(part.start, part.stop)
                alone = Groups(items, np.ones(len(items)), np.ones(len(items), np.intp))
                numbers.append(between(both, rule, alone, clusters).argmin(axis=1))
                advance(len(items))
    return pd.Series(np.concatenate(numbers), index=index, dtype=int, name="cluster")


def _with_new_rows(data: Data, rows: Any) -> tuple[pd.Index, Iterator[Data]]:
    """The new rows' index, and data of the old items followed by some or all of the new."""
    if isinstance(data, Points):
        values, index = new_rows(data, rows)
        return index, iter([with_rows(data, values, index)])
    if isinstance(data, Documents):
        weights, index = weights_of(data, rows)
        return index, _bordered(data, (weights @ data.weights.T).toarray().clip(max=1))
    assert isinstance(data, Matrix)
    table = _proximities(data, rows)
    return table.index, _bordered(data, table.to_numpy(float))


def _proximities(data: Matrix, rows: Any) -> pd.DataFrame:
    """A row for each new item and a column for each old one, matched by label if they have any."""
    wanted = f"For a matrix, give each new item's {data.unit} to all {len(data):,} items"
    try:
        is_one = np.ndim(rows) == 1
        table = (pd.Series(rows).to_frame().T if is_one else pd.DataFrame(rows)).astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{wanted}, as numbers: {error}.") from None
    if not isinstance(table.columns, pd.RangeIndex) and not table.columns.equals(data.names):
        if len(lacking := data.names.difference(table.columns, sort=False)):
            raise InputError(f"{wanted}. There is no column for {listing(lacking)}.")
        if not (data.names.is_unique and table.columns.is_unique):
            raise InputError(f"{wanted}, in their order: some labels repeat.")
        table = table[data.names]
    if table.shape[1] != len(data):
        raise InputError(f"{wanted}, not {table.shape[1]:,} numbers.")
    values = table.to_numpy()
    if not np.isfinite(values).all() or (not data.is_similarity and (values < 0).any()):
        raise InputError(f"{wanted}, with no gaps{'' if data.is_similarity else ' or negatives'}.")
    return table


def _bordered(data: Matrix, proximities: Floats) -> Iterator[Data]:
    """The matrix with some new items added. How near they are to each other plays no part."""
    n = len(data)
    for start in range(0, len(proximities), BORDER):
        border = proximities[start : start + BORDER]
        size = n + len(border)
        require_memory(8 * size**2, "Assigning items to a matrix", "Cluster a sample of the items.")
        values = np.block([[data.values, border.T], [border, np.zeros((len(border),) * 2)]])
        numbers = pd.RangeIndex(size)
        yield Matrix(names=numbers, index=numbers, is_similarity=data.is_similarity, values=values)
