"""The result of clustering."""

from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data
from dendrostep.engine import Divisive, Merges, Method, Tolerance
from dendrostep.errors import InputError, whole_number
from dendrostep.tree import newick, reports
from dendrostep.tree.cuts import count_at, height_ratio_cut, widest_gap_count
from dendrostep.tree.explain.names import Names
from dendrostep.tree.hierarchy import Hierarchy
from dendrostep.tree.state import State
from dendrostep.tree.step import Step


class Tree:
    """A finished hierarchy. It never changes."""

    def __init__(self, data: Data, rule: Method, merges: Merges) -> None:
        self.data = data
        self.rule = rule
        self.merges = merges
        merges.heights.flags.writeable = merges.children.flags.writeable = False

    def __repr__(self) -> str:
        return f"<Tree: {len(self.data):,} items, {self.method}, {self.data.unit}>"

    @property
    def method(self) -> str:
        return self.rule.name

    @property
    def is_divisive(self) -> bool:
        return isinstance(self.rule, Divisive)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.merges.children)

    @cached_property
    def names(self) -> Names:
        return Names(self.data.names, self.hierarchy)

    @cached_property
    def tolerance(self) -> Tolerance:
        return Tolerance.of(self.data)

    @property
    def heights(self) -> Floats:
        """One per step, in step order, in the data's own units."""
        heights = self.data.in_own_units(self.merges.heights)
        return (heights[::-1] if self.is_divisive else heights).copy()

    def step(self, number: int) -> Step:
        """The state after `number` merges (or splits), from 0 to n - 1."""
        return Step(self.state(number))

    def state(self, number: int) -> State:
        """A step in node numbers, for the rest of the package."""
        return State(self, whole_number(number, "The step", 0, len(self.data) - 1))

    def step_with(self, k: int) -> Step:
        """The step at which there are k clusters."""
        return self.step(self.steps_to(k))

    def steps_to(self, k: int) -> int:
        """How many merges, or splits, leave k clusters."""
        k = whole_number(k, "k", 1, len(self.data))
        return k - 1 if self.is_divisive else len(self.data) - k

    def choose(self, step: int, pair: Any) -> "Tree":
        """The tree that takes `pair`, one of `tree.step(step).ties`, at that step.

        >>> import dendrostep as ds
        >>> ds.cluster([1, 2, 3], "complete").choose(0, ("B", "C")).step(1).clusters
        (('A',), ('B', 'C'))
        """
        state = self.state(step)
        return Tree(self.data, self.rule, state.branch(state.find_tie(pair)))

    def count(self, k: int | None = None, height: float | None = None) -> int:
        """The number of clusters that `cut` gives for the same arguments."""
        if (k is None) == (height is None):
            raise InputError("Give one of k and height: tree.cut(k=3) or tree.cut(height=2.5).")
        if height is None:
            return whole_number(k, "k", 1, len(self.data))
        if not isinstance(height, Real) or np.isnan(float(height)):
            raise InputError(f"The height must be a number, not {height!r}.")
        return count_at(self.merges.heights, self.data.in_own_units(float(height)), self.tolerance)

    def numbers(self, k: int | None = None, height: float | None = None) -> Ints:
        """The cut as a plain array, with one number for each item."""
        return self.hierarchy.assignment(self.hierarchy.clusters(self.count(k, height)))

    def cut(self, k: int | None = None, height: float | None = None) -> "pd.Series[int]":
        """Each item's cluster, numbered 0..k-1 by first member. A merge at `height` is made.

        The Series has the index of the user's table, so `df["cluster"] = tree.cut(k=3)` is right.
        """
        return reports.as_cut(self.data, self.numbers(k, height))

    def table(self, k: int | None = None, height: float | None = None) -> pd.DataFrame:
        """A copy of the user's table with a `cluster` column, empty for rows that were left out."""
        return reports.with_clusters(self.data, self.numbers(k, height))

    def profile(self, k: int | None = None, height: float | None = None) -> pd.DataFrame:
        """A row for each cluster: its size, and the mean of each column in its original units.

        For a matrix it lists the members instead, and for texts also their weightiest terms.

        >>> import dendrostep as ds
        >>> ds.cluster({"spend": [1, 9, 2, 10]}).profile(k=2)["spend"].tolist()
        [1.5, 9.5]
        """
        return reports.profile(self.data, self.numbers(k, height))

    def merge_table(self) -> pd.DataFrame:
        """A row for each step: the two clusters, their height, and their size together."""
        return reports.merge_table(self.names, self.hierarchy, self.heights, self.is_divisive)

    def suggest_k(self, rule: str | None = None) -> int:
        """A number of clusters, by "height ratio" (the default), "longest gap" or "silhouette"."""
        if rule == "longest gap":
            return widest_gap_count(self.merges.heights)
        if rule == "silhouette":
            return int(self.silhouettes().idxmax())
        is_ward = self.method == "ward"
        return height_ratio_cut(self.merges.children, self._distances, self.tolerance, is_ward).k

    @property
    def leaf_order(self) -> tuple[Any, ...]:
        """The labels, left to right."""
        return tuple(self.data.names[self.hierarchy.leaf_order].tolist())

    def silhouettes(self, max_k: int = 10) -> "pd.Series[float]":
        """The mean silhouette for each k from 2 to `max_k` (or n - 1). Higher is better.

        Past 20,000 items it is estimated from a sample, and warns of that.

        >>> import dendrostep as ds
        >>> int(ds.cluster([0, 1, 10, 11, 20, 21]).silhouettes().idxmax())
        3
        """
        max_k = whole_number(max_k, "max_k", 2, max(len(self.data), 1000))
        from dendrostep.analysis import quality

        return quality.silhouettes(self.data, self.hierarchy, max_k)

    def cophenetic_correlation(self) -> float:
        """How closely the heights at which pairs join follow their distances: 1 is perfectly.

        NaN if all heights are equal. Past 20,000 items it is an estimate, and warns of that.
        """
        from dendrostep.analysis import quality

        return quality.cophenetic_correlation(self.data, self.hierarchy, self.merges.heights)

    def coefficient(self) -> float:
        """The agglomerative or divisive coefficient, as in R: near 1 means clear structure."""
        from dendrostep.analysis import quality

        return quality.coefficient(self.hierarchy, self._distances)

    @property
    def _distances(self) -> Floats:
        """The heights from the bottom up, with similarities turned into distances."""
        return self.merges.heights + self.data.ceiling

    def to_newick(self) -> str:
        """The tree in Newick format. A leaf lies as far below a node as that node's height.

        >>> import dendrostep as ds
        >>> ds.cluster([0, 2, 7], "single").to_newick()
        '((A:2,B:2):3,C:5);'
        """
        return newick.to_newick(self.data.labels, self.hierarchy, self._distances)

    def to_scipy(self) -> Floats:
        """The linkage matrix. Similarities become the distances `max(1, largest) - s`."""
        children = np.sort(self.merges.children, axis=1)
        sizes = self.hierarchy.sizes[len(self.data) :]
        return np.column_stack([children, self._distances, sizes])

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw the dendrogram with matplotlib, coloured by the cut `k=` or `height=`."""
        from dendrostep.figures.dendrogram import plot_tree

        return plot_tree(self, ax, **options)
