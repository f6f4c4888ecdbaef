import json
import subprocess

import dendrostep as ds
import pandas as pd
import pytest

CLASS = ["Student 1", "../<b>Zoë</b> $1$", "007"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    return ds.problem_set(tmp_path_factory.mktemp("class") / "quiz", CLASS, n=5, method="ward")


def test_thirty_students_get_thirty_answers(tmp_path):
    quiz = ds.problem_set(tmp_path, 30, n=4, method="single")
    assert len({repr(problem.solution) for problem in quiz.values()}) == 30
    own = quiz.grade({student: quiz[student].solution for student in range(1, 31)})
    copied = quiz.grade(dict.fromkeys(quiz, quiz[1].solution))
    assert (own.correct.sum(), copied.correct.sum()) == (30, 1)


def test_handouts_hold_neither_key_nor_secret(quiz):
    secret = json.loads((quiz.folder / "private" / "set.json").read_bytes())["secret"]
    pages = [page.decode() for page in contents(quiz.folder / "handouts").values()]
    assert sorted(page.count('class="ds-sheet"') for page in pages) == [1, 1, 1, 3]
    keys = (quiz.folder / "private" / "keys.html").read_text(encoding="utf-8")
    assert keys.count("<img") == 3 and "<b>" not in keys
    for page in [*pages, repr(quiz)]:
        assert secret not in page and "<img" not in page and "<b>" not in page
        assert 'class="best' not in page
    assert [path.name for path in quiz.folder.parent.iterdir()] == ["quiz"]


def test_the_same_call_elsewhere_gives_other_problems(quiz, tmp_path):
    other = ds.problem_set(tmp_path / "quiz", CLASS, n=5, method="ward")
    assert all(other[student].statement != quiz[student].statement for student in CLASS)


def test_a_saved_secret_gives_the_same_problems_in_every_release(tmp_path):
    record = {"secret": "abc", "n": 4, "method": "single", "title": "T", "batches": [["x"], ["y"]]}
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "set.json").write_text(json.dumps(record))
    assert ds.problem_set(tmp_path)["y"].statement == ds.problem("abc/y/0", 4, "single").statement


def test_running_again_or_adding_a_student_changes_no_page(tmp_path):
    first = ds.problem_set(tmp_path, ["a", "b"], n=4, title="Quiz")
    (tmp_path / "handouts" / "all.html").write_text("edited")
    before = contents(tmp_path)
    (tmp_path / "private" / "keys.html").unlink()
    ds.problem_set(tmp_path, ["B", "a"], n=4, method="UPGMA")
    assert contents(tmp_path) == before

    with pytest.warns(UserWarning, match="Adding late. Not in this list, but still in the set: b"):
        later = ds.problem_set(tmp_path, ["late", "a"])
    assert list(later) == ["a", "b", "late"] and later["b"].solution == first["b"].solution
    changed = {path.name for path, page in contents(tmp_path).items() if before.get(path) != page}
    assert changed == {"set.json", "all-2.html", "003-late.html", "keys-2.html"}


def test_other_work_is_left_alone(quiz, tmp_path):
    (tmp_path / "handouts").mkdir()
    (tmp_path / "handouts" / "all.html").write_text("mine")
    with pytest.raises(ds.InputError, match="in the way"):
        ds.problem_set(tmp_path, 2)
    assert list(contents(tmp_path).values()) == [b"mine"]
    with pytest.raises(ds.InputError, match="folder of its own"):
        ds.problem_set(quiz.folder, CLASS, method="single")


def test_git_does_not_pick_up_the_keys(tmp_path):
    ds.problem_set(tmp_path / "quiz", 1)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    seen = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=tmp_path)
    assert b"handouts" in seen and b"private" not in seen


def test_grading_a_spreadsheet(quiz):
    typed = "; ".join(f"{''.join(a)}, {''.join(b)}, {h:.2f}" for a, b, h in quiz["007"].solution)
    grades = quiz.grade(pd.Series([typed, "no idea", None], [7, " student  1", None]))
    assert list(grades.index) == CLASS
    assert grades.correct.tolist() == [False, False, True]
    assert grades.mistake.tolist()[:2] == ["unreadable", "not attempted"]
    assert grades.score.tolist() == [0, 0, 1]


def test_an_answer_is_never_dropped_in_silence(quiz):
    with pytest.raises(ds.InputError, match="Did you mean 'Student 1'"):
        quiz.grade({"Studnet 1": []})
    with pytest.raises(ds.InputError, match="two answers"):
        quiz.grade(pd.Series(["", ""], ["007", "7"]))
    with pytest.raises(ds.InputError, match="set_index"):
        quiz.grade(pd.DataFrame())


@pytest.mark.parametrize(
    ("students", "words"),
    [
        (None, "no problem set"),
        ([], "empty"),
        ("Ann", "as a list"),
        (["Ann", "ann "], "Repeated"),
        (["Ann", float("nan")], "name or ID"),
        (range(1001), "1,000"),
    ],
)
def test_a_bad_roster_writes_nothing(tmp_path, students, words):
    with pytest.raises(ds.InputError, match=words):
        ds.problem_set(tmp_path / "quiz", students)
    assert not any(tmp_path.iterdir())
