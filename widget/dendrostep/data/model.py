"""The two kinds of data, and all that the engine may ask of them.

The engine always seeks the smallest value, so it works on *dissimilarities*: distances as they
are, and similarities with their sign turned, which loses no digits. They can be negative.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats, Ints, read_only
from dendrostep.data.blocks import Blocks, ByFunction, GappyAngles, Squares, blocks_for
from dendrostep.data.custom import block_by
from dendrostep.data.definitions import ANGLES, DEFINED, terms_of
from dendrostep.data.embedding import Embedding, embed
from dendrostep.data.metrics import CustomMetric
from dendrostep.data.shares import column_shares
from dendrostep.data.square import every_pair
from dendrostep.data.summary import Summary, summary_of_matrix, summary_of_points

Values = TypeVar("Values", float, Floats)

METRIC_TITLES = {"cityblock": "Manhattan"} | {
    name: name.capitalize() for name in ("euclidean", "chebyshev", "minkowski", "gower", "spearman")
}


class Categories(NamedTuple):
    """A column whose coordinates are codes: 0 for the first of `levels`, 1 for the next."""

    levels: tuple[Hashable, ...]
    kind: Literal["nominal", "ordinal", "asymmetric"] = "nominal"
    """Gower counts any two nominal levels as 1 apart, and ordinal ones by their codes. An
    asymmetric column has the levels no and yes, and does not count between two rows that say no.
    """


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
        """Whether these are points with straight-line distances, and no gaps."""
        return False

    @property
    def embedding(self) -> Embedding | None:
        """Euclidean points that stand in for the items, if the metric allows it."""
        return None

    @property
    @abstractmethod
    def unit(self) -> str:
        """What a proximity is, for an axis: "Euclidean distance", "similarity"."""

    @abstractmethod
    def subset(self, rows: Ints) -> "Data":
        """Some of the items, which may repeat, as far apart as they are here."""

    @abstractmethod
    def among(self, items: Ints | slice) -> Blocks:
        """Some items, prepared for measuring many blocks. A slice counts in their own order."""

    def block(self, rows: Ints, columns: Ints) -> Floats:
        """A new array of the dissimilarities between two lists of items."""
        if rows is columns:
            return self.among(rows).once(slice(0, None), slice(0, None))
        both = self.among(np.concatenate([rows, columns]).astype(np.intp, copy=False))
        return both.once(slice(0, len(rows)), slice(len(rows), None))

    def square(self) -> Floats:
        """A new, exactly symmetric N x N array of dissimilarities, zero on the diagonal."""
        return every_pair(self.among(slice(None)))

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
    """What is clustered, after any scaling: C-ordered, read-only, with NaN for a gap."""
    columns: tuple[Hashable, ...]
    metric: str = "euclidean"
    """One of `METRICS`, which go by SciPy's names where it has them, or a `CustomMetric`."""
    metric_options: Mapping[str, Any] = field(default_factory=dict)
    """Minkowski's "p", Gower's "ranges", and the like: fixed once, for the whole table."""
    stored: "Matrix | None" = None
    """All the distances, under a custom metric."""
    has_gaps: bool = False
    categories: Mapping[int, Categories] = field(default_factory=dict)
    """The columns that hold codes, by position."""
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
        table = pd.DataFrame(self.unscaled(self.coordinates), index=self.index, copy=True)
        for place, (levels, _) in self.categories.items():
            table[place] = table[place].map(dict(enumerate(levels)))
        return table.set_axis(list(self.columns), axis=1)

    @property
    def is_numeric(self) -> bool:
        """Whether every cell is a number, so that rows can be plotted and averaged."""
        return not self.has_gaps and not self.categories

    @property
    def shares(self) -> "pd.Series[float]":
        """Each column's share of the distance (for Euclidean points, of its square)."""
        return pd.Series(column_shares(self), index=list(self.columns), name="share")

    @property
    def summary(self) -> Summary:
        return summary_of_points(self)

    @property
    def is_euclidean(self) -> bool:
        return self.metric == "euclidean" and not self.has_gaps

    @cached_property
    def embedding(self) -> Embedding | None:
        return None if self.has_gaps else embed(self.coordinates, self.metric)

    @property
    def unit(self) -> str:
        if self.metric == "haversine":
            return "great-circle distance (km)"
        power = f" (p = {self.metric_options['p']:g})" if self.metric == "minkowski" else ""
        return f"{METRIC_TITLES.get(self.metric, self.metric)} distance{power}"

    def among(self, items: Ints | slice) -> Blocks:
        if self.stored is not None:
            return self.stored.among(items)
        rows = self.embedding.points if self.embedding else self.coordinates
        rows = rows[items] if isinstance(items, slice) else rows.take(items, axis=0)
        if self.embedding:
            return Squares(rows, self.embedding.from_squares)
        if isinstance(self.metric, CustomMetric):
            return ByFunction(rows, partial(block_by, self.metric.function))
        if self.has_gaps and self.metric in ANGLES:
            return GappyAngles(rows, self.metric, self.names[items])
        return blocks_for(rows, self.metric, self.metric_options, self.has_gaps)

    def terms(self, a: int, b: int) -> Floats | None:
        """`terms_of` two items, or None for a metric that is left to SciPy."""
        if self.metric not in DEFINED:
            return None
        return terms_of(self.coordinates[a], self.coordinates[b], self.metric, self.metric_options)

    def subset(self, rows: Ints) -> "Points":
        some = self.with_coordinates(self.coordinates[rows], self.names[rows], self.index[rows])
        return some if self.stored is None else replace(some, stored=self.stored.subset(rows))

    def with_coordinates(
        self, coordinates: Floats, names: pd.Index | None = None, index: pd.Index | None = None
    ) -> "Points":
        """Other rows, already scaled and coded, to be measured as these are. Nothing is checked."""
        coordinates = read_only(np.ascontiguousarray(coordinates, float).view())
        numbers = pd.RangeIndex(len(coordinates))
        return replace(
            self,
            coordinates=coordinates,
            has_gaps=bool(np.isnan(coordinates).any()),
            names=numbers if names is None else names,
            index=numbers if index is None else index,
            stored=None,
            frame=None,
            kept=None,
            dropped=(),
            groups=None,
        )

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
        if len(rows) == 1:
            return self.in_own_units(self.values[rows[0]].take(columns)[None])
        return self.in_own_units(self.values[np.ix_(rows, columns)])

    def among(self, items: Ints | slice) -> Blocks:
        return ByFunction(np.arange(len(self))[items], self.block)

    def subset(self, rows: Ints) -> "Matrix":
        return Matrix(
            names=self.names[rows],
            index=self.index[rows],
            is_similarity=self.is_similarity,
            values=read_only(self.values[np.ix_(rows, rows)]),
            title=self.title,
        )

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
