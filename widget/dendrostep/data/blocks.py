"""Measure distances a block at a time. Every algorithm gets its distances from here.

A large block is *estimated* by matrix products, which are many times as quick as subtracting. They
lose digits only where two rows nearly coincide, and those few cells are measured again from the
definition. So every distance is good to `PRECISION`, and equal rows are at exactly zero.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from dendrostep.arrays import EPSILON, PRECISION, Bools, Floats, cdist, squared_norms, strips
from dendrostep.data.definitions import Options, by_definition
from dendrostep.data.embedding import FromSquares, roots
from dendrostep.data.metrics import WHOLE_ROWS
from dendrostep.errors import InputError
from dendrostep.wording import quoted

FEW_ROWS, LITTLE_WORK = 8, 100_000
"""A block with fewer rows than this, or fewer cells times columns, is not worth preparing for."""
PRODUCTS_FROM = 6
"""From this many columns, a product gives Euclidean distances sooner than subtracting does."""
WIDE = 128
"""From this many columns, a pass over the rows costs more than a pass over a block."""
SMALL_ROWS, SMALL_WORK = 400, 200_000
"""Up to these rows, and cells times columns, NumPy subtracts: a small table loads no SciPy."""
CACHE_CELLS = 60_000
MOST_LEVELS = 16

# A fraction, from how many columns both rows have a 1 in, how many differ, and how many there are.
FROM_COUNTS: dict[str, Callable[[Any, Any, int], tuple[Any, Any]]] = {
    "jaccard": lambda both, differ, width: (differ, np.maximum(both + differ, 1)),
    "dice": lambda both, differ, width: (differ, 2 * both + differ),
    "sokalsneath": lambda both, differ, width: (2 * differ, both + 2 * differ),
    "rogerstanimoto": lambda both, differ, width: (2 * differ, width + differ),
}


class Blocks:
    """Some rows, to be measured against each other. This base class estimates nothing."""

    uses_products = False
    """Whether `estimate` can be used."""

    def __init__(self, rows: Floats, metric: str, options: Options, has_gaps: bool) -> None:
        self.rows, self.metric, self.options, self.has_gaps = rows, metric, options, has_gaps
        self.width = rows.shape[1] if rows.ndim > 1 else 1
        self.doubt = (4 + self.width**0.5) * EPSILON / PRECISION
        """A sum that comes out below this share of its terms has too few digits left."""

    def once(self, rows: slice, columns: slice) -> Floats:
        """A block, when no other will be asked for."""
        here, there = self.rows[rows], self.rows[columns]
        if min(len(here), len(there)) < FEW_ROWS or here.size * len(there) < LITTLE_WORK:
            return self.directly(here, there)
        return self.block(rows, columns)

    def block(self, rows: slice, columns: slice) -> Floats:
        here, there = self.rows[rows], self.rows[columns]
        if not self.uses_products:
            return self.directly(here, there)
        with np.errstate(invalid="ignore", divide="ignore"):
            cells, is_doubtful = self.estimate(rows, columns)
        if is_doubtful is None:
            return cells
        if (rows.start or 0) == (columns.start or 0):
            np.fill_diagonal(cells, 0.0)
            np.fill_diagonal(is_doubtful, False)
        i, j = np.divmod(np.flatnonzero(is_doubtful), len(there))
        if len(i) > cells.size / 5:
            return self.directly(here, there)
        for part in strips(len(i), self.width, CACHE_CELLS):
            cells[i[part], j[part]] = self.in_pairs(here[i[part]], there[j[part]])
        return cells

    def estimate(self, rows: slice, columns: slice) -> tuple[Floats, Bools | None]:
        """The block, and which of its cells may have lost digits."""
        raise NotImplementedError

    def in_pairs(self, here: Floats, there: Floats) -> Floats:
        """From each row to its partner."""
        return by_definition(here.T, there.T, self.metric, self.options)

    def directly(self, here: Floats, there: Floats) -> Floats:
        if self.has_gaps or self.metric in ("gower", "minkowski"):
            return self._by_definition(here, there)
        cells = cdist(here, there, self.metric, **self.options)
        # For rows in proportion, SciPy takes the root of a sum that can round to below zero.
        return np.nan_to_num(cells, copy=False) if self.metric == "jensenshannon" else cells

    def _by_definition(self, here: Floats, there: Floats) -> Floats:
        cells = np.empty((len(here), len(there)))
        a, b = (x.T if self.width >= WIDE else x.T.copy() for x in (here, there))
        for columns in strips(len(there), self.width, CACHE_CELLS):
            others = b[:, None, columns]
            for rows in strips(len(here), others.size, CACHE_CELLS):
                pair = a[:, rows, None], others
                cells[rows, columns] = by_definition(*pair, self.metric, self.options)
        return cells

    @cached_property
    def present(self) -> Floats:
        return 1.0 - np.isnan(self.rows)

    def centred(self) -> Floats:
        """The rows from a place amid them, if they lie far from zero, with zeros for the gaps.

        That place is made of the table's own values, so whole numbers stay whole.
        """
        sample = self.rows[:: 1 + len(self.rows) // 12]
        halfway = np.isfinite(sample).sum(axis=0, keepdims=True) // 2
        middle = np.nan_to_num(np.take_along_axis(np.sort(sample, axis=0), halfway, 0)[0])
        spread = np.median(squared_norms(np.nan_to_num(sample - middle)))
        rows = self.rows - middle if squared_norms(middle) > 4 * spread else self.rows
        return np.nan_to_num(rows) if self.has_gaps else rows


class ByFunction(Blocks):
    """Rows, or just the numbers of items, for which a function gives a block of distances."""

    def __init__(self, rows: Any, measure: Callable[[Any, Any], Floats]) -> None:
        super().__init__(rows, "custom", {}, has_gaps=False)
        self.measure = measure

    def directly(self, here: Floats, there: Floats) -> Floats:
        return self.measure(here, there)


class Squares(Blocks):
    """Any function of the squared Euclidean distance, by |x - y|² = |x|² + |y|² - 2 x·y."""

    def __init__(self, rows: Floats, from_squares: FromSquares, has_gaps: bool = False) -> None:
        super().__init__(rows, "sqeuclidean", {}, has_gaps)
        self.from_squares = from_squares
        self.uses_products = has_gaps or self.width >= PRODUCTS_FROM

    @cached_property
    def _factors(self) -> tuple[Floats, Floats, Floats]:
        """The squared norms, and the two sides of the product."""
        rows = self.centred()
        norms = squared_norms(rows)
        if self.has_gaps:
            squares, ones = rows**2, self.present
        elif self.width < WIDE:
            squares, ones = norms[:, None], np.ones((len(rows), 1))
        else:
            return norms, rows, rows.T
        return norms, np.hstack([-2 * rows, squares, ones]), np.vstack([rows.T, ones.T, squares.T])

    def estimate(self, rows: slice, columns: slice) -> tuple[Floats, Bools | None]:
        norms, left, right = self._factors
        squares = left[rows] @ right[:, columns]
        if left.shape[1] == self.width:
            squares *= -2
            squares += norms[rows, None]
            squares += norms[columns]
        is_doubtful = squares <= 2 * self.doubt * norms[rows, None]
        if self.has_gaps:
            squares *= self.width
            squares /= self.present[rows] @ self.present[columns].T
        return self.from_squares(squares), is_doubtful

    def in_pairs(self, here: Floats, there: Floats) -> Floats:
        squares = super().in_pairs(here, there) if self.has_gaps else squared_norms(here - there)
        return self.from_squares(squares)

    def directly(self, here: Floats, there: Floats) -> Floats:
        is_small = len(self.rows) <= SMALL_ROWS and here.size * len(there) <= SMALL_WORK
        if self.has_gaps or not is_small:
            return self.from_squares(super().directly(here, there))
        offsets = here.T.copy()[:, :, None] - there.T.copy()[:, None]
        return self.from_squares(np.einsum("kij,kij->ij", offsets, offsets))


class Counts(Blocks):
    """Metrics on yes and no. Single precision counts exactly, up to 2²⁴."""

    uses_products = True

    @cached_property
    def _marks(self) -> tuple[Any, Any]:
        marks = self.rows.astype(np.float32)
        return marks, marks.sum(axis=1)

    def estimate(self, rows: slice, columns: slice) -> tuple[Floats, Bools | None]:
        marks, ones = self._marks
        both = marks[rows] @ marks[columns].T
        differ = ones[rows, None] + ones[columns] - 2 * both
        return np.divide(*FROM_COUNTS[self.metric](both, differ, self.width), dtype=float), None


class Hamming(Blocks):
    """With few distinct values, agreements are counted as a product of a column for each value."""

    @property
    def uses_products(self) -> bool:  # type: ignore[override]
        return self._marks is not None

    @cached_property
    def _marks(self) -> Any:
        if self.width >= 2**24 / MOST_LEVELS:
            return None
        marks, is_new = list[Bools](), np.ones(self.rows.shape, bool)
        while is_new.flat[place := is_new.argmax()]:
            if len(marks) == MOST_LEVELS:
                return None
            marks.append(self.rows == self.rows.flat[place])
            is_new ^= marks[-1]
        if len(marks) == 2:  # half the columns will do: an agreement is +1, and the rest -1
            return np.subtract(*marks, dtype=np.float32), 2 * self.width
        return np.hstack(marks, dtype=np.float32), self.width

    def estimate(self, rows: slice, columns: slice) -> tuple[Floats, Bools | None]:
        marks, most = self._marks
        cells = marks[rows] @ marks[columns].T
        return np.divide(np.subtract(self.width, cells, out=cells), most, dtype=float), None


class Gower(Blocks):
    """Manhattan distance with zeros in the gaps, less what those zeros added, and the categories.

    Manhattan distance with gaps is the case of no categories and ranges of one, scaled up.
    """

    uses_products = True

    @cached_property
    def _is_nominal(self) -> Bools:
        return np.isin(np.arange(self.width), self.options.get("nominal", ()))

    @cached_property
    def _numbers(self) -> Floats:
        scaled = self.centred() / self.options.get("ranges", 1.0)
        return np.compress(~self._is_nominal, scaled, axis=1)

    @cached_property
    def _codes(self) -> Any:
        return self.rows.T[self._is_nominal].astype(np.float32)

    @cached_property
    def _corrections(self) -> tuple[Floats, Floats]:
        """Their product takes out each number that met a gap, and adds 1 for a shared category."""
        has_gap = 1 - self.present[:, ~self._is_nominal]
        has_code = self.present[:, self._is_nominal]
        gappy = has_gap.any(axis=0)
        sizes, has_gap = np.abs(self._numbers[:, gappy]), has_gap[:, gappy]
        return np.hstack([-sizes, -has_gap, has_code]), np.hstack([has_gap, sizes, has_code])

    @cached_property
    def _counted(self) -> tuple[Floats, Floats]:
        """Their product is the number of columns that count for a pair."""
        says_no = 1.0 * (self.rows[:, self.options.get("asymmetric", [])] == 0)
        return np.hstack([self.present, -says_no]), np.hstack([self.present, says_no])

    def estimate(self, rows: slice, columns: slice) -> tuple[Floats, Bools | None]:
        totals = self._corrections[0][rows] @ self._corrections[1][columns].T
        agreements = np.zeros(totals.shape, np.min_scalar_type(len(self._codes)))
        for codes in self._codes:
            agreements += codes[rows, None] == codes[columns]
        totals -= agreements
        is_doubtful, here, there = None, self._numbers[rows], self._numbers[columns]
        if here.size:
            totals += cdist(here, there, "cityblock")
            sizes = np.abs(here).sum(axis=1) + len(self._codes)
            is_doubtful = totals <= self.doubt * sizes[:, None]
            is_doubtful |= totals <= self.doubt * np.abs(there).sum(axis=1)
        counts = self._counted[0][rows] @ self._counted[1][columns].T
        totals /= np.maximum(counts, 1, out=counts)
        if self.metric == "cityblock":
            totals *= self.width
        return totals, is_doubtful


class GappyAngles(Blocks):
    """Cosine and correlation on the columns that each two rows share.

    Spearman's ranks those columns anew for each pair, as R does, so no product can estimate it.
    """

    def __init__(self, rows: Floats, metric: str, labels: Any) -> None:
        super().__init__(rows, metric, {}, has_gaps=True)
        self.labels, self.uses_products = labels, metric != "spearman"

    def once(self, rows: slice, columns: slice) -> Floats:
        return self.block(rows, columns)

    def block(self, rows: slice, columns: slice) -> Floats:
        cells = super().block(rows, columns)
        for i, j in np.argwhere(np.isnan(cells))[:1]:
            a, b = quoted(self.labels[rows][i]), quoted(self.labels[columns][j])
            raise InputError(
                f"The {self.metric} distance of {a} and {b} is undefined: in the columns that "
                f"both have, one of them is {'all zeros' if self.metric == 'cosine' else 'flat'}. "
                "Leave one of them out.",
                [WHOLE_ROWS],
            )
        return cells

    @cached_property
    def _filled(self) -> Floats:
        means = 0.0 if self.metric == "cosine" else np.nanmean(self.rows, axis=1, keepdims=True)
        return np.nan_to_num(self.rows - means)

    def estimate(self, rows: slice, columns: slice) -> tuple[Floats, Bools | None]:
        x, y = self._filled[rows], self._filled[columns].T
        has_x, has_y = self.present[rows], self.present[columns].T
        xy, xx, yy = x @ y, x**2 @ has_y, has_x @ y**2
        loss: Any = 1.0
        if self.metric == "correlation":
            count, sum_x, sum_y = has_x @ has_y, x @ has_y, has_x @ y
            xy -= sum_x * sum_y / count
            around_x, around_y = xx - sum_x**2 / count, yy - sum_y**2 / count
            xx, yy, loss = around_x, around_y, xx / around_x + yy / around_y
        cells = 1 - xy / (np.sqrt(xx) * np.sqrt(yy))
        return cells, ~(np.minimum(cells, 2) > self.doubt * loss)


def blocks_for(rows: Floats, metric: str, options: Options, has_gaps: bool) -> Blocks:
    """For a metric that has no embedding, or a table with gaps."""
    if metric in ("euclidean", "sqeuclidean"):
        return Squares(rows, roots if metric == "euclidean" else np.asarray, has_gaps)
    kind = Blocks
    if metric == "gower" or (has_gaps and metric == "cityblock"):
        kind = Gower
    elif not has_gaps and metric in FROM_COUNTS and rows.shape[1] < 2**22:
        kind = Counts
    elif not has_gaps and metric == "hamming":
        kind = Hamming
    return kind(rows, metric, options, has_gaps)
