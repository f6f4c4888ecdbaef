"""Try a student's function on inputs that they have not seen."""

import traceback
from collections.abc import Iterator
from copy import deepcopy
from dis import get_instructions
from inspect import signature
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats
from dendrostep.course.answers import Mistakes
from dendrostep.course.exercise import NotAttempted, Wrong, quote
from dendrostep.reading import distances
from dendrostep.tree import cluster

CARET = " (In Python, `^` is not a power. Write `x ** 2` for a square.)"


def rounds(count: int = 8) -> Iterator[tuple[int, np.random.Generator]]:
    """A size that grows from 3, so that a failure is shown on a small input, and a generator.

    The seed is fixed: the same code must get the same mark each time.
    """
    generator = np.random.default_rng(1973)
    for size in range(3, 3 + count):
        yield size, generator


def square(*cells: float) -> Floats:
    """The symmetric matrix with these cells above its diagonal, row by row."""
    matrix = np.zeros((int((2 * len(cells)) ** 0.5) + 1,) * 2)
    matrix[np.triu_indices(len(matrix), 1)] = cells
    return matrix + matrix.T


def random_matrix(size: int, generator: np.random.Generator) -> Floats:
    """Distances that are short to print, with no tie under single, complete or average linkage."""
    while True:
        cells = generator.choice(np.arange(1.0, size**3), size * (size - 1) // 2, replace=False)
        matrix = square(*cells)
        tree = cluster(distances(matrix), "average")
        if not any(tree.step(number).ties for number in range(size - 1)):
            return matrix


class Trial:
    """One call of a student's function, on copies of the arguments."""

    def __init__(self, function: Any, *arguments: Any) -> None:
        if not callable(function):
            raise Wrong(
                "Give the check the function itself, with no brackets after its name. "
                f"It got {quote(function)}."
            )
        self._arguments = arguments
        self._advice = CARET if _uses_caret(getattr(function, "__code__", None)) else ""
        self.arguments_after = deepcopy(arguments)
        try:
            signature(function).bind(*arguments)
        except TypeError:
            raise Wrong(
                f"The check passes {len(arguments)} argument(s), which your function does not "
                "take. Keep its `def` line as it was given."
            ) from None
        try:
            self.result = function(*self.arguments_after)
        except NotImplementedError as error:
            stub = traceback.extract_tb(error.__traceback__)[-1].name
            raise NotAttempted(
                f"In `{stub}`, replace `raise NotImplementedError` with your code, and run that "
                "cell again."
            ) from None
        except Wrong:
            raise
        except (Exception, SystemExit) as error:
            stopped = f"{self._given} your code stopped {_describe(error, function)}"
            raise Wrong(stopped + self._advice) from None
        if self.result is None:
            raise Wrong("Your function returned `None`. Does every path end in a `return`?")

    @property
    def _given(self) -> str:
        return f"Given {', '.join(map(_describe_argument, self._arguments))},"

    def wrong(self, why: str) -> Wrong:
        return Wrong(
            f"{self._given} your function returned {quote(self.result)}. {why}{self._advice}"
        )

    def expect(self, right: Any, mistakes: Mistakes = (), otherwise: str = "") -> None:
        """Raise Wrong unless the result is `right`, with the reason if it is a known mistake."""
        if not _same_numbers(self.result, right):
            if any(_same_numbers(self.result, np.round(right, digits)) for digits in range(1, 7)):
                otherwise = "Do not round inside the function."
            reasons = (why for value, why in mistakes if _same_numbers(self.result, value))
            raise self.wrong(f"It should be {quote(right)}. {next(reasons, otherwise)}".strip())


def _same_numbers(result: Any, right: Any) -> bool:
    try:
        numbers = np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        return False
    same_shape = numbers.squeeze().shape == np.squeeze(right).shape
    return same_shape and np.allclose(numbers.squeeze(), right, rtol=1e-6, atol=1e-9)


def _uses_caret(code: Any) -> bool:
    """On whole numbers `^` raises no error: it quietly gives something other than a power."""
    return isinstance(code, CodeType) and any(
        step.argrepr in ("^", "^=") or _uses_caret(step.argval) for step in get_instructions(code)
    )


def _describe_argument(argument: Any) -> str:
    if isinstance(argument, pd.DataFrame):
        return f"a table of {len(argument)} rows with the columns {quote(list(argument))}"
    return f"`{argument.__name__}`" if callable(argument) else quote(argument)


def _describe(error: BaseException, function: Any) -> str:
    """The error, with the last line of the student's own cell that it passed through."""
    cell = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename == cell and frame.line]
    where = f"at `{lines[-1]}` " if lines else ""
    return f"{where}with {type(error).__name__}: {error}"
