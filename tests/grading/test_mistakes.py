"""Heights as people round them, and mistakes by name."""

import re
from pathlib import Path

import dendrostep as ds
import numpy as np
import pytest
from grading.brute_force import steps_of
from scipy.spatial.distance import squareform

LINE = [2, 6, 9, 15, 25]
BOOK = ds.distances(squareform([2, 6, 10, 9, 5, 9, 8, 4, 5, 3]))
SIMILAR = ds.similarities([[1, 0.9, 0.1], [0.9, 1, 0.2], [0.1, 0.2, 1]])
PLANE = [[0, 0], [1, 2], [4, 6], [9, 9]]
UPWARD = ds.problem(0, 6, "divisive").data
SPLITS = ds.problem(7, 6, "divisive").data


def with_heights(data, method, heights):
    steps = steps_of(ds.cluster(data, method))
    return [(a, b, height) for (a, b, _), height in zip(steps, heights, strict=True)]


@pytest.mark.parametrize(
    ("data", "method", "heights", "mistake"),
    [
        (LINE, "average", [3, 5.5, 9.3, 17], None),
        (LINE, "average", ["3.0", "5,5", "28/3", np.float32(17)], None),
        (LINE, "average", [3, 6, 9, 17], "rounded too far"),
        (LINE, "average", [3, 5.5, 9, 17], "rounded too far"),
        (LINE, "average", [3, 5.5, 9.4, 17], "wrong height"),
        (LINE, "average", [3, 5.5, 9.34, 17], None),
        (LINE, "average", [3, 5.5, 9.33, 17.1], "wrong height"),
        (LINE, "average", [3, 5.5, -9.33, 17], "wrong height"),
        (BOOK, "weighted", [2, 3, 4.5, 7.3], None),
        (BOOK, "weighted", [2, 3, 4.5, 7.2], None),
        (BOOK, "ward", [2, 3, 4.9, 11.8], None),
        (BOOK, "ward", [2, 3, 4.93, 12], "rounded too far"),
        (BOOK, "ward", [2, 3, 4.93, 11.7], "wrong height"),
        (BOOK, "ward", [2, 3, 4.9, 11], "wrong height"),
        ([0, 0.04, 1], "single", [0, 0.96], "rounded too far"),
        ([0, 0.004, 0.01], "single", [0, 0.006], "rounded too far"),
        ([0, 0.004, 3], "single", [0, 3], None),
        ([0, 1e-7, 3.33e-7], "single", [1e-7, 2.3e-7], None),
        ([0, 1e-7, 3.33e-7], "single", [1e-7, 2.4e-7], "wrong height"),
        ([0, 1234.4, 5000], "single", [1230, 3770], None),
        ([0, 1004, 5000.5], "single", [990, 3996.5], "wrong height"),
        ([0, 95.25, 210.75], "single", [95.25, 116], None),
        ([0, 1235], "single", [1240], None),
        ([[0, 0], [2, 3]], "single", ["√13"], None),
        # Each of these could be a rounding, but is another linkage's height.
        ([0, 1, 12], "average", [1, 12], "complete linkage"),
        (SIMILAR, "average", [0.9, 0.2], "single linkage"),
    ],
)
def test_rounding(data, method, heights, mistake):
    assert ds.grade(data, method, with_heights(data, method, heights)).mistake == mistake


@pytest.mark.parametrize("decimals", [1, 2])
@pytest.mark.parametrize("seed", range(12))
def test_rounding_carried_forward_through_wards_update(seed, decimals):
    problem = ds.problem(seed, 7, "ward")
    start = problem.data.square().round(decimals)
    d = {frozenset("ABCDEFG"[i] + "ABCDEFG"[j]): start[i, j] for i, j in np.ndindex(7, 7)}
    standing, steps = set("ABCDEFG"), []
    for a, b, _ in problem.solution:
        a, b = "".join(a), "".join(b)
        steps.append((a, b, ab := d[frozenset([a, b])]))
        standing -= {a, b}
        merged = "".join(sorted(a + b))
        for c in standing:
            total = sum(len(x + c) * d[frozenset([x, c])] ** 2 for x in (a, b)) - len(c) * ab**2
            d[frozenset([merged, c])] = round((total / len(merged + c)) ** 0.5, decimals)
        standing.add(merged)
    assert ds.grade(problem.data, "ward", steps).correct


def by(data, method):
    return steps_of(ds.cluster(data, method), 2)


MISTAKES = [
    (LINE, "average", by(LINE, "weighted"), "averaging averages", 3),
    (BOOK, "average", by(BOOK, "single"), "single linkage", 3),
    (BOOK, "single", by(BOOK, "complete"), "complete linkage", 3),
    (BOOK, "weighted", by(BOOK, "average"), "average linkage", 4),
    (BOOK, "ward", by(BOOK, "centroid"), "centroid linkage", 3),
    (BOOK, "average", with_heights(BOOK, "average", [2, 3, 4, 6]), "matrix not updated", 3),
    (BOOK, "average", [("A", "B", 2), ("D", "E", 3), ("C", "D", 4)], "matrix not updated", 3),
    (SIMILAR, "single", [("A", "C", 0.1), ("AC", "B", 0.2)], "similarity read as distance", 1),
    (SIMILAR, "single", [("A", "B", 0.1), ("AB", "C", 0.8)], "converted to distance", 1),
    (BOOK, "single", [("A", "D", 10)], "distance read as similarity", 1),
    (PLANE, "single", [("A", "B", 5), ("AB", "C", 25), ("ABC", "D", 34)], "squared distances", 1),
    (BOOK, "centroid", with_heights(BOOK, "centroid", [4, 9, 18.25, 57.9]), "squared distances", 1),
    (PLANE, "single", [("A", "B", 3), ("AB", "C", 7), ("ABC", "D", 8)], "another metric", 1),
    ([0, 1, 9], "ward", [("A", "B", 0.5), ("AB", "C", 48.17)], "ward in the other unit", 1),
    ([0, 1, 9], "ward", [("A", "B", 0.71), ("AB", "C", 6.94)], "ward in the other unit", 1),
    ([0, 1, 9], "ward", [("A", "B", 1), ("AB", "C", 11)], "distances not squared", 2),
    (BOOK, "single", [("D", "E", 3)], "wrong pair", 1),
    (BOOK, "single", [("A", "B", 2), ("ABC", "D", 4)], "not a cluster", 2),
    (BOOK, "single", [("A", "B", 2), ("AB", "B", 2)], "not a cluster", 2),
    (BOOK, "single", by(BOOK, "single")[:2], "incomplete", 3),
    (BOOK, "single", [*by(BOOK, "single"), ("A", "B", 2)], "too many steps", 5),
    (BOOK, "single", by(BOOK, "single")[::-1], "wrong direction", 1),
    (BOOK, "divisive", by(BOOK, "complete"), "wrong direction", 1),
    (BOOK, "divisive", [("AB", "CDE", 10), ("A", "B", 2)], "not the widest cluster", 2),
    (BOOK, "divisive", [("AB", "CDE", 7.83), ("C", "DE", 4.5)], "height not diameter", 1),
    (BOOK, "divisive", [("AB", "CDE", 5), ("C", "DE", 3)], "height not diameter", 1),
    (BOOK, "divisive", [("A", "BCDE", 10)], "stopped early", 1),
    (BOOK, "divisive", [("ABC", "DE", 10)], "moved too many", 1),
    (BOOK, "divisive", [("AD", "BCE", 10)], "wrong split", 1),
    (BOOK, "divisive", [("AB", "CD", 10)], "not a cluster", 1),
    ([0, 1, 4, 10], "divisive", [("AB", "CD", 10)], "sums not averages", 1),
    (UPWARD, "divisive", by(UPWARD, "complete")[::-1], "merged bottom up", 1),
    (SPLITS, "divisive", [("ABCD", "EF", 20)], "split around farthest pair", 1),
]


@pytest.mark.parametrize(("data", "method", "answer", "mistake", "step"), MISTAKES)
def test_mistakes_are_named_at_the_first_wrong_step(data, method, answer, mistake, step):
    result = ds.grade(data, method, answer)
    assert (result.correct, result.mistake, result.step) == (False, mistake, step)
    opening = "Right so far: 2 of 4 steps." if mistake == "incomplete" else f"Step {step}: "
    assert result.message.startswith(opening)
    assert not result and result.score < 1


def test_the_message_gives_the_figures():
    result = ds.grade(LINE, "average", by(LINE, "weighted"))
    assert "D and E are at 10, but ABC and D are closer, at 9.333." in result.message
    assert result.score == 0.625


def test_the_message_admits_when_two_mistakes_fit():
    result = ds.grade([0, 1, 4, 10], "divisive", [("AB", "CD", 10)])
    assert result.message.endswith("(Other mistakes give this too: moved too many.)")


def test_a_near_tie_is_shown_with_enough_digits():
    assert "1.00001," in ds.grade([0, 1, 2.00001], "single", [("B", "C", 1)]).message


def test_the_manual_lists_the_names():
    manual = (Path(__file__).parents[2] / "docs" / "exams.md").read_text(encoding="utf-8")
    assert {case[3] for case in MISTAKES} <= set(re.findall("`([a-z ]+)`", manual))
