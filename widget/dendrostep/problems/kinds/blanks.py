"""What a student fills in. Paper leaves each blank empty; a learning platform marks it."""

from collections.abc import Sequence
from typing import NamedTuple

from dendrostep.problems.pages.blocks import PrintedTable, plain_row


class NumberBlank(NamedTuple):
    value: float
    margin: float
    mistakes: Sequence[tuple[float, str]] = ()
    """What known mistakes give, each with its advice. None of them is within the margin."""


class PairBlank(NamedTuple):
    """Two clusters, each as its letters. On paper they have a column each."""

    one: str
    other: str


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
