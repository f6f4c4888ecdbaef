"""What a student fills in. Paper leaves each blank empty; a learning platform marks it."""

from collections.abc import Sequence
from typing import NamedTuple

from dendrostep.grading.diagnosis import Cause, best_fit
from dendrostep.grading.rounding import Margin
from dendrostep.problems.pages.blocks import Table


class NumberBlank(NamedTuple):
    right: Sequence[tuple[float, float]]
    """A value and its margin. Ties may allow several."""
    mistakes: Sequence[tuple[float, float, str]] = ()
    """What known mistakes give, each with its margin and its advice."""


class PairBlank(NamedTuple):
    """Two clusters, which on paper have a column each. Ties may allow several pairs."""

    right: Sequence[tuple[str, str]]


class ChoiceBlank(NamedTuple):
    options: Sequence[tuple[str, str]]
    """Each with the feedback for choosing it."""
    right: int


Blank = NumberBlank | PairBlank | ChoiceBlank


class AnswerForm(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Blank]]]
    caption: str = ""


def number_blank(right: Sequence[float], margin: Margin, causes: Sequence[Cause]) -> NumberBlank:
    """A wrong number gets the advice for the nearest mistake, since no two margins overlap."""
    missing = (v for v, _ in causes if not any(margin.accepts(v, one) for one in right))
    wrong, mistakes = {round(value, margin.decimals) for value in missing}, []
    for value in sorted(wrong):
        within = min([margin.around(value), *(abs(value - v) / 2 for v in wrong - {value})])
        if why := best_fit(value, causes, margin):
            mistakes.append((value, within, why.message))
    return NumberBlank([(value, margin.around(value)) for value in right], mistakes)


def on_paper(forms: Sequence[AnswerForm]) -> Table:
    """One empty table. Two trees stand side by side, each with its clusters in one column."""
    columns = list(forms[0].columns)
    if len(forms) > 1:
        columns[1:] = (name for form in forms for name in (form.caption, form.columns[-1]))
    rows = ((heading, [""] * (len(columns) - 1)) for heading, _ in forms[0].rows)
    return Table.of(columns, rows, style="blank")
