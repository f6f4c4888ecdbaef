"""New rows go to the nearest cluster, by each linkage's definition."""

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

RANDOM = np.random.default_rng(0)
OLD, NEW = RANDOM.exponential(size=(30, 2)) * [1, 50], RANDOM.exponential(size=(200, 2)) * [1, 50]


def to_centroid(rows, members):
    return np.linalg.norm(rows - members.mean(axis=0), axis=1)


DEFINITIONS = {
    "single": lambda rows, members: cdist(rows, members).min(axis=1),
    "complete": lambda rows, members: cdist(rows, members).max(axis=1),
    "average": lambda rows, members: cdist(rows, members).mean(axis=1),
    "divisive": lambda rows, members: cdist(rows, members).mean(axis=1),
    "centroid": to_centroid,
    "ward": lambda rows, members: to_centroid(rows, members) ** 2 / (1 + 1 / len(members)),
    np.median: lambda rows, members: np.median(cdist(rows, members), axis=1),
}


@pytest.mark.parametrize("method", DEFINITIONS)
def test_by_the_trees_linkage_and_scaling(method):
    tree = ds.cluster(OLD, method, scale=True)
    old, new = ((rows - OLD.mean(axis=0)) / OLD.std(axis=0) for rows in (OLD, NEW))
    distances = [DEFINITIONS[method](new, old[tree.cut(k=4) == number]) for number in range(4)]
    assert tree.assign(NEW, k=4).tolist() == np.argmin(distances, axis=0).tolist()


@pytest.mark.parametrize("method", ["single", "weighted", "median", "ward"])
def test_a_matrix_takes_distances_to_its_items(method):
    tree = ds.cluster(ds.distances(cdist(OLD, OLD)), method)
    expected = ds.cluster(OLD, method).assign(NEW, k=4)
    pd.testing.assert_series_equal(tree.assign(cdist(NEW, OLD), k=4), expected)


def test_similarities_are_matched_by_label():
    tree = ds.cluster(ds.similarities([[0.9], [0.1, 0.2]]))
    new = pd.DataFrame({"C": [0.8, 0.1], "B": [0.1, 0.7], "A": [0.2, 0.6]}, index=["x", "y"])
    assert tree.assign(new, k=2).to_dict() == {"x": 1, "y": 0}
    assert tree.assign([0, 0, 1], k=2).tolist() == [1]
    for wrong, cause in [(new[["A"]], "no column for 'B', 'C'"), ([[1, 2]], "not 2 numbers")]:
        with pytest.raises(ds.InputError, match=cause):
            tree.assign(wrong, k=2)


def test_columns_are_matched_by_name():
    tree = ds.cluster({"spend": [1, 9, 2, 10], "visits": [9, 1, 9, 2]})
    new = pd.DataFrame({"note": ["", ""], "visits": [1, 8], "spend": [8, 1]}, index=[7, 3])
    assert tree.assign(new, k=2).to_dict() == {7: 1, 3: 0}


def test_categories_gaps_and_texts():
    pets = {"coat": ["fur", "fur", "scales", "scales"], "mass": [30, None, 1, 2]}
    new = {"coat": ["scales", "fur", "feathers"], "mass": [None, 20, 3]}
    assert ds.cluster(pets, metric="gower").assign(new, k=2).tolist() == [1, 0, 1]
    texts = ds.documents(["cats purr", "cats sleep", "dogs bark", "dogs dig"])
    assert ds.cluster(texts).assign(["old dogs", "purr"], k=2).tolist() == [1, 0]


def test_a_missing_column_is_named():
    with pytest.raises(ds.InputError, match="visits"):
        ds.cluster({"spend": [1, 9, 2], "visits": [9, 1, 9]}).assign({"spend": [8]}, k=2)
