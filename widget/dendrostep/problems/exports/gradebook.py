"""Marks as a file for a spreadsheet, in which whatever people typed stays text."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import pandas as pd

from dendrostep.grading import is_unanswered
from dendrostep.problems.pages.blocks import printable
from dendrostep.problems.sets.class_marks import Script

FORMULA_STARTS = tuple("=+-@")
LONGEST_CELL = 32_000
WIDEST_COLUMN = 60


def gradebook_file(marks: pd.DataFrame, scripts: Mapping[str, Script], suffix: str) -> bytes:
    count = len(next(iter(scripts.values())).answers)
    for at in range(count):
        answers = [_as_typed(script.answers[at]) for script in scripts.values()]
        marks = marks.assign(**{"answer" if count == 1 else f"answer {at + 1}": answers})
    marks = marks.round(4).reset_index()
    if suffix == ".csv":
        return marks.astype(object).map(_defused).to_csv(index=False).encode("utf-8-sig")
    steps = {
        (student, at): grade.steps
        for student, script in scripts.items()
        for at, grade in enumerate(script.grades, 1)
    }
    every_step = pd.concat(steps, names=["student", "question"]).reset_index()
    return _workbook({"Marks": marks, "Steps": every_step})


def _as_typed(answer: Any) -> str:
    if isinstance(answer, pd.DataFrame):
        return answer.to_csv(index=False)
    return "" if is_unanswered(answer) else str(answer)


def _defused(cell: Any) -> Any:
    """CSV has no types, so only a leading apostrophe keeps a spreadsheet from seeing a formula."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text


def _workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, table in tables.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "B2"
        for column, (name, values) in enumerate(table.astype(object).items(), 1):
            head = sheet.cell(1, column, str(name))
            head.font = Font(bold=True)
            widest = max(len(str(value)) for value in [name, *values])
            sheet.column_dimensions[head.column_letter].width = min(widest + 2, WIDEST_COLUMN)
            for row, value in enumerate(values, 2):
                if isinstance(value, str):
                    cell = sheet.cell(row, column, printable(value)[:LONGEST_CELL])
                    cell.data_type, cell.number_format = "s", "@"
                elif not pd.isna(value):
                    sheet.cell(row, column, value)
    book.save(file := BytesIO())
    return file.getvalue()
