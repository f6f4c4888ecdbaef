"""Each kind's key against SciPy and the definitions, and its grader."""

import hashlib

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.grading.rules.mistakes import mistaken_answers
from dendrostep.problems import KINDS
from dendrostep.problems.kinds.seeding import letters_of
from grading.brute_force import all_answers, in_letters, steps_of
from samples import MAIN_METHODS
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import pdist, squareform

# Sets in use depend on these. If one changes, fix the code, not the hash.
FINGERPRINTS = {
    "similarities": "fde6be0e757b2a7f",
    "coordinates": "648af4cc18a16673",
    "two linkages": "86be38e47a839bd7",
    "cut": "226a88558ac60965",
    "cophenetic": "1b4d401693a060cf",
    "dendrograms": "aacfe73861b29a49",
}
CASES = [
    (kind, method)
    for kind in KINDS[1:]
    for method in (["average"] if kind == "dendrograms" else MAIN_METHODS)
    if (kind, method) != ("similarities", "ward")
]


def condensed(p):
    table = p.table.to_numpy(float)
    if list(p.table.columns) == ["x", "y"]:
        return pdist(table)
    return squareform(1 - table if p.kind == "similarities" else table, checks=False)


def fingerprint(kind):
    problems = [ds.problem(n, n, m, k) for k, m in CASES if k == kind for n in (4, 5, 6, 8)]
    facts = [(p.table.to_numpy().tolist(), p.conclusion and str(p.solution)[:12]) for p in problems]
    facts += [(getattr(p, "height", None), getattr(p, "items", None)) for p in problems]
    return hashlib.sha256(str(facts).encode()).hexdigest()[:16]


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS[1:])
def test_a_seeds_problem_never_changes(kind):
    assert fingerprint(kind) == FINGERPRINTS[kind]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "method"), CASES)
def test_the_key_is_right_and_nothing_else_is_given_away(kind, method):
    p = ds.problem("s7654321", 6, method, kind)
    assert ds.grade(p, p.solution).score == 1
    assert ds.grade(p, None).mistake == "not attempted"
    assert "7654321" not in repr(vars(p)) + p._repr_html_()
    assert p.conclusion in repr(ds.worked_solution(p))
    for junk in ["I ran out of time", [[]], {"?": 1}, object(), np.zeros((2, 2)), ["\0"] * 3, -1]:
        assert ds.grade(p, junk).score == 0


@pytest.mark.parametrize("kind", ["similarities", "coordinates", "two linkages"])
@pytest.mark.parametrize("method", ["single", "complete", "average", "divisive"])
def test_there_is_one_valid_tree(kind, method):
    for seed in range(3):
        p = ds.problem(seed, 6, method, kind)
        exact = np.rint(squareform(condensed(p)) * 1e7).astype(int).tolist()
        solutions = p.solution if kind == "two linkages" else {method: p.solution}
        for name, solution in solutions.items():
            (only,) = all_answers(exact, name)
            unit = (lambda h: 1 - h) if kind == "similarities" else float
            assert [(a, b, pytest.approx(unit(h / 1e7))) for a, b, h in in_letters(only)] == [
                ("".join(a), "".join(b), h) for a, b, h in solution
            ]


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
def test_cuts_and_cophenetic_distances_match_scipy(method):
    for seed in range(5):
        p = ds.problem(seed, 5 + seed, method, "cut")
        numbers = fcluster(linkage(condensed(p), method), p.height, "distance")
        assert ds.grade(p, numbers).correct and 1 < len(p.solution) < len(p.data)
        p = ds.problem(seed, 5 + seed, method, "cophenetic")
        i, j = map(p.data.labels.index, p.items)
        assert squareform(cophenet(linkage(condensed(p), method)))[i, j] == pytest.approx(
            p.solution
        )
        assert ds.grade(p, squareform(condensed(p))[i, j]).mistake == "direct distance"


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["similarities", "coordinates", "two linkages"])
def test_no_common_mistake_gets_full_marks_though_rounding_blurs_it(kind):
    for seed in range(6):
        p = ds.problem(seed, 6, "average", kind)
        for _, steps in mistaken_answers(p.trees[0]):
            answer = [(*map(letters_of, pair), round(height, 1)) for pair, height in steps]
            assert not ds.grade(p.data, "average", answer).correct


def test_similarities_to_one_decimal_are_rounded_too_far():
    for seed in range(10):
        p = ds.problem(seed, 6, "single", "similarities")
        assert not ds.grade(p, [(a, b, round(h, 1)) for a, b, h in p.solution]).correct


def test_similarities_catch_the_wrong_end_of_the_matrix():
    p = ds.problem(1, 6, "single", "similarities")
    upside_down = ds.cluster(ds.distances(p.table - np.eye(6)), "single")
    assert ds.grade(p, steps_of(upside_down)).mistake == "similarity read as distance"


def typed(steps, between="\n"):
    return between.join(f"{''.join(a)}, {''.join(b)}, {h:.2f}" for a, b, h in steps)


def test_ways_to_hand_in_two_linkages():
    p = ds.problem(1, 5, ("single", "complete"), "two linkages")
    one, other = p.solution.values()
    for answer in [
        [one, other],
        one + other,
        {"MAX": other, "min": one},
        f"Complete linkage:\n{typed(other)}\nSingle-link\n{typed(one)}",
        f"{typed(one)}\n\n{typed(other)}",
        typed(one + other, "; "),
        f"Hi\n\n{typed(one)}\n\n{typed(other)}\n\nThanks",
        f"Jane Doe\na)\n{typed(one)}\nb)\n{typed(other)}",
    ]:
        assert ds.grade(p, answer).correct
    twice = ds.grade(p, [one, one])
    assert twice.mistake == "single linkage" and twice.message.startswith("Complete linkage. Step")
    half = ds.grade(p, {"single": one})
    assert (half.score, half.mistake, len(half.steps)) == (0.5, "incomplete", 8)


@pytest.mark.parametrize(
    ("within", "between"),
    [("{}", ", "), ("{}", " | "), ("{{{}}}", ", "), ("({})", " "), ("{}", " and "), ("{}", "\n")],
)
def test_ways_to_write_a_cut(within, between):
    p = ds.problem(2, 7, kind="cut")
    joints = ["", " + "] + [", "] * (within != "{}" or between in (" | ", "\n"))
    for joint in joints:
        text = between.join(within.format(joint.join(cluster)) for cluster in p.solution)
        assert ds.grade(p, text).correct and ds.grade(p, f"Hello,\nClusters: {text}.").correct


def test_a_cut_among_words_and_numbers():
    p = ds.problem(3, 6, kind="cut")
    for text in [
        "1. ACDE\n2. B\n3. F",
        "The clusters are ACDE, B and F (3 clusters).",
        "C1 = {A,C,D,E}, C2 = {B}, C3 = {F}",
        "acde, b, f",
    ]:
        assert ds.grade(p, text).correct
    assert ds.grade(p, "ACDE, B, F, or maybe ABCDE").needs_reading


def test_a_wrong_cut():
    p = ds.problem(2, 7, kind="cut")
    k, tree = len(p.solution), ds.cluster(p)
    assert ds.grade(p, tree.cut(height=p.height)).correct
    lower = ds.grade(p, tree.cut(k=k + 1))
    assert (lower.mistake, lower.score) == ("wrong level", (k - 1) / (k + 1))
    assert ds.grade(p, p.solution[1:]).mistake == "incomplete"
    assert "single linkage" in ds.grade(p, ds.cluster(p, "single").cut(height=p.height)).message


def test_ways_to_write_a_cophenetic_distance():
    p = ds.problem(2, kind="cophenetic")
    height = f"{p.solution:.2f}"
    for answer in [height, height.replace(".", ","), f"It is 37/3 = {height}.\nID 20231234"]:
        assert ds.grade(p, answer).correct
    for answer in [f"{height} (step 4)", f"Q2: {height} (2 d.p.)", f"{height}\nJane, group 3"]:
        assert ds.grade(p, answer).correct
    hedged = ds.grade(p, f"3.5 or {height}")
    assert (hedged.score, hedged.needs_reading) == (0, True)
    assert ds.grade(p, p.solution / 2).mistake == "heights halved"


def test_which_dendrogram_is_which():
    problems = [ds.problem(seed, kind="dendrograms") for seed in range(12)]
    assert len({tuple(p.solution) for p in problems}) > 3
    p = problems[0]
    for at, method in enumerate(p.solution, 1):
        steps = ", then ".join(
            " + ".join(map("".join, s[:2])) for s in steps_of(ds.cluster(p, method))
        )
        assert f"Dendrogram {at}: {steps}" in p.statement
    a, b, c = p.solution
    for answer in [f"{a}, {b}, {c}", f"3 is {c}; 1 is {a}; 2 is {b}", {c: 3, a: 1, b: 2}]:
        assert ds.grade(p, answer).correct
    assert ds.grade(p, f"Q3: D3 {c}, D1 {a}, D2 {b}").correct
    assert ds.grade(p, f"1 {a}, 2 compelte, 3 {c}").needs_reading
    assert ds.grade(p, pd.Series([a, c, b], [1, 2, 3])).score == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"kind": "cuts"}, "Did you mean 'cut'"),
        ({"kind": "similarities", "method": "ward"}, "needs coordinates"),
        ({"kind": "two linkages", "method": ("min", "single")}, "two different methods"),
        ({"method": ("single", "complete")}, "one method"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(ds.InputError, match=words):
        ds.problem(**options)
