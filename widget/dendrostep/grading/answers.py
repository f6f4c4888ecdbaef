"""From whatever a student handed in to pairs of clusters and heights."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from dendrostep.errors import InputError
from dendrostep.grading.notation import Notation, quote
from dendrostep.grading.replay import Group, Pair
from dendrostep.grading.sentences import HEIGHT, readings, split_steps

FORM = "Write each step as two clusters and a height, such as (['X', 'Y'], 'Z', 5.5)."


class Answer(NamedTuple):
    """The steps that could be read, up to the first that could not."""

    pairs: list[Pair]
    heights: list[Decimal]
    trouble: str | None
    """What is wrong with the step after those."""


def read_answer(given: Any, notation: Notation, top_down: bool) -> Answer:
    try:
        steps = notation.tell_apart(_steps(given, notation))
    except InputError as error:
        return Answer([], [], str(error))
    read: list[tuple[Pair, Decimal] | str] = []
    made: list[Group] = []
    # "Book (+3)" gets its meaning from the smaller clusters, so read from the bottom up.
    numbered = list(enumerate(steps, 1))
    for place, step in reversed(numbered) if top_down else numbered:
        try:
            if isinstance(step, str):
                (a, b), height = _read_line(step, place, top_down, notation, made)
            else:
                (a, b), height = _read_parts(_unnumbered(step, place), notation)
            read.append(((a, b), height))
            made.append(a | b)
            notation.learn(a | b)
        except InputError as error:
            read.append(str(error))
        except (TypeError, ValueError, RecursionError):
            read.append(f"this is not a step. {FORM}")
    answer = Answer([], [], None)
    for result in reversed(read) if top_down else read:
        if isinstance(result, str):
            return answer._replace(trouble=result)
        answer.pairs.append(result[0])
        answer.heights.append(result[1])
    return answer


def read_height(given: Any) -> Decimal:
    """A number, in the fewest digits that hold it. Text may be "5,5", "28/3" or "√13"."""
    value = math.nan
    with suppress(ArithmeticError):
        if isinstance(given, Real | Decimal) and not isinstance(given, bool):
            value = float(given)
        elif isinstance(given, str) and (found := HEIGHT.fullmatch(given.strip())):
            parts = {
                name: (part or "").replace(",", ".") for name, part in found.groupdict().items()
            }
            top = float(parts["square"]) ** 0.5 if parts["square"] else float(parts["top"])
            value = (-top if parts["minus"] else top) / float(parts["bottom"] or 1)
    if not (value == 0 or 1e-300 < abs(value) < 1e300):
        raise InputError(f"the height {quote(given)} is not a number.")
    return Decimal(f"{value:.12g}").normalize()


def _is_blank(thing: Any) -> bool:
    """What an untouched template or an empty spreadsheet cell holds."""
    if isinstance(thing, str):
        return not thing.strip(" .…")
    is_nan = isinstance(thing, float) and math.isnan(thing)
    return is_nan or any(thing is blank for blank in (None, ..., pd.NA))


def _steps(given: Any, notation: Notation) -> list[Any]:
    if isinstance(given, str):
        given = split_steps(given, notation.has_digits)
    if isinstance(given, pd.DataFrame):
        given = given.to_numpy(object).tolist()
    if _is_blank(given):
        return []
    is_ordered = isinstance(given, Iterable) and not isinstance(given, Mapping | set | frozenset)
    if not is_ordered or getattr(given, "ndim", 1) == 0:
        raise InputError(f"the answer must be a list of steps, not {quote(given)}. {FORM}")
    steps = list(given)
    if len(steps) == 3 and isinstance(steps[2], Real) and not _is_blank(steps[2]):
        steps = [steps]  # one step, without the outer brackets
    return [
        step
        for step in steps
        if not (all(map(_is_blank, step)) if isinstance(step, list | tuple) else _is_blank(step))
    ]


def _unnumbered(step: Any, place: int) -> Any:
    """A row of the handout's table starts with the step's number."""
    has_four = isinstance(step, list | tuple) and len(step) == 4
    return step[1:] if has_four and str(step[0]) in (f"{place}", f"{place}.0") else step


def _read_parts(step: Any, notation: Notation) -> tuple[Pair, Decimal]:
    parts = list(step) if isinstance(step, Iterable) else []
    if len(parts) != 3 or isinstance(step, Mapping | set | frozenset):
        raise InputError(f"{quote(step)} is not two clusters and a height. {FORM}")
    return (notation.read(parts[0]), notation.read(parts[1])), read_height(parts[2])


def _read_line(
    line: str, place: int, top_down: bool, notation: Notation, made: list[Group]
) -> tuple[Pair, Decimal]:
    """The first reading that names real items. Failing that, what is wrong with the first."""
    errors = []
    for parts in readings(line, place, top_down):
        try:
            if len(parts) == 3:
                return _read_parts(parts, notation)
            if pair := _halves(notation.read(parts[0]), made):
                return pair, read_height(parts[1])
        except InputError as error:
            errors += [error] * (len(parts) == 3)
    wrong_form = f"{quote(line)} is not two clusters and a height, such as 'XY, Z, 5.5'."
    raise errors[0] if errors else InputError(wrong_form)


def _halves(whole: Group, made: list[Group]) -> Pair | None:
    """The two clusters, of those made so far, that together are `whole`."""
    latest = {row: cluster for cluster in made for row in cluster}
    parts = sorted({latest.get(row, frozenset([row])) for row in whole}, key=min)
    return (parts[0], parts[1]) if len(parts) == 2 and parts[0] | parts[1] == whole else None
