"""A student's progress through the whole course, for the start page and the command."""

from dataclasses import dataclass
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from dendrostep.course.exercise import TITLES, Outcome
from dendrostep.course.notebooks import Outline, outline, solution_notebooks
from dendrostep.course.notes import COLOURS, Line, Note
from dendrostep.course.record import recall
from dendrostep.html import Html, join, table, tag


class Standing(NamedTuple):
    lesson: Outline
    outcomes: dict[str, Outcome]

    @property
    def to_do(self) -> list[str]:
        return [name for name, outcome in self.outcomes.items() if outcome != "right"]

    @property
    def is_begun(self) -> bool:
        return set(self.outcomes.values()) != {"not attempted"}

    @property
    def score(self) -> str:
        return f"{len(self.outcomes) - len(self.to_do)} of {len(self.outcomes)}"


@dataclass(frozen=True, repr=False)
class CourseProgress:
    """Where each lesson stands. It displays as a table, and prints as text."""

    standings: tuple[Standing, ...]

    @property
    def is_begun(self) -> bool:
        return any(standing.is_begun for standing in self.standings)

    @property
    def way_on(self) -> Line:
        """The furthest lesson begun, or the next. A student may have skipped some on purpose."""
        begun = [index for index, standing in enumerate(self.standings) if standing.is_begun]
        furthest = max(begun, default=0)
        for standing in self.standings[furthest:] + self.standings[:furthest]:
            lesson = standing.lesson
            if not standing.is_begun:
                verb = "Go on to" if begun else "Start with"
                return Line(f"{verb} lesson ", lesson.title, lesson.file)
            if standing.to_do:
                place = lesson.places[standing.to_do[0]]
                words = f"{lesson.title}, at {place.heading.partition(':')[0].lower()}"
                return Line("Go on with lesson ", words, lesson.file + place.anchor)
        finished = "You have finished the course. Take your own data to "
        return Line(finished, "the playground", "playground.ipynb")

    def __repr__(self) -> str:
        rows = [f"{standing.score:>8}  {standing.lesson.title}" for standing in self.standings]
        return "\n".join([f"Your progress: {self._score}", *rows, str(self.way_on)])

    def _repr_html_(self) -> Html:
        # The notebook saves this, and shows it again after more work. It must still be true then.
        if not self.is_begun:
            again = "If you are coming back, run this cell again to see your progress."
            return Note("help", "Welcome.", (self.way_on, again))._repr_html_()
        now = datetime.now().astimezone()
        title = f"On {now.day} {now:%B at %H:%M %Z} you had {self._score}."
        again = "Run this cell again to count the work that you have done since."
        note, rows = Note("help", title, (again, self.way_on)), map(_lesson_row, self.standings)
        return join(note._repr_html_(), table((), rows, style="margin:8px 0;font-size:inherit"))

    @property
    def _score(self) -> str:
        total = sum(len(standing.outcomes) for standing in self.standings)
        right = total - sum(len(standing.to_do) for standing in self.standings)
        return f"{right} of {total} exercises right"


def course_progress(folder: str | PathLike[str] = ".") -> CourseProgress:
    """How far a student has got in each lesson, and where to go on, as a table with links.

    Parameters
    ----------
    folder : str or path, default "."
        Where the student's notebooks are. The default suits a notebook of the course.

    Examples
    --------
    >>> print(course_progress("an-empty-folder").way_on)
    Start with lesson 1. Merging, one step at a time
    """
    standings = []
    for number in range(1, len(solution_notebooks()) + 1):
        lesson = outline(number)
        known = recall(Path(folder).expanduser() / lesson.file)
        outcomes = {name: known.get(name, "not attempted") for name in lesson.places}
        standings.append(Standing(lesson, outcomes))
    return CourseProgress(tuple(standings))


def _lesson_row(standing: Standing) -> Html:
    lesson = standing.lesson
    marks = [
        tag(
            "b",
            TITLES[outcome][0],
            title=f"{lesson.places[name].heading}. {TITLES[outcome][2:]}",
            style=f"display:inline-block;width:1.3em;color:{COLOURS[outcome]}",
        )
        for name, outcome in standing.outcomes.items()
    ]
    score = standing.is_begun and standing.score  # work in a worksheet does not show here
    cells = Line("", lesson.title, lesson.file).html(), marks, score
    return tag("tr", [tag("td", cell, style="text-align:left") for cell in cells])
