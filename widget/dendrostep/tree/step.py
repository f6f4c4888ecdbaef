"""One moment of the algorithm, as users see it."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.errors import InputError
from dendrostep.tree.explain.arithmetic import cell_arithmetic
from dendrostep.tree.explain.explanation import explanation
from dendrostep.tree.state import Cluster, State

Pair = tuple[Cluster, Cluster]


class Step:
    """The clusters after some merges (or splits), and what happens next."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __repr__(self) -> str:
        state = self._state
        return f"<Step {state.number} of {len(state.tree.data) - 1}: {state.k} clusters>"

    @cached_property
    def clusters(self) -> tuple[Cluster, ...]:
        """A tuple of labels for each cluster."""
        return tuple(map(self._state.labels_of, self._state.nodes))

    @property
    def pair(self) -> Pair | None:
        """The two clusters that merge next, or the two parts of the next split."""
        nodes, labels_of = self._state.pair_nodes, self._state.labels_of
        return None if nodes is None else (labels_of(nodes[0]), labels_of(nodes[1]))

    @property
    def height(self) -> float | None:
        """The pair's proximity, or the diameter of the cluster that splits next."""
        return self._state.height

    @property
    def matrix(self) -> pd.DataFrame:
        """The proximities between the clusters, computed when asked for."""
        nodes = self._state.matrix_nodes
        names = [self._state.tree.names[node] for node in nodes]
        return pd.DataFrame(self._state.proximities(nodes), index=names, columns=names)

    @property
    def ties(self) -> tuple[Pair, ...]:
        """The other pairs that are as close. For a divisive tree, the splits of those as wide."""
        ties = self._state.tie_nodes
        labels = {node: self._state.labels_of(node) for node in np.unique(ties)}
        return tuple((labels[a], labels[b]) for a, b in ties)

    @property
    def explanation(self) -> str:
        """What just happened, what happens next and why, with the arithmetic."""
        return explanation(self._state)

    def arithmetic(self, one: Any, other: Any) -> str:
        """The working for a cell of the matrix. Give each cluster by its name or a label in it."""
        state = self._state
        a, b = (state.find(side, state.matrix_nodes) for side in (one, other))
        if a == b:
            raise InputError(f"{one!r} and {other!r} are the same cluster at step {state.number}.")
        return cell_arithmetic(state, a, b)
