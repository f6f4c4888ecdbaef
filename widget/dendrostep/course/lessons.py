"""What a lesson's notebook talks to."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

from IPython.display import display

from dendrostep.course.exercise import TITLES, Exercise, Outcome
from dendrostep.course.notebooks import outline, solution_code, solution_notebooks
from dendrostep.course.notes import Line, Note
from dendrostep.course.record import recall, remember
from dendrostep.course.stops import Stop, Stops
from dendrostep.errors import InputError, whole_number

RECOUNT = "To check every answer as it now stands, choose Run ▸ Run All Cells."


def lesson(number: int) -> "Lesson":
    """The checks, hints and solutions for a lesson of the course.

    Parameters
    ----------
    number : int
        The lesson, from 1 to 11.

    Returns
    -------
    Lesson
        With the methods `check`, `hint`, `solution`, `passed` and `progress`.

    Examples
    --------
    >>> first = lesson(1)
    >>> first.check("distance_by_hand", ...)
    ○ Not attempted.
    Replace each `...` with your answer, run that cell, and then run this check again.
    >>> first.passed("distance_by_hand")
    False
    """
    return Lesson(whole_number(number, "The lesson", 1, len(solution_notebooks())))


def exercises_of(number: int) -> dict[str, Exercise]:
    """A lesson's exercises by name, in the order they are set."""
    module = import_module(f"{__package__}.checks.lesson{number}")
    return {name: item for name, item in vars(module).items() if isinstance(item, Exercise)}


class Lesson:
    """One reader's way through a lesson, as `lesson(number)` makes it.

    It remembers each latest outcome and the hints seen. Beside the lesson's notebook, it also
    keeps the outcomes on disk, for `progress` and the start page.
    """

    def __init__(self, number: int) -> None:
        self._number = number
        self._exercises = exercises_of(number)
        self._outcomes: dict[str, Outcome] = {}
        self._hints_seen = dict.fromkeys(self._exercises, 0)
        file, _, self._places = outline(number)
        self._notebook = Path(file).absolute()
        self._stops = Stops(self._places, lambda name: self._record(name, "wrong"))

    def __repr__(self) -> str:
        return f"<Lesson {self._number}: {', '.join(self._exercises)}>"

    @property
    def outcomes(self) -> dict[str, Outcome]:
        """For each exercise, in this run: "not attempted", "unfinished", "wrong" or "right"."""
        return {name: self._outcomes.get(name, "not attempted") for name in self._exercises}

    def check(self, name: str, answer: Any) -> None:
        """Say whether an answer is right, and if not, why. Under nbgrader, fail unless it is.

        Parameters
        ----------
        name : str
            The exercise, as its notebook names it.
        answer : object
            In the form that the exercise asks for. Parts of it may still be `...`.

        Examples
        --------
        >>> lesson(1).check("update_one_row", {"B": 7, "C": ..., "E": ...})
        ◐ Right so far.
        What you have filled in is right. Go on to the next `...`.
        """
        exercise = self._find(name)
        outcome, message = exercise.judge(answer)
        # A failed cell leaves its last answer behind, except in nbgrader, which runs it only once.
        if (stop := self._stops.in_answers.get(name)) and not _is_autograding():
            outcome, message = "wrong", _about_failure(stop)
        self._record(name, outcome)
        if _is_autograding() and outcome != "right":
            raise AssertionError(f"{TITLES[outcome]} {message}")
        way_out = ("Solution", f'Run `lesson.solution("{name}")` in a new cell.')
        folds = () if outcome == "right" else (*_numbered(exercise.hints), way_out)
        display(Note(outcome, TITLES[outcome], (message,), folds=folds))

    def unanswered(self, name: str, answer: Any) -> bool:
        """Whether an answer is still the blank form that the notebook came with.

        Examples
        --------
        >>> lesson(1).unanswered("distance_by_hand", ...)
        True
        """
        return self._find(name).judge(answer).outcome == "not attempted"

    def passed(self, name: str) -> bool:
        """Whether the latest answer to an exercise, in this run of the notebook, was right.

        Examples
        --------
        >>> lesson(1).passed("distance_by_hand")
        False
        """
        self._find(name)
        return self.outcomes[name] == "right"

    def hint(self, name: str) -> None:
        """Show one more hint than last time.

        Examples
        --------
        >>> lesson(1).hint("distance_by_hand")
        Hints
        Hint 1 of 2: The table gives the wallet as 12 by 11 and the book as 24 by 16.
        Run this again for the next hint.
        """
        hints = _numbered(self._find(name).hints)
        self._hints_seen[name] += 1
        lines = [f"{title}: {text}" for title, text in hints[: self._hints_seen[name]]]
        if len(lines) < len(hints):
            lines.append("Run this again for the next hint.")
        else:
            lines.append(f'For the answer, run `lesson.solution("{name}")`.')
        display(Note("help", "Hints", tuple(lines)))

    def solution(self, name: str) -> None:
        """Show the worked answer, from the lesson's solution notebook.

        Examples
        --------
        >>> lesson(9).solution("matrix_memory_by_hand")
        Solution
        gigabytes = 50_000 * 49_999 / 2 * 8 / 1e9  # 10.0
        """
        self._find(name)
        display(Note("help", "Solution", code=solution_code(self._number, name)))

    def progress(self) -> None:
        """Show where each exercise stands, and point to any cell at which Run All stops.

        Examples
        --------
        >>> lesson(5).progress()  # doctest: +ELLIPSIS
        Lesson 5: 0 of 5 exercises right
        Exercise 1: count the splits — ○ Not checked yet.
        ...
        """
        known = recall(self._notebook) | self._outcomes
        right = sum(known.get(name) == "right" for name in self._exercises)
        lines: list[str | Line] = [
            Line("", place.heading, place.anchor, f" — {self._standing(name, known.get(name))}")
            for name, place in self._places.items()
        ]
        total = len(self._exercises)
        title = f"Lesson {self._number}: {right} of {total} exercises right"
        display(Note("right" if right == total else "help", title, (*lines, *self._advice())))

    def _record(self, name: str, outcome: Outcome) -> None:
        self._outcomes[name] = outcome
        if not _is_autograding():
            remember(self._notebook, name, outcome)

    def _standing(self, name: str, outcome: Outcome | None) -> str:
        if name in self._stops.in_answers:
            return "✗ Its cell stops with an error."
        if outcome is None:
            return "○ Not checked yet."
        return TITLES[outcome] + ("" if name in self._outcomes else " (When last checked.)")

    def _advice(self) -> list[str | Line]:
        for name, place in self._places.items():
            if stop := self._stops.in_answers.get(name):
                mend = "Finish that answer, or put `...` back, and then run the cells from there."
                after = f", in {_described(stop)}. {mend}"
                return [Line("Run All stops at ", place.heading, place.anchor, after)]
        if len(self._outcomes) == len(self._exercises):
            return []
        if stop := self._stops.elsewhere:
            return [f"Run All stops in {_described(stop)}. Mend it, and run the cells from there."]
        return [RECOUNT]

    def _find(self, name: str) -> Exercise:
        if not isinstance(name, str) or name not in self._exercises:
            raise InputError(
                f"Lesson {self._number} has no exercise {name!r}. "
                f"It has {', '.join(map(repr, self._exercises))}."
            )
        return self._exercises[name]


def _is_autograding() -> bool:
    return bool(os.environ.get("NBGRADER_EXECUTION"))


def _about_failure(stop: Stop) -> str:
    quotes = ' A letter or a word needs quotes, as in `"a"`.' * stop.error.startswith("NameError")
    return f"Your answer's cell stopped with {stop.error}.{quotes} Mend it, and run it again."


def _numbered(hints: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(f"Hint {position} of {len(hints)}", text) for position, text in enumerate(hints, 1)]


def _described(stop: Stop) -> str:
    cell = "the cell" if stop.cell is None else f"cell [{stop.cell}]"
    return f"{cell} that begins `{stop.first_line}`, with {stop.error}"
