"""Roles, the choice of a distance, gaps, clustered columns, and what travels with the result."""

import inspect
import pickle

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.reading import as_data, category_columns, new_rows
from dendrostep.reading.options import DEFAULTS
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from sklearn.metrics.pairwise import haversine_distances, nan_euclidean_distances

PEOPLE = pd.DataFrame(
    {
        "name": ["Ann", "Bo", "Cy", "Di"],
        "age": [20, 30, 60, None],
        "pay": [1.0, 5, 3, 2],
        "town": ["Oslo", "Rome", "Oslo", None],
        "pets": ["yes", "no", "no", "no"],
        "smokes": [True, False, False, True],
        "size": pd.Categorical(["S", "L", "M", "S"], ["S", "M", "L"], ordered=True),
    }
)
PLACES = pd.DataFrame(
    {"Longitude": [178.4, -175.2, 115.9], "Latitude": [-18.1, -21.1, -32.0]},
    ["Fiji", "Tonga", "Perth"],
)


@pytest.mark.parametrize("call", [ds.points, ds.cluster, ds.read])
def test_every_option_is_spelled_out_and_described(call):
    parameters = inspect.signature(call).parameters
    assert {name: parameters[name].default for name in DEFAULTS} == DEFAULTS
    assert all(name in call.__doc__ for name in parameters)


def test_gower_equals_daisy():
    # cluster::daisy on the same table, with its text as factors.
    daisy = [0.875, 0.6666666667, 0.3125, 0.55, 0.6875, 0.4375]
    assert squareform(ds.points(PEOPLE, metric="gower").square()) == pytest.approx(daisy)


def test_gower_is_the_default_for_nothing_but_categories():
    table = PEOPLE[["name", "town", "pets"]].fillna("Rome")
    for data in (ds.points(table), ds.read(table.to_csv(index=False).encode())):
        assert (data.metric, data.columns, data.labels[0]) == ("gower", ("town", "pets"), "Ann")
        assert data.square()[0].tolist() == [0, 1, 0.5, 1]
    headless = ds.read(b"red,round\nred,long\ngreen,round\ngreen,long")
    assert (len(headless), headless.metric) == (4, "gower")
    assert ds.points(PEOPLE[["pets", "smokes"]]).metric == "euclidean"


def test_text_among_the_chosen_columns_leads_to_gower():
    with pytest.raises(ds.InputError, match="'Oslo', which is text") as asked:
        ds.points(PEOPLE, columns=["pay", "town"])
    found = [
        ds.points(PEOPLE, columns=["pay", "town"], **way.options) for way in asked.value.advice
    ]
    assert [(data.metric, data.columns) for data in found] == [
        ("gower", ("pay", "town")),
        ("euclidean", ("pay",)),
    ]


def test_latitude_and_longitude_are_measured_along_the_globe():
    expected = 6371 * haversine_distances(np.radians(PLACES[["Latitude", "Longitude"]]))
    assert ds.points(PLACES).square() == pytest.approx(expected)
    assert ds.cluster(PLACES).step(0).pair == (("Fiji",), ("Tonga",))
    more = PLACES.assign(people=[9, 1, 20])
    assert ds.points(more).metric == ds.points(PLACES * 9).metric == "euclidean"
    assert ds.points(more, metric="haversine").square() == pytest.approx(expected)


@pytest.mark.parametrize("options", [{"scale": True}, {"method": "ward"}])
def test_what_needs_a_flat_map_is_asked_about(options):
    with pytest.raises(ds.InputError) as asked:
        ds.cluster(PLACES, **options)
    trees = [ds.cluster(PLACES, **way.added_to(options)) for way in asked.value.advice]
    assert [tree.data.metric for tree in trees] == ["haversine", "euclidean"]


def test_gaps_are_asked_about_and_can_be_measured_around():
    with pytest.raises(ds.InputError, match="'age' is blank") as asked:
        ds.points(PEOPLE)
    dropped, pairwise, narrower = (ds.points(PEOPLE, **way.options) for way in asked.value.advice)
    assert (dropped.dropped, narrower.columns) == (("Di",), ("pay",))
    assert pairwise.square() == pytest.approx(nan_euclidean_distances(PEOPLE[["age", "pay"]]))
    assert [column.role for column in asked.value.layout.columns[:4]] == [
        *("label", "measure", "measure", "category")
    ]
    with pytest.raises(ds.InputError, match="'oops'"):
        ds.points({"x": [1, 2, "oops"], "y": [1, 2, 3]}, missing="pairwise")


def test_columns_are_scaled_before_they_are_clustered():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 4)) * [1, 50, 3, 900])
    table = table.set_axis(list("abcd"), axis=1).assign(town="Oslo")
    tree = ds.cluster(table, items="columns", scale=True)
    expected = squareform(pdist(zscore(table[list("abcd")].to_numpy()).T))
    assert tree.data.square() == pytest.approx(expected)
    assert list(tree.cut(k=2).index) == list("abcd") == list(tree.table(k=2).index)
    assert tree.data.summary.line.startswith("4 columns, 20 rows, Euclidean distance, scaled")


def test_minkowskis_power():
    table = np.random.default_rng(0).normal(size=(5, 3))
    for options in ({"metric": "minkowski"}, {}):
        data = ds.points(table, p=3, **options)
        assert data.square() == pytest.approx(squareform(pdist(table, "minkowski", p=3)))
    assert ds.points(table, metric="minkowski", p=1).metric == "cityblock"


def test_roles_and_exclude_overrule_the_reader():
    roles = {"town": "label", "pets": "measure", "age": "category"}
    data = ds.points(PEOPLE, roles=roles, exclude=["size"])
    assert (data.columns, data.labels[:2]) == (("pay", "pets"), ("Oslo", "Rome"))
    assert category_columns(data) == ["age", "smokes"]
    for wrong in ({"pay": "use"}, ["pay"], {"pya": "ignore"}, {"pay": "label", "age": "label"}):
        with pytest.raises(ds.InputError):
            ds.points(PEOPLE, roles=wrong)


def test_options_on_points_read_their_table_anew():
    penguins = ds.datasets.penguins()
    assert "'body_mass_g' is 99.96% of the distance" in penguins.summary.line
    assert penguins.summary.dominant == "body_mass_g" and "=" not in penguins.summary.plain().text()
    scaled = ds.cluster(penguins, scale=True).data
    assert scaled.summary.dominant is None and scaled.groups.equals(penguins.groups)
    assert as_data(scaled, exclude=["body_mass_g"]).scaling[0].shape == (3,)
    assert as_data(scaled, scale=False).scaling is None
    with pytest.raises(ds.InputError, match="scale= is for"):
        ds.cluster(ds.distances([[2], [6, 5]]), scale=True)


def test_a_problem_brings_its_method():
    problem = ds.problem(1, method="complete")
    assert (ds.cluster(problem).method, ds.cluster(problem, "single").method) == (
        "complete",
        "single",
    )


def test_the_layout_says_where_each_row_came_from():
    data = ds.read(
        "Shops\r\n\r\nshop;x\r\nUlm;1,5\r\n# shut\r\nGraz;2\r\nTotal;3,5".encode("utf-8-sig")
    )
    layout = pickle.loads(pickle.dumps(data)).layout
    assert (layout.header, layout.lines.tolist(), layout.decimal) == (3, [4, 6], ",")
    assert layout.passed_over == {1: "Shops", 5: "# shut", 7: "Total"}
    assert (layout.source.separator, layout.source.encoding) == (";", "utf-8-sig")
    assert "passed over 3 lines" in data.summary.line


def test_new_rows_come_in_the_same_columns_and_codes():
    data = ds.points(PEOPLE, metric="gower")
    assert np.array_equal(new_rows(data, PEOPLE.iloc[:, ::-1])[0], data.coordinates, equal_nan=True)
    one = PEOPLE.iloc[0].to_dict() | {"town": "Lima", "pay": "$4"}
    assert new_rows(data, one)[0].tolist() == [[20, 4, 2, 1, 1, 0]]
    plain = ds.points({"a": [1, 2], "b": [3, 5]}, scale=True)
    for rows in ([7, 8], [[7, 8]], {"b": [8], "a": [7]}, pd.Series({"b": 8, "a": 7})):
        assert new_rows(plain, rows)[0].tolist() == [[7, 8]]
    for rows in ([[7, 8, 9]], {"a": [7]}, {"a": [7], "b": [None]}):
        with pytest.raises(ds.InputError):
            new_rows(plain, rows)
