"""How many digits a value needs: to tell it from its rival, and for a sum to work out."""

from collections.abc import Callable
from math import floor, log10
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dendrostep.arrays import Floats
from dendrostep.wording import number

if TYPE_CHECKING:
    from dendrostep.tree.state import State

MOST_DIGITS = 11
"""Enough for any two values that are not tied."""

Formula = Callable[[Floats], Any]


def digits_apart(one: float, other: float) -> int:
    """The fewest significant digits from which on two values never read the same.

    >>> digits_apart(0.0812, 0.0849), digits_apart(0.149, 0.151)
    (2, 3)
    """
    for digits in range(MOST_DIGITS - 1, 0, -1):
        if number(one, digits) == number(other, digits):
            return digits + 1
    return 1


def digits_against(step: "State", values: ArrayLike) -> int:
    """The digits that tell the step's height from each of `values` that is not tied with it."""
    values = np.ravel(values)
    rivals = values[~step.are_tied(values)]
    if step.height is None or len(rivals) == 0:
        return 1
    return digits_apart(step.height, rivals[np.abs(rivals - step.height).argmin()].item())


def cell_texts(
    step: "State", values: ArrayLike, digits: int = 3, decimals: int | None = None
) -> NDArray[np.object_]:
    """Cells of a step's matrix as text, to so many significant digits, or else to `decimals`.

    All get more digits if the next pair's cell would otherwise look tied with another.
    """
    needed = digits_against(step, values)

    def text(value: float) -> str:
        wanted = digits if decimals is None else floor(log10(abs(value) or 1)) + 1 + decimals
        return number(value, max(wanted, needed))

    distinct, places = np.unique(values, return_inverse=True)
    return np.array([*map(text, distinct.tolist())], object)[places].reshape(np.shape(values))


def digits_for_terms(terms: ArrayLike, formula: Formula, value: float, digits: int = 0) -> int:
    """The digits at which `formula` of the printed terms gives `value`, as that is printed."""
    wanted = number(value, at_least=digits)
    for enough in range(max(digits, 3), MOST_DIGITS + 1):
        printed = np.array([number(term, at_least=enough) for term in np.ravel(terms)], float)
        with np.errstate(all="ignore"):
            result = float(formula(printed.reshape(np.shape(terms))))
        if np.isfinite(result) and number(result, at_least=digits) == wanted:
            return enough
    return digits  # the value is rounding noise, or lies just where its last digit changes


def term_texts(terms: ArrayLike, formula: Formula, value: float, digits: int = 0) -> list[str]:
    """The terms of a sum, printed so that a reader with a calculator gets the printed result.

    >>> term_texts([10 / 3], lambda terms: 6 * terms[0], 20)
    ['3.3333']
    """
    enough = digits_for_terms(terms, formula, value, digits)
    return [number(term, at_least=enough) for term in np.ravel(terms)]


def sum_text(terms: list[str]) -> str:
    return " + ".join(terms).replace("+ -", "− ")


def bracketed(term: str) -> str:
    """A term that follows an operator or is squared: a negative one needs brackets."""
    return f"({term})" if term.startswith("-") else term
