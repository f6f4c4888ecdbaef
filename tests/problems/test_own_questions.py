"""A lecturer's own question in a set."""

import html
import json
import re
from xml.etree import ElementTree
from zipfile import ZipFile

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from grading.brute_force import all_answers, steps_of
from scipy.spatial.distance import squareform

TIED = squareform([1, 2, 9, 1, 6, 4.5])
NAMES = ["Ann Lee", "B#2}", "C*", "<Dé>"]


def own(folder, data, method, **more):
    return ds.problem_set(folder, ["a", "b"], questions=[{"data": data, "method": method, **more}])


def every_answer(method):
    for answer in all_answers((TIED * 2).astype(int).tolist(), method):
        yield [(*([NAMES[i] for i in sorted(side)] for side in pair), h / 2) for pair, h in answer]


@pytest.mark.parametrize("method", ["single", "complete", "average", "divisive"])
def test_a_tie_may_be_broken_either_way_on_paper_and_online(tmp_path, method):
    own(tmp_path, ds.distances(TIED, NAMES), method)
    quiz = ds.problem_set(tmp_path)
    (question,) = ElementTree.parse(quiz.export("q.xml")).findall("*[@type='cloze']")
    gaps = re.findall(r"\{1:[A-Z]+:([^}]*)\}", question.findtext("questiontext/text"))
    right = [
        [html.unescape(a[1:]).replace("\\*", "*") for a in gap.split("~") if a[0] == "="]
        for gap in gaps
    ]
    package = ZipFile(quiz.export("q.zip"))
    item = ElementTree.fromstring(package.read(package.namelist()[1]))
    asked = re.findall(r"height of \w+ (\d)", item.findtext(".//{*}mattext"))
    numbers = [float(one.text) for one in item.findall(".//{*}varequal")]
    answers = list(every_answer(method))
    assert len(answers) > 1 and "several right" in (tmp_path / "private/keys.html").read_text(
        "utf-8"
    )
    for answer in answers:
        lines = [f"{'+'.join(a)}, {'+'.join(b)}" for a, b, _ in answer]
        typed = "\n".join(f"{line}, {h:.2f}" for line, (*_, h) in zip(lines, answer, strict=True))
        assert quiz.grade({"a": answer, "b": typed}).correct.all()
        for line, (*_, h), pairs, heights in zip(
            lines, answer, right[::2], right[1::2], strict=True
        ):
            assert line in pairs and any(
                abs(float(one.split(":")[0]) - h) < 1e-5 for one in heights
            )
        assert pytest.approx(sum(answer[int(at) - 1][2] for at in asked)) in numbers


@pytest.mark.parametrize(
    ("data", "method", "cell"),
    [
        (ds.distances(TIED), "ward", "4.5"),
        (ds.similarities(1 - TIED / 20), "average", "0.775"),
        ([2, 6.5, 9, 15], "divisive", "6.5"),
        (pd.DataFrame({"x": [1, 2, 3, 4], "y": [0, 7, 1, 12]}), "ward", "12"),
        (ds.points([[0, 0], [1, 2], [5, 5], [9, 1]], metric="cityblock"), "single", "10"),
        (ds.sequences(["ACGT", "ACGA", "TCGA", "GGCC"]), "upgma", "4"),
    ],
)
def test_any_small_data_is_printed_stored_and_marked(tmp_path, data, method, cell):
    questions = ["cut", {"data": data, "method": method}]
    ds.problem_set(tmp_path, 2, questions=questions)
    assert len(ds.problem_set(tmp_path, 3, questions=questions)) == 3
    p = ds.problem_set(tmp_path)[3][1]
    assert ds.grade(p, steps_of(ds.cluster(data, method))) and ds.grade(p, p.solution)
    assert f"<td>{cell}</td>" in (tmp_path / "handouts" / "003-3.html").read_text("utf-8")
    assert json.loads((tmp_path / "private" / "set.json").read_bytes())["version"] == 3


def test_halved_heights_in_a_set(tmp_path):
    own(tmp_path, [0, 3, 10, 31], "upgma", halved=True)
    quiz = ds.problem_set(tmp_path)
    assert quiz.grade({"a": "A, B, 1.5; AB, C, 4.25; ABC, D, 13.33"}).correct["a"]
    assert "=4.25:" in quiz.export("q.xml").read_text("utf-8")
    with pytest.raises(ds.InputError, match="folder of its own"):
        own(tmp_path, [0, 3, 10, 32], "upgma", halved=True)


@pytest.mark.parametrize(
    ("data", "more", "words"),
    [
        (np.arange(13), {}, "4 to 12"),
        (ds.distances(TIED, list("AABC")), {}, "label of its own"),
        (ds.similarities(1 - TIED / 20), {}, "Ward linkage"),
        ([1, 2, 4, 8], {"kind": "cut"}, "not 'kind'"),
        ([1, 2, 4, 8], {"halved": True}, "branch lengths"),
    ],
)
def test_a_question_that_cannot_be_set_writes_nothing(tmp_path, data, more, words):
    with pytest.raises(ds.InputError, match=words):
        own(tmp_path, data, "ward", **more)
    assert not any(tmp_path.iterdir())


def test_too_many_ties_go_on_paper_only(tmp_path):
    quiz = own(tmp_path, ds.distances(1 - np.eye(7)), "single")
    assert quiz.export("q.tex").exists()
    with pytest.raises(ds.InputError, match="over 500 answers"):
        quiz.export("q.xml")
