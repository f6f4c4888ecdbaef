import errno
import json
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import dendrostep as ds
import pandas as pd
import pytest
from dendrostep.problems.sets.record import SetRecord

FIXTURES = Path(__file__).parent / "fixtures"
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
    with pytest.raises(ds.InputError, match="(?s)two answers.*'Nobody', who is not"):
        quiz.grade(pd.Series(["", "", ""], ["007", "7", "Nobody"]))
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


def test_a_set_from_version_1_opens_whole(tmp_path):
    record = (FIXTURES / "set_version_1.json").read_bytes()
    expected = json.loads((FIXTURES / "set_version_1_contents.json").read_bytes())
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "set.json").write_bytes(record)

    def problems(quiz):
        found = {
            name: {"statement": p.statement, "solution": p.solution} for name, p in quiz.items()
        }
        return json.loads(json.dumps(found))

    assert problems(ds.problem_set(tmp_path)) == expected["problems"]
    pages = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.html"))
    assert pages == expected["pages"]
    assert (tmp_path / "private" / "set.json").read_bytes() == record
    ds.problem_set(tmp_path, ["Bo"], n=4, method="single", title="Quiz 1")
    assert problems(ds.problem_set(tmp_path)).items() > expected["problems"].items()


def test_later_questions_come_from_the_same_seeds_in_every_release(tmp_path):
    questions = [{"kind": kind, "methods": ["single"], "n": 5} for kind in ("merges", "cut")]
    record = {"version": 2, "secret": "abc", "title": "T", "questions": questions}
    record |= {"batches": [["y"]], "first_names": {"y": "x"}}
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "set.json").write_text(json.dumps(record))
    first, second = ds.problem_set(tmp_path)["y"]
    assert first.statement == ds.problem("abc/x/0", 5, "single").statement
    assert second.statement == ds.problem("abc/x/0/question 2", 5, "single", "cut").statement


@pytest.mark.parametrize(
    "damage",
    [b"", b"[]", b"\xff", b'{"secret": "a'],
)
def test_a_record_that_is_not_json(tmp_path, damage):
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "set.json").write_bytes(damage)
    with pytest.raises(ds.InputError, match="is damaged"):
        ds.problem_set(tmp_path)


@pytest.mark.parametrize("key", ["secret", "n", "method", "title", "batches", "version"])
@pytest.mark.parametrize("value", [None, [[None]], ["ab"], {}])
def test_a_record_with_a_damaged_field(tmp_path, key, value):
    record = json.loads((FIXTURES / "set_version_1.json").read_bytes()) | {key: value}
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "set.json").write_text(json.dumps(record))
    with pytest.raises(ds.InputError, match="is damaged"):
        ds.problem_set(tmp_path)


@pytest.mark.parametrize("room", range(6))
def test_a_full_disk_leaves_no_part_of_a_class(tmp_path, monkeypatch, room):
    write_bytes, writes = Path.write_bytes, count()

    def run_out(file, content):
        is_full = next(writes) >= room
        write_bytes(file, content[:50] if is_full else content)
        if is_full:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ds.InputError, match="No space left"):
        patch.setattr(Path, "write_bytes", run_out)
        ds.problem_set(tmp_path, 2, n=4)
    assert {path.name for path in contents(tmp_path)} <= {".gitignore", "set.json"}
    ds.problem_set(tmp_path, 2, n=4)
    assert (tmp_path / "handouts" / "all.html").read_bytes().count(b'class="ds-sheet"') == 2


@pytest.mark.parametrize("length", [0, 4000])
def test_a_page_that_was_cut_short_is_written_again(tmp_path, length):
    page = ds.problem_set(tmp_path, 2, n=4).folder / "handouts" / "all.html"
    whole = page.read_bytes()
    page.write_bytes(whole[:length])
    ds.problem_set(tmp_path)
    assert page.read_bytes() == whole


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ds.InputError, match="Cannot write"):
        ds.problem_set(tmp_path / "file" / "quiz", 2)


def test_a_handout_has_a_line_for_the_name_and_says_how_to_print(tmp_path):
    page = (ds.problem_set(tmp_path, 1, n=4).folder / "handouts" / "001-1.html").read_text("utf-8")
    assert "Paper 1" in page and "Name:" in page and "Open in New Browser Tab" in page


@pytest.mark.parametrize(
    "corrected", [["John Smith", "s1001"], ["John Smith"], ["Smith, Jon"], ["Jon Smith", "s1007"]]
)
def test_a_corrected_name_adds_no_student(tmp_path, corrected):
    ds.problem_set(tmp_path, ["Jon Smith", "s1001"], n=4)
    before = contents(tmp_path)
    with pytest.raises(ds.InputError, match="rename"):
        ds.problem_set(tmp_path, corrected)
    assert contents(tmp_path) == before
    assert len(ds.problem_set(tmp_path, ["s1002"])) == 3
    assert len(ds.problem_set(tmp_path, ["Jon Smith", "John Smith", "s1001", "s1002"])) == 4


def test_a_renamed_student_keeps_their_problem(tmp_path):
    quiz = ds.problem_set(tmp_path, ["Jon Smith", "Bo"], n=4)
    solution = quiz["Jon Smith"].solution
    ds.problem_set(tmp_path, ["late"])
    quiz.rename("jon smith", "Jhon Smith")
    quiz.rename("Jhon Smith", "John Smith")
    again = ds.problem_set(tmp_path, ["Jon Smith", "Bo"])
    assert list(again) == list(quiz) == ["John Smith", "Bo", "late"]
    assert again.grade({"Jon Smith": solution}).correct["John Smith"]
    pages = {path.name: path.read_text("utf-8") for path in tmp_path.rglob("*.html")}
    assert not any("Jon" in name + page or "Jhon" in name + page for name, page in pages.items())
    assert sum("John Smith" in page for page in pages.values()) == 3
    with pytest.raises(ds.InputError, match="another student"):
        quiz.rename("Bo", "late")
    with pytest.raises(ds.InputError, match="not in this set"):
        quiz.rename("Cy", "Di")


@pytest.mark.parametrize("no_name", [None, float("nan"), "", " "])
def test_a_nameless_row_does_not_stop_the_marking(quiz, no_name):
    answers = pd.Series([quiz["007"].solution, quiz["Student 1"].solution], ["007", no_name])
    with pytest.warns(UserWarning, match="Row 2 .* no name.* paper of 'Student 1'"):
        assert quiz.grade(answers).score.tolist() == [0, 0, 1]


def test_several_questions_for_each_student(tmp_path):
    questions = ["merges", {"kind": "cut", "method": "ward"}, {"kind": "cophenetic", "n": 6}]
    exam = ds.problem_set(tmp_path, ["a", "b"], n=5, method="single", questions=questions)
    asked = [(p.kind, p.method, len(p.data)) for p in ds.problem_set(tmp_path)["a"]]
    assert asked == [("merges", "single", 5), ("cut", "ward", 5), ("cophenetic", "single", 6)]
    assert (tmp_path / "handouts" / "all.html").read_bytes().count(b"Question 3 of 3") == 2
    answers = {"a": [p.solution for p in exam["a"]], "b": [None, exam["b"][1].solution, None]}
    marks = exam.grade(answers)
    assert marks.score.tolist() == [1, 1 / 3] and marks["score 2"].tolist() == [1, 1]
    assert marks.message["b"].startswith("Question 1.") and marks.mistake["b"] == "incomplete"
    assert exam.grade(pd.DataFrame(answers).T).equals(marks)
    assert exam.grade({"b": {2: answers["b"][1]}}).score.tolist() == [0, 1 / 3]
    with pytest.raises(ds.InputError, match="list of 3 answers"):
        exam.grade({"a": "A, B, 2"})
    with pytest.raises(ds.InputError, match="folder of its own"):
        ds.problem_set(tmp_path, questions=questions[:2])


def test_a_nameless_row_is_traced_by_the_questions_that_it_answers(tmp_path):
    exam = ds.problem_set(tmp_path, ["Ann", "Bo"], questions=["merges", "cut"])
    with pytest.warns(UserWarning, match="fits the paper of 'Bo'"):
        exam.grade({"": [exam["Bo"][0].solution, None]})


def test_a_set_that_version_0_3_wrote_opens_whole(tmp_path):
    record = (FIXTURES / "set_version_2.json").read_bytes()
    expected = json.loads((FIXTURES / "set_version_2_contents.json").read_bytes())
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "set.json").write_bytes(record)
    exam = ds.problem_set(tmp_path)
    found = {name: [[p.statement, p.solution] for p in paper] for name, paper in exam.items()}
    assert json.loads(json.dumps(found)) == expected["problems"]
    pages = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.html"))
    assert pages == expected["pages"] and exam["Jon Smith"] == exam["John Smith"]
    ds.problem_set(tmp_path, ["Bo"])
    later, before = json.loads((tmp_path / "private" / "set.json").read_bytes()), json.loads(record)
    assert later == before | {"batches": [*before["batches"], ["Bo"]]}


def test_a_name_that_is_used_again_is_a_new_student_or_is_refused(tmp_path):
    quiz = ds.problem_set(tmp_path, ["s1001", "s1002"], n=4)
    solution = quiz["s1001"].solution
    quiz.rename("s1001", "s1010")
    assert list(ds.problem_set(tmp_path, ["s1001", "s1002"])) == ["s1010", "s1002"]
    with pytest.raises(ds.InputError, match="was renamed 's1010'.*list both"):
        ds.problem_set(tmp_path, ["s1001"])
    for _ in range(2):
        quiz = ds.problem_set(tmp_path, ["s1010", "s1002", "s1001"])
        assert list(quiz) == ["s1010", "s1002", "s1001"]
    assert quiz["s1010"].solution == solution != quiz["s1001"].solution
    assert quiz.grade({"s1001": quiz["s1001"].solution}).score.tolist() == [0, 0, 1]


@pytest.mark.parametrize("first", ["add", "rename"])
def test_a_change_that_another_overtakes_is_refused(tmp_path, monkeypatch, first):
    quiz = ds.problem_set(tmp_path, ["Ann", "Bo"], n=4)
    changes = {
        "add": lambda: ds.problem_set(tmp_path, ["Cy"]),
        "rename": lambda: quiz.rename("Bo", "Di"),
    }
    slow, save = changes.pop(first), SetRecord.save

    def overtaken(*arguments):
        monkeypatch.undo()
        changes.popitem()[1]()
        save(*arguments)

    monkeypatch.setattr(SetRecord, "save", overtaken)
    with pytest.raises(ds.InputError, match="Another process"):
        slow()
    slow()
    assert list(ds.problem_set(tmp_path)) == ["Ann", "Di", "Cy"]


def test_names_as_the_handout_or_a_phone_writes_them(tmp_path):
    quiz = ds.problem_set(tmp_path, [1, "O'Brien", "D’Arcy"], n=4)
    typed = {"Paper 1": "1", "Paper for O’Brien": "O'Brien", "d'arcy": "D’Arcy"}
    assert quiz.grade({name: quiz[true].solution for name, true in typed.items()}).correct.all()


def test_provisional_marks_are_counted_and_shown(tmp_path):
    quiz = ds.problem_set(tmp_path, 3, kind="cophenetic")
    answers = {1: quiz[1].solution, 2: f"{quiz[2].solution} (direct distance = 1)", 3: "1"}
    with pytest.warns(UserWarning, match="1 provisional mark of 3. Read the answers of 2:"):
        book = pd.read_csv(quiz.gradebook(answers, "marks.csv"))
    assert book.status.tolist() == ["final", "provisional", "final"]
    assert "passed over" in book.doubt[1]


def test_a_gradebook_with_no_temporary_folder(quiz, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(quiz.folder / "gone"))
    with pytest.raises(ds.InputError, match="temporary folder.*marks.csv"):
        quiz.gradebook({})
