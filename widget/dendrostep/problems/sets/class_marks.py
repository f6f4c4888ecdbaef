"""A class's answers, matched to their students, marked, and put in a gradebook."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

import pandas as pd

from dendrostep.errors import InputError
from dendrostep.grading.answers.entries import is_unanswered
from dendrostep.grading.answers.short import table_as_text
from dendrostep.grading.result import Grade
from dendrostep.problems.kinds.base import Problem
from dendrostep.problems.sets.roster import plain_name
from dendrostep.spreadsheets import delimited_file, rows_of, workbook_file
from dendrostep.wording import counted, did_you_mean, printable, sentence_list

MOST_FAULTS = 20

Script = list[tuple[Any, Grade]]
"""One student's answer to each question, with its grade."""


def mark_class(
    answers: Any, papers: Mapping[str, Sequence[Problem]], by_plain_name: Mapping[str, str]
) -> dict[str, Script]:
    count = len(next(iter(papers.values())))
    handed_in: dict[str, Sequence[Any]] = {}
    nameless: dict[int, Sequence[Any]] = {}
    faults = []
    for row, (name, answer) in enumerate(_named_rows(answers, count), 1):
        parts = _by_question(answer, count, name)
        if is_unanswered(name):
            nameless |= {} if all(map(is_unanswered, parts)) else {row: parts}
        elif (student := name if name in papers else by_plain_name.get(plain_name(name))) is None:
            hint = did_you_mean(name, papers)
            faults.append(f"There is an answer from {name!r}, who is not in this set.{hint}")
        elif student in handed_in:
            faults.append(f"There are two answers from {student!r}. Keep the one that counts.")
        else:
            handed_in[student] = parts
    if faults:  # all at once, so that a form can be put right in one go
        more = [f"And {len(faults) - MOST_FAULTS:,} more."] * (len(faults) > MOST_FAULTS)
        raise InputError("\n".join([*faults[:MOST_FAULTS], *more]))
    silent = {student: paper for student, paper in papers.items() if student not in handed_in}
    for row, parts in nameless.items():
        warnings.warn(_about_nameless(row, parts, silent), stacklevel=3)
    return {
        student: _marked(paper, handed_in.get(student, [None] * count))
        for student, paper in papers.items()
    }


def _marked(paper: Sequence[Problem], answers: Sequence[Any]) -> Script:
    return [(answer, one.grade(answer)) for one, answer in zip(paper, answers, strict=True)]


def _named_rows(answers: Any, count: int) -> Iterable[tuple[Any, Any]]:
    if isinstance(answers, Mapping | pd.Series):
        return answers.items()
    if isinstance(answers, pd.DataFrame) and answers.shape[1] == count:
        index, rows = answers.index, answers.to_numpy(object).tolist()
        if index.name is not None or not isinstance(index, pd.RangeIndex):
            return zip(index, rows if count > 1 else [row[0] for row in rows], strict=True)
    columns = '"answer"' if count == 1 else str([f"Q{at}" for at in range(1, count + 1)])
    raise InputError(
        "Give the answers by student. From a table, that is "
        f'table.set_index("student")[{columns}], with your own column names.'
    )


def _by_question(answer: Any, count: int, name: Any) -> Sequence[Any]:
    if count == 1:
        return [answer]
    if isinstance(answer, Mapping) and set(answer) <= set(range(1, count + 1)):
        return [answer.get(at) for at in range(1, count + 1)]
    if isinstance(answer, list | tuple) and len(answer) == count:
        return answer
    if is_unanswered(answer):
        return [None] * count
    raise InputError(
        f"This set has {count} questions, so give {name!r} a list of {count} answers, "
        "with None for one that is missing."
    )


def _about_nameless(row: int, parts: Sequence[Any], silent: Mapping[str, Sequence[Problem]]) -> str:
    """Each student has their own numbers, so a good answer shows whose it is."""
    answered = [at for at, part in enumerate(parts) if not is_unanswered(part)]
    fits = [
        repr(student)
        for student, paper in silent.items()
        if fmean(paper[at].grade(parts[at]).score for at in answered) > 0.7
    ]
    whose = f" It fits the paper of {sentence_list(fits)}." if fits else ""
    return f"Row {row} of the answers has no name, and was not marked.{whose}"


def marks_table(scripts: Mapping[str, Script]) -> pd.DataFrame:
    """A row for each student: the whole paper, and then each question if there are several."""
    rows = []
    for script in scripts.values():
        grades = [grade for _, grade in script]
        titled = {f"Question {at}": grade for at, grade in enumerate(grades, 1)}
        whole = Grade.joined(titled) if len(grades) > 1 else grades[0]
        step = next((grade.step for grade in grades if not grade), None)
        row: dict[str, Any] = {"correct": whole.correct, "score": whole.score, "step": step}
        row |= {"mistake": whole.mistake, "message": whole.message}
        flagged = {title: one.doubt for title, one in titled.items() if one.needs_reading}
        doubts = [f"{title}: " * (len(grades) > 1) + doubt for title, doubt in flagged.items()]
        row |= {"needs reading": bool(doubts), "doubt": " ".join(doubts)}
        for at, grade in enumerate(grades if len(grades) > 1 else (), 1):
            row |= {f"{key} {at}": getattr(grade, key) for key in ("score", "mistake", "message")}
        rows.append(row)
    table = pd.DataFrame(rows, pd.Index(list(scripts), name="student")).astype({"step": "Int64"})
    if unread := table.index[table["needs reading"]].tolist():
        warnings.warn(
            f"{counted(len(unread), 'provisional mark')} of {len(table):,}. Read the answers of "
            f"{sentence_list(unread)}: the column 'doubt' says why.",
            stacklevel=3,
        )
    return table


def gradebook_file(marks: pd.DataFrame, scripts: Mapping[str, Script], suffix: str) -> bytes:
    """The marks beside the answers, in which whatever people typed stays text."""
    marks.insert(2, "status", marks["needs reading"].map({True: "provisional", False: "final"}))
    questions = list(zip(*scripts.values(), strict=True))
    for at, question in enumerate(questions, 1):
        title = f"answer {at}" if len(questions) > 1 else "answer"
        typed = ("" if is_unanswered(one) else table_as_text(one) for one, _ in question)
        marks[title] = [printable(str(answer)) for answer in typed]
    marks = marks.round(4).reset_index()
    if suffix == ".csv":
        return delimited_file(rows_of(marks))
    steps = {
        (student, at): grade.steps
        for student, script in scripts.items()
        for at, (_, grade) in enumerate(script, 1)
    }
    every_step = pd.concat(steps, names=["student", "question"]).reset_index()
    return workbook_file({"Marks": marks, "Steps": every_step})
