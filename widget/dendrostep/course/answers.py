"""The kinds of answer that exercises ask for. Each `expect_` function raises Wrong or returns."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.course.exercise import BLANK, NotAttempted, Unfinished, Wrong, quote
from dendrostep.data import Data
from dendrostep.grading import grade
from dendrostep.wording import sentence_list

Mistakes = Iterable[tuple[Any, str]]
"""Results that known slips lead to, each with what to tell the student."""

TWO_DECIMALS = 0.0051
"""Room for an answer that was rounded to two decimals."""
ROUNDED_WORKING = 0.011
"""The same, where the working has steps that are likely to be rounded too."""


def as_number(answer: Any) -> float:
    try:
        return float(np.asarray(answer).item())
    except (TypeError, ValueError):
        raise Wrong(
            f"One number is needed here, such as `4` or `2.75`, not {quote(answer)}."
        ) from None


def expect_number(
    answer: Any, right: float, otherwise: str, mistakes: Mistakes = (), within: float = TWO_DECIMALS
) -> None:
    if answer is ...:
        return
    given = as_number(answer)
    if _stands_for(given, right, within):
        return
    for value, why in mistakes:
        if _stands_for(given, value, within):
            raise Wrong(why)
    if abs(given - right) <= 10 * within and not given.is_integer():
        raise Wrong(f"{quote(given)} is close. Keep more decimals, and round only at the end.")
    raise Wrong(f"It is not {quote(given)}. {otherwise}")


def _stands_for(given: float, value: float, within: float) -> bool:
    """Near enough, or cut short after two decimals, as 0.66 for two thirds."""
    return abs(given - value) <= within or given == np.trunc(value * 100) / 100


def as_fields(answer: Any, *keys: str) -> list[Any]:
    """The values of a dictionary or Series that has to have these keys, however they are cased."""
    items = list(answer.items()) if isinstance(answer, Mapping | pd.Series) else []
    if sorted(_bare(key) for key, _ in items) != sorted(map(_bare, keys)):
        form = ", ".join(f'"{key}": ...' for key in keys)
        raise Wrong(f"Keep the form `{{{form}}}`, and replace only the dots.")
    values = {_bare(key): value for key, value in items}
    return [values[_bare(key)] for key in keys]


def _bare(key: Any) -> str:
    return re.sub(r"[\s_]", "", str(key)).lower()


def named_items(answer: Any, labels: Iterable[Any]) -> frozenset[str]:
    """Some of `labels`, given as a list, or as text such as "AB" or "Book, Tablet"."""
    known = {str(label).lower(): str(label) for label in labels}
    parts = answer if isinstance(answer, Iterable) and not isinstance(answer, str) else [answer]
    text = re.sub(r"\band\b", " ", " ".join(str(part) for part in parts if part is not ...))
    are_letters = all(len(label) == 1 for label in known)
    names = re.findall(r"\w" if are_letters else r"\w+", text)
    if unknown := [name for name in names if name.lower() not in known]:
        raise Wrong(f"{quote(unknown[0])} is not one of the items: {listed(known.values())}.")
    return frozenset(known[name.lower()] for name in names)


def listed(labels: Iterable[Any]) -> str:
    """In order, as in a sentence: A, B and C."""
    return sentence_list(sorted(map(str, labels)))


def expect_merges(answer: Any, data: Data, method: str, form: Any = None, **options: Any) -> None:
    """A tree worked by hand. The grader finds the first wrong step and names the slip.

    `form` is the table as the student got it, if some of it was filled in for them. `options` go
    to `grade`.
    """
    if isinstance(answer, list) and repr(answer) == repr(form):
        raise NotAttempted(BLANK)
    result = grade(data, method, answer, **options)
    if result.mistake == "not attempted":
        raise Wrong("There is no step here. Write each as `(one cluster, the other, height)`.")
    if not result.correct:
        message = result.message.removeprefix("Right so far: ")  # the verdict's title says that
        raise (Unfinished if result.is_right_so_far else Wrong)(message)
