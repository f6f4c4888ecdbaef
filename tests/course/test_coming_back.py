"""What a student is told on coming back: in a lesson, and on the start page."""

import json
import re
import shutil
from pathlib import Path

import dendrostep as ds
import nbformat
import pytest
from dendrostep.course import copy_course, course_progress, lessons, notebooks, record, stops
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

FIRST = "01-merging.ipynb"


@pytest.fixture(autouse=True)
def shown(monkeypatch, tmp_path):
    copy_course(tmp_path)
    monkeypatch.chdir(tmp_path)
    notes = []
    monkeypatch.setattr(lessons, "display", notes.append)
    return notes


@pytest.fixture
def run(monkeypatch):
    """Run cells as Run All does, up to the first that fails, in a shell that has lesson 1."""
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    monkeypatch.setattr(stops, "get_ipython", lambda: shell)
    shell.run_cell("import dendrostep as ds; lesson = ds.lesson(1)", store_history=True)
    yield lambda *cells: all(shell.run_cell(cell, store_history=True).success for cell in cells)
    shell.restore_sys_module_state()
    shell.cleanup()


def pass_all(number):
    for name in notebooks.outline(number).places:
        record.remember(Path(notebooks.outline(number).file), name, "right")


@pytest.mark.parametrize(
    "half_typed", ['distances_from_ad = {"B": 7,', "distances_from_ad = {B: 7}"]
)
def test_a_half_typed_answer_is_pointed_to_and_later_passes_still_count(run, shown, half_typed):
    ds.lesson(1).check("merges_are_final", "c")
    run("lesson = ds.lesson(1)")
    assert not run('lesson.check("distance_by_hand", 13)', half_typed)
    run("lesson.progress()", "lesson.progress()")
    told = repr(shown[-1])
    assert "2 of 6 exercises right" in told and "Not attempted" not in told
    assert "Exercise 6: a judgement — ✓ Right. (When last checked.)" in told
    assert (
        f"Run All stops at Exercise 3: one update, in cell [4] that begins `{half_typed}`" in told
    )
    assert "Run All Cells" not in told
    assert 'href="#Exercise-3:-one-update"' in shown[-1]._repr_html_()

    run("distances_from_ad = ...", "lesson.progress()")
    assert "stops" not in repr(shown[-1])


def test_an_error_outside_the_answers_is_pointed_to_until_another_cell_runs(run, shown):
    run("products.tabel")
    run("lesson.progress()")
    assert "cell [2] that begins `products.tabel`, with NameError" in repr(shown[-1])
    run("1 + 1", "lesson.progress()")
    assert "NameError" not in repr(shown[-1])


def test_an_earlier_pass_does_not_unlock_cells_that_need_the_answer():
    pass_all(3)
    assert not ds.lesson(3).passed("merge_loop_function")


def test_the_way_on_follows_the_furthest_lesson_and_then_goes_back_for_the_rest():
    def way_on():
        return course_progress().way_on

    assert way_on().address == FIRST
    ds.lesson(1).check("distance_by_hand", ...)
    assert not course_progress().is_begun
    ds.lesson(1).check("distance_by_hand", 13)
    assert way_on().address == f"{FIRST}#Exercise-2:-a-distance-in-code"
    pass_all(4)
    assert str(way_on()) == "Go on to lesson 5. Top down"
    for number in range(2, len(notebooks.solution_notebooks()) + 1):
        pass_all(number)
    assert way_on().address.startswith(FIRST)
    pass_all(1)
    assert "finished the course" in repr(course_progress())


def test_verdicts_saved_in_a_notebook_count_until_they_are_checked_again(shown):
    notebook = nbformat.read(FIRST, 4)
    check = next(cell for cell in notebook.cells if cell.source.startswith("lesson.check"))
    check.outputs = [nbformat.v4.new_output("display_data", {"text/plain": "✓ Right.\nGood."})]
    nbformat.write(notebook, FIRST)
    assert course_progress().standings[0].score == "1 of 6"
    ds.lesson(1).check("distance_by_hand", 17)
    assert course_progress().standings[0].score == "0 of 6"


def test_the_record_keeps_its_form():
    ds.lesson(1).check("distance_by_hand", 13)
    stored = json.loads(Path(".dendrostep-progress/01-merging.json").read_text())
    assert stored == {"distance_by_hand": "right"}


@pytest.mark.parametrize("damage", ["", "[1]", '{"cells": 3, "distance_by_hand": []}', "\udcff"])
def test_a_damaged_record_or_notebook_counts_for_nothing(damage):
    ds.lesson(1).check("distance_by_hand", 13)
    for path in (FIRST, f"{record.FOLDER}/01-merging.json"):
        Path(path).write_text(damage, errors="surrogateescape")
    assert not course_progress().is_begun


def test_a_check_works_where_nothing_can_be_written(shown):
    Path(record.FOLDER).touch()
    ds.lesson(1).check("distance_by_hand", 13)
    assert shown[-1].kind == "right"


def test_nothing_is_written_away_from_the_course(tmp_path):
    shutil.move(FIRST, "elsewhere.ipynb")
    ds.lesson(1).check("distance_by_hand", 13)
    assert not (tmp_path / record.FOLDER).exists()


def test_a_check_does_not_judge_the_answer_that_a_failed_cell_left_behind(run, shown):
    check = 'lesson.check("merges_are_final", advice)'
    run('advice = "d"', check)
    assert not run("advice = c")
    run(check)
    assert "cell stopped with NameError" in repr(shown[-1]) and "quotes" in repr(shown[-1])
    assert "very bottom" not in repr(shown[-1])
    run(f'advice = "c"\n{check}')
    assert shown[-1].kind == "right"


def test_the_lesson_and_the_start_page_give_one_count_when_a_passed_answer_is_broken(run, shown):
    pass_all(1)
    run('distances_from_ad = {"B": 7,')
    run("lesson.progress()")
    assert "5 of 6" in shown[-1].title and course_progress().standings[0].score == "5 of 6"
    run('distances_from_ad = {"B": 7, "C": 12, "E": 10}')
    run('lesson.check("update_one_row", distances_from_ad)', "lesson.progress()")
    assert "6 of 6" in shown[-1].title and course_progress().standings[0].score == "6 of 6"


def test_what_the_start_page_saves_is_still_true_after_more_work():
    assert " of " not in course_progress()._repr_html_()
    pass_all(2)
    page = course_progress()._repr_html_()
    assert re.search(r"On \d+ \w+ at \d\d:\d\d .*you had 6 of \d+ ", page) and "begun" not in page
