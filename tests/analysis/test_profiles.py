"""Profiles, against pandas."""

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.figures.results import profile_html
from samples import AWKWARD_LABELS, book
from scipy.spatial.distance import cdist

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SHOPS = pd.DataFrame(
    {
        "rating": [3, 4, 3.5, 4, 3, 3.5],
        "flat": [0.1] * 6,
        "spend": [1, 2, 3, 50, 51, 55],
        "kind": ["stall", "stall", "mall", "mall", "mall", "mall"],
    },
    index=list("pqrstu"),
)


def test_means_and_spreads_are_in_the_original_units():
    tree = ds.cluster(ds.datasets.penguins(scale=True))
    groups, profile = tree.table(k=3).groupby("cluster"), tree.profile(k=3)
    assert profile["size"].tolist() == groups.size().tolist()
    for name in tree.data.columns:
        assert profile[name].tolist() == pytest.approx(groups[name].mean().tolist())
        assert profile[f"{name} sd"].tolist() == pytest.approx(groups[name].std().tolist())


def test_it_leads_with_what_sets_the_clusters_apart():
    profile = ds.cluster(SHOPS, roles={"flat": "measure"}).profile(k=2)
    assert profile.columns[:4].tolist() == ["size", "stands out", "spend", "spend sd"]
    assert profile["stands out"].tolist() == ["low spend", "high spend"]
    assert profile["kind"].tolist() == ["stall (67%)", "mall (100%)"]
    assert profile["typical"].tolist() == ["q", "t"]
    assert profile["flat sd"].tolist() == [0, 0]


def test_the_users_columns_keep_their_names():
    profile = ds.cluster({"size": [1, 3, 20], "size sd": [0, 0, 1]}).profile(k=2)
    assert profile[["size 2", "size", "size sd"]].to_numpy().tolist() == [[2, 2, 0], [1, 20, 1]]


def test_scaled_points_show_zero_as_zero():
    data = ds.points({"rebate": [0, 0, 0, 0.7, 0.9], "spend": [1, 2, 3, 50, 51]}, scale=True)
    assert ds.cluster(data).profile(k=2)["rebate"].tolist() == [0, pytest.approx(0.8)]


def test_a_matrix_is_profiled_by_its_members():
    profile = ds.cluster(book()).profile(k=2)
    assert profile[["members", "typical"]].to_numpy().tolist() == [["A, B", "A"], ["C, D, E", "D"]]


def test_under_other_metrics_the_typical_member_is_the_medoid():
    points = np.random.default_rng(0).exponential(size=(40, 3))
    typical = ds.cluster(points, metric="manhattan", labels=range(40)).profile(k=1)["typical"][0]
    assert typical == cdist(points, points, "cityblock").sum(axis=1).argmin()


def test_users_text_stays_text_in_the_page():
    table = SHOPS.set_axis(AWKWARD_LABELS).set_axis(["<b>", "$x$", "<img>", "kind"], axis=1)
    page = profile_html(ds.cluster(table.replace("mall", "<script>")), 6)
    assert not any(markup in page for markup in ("<img", "<b>", "$x$", "<script", "nan"))
    assert "high &lt;img&gt;" in page


def test_categories_and_gaps_under_gower():
    pets = {"coat": ["fur", "fur", "fur", "scales", "scales"], "mass": [30, None, 28, 1, 2]}
    profile = ds.cluster(pets, metric="gower", roles={"coat": "category"}).profile(k=2)
    assert profile["stands out"].tolist() == ["coat: fur, high mass", "coat: scales, low mass"]
    assert profile["mass"].tolist() == [29, 1.5] and profile["coat"][0] == "fur (100%)"


def test_yes_and_no_that_were_measured_keep_their_means():
    answers = {"owns": [True, True, False, False], "rents": [False, True, True, True]}
    assert ds.cluster(answers, metric="jaccard").profile(k=1)["rents"].tolist() == [0.75]


def test_longitudes_are_averaged_across_the_date_line():
    places = {"latitude": [-18, -21, -32], "longitude": [178, -176, 116]}
    profile = ds.cluster(places, metric="haversine").profile(k=2)
    assert profile["longitude"].tolist() == pytest.approx([-179, 116])


def test_a_category_that_few_members_have_is_not_said_of_them_all():
    table = {"x": [1, 2, 3, 4, 50, 51], "remark": ["late", None, None, None, "late", "late"]}
    assert ds.cluster(table).profile(2)["remark"].tolist() == ["late (25%)", "late (100%)"]


def test_under_correlation_a_shape_stands_out_whatever_its_size():
    shapes = np.repeat([[1, 1, 3], [3, 1, 1]], 3, axis=0) * np.array([[1, 10, 1000] * 2]).T
    sales = pd.DataFrame(shapes, columns=pd.date_range("2015-07-01", periods=3, freq="MS"))
    first, second = ds.cluster(sales, metric="correlation").profile(2)["stands out"]
    assert "high 2015-09-01" in first.split(", ") and "high 2015-07-01" in second.split(", ")
