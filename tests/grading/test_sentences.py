"""Answers as students type them into a form. A right one must not lose its marks to its wording."""

import dendrostep as ds
import pandas as pd
import pytest
from samples import book

MERGES = [("A", "B", 2), ("D", "E", 3), ("C", "DE", 4.5), ("AB", "CDE", 7.83)]
SPLITS = [("AB", "CDE", 10), ("C", "DE", 5), ("D", "E", 3), ("A", "B", 2)]
EITHER_WAY = [
    "{a} + {b} = {h}",
    "{a} & {b} ({h})",
    "{a}, {b}, h={h}",
    "{a} ∪ {b} ≈ {h}",
    "{a}–{b} {h}",
    "{a};{b};{h}",
    "{i}\t{a}\t{b}\t{h}",
    "{i},{a},{b},{h}",
    "{i}.{a},{b},{h}",
    "- {a}, {b}, {h}",
    "| {i} | {a} | {b} | {h} |",
]
MERGING = [
    "Step {i}: merge {a} and {b} at {h}",
    "Merge cluster {a} with {b} at height {h}",
    "{a} and {b} join at a distance of {h}.",
    "{a} and {b} merged at {h}, making {whole}.",
    "d({a},{b}) = {h}",
    "{a}+{b} -> {whole} at {h}",
    "{whole} at {h}",
    "{{{listed}}}: {h}",
]
SPLITTING = [
    "{whole} -> {a} | {b} at {h}",
    "Split {whole} into {a} and {b} (diameter {h})",
    "{whole} split into {a} and {b} at {h}.",
]


def typed(steps, form, between="\n"):
    return between.join(
        form.format(i=i, a=a, b=b, h=h, whole=a + b, listed=", ".join(a + b))
        for i, (a, b, h) in enumerate(steps, 1)
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "steps", "form"),
    [("average", MERGES, form) for form in EITHER_WAY + MERGING]
    + [("divisive", SPLITS, form) for form in EITHER_WAY + SPLITTING],
)
def test_the_wording_does_not_change_the_grade(method, steps, form):
    wrong = [*steps[:2], (*steps[2][:2], 4), steps[3]]
    for answer in (steps, wrong, steps[:2]):
        assert ds.grade(book(), method, typed(answer, form)) == ds.grade(book(), method, answer)


@pytest.mark.parametrize("form", ["({a},{b},{h})", "{a}+{b} at {h}", "({a}), ({b}), {h}"])
def test_steps_may_share_a_line(form):
    assert ds.grade(book(), "average", typed(MERGES, form, ", ")).correct


@pytest.mark.parametrize(
    "header", ["cluster 1, cluster 2, height", "| One | Other | Distance |\n|---|---|--:|"]
)
def test_a_header_is_no_step(header):
    assert ds.grade(book(), "average", f"{header}\n{typed(MERGES, '{a}, {b}, {h}')}").correct


def test_the_handouts_table_is_read_with_its_step_column():
    table = pd.DataFrame(MERGES, index=range(1, 5)).reset_index()
    assert ds.grade(book(), "average", table).correct


def test_a_label_may_be_one_of_the_filler_words():
    data = ds.points([0, 1, 5], labels=["Height", "Cluster 2", "Join"])
    answer = "Height, Cluster 2, 1\n{Height, Cluster 2}, Join, 4"
    assert ds.grade(data, "single", answer).correct


def test_a_whole_that_is_not_two_clusters_is_not_guessed_at():
    result = ds.grade(book(), "average", "AB at 2\nCDE at 4.5")
    assert (result.step, result.mistake) == (2, "unreadable")
