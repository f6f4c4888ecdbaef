"""One entry at a time, as the worksheet asks."""

import dendrostep as ds
import pytest
from dendrostep import grading
from samples import book

LINE = [2, 6, 9, 15, 25]
SIMILAR = ds.similarities([[1, 0.9, 0.1], [0.9, 1, 0.2], [0.1, 0.2, 1]])


@pytest.mark.parametrize(
    ("data", "method", "step", "other", "written", "mistake", "words"),
    [
        (LINE, "average", 2, 3, 10.25, "averaging averages", "BC has two members"),
        (LINE, "average", 2, 3, 7.5, "single linkage", "the smaller of the two rows"),
        (LINE, "average", 2, 3, 4.67, "heights halved", "biology"),
        (LINE, "average", 2, 3, 9, "rounded too far", "2 decimals"),
        (LINE, "average", 2, 3, 8.1, "wrong height", "cells of A and BC with D"),
        (LINE, "single", 1, 3, 9, "complete linkage", "the larger of the two rows"),
        (SIMILAR, "single", 1, 2, 0.1, "complete linkage", "the smaller of the two rows"),
        ([0, 1, 9], "ward", 1, 2, 48.17, "ward in the other unit", "sum of squares"),
        ([0, 1, 9], "ward", 1, 2, 11, "distances not squared", "squares"),
    ],
)
def test_a_wrong_cell_is_named(data, method, step, other, written, mistake, words):
    state = ds.cluster(data, method).state(step)
    true = state.proximity(state.last_node, other)
    found = grading.diagnose_cell(state, other, written)
    assert found.mistake == mistake and words in found.message
    assert f"{true:.3g}" not in found.message
    assert grading.diagnose_cell(state, other, round(true, 2)) is None


def test_a_pair():
    state = ds.cluster([1, 2, 3, 9], "single").state(0)
    assert grading.diagnose_pair(state, 2, 1) is None
    assert grading.diagnose_pair(state, 0, 2).mistake == "wrong pair"
    assert grading.diagnose_pair(state, 0, 3).mistake == "distance read as similarity"


@pytest.mark.parametrize(
    ("splinter", "item", "mistake"),
    [
        ([], 0, None),
        ([], 3, "split around farthest pair"),
        ([], 2, "wrong split"),
        ([0], 1, None),
        ([0], None, "stopped early"),
        ([0, 1], None, None),
        ([0, 1], 2, "moved too many"),
    ],
)
def test_a_move(splinter, item, mistake):
    state = ds.cluster(book(), "divisive").state(0)
    found = grading.diagnose_move(state, state.next_node, splinter, item)
    assert (found and found.mistake) == mistake


def test_the_widest_cluster():
    state = ds.cluster(book(), "divisive").state(1)
    narrow, wide = state.nodes
    assert grading.diagnose_widest(state, wide) is None
    assert grading.diagnose_widest(state, narrow).mistake == "not the widest cluster"


def test_copying_the_wrong_one_of_two_close_cells_is_caught():
    state = ds.cluster([0, 0.04, 2.48, 9, 20], "complete").state(1)
    verdicts = [grading.diagnose_cell(state, 2, typed) for typed in (2.48, 2.5, 2.44)]
    assert verdicts[:2] == [None, None] and verdicts[2].mistake == "single linkage"
