"""Marks as an examiner gives them: half for the pair, half for the height, a slip charged once."""

from itertools import combinations, product

import dendrostep as ds
import numpy as np
import pytest
from grading.brute_force import steps_of
from hypothesis import given
from hypothesis import strategies as st
from samples import MAIN_METHODS, book

LINE = [2, 6, 9, 15, 25]
RIGHT = [("B", "C", 3), ("A", "BC", 5.5), ("ABC", "D", 9.33), ("ABCD", "E", 17)]


def verdicts(data, method, answer):
    result = ds.grade(data, method, answer)
    return list(zip(result.steps.verdict, result.steps.score, strict=True))


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_a_copying_slip_costs_one_height_and_the_wrong_linkage_costs_more(method):
    for seed in range(6):
        p = ds.problem(seed, 6, method)
        (a, b, height), *rest = p.solution
        slip = ds.grade(p, [(a, b, height + 0.7), *rest])
        assert (slip.score, slip.step, slip.mistake) == (0.9, 1, "wrong height")
        for other in {"single", "complete", "average", "weighted"} - {method}:
            steps = steps_of(ds.cluster(p.data, other), 2)
            assert ds.grade(p, steps[::-1] if method == "divisive" else steps).score < slip.score


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_pairs_without_heights_earn_the_pairs_share(method):
    p = ds.problem(3, 6, method)
    pairs = [("".join(a), "".join(b)) for a, b, _ in p.solution]
    for answer in (
        pairs,
        [(*pair, ...) for pair in pairs],
        "; ".join(f"{a}, {b}" for a, b in pairs),
        "\n".join(f"{i}. {a} + {b}" for i, (a, b) in enumerate(pairs, 1)),
    ):
        result = ds.grade(p, answer)
        assert (result.score, result.mistake, result.is_right_so_far) == (0.5, "no height", True)


def ward_by_centroids(p):
    """Lesson 2's formula, with every figure rounded to two decimals on the way."""
    for a, b, _ in p.solution:
        here, there = (p.table.loc[list(side)].mean().round(2) for side in (a, b))
        gap = round(float(np.linalg.norm(here - there)), 2)
        increase = round(round(len(a) * len(b) / (len(a) + len(b)), 2) * round(gap**2, 2), 2)
        yield a, b, round((2 * increase) ** 0.5, 2)


@pytest.mark.parametrize(("n", "count"), [(6, 30), (10, 8)])
def test_ward_by_the_centroid_formula_rounded_on_the_way_gets_full_marks(n, count):
    problems = [ds.problem(seed, n, "ward") for seed in range(count)]
    assert [ds.grade(p, ward_by_centroids(p)).score for p in problems] == [1] * count


def test_two_decimals_pass_wherever_one_does():
    answer = "D,F,1.41; A,E,2.24; C,DF,4.09; AE,B,6.03; ABE,CDF,9.30"
    assert ds.grade(ds.problem(6, 6, "ward"), answer).score == 1


def test_halved_heights_are_named_as_a_convention_and_charged_once():
    result = ds.grade(LINE, "upgma", [(a, b, height / 2) for a, b, height in RIGHT])
    assert (result.mistake, result.score) == ("heights halved", 7 / 8)
    assert "biology" in result.message
    assert result.steps.verdict.tolist()[1:] == ["follows through"] * 3


@pytest.mark.parametrize(
    "line",
    ["A, B, C, 1", "A + B + C at 1", "ABC at 1", "Merge A, B and C at 1", ("A", "B", "C", 1)]
    + [("AB", "C", 1)],
)
def test_tied_clusters_may_merge_in_one_line(line):
    assert ds.grade([0, 1, 2, 9], "single", [line, ("ABC", "D", 7)]).correct
    untied = ds.grade([0, 1, 2, 9], "complete", [line, ("ABC", "D", 9)])
    assert (untied.correct, untied.steps.score[3]) == (False, 1)


def test_a_textbooks_notation_with_numbered_items():
    data = ds.distances(
        "0\n.24 0\n.22 .15 0\n.37 .2 .15 0\n.34 .14 .28 .29 0\n.23 .25 .11 .22 .39 0",
        labels=range(1, 7),
    )
    answer = """dist({3},{6}) = 0.11
        dist({2},{5}) = 0.14
        dist({3,6},{4}) = 0.185
        dist({2,5},{3,6,4}) = (0.15 + 0.28 + 0.25 + 0.39 + 0.20 + 0.29) / (3 * 2) = 0.26
        distance({1}, {2,3,4,5,6}) = 0.28"""
    assert ds.grade(data, "average", answer).correct


@pytest.mark.parametrize(
    "third",
    ["ABC, D, 28/3 = 9.33", "d(ABC, D) = (2×11 + 6)/3 ≈ 9.33", ("ABC", "D", "28/3 = 9.33")],
)
def test_working_before_the_height(third):
    assert ds.grade(LINE, "average", [*RIGHT[:2], third, RIGHT[3]]).correct


@pytest.mark.parametrize(
    "aside", ["Hi", "Dear Dr Ng,", "s1234567", "20231234", "ID: 20231234", "Thanks, I hope so"]
)
def test_a_greeting_or_an_id_is_no_step(aside):
    p = ds.problem(1, 9)
    lines = [f"{''.join(a)}, {''.join(b)}, {height:.2f}" for a, b, height in p.solution]
    assert ds.grade(p, "\n".join([aside, *lines, aside])).correct
    assert ds.grade(p, "\n".join([aside, *lines[:4]])) == ds.grade(p, lines[:4])


def test_the_items_listed_before_or_after_the_steps_are_no_step():
    lines = [f"{a}, {b}, {height}" for a, b, height in RIGHT]
    assert ds.grade(LINE, "average", "\n".join(["A, B, C, D, E", *lines, "ABCDE"])).correct
    assert ds.grade(LINE, "average", "BC\nABC\nABCD\nABCDE").score == 0.5
    assert ds.grade(LINE, "average", "ABCDE").score == 0


def test_naming_clusters_by_a_member_is_charged_once():
    assert ds.grade(LINE, "average", "B,C,3; A,B,5.5; A,D,9.33; A,E,17").score == 7 / 8
    old_cells = "B-C 3; A-B 4; C-D 6; D-E 10"
    assert ds.grade(LINE, "single", old_cells).score == 7 / 8
    assert ds.grade(LINE, "complete", old_cells).score == 1 / 4


def test_a_fault_of_form_is_flagged_though_another_comes_first():
    result = ds.grade(LINE, "average", "B, C, 8; A, BC, 5.5; ABC, D, 9 1/3; ABCD, E, 17")
    assert (result.mistake, result.needs_reading) == ("wrong height", True)
    assert not ds.grade(LINE, "single", RIGHT).needs_reading


def test_a_pair_that_is_overlooked_is_charged_once():
    data = [0, 1, 10, 12, 20, 23, 40, 44]
    answer = "C,D,2; E,F,3; G,H,4; A,B,1; CD,EF,8; AB,CDEF,9; ABCDEF,GH,17"
    assert verdicts(data, "single", answer)[:5] == [
        ("wrong pair", 0.5),
        ("follows through", 1),
        ("follows through", 1),
        ("right", 1),
        ("right", 1),
    ]


def test_a_cluster_that_is_split_late_is_charged_once():
    answer = [("AB", "CDE", 10), ("A", "B", 2), ("C", "DE", 5), ("D", "E", 3)]
    assert ds.grade(book(), "divisive", answer).score == 7 / 8
    data = [0, 4, 20, 23, 40, 42]
    late = "AB,CDEF,42; CD,EF,22; C,D,3; E,F,2; A,B,4"
    assert ds.grade(data, "divisive", late).steps.score.tolist() == [1, 1, 0.5, 1, 1]


def test_steps_after_a_wrong_pair_are_judged_on_the_students_own_clusters():
    answer = [("A", "B", 4), ("AB", "C", 5), ("ABC", "D", 9.33), ("ABCD", "E", 17)]
    assert ds.grade(LINE, "average", answer).steps.score.tolist() == [0.5, 1, 1, 1]


def test_one_miscalculated_cell_that_turns_the_choice_is_charged_once():
    answer = [*RIGHT[:1], ("BC", "D", 4.5), ("A", "BCD", 8), ("ABCD", "E", 17)]
    assert ds.grade(LINE, "average", answer).score == 7 / 8


def worked_with_a_slip(p, at, error):
    """Lance-Williams by hand, with an error in the first new cell of one step."""
    first, standing, steps = p.data.square(), list("ABCDEF"), []
    cells = {frozenset("ABCDEF"[k] for k in ij): first[ij] for ij in combinations(range(6), 2)}
    for step in range(5):
        a, b = sorted(min(cells, key=cells.get))
        steps.append((a, b, round(ab := cells.pop(frozenset([a, b])), 2)))
        standing = [c for c in standing if c not in (a, b)]
        for c in standing:
            old = {x: cells.pop(frozenset([x, c])) for x in (a, b)}
            new = sum(len(x) * old[x] for x in old) / len(a + b)
            if p.method == "ward":
                total = sum(len(x + c) * old[x] ** 2 for x in old) - len(c) * ab**2
                new = (total / len(a + b + c)) ** 0.5
            cells[frozenset([a + b, c])] = new + error * (step == at and c == standing[0])
        standing.append(a + b)
    return steps


@pytest.mark.parametrize("method", ["average", "ward"])
def test_one_miscalculated_cell_costs_one_height_wherever_it_shows(method):
    for p in (ds.problem(seed, 6, method) for seed in range(3)):
        for at, error in product(range(3), (-2.1, 1.9, 9.7)):
            assert ds.grade(p, worked_with_a_slip(p, at, error)).score == 0.9


def test_a_miscopied_height_is_followed_through_wards_update():
    second = ((2 * 9**2 + 2 * 7**2 - 4.5**2) / 3) ** 0.5
    assert verdicts([0, 2, 9], "ward", [("A", "B", 4.5), ("AB", "C", second)]) == [
        ("wrong height", 0.5),
        ("follows through", 1),
    ]


@pytest.mark.parametrize("second", [None, "A, Z, 5.5", ("A", "AB", 5.5)])
def test_marking_goes_on_after_a_lost_step(second):
    result = ds.grade(LINE, "average", [RIGHT[0], second, *RIGHT[2:]])
    assert (result.step, result.steps.score.tolist()) == (2, [1, 0, 1, 1])


def test_a_half_filled_table():
    result = ds.grade(LINE, "average", [*RIGHT[:2], (..., ..., ...), (..., ..., ...)])
    assert (result.mistake, result.score, result.is_right_so_far) == ("incomplete", 0.5, True)
    assert not ds.grade(LINE, "average", [("B", "C"), ("D", "E", 10)]).is_right_so_far


@pytest.mark.slow
@given(st.sampled_from(MAIN_METHODS), st.data())
def test_only_a_right_answer_scores_one_and_the_steps_add_up(method, drawn):
    clusters = ["".join(c) for size in (1, 2, 3) for c in combinations("ABCD", size)]
    step = st.tuples(*[st.sampled_from(clusters)] * 2, st.sampled_from([1, 2, 3, None]))
    tree = ds.cluster([0, 1, 2, 3], method)
    answer = drawn.draw(st.lists(step | st.sampled_from(steps_of(tree)), max_size=5))
    result = ds.grade(tree.data, method, answer)
    assert 0 <= result.score <= 1 and (result.score == 1) == result.correct
    assert len(result.steps) >= 3
    if len(result.steps) == 3:
        assert result.score == pytest.approx(result.steps.score.mean())


def test_one_item_by_divisive():
    assert ds.grade([3], "divisive", []).correct
    assert not ds.grade([3], "divisive", "A, A, 0").correct


def test_an_answer_must_be_given():
    with pytest.raises(ds.InputError, match="ds.grade"):
        ds.grade(LINE, "average")


def test_a_label_keeps_its_case_in_the_table_of_steps():
    data = ds.points([0, 1, 5], labels=["p1", "p2", "p3"])
    assert ds.grade(data, "single", "p1, p2, 3").steps.message[1].startswith("p1 and p2")
