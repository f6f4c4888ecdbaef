"""From a square of numbers and blanks to a whole, symmetric matrix, or to what is wrong with it."""

from typing import Any

import numpy as np

from dendrostep.arrays import Bools, Floats, strips
from dendrostep.data import HUGE, TINY
from dendrostep.errors import InputError
from dendrostep.wording import quoted

TILE = 256


def noise_floor(values: Floats, dtype: Any = float) -> float:
    """The size below which a cell is rounding, such as `1 - np.corrcoef(x)` leaves."""
    step = len(values) // 50 + 1
    sizes = np.abs(values[::step, ::step])
    if not len(sizes := sizes[np.isfinite(sizes) & (sizes > 0)]):
        return 0.0
    epsilon = float(np.finfo(np.float32 if dtype == np.float32 else float).eps)
    typical = float(np.quantile(sizes, 0.5, method="lower"))
    return max(typical * 1e-7, 8 * epsilon * (epsilon / 4 <= sizes.max() <= 2.1))


def agree(a: Any, b: Any, floor: float) -> Bools:
    return np.isclose(a, b, rtol=1e-6, atol=floor, equal_nan=True)


def _lower_use(values: Floats) -> int:
    """2 if the lower triangle holds data, 1 if only zeros, and 0 if only zeros and some blanks."""
    if np.abs(values[-1, :-1]).max(initial=0) > 0:
        return 2
    cells = np.tril(values, -1)
    return 2 if (np.abs(cells) > 0).any() else int(not np.isnan(cells).any())


def _uneven_tiles(values: Floats) -> list[tuple[slice, slice]]:
    """Those that differ from their mirror image. A tile at a time stays in the cache."""
    sides = strips(len(values), 1, TILE)
    tiles = [(rows, columns) for n, rows in enumerate(sides) for columns in sides[n:]]
    return [tile for tile in tiles if not np.array_equal(values[tile], values.T[tile])]


def looks_like_matrix(values: Floats) -> bool:
    """Whether this is 3 x 3 or more, and symmetric or triangular about a constant diagonal.

    A slip does not hide it, nor do small differences if the diagonal stands out.
    """
    if not values.shape[0] == values.shape[1] >= 3:
        return False
    values = values[:128, :128]
    floor = noise_floor(values, np.float32 if np.abs(values[0]).max() > 1e-3 else float)
    diagonal, above = values.diagonal(), np.triu_indices(len(values), 1)
    upper, lower, usual = values[above], values.T[above], np.sort(diagonal)[len(values) // 2]
    if (values == usual).all() or np.isnan(values).all():
        return False
    is_symmetric = bool(agree(upper, lower, floor).all())
    if slips := (~agree(diagonal, usual, floor)).sum():
        is_varied = len(np.unique(upper)) > 3
        return is_symmetric and bool(is_varied or ((slips, usual) == (1, 0) and upper.all()))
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
    for tile in _uneven_tiles(values):
        for place in np.argwhere(~agree(values[tile], values.T[tile], floor))[:1]:
            a, b = place + [tile[0].start, tile[1].start]
            sides = {"upper": f"{values[a, b]:.10g}", "lower": f"{values[b, a]:.10g}"}
            ways = [(f"Use the {side} ({sides[side]})", {"symmetrise": side}) for side in sides]
            return InputError(
                f"{letter}({names[a]}, {names[b]}) = {sides['upper']} but {letter}({names[b]}, "
                f"{names[a]}) = {sides['lower']}, and a matrix must be the same both ways.",
                [("Average the two triangles", {"symmetrise": "mean"}), *ways],
            )
    return None


def complete(values: Floats, names: Any, letter: str, floor: float, bad: Any, use: Any) -> Floats:
    """Check `values` and fill it in, in place. NaN is a blank, and infinity is the cell `bad`.

    `letter` is d for distances or s for similarities, and `use` is the option `symmetrise`.
    """

    def refuse(faults: Bools, fault: str, advice: Any = ()) -> None:
        if faults.any():
            a, b = np.unravel_index(faults.argmax(), faults.shape)
            held = f"{values[a, b]:.10g}" if bad is None else quoted(bad)
            raise InputError(f"{letter}({names[a]}, {names[b]}) {fault.format(held)}", advice)

    refuse(np.isinf(values), "is {}, which is not a finite number. Correct it.")
    diagonal = values.diagonal().copy()
    np.fill_diagonal(values, 0.0)
    if uneven := _mirror(values, use):  # a blank equals nothing, so any lie in these
        refuse(np.isnan(values), "is blank. Every pair needs a number: fill it in.")
        if not use and (slip := slip_in(values, names, letter, floor)):
            raise slip
    for tile in uneven:
        values[tile] = values.T[tile] = values[tile] / 2 + values.T[tile] / 2
    low, high = float(values.min()), float(values.max())
    if (size := max(high, -low)) > HUGE or 0 < size < TINY:
        raise InputError(f"The numbers reach {size:.3g}, which cannot be squared. Change the unit.")
    if letter == "s":
        return _with_largest_diagonal(values, diagonal, names, floor)
    is_top = not (diagonal < high - floor).any()
    alike = [("They are similarities", {"kind": "similarities"})] * is_top
    for item in np.flatnonzero(np.abs(diagonal) > floor)[:1]:
        cell = f"d({names[item]}, {names[item]}) = {diagonal[item]:.10g}"
        raise InputError(f"The diagonal is not zero, as it is for distances: {cell}.", alike)
    if low < 0:
        refuse(values < -floor, "= {}, but a distance cannot be negative.", alike)
    return np.maximum(values, 0.0, out=values) if low < 0 else values


def _mirror(values: Floats, use: Any) -> list[tuple[slice, slice]]:
    """Fill a triangle that is unused, or unwanted, from the other. Return what is still uneven."""
    lower, upper = _lower_use(values), _lower_use(values.T)
    if lower != upper or use in ("lower", "upper"):
        source = values if (lower > upper if lower != upper else use == "lower") else values.T
        np.copyto(source.T, source, where=np.tri(len(values), dtype=bool))
    return _uneven_tiles(values)


def _with_largest_diagonal(values: Floats, diagonal: Floats, names: Any, floor: float) -> Floats:
    np.fill_diagonal(values, -np.inf)
    closest = values.max(axis=1)
    for item in np.flatnonzero((diagonal < closest) & ~agree(diagonal, closest, floor))[:1]:
        a, b, is_zero = names[item], names[values[item].argmax()], not (abs(diagonal) > floor).any()
        raise InputError(
            f"s({a}, {a}) = {diagonal[item]:.10g} is less than s({a}, {b}) = {closest[item]:.10g}, "
            "but nothing is more like an item than itself. Correct or blank the diagonal.",
            [("They are distances", {"kind": "distances"})] * is_zero,
        )
    np.fill_diagonal(values, np.where(np.isnan(diagonal), max(1.0, closest.max()), diagonal))
    return values
