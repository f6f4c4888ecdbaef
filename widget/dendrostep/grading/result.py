"""The marks for one answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

import pandas as pd

from dendrostep.html import tag
from dendrostep.wording import capitalised

RIGHT, FOLLOWS, MISSING = "right", "follows through", "missing"
NO_HEIGHT, NOT_ATTEMPTED = "no height", "not attempted"
FAULTS_OF_FORM = ("unreadable", NO_HEIGHT, "not a cluster", "too many steps")


class StepMark(NamedTuple):
    """The verdict on one step, or on one part of a shorter question."""

    answer: str
    height: float | None
    right_height: float | None
    """The true height of the clusters that the student named."""
    score: float
    verdict: str
    message: str = ""

    @property
    def is_fault(self) -> bool:
        return self.verdict not in (RIGHT, FOLLOWS)


@dataclass(frozen=True, repr=False)
class Grade:
    """What `grade` returns. It is true if the answer is correct, and shows as its message.

    Attributes
    ----------
    correct : bool
        Whether the answer is wholly right.
    mistake : str or None
        The name of the first thing that is wrong. None only if the answer is correct.
    message : str
        What is wrong there, and why.
    step : int or None
        The first step that is wrong or missing, counted from 1.
    score : float
        The follow-through mark, from 0 to 1.
    """

    correct: bool
    mistake: str | None
    message: str
    step: int | None
    score: float
    _marks: tuple[StepMark, ...] = ()

    @classmethod
    def of(cls, marks: Sequence[StepMark], steps: int | None = None, noun: str = "Step") -> "Grade":
        """Out of `steps` marks. Each mark's message goes on from "Step 3: ", if there is a noun."""
        faults = [(at, mark) for at, mark in enumerate(marks, 1) if mark.is_fault]
        if not faults:
            return cls(True, None, "Correct.", None, 1.0, tuple(marks))
        (step, first), steps = faults[0], len(marks) if steps is None else steps
        # A step too many costs half a step's marks, so that only a right answer scores 1.
        score = max(min(sum(mark.score for mark in marks), steps - 0.5), 0) / max(steps, 1)
        if all(mark.verdict == MISSING for mark in marks):
            return cls(False, NOT_ATTEMPTED, capitalised(first.message), 1, 0.0, tuple(marks))
        name = "incomplete" if first.verdict == MISSING else first.verdict
        message = f"{noun} {step}: {first.message}" if noun else capitalised(first.message)
        return cls(False, name, message, step, score, tuple(marks))

    @classmethod
    def joined(cls, parts: Mapping[str, "Grade"]) -> "Grade":
        """One grade for several that weigh the same, each under its title."""
        marks = tuple(mark for part in parts.values() for mark in part._marks)
        title, first = next(((t, part) for t, part in parts.items() if not part), ("", None))
        if first is None:
            return cls.of(marks)
        before = sum(len(part._marks) for part in takewhile(bool, parts.values()))
        is_begun = any(part.mistake != NOT_ATTEMPTED for part in parts.values())
        name = "incomplete" if is_begun and first.mistake == NOT_ATTEMPTED else first.mistake
        message = f"{title}. {first.message}" if is_begun else first.message
        score = fmean(part.score for part in parts.values())
        return cls(False, name, message, before + (first.step or 1), score, marks)

    @property
    def steps(self) -> pd.DataFrame:
        """A row for each step: the answer, the right height for it, its score and its verdict."""
        table = pd.DataFrame(self._marks, columns=list(StepMark._fields))
        table.index = pd.RangeIndex(1, len(table) + 1, name="step")
        return table.astype({"height": float, "right_height": float, "score": float})

    @property
    def is_right_so_far(self) -> bool:
        """Whether all that has been filled in is right, though some steps or heights are blank."""
        return all(mark.verdict in (RIGHT, MISSING, NO_HEIGHT) for mark in self._marks)

    @property
    def needs_reading(self) -> bool:
        """Whether marks were lost for how the answer is written, so that a person should look."""
        return any(mark.verdict in FAULTS_OF_FORM for mark in self._marks)

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return tag("p", self.message)  # Jupyter breaks long plain text in mid-word
