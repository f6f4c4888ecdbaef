"""Every printed sum gives its printed result, and the digits tell rivals apart."""

import math
import re

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.tree import cell_texts, judge_pair, update_of
from hypothesis import given
from hypothesis import strategies as st
from samples import book
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

LINKAGES = ["single", "complete", "average", "weighted", "centroid", "median", "ward"]
SIGNS = {"√": "sqrt", "²": "**2", "×": "*", "−": "-", "|": "", "^": "**"}
grids = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=3, max_size=7)


def check_sums(sentence):
    """Evaluate each formula in a sentence as a reader would. Returns how many there were."""
    parts = [part.split(", so ")[0] for part in sentence.split(" = ")]
    count = 0
    for formula, result in zip(parts, parts[1:], strict=False):
        if re.fullmatch(r"(min|max)?[-−+×/√²().,\de ]+", formula) and re.search("[ √]", formula):
            for sign, python in SIGNS.items():
                formula = formula.replace(sign, python)
            value = eval(formula, {"sqrt": lambda x: math.sqrt(max(x, 0))})
            decimals = len(result.partition(".")[2])
            half_unit = min(0.5 * 10.0**-decimals, 5e-3 * abs(float(result)))
            assert abs(value - float(result)) <= 1.001 * half_unit + 1e-6, sentence
            count += 1
    return count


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
