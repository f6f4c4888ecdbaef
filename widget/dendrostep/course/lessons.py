"""What a lesson's notebook talks to."""

import os
from importlib import import_module
from typing import Any

from IPython.display import display

from dendrostep.course.exercise import Exercise, Outcome
from dendrostep.course.notebooks import solution_code
from dendrostep.course.notes import Note
from dendrostep.errors import InputError, whole_number

TOPICS = (
    "merging",
    "linkages",
    "building",
    "cutting",
    "top_down",
    "comparing",
    "customers",
    "documents",
    "scale",
)
TITLES = {"right": "✓ Right.", "wrong": "✗ Not yet.", "not attempted": "○ Not attempted."}
RECOUNT = (
    "The count starts afresh each time the lesson's first cell is run. "
    "To count earlier answers, choose Run ▸ Run All Cells."
)


def lesson(number: int) -> "Lesson":
    """The checks, hints and solutions for a lesson of the course, from 1 to 9.

    >>> first = lesson(1)
    >>> first.check("distance_by_hand", ...)
    ○ Not attempted.
    Replace each `...` with your answer, run that cell, and then run this check again.
    >>> first.passed("distance_by_hand")
    False
    """
    return Lesson(whole_number(number, "The lesson", 1, len(TOPICS)))


def exercises_of(number: int) -> dict[str, Exercise]:
    """A lesson's exercises by name, in the order they are set."""
    module = import_module(f"{__package__}.checks.lesson{number}_{TOPICS[number - 1]}")
    return {item.name: item for item in vars(module).values() if isinstance(item, Exercise)}


class Lesson:
    """One reader's way through a lesson. It remembers each latest outcome, and the hints seen."""

    def __init__(self, number: int) -> None:
        self._number = number
        self._exercises = exercises_of(number)
        self._outcomes: dict[str, Outcome] = dict.fromkeys(self._exercises, "not attempted")
        self._hints_seen = dict.fromkeys(self._exercises, 0)

    def __repr__(self) -> str:
        return f"<Lesson {self._number}: {', '.join(self._exercises)}>"

    @property
    def outcomes(self) -> dict[str, Outcome]:
        """For each exercise: "not attempted", "wrong" or "right"."""
        return dict(self._outcomes)

    def check(self, name: str, answer: Any) -> None:
        """Say whether an answer is right, and if not, why. Under nbgrader, fail unless it is."""
        exercise = self._find(name)
        outcome, message = exercise.judge(answer)
        self._outcomes[name] = outcome
        if outcome == "right":
            display(Note(outcome, TITLES[outcome], (message,)))
        elif os.environ.get("NBGRADER_EXECUTION"):
            raise AssertionError(f"{TITLES[outcome]} {message}")
        else:
            way_out = ("Solution", f'Run `lesson.solution("{name}")` in a new cell.')
            folds = (*_numbered(exercise.hints), way_out)
            display(Note(outcome, TITLES[outcome], (message,), folds=folds))

    def passed(self, name: str) -> bool:
        """Whether the latest answer to an exercise was right."""
        return self._outcomes[self._find(name).name] == "right"

    def hint(self, name: str) -> None:
        """Show one more hint than last time."""
        hints = _numbered(self._find(name).hints)
        self._hints_seen[name] += 1
        lines = [f"{title}: {text}" for title, text in hints[: self._hints_seen[name]]]
        if len(lines) < len(hints):
            lines.append("Run this again for the next hint.")
        else:
            lines.append(f'For the answer, run `lesson.solution("{name}")`.')
        display(Note("help", "Hints", tuple(lines)))

    def solution(self, name: str) -> None:
        """Show the worked answer, from the lesson's solution notebook."""
        display(Note("help", "Solution", code=solution_code(self._number, self._find(name).name)))

    def progress(self) -> None:
        """Show where each exercise stands."""
        right, total = sum(map(self.passed, self._exercises)), len(self._exercises)
        lines = tuple(
            f"Exercise {position}: {TITLES[outcome]} `{name}`"
            for position, (name, outcome) in enumerate(self._outcomes.items(), 1)
        )
        if "not attempted" in self._outcomes.values():
            lines += (RECOUNT,)
        title = f"Lesson {self._number}: {right} of {total} exercises right"
        display(Note("right" if right == total else "help", title, lines))

    def _find(self, name: str) -> Exercise:
        if not isinstance(name, str) or name not in self._exercises:
            raise InputError(
                f"Lesson {self._number} has no exercise {name!r}. "
                f"It has {', '.join(map(repr, self._exercises))}."
            )
        return self._exercises[name]


def _numbered(hints: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(f"Hint {position} of {len(hints)}", text) for position, text in enumerate(hints, 1)]
