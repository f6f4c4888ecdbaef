"""An answer that took no work earns little, even with the true height of each of its pairs."""

import random
from itertools import combinations
from statistics import fmean

import dendrostep as ds
import pytest
from dendrostep.grading.rules.mistakes import right_rule
from samples import MAIN_METHODS


def cells(p):
    d, names = p.data.square(), p.data.labels
    return [(names[i], names[j], round(d[i, j], 2)) for i, j in combinations(range(len(d)), 2)]


def with_heights(p, pairs, height=None):
    turns = right_rule(p.trees[0]).follow(pairs)
    return [
        (
            *([p.data.labels[row] for row in side] for side in pair),
            height(pair) if height else turn.height,
        )
        for pair, turn in zip(pairs, turns, strict=True)
    ]


def alphabetical(p):
    """Add A, B, C in turn, or peel them off."""
    rows = range(len(p.data))
    if p.method == "divisive":
        return [(frozenset([i]), frozenset(rows[i + 1 :])) for i in rows[:-1]]
    return [(frozenset(rows[:i]), frozenset([i])) for i in rows[1:]]


def at_random(p, rng):
    standing, pairs = [frozenset([row]) for row in range(len(p.data))], []
    while len(standing) > 1:
        pairs.append(tuple(rng.sample(standing, 2)))
        standing = [c for c in standing if c not in pairs[-1]] + [frozenset().union(*pairs[-1])]
    return pairs[::-1] if p.method == "divisive" else pairs


def largest_left(p):
    return lambda pair: max(p.data.square()[i, j] for i, j in combinations(pair[0] | pair[1], 2))


STRATEGIES = {
    "every cell": lambda p, rng: cells(p),
    "every cell, smallest first": lambda p, rng: sorted(cells(p), key=lambda cell: cell[2]),
    "every cell, largest first": lambda p, rng: sorted(cells(p), key=lambda cell: -cell[2]),
    "alphabetical, true heights": lambda p, rng: with_heights(p, alphabetical(p)),
    "alphabetical, largest cell": lambda p, rng: with_heights(p, alphabetical(p), largest_left(p)),
    "alphabetical, no heights": lambda p, rng: with_heights(p, alphabetical(p), lambda _: None),
    "random, true heights": lambda p, rng: with_heights(p, at_random(p, rng)),
    "random, any cell": lambda p, rng: with_heights(
        p, at_random(p, rng), lambda _: rng.choice(cells(p))[2]
    ),
}


def mean_scores(method, n, count):
    rng, problems = random.Random(0), [ds.problem(seed, n, method) for seed in range(count)]
    return {
        name: fmean(ds.grade(p, answer(p, rng)).score for p in problems)
        for name, answer in STRATEGIES.items()
    }


@pytest.mark.slow
@pytest.mark.parametrize("method", MAIN_METHODS)
def test_no_work_averages_a_quarter_at_most(method):
    assert {name: mean for name, mean in mean_scores(method, 6, 40).items() if mean > 0.25} == {}


def test_lines_too_many_are_not_free():
    p = ds.problem(1, 6)
    scores = [ds.grade(p, p.solution + cells(p)[:extra]).score for extra in range(4)]
    assert scores == [1, 0.9, 0.7, 0.5]


def test_two_slips_of_order_cost_two_pairs():
    data = [0, 1, 10, 12, 30, 33, 60, 64]
    answer = "C,D,2; A,B,1; G,H,4; E,F,3; AB,CD,9; ABCD,EF,18; ABCDEF,GH,27"
    assert ds.grade(data, "single", answer).score == 6 / 7


def test_twice_taking_the_second_closest_pair_costs_two_pairs():
    answer = "B,C,2; A,BC,1; D,E,5; ABC,DE,4; ABCDE,F,30"
    assert ds.grade([0, 1, 3, 7, 12, 42], "single", answer).score == 0.8


def test_a_far_pair_is_a_guess_and_the_third_closest_is_a_slip():
    answer = "A,D,7; B,E,11; AD,BE,1; ABDE,C,2; ABCDE,F,30"
    assert ds.grade([0, 1, 3, 7, 12, 42], "single", answer).score == 0.5
    answer = "A,C,3; AC,B,1; D,E,5; ABC,DE,4; ABCDE,F,30"
    assert ds.grade([0, 1, 3, 7, 12, 42], "single", answer).score == 0.8
