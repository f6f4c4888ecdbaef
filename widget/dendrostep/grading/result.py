"""The marks for one answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple, Self

import pandas as pd

from dendrostep.html import tag
from dendrostep.wording import capitalised

RIGHT, FOLLOWS, MISSING = "right", "follows through", "missing"
NO_HEIGHT, NOT_ATTEMPTED = "no height", "not attempted"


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
    doubt : str
        What was not understood, was passed over, or could be taken in another way. Else empty.
    """

    correct: bool
    mistake: str | None
    message: str
    step: int | None
    score: float
    _marks: tuple[StepMark, ...] = ()
    doubt: str = field(default="", compare=False)

    @classmethod
    def of(cls, marks: Sequence[StepMark], noun: str = "Step", score: float | None = None) -> Self:
        """Each message goes on from "Step 3: ", if there is a noun. `score` replaces the mean."""
        faults = [(at, mark) for at, mark in enumerate(marks, 1) if mark.is_fault]
        if not faults:
            return cls(True, None, "Correct.", None, 1.0, tuple(marks))
        step, first = faults[0]
        score = fmean(mark.score for mark in marks) if score is None else score
        name = "incomplete" if first.verdict == MISSING else first.verdict
        message = f"{noun} {step}: {first.message}" if noun else capitalised(first.message)
        if all(mark.verdict == MISSING for mark in marks):
            name, message = NOT_ATTEMPTED, capitalised(first.message)
        elif all(mark.verdict == MISSING for _, mark in faults):
            done = f"{len(marks) - len(faults)} of {len(marks)} {noun.lower()}s"
            message = f"Right so far: {done}. Go on with {noun.lower()} {step}."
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
        doubt = " ".join(f"{title}: {part.doubt}" for title, part in parts.items() if part.doubt)
        return cls(False, name, message, before + (first.step or 1), score, marks, doubt)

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
        """Whether the score is short of full and only provisional, for the reason in `doubt`."""
        return bool(self.doubt) and not self.correct

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return tag("p", self.message)  # Jupyter breaks long plain text in mid-word
