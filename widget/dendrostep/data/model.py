"""The two kinds of data, and all that the engine may ask of them.

The engine always seeks the smallest value, so it works on *dissimilarities*: distances as they
are, and similarities with their sign turned, which loses no digits. They can be negative.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist, pdist, squareform

from dendrostep.arrays import Floats, Ints
from dendrostep.data.metrics import column_shares
from dendrostep.data.summary import Summary, summary_of_matrix, summary_of_points

Values = TypeVar("Values", float, Floats)

METRIC_TITLES = {"euclidean": "Euclidean", "cityblock": "Manhattan", "chebyshev": "Chebyshev"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Data(ABC):
    """Labelled items, with a proximity between any two."""

    names: pd.Index
    """The labels, in input order. They may repeat."""
    index: pd.Index
    """What a cut is indexed by, so that it joins back onto the user's table."""
    is_similarity: bool = False
    frame: pd.DataFrame | None = None
    """Our own copy of the user's table, with any rows that were left out."""
    kept: Ints | None = None
    """The items' positions in `frame`, if rows were left out."""
    notes: tuple[str, ...] = ()
    """What the summary should add about how the input was read."""
    layout: Any = None
    """How the input was read. The core only carries it."""
    source: str | None = None
    """Where a built-in set comes from, and its licence."""
    groups: "pd.Series[Any] | None" = None
    """The group that each item of a built-in set really belongs to."""

    def __repr__(self) -> str:
        return self.summary.text()

    def _repr_html_(self) -> str:
        return self.summary.html()

    @property
    @abstractmethod
    def summary(self) -> Summary:
        """What was understood of the input."""

    @property
    @abstractmethod
    def table(self) -> pd.DataFrame:
        """A copy of the user's table, in its own units, with every row and column."""

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def labels(self) -> tuple[Hashable, ...]:
        return tuple(self.names.tolist())

    @property
    def is_euclidean(self) -> bool:
        """Whether these are points with straight-line distances."""
        return False

    @property
    @abstractmethod
    def unit(self) -> str:
        """What a proximity is, for an axis: "Euclidean distance", "similarity"."""

    @abstractmethod
    def block(self, rows: Ints, columns: Ints) -> Floats:
        """A new array of the dissimilarities between two lists of items."""

    @abstractmethod
    def rows_to(self, columns: Ints) -> Callable[[int], Floats]:
        """Like `block`, for many items in turn: it gives one item's row."""

    @abstractmethod
    def square(self) -> Floats:
        """A new, exactly symmetric N x N array of dissimilarities, zero on the diagonal."""

    @property
    def ceiling(self) -> float:
        """What turns a dissimilarity into a distance when added to it."""
        return 0.0

    def in_own_units(self, dissimilarities: Values) -> Values:
        """Dissimilarities as the user's distances or similarities, or the other way round."""
        return 0.0 - dissimilarities if self.is_similarity else dissimilarities


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Points(Data):
    """Items with coordinates, and a metric."""

    coordinates: Floats
    """What is clustered, after any scaling: finite, C-ordered, read-only."""
    columns: tuple[Hashable, ...]
    metric: str = "euclidean"
    """SciPy's name for the metric."""
    metric_options: Mapping[str, Any] = field(default_factory=dict)
    """Fixed here, or SciPy would estimate them anew from each block."""
    scaling: tuple[Floats, Floats] | None = None
    """The mean and standard deviation of each column, if they were taken out."""
    label_column: Hashable | None = None
    set_aside: Mapping[Hashable, str] = field(default_factory=dict)
    """The columns that are not used, and why."""
    dropped: tuple[Hashable, ...] = ()
    """The labels of the rows that `missing="drop"` left out."""

    @property
    def table(self) -> pd.DataFrame:
        if self.frame is not None:
            return self.frame.copy()
        values = self.unscaled(self.coordinates)
        return pd.DataFrame(values, index=self.index, columns=list(self.columns), copy=True)

    @property
    def shares(self) -> "pd.Series[float]":
        """Each column's share of the distance (for Euclidean points, of its square)."""
        shares = column_shares(self.coordinates, self.metric)
        return pd.Series(shares, index=list(self.columns), name="share")

    @property
    def summary(self) -> Summary:
        return summary_of_points(self)

    @property
    def is_euclidean(self) -> bool:
        return self.metric == "euclidean"

    @property
    def unit(self) -> str:
        return f"{METRIC_TITLES.get(self.metric, self.metric)} distance"

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self._between(*(self.coordinates.take(side, axis=0) for side in (rows, columns)))

    def rows_to(self, columns: Ints) -> Callable[[int], Floats]:
        there = self.coordinates.take(columns, axis=0)
        return lambda item: self._between(self.coordinates[item : item + 1], there)[0]

    def _between(self, here: Floats, there: Floats) -> Floats:
        metric: Any = self.metric
        return self._mended(cdist(here, there, metric, **self.metric_options))

    def square(self) -> Floats:
        metric: Any = self.metric
        return squareform(self._mended(pdist(self.coordinates, metric, **self.metric_options)))

    def _mended(self, distances: Floats) -> Floats:
        # For rows in proportion, SciPy takes the root of a sum that can round to below zero.
        return np.nan_to_num(distances, copy=False) if self.metric == "jensenshannon" else distances

    def unscaled(self, coordinates: Floats) -> Floats:
        """Coordinates in the units of the user's table."""
        if self.scaling is None:
            return coordinates
        mean, deviation = self.scaling
        return coordinates * deviation + mean


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Matrix(Data):
    """Items known only by the distances or similarities between them."""

    values: Floats
    """The square matrix in the user's units: finite, exactly symmetric, read-only."""
    title: str | None = None

    @property
    def table(self) -> pd.DataFrame:
        if self.frame is not None:
            return self.frame.copy()
        return pd.DataFrame(self.values, index=self.names, columns=self.names, copy=True)

    @property
    def summary(self) -> Summary:
        return summary_of_matrix(self)

    @property
    def unit(self) -> str:
        return self.title or ("similarity" if self.is_similarity else "distance")

    @cached_property
    def ceiling(self) -> float:
        return max(1.0, float(self.values.max())) if self.is_similarity else 0.0

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self.in_own_units(self.values[np.ix_(rows, columns)])

    def rows_to(self, columns: Ints) -> Callable[[int], Floats]:
        return lambda item: self.in_own_units(self.values[item].take(columns))

    def square(self) -> Floats:
        square = self.in_own_units(self.values.copy())
        np.fill_diagonal(square, 0.0)
        return square


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Documents(Matrix):
    """Texts, by the cosine similarity of their TF-IDF weights."""

    terms: pd.Index
    weights: Any
    """A sparse matrix with a row for each text and a column for each term."""
