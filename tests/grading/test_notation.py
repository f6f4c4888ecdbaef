"""Answers as students really write them."""

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from grading.brute_force import steps_of
from hypothesis import given, settings
from hypothesis import strategies as st

LINE = ds.points([0, 2, 7])


@pytest.mark.parametrize(
    "pair",
    ["AB", "ba", "A+B", "A + B", "{A, B}", "(A,B)", "A B", "A and B", "['A', 'B']", " AB "]
    + [["A", "B"], ("B", "A"), {"A", "B"}, np.array(["A", "B"]), [["A"], "B"]],
)
def test_ways_to_write_a_cluster(pair):
    assert ds.grade(LINE, "single", [("A", ["B"], 2), ("C", pair, 5)]).correct


@pytest.mark.parametrize(
    "answer",
    [
        "A, B, 2\nAB, C, 5",
        "A B 2; AB C 5;",
        "1. A + B at 2\r\n\r\n2. A+B + C at 5.",
        "Step 1: a and b = 2,0\nStep 2: {a, b} and c = 5",
        "A\tB\t2\nA, B\tC\t5",
        "A,B,2\n(A,B),C,5",
        "(A, B, 2),\n([A, B], C, 5)",
        "[('A', 'B', 2), (['A', 'B'], 'C', 5)]",
        ["A | B: 2", "A B | C: 5"],
        pd.DataFrame([["A", "B", 2], ["AB", "C", 5], [None, None, None]]),
        np.array([["A", "B", "2"], ["AB", "C", "5"]]),
        [("A", "B", 2), ("AB", "C", 5), ...],
    ],
    ids=lambda answer: repr(answer)[:30],
)
def test_ways_to_write_an_answer(answer):
    assert ds.grade(LINE, "single", answer).message == "Correct."


@pytest.mark.parametrize("method", ["average", "divisive"])
@pytest.mark.parametrize(
    "labels",
    [
        ["Phone", "Wallet", "Book", "Tablet", "Monitor", "Rug"],
        ["Ann", "Ann", "Bo", "Bo", "Ann", "bo"],
        ["a+b", "a", "b", "c, d", "(e)", "x" * 60],
        ["P1", "P10", "P11", "P2", "P", "北京"],
        [1, 2, 12, 21, 3, 121],
    ],
    ids=str,
)
def test_the_widgets_names_and_the_trees_own_pairs(labels, method):
    data = ds.points(ds.datasets.products().coordinates, labels=labels)
    tree = ds.cluster(data, method)
    named = [
        (*(tree.names[node] for node in tree.state(s).pair_nodes), height)
        for s, height in enumerate(tree.heights)
    ]
    assert ds.grade(data, method, named).message == "Correct."
    by_label, do_repeat = ds.grade(data, method, steps_of(tree)), len(set(labels)) < len(labels)
    assert (by_label.correct, by_label.needs_reading) == (not do_repeat, do_repeat)


def test_a_numbered_name_follows_the_students_own_merges():
    data = ds.points([0, 1, 2, 3], labels=["Aberdeen", "Brighton", "Carlisle", "Dumfries"])
    for name in ("Group 1", "g1"):
        answer = f"Carlisle, Dumfries, 1\n{name}, Brighton, 1\nGroup 2, Aberdeen, 1"
        assert ds.grade(data, "single", answer).correct


def test_numbered_items():
    data = ds.points([0, 2, 7], labels=[1, 2, 3])
    assert ds.grade(data, "single", [(1.0, "2", 2), ("12", 3, 5)]).correct
    assert ds.grade(data, "single", "1,2,2\n(1,2),3,5").correct
    assert ds.grade(data, "single", "1 2 2\n12 3 5").correct


@pytest.mark.parametrize("blank", [None, ..., [], "", " \n", np.nan, pd.NA, [(..., ..., ...)]])
def test_no_answer(blank):
    assert ds.grade(LINE, "single", blank).mistake == "not attempted"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (42, "list of steps"),
        ({"A": "B"}, "list of steps"),
        ([("A",)], "two clusters and a height"),
        ([("A", "Z", 2)], "The items are A, B, C"),
        ([("A", [], 2)], "empty"),
        ([("A", "BB", 2)], "twice"),
        ([("A", "B", "two")], "not a number"),
        ([("A", "B", np.inf)], "not a number"),
        ([("A", "B", "1/0")], "not a number"),
        ([("A", "B", 10**400)], "not a number"),
        ("I ran out of time", "two clusters and a height"),
        ("A " * 200_000, "longer than"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_an_unreadable_answer_is_told_why(answer, words):
    result = ds.grade(LINE, "single", answer)
    assert result.mistake == "unreadable" and words in result.message


def test_what_a_student_wrote_stays_text_in_a_notebook():
    html = ds.grade(LINE, "single", "<script>")._repr_html_()
    assert "&lt;script&gt;" in html and "<script>" not in html


def test_a_wrong_step_is_reported_before_a_later_unreadable_one():
    assert ds.grade(LINE, "single", [("B", "C", 5), ("?", "A", 2)]).step == 1


scraps = st.one_of(
    st.sampled_from(["A", "B", "C", "AB", "BC", "ABC", None, ..., b"A", 2, 5, 7, pd.NA]),
    st.text("ABC 25,;+(){}[]'\n\x00√/e-", max_size=14),
    st.floats(),
    st.complex_numbers(),
    st.decimals(),
)
junk = st.recursive(scraps, lambda inner: st.lists(inner, max_size=4) | st.tuples(*[inner] * 3))


@settings(max_examples=120)
@given(junk, st.sampled_from(["average", "divisive"]))
def test_nothing_a_student_writes_raises(answer, method):
    result = ds.grade(LINE, method, answer)
    assert result.message and result.correct == (result.mistake is None)
