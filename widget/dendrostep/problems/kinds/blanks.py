"""What a student fills in. Paper leaves each blank empty; a learning platform marks it."""

from collections.abc import Sequence
from typing import NamedTuple

from dendrostep.problems.pages.blocks import PrintedTable, plain_row


class NumberBlank(NamedTuple):
    value: float
    margin: float
    mistakes: Sequence[tuple[float, str]] = ()
    """What known mistakes give, each with its advice. None of them is within the margin."""


class ClusterBlank(NamedTuple):
    letters: str


class ChoiceBlank(NamedTuple):
    options: Sequence[tuple[str, str]]
    """Each with the feedback for choosing it."""
    right: int


Blank = NumberBlank | ClusterBlank | ChoiceBlank


class AnswerForm(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Blank]]]
    caption: str = ""

    def on_paper(self) -> PrintedTable:
        rows = [plain_row(heading, [""] * len(blanks)) for heading, blanks in self.rows]
        return PrintedTable(self.columns, rows, "blank", self.caption)


class SoleBlank(NamedTuple):
    """A whole problem as one blank, for a platform whose questions cannot have several."""

    prompt: str
    blank: NumberBlank | ChoiceBlank
