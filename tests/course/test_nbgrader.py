"""The commands that a teacher types, run for real."""

import csv
import shutil
import subprocess
import sys

import nbformat
import pytest
from dendrostep.course import notebooks
from nbgrader.nbgraderformat import MetadataValidator


def test_every_solution_has_valid_nbgrader_metadata():
    for path in notebooks.solution_notebooks():
        MetadataValidator().validate_nb(nbformat.read(path, 4))


@pytest.mark.nbgrader
def test_a_blank_scores_zero_the_solution_full_marks_and_a_slip_loses_its_points(tmp_path):
    def nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr

    def put(notebook, *parts):
        (folder := tmp_path.joinpath(*parts, "lesson1")).mkdir(parents=True)
        return shutil.copy(notebook, folder / solution.name)

    solution = notebooks.solution_notebooks()[0]
    put(solution, "source")
    nbgrader("generate_assignment", "lesson1")
    put(tmp_path / "release" / "lesson1" / solution.name, "submitted", "blank")
    put(solution, "submitted", "solved")
    # This student replaces the dots in nbgrader's copy, and leaves its `raise` where it is.
    told = put(tmp_path / "release" / "lesson1" / solution.name, "submitted", "told")
    told.write_bytes(told.read_bytes().replace(b"wallet_to_book = ...", b"wallet_to_book = 13"))
    # This student works in the copy from `dendrostep course`, and tries to disarm a check.
    partly = put(notebooks.folder() / solution.name, "submitted", "partly")
    text = partly.read_text(encoding="utf-8")
    text = text.replace("wallet_to_book = ...", "wallet_to_book = 13")
    text = text.replace("advice = ...", "advice = 'a'")
    text = text.replace(r"lesson.check(\"merges_are_final\", advice)", "pass")
    partly.write_text(text, encoding="utf-8")
    nbgrader("autograde", "lesson1")
    nbgrader("export")

    with (tmp_path / "grades.csv").open() as file:
        marks = {
            row["student_id"]: (row["score"], row["max_score"]) for row in csv.DictReader(file)
        }
    scores = {"blank": "0.0", "partly": "1.0", "solved": "8.0", "told": "1.0"}
    assert marks == {student: (score, "8.0") for student, score in scores.items()}
    marked = nbformat.read(tmp_path / "autograded" / "told" / "lesson1" / solution.name, 4)
    assert [cell.outputs for cell in marked.cells if "wallet_to_book = 13" in cell.source] == [[]]
