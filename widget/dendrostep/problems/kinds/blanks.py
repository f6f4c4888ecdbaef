"""What a student fills in. Paper leaves each blank empty; a learning platform marks it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from dendrostep.grading import Diagnosis, Margin, best_fit
from dendrostep.problems.pages.blocks import PrintedTable, plain_row


class NumberBlank(NamedTuple):
    right: Sequence[tuple[float, float]]
    """A value and its margin. Ties may allow several."""
    mistakes: Sequence[tuple[float, float, str]] = ()
    """What known mistakes give, each with its margin and its advice."""

    @classmethod
    def of(
        cls, right: Sequence[float], margin: Margin, causes: Sequence[tuple[float, Diagnosis]]
    ) -> Self:
        """A wrong number gets the advice for the nearest mistake, since no two margins overlap."""
        missing = (v for v, _ in causes if not any(margin.accepts(v, one) for one in right))
        wrong, mistakes = {round(value, margin.decimals) for value in missing}, []
        for value in sorted(wrong):
            within = min([margin.around(value), *(abs(value - v) / 2 for v in wrong - {value})])
            if why := best_fit(value, causes, margin):
                mistakes.append((value, within, why.message))
        return cls([(value, margin.around(value)) for value in right], mistakes)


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


def on_paper(forms: Sequence[AnswerForm]) -> PrintedTable:
    """One empty table. Two trees stand side by side, each with its clusters in one column."""
    columns = list(forms[0].columns)
    if len(forms) > 1:
        columns[1:] = (name for form in forms for name in (form.caption, form.columns[-1]))
    rows = [plain_row(heading, [""] * (len(columns) - 1)) for heading, _ in forms[0].rows]
    return PrintedTable(columns, rows, "blank")


class SoleBlank(NamedTuple):
    """A whole problem as one blank, for a platform whose questions cannot have several."""

    prompt: str
    blank: NumberBlank | ChoiceBlank
