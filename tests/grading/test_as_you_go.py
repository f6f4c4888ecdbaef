"""One entry at a time, as the worksheet asks."""

from bisect import bisect

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.grading import as_you_go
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
    found = as_you_go.diagnose_cell(state, other, written)
    assert found.mistake == mistake and words in found.message
    assert f"{true:.3g}" not in found.message
    assert as_you_go.diagnose_cell(state, other, round(true, 2)) is None


def test_a_pair():
    state = ds.cluster([1, 2, 3, 9], "single").state(0)
    assert as_you_go.diagnose_pair(state, 2, 1) is None
    assert as_you_go.diagnose_pair(state, 0, 2).mistake == "wrong pair"
    assert as_you_go.diagnose_pair(state, 0, 3).mistake == "distance read as similarity"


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
    found = as_you_go.diagnose_move(state, splinter, item)
    assert (found and found.mistake) == mistake


def test_the_widest_cluster():
    state = ds.cluster(book(), "divisive").state(1)
    found = [as_you_go.diagnose_diameter(state, *ends) for ends in [(2, 4), (0, 1), (2, 3), (0, 3)]]
    assert found[0] is None and found[1].mistake == "not the widest cluster"
    assert "farther apart" in found[2].message and "parted already" in found[3].message


def test_copying_the_wrong_one_of_two_close_cells_is_caught():
    state = ds.cluster([0, 0.04, 2.48, 9, 20], "complete").state(1)
    verdicts = [as_you_go.diagnose_cell(state, 2, typed) for typed in (2.48, 2.5, 2.44)]
    assert verdicts[:2] == [None, None] and verdicts[2].mistake == "single linkage"


def cells_of(tree):
    for step in range(1, len(tree.heights)):
        state = tree.state(step)
        yield from ((state, node) for node in state.nodes.tolist() if node != state.last_node)


def test_stopping_at_the_centroid_distance_in_ward_is_named():
    for seed in range(6):
        p = ds.problem(seed, 4 + seed % 3, "ward")
        for state, other in cells_of(tree := ds.cluster(p)):
            here, there = (
                p.table.iloc[tree.hierarchy.members(node)].mean()
                for node in (state.last_node, other)
            )
            found = as_you_go.diagnose_cell(state, other, round(np.linalg.norm(here - there), 2))
            assert "two centroids" in found.message or "centroid linkage" in found.message


def test_the_nearest_mistake_is_named_and_another_that_fits_is_too():
    state = ds.cluster(ds.problem(3, 4, "ward")).state(1)
    for other, typed in [(1, 4.03), (2, 4.72)]:
        assert as_you_go.diagnose_cell(state, other, typed).mistake == "centroid linkage"
    both = as_you_go.diagnose_cell(ds.cluster(LINE, "average").state(2), 3, 7.5)
    assert both.message.endswith("(Other mistakes give this too: matrix not updated.)")


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
def test_the_reply_changes_only_at_a_boundary(method):
    for state, other in cells_of(ds.cluster(ds.problem(1, 4, method, "coordinates"))):
        bounds = as_you_go.cell_boundaries(state, other)
        for typed in (np.arange(0, 3000, 3) / 100).tolist():
            at = bisect(bounds, typed)
            if typed not in bounds and 0 < at < len(bounds):
                between = (bounds[at - 1] * 0.5123456789012) + (bounds[at] * 0.4876543210988)
                replies = [as_you_go.diagnose_cell(state, other, one) for one in (typed, between)]
                assert replies[0] == replies[1]
