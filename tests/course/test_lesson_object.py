"""`ds.lesson(n)` as a student uses it."""

import warnings

import dendrostep as ds
import pytest
from dendrostep.course import lessons


@pytest.fixture
def shown(monkeypatch):
    notes = []
    monkeypatch.setattr(lessons, "display", notes.append)
    return notes


@pytest.fixture
def lesson(shown):
    return ds.lesson(1)


def stub(p, q):
    raise NotImplementedError


def test_the_latest_answer_decides_the_outcome(lesson, shown):
    for answer, outcome in [(..., "not attempted"), (13, "right"), (17, "wrong")]:
        lesson.check("distance_by_hand", answer)
        assert lesson.outcomes["distance_by_hand"] == shown[-1].kind == outcome
        assert lesson.passed("distance_by_hand") == (outcome == "right")


def test_a_stub_is_not_attempted(lesson):
    lesson.check("distance_function", stub)
    assert lesson.outcomes["distance_function"] == "not attempted"


def test_progress_says_how_to_count_earlier_answers_until_all_are_attempted(lesson, shown):
    lesson.progress()
    assert "Run All Cells" in repr(shown[-1])
    for name in lesson.outcomes:
        lesson.check(name, 0)
    lesson.progress()
    assert "Run All Cells" not in repr(shown[-1])


def test_an_unwritten_helper_is_named(lesson, shown):
    lesson.check("distance_function", lambda p, q: stub(p, q))
    assert "In `stub`, replace" in repr(shown[-1])


def test_an_error_in_the_students_code_is_reported_with_its_line_and_input(lesson, shown):
    def distance(p, q):
        return p[7] - q[7]

    lesson.check("distance_function", distance)
    assert "at `return p[7] - q[7]` with IndexError" in repr(shown[-1])
    assert "Given `[" in repr(shown[-1])


@pytest.mark.parametrize(
    "answer, words",
    [(5.0, "no brackets"), (lambda p, q: None, "`return`"), (lambda p: 0, "`def` line")],
)
def test_slips_in_handing_over_a_function_are_named(lesson, shown, answer, words):
    lesson.check("distance_function", answer)
    assert words in repr(shown[-1])


def test_code_cannot_spoil_the_checks_inputs_or_lose_marks_for_a_warning(lesson, capsys):
    def distance(p, q):
        warnings.warn("harmless", stacklevel=1)
        return sum((p.pop() - q.pop()) ** 2 for _ in range(len(p))) ** 0.5

    lesson.check("distance_function", distance)
    assert lesson.passed("distance_function")
    assert capsys.readouterr().err == ""


def test_under_nbgrader_only_a_right_answer_gets_through(lesson, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    lesson.check("distance_by_hand", 13)
    for answer, words in [(..., "Not attempted"), (17, "street grid")]:
        with pytest.raises(AssertionError, match=words):
            lesson.check("distance_by_hand", answer)


def test_hints_come_one_at_a_time_and_end_at_the_solution(lesson, shown):
    for _ in range(4):
        lesson.hint("single_linkage_by_hand")
    assert [repr(note).count(" of 3: ") for note in shown] == [1, 2, 3, 3]
    assert ["lesson.solution" in repr(note) for note in shown] == [False, False, True, True]


def test_hints_under_a_verdict_are_folded_one_inside_another(lesson, shown):
    lesson.check("distance_by_hand", 1)
    html = shown[-1]._repr_html_()
    assert html.count("<details") == 3 and "</details>" * 3 in html and " open" not in html


def test_the_solution_shown_passes_but_showing_it_does_not(lesson, shown):
    lesson.solution("distance_function")
    assert not lesson.passed("distance_function")
    exec(shown[-1].code, names := {})
    lesson.check("distance_function", names["distance"])
    lesson.progress()
    assert shown[-1].title == "Lesson 1: 1 of 6 exercises right"


def test_what_a_student_typed_stays_text(lesson, shown):
    def failing(p, q):
        raise ValueError("<img src=x onerror=alert(1)> $5 and $6")

    lesson.check("distance_function", failing)
    lesson.check("distance_by_hand", "`</code><img src=x>")
    lesson.check("single_linkage_by_hand", [("<img src=x>", "D", 3)])
    for html in (note._repr_html_() for note in shown):
        assert "<img" not in html and "&lt;img" in html and "mathjax_ignore" in html


def test_a_wrong_lesson_or_exercise_name_says_what_there_is(lesson):
    with pytest.raises(ds.InputError, match="from 1 to 11"):
        ds.lesson(12)
    with pytest.raises(ds.InputError, match="'distance_by_hand'"):
        lesson.hint("distance")
