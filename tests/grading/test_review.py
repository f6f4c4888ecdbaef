"""Checking a question of one's own."""

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.grading import check_question
from grading.brute_force import all_answers, steps_of
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import MAIN_METHODS, book
from scipy.spatial.distance import squareform


@pytest.mark.slow
@pytest.mark.parametrize("method", ["single", "complete", "average", "divisive"])
@settings(max_examples=10)
@given(cells=st.lists(st.integers(1, 4), min_size=10, max_size=10))
def test_it_counts_the_answers_that_the_definitions_allow(method, cells):
    valid = all_answers(squareform(cells).tolist(), method)
    check = check_question(ds.distances(squareform(cells)), method)
    assert check.answers == len(valid) and bool(check.ties) == (len(valid) > 1)
    assert check.trees == len({frozenset(pair for pair, _ in answer) for answer in valid})


def test_an_unnoticed_mistake_is_one_that_gets_full_marks():
    data = [0, 1, 10, 12]
    assert ds.grade(data, "average", steps_of(ds.cluster(data, "weighted"))).correct
    assert "unnoticed: averaging averages" in repr(check_question(data, "average"))
    assert check_question(book(), "average").unnoticed == ()


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_a_seeded_problem_is_fair(method):
    check = check_question(ds.problem(2, 6, method))
    assert (check.answers, check.ties, check.close_calls) == (1, (), ())
    assert set(check.unnoticed) <= {"merged bottom up"}


def test_ties_and_close_calls_are_told():
    assert "A tie at step 1: (A and B) and (B and C)." in repr(check_question([1, 2, 3], "single"))
    assert check_question([0, 2, 4.01], "complete").close_calls == (1,)


@pytest.mark.parametrize(("method", "n"), [("average", 6), ("divisive", 7)])
def test_counting_stops(method, n):
    assert "at least 500 right answers" in repr(check_question(ds.distances(1 - np.eye(n)), method))
