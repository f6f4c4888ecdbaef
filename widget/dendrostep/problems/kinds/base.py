"""What all kinds of problem have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.data import Data, Points
from dendrostep.engine import method_phrase
from dendrostep.errors import InputError
from dendrostep.grading.halving import halve
from dendrostep.grading.result import Grade
from dendrostep.grading.rules.replay import Solution
from dendrostep.problems.kinds.blanks import AnswerForm, ChoiceBlank, NumberBlank
from dendrostep.problems.pages.blocks import Beside, Block, Figure, Flow, Page, Paragraph, Table
from dendrostep.problems.pages.web import html_for_cell
from dendrostep.tree import Tree, cluster

ACROSS = "from a member of one to a member of the other"
HEIGHTS = {
    "single": f"the smallest distance {ACROSS}",
    "complete": f"the largest distance {ACROSS}",
    "average": f"the mean distance {ACROSS}",
    "ward": "√(2 × the increase in the sum of squares), which for two single points is their "
    "Euclidean distance",
    "divisive": "the diameter of the cluster that was split",
}
SIMILARITY_HEIGHTS = {
    "single": f"the largest similarity {ACROSS}",
    "complete": f"the smallest similarity {ACROSS}",
    "average": f"the mean similarity {ACROSS}",
    "divisive": "the lowest similarity within the cluster that was split",
}
Given = tuple[Data, tuple[str, ...], str, Sequence[Solution]]
"""The data, the methods, the kind, and each method's steps."""


class Problem(ABC):
    """Data and a task to do by hand. It shows as its statement, and does not keep its seed.

    Attributes
    ----------
    data : data object
        What is to be clustered. `cluster`, `Stepper` and `grade` take the problem itself too.
    methods : tuple of str
        The methods that the task calls for. `method` is the first, and for most kinds the only one.
    kind : str
        One of the kinds that `problem` lists.
    halved : bool
        Whether the heights asked for are half the distances.
    task : str
        What the student is asked, in words.
    """

    task: str
    notation: str
    """How to write the answer, with an example. Each handout prints it."""
    conclusion = ""
    """The answer as a sentence, if it is something other than the trees themselves."""

    def __init__(self, given: Given, halved: bool = False) -> None:
        self.data, self.methods, self.kind, self._solutions = given
        self.method, self.halved = self.methods[0], halved

    @property
    @abstractmethod
    def solution(self) -> Any:
        """The one right answer, in the form that `grade` takes."""

    @abstractmethod
    def grade(self, answer: Any) -> Grade:
        """The marks for an answer. `ds.grade(problem, answer)` is the same."""

    @property
    @abstractmethod
    def forms(self) -> Sequence[AnswerForm]:
        """The tables that the student fills in."""

    @abstractmethod
    def sole_blank(self) -> tuple[str, NumberBlank | ChoiceBlank]:
        """Any further prompt and one blank, for a platform whose questions cannot have several."""

    def with_halved_heights(self) -> "Problem":
        raise InputError(f"halved=True is for the steps of a tree, and not for {self.kind!r}.")

    @property
    def identity(self) -> str:
        """What must differ between two students' problems."""
        return self.table.to_csv()

    @cached_property
    def trees(self) -> tuple[Tree, ...]:
        """The right tree for each of `methods`."""
        return tuple(cluster(self.data, method) for method in self.methods)

    @cached_property
    def answer_trees(self) -> tuple[Tree, ...]:
        """The same trees, at the heights that the student is asked for."""
        return tuple(map(halve, self.trees)) if self.halved else self.trees

    @property
    def table(self) -> pd.DataFrame:
        """The coordinates, distances or similarities that the student is given."""
        data, labels = self.data, list(self.data.labels)
        if isinstance(data, Points):
            table = pd.DataFrame(data.coordinates, labels, list(data.columns), copy=True)
        else:
            table = data.table.set_axis(labels).set_axis(labels, axis=1)
        return table.astype(int) if (table == table.round()).all(axis=None) else table

    @property
    def statement(self) -> str:
        """The task and its table, as plain text."""
        return f"{fill(self.task, 80)}\n\n{self.table.to_string()}"

    @property
    def printed_table(self) -> Table:
        given = self.table
        decimals = next(d for d in count() if np.allclose(given.round(d), given, 1e-9, 0))
        cells = given.map(lambda value: f"{value:.{decimals}f}")
        return Table.of(["", *given.columns], cells.iterrows())

    @property
    def figures(self) -> list[Figure]:
        """Any that the student is given."""
        return []

    def blocks(self) -> list[Block]:
        """The statement, for a page."""
        given, figures = Beside(self.printed_table, [Paragraph(self.task)]), self.figures
        return [given, Flow(figures)] if figures else [given]

    def __repr__(self) -> str:
        return self.statement

    def _repr_html_(self) -> str:
        blocks = [*self.blocks(), Paragraph(self.notation, "note")]
        return html_for_cell([Page("Problem", "", [("", blocks)])])

    @property
    def _given(self) -> str:
        n = len(self.data)
        if isinstance(self.data, Points):
            measure = "" if self.methods == ("ward",) else " Use Euclidean distance."
            return f"The table gives the coordinates of {n} items.{measure}"
        if self.data.is_similarity:
            return f"The table gives the similarities between {n} items: larger means closer."
        return f"The table gives the distances between {n} items."


def method_in_task(method: str) -> str:
    special = {"ward": "Ward's method", "divisive": "divisive clustering (DIANA)"}
    return special.get(method, method_phrase(method))
