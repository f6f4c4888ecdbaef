"""The one recommendation: doubt for any single cloud, and a conclusion where there are groups."""

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.analysis import needs_scaling
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import MAIN_METHODS
from scipy.spatial.distance import pdist, squareform
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def scaled(values):
    return ds.points(values * 1.0, scale=True)


def as_matrix(values, metric="euclidean"):
    return ds.distances(squareform(pdist(values, metric)))


def with_flag(random):
    table = pd.DataFrame(random.random((200, 3)), columns=list("abc"))
    return ds.points(table.assign(flag=random.integers(2, size=200)), scale=True)


def mixed(random):
    table = {"a": random.lognormal(size=200), "b": random.choice(list("xyz"), 200)}
    return ds.points(pd.DataFrame(table), metric="gower")


def along_x(size, seed=0):
    centres = np.repeat([[0, 0, 0], [20, 0, 0], [40, 0, 0]], size, axis=0)
    return centres + np.random.default_rng(seed).normal(size=centres.shape)


CLOUDS = {
    "uniform": lambda r: scaled(r.random((150, 2))),
    "skewed": lambda r: scaled(r.lognormal(size=(300, 3))),
    "heavy tails": lambda r: scaled(r.standard_t(2, (200, 3))),
    "correlated": lambda r: scaled(r.normal(size=(200, 1)) + 0.3 * r.normal(size=(200, 4))),
    "counts": lambda r: scaled(r.poisson(2, (300, 3))),
    "coin flips": lambda r: scaled(r.integers(2, size=(300, 6))),
    "a flag": with_flag,
    "each row twice": lambda r: scaled(np.repeat(r.random((100, 3)), 2, axis=0)),
    "wide": lambda r: scaled(r.normal(size=(60, 200))),
    "Gower": mixed,
    "Hamming matrix": lambda r: as_matrix(r.integers(2, size=(200, 6)), "hamming"),
    "Manhattan matrix": lambda r: as_matrix(r.random((150, 3)), "cityblock"),
}


@pytest.mark.parametrize("method", [None, "single"])
@pytest.mark.parametrize("kind", CLOUDS)
def test_any_one_cloud_is_doubted(kind, method):
    clouds = [CLOUDS[kind](np.random.default_rng(seed)) for seed in range(10)]
    assert sum(ds.cluster(cloud, method).recommendation.doubtful for cloud in clouds) >= 9


@pytest.mark.parametrize(
    ("load", "scale", "k", "agreement"),
    [
        (datasets.load_iris, False, 2, 0.56),
        (datasets.load_wine, True, 3, 0.78),
        (datasets.load_digits, False, 10, 0.79),
    ],
)
def test_real_tables_have_their_groups(load, scale, k, agreement):
    values, groups = load(return_X_y=True)
    tree = ds.cluster(values, scale=scale)
    assert tree.suggest_k() == k and adjusted_rand_score(groups, tree.cut(k)) > agreement


def test_one_chance_valley_is_not_enough():
    squares = [CLOUDS["uniform"](np.random.default_rng(seed)) for seed in range(100, 160)]
    assert sum(not ds.cluster(each).recommendation.doubtful for each in squares) <= 1


@pytest.mark.parametrize("size", [200, 1500])
@pytest.mark.parametrize("seed", range(3))
def test_rings_and_moons_stay_whole_under_single_linkage(size, seed):
    for values, groups in (
        datasets.make_circles(size, noise=0.04, factor=0.5, random_state=seed),
        datasets.make_moons(size, noise=0.05, random_state=seed),
    ):
        tree = ds.cluster(values, "single")
        assert adjusted_rand_score(groups, tree.cut(tree.suggest_k())) > 0.99


def test_a_large_part_of_one_cloud_is_not_called_outliers():
    advice = ds.cluster(ds.datasets.penguins(), "single").recommendation
    assert advice.doubtful and not advice.outliers


def test_outliers_are_named_and_the_rest_is_cut():
    values, groups = datasets.load_wine(return_X_y=True)
    tree = ds.cluster(values, "average", scale=True)
    clusters, advice = tree.cut(tree.suggest_k()), tree.recommendation
    assert adjusted_rand_score(groups, clusters) > 0.75
    is_minor = ~clusters.isin(clusters.value_counts().index[:3])
    assert advice.outliers == tuple(clusters.index[is_minor]) and 59 in advice.outliers
    assert (
        advice.reason.startswith("3 clusters") and "13 outliers lie apart: 25, 59" in advice.reason
    )


def test_one_cloud_and_an_outlier_is_still_one_cloud():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 2))).rename({7: "typo"})
    table.loc["typo"] = 40
    with pytest.warns(UserWarning, match="no real clusters.* 1 outlier lies apart: 'typo'"):
        assert ds.cluster(table).suggest_k() == 2


def test_a_small_group_is_no_outlier():
    values = np.random.default_rng(0).normal(size=(415, 2))
    values[:15] += 12
    advice = ds.cluster(values, "average").recommendation
    assert (advice.k, advice.doubtful, advice.outliers) == (2, False, ())


def test_the_other_level_is_named():
    advice = ds.cluster(ds.datasets.penguins(scale=True)).recommendation
    assert (advice.k, advice.other_k) == (3, 2) and "within 2 larger groups" in advice.reason
    assert ds.cluster(along_x(30)).recommendation.other_k is None


def test_groups_count_though_no_cut_parts_them_cleanly():
    advice = ds.cluster(datasets.load_iris().data, "complete", scale=True).recommendation
    assert (advice.k, advice.doubtful) == (3, False) and "run into each other" in advice.reason


def test_the_values_of_one_column_are_called_so():
    with pytest.warns(UserWarning, match="only the values of column 'flag'"):
        ds.cluster(with_flag(np.random.default_rng(0))).suggest_k()


@pytest.mark.parametrize("metric", ["cityblock", "gower", "chebyshev"])
def test_other_metrics_and_matrices_find_groups(metric):
    data = ds.points(ds.datasets.blobs().coordinates, metric=metric)
    assert ds.cluster(data).suggest_k() == ds.cluster(ds.distances(data.square())).suggest_k() == 3


def test_a_few_items_get_the_height_ratio_and_no_warning():
    tree = ds.cluster(ds.datasets.products())
    assert tree.suggest_k() == tree.suggest_k("height ratio")
    assert "6 items are too few" in tree.evidence().verdict and not tree.evidence().doubtful


@pytest.mark.parametrize("size", [5, 30, 1000])
def test_a_column_that_holds_the_groups_is_not_scaled_away(size):
    data = ds.points(along_x(size))
    assert data.summary.dominant == 0 and not needs_scaling(data)
    assert ds.cluster(data).recommendation.k == 3


def test_a_column_that_is_merely_large_is_scaled():
    assert needs_scaling(ds.datasets.penguins()) and not needs_scaling(ds.datasets.customers())


def test_a_few_rows_are_scaled_whatever_gap_they_have():
    assert needs_scaling(ds.points({"sales": [1200, 1250, 90000, 91000], "staff": [4, 9, 3, 8]}))


def test_the_evidence_tells_of_the_other_scaling():
    assert "With scaling, there are 3" in ds.cluster(ds.datasets.penguins()).evidence().verdict
    values = np.random.default_rng(0).normal(size=(60, 40))
    values[:, 0] += np.repeat([0, 20, 40], 20)
    assert "Without scaling, there are 3" in ds.cluster(values, scale=True).evidence().verdict


def test_the_warning_and_the_evidence_say_the_same():
    tree = ds.cluster(CLOUDS["skewed"](np.random.default_rng(0)))
    with pytest.warns(UserWarning) as warned:
        k = tree.suggest_k()
    evidence, reason = tree.evidence(), tree.recommendation.reason
    assert evidence.k == k and evidence.doubtful and "well apart" not in evidence.verdict
    assert evidence.verdict.startswith(reason) and str(warned[0].message).startswith(reason)


def test_a_rule_says_the_same_whichever_cut_is_judged():
    tree = ds.cluster(np.random.default_rng(0).lognormal(size=(64, 8)))
    said = tree.evidence().suggestions
    assert said == tree.evidence(30).suggestions == {rule: tree.suggest_k(rule) for rule in said}


def test_the_order_of_the_rows_changes_nothing():
    values = ds.datasets.penguins(scale=True).coordinates
    orders = [np.random.default_rng(seed).permutation(values) for seed in range(5)]
    assert {ds.cluster(each).suggest_k() for each in orders} == {3}


@settings(max_examples=60, deadline=None)
@given(
    st.integers(0, 10**6),
    st.sampled_from([1, 2, 5, 10**6]),
    st.sampled_from([*MAIN_METHODS, "centroid"]),
    st.sampled_from(["table", "matrix", "gaps"]),
)
def test_any_data_has_a_recommendation_in_any_unit(seed, largest, method, form):
    random = np.random.default_rng(seed)
    values = random.binomial(largest, random.random(), (random.integers(20, 40), 3)) * 1.0
    method = "average" if form != "table" and method in ("ward", "centroid") else method
    values[::7, 0] *= np.nan if form == "gaps" else 1
    make = as_matrix if form == "matrix" else lambda x: ds.points(x, missing="pairwise")
    one, other = (ds.cluster(make(values * by), method).recommendation for by in (1, 2.0**-60))
    assert 1 <= one.k <= len(values) and one == other
