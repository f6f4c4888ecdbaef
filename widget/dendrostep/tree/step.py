"""One step of the algorithm, as users see it."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.errors import InputError
from dendrostep.tree.explain.arithmetic import cell_arithmetic, update_of
from dendrostep.tree.explain.explanation import explanation
from dendrostep.tree.lookup import find_cluster
from dendrostep.tree.state import Cluster, State

Pair = tuple[Cluster, Cluster]


class Step:
    """The clusters after some merges (or splits), and what happens next.

    Get one from `tree.step(number)` or `tree.step_with(k)`.

    Attributes
    ----------
    clusters : tuple of tuples
        The labels in each cluster, ordered by first member.
    matrix : pandas.DataFrame
        The proximities between the clusters.
    pair : tuple or None
        The two clusters that merge next, or the two parts of the next split.
    height : float or None
        The pair's proximity, or the diameter of the cluster that splits next.
    ties : tuple of pairs
        What could happen instead of `pair`.
    update : pandas.DataFrame
        The pair's two rows, and the one row that replaces them.
    explanation : str
        What just happened, and what happens next and why.

    Examples
    --------
    >>> step = ds.cluster([2, 6, 9, 15, 25], "average").step(1)
    >>> step.clusters
    (('A',), ('B', 'C'), ('D',), ('E',))
    >>> step.pair, step.height
    ((('A',), ('B', 'C')), 5.5)
    """

    def __init__(self, state: State) -> None:
        self._state = state

    def __repr__(self) -> str:
        state = self._state
        return f"<Step {state.number} of {len(state.tree.data) - 1}: {state.k} clusters>"

    @cached_property
    def clusters(self) -> tuple[Cluster, ...]:
        """A tuple of labels for each cluster, in the order of the numbers that `tree.cut` gives.

        Examples
        --------
        >>> ds.cluster([0, 2, 7]).step(1).clusters
        (('A', 'B'), ('C',))
        """
        return tuple(map(self._state.labels_of, self._state.nodes))

    @property
    def pair(self) -> Pair | None:
        """The two clusters that merge next, or the two parts of the next split. None at the end.

        Examples
        --------
        >>> ds.cluster([0, 2, 7]).step(0).pair
        (('A',), ('B',))
        """
        nodes, labels_of = self._state.pair_nodes, self._state.labels_of
        return None if nodes is None else (labels_of(nodes[0]), labels_of(nodes[1]))

    @property
    def height(self) -> float | None:
        """The pair's proximity, or the diameter of the cluster that splits next. None at the end.

        Examples
        --------
        >>> ds.cluster([0, 2, 7], "complete").step(1).height
        7.0
        """
        return self._state.height

    @property
    def matrix(self) -> pd.DataFrame:
        """The proximities between the clusters, in the data's own units, computed when asked for.

        A small cluster is named by its members, and a large one by the merge that made it, as in
        "Group 12". For a divisive tree the rows are the items, grouped by cluster.

        Examples
        --------
        >>> ds.cluster([0, 2, 7], "single").step(1).matrix
             AB    C
        AB  0.0  5.0
        C   5.0  0.0
        """
        nodes = self._state.matrix_nodes
        names = [self._state.names[node] for node in nodes]
        return pd.DataFrame(self._state.proximities(nodes), index=names, columns=names)

    @property
    def ties(self) -> tuple[Pair, ...]:
        """The other pairs that are as close as `pair`. `tree.choose` takes any of them.

        For a divisive tree they are the other splits that could come next: those of clusters that
        are as wide, and those that a tie among the moves leads to. A large cluster can have
        exponentially many, and the search for them ends after 20,000 moves.

        Examples
        --------
        >>> ds.cluster([1, 2, 3], "complete").step(0).ties
        ((('B',), ('C',)),)
        >>> ds.cluster([1, 2, 3], "divisive").step(0).ties
        ((('A', 'B'), ('C',)),)
        """
        state = self._state
        ties = state.every_tie()
        labels = {node: state.labels_of(node) for node in np.unique(ties).tolist()}
        pairs = [(labels[a], labels[b]) for a, b in ties.tolist()]
        if state.tree.is_divisive:
            splits = state.other_splits()
            pairs += [(state.labels_at(a), state.labels_at(b)) for (a, b), _ in splits]
        return tuple(pairs)

    @property
    def update(self) -> pd.DataFrame:
        """The update that follows the next merge, with a row for each other cluster.

        The columns are the two old entries, the new one and its working.

        Examples
        --------
        >>> ds.cluster([2, 6, 9, 15, 25], "average").step(1).update
              A    BC        ABC                           working
        D  13.0   7.5   9.333333    (1 × 13 + 2 × 7.5) / 3 = 9.333
        E  23.0  17.5  19.333333  (1 × 23 + 2 × 17.5) / 3 = 19.333
        """
        state = self._state
        if state.next_node is None or state.tree.is_divisive:
            raise InputError(f"No merge follows step {state.number}, so it has no update.")
        update = update_of(state)
        return pd.DataFrame(
            [(cell.from_a, cell.from_b, cell.value, cell.working) for cell in update.cells],
            index=[state.names[cell.other] for cell in update.cells],
            columns=[
                *(state.names[node] for node in (update.a, update.b, update.merged)),
                "working",
            ],
        )

    @property
    def explanation(self) -> str:
        """What just happened, what happens next and why, with the arithmetic.

        Examples
        --------
        >>> print(ds.cluster([0, 2, 7], "single").step(0).explanation)
        Each of the 3 items starts as a cluster of its own.
        A and B merge next, as the closest pair: d(A, B) = 2 − 0 = 2.
        """
        return explanation(self._state)

    def arithmetic(self, one: Any, other: Any) -> str:
        """The working for one cell of `matrix`: a sum that gives its result from the digits shown.

        Parameters
        ----------
        one, other : label, str or list
            Each cluster, by its name ("BC", "Group 12"), by a label in it or by a list of them.

        Examples
        --------
        >>> ds.cluster([2, 6, 9, 15, 25], "average").step(1).arithmetic("A", "BC")
        'd(A, BC) = (4 + 7) / 2 = 5.5'
        """
        state = self._state
        a, b = (find_cluster(state, side, state.matrix_nodes) for side in (one, other))
        if a == b:
            raise InputError(f"{one!r} and {other!r} are the same cluster at step {state.number}.")
        return cell_arithmetic(state, a, b)
