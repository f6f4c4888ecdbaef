"""Every printed sum gives its printed result, and the digits tell rivals apart."""

import math
import re

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.data import Categories, default_labels, make_points
from dendrostep.tree import cell_texts, judge_pair, update_of
from hypothesis import given
from hypothesis import strategies as st
from samples import book
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

LINKAGES = ["single", "complete", "average", "weighted", "centroid", "median", "ward"]
SIGNS = {"√": "sqrt", "²": "**2", "×": "*", "−": "-", "³": "**3", "^": "**", "°": "*pi/180"}
grids = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=3, max_size=7)


def check_sums(sentence):
    """Evaluate each formula in a sentence as a reader would. Returns how many there were."""
    parts = [re.split(", (?:so|where) ", part)[0] for part in sentence.split(" = ")]
    count = 0
    for formula, result in zip(parts, parts[1:], strict=False):
        if re.fullmatch(r"(min|max|a?sin|cos|[-−+×/√²³^°().,\de ])+", formula) and re.search(
            "[ √]", formula
        ):
            formula = re.sub(r"sin²(\([^)]*\))", r"sin\1²", formula)
            for sign, python in SIGNS.items():
                formula = formula.replace(sign, python)
            value = eval(formula, {**vars(math), "sqrt": lambda x: math.sqrt(max(x, 0))})
            decimals = len(result.partition(".")[2])
            half_unit = min(0.5 * 10.0**-decimals, 5e-3 * abs(float(result)))
            assert abs(value - float(result)) <= 1.001 * half_unit + 1e-6, sentence
            count += 1
    return count


@pytest.mark.slow
@given(grids, st.sampled_from(LINKAGES), st.sampled_from([1, 0.0137, 913.7]), st.booleans())
def test_sums_recompute_from_the_digits_shown(xy, method, scale, as_matrix):
    xy = np.array(xy, float) * scale
    data = ds.distances(squareform(pdist(xy))) if as_matrix else ds.points(xy)
    tree = ds.cluster(data, method)
    for count in range(len(xy) - 2):
        after, state = tree.step(count + 1), tree.state(count)
        update = update_of(state)
        new = state.names[update.merged]
        for cell in update.cells:
            other = state.names[cell.other]
            assert cell.value == pytest.approx(after.matrix.loc[new, other], abs=1e-6 * scale)
            if cell.value > 1e-6 * scale:
                assert check_sums(cell.sentence) == 1
                check_sums(after.arithmetic(new, other))


@pytest.mark.parametrize("method", LINKAGES)
def test_the_update_leads_to_scipys_last_height(method):
    xy = np.random.default_rng(3).normal(size=(9, 3))
    update = ds.cluster(xy, method).step(6).update
    assert update.iloc[0, 2] == pytest.approx(linkage(xy, method)[-1, 2])
    assert check_sums(update["working"].iloc[0]) == 1


@pytest.mark.parametrize("method", LINKAGES[:4])
def test_the_update_of_similarities(method):
    similarities = np.corrcoef(np.random.default_rng(1).normal(size=(6, 5)))
    tree = ds.cluster(ds.similarities(similarities), method)
    for count in range(4):
        for cell in update_of(tree.state(count)).cells:
            assert cell.sentence.startswith("s(") and check_sums(cell.sentence) == 1
    assert ("larger" in update_of(tree.state(0)).rule) == (method == "single")


def test_the_average_is_weighted_by_the_sizes_as_in_lesson_2():
    update = update_of(ds.cluster([0, 2, 5, 11, 21], "average").state(1))
    assert update.formula == "d(ABC, X) = (2 × d(AB, X) + 1 × d(C, X)) / 3"
    assert update.cells[0].sentence == "d(ABC, D) = (2 × 10 + 1 × 6) / 3 = 8.667"


def test_a_function_has_an_update_without_a_rule():
    update = ds.cluster(book(), np.median).step(0).update
    assert update.loc["C"].tolist() == [6, 5, 5.5, "median of a 2 × 1 block of distances = 5.5"]


def test_only_a_merge_has_an_update():
    for step in (ds.cluster(book()).step(4), ds.cluster(book(), "divisive").step(0)):
        with pytest.raises(ds.InputError, match="no update"):
            _ = step.update


@pytest.mark.parametrize("method", ["single", "average", "ward"])
def test_the_deciding_cell_reads_unlike_any_other(method):
    tree = ds.cluster(ds.datasets.blobs(), method)
    for count in range(0, 88, 2):
        state = tree.state(count)
        values = state.proximities(state.nodes)
        texts = cell_texts(state, values, digits=2)
        (deciding,) = set(texts[state.are_tied(values)])
        assert deciding != "0" and deciding not in texts[~state.are_tied(values)]


def test_narration_and_a_wrong_guess_tell_near_rivals_apart():
    tree = ds.cluster([0, 1.00001, 5, 6.00003, 20], "single")
    assert tree.step(0).explanation.endswith("= 1.00001.")
    assert "= 1.00003." in judge_pair(tree.state(0), 2, 3).message


def measured(rows, metric, **options):
    rows = np.array(rows, float)
    columns = ["age", "colour", "smokes", *range(rows.shape[1])][: rows.shape[1]]
    return make_points(rows, default_labels(len(rows)), tuple(columns), metric=metric, **options)


@pytest.mark.parametrize("columns", [5, 12])
@pytest.mark.parametrize("has_gaps", [False, True])
@pytest.mark.parametrize(
    ("metric", "p"),
    [("minkowski", 3), ("minkowski", 1.5)]
    + [
        (name, None)
        for name in ("euclidean", "cityblock", "gower", "spearman", "cosine", "hamming")
    ],
)
def test_each_metric_shows_a_sum_that_works_out(metric, p, has_gaps, columns):
    rows = np.random.default_rng(2).normal(size=(5, columns)).round(1) * 7.77
    if has_gaps:
        rows[[0, 1], [1, 2]] = np.nan
    step = ds.cluster(measured(rows, metric, p=p), "average").step(0)
    for other in "BCDE":
        sentence = step.arithmetic("A", other)
        assert check_sums(sentence) == 1 or "sum of 12 differences" in sentence
        assert ("both rows have only" in sentence) == has_gaps


def test_gower_names_each_columns_term():
    categories = {1: Categories(("red", "blue")), 2: Categories((False, True), "asymmetric")}
    data = measured([[20, 0, 0], [30, 1, 0], [60, 1, 1]], "gower", categories=categories)
    assert ds.cluster(data).step(0).arithmetic("A", "B") == (
        "d(A, B) = (10 / 40 + 1) / 2 = 0.625, where the terms are for age and colour (differs); "
        "a number's difference is divided by its column's range; "
        "1 column where both say no cannot count"
    )


def test_haversine_goes_the_short_way_across_the_date_line():
    fiji_and_tonga = measured([[-18.14, 178.44], [-21.14, -175.2]], "haversine")
    sentence = ds.cluster(fiji_and_tonga).step(0).arithmetic("A", "B")
    assert check_sums(sentence) == 1 and "6.36° of longitude" in sentence


def test_spearman_shows_the_ranks():
    step = ds.cluster(measured([[1, 50, 7], [3, 4, 90]], "spearman")).step(0)
    assert "1 − 0.5 = 0.5" in step.explanation and "(1, 3, 2) and (1, 2, 3)" in step.explanation


@pytest.mark.parametrize("method", ["ward", "centroid"])
def test_centre_linkages_explain_rows_with_gaps(method):
    tree = ds.cluster(measured([[0, 0, np.nan], [3, 4, 1], [9, 9, 9]], "euclidean"), method)
    assert "√((3² + 4²) × 3 / 2) = 6.124" in tree.step(0).explanation
    assert check_sums(tree.step(1).arithmetic("AB", "C")) >= 1


def test_a_long_mean_writes_both_its_terms_in_one_way():
    tree = ds.cluster([*range(40), *range(1000, 1040)], "average")
    assert "mean of 1,600 pairs = 1600000 / 1600 = 1000." in tree.step(78).explanation
