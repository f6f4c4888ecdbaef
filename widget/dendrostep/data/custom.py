"""Distances by a user's function of two items. It may be slow, so each pair is measured once."""

from collections.abc import Callable
from math import nan
from typing import Any

import numpy as np

from dendrostep.arrays import Floats, read_only
from dendrostep.data.metrics import HUGE
from dendrostep.data.square import mirrored
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.progress import advance, progress
from dendrostep.wording import quoted

Distance = Callable[[Any, Any], Any]
ROUNDING = 1e-9
"""How far below zero a distance such as 1 - r may come out."""


def matrix_by(function: Distance, items: Any, names: Any) -> Floats:
    """The read-only square matrix. As in SciPy, the earlier item of each pair comes first."""
    items, names, n = list(items), list(names), len(items)
    require_memory(8 * n * n, f"The distance matrix of {n:,} items", "Use a sample of them.")
    matrix = np.zeros((n, n))
    with progress("Measuring", n * (n - 1) // 2):
        for i in range(n - 1):
            matrix[i, i + 1 :] = [
                _distance(function, items[i], items[j], names[i], names[j]) for j in range(i + 1, n)
            ]
            advance(n - 1 - i)
    if n > 1 and matrix[0, 1:].min() < _number(function(items[0], items[0])) >= matrix[0].max():
        raise InputError(
            f"The metric's function puts {quoted(names[0])} farther from itself than from the "
            "others. It must return a distance, which is small for items that are alike."
        )
    return read_only(mirrored(matrix))


def block_by(function: Distance, here: Floats, there: Floats) -> Floats:
    """For rows that came later than the matrix, such as those to be assigned to clusters."""
    return np.array([[_distance(function, a, b, a, b) for b in there] for a in here])


def _number(result: Any) -> float:
    try:
        return float(result)
    except (TypeError, ValueError, OverflowError):
        return nan


def _distance(function: Distance, one: Any, other: Any, name: Any, other_name: Any) -> float:
    value = _number(result := function(one, other))
    if not -ROUNDING < value <= HUGE:
        raise InputError(
            f"The metric's function gave {quoted(result)} for {quoted(name)} and "
            f"{quoted(other_name)}. It must return one finite number, from 0 to {HUGE:g}."
        )
    return max(value, 0.0)
