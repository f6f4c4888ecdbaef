"""From whatever a student handed in to entries: the clusters and the height of each step."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from dendrostep.errors import InputError
from dendrostep.grading.answers.doubts import doubt_about, two_ways
from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.answers.sentences import HEIGHT, MEASURE, STUDENT_ID, readings, split_steps
from dendrostep.grading.rules.replay import Group
from dendrostep.wording import quoted

MOST_LINES = 1_000
FORM = "Write each step as two clusters and a height, such as (['X', 'Y'], 'Z', 5.5)."
NO_STEP = "is not two clusters and a height, such as 'XY, Z, 5.5'."


class Entry(NamedTuple):
    """One line or row of an answer."""

    sides: tuple[Group, ...] = ()
    """Two clusters, or one if a merge is given by all that it joins. None if it is unreadable."""
    height: float | None = None
    trouble: str = ""
    """Why the entry, or only its height, could not be read."""
    doubt: str = ""


Reading = tuple[list[Entry], str]
"""The steps, and any doubt about the answer as a whole."""


def read_entries(given: Any, notation: ClusterNotation) -> Reading:
    """A line that is no step, such as a header, a greeting or a name, is an aside."""
    try:
        steps = _listed_steps(given, notation)
    except InputError as error:
        return [Entry(trouble=str(error))], ""
    read: list[tuple[Any, Entry]] = []
    asides, readable = [], 0
    for step in steps:
        entry = _read_entry(step, len(read) + 1, notation)
        # Students often open with "A, B, C, D" or close with "ABCD", which is no merge.
        is_list = entry.height is None and [*map(len, entry.sides)] == [notation.steps + 1]
        is_last = readable == notation.steps - 1
        if (is_list and not is_last) or _is_aside(step, entry, notation, is_first=not read):
            asides.append(step)
            continue
        read.append((step, entry))
        readable += bool(entry.sides)
        if entry.sides and not notation.tree.is_divisive:
            notation.learn(frozenset().union(*entry.sides), readable)
    if readable >= notation.steps:  # the steps are all there, so any other text is an aside
        asides += [step for step, entry in read if isinstance(step, str) and not entry.sides]
        read = [(step, entry) for step, entry in read if entry.sides or not isinstance(step, str)]
    if asides and not read:
        return [Entry(trouble=f"{quoted(asides[0])} {NO_STEP}")], ""
    return [entry for _, entry in read], doubt_about("\n".join(map(str, asides)))


def _is_aside(step: Any, entry: Entry, notation: ClusterNotation, is_first: bool) -> bool:
    if not isinstance(step, str):
        return False
    is_header = is_first and re.search(rf"\b({MEASURE})\W*$", step[-40:], re.IGNORECASE)
    is_unrelated = not entry.sides and not notation.is_mentioned(step)
    return bool(is_unrelated or STUDENT_ID.search(step) or is_header)


def read_number(given: Any) -> float:
    """A number as it is typed. After any working, the last figure counts.

    >>> read_number("5,5"), read_number("7/2"), read_number("√9"), read_number("37/3 = 12.33")
    (5.5, 3.5, 3.0, 12.33)
    """
    value, is_text = math.nan, isinstance(given, str)
    with suppress(ArithmeticError):
        if isinstance(given, Real | Decimal) and not isinstance(given, bool):
            value = float(given)
        elif is_text and (found := HEIGHT.fullmatch(last_figure(given).replace(",", "."))):
            top = float(found["square"]) ** 0.5 if found["square"] else float(found["top"])
            value = (-top if found["minus"] else top) / float(found["bottom"] or 1)
    if not (value == 0 or 1e-100 < abs(value) < 1e100):
        raise InputError(f"{quoted(given)} is not a number, such as 5.5 or 28/3.")
    return value


def last_figure(working: str) -> str:
    return re.split("[=≈]", working)[-1].strip()


def is_unanswered(thing: Any) -> bool:
    """Whether this is what an untouched template or an empty spreadsheet cell holds."""
    return all(map(_is_empty_cell, thing if isinstance(thing, list | tuple) else [thing]))


def _is_empty_cell(thing: Any) -> bool:
    if isinstance(thing, str):
        return not thing.strip().strip(" .…")
    is_nan = isinstance(thing, float) and math.isnan(thing)
    return is_nan or any(thing is blank for blank in (None, ..., pd.NA))


def _listed_steps(given: Any, notation: ClusterNotation) -> list[Any]:
    if isinstance(given, str):
        given = split_steps(given, notation.has_names_with_digits(given))
    if isinstance(given, pd.DataFrame):
        given = given.to_numpy(object).tolist()
    if is_unanswered(given):
        return []
    is_ordered = isinstance(given, Iterable) and not isinstance(given, Mapping | set | frozenset)
    if not is_ordered or getattr(given, "ndim", 1) == 0:
        raise InputError(f"the answer must be a list of steps, not {quoted(given)}. {FORM}")
    steps = list(islice(given, MOST_LINES + 1))
    if len(steps) > MOST_LINES:
        raise InputError(f"the answer has more than {MOST_LINES:,} steps.")
    if len(steps) == 3 and isinstance(steps[2], Real) and not is_unanswered(steps[2]):
        steps = [steps]  # one step, without the outer brackets
    steps = [_unnumbered(step, place) for place, step in enumerate(steps, 1)]
    return [step for step in steps if not is_unanswered(step)]


def _unnumbered(step: Any, place: int) -> Any:
    """A row of the handout's table starts with the step's number."""
    has_four = isinstance(step, list | tuple) and len(step) == 4
    return step[1:] if has_four and str(step[0]) in (f"{place}", f"{place}.0") else step


def _read_entry(step: Any, place: int, notation: ClusterNotation) -> Entry:
    try:
        if isinstance(step, str):
            return _read_sentence(step, place, notation)
        return _read_row(step, notation)
    except InputError as error:
        return Entry(trouble=str(error))
    except (TypeError, ValueError, RecursionError):
        return Entry(trouble=f"this is not a step. {FORM}")


def _read_row(step: Any, notation: ClusterNotation) -> Entry:
    parts = list(step) if isinstance(step, Iterable) else []
    is_ordered = not isinstance(step, Mapping | set | frozenset)
    if len(parts) < 2 or not is_ordered or (notation.tree.is_divisive and len(parts) > 3):
        raise InputError(f"{quoted(step)} is not two clusters and a height. {FORM}")
    *clusters, height = parts if len(parts) > 2 else [*parts, None]
    if any(map(is_unanswered, clusters)):
        raise InputError("one of the two clusters is empty.")
    sides = tuple(map(notation.read, clusters if len(clusters) == 2 else [clusters]))
    try:
        doubt = doubt_about(height, last_figure(height)) if isinstance(height, str) else ""
        return Entry(sides, None if is_unanswered(height) else read_number(height), "", doubt)
    except InputError as error:
        return Entry(sides, trouble=f"the height {error}")


def _read_sentence(line: str, place: int, notation: ClusterNotation) -> Entry:
    """The first reading that names real items. Failing that, what is wrong with the first."""
    errors, has_digits = [], notation.has_names_with_digits(line)
    numbering = str(place) if has_digits else r"\d+"
    for clusters, height in readings(line, numbering, notation.tree.is_divisive):
        try:
            sides = tuple(map(notation.read, clusters))
            # With nothing but letters to go by, "Hi" is not the cluster of H and I.
            is_merge = len(sides[0]) > 1 and (height or notation.is_mentioned(line))
            if len(sides) == 2 or is_merge:
                whole = notation.write(frozenset().union(*sides))
                doubt = doubt_about(line, place, *clusters, height, whole)
                if has_digits and line.count(", ") != 2:
                    doubt = two_ways(line)  # a number may be an item, a height or the step's
                return Entry(sides, read_number(height) if height else None, "", doubt)
        except InputError as error:
            errors += [error] if len(clusters) == 2 and height else []
    raise errors[0] if errors else InputError(f"{quoted(line)} {NO_STEP}")
