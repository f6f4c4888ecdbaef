"""What is wrong with a step or an entry, in words."""

from collections.abc import Iterable, Sequence
from math import isclose
from typing import NamedTuple

from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.rounding import Margin, is_rounding_of
from dendrostep.grading.rules.replay import Pair, Turn

TOO_ROUND = "rounded too far"


class Diagnosis(NamedTuple):
    """What is wrong with one entry: the mistake's name, and words for the student."""

    mistake: str
    message: str


Cause = tuple[float, Diagnosis]
"""A value, and the mistake that gives it."""


def first_of(fitting: Sequence[Diagnosis]) -> Diagnosis:
    """The first of several explanations that fit equally well, with the others' names."""
    name, message = fitting[0]
    others = "; ".join(dict.fromkeys(one.mistake for one in fitting if one.mistake != name))
    return Diagnosis(
        name, f"{message} (Other mistakes give this too: {others}.)" if others else message
    )


def best_fit(written: float, causes: Iterable[Cause], margin: Margin) -> Diagnosis | None:
    """The nearest cause, and any that rounds to `written` too."""
    near = [cause for cause in causes if margin.accepts(written, cause[0])]
    near.sort(key=lambda cause: round(abs(written - cause[0]) / margin.around(0), 6))
    fitting = [why for v, why in near if isclose(v, near[0][0]) or is_rounding_of(written, v)]
    return first_of(fitting) if fitting else None


def about_step(notation: ClusterNotation, pair: Pair, turn: Turn, written: float | None) -> str:
    """The figures that show the `written` height to be wrong or, without one, the pair."""
    tree, both = notation.tree, notation.both
    whole, widest = (notation.write(a | b) for a, b in (pair, turn.own_pair))
    if written is not None:
        figures = "{}, not {}.".format(*_told_apart(turn.height, written))
        if tree.is_divisive:
            return f"the split is right, but the diameter of {whole} is {figures}"
        return f"{both(pair)} are the right pair, but they merge at {figures}"
    theirs, best = _told_apart(turn.height, turn.own_height)
    if not tree.is_divisive:
        closer = "more similar" if tree.data.is_similarity else "closer"
        return f"{both(pair)} are at {theirs}, but {both(turn.own_pair)} are {closer}, at {best}."
    if whole != widest:
        return f"the widest splits first: {widest} (diameter {best}), not {whole} ({theirs})."
    return f"{whole} splits into {both(turn.own_pair)}, not {both(pair)}."


def _told_apart(value: float, unlike: float) -> tuple[str, str]:
    """Four digits, or as many more as it takes to tell two values apart."""
    digits = max(4, len(f"{max(abs(value), abs(unlike)):.0f}"))
    while digits < 12 and f"{value:.{digits}g}" == f"{unlike:.{digits}g}":
        digits += 1
    return f"{value:.{digits}g}", f"{unlike:.{digits}g}"
