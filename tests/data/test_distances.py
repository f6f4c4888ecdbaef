"""Every way of measuring a block, against R, SciPy, scikit-learn and the definitions."""

import json
from pathlib import Path

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.data import (
    METRICS_FOR_GAPS,
    YES_NO_METRICS,
    Categories,
    make_points,
    with_rows,
)
from dendrostep.data.definitions import by_definition
from dendrostep.reading.tables.more_rows import new_rows
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.metrics.pairwise import haversine_distances

R = json.loads((Path(__file__).parent / "fixtures/distances.json").read_text())
KINDS = {
    3: Categories(("blue", "green", "red")),
    4: Categories(("S", "M", "L"), "ordinal"),
    5: Categories((False, True), "asymmetric"),
}


def made(values, metric="euclidean", **options):
    values = np.array(values, float)
    if metric == "minkowski":
        options.setdefault("p", 3)
    names, columns = pd.RangeIndex(len(values)), range(values.shape[1])
    return make_points(values, names, columns, metric=metric, **options)


def mixed():
    codes = np.array(list(R["mixed"].values()), float).T - [0, 0, 0, 1, 1, 0]
    return made(codes, "gower", categories=KINDS)


def assert_measures(data, expected, atol=0.0):
    """Small blocks are measured directly, and prepared ones by products."""
    expected, items = squareform(expected, checks=False), np.arange(len(data))
    prepared = data.among(items).block(slice(0, None), slice(0, None))
    row_by_row = np.vstack([data.block(items[[row]], items) for row in items])
    for cells in (data.square(), prepared, row_by_row):
        np.fill_diagonal(cells, 0)
        np.testing.assert_allclose(cells, expected, rtol=1e-10, atol=atol)
    np.testing.assert_array_equal(data.square(), data.square().T)


def test_gower_is_daisys():
    assert_measures(mixed(), R["gower"])


@pytest.mark.parametrize("metric", R["distances"])
def test_gaps_are_skipped_as_in_r(metric):
    assert_measures(made(R["gappy"], metric), R["distances"][metric], 1e-13)


def test_jaccard_with_gaps_is_rs_binary():
    assert_measures(made(R["yes_no"], "jaccard"), R["jaccard"])


@pytest.mark.parametrize("method", R["heights"])
def test_trees_with_gaps_are_hclusts_and_their_steps_agree(method):
    tree = ds.cluster(made(R["untied"]), method)
    np.testing.assert_allclose(tree.heights, R["heights"][method], rtol=1e-10)
    for number, height in enumerate(tree.heights):
        cells = squareform(tree.step(number).matrix.to_numpy())
        assert cells.min() == pytest.approx(height, rel=1e-10)


@pytest.mark.parametrize("width", [3, 20, 150])
@pytest.mark.parametrize(
    "metric", ["euclidean", "sqeuclidean", "cosine", "correlation", "cityblock", "minkowski"]
)
def test_numbers_against_scipy(metric, width):
    values = np.random.default_rng(width).normal(3, 1, (210, width))
    options = {"p": 3} if metric == "minkowski" else {}
    assert_measures(made(values, metric), pdist(values, metric, **options), 1e-15)


@pytest.mark.parametrize("metric", [*YES_NO_METRICS, "hamming"])
def test_yes_and_no_against_scipy(metric):
    values = np.random.default_rng(0).random((120, 30)) < 0.4
    assert_measures(made(values, metric), pdist(values, metric))


@pytest.mark.parametrize("levels", [2, 5, 40])
def test_hamming_on_any_values(levels):
    values = np.random.default_rng(0).integers(1, levels + 1, (120, 30))
    assert_measures(made(values, "hamming"), pdist(values, "hamming"))


@pytest.mark.parametrize("levels", [4, 10**9])
def test_spearman_against_scipy(levels):
    values = np.random.default_rng(0).integers(levels, size=(110, 25))
    expected = squareform(1 - spearmanr(values, axis=1).statistic, checks=False)
    assert_measures(made(values, "spearman"), expected, 1e-14)


def test_haversine_against_scikit_learn():
    places = np.random.default_rng(0).uniform([-90, -180], [90, 180], (110, 2))
    expected = squareform(6371 * haversine_distances(np.radians(places)), checks=False)
    assert_measures(made(places, "haversine"), expected)
    same = made([[10, 180], [10, -180], [90, 5], [90, 77]], "haversine").square()
    assert same[0, 1] == same[2, 3] == 0


def test_a_high_power_neither_overflows_nor_vanishes():
    data = made([[0, 0], [1e-9, 2e-9], [1e9, 2e9]], "minkowski", p=500)
    np.testing.assert_allclose(data.square()[0], [0, 2e-9, 2e9])


@pytest.mark.parametrize("p, name", [(None, "euclidean"), (1, "cityblock"), (np.inf, "chebyshev")])
def test_powers_with_names_of_their_own(p, name):
    assert made([[1, 2], [3, 5]], "minkowski", p=p).metric == name


@pytest.mark.parametrize("metric", [m for m in METRICS_FOR_GAPS if m != "jaccard"])
@settings(max_examples=12)
@given(
    seed=st.integers(0, 999),
    width=st.sampled_from([7, 140]),
    offset=st.sampled_from([0, 1e6]),
    has_gaps=st.booleans(),
)
def test_near_duplicates_keep_their_digits_and_equal_rows_are_at_zero(
    metric, seed, width, offset, has_gaps
):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(40, width)) * 10 ** rng.uniform(-2, 2, (40, 1))
    values[20:] = values[:20] + rng.normal(size=(20, width)) * np.logspace(-12, 0, 20)[:, None]
    values += offset * (metric not in ("cosine", "correlation"))
    values[:, 3:][rng.random((40, width - 3)) < 0.2 * has_gaps] = np.nan
    values[0] = values[1]
    data = made(values, metric)
    cells = data.among(np.arange(40)).block(slice(0, 30), slice(1, 40))
    rows = data.coordinates.T
    expected = by_definition(rows[:, :30, None], rows[:, None, 1:], metric, data.metric_options)
    angular = metric in ("cosine", "correlation", "spearman")
    assert (abs(cells - expected) <= 1e-10 * expected + 1e-14 * np.sqrt(expected) * angular).all()
    assert cells[0, 0] == cells[1, 0] == 0


def test_rows_in_proportion_are_at_zero():
    values = np.array([[0.1, 0.7, 0.3]]) * [[1], [3], [1e5 / 7]]
    assert not made(values, "cosine").square().any()
    assert not made(values + [[0], [1], [2]], "correlation").square().any()


def test_terms_add_up_to_the_distance():
    data = mixed()
    means = [np.nanmean(data.terms(0, other)) for other in range(1, len(data))]
    np.testing.assert_allclose(means, R["gower"][: len(means)])
    np.testing.assert_array_equal(made([[1, np.nan], [4, 2]]).terms(0, 1), [9, np.nan])


def test_shares_of_mixed_columns_and_of_gaps():
    shares = mixed().shares
    assert shares.sum() == pytest.approx(1) and shares[2] == 0 and shares.drop(2).min() > 0.05
    assert made([[0, 0, np.nan], [1, 3, 5]]).shares.tolist() == [0.1, 0.9, 0]


def test_gaps_and_categories_are_not_euclidean():
    for data in (mixed(), made(R["gappy"])):
        assert not data.is_euclidean and not data.is_numeric and data.embedding is None
    assert ds.cluster(made(R["gappy"])).method == "ward"
    assert ds.cluster(mixed()).method == "average"


def test_scaling_skips_gaps():
    scores = made(R["gappy"], scale=True).coordinates
    np.testing.assert_allclose(np.nanmean(scores, axis=0), 0, atol=1e-14)
    np.testing.assert_allclose(np.nanstd(scores, axis=0), 1)


@pytest.mark.parametrize(
    "data",
    [mixed(), made(R["untied"], scale=True), ds.similarities(-squareform(R["gower"]))],
    ids=["gower", "scaled", "matrix"],
)
def test_a_subset_keeps_its_distances(data):
    rows = np.array([7, 2, 2, 9])
    np.testing.assert_allclose(data.subset(rows).square(), data.square()[np.ix_(rows, rows)])


@pytest.mark.parametrize("data", [mixed(), made(R["untied"], scale=True)], ids=["gower", "scaled"])
def test_new_rows_are_measured_as_the_old_were(data):
    both = with_rows(data, data.unscaled(data.coordinates[:3]), pd.RangeIndex(3))
    np.testing.assert_allclose(both.square()[-3:, :-3], data.square()[:3], atol=1e-12)


@pytest.mark.parametrize("metric", ["gower", "hamming"])
@pytest.mark.parametrize("constant", [[3, 3, 3, 3], [3, 3, np.nan, 3]], ids=["whole", "with a gap"])
def test_scaling_changes_no_mean_over_columns_though_one_is_constant(metric, constant):
    table = pd.DataFrame({"size": [1, 5, 2, 9], "constant": constant, "weight": [2, 2, 7, 4]})
    told = {"roles": {"constant": "measure"}} if metric == "hamming" else {}  # or the reader asks
    plain, scaled = (
        ds.points(table, metric=metric, scale=s, missing="pairwise", **told) for s in (False, True)
    )
    assert plain.square()[0, 1] == pytest.approx({"gower": 0.5, "hamming": 1}[metric] / 3)
    np.testing.assert_allclose(scaled.square(), plain.square())


def test_a_new_row_that_cannot_be_measured_is_named():
    tree = ds.cluster(ds.points(pd.DataFrame({"x": [1, 2, 5], "y": [3, 1, 1]}), metric="cosine"))
    with pytest.raises(ds.InputError, match="new row 'late' is all zeros"):
        tree.assign(pd.DataFrame({"x": [0], "y": [0]}, ["late"]), k=2)


def test_a_new_category_differs_from_all():
    data = made([[0, 0], [4, 1]], "gower", categories={1: Categories(("a", "b"))})
    both = with_rows(data, *new_rows(data, pd.DataFrame([[8, "c"]], columns=data.columns)))
    assert both.square()[2].tolist() == [(2 + 1) / 2, (1 + 1) / 2, 0]


@pytest.mark.parametrize(
    "values, metric, options, message",
    [
        ([[1, np.nan], [np.nan, 2], [1, 2]], "euclidean", {}, "0.* and row .*1.* no column in"),
        ([[np.nan, np.nan], [1, 2]], "gower", {}, "has values in no column"),
        ([[1, 2, np.nan], [np.nan, 2, 3]], "correlation", {}, "fewer than two columns"),
        ([[1, 1, 2, np.nan], [1, 2, np.nan, 4]], "correlation", {}, "one of them is flat"),
        ([[1, np.nan], [1, 2]], "braycurtis", {}, "cannot skip a gap"),
        ([[120, 10], [0, 0]], "haversine", {}, "latitude before longitude"),
        ([[1, 2, 3], [0, 0, 0]], "haversine", {}, "takes two columns"),
        ([[1, 2], [0, 0]], "haversine", {"scale": True}, "scale=False"),
        ([[1, 2], [0, 0]], "minkowski", {"p": 0}, "at least 0.1"),
        ([[1, 2], [0, 0]], "cosine", {"p": 3}, "metric='minkowski' only"),
        ([[0], [1]], "euclidean", {"categories": {0: Categories(("a", "b"))}}, "metric='gower'"),
    ],
)
def test_what_cannot_be_measured_is_refused(values, metric, options, message):
    with pytest.raises(ds.InputError, match=message):
        ds.cluster(made(values, metric, **options))
