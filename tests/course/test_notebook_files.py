"""The notebooks as files: one source, fresh copies, and the shape that every lesson keeps."""

import json
import re
from symtable import symtable

import nbformat
import pytest
from dendrostep.analysis.gap import STANDARD_ERRORS
from dendrostep.course import notebooks
from dendrostep.course.lessons import exercises_of

SOLUTIONS = notebooks.solution_notebooks()
every_lesson = pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)


def graded(notebook, role):
    return [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get(role)]


def assigned(cell):
    names = symtable(cell.source, "cell", "exec").get_symbols()
    return [name.get_name() for name in names if name.is_assigned() or name.is_imported()]


def test_there_are_eleven_lessons_and_a_start_page_that_lists_them():
    names = [path.name for path in SOLUTIONS]
    assert len(names) == 11
    assert sorted(path.name for path in notebooks.folder().glob("[0-9]*.ipynb")) == [
        notebooks.START,
        *names,
    ]
    start = (notebooks.folder() / notebooks.START).read_text(encoding="utf-8")
    assert re.findall(r"\| \[.*?\]\((.*?)\)", start) == names


@every_lesson
def test_the_student_copy_is_not_stale(path):
    copy = (notebooks.folder() / path.name).read_text(encoding="utf-8")
    assert json.loads(copy) == json.loads(notebooks.student_copy(path)), (
        "Edit only notebooks/solutions/, then run: python -m dendrostep.course"
    )


@every_lesson
def test_the_student_copy_gives_no_answer_away(path):
    copy = nbformat.read(notebooks.folder() / path.name, 4)
    assert not any(re.search("SOLUTION|unanswered", cell.source) for cell in copy.cells)
    for cell in graded(copy, "solution"):
        assert "..." in cell.source or "raise NotImplementedError" in cell.source


@every_lesson
def test_the_solution_is_valid_and_has_no_outputs(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


@every_lesson
def test_each_exercise_has_a_heading_an_answer_a_check_hints_and_a_solution(path):
    number = SOLUTIONS.index(path) + 1
    notebook, exercises = nbformat.read(path, 4), exercises_of(number)
    assert len(exercises) >= 4
    headings = re.findall(r"### Exercise (\d+)", "".join(cell.source for cell in notebook.cells))
    assert headings == [str(position + 1) for position in range(len(exercises))]
    cells = zip(graded(notebook, "solution"), graded(notebook, "grade"), strict=True)
    for (name, exercise), (answer, check) in zip(exercises.items(), cells, strict=True):
        assert answer.metadata.nbgrader.grade_id == name
        assert check.source.startswith(f'lesson.check("{name}", ')
        assert len(exercise.hints) >= 2
        shown = notebooks.solution_code(number, name)
        assert "SOLUTION" not in shown and "..." not in shown
        assert all(line in answer.source for line in shown.splitlines())
        compile(shown, name, "exec")


@every_lesson
def test_each_prediction_is_followed_by_a_cell_to_run_and_then_its_answer(path):
    story = ""
    for cell in nbformat.read(path, 4).cells:
        found = re.findall(r"\*\*(P)redict\.\*\*|<(d)etails", cell.source)
        story += "c" if cell.cell_type == "code" else "".join(map("".join, found))
    assert re.fullmatch(r"(c*Pc+d){3,}c*", story), story


@every_lesson
def test_no_cell_run_out_of_order_can_overwrite_an_answer(path):
    notebook = nbformat.read(path, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for check in graded(notebook, "grade"):
        name = re.match(r'lesson\.check\("\w+", (\w+)', check.source)[1]
        assert sum(name in assigned(cell) for cell in code) == 1, name


def test_lesson_10_states_and_draws_the_margin_that_the_gap_statistic_uses():
    text = "".join(cell.source for cell in nbformat.read(SOLUTIONS[9], 4).cells)
    assert f"within {['one', 'two', 'three'][STANDARD_ERRORS - 1]} standard error" in text
    assert f'{STANDARD_ERRORS} * table["se"]' in text


@every_lesson
def test_the_web_page_shows_nothing_that_depends_on_an_answer(path):
    for cell in nbformat.read(path, 4).cells:
        assert "lesson.passed" not in cell.source or "notebook-only" in cell.metadata.get(
            "tags", ()
        )


def test_links_lead_somewhere():
    for path in [*SOLUTIONS, notebooks.folder() / notebooks.START]:
        targets = re.findall(r"\]\(([^)]+\.ipynb)\)", path.read_text(encoding="utf-8"))
        assert targets and all((path.parent / target).is_file() for target in targets), path
