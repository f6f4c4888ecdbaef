"""Marks as a file for a spreadsheet, in which whatever people typed stays text."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from dendrostep.grading import is_unanswered
from dendrostep.problems.sets.class_marks import Script
from dendrostep.spreadsheets import delimited_file, rows_of, workbook_file
from dendrostep.wording import printable


def gradebook_file(marks: pd.DataFrame, scripts: Mapping[str, Script], suffix: str) -> bytes:
    count = len(next(iter(scripts.values())).answers)
    for at in range(count):
        answers = [_as_typed(script.answers[at]) for script in scripts.values()]
        marks = marks.assign(**{"answer" if count == 1 else f"answer {at + 1}": answers})
    marks.insert(2, "status", marks["needs reading"].map({True: "provisional", False: "final"}))
    marks = marks.round(4).reset_index()
    if suffix == ".csv":
        return delimited_file(rows_of(marks))
    steps = {
        (student, at): grade.steps
        for student, script in scripts.items()
        for at, grade in enumerate(script.grades, 1)
    }
    every_step = pd.concat(steps, names=["student", "question"]).reset_index()
    return workbook_file({"Marks": marks, "Steps": every_step})


def _as_typed(answer: Any) -> str:
    if isinstance(answer, pd.DataFrame):
        return answer.to_csv(index=False)
    return "" if is_unanswered(answer) else printable(str(answer))
