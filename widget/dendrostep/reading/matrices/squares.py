"""From a square of numbers and blanks to a whole, symmetric matrix, or to what is wrong with it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools, Floats, strips
from dendrostep.data import HUGE, TINY
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.threads import in_threads
from dendrostep.wording import quoted

STRIP_ROWS = 128
RELATIVE = 1e-6

Strip = tuple[int, Floats, Floats, Bools]


def noise_floor(values: Floats, dtype: Any = float) -> float:
    """The size below which a cell is rounding, such as `1 - np.corrcoef(x)` leaves."""
    step = len(values) // 50 + 1
    sizes = np.abs(values[::step, ::step])
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if len(sizes) == 0:
        return 0.0
    epsilon = float(np.finfo(np.float32 if dtype == np.float32 else float).eps)
    is_one_minus = epsilon / 4 <= sizes.max() <= 2.1
    typical = float(np.quantile(sizes, 0.5, method="lower"))
    return max(typical * 1e-7, 8 * epsilon * is_one_minus)


def agree(a: Any, b: Any, floor: float) -> Bools:
    return np.isclose(a, b, rtol=RELATIVE, atol=floor, equal_nan=True)


def _strips(values: Floats) -> Iterator[Strip]:
    """Views of a few rows and of their mirror image, with a mask of the part below the diagonal."""
    for start in range(0, len(values), STRIP_ROWS):
        stop = min(start + STRIP_ROWS, len(values))
        below = np.tri(stop - start, stop, start - 1, dtype=bool)
        yield start, values[start:stop, :stop], values[:stop, start:stop].T, below


def _lower_use(values: Floats) -> int:
    """2 if the lower triangle holds data, 1 if only zeros, and 0 if only zeros and some blanks."""
    use = 1
    for _, lower, _, below in _strips(values):
        cells = lower[below]
        if (np.abs(cells) > 0).any():
            return 2
        use = 0 if np.isnan(cells).any() else use
    return use


def _uneven_strips(values: Floats) -> Iterator[Strip]:
    return (strip for strip in _strips(values) if not np.array_equal(strip[1], strip[2]))


def looks_like_matrix(values: Floats) -> bool:
    """Whether this is 3 x 3 or more, and symmetric or triangular about a constant diagonal.

    A slip does not hide it, nor do small differences if the diagonal stands out.
    """
    if not values.shape[0] == values.shape[1] >= 3:
        return False
    values = values[:STRIP_ROWS, :STRIP_ROWS]
    floor = noise_floor(values, np.float32 if np.abs(values[0]).max() > 1e-3 else float)
    diagonal, above = values.diagonal(), np.triu_indices(len(values), 1)
    upper, lower, usual = values[above], values.T[above], np.sort(diagonal)[len(values) // 2]
    if (values == usual).all() or np.isnan(values).all():
        return False
    is_symmetric = bool(agree(upper, lower, floor).all())
    if slips := (~agree(diagonal, usual, floor)).sum():
        is_varied = len(np.unique(upper)) > 3
        return is_symmetric and bool(is_varied or (slips == 1 and usual == 0 and upper.all()))
    if is_symmetric or min(_lower_use(values), _lower_use(values.T)) < 2:
        return True
    larger = np.fmax(upper, lower)
    is_zero, is_top = abs(usual) <= floor < np.nanmedian(larger), usual >= np.sort(larger)[-2]
    is_close = ~(np.abs(upper - lower) > 0.1 * np.fmax(np.abs(larger), usual / 2))[larger != 0]
    return bool((is_zero or is_top or np.isnan(usual)) and 3 * is_close.sum() >= 2 * len(is_close))


def possible_kinds(values: Floats) -> list[str]:
    """The kinds of matrix that its diagonal does not rule out. A blank one rules out neither."""
    diagonal, closest = values.diagonal(), np.fmax.reduce(np.fmin(values, values.T), axis=1)
    is_beaten = (diagonal < closest) & ~agree(diagonal, closest, 0.0)
    rules_out = {"distances": diagonal > 1e-6, "similarities": is_beaten}
    return [kind for kind, rows in rules_out.items() if not rows.any()]


def slip_in(values: Floats, names: Any, letter: str, floor: float) -> InputError | None:
    """The first pair of cells that differ across the diagonal, as a question."""
    for start, lower, upper, _ in _uneven_strips(values):
        if not (same := agree(lower, upper, floor)).all():
            a, b = sorted((np.argwhere(~same)[0] + [start, 0]).tolist())
            return InputError(
                f"{letter}({names[a]}, {names[b]}) = {values[a, b]:.10g} but "
                f"{letter}({names[b]}, {names[a]}) = {values[b, a]:.10g}, and a matrix must be "
                "the same both ways.",
                [
                    ("Average the two triangles", {"symmetrise": "mean"}),
                    (f"Use the upper ({values[a, b]:.10g})", {"symmetrise": "upper"}),
                    (f"Use the lower ({values[b, a]:.10g})", {"symmetrise": "lower"}),
                ],
            )
    return None


def copy_if_sound(matrix: Any) -> Floats | None:
    """A copy of a square of distances that has nothing to mend, made as it is checked."""
    require_memory(10 * matrix.size, f"A copy of a matrix of {len(matrix):,} items", "Use fewer.")
    copy, sides = np.empty(matrix.shape), strips(len(matrix), 1, 2 * STRIP_ROWS)

    def largest(rows: slice) -> Any:
        copy[rows] = matrix[rows]
        tiles = (
            (copy[rows, side], matrix[side, rows].T) for side in sides[: sides.index(rows) + 1]
        )
        if all(np.array_equal(*pair) for pair in tiles):
            # As a whole number, a negative float or a NaN is larger than any distance.
            return copy[rows, : rows.stop].view(np.uint64).max()
        return np.iinfo(np.uint64).max

    top = np.uint64(max(in_threads(largest, sides[::-1]))).view(float)
    return copy if TINY <= top <= HUGE and not matrix.diagonal().any() else None


def complete(
    values: Floats,
    names: pd.Index,
    is_similarity: bool,
    floor: float,
    bad_cell: Any,
    symmetrise: str | None,
) -> Floats:
    """Check `values` and fill it in, in place. NaN is a blank, and infinity is `bad_cell`."""
    letter = "s" if is_similarity else "d"

    def cell(row: Any, column: Any) -> str:
        return f"{letter}({names[row]}, {names[column]})"

    def first(faults: Bools) -> tuple[Any, ...]:
        return np.unravel_index(faults.argmax(), faults.shape)

    if (infinite := np.isinf(values)).any():
        place = first(infinite)
        held = quoted(values[place] if bad_cell is None else bad_cell)
        raise InputError(f"{cell(*place)} is {held}, which is not a finite number. Correct it.")

    diagonal = values.diagonal().copy()
    np.fill_diagonal(values, 0.0)
    uses = _lower_use(values), _lower_use(values.T)
    if uses[0] != uses[1] or symmetrise in ("lower", "upper"):
        is_lower = uses[0] > uses[1] if uses[0] != uses[1] else symmetrise == "lower"
        for _, lower, upper, below in _strips(values if is_lower else values.T):
            np.copyto(upper, lower, where=below)
    uneven = list(_uneven_strips(values))  # a blank equals nothing, so any lie in these
    if uneven and (blank := np.isnan(values)).any():
        raise InputError(f"{cell(*first(blank))} is blank. Every pair needs a number: fill it in.")
    if uneven and not symmetrise and (slip := slip_in(values, names, letter, floor)):
        raise slip
    for _, lower, upper, _ in uneven:
        lower[:] = upper[:] = lower / 2 + upper / 2

    low, high = float(values.min()), float(values.max())
    size = max(high, -low)
    if size > HUGE or 0 < size < TINY:
        raise InputError(
            f"The numbers reach {size:.3g}, and squares can only be taken of those from {TINY:g} "
            f"to {HUGE:g}. Change the unit."
        )
    if is_similarity:
        return _with_largest_diagonal(values, diagonal, names, floor)
    could_be_alike = not (diagonal < high - floor).any()
    alike = [("They are similarities", {"kind": "similarities"})] if could_be_alike else []
    if (nonzero := np.abs(diagonal) > floor).any():
        item = int(nonzero.argmax())
        raise InputError(
            f"The diagonal is not zero: {cell(item, item)} = {diagonal[item]:.10g}, but an item is "
            "at distance 0 from itself.",
            alike,
        )
    if low < -floor:
        place = first(values < -floor)
        fault = f"{cell(*place)} = {values[place]:.10g}, but a distance cannot be negative."
        raise InputError(fault, alike)
    return np.maximum(values, 0.0, out=values)


def _with_largest_diagonal(
    values: Floats, diagonal: Floats, names: pd.Index, floor: float
) -> Floats:
    np.fill_diagonal(values, -np.inf)
    closest = values.max(axis=1)
    if (beaten := (diagonal < closest) & ~agree(diagonal, closest, floor)).any():
        item = int(beaten.argmax())
        a, b = names[item], names[int(values[item].argmax())]
        raise InputError(
            f"s({a}, {a}) = {diagonal[item]:.10g} is less than s({a}, {b}) = {closest[item]:.10g}, "
            "but nothing is more like an item than itself. Correct or blank the diagonal.",
            [("They are distances", {"kind": "distances"})]
            * (not (np.abs(diagonal) > floor).any()),
        )
    np.fill_diagonal(values, np.where(np.isnan(diagonal), max(1.0, closest.max()), diagonal))
    return values
