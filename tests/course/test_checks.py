"""Each check rejects the mistakes that students make, and says which one it saw."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from dendrostep.course.exercise import TITLES
from dendrostep.course.lessons import exercises_of
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics.pairwise import cosine_similarity

EXERCISES = {name: item for n in range(1, 12) for name, item in exercises_of(n).items()}

BLANK = (..., ..., ...)
RANDOM = np.random.default_rng(0)


def first_smallest(matrix, where):
    return np.unravel_index(np.where(where, matrix, np.inf).argmin(), matrix.shape)


def spoiling_the_matrix(matrix):
    np.fill_diagonal(matrix, np.inf)
    return first_smallest(matrix, True)


def searching(rows, columns):
    def closest_pair(matrix):
        cells = [(a, b) for a in rows(len(matrix)) for b in columns(a, len(matrix))]
        return min([(0, 1), *cells], key=lambda cell: matrix[cell])

    return closest_pair


def loop_giving(choose_method):
    return lambda matrix, update: linkage(squareform(matrix), choose_method(update.__name__))[:, 2]


def endless_loop(matrix, update):
    while len(matrix) > 1:
        update(matrix[0], matrix[1], 1, 1)


def scipy_job(method="ward", scale=True, criterion="maxclust"):
    return lambda table, k: fcluster(
        linkage(table / table.std() if scale else table, method), k, criterion
    )


def model(**changes):
    right = {"n_clusters": None, "distance_threshold": 30, "linkage": "complete", "metric": "l1"}
    return AgglomerativeClustering(**right | changes)


def methods(*names):
    return dict(zip(["cables", "spare parts", "shoppers"], names, strict=True))


# Students' notebooks call these names: a name may be added, but never changed or removed.
# Each has wrong answers, with words that the reply to each must contain.
WRONG = {
    "distance_by_hand": [(17, "street grid"), (169, "square root"), (12, "Pythagoras")],
    "distance_function": [
        (lambda p, q: np.hypot(p[0] - q[0], p[1] - q[1]), "first two"),
        (lambda p, q: sum((a - b) ** 2 for a, b in zip(p, q, strict=True)), "square root"),
        (lambda p, q: 5, "should be"),
        (lambda p, q: round(np.linalg.norm(np.subtract(p, q)), 2), "Do not round"),
        (lambda p, q: sum((a - b) ^ 2 for a, b in zip(p, q, strict=True)), "not a power"),
        (lambda p, q: 2.0 ^ 0.5, "not a power"),
    ],
    "update_one_row": [
        ({"B": 7, "C": 14, "E": 11}, "For C you kept the larger"),
        ({"B": 7.5, "C": 13, "E": 10.5}, "mean"),
        ([7, 12, 10], "Keep the form"),
        ({"B": 8, "b": 7, "C": 12, "E": 10}, "Keep the form"),
    ],
    "single_linkage_by_hand": [
        ([("A", "D", 3), ("B", "E", 4), ("BE", "C", 9), ("AD", "BCE", 14)], "complete")
    ],
    "read_the_dendrogram": [
        (["Phone", "Wallet"], "There are more"),
        (["Phone", "Wallet", "Book", "Tablet", "Monitor"], "to Monitor"),
        (["Walet"], "not one of the items"),
    ],
    "merges_are_final": [("d", "very bottom"), ("e", "Answer with one of")],
    "three_linkages_by_hand": [
        ({"single": 2, "complete": 15, "average": 8}, "inside a cluster"),
        ({"single": 3, "complete": 15, "average": 9}, "two extremes"),
    ],
    "average_linkage_by_hand": [
        ([("A", "B", 2), ("AB", "C", 4), ("ABC", "D", 8), ("ABCD", "E", 14)], "averag")
    ],
    "explain_an_inversion": [("a", "closer pair")],
    "ward_in_two_units": [
        ({"increase": 134.8, "height": 12.39}, "Subtract"),
        ({"increase": 76.8, "height": 8.76}, "Double"),
        ({"increase": 76.8, "height": 12.35}, "close"),
    ],
    "ward_height_function": [
        (lambda a, b: np.linalg.norm(a.mean(0) - b.mean(0)), "centroid linkage"),
        (lambda a, b: (4 / 3 * (a.mean() - b.mean()) ** 2) ** 0.5, "axis=0"),
    ],
    "living_with_ties": [("c", "repeatable")],
    "closest_pair_function": [
        (lambda matrix: first_smallest(matrix, True), "diagonal"),
        (lambda matrix: first_smallest(matrix, matrix > 0), "not every zero"),
        (lambda matrix: first_smallest(matrix, np.tri(len(matrix), k=-1)), "smaller row number"),
        (lambda matrix: matrix[matrix > 0].min(), "two row numbers"),
        (lambda matrix: first_smallest(matrix + 1e9 * np.eye(len(matrix)), True), "np.inf"),
        (spoiling_the_matrix, "changed the matrix"),
        (searching(lambda n: range(n - 2), lambda a, n: range(a + 1, n)), "Do your loops get to"),
        (searching(lambda n: range(1, n), lambda a, n: range(a + 1, n)), "Do your loops get to"),
        (searching(range, lambda a, n: range(a + 1, n - 1)), "Do your loops get to"),
        (searching(range, lambda a, n: range(a + 2, n)), "Do your loops get to"),
    ],
    "average_update_function": [(lambda a, b, m, n: (a + b) / 2, "averages the averages")],
    "merge_loop_function": [
        (loop_giving(lambda name: "single"), "Call `update`"),
        (loop_giving(lambda name: name[:-7].replace("average", "weighted")), "sizes stay at 1"),
        (lambda matrix, update: [], "list of 2 heights"),
        (endless_loop, "does not end"),
    ],
    "ward_update_by_hand": [(10.17, "Square the three"), (92.17, "square root")],
    "cost_of_the_loop": [("c", "search reads")],
    "hausdorff_function": [
        (lambda block: block.min(axis=0).max(), "one side"),
        (lambda block: block.min(axis=1).max(), "one side"),
        (np.max, "complete"),
    ],
    "joining_heights": [
        ({"A and D": 7, "D and E": 15}, "Keep climbing"),
        ({"A and D": 30, "D and E": 30}, "lowest"),
        ({"A and D": 8, "D and E": 30}, "Find the lowest link"),
        ({"A and D": 7.5, "D and E": 30}, "Find the lowest link"),
    ],
    "longest_gap_by_hand": [(3, "counts merges"), (7, "length of the gap")],
    "count_clusters_function": [
        (lambda heights, limit: 1 + sum(h >= limit for h in heights), "exactly at"),
        (lambda heights, limit: sum(h > limit for h in heights), "one short"),
    ],
    "threshold_or_k": [("c", "chain")],
    "silhouette_by_hand": [
        (0.71, "itself"),
        (0.76, "nearest other"),
        (0.6, "mean distances"),
        (0.58, "close"),
    ],
    "evidence_for_clusters": [("a", "uniform noise")],
    "count_splits_function": [(lambda n: 2**n - 2, "twice"), (lambda n: 2 ** (n - 1), "empty")],
    "found_the_splinter_group": [
        ({"item": "B", "average": 9}, "whole rows"),
        ({"item": "E", "average": 8.8}, "four others"),
    ],
    "diana_by_hand": [([("E", "ABCD", 14), ("A", "BCD", 10), ("B", "CD", 7), ("C", "D", 4)], "A")],
    "urge_to_leave_function": [
        (lambda d, i, rest, gone: d[i, rest].mean() - d[i, gone].mean(), "itself")
    ],
    "what_diana_promises": [("b", "single linkage")],
    "chaining_by_hand": [({"clusters": 2, "largest distance": 2}, "each step")],
    "diagnose_a_dendrogram": [("b", "two clear groups")],
    "ward_breaking_point": [(23.24, "30/31"), (558, "square root")],
    "mark_noise_function": [
        (lambda c, least: [x if c.count(x) > least else -1 for x in c], "exactly"),
        (lambda c, least: [x for x in c if c.count(x) >= least], "do not drop"),
    ],
    "choose_a_method": [
        (methods("single", "ward", "complete"), "For the spare parts"),
        (methods("dbscan", "complete", "ward"), "dbscan"),
    ],
    "read_the_profile": [(1, "spending score of 81"), (5, "0 to 4")],
    "scaled_distance_by_hand": [(800.09, "unscaled"), (3.4, "Manhattan")],
    "prepare_a_table": [("d", "postcode")],
    "scipy_function": [
        (scipy_job(scale=False), "unscaled"),
        (scipy_job(method="single"), "single linkage"),
        (scipy_job(criterion="distance"), "maxclust"),
    ],
    "sklearn_parameters": [
        (model(n_clusters=2), "n_clusters=None"),
        (model(linkage="average"), "largest distance"),
        (model(metric="euclidean"), "Manhattan"),
        (AgglomerativeClustering, "Give the model"),
    ],
    "similarities_by_hand": [([("A", "C", 0.9), ("AC", "B", 0.7), ("ABC", "D", 0.5)], "single")],
    "cosine_by_hand": [(0.89, "jobs"), (0.33, "cosine distance")],
    "cosine_function": [
        (lambda u, v: u @ v / np.linalg.norm(u) * np.linalg.norm(v), "brackets"),
        (lambda u, v: u @ v, "Divide"),
    ],
    "tf_idf_by_hand": [(8.01, "natural"), (8.05, "plain formula"), (2.39, "Multiply")],
    "interpret_a_cluster": [("c", "same matrix")],
    "matrix_memory_by_hand": [(20, "whole square"), (1.25, "8 bytes")],
    "spanning_tree_by_hand": [(["AB", "BC", "AC", "DE"], "Leave out AC"), (["AB"], "four cables")],
    "explain_clink": [("a", "faultless")],
    "mutual_pairs_function": [
        (lambda near: [(i, j) for i, j in enumerate(near) if near[j] == i], "once"),
        (lambda near: [(i, j) for i, j in enumerate(near) if i < j], "not each other's"),
    ],
    "plan_a_large_job": [("b", "chain")],
    "a_circular_test": [("a", "no groups"), ("d", "may well be real")],
    "noise_function": [
        (lambda x: RANDOM.uniform(x.min(), x.max(), x.shape), "of its own"),
        (lambda x: RANDOM.normal(x.mean(axis=0), x.std(axis=0), x.shape), "outside"),
        (lambda x: RANDOM.uniform(x.min(axis=0), x.max(axis=0)), "as many rows"),
        (lambda x: RANDOM.permuted(x, axis=0), "keeps their clumps"),
        (lambda x: np.linspace(x.min(axis=0), x.max(axis=0), len(x)), "along a line"),
    ],
    "gap_by_hand": [
        ({"k": 4, "gap": 1.2}, "always has"),
        ({"k": 1, "gap": 0.41}, "ratios"),
        ({"k": 3, "gap": 0.6}, "natural"),
        ({"k": 3, "gap": 5.7}, "logarithms first"),
    ],
    "jaccard_by_hand": [(0.43, "not drawn"), (0.75, "G and H"), (0.6, "D counts"), (0.33, "once")],
    "best_match_function": [
        (lambda old, new: max(len(old & part) / len(old) for part in new), "not the old"),
        (lambda old, new: len(old & new[0]) / len(old | new[0]), "Try them all"),
        (lambda old, new: np.mean([len(old & x) / len(old | x) for x in new]), "only the best"),
    ],
    "weigh_the_evidence": [("a", "each one"), ("d", "hides the doubt")],
    "differences_function": [
        (lambda x, y: sum(a == b for a, b in zip(x, y, strict=True)), "agree"),
        (lambda x, y: np.mean([a != b for a, b in zip(x, y, strict=True)]), "share"),
        (lambda x, y: sum(x[i] != y[i] for i in range(len(x) - 1)), "both ends"),
    ],
    "upgma_by_hand": [
        ([("A", "B", 4), ("D", "E", 6), ("AB", "C", 10), ("ABC", "DE", 19.5)], "hal"),
        ([("A", "B", 2), ("D", "E", 3), ("AB", "C", 5), ("ABC", "DE", 10.25)], "averag"),
    ],
    "branch_length_by_hand": [(5, "upper end"), (6, "halved")],
    "unequal_rates_by_hand": [
        ({"P to Q": 7, "P to R": 6}, "Both lineages"),
        ({"P to Q": 11, "P to R": 5}, "inner branch"),
    ],
    "spot_a_broken_clock": [("a", "assumption"), ("b", "not bias")],
}

# Right answers that differ in form from the solution's.
RIGHT = [
    ("distance_by_hand", "13"),
    ("distance_by_hand", np.float32(13)),
    ("distance_by_hand", np.array([13.0])),
    ("update_one_row", pd.Series({"b": 7, "c": 12, "e": 10})),
    ("chaining_by_hand", {"Clusters": 2, "largest_distance": 7}),
    ("merges_are_final", " (C) "),
    ("merges_are_final", ["c"]),
    ("read_the_dendrogram", ["phone, wallet, book and tablet"]),
    ("scipy_function", lambda table, k: cut_tree(linkage(table / table.std(), "ward"), k)),
    ("cosine_function", lambda u, v: cosine_similarity([u], [v])),
    ("read_the_dendrogram", "tablet, book, wallet, phone"),
    ("read_the_dendrogram", {"Phone", "Book", "Tablet"}),
    ("ward_in_two_units", {"height": 12.4, "increase": 76.8}),
    ("ward_update_by_hand", 9.6),
    ("silhouette_by_hand", 0.57),
    ("cosine_by_hand", 0.66),
    ("gap_by_hand", {"k": 3, "gap": 5.99 - 4.61}),
    ("noise_function", lambda x: [RANDOM.uniform(x.min(axis=0), x.max(axis=0)) for _ in x]),
    ("ward_breaking_point", round((540 / 0.97) ** 0.5, 2)),
    ("closest_pair_function", lambda m: list(first_smallest(m, ~np.eye(len(m), dtype=bool)))),
    ("merge_loop_function", loop_giving(lambda name: name.removesuffix("_update"))),
    ("choose_a_method", methods("MIN", "Complete linkage", "Ward's")),
    ("scipy_function", lambda table, k: pd.Series(scipy_job()(table, k)) - 1),
    ("sklearn_parameters", model()),
    ("tf_idf_by_hand", 5 * 2.39),
    ("spanning_tree_by_hand", [("B", "A"), "cb", "D-E", ["C", "D"]]),
    ("mutual_pairs_function", lambda n: {(j, i) for i, j in enumerate(n) if n[j] == i > j}),
]


def test_every_exercise_has_a_wrong_answer_here_and_none_has_been_renamed():
    assert list(WRONG) == list(EXERCISES)
    assert len(EXERCISES) == sum(len(exercises_of(n)) for n in range(1, 12))


@pytest.mark.parametrize("name", WRONG)
def test_a_plausible_mistake_is_rejected_with_its_reason(name):
    for answer, words in WRONG[name]:
        outcome, message = EXERCISES[name].judge(answer)
        assert outcome == "wrong" and words in message, message


@pytest.mark.parametrize("name, answer", RIGHT, ids=[name for name, _ in RIGHT])
def test_a_right_answer_passes_in_any_reasonable_form(name, answer):
    outcome, message = EXERCISES[name].judge(answer)
    assert outcome == "right", message


@pytest.mark.parametrize(
    "name, answer, outcome",
    [
        ("update_one_row", {"B": ..., "C": ..., "E": ...}, "not attempted"),
        ("update_one_row", {"B": 7, "C": ..., "E": ...}, "unfinished"),
        ("update_one_row", {"B": ..., "C": ..., "E": 11}, "wrong"),
        ("single_linkage_by_hand", [("A", "D", 3), *[BLANK] * 3], "not attempted"),
        ("single_linkage_by_hand", [("A", "D", 3), ("B", "E", 4), BLANK, BLANK], "unfinished"),
        ("single_linkage_by_hand", [("A", "D", 3), ("B", "E", ...), BLANK, BLANK], "unfinished"),
        ("single_linkage_by_hand", [("A", "D", 3), ("B", "C", 9), BLANK, BLANK], "wrong"),
        ("average_linkage_by_hand", [("A", "B", 2)], "unfinished"),
        ("diana_by_hand", [BLANK] * 4, "not attempted"),
        ("diana_by_hand", [("AE", "BCD", 14), *[BLANK] * 3], "unfinished"),
        ("found_the_splinter_group", {"item": ..., "average": 11}, "unfinished"),
        ("found_the_splinter_group", {"item": "B", "average": ...}, "wrong"),
        ("choose_a_method", methods(..., "complete", ...), "unfinished"),
    ],
)
def test_a_half_filled_answer_is_checked_as_far_as_it_goes(name, answer, outcome):
    assert EXERCISES[name].judge(answer).outcome == outcome


@pytest.mark.parametrize(
    "rest, words",
    [
        ([("B", "E", 4), BLANK, BLANK], "2 of 4 steps. Go on with step 3."),
        (
            [("B", "E", ...), ("BE", "C", ...), ("AD", "BCE", ...)],
            "are right, but the height is missing",
        ),
    ],
)
def test_a_right_part_of_a_tree_is_encouraged(rest, words):
    outcome, message = EXERCISES["single_linkage_by_hand"].judge([("A", "D", 3), *rest])
    assert words in message and f"{TITLES[outcome]} {message}".lower().count("right so far") == 1


@pytest.mark.slow
def test_loading_the_checks_downloads_no_large_library_in_a_browser():
    code = """
import sys, dendrostep as ds
for number in range(1, len(ds.course_progress().standings) + 1):
    ds.lesson(number)
ds.lesson(1).check("distance_by_hand", 13)
ds.lesson(1).check("single_linkage_by_hand", [("A", "D", 3), ("B", "C", 9)])
assert not (large := {"scipy", "sklearn", "matplotlib"} & set(sys.modules)), large
"""
    subprocess.run([sys.executable, "-c", code], check=True)


nonsense = st.recursive(
    st.sampled_from([None, "", "?", "<b>", -77.7, np.nan, np.inf, 10**400, 1j, np.eye(2), print]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=4,
)


@pytest.mark.slow
@settings(max_examples=10)
@given(nonsense)
def test_nonsense_never_passes_and_never_raises(answer):
    for exercise in EXERCISES.values():
        for form in (answer, lambda *arguments: answer):
            assert exercise.judge(form).outcome == "wrong"


def test_no_lesson_gains_an_exercise_that_a_students_old_copy_could_never_pass():
    assert [len(exercises_of(n)) for n in range(1, 12)] == [6, 6, 6, 6, 5, 5, 5, 5, 5, 6, 5]
