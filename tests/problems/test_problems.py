import hashlib
import json

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.engine.methods import MAIN_NAMES, NAMES
from grading.brute_force import all_answers, in_letters, steps_of
from scipy.spatial.distance import pdist, squareform

# Students' problems and teachers' keys depend on these. If one changes, fix the code, not the hash.
FINGERPRINTS = {
    "single": "cfa0e6371e86b837",
    "complete": "065df02356c8f2ce",
    "average": "0c2512afd258cb55",
    "ward": "6993bd61f5c2d271",
    "divisive": "8953900359d1b0b3",
}


def fingerprint(method):
    seeds = [*range(20), -1, 10**30, "s1234567", "Zoë", "李华"]
    problems = [ds.problem(seed, n, method) for seed in seeds for n in (4, 5, 6, 8, 12)]
    facts = [
        (p.table.to_numpy().tolist(), [(a, b, round(h, 6)) for a, b, h in p.solution])
        for p in problems
    ]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


@pytest.mark.slow
@pytest.mark.parametrize("method", MAIN_NAMES)
def test_a_seeds_problem_never_changes(method):
    assert fingerprint(method) == FINGERPRINTS[method]


@pytest.mark.parametrize("method", MAIN_NAMES)
@pytest.mark.parametrize("n", [4, 5, 6, 9, 12])
def test_the_solution_is_the_only_valid_answer(method, n):
    for seed in range(4):
        p = ds.problem(seed, n, method)
        numbers = p.table.to_numpy()
        exact = squareform(pdist(numbers, "sqeuclidean")) if method == "ward" else numbers
        (only,) = all_answers(exact.astype(int).tolist(), method)
        written = [("".join(a), "".join(b), pytest.approx(h)) for a, b, h in p.solution]
        assert in_letters(only) == written
        assert ds.grade(p.data, p.method, p.solution).correct
        assert ds.cluster(p.data, p.method).heights == pytest.approx([h for *_, h in p.solution])
        assert numbers.min() >= 0 and numbers.max() <= 50
        assert len({height for *_, height in p.solution}) == n - 1


@pytest.mark.slow
@pytest.mark.parametrize("method", MAIN_NAMES)
def test_every_other_linkage_misses(method):
    for seed in range(8):
        p = ds.problem(seed, 5 + seed % 3, method)
        for other in ["complete"] if method == "divisive" else set(NAMES) - {method, "divisive"}:
            steps = steps_of(ds.cluster(p.data, other), decimals=1)
            result = ds.grade(p.data, method, steps[::-1] if method == "divisive" else steps)
            assert not result.correct


@pytest.mark.slow
@pytest.mark.parametrize("method", MAIN_NAMES)
def test_seeds_give_different_problems(method):
    assert len({ds.problem(seed, 4, method).statement for seed in range(60)}) == 60


def test_an_id_gives_one_problem_however_it_was_read():
    assert len({ds.problem(seed).statement for seed in (7, 7.0, "7", " 7", np.int64(7))}) == 1
    assert ds.problem().statement != ds.problem().statement


def test_a_problem_shows_neither_seed_nor_key():
    p = ds.problem("s7654321", method="Ward's method")
    assert p.method == "ward" and repr(p) == p.statement and "A" in p.statement
    assert "7654321" not in p.statement + repr(vars(p))
    assert not any(f"{height:.1f}" in p.statement for *_, height in p.solution)


def test_changing_a_solution_does_not_change_the_key():
    p = ds.problem(1)
    p.solution.clear()
    assert len(p.solution) == 5


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"n": 3}, "from 4 to 12"),
        ({"n": 13}, "from 4 to 12"),
        ({"method": "median"}, "single, complete"),
        ({"method": np.max}, "single, complete"),
        ({"seed": 1.5}, "whole number or some text"),
        ({"seed": np.nan}, "whole number or some text"),
        ({"seed": " "}, "whole number or some text"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(ds.InputError, match=words):
        ds.problem(**options)
