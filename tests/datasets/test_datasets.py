"""Each built-in set shows its lesson, and none ever changes: the lessons quote their numbers."""

import hashlib

import dendrostep as ds
import pytest
from dendrostep import datasets
from sklearn.metrics import adjusted_rand_score

NAMES = [name for name in datasets.__all__ if name != "path"]


def agreement(data, method, k):
    return adjusted_rand_score(data.groups, ds.cluster(data, method).cut(k=k))


@pytest.mark.parametrize("name", NAMES)
def test_each_set_shows_its_source_and_licence(name):
    data = getattr(datasets, name)()
    assert all(
        "Source: " in shown and "Licence: " in shown for shown in (repr(data), data._repr_html_())
    )
    assert name == "products" or data.groups.index.equals(data.index)


def test_the_sets_never_change():
    tables = "".join(
        getattr(datasets, name)().table.to_csv(lineterminator="\n") for name in sorted(NAMES)
    )
    assert hashlib.sha256(tables.encode()).hexdigest()[:16] == "296ab1c3b5ecc5da"


def test_every_method_finds_the_blobs():
    for method in ("single", "complete", "average", "ward", "divisive"):
        assert agreement(datasets.blobs(), method, 3) == 1


@pytest.mark.parametrize("name", ["moons", "rings", "unequal"])
def test_single_finds_the_shapes_that_complete_and_ward_break(name):
    data = getattr(datasets, name)()
    assert agreement(data, "single", 2) == 1
    assert max(agreement(data, "complete", 2), agreement(data, "ward", 2)) < 0.6


def test_single_chains_over_the_bridge():
    data = datasets.bridge()
    assert ds.cluster(data, "single").cut(k=2).value_counts().max() > 85
    ends = data.groups != "bridge"
    assert adjusted_rand_score(data.groups[ends], ds.cluster(data, "ward").cut(k=2)[ends]) == 1


@pytest.mark.parametrize("method", ["single", "complete", "average"])
def test_the_outlier_takes_a_cluster(method):
    assert ds.cluster(datasets.outlier(), method).cut(k=2).tolist() == [0] * 60 + [1]


def test_customers_fall_into_their_segments():
    assert agreement(datasets.customers(), "ward", 5) > 0.95
    assert "generated" in datasets.customers().source


def test_penguins_need_scaling():
    assert agreement(datasets.penguins(), "ward", 3) < 0.5
    assert agreement(datasets.penguins(scale=True), "ward", 3) > 0.9


def test_addresses_split_by_century():
    data = datasets.addresses()
    assert (ds.cluster(data).cut(k=2) == 0).equals(data.groups == "1790s")


@pytest.mark.parametrize("name", ["customers", "penguins", "products", "moons"])
def test_the_file_reads_as_the_set(name):
    data, from_file = getattr(datasets, name)(), ds.read(datasets.path(name))
    assert from_file.labels == data.labels
    assert from_file.coordinates == pytest.approx(data.coordinates)


def test_an_unknown_file_is_explained():
    with pytest.raises(ds.InputError, match="Did you mean 'penguins'"):
        datasets.path("penguin")
