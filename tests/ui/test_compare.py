from xml.etree import ElementTree

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.analysis.comparing import adjusted_rand_index
from dendrostep.scene.pens import GREY
from drawn import assert_inside, shapes
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import MAIN_METHODS, blobs
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score


def test_agreement_is_the_adjusted_rand_index():
    xy = blobs(50)
    c = ds.Compare(xy, k=6)
    assert list(c.trees) == MAIN_METHODS
    single, ward = (fcluster(linkage(xy, method), 6, "maxclust") for method in ("single", "ward"))
    assert c.agreement.loc["single", "ward"] == pytest.approx(adjusted_rand_score(single, ward))


def test_the_first_disagreement():
    assert ds.Compare(ds.datasets.products()).first_disagreement == 2
    assert ds.Compare([0, 2, 5, 9, 100], ["single", "complete"]).first_disagreement == 3
    assert ds.Compare([0, 1, 10]).first_disagreement is None


def test_the_default_leaves_out_a_method_that_does_not_suit():
    data = ds.similarities("0.9\n0.1 0.2")
    c = ds.Compare(data)
    assert "ward" not in c.trees and "Ward is left out: it needs Euclidean" in c._footer.html
    with pytest.raises(ds.InputError, match="average"):
        ds.Compare(data, ["single", "ward"])


def test_only_lone_items_are_grey():
    pictures = ds.Compare(ds.datasets.outlier(), k=2)._session.scene().panels.values()
    grey = [
        len(stroke.xy) // 2
        for picture in pictures
        for stroke in picture.strokes
        if stroke.pen == f"dot-small-{GREY}"
    ]
    assert grey and max(grey) == 1


def test_functions_without_names_stay_apart():
    c = ds.Compare(blobs(8), [lambda block: block.min(), lambda block: block.max(), np.median])
    assert list(c.trees) == ["function", "function 2", "median"]


@pytest.mark.parametrize("k", [0, 4, 1.5])
def test_k_must_be_possible(k):
    with pytest.raises(ds.InputError, match="from 1 to 3"):
        ds.Compare([0, 1, 10]).k = k


def test_a_still_has_the_table_of_agreement(tmp_path):
    c = ds.Compare(ds.datasets.moons(), k=2)
    c.save(tmp_path / "methods.svg")
    words = [part.text for part in ElementTree.parse(tmp_path / "methods.svg").iter()]
    scores = c.agreement.to_numpy()[np.triu_indices(5, 1)]
    assert "Agreement" in words and {f"{score:.2f}" for score in scores} <= set(words)


@pytest.mark.parametrize("count", [1, 2, 3, 5, 10])
def test_no_text_of_a_still_is_off_its_edge(count):
    def linkage_with_a_very_long_name(share):
        return lambda block: np.quantile(block, share)

    methods = [*MAIN_METHODS, *map(linkage_with_a_very_long_name, np.linspace(0.1, 0.9, 5))]
    data = ds.points(
        np.indices((3, 2, 2)).reshape(3, -1).T, labels=[f"Name {i}" for i in range(12)]
    )
    assert_inside(ds.Compare(data, methods[-count:], k=5)._still().picture, slack=0)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=12))
@settings(max_examples=60, derandomize=True, deadline=None)
def test_the_index_is_scikit_learns(pairs):
    one, other = np.transpose(pairs)
    assert adjusted_rand_index(one, other) == pytest.approx(adjusted_rand_score(one, other))


def test_a_method_that_cannot_fit_is_left_out_and_named(monkeypatch):
    monkeypatch.setattr("dendrostep.memory.free_memory", lambda: 200_000_000)
    xy = blobs(4000)
    c = ds.Compare(xy, k=3)
    assert list(c.trees) == MAIN_METHODS[:4] and list(c.left_out) == ["divisive"]
    assert "Divisive is left out: 4,000 items are too many" in c._footer.html
    monkeypatch.setattr("dendrostep.analysis.comparing.cluster", None)  # no work comes first
    with pytest.raises(ds.InputError, match="needs 256 MB"):
        ds.Compare(xy, ["single", "divisive"])


def test_a_table_is_read_with_the_options_of_points():
    table = ds.datasets.penguins().table
    c = ds.Compare(table, ["ward"], scale=True)
    assert (c.trees["ward"].heights == ds.cluster(table, scale=True).heights).all()
    assert c.children[-1].html == c.trees["ward"].data.summary.folded()


def test_k_is_a_trait_that_the_controls_set():
    c, seen = ds.Compare([0, 2, 5, 9, 100], ["single", "complete"], k=4), []
    c.observe(lambda change: seen.append(change.new), "k")
    for action in ["next", "next", "disagree", "back"]:
        c._toolbar.actions[action]()
    assert seen == [5, 3, 2]


def test_the_outlines_follow_the_rings():
    picture = ds.Compare(ds.datasets.rings(), ["single"], k=2)._session.scene().panels["single"]
    assert len(shapes(picture, "hull")) == 3  # a disc, and the two edges of a ring
