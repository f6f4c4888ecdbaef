"""The widget's public face, and the work that it keeps."""

import json

import dendrostep as ds
import numpy as np
import pytest

LINE = [0, 2, 5, 11]
VERSION_1 = {
    "version": 1,
    "problem": {"labels": list("ABC"), "distances": [[0, 2, 7], [2, 0, 5], [7, 5, 0]]},
    "entries": [["pair", 1, 2], ["hint"], ["pair", 0, 1], ["cell", 2, "6"]],
    "earlier": ["averaging averages"],
}


@pytest.fixture
def sheet():
    made = []

    def make(*arguments, **options):
        made.append(ds.Worksheet(*arguments, **options))
        return made[-1]

    yield make
    for w in made:
        w.close()


def begun(w):
    w.choose("A", "B")
    w.enter("C", 4)
    w.enter("D", 9)
    return w


def test_a_problem_brings_its_method_and_can_be_finished(sheet):
    problem = ds.problem(7, 4, "single")
    w, seen = sheet(problem), []
    w.observe(lambda change: seen.append(change.new), "step")
    for number, (a, b, _) in enumerate(problem.solution):
        assert w.choose(a, b).startswith("Right")
        after = ds.cluster(problem).step(number + 1).matrix
        row = after.loc["".join(sorted([*a, *b]))]
        for other, value in row.drop(row.name).items():
            w.enter(other, value)
    assert w.is_finished and seen == [1, 2, 3]
    assert w.summary.startswith("Finished: 6 of 6") and w.mistakes.empty
    with pytest.raises(ds.InputError, match="finished"):
        w.hint()


def test_work_survives_a_restart(sheet):
    begun(sheet(LINE, "average"))
    again = sheet(LINE, "average")
    assert again.mistakes["mistake"].tolist() == ["single linkage"]
    assert again.enter("D", 10).startswith("Right") and again.step == 1
    for other in (sheet(LINE, "single"), sheet(LINE, "average", name="exam"), sheet(LINE[:3])):
        assert other.mistakes.empty


@pytest.mark.parametrize(
    ("data", "method"),
    [(LINE, "ward"), (LINE, "median"), (ds.similarities(np.eye(4)), "single"), (None, "divisive")],
)
def test_another_problem_is_of_the_same_kind_and_survives_too(sheet, data, method):
    w = sheet(data, method)
    first = w.data
    w.another()
    assert w.method == method and w.data.is_similarity == first.is_similarity
    assert len(w.data) == len(first) and not np.array_equal(w.data.square(), first.square())
    assert np.array_equal(sheet(data, method).data.square(), w.data.square())


def test_nothing_is_written_before_the_first_entry_or_with_keep_off(sheet, folder):
    sheet(LINE, "average")
    begun(sheet(LINE, "average", keep=False))
    assert not folder.exists()


def test_a_file_of_version_1_opens_under_its_name(sheet, folder):
    folder.mkdir()
    (folder / "8d1648b1b32c5472.json").write_text(json.dumps(VERSION_1))
    w = sheet(LINE, "average")
    assert (len(w.data), w.step, len(w.mistakes)) == (3, 1, 1)


@pytest.mark.parametrize(
    "content",
    [
        b'{"version": 1, "entr',
        b"\xff\xfe\x00",
        b"[]",
        json.dumps({**VERSION_1, "entries": [["pair", 0, 99]]}).encode(),
        json.dumps({**VERSION_1, "entries": [["cell", 0, 1]]}).encode(),
        json.dumps({**VERSION_1, "problem": {"labels": []}}).encode(),
    ],
)
def test_a_damaged_file_is_set_aside(sheet, folder, content):
    begun(sheet(LINE, "average"))
    (file,) = folder.iterdir()
    file.write_bytes(content)
    w = sheet(LINE, "average")
    assert "damaged" in w._footer.html and len(w.data) == 4
    begun(w)
    assert [copy.read_bytes() for copy in folder.glob("*.damaged")] == [content]
    assert len(sheet(LINE, "average").mistakes) == 1


def test_a_newer_file_is_left_as_it_is(sheet, folder):
    begun(sheet(LINE, "average"))
    (file,) = folder.iterdir()
    file.write_text('{"version": 2}')
    assert "newer dendrostep" in begun(sheet(LINE, "average"))._footer.html
    assert file.read_text() == '{"version": 2}'


def test_a_folder_that_cannot_be_written_stops_nothing(sheet, folder):
    folder.write_text("A file is in the way, which stops even the superuser.")
    w = begun(sheet(LINE, "average"))
    assert "will be lost when the kernel stops" in w._footer.html
    folder.unlink()
    w.enter("D", 10)
    assert "will be lost" not in w._footer.html and sheet(LINE, "average").step == 1


def finished(w):
    begun(w).enter("D", 10)
    w.choose("AB", "C")
    w.enter("D", "26/3")
    w.choose("ABC", "D")
    assert w.is_finished
    return w


@pytest.mark.parametrize("worked", [begun, finished])
def test_a_double_click_clears_nothing(sheet, worked):
    w = worked(sheet(LINE, "average"))
    for _ in range(3):
        w._toolbar.actions["again"]()
    assert len(w.mistakes) == 1 and "That clears your work" in w._footer.html
    w._footer.actions["keep"]()
    w._footer.actions["clear"]()
    assert len(w.mistakes) == 1 and "That clears" not in w._footer.html
    w._toolbar.actions["again"]()
    w._footer.actions["clear"]()
    assert w.mistakes.empty and sheet(LINE, "average").mistakes.empty


@pytest.mark.parametrize("button", ["given", "another"])
def test_unfinished_work_on_a_drawn_problem_is_left_only_with_a_yes(sheet, button):
    w = sheet(LINE, "average")
    w.another()
    drawn = w.data
    w.choose(*ds.cluster(drawn, "average").step(0).pair)
    for _ in range(2):
        w._toolbar.actions[button]()
    assert w.data is drawn
    w._footer.actions["clear"]()
    assert w.data is not drawn


@pytest.mark.parametrize("worked", [begun, finished])
def test_the_first_problem_comes_back_with_its_work(sheet, worked):
    w = worked(sheet(LINE, "average"))
    summary = w.summary
    for _ in range(2):
        w._toolbar.actions["another"]()
    w = sheet(LINE, "average")
    assert w.mistakes.empty
    for _ in range(2):
        w._toolbar.actions["given"]()
    assert w.summary == summary and "First problem" not in w._toolbar.html


@pytest.mark.parametrize(
    "gesture",
    [
        lambda w: w.hint(),
        lambda w: w.choose("C", "D"),
        lambda w: w._toolbar.actions["again"](),
        lambda w: w._toolbar.actions["another"](),
    ],
)
def test_a_view_that_has_fallen_behind_catches_up_and_loses_nothing(sheet, gesture):
    other = sheet(LINE, "average")
    summary = finished(sheet(LINE, "average")).summary
    gesture(other)
    assert other.summary == sheet(LINE, "average").summary == summary
    assert "another view" in other._footer.html


def test_two_views_on_one_question_add_to_the_same_work(sheet):
    one, other = sheet(LINE, "average"), sheet(LINE, "average")
    one.hint()
    assert other.choose("A", "B").startswith("Right")
    assert "You took 1 hint" in sheet(LINE, "average").summary


def test_a_late_entry_for_a_row_that_has_gone_is_ignored(sheet):
    w = begun(sheet(LINE, "average"))
    w.enter("D", 10)
    w._panels.matrix.actions["type"](4, 3, "7")
    assert len(w.mistakes) == 1 and "Right" in w._footer.html


def test_labels_and_typed_text_stay_text(sheet):
    w = sheet(LINE, "ward", labels=["<i>a", "<i>b", "<i>c", "<i>d"])
    w.choose("<i>a", "<i>b")
    w.enter("<i>c", '"><i>x')
    w.hint()
    for markup in (w._toolbar, w._panels.matrix, w._footer):
        assert "<i>" not in markup.html
    assert any("<i>" in text.text for text in w._still().picture.texts)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.arange(13),), "2 to 12 items"),
        (([1],), "2 to 12 items"),
        ((LINE, np.median), "no update rule"),
        ((None, "avrage"), "Did you mean"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ds.InputError, match=message):
        ds.Worksheet(*arguments)
