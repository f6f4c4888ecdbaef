"""Which columns count, what labels the rows, and what is refused."""

import subprocess
import sys
from datetime import date
from decimal import Decimal

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.data.metrics import METRICS
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.preprocessing import StandardScaler

SPEND = [1, 9, 1.5, 9.5]
XY = np.array([[1.0, 2], [3, 5], [8, 1], [4, 4]])


def test_a_flat_list_is_points_on_a_line():
    for flat in ([1, 2, 4, 8, 16, 32], 2 ** np.arange(6), pd.Series(2 ** np.arange(6))):
        tree = ds.cluster(flat, "single")
        assert (tree.data.labels, tree.heights.tolist()) == (tuple("ABCDEF"), [1, 2, 4, 8, 16])


@pytest.mark.parametrize(
    "table",
    [
        XY.tolist(),
        map(tuple, XY),
        XY.astype(np.int8),
        np.asfortranarray(XY, np.float32),
        XY.astype(str),
        sparse.csr_array(XY),
        {"x": XY[:, 0], "y": XY[:, 1]},
        [{"x": x, "y": Decimal(y)} for x, y in XY],
        pd.DataFrame(XY).convert_dtypes(),
        pd.DataFrame(XY, columns=["a", "a"]),
        pd.DataFrame(XY, columns=pd.MultiIndex.from_tuples([("size", "x"), ("size", "y")])),
        pd.DataFrame(XY).assign(nothing=np.nan, none=None),
    ],
)
def test_containers_give_the_same_points(table):
    data = ds.points(table)
    assert data.coordinates.tolist() == XY.tolist()
    assert data.coordinates.flags.c_contiguous and not data.coordinates.flags.writeable
    assert "4 rows, 2 columns" in repr(data) and len(ds.cluster(data).table(k=2)) == 4


@pytest.mark.parametrize(
    "header",
    [
        *("id", "ID", " Id ", "CustomerID", "customer_id", "CUSTOMERID", "userId", "id_client"),
        *("Customer Number", "Cust. No.", "order#", "No.", "#", "Kundennummer", "SKU", "index"),
        *("Unnamed: 0", "rownames", "", "store", "acct", "idcase", "seqno"),
    ],
)
def test_an_id_labels_the_rows(header):
    tree = ds.cluster(pd.DataFrame({header: [100, 200, 300, 400], "spend": SPEND}))
    assert (tree.data.labels, tree.data.columns) == ((100, 200, 300, 400), ("spend",))
    assert tree.cut(k=2).to_dict() == {0: 0, 1: 1, 2: 0, 3: 1}


@pytest.mark.parametrize(
    "header",
    ["x", "paid", "acid", "lipid", "width", "Number of orders", "No. of items", "num_orders"]
    + ["lines of code", "days since signup date", "sales to date", "phone", "year", "start"],
)
def test_values_alone_never_make_an_id(header):
    assert ds.points({header: [1, 2, 3, 4], "spend": SPEND}).columns == (header, "spend")


def test_a_later_column_that_counts_up_is_asked_about():
    table = {"mass": SPEND * 3, "bird": range(1, 13)}
    with pytest.raises(ds.InputError, match="'bird'.*an ID or a measurement") as asked:
        ds.points(table)
    data = ds.points(table, scale=True, **dict(asked.value.advice)["Measure it"])
    assert data.columns == ("mass", "bird")


def test_a_subject_with_several_rows_is_no_measurement():
    table = {"subject": [1, 1, 2, 3], "student": [0, 1, 1, 0], "sales per year": [1600, 2000] * 2}
    table["school"] = [12, 16, 9, 12]  # years of it
    assert ds.points(table).columns == ("student", "sales per year", "school")


def test_values_can_clear_a_doubtful_header():
    table = {"NO": [0.5, 1.2, 3.1], "leaf number": [3, 3, 5], "index": [99.5, 101, 102]}
    assert ds.points(table).columns == tuple(table)
    table["number"] = [12, 40, 7]
    with pytest.raises(ds.InputError, match="'number'.*an ID or a measurement") as asked:
        ds.points(table)
    assert ds.points(table, **dict(asked.value.advice)["Measure it"]).columns == tuple(table)


def test_dates_text_and_codes_are_set_aside_and_listed():
    aside = {
        "joined": pd.date_range("2024-01-01", periods=4, tz="UTC"),
        "born": [date(1990, 1, day) for day in (1, 2, 3, 4)],
        "seen": ["31/01/2024", "1 Feb 2024", "2024-02-02 10:00", "Feb 3, 2024"],
        "order_date": [20240101, 20240102, 20240103, 20240104],
        "Year": [2007, 2008, 2009, 2009],
        "wait": pd.to_timedelta([1, 2, 3, 4], unit="D"),
        "city": ["Oslo", "Rome", "Oslo", "Rome"],
        "tier": pd.Categorical([1, 2, 1, 2]),
        "member": [True, False, True, True],
        "zip code": [10001, 94110, 60601, 10001],
        "phone": [5550100123, 5550100124, 5550100125, 5550100126],
        "cluster": [0, 1, 0, 1],
    }
    data = ds.points({"spend": SPEND, **aside})
    assert (data.columns, data.labels) == (("spend",), tuple("ABCD"))
    assert list(data.set_aside) == list(aside)
    assert {data.set_aside[name] for name in list(aside)[:6]} == {"dates or times"}
    assert all(name in repr(data) and name in data._repr_html_() for name in aside)


def test_a_totals_row_is_left_out_only_if_it_adds_up():
    table = pd.DataFrame({"firm": ["BP", "Eni", "Total"], "x": [1, 2, 3], "y": [5, 6, 11]})
    tree = ds.cluster(table)
    assert tree.cut(k=2).to_dict() == {0: 0, 1: 1} and "totals row" in repr(tree.data)
    assert len(ds.points(table.assign(x=[1, 2, 9], y=[5, 6, 2]))) == 3
    assert len(ds.points(table.assign(x=[0, 0, 0], y=[5, 6, 2]))) == 3
    assert len(ds.points(table.assign(name=["a", "b", None]))) == 2


def test_columns_overrides():
    table = {
        "id": [5, 7],
        "day": pd.to_datetime(["1970-01-02", "1970-01-04"]),
        "iso": ["1970-01-01", "1970-01-11"],
        "member": ["yes", "No"],
        "city": ["Oslo", "Rome"],
        "spend": [1, 2],
    }
    data = ds.points(table, columns=["member", "id", "day", "iso"])
    assert data.coordinates.tolist() == [[1, 5, 1, 0], [0, 7, 3, 10]]
    assert data.labels == ("Oslo", "Rome")
    assert ds.points(XY, columns=[1]).coordinates.ravel().tolist() == XY[:, 1].tolist()


@pytest.mark.parametrize(
    ("table", "labels", "expected"),
    [
        ({"id": [7, 8], "Name": ["Ann", "Bo"], "x": [1, 2]}, None, ("Ann", "Bo")),
        ({"id": [7, 8], "city": ["Oslo", "Rome"], "x": [1, 2]}, None, (7, 8)),
        ({"Unnamed: 0": [0, 1], "city": ["Oslo", "Rome"], "x": [1, 2]}, None, ("Oslo", "Rome")),
        ({"id": [7, 8], "Name": ["Ann", "Bo"], "x": [1, 2]}, "id", (7, 8)),
        ({"id": [7, None], "x": [1, 2]}, None, (7, "")),
        ({"shop": [31, 45], "x": [1, 2]}, "shop", (31, 45)),
        (pd.DataFrame({"id": [7, 8], "x": [1, 2]}, ["p", "q"]), None, ("p", "q")),
        (pd.DataFrame({"x": [1, 2]}, [4, 9]), None, (4, 9)),
        (pd.DataFrame({"name": ["Ann", "Bo"], "x": [1, 2]}, [4, 9]), None, ("Ann", "Bo")),
        (pd.Series([1, 2], pd.MultiIndex.from_tuples([("a", 1), ("a", 2)])), None, ("a 1", "a 2")),
        ({"p": 1, "q": 2}, None, ("p", "q")),
        ({"land": ["NA", "US"], "x": [1, 2]}, None, ("NA", "US")),
        (pd.DataFrame({"x": [1, 2]}, pd.Index([7, 8], name="id")), "id", (7, 8)),
        (pd.DataFrame({"x": [1, 2]}, [1, 0]), pd.Series(["p", "q"]), ("q", "p")),
        ([1, 2], "PQ", ("P", "Q")),
        ([1, 2], np.array([5, 6]), (5, 6)),
        (range(27), None, tuple(range(27))),
    ],
)
def test_labels(table, labels, expected):
    data = ds.points(table, labels)
    assert (data.labels, len(data.columns)) == (expected, 1)


@pytest.mark.parametrize("bad", [None, np.nan, pd.NA, np.inf, -np.inf, "", "n/a", "twelve", "3 kg"])
def test_a_bad_cell_is_named_or_its_row_dropped(bad):
    table = pd.DataFrame({"name": list("pqrs"), "x": [1, 2, 3, 4], "y": [1, 9, bad, 9.5]})
    with pytest.raises(ds.InputError, match=r"row 2 \('r'\), column 'y'.*(missing='drop'|'gap')"):
        ds.cluster(table)
    data = ds.points(table, missing="drop")
    assert (data.labels, data.dropped) == (("p", "q", "s"), ("r",))
    assert "Left out 1 incomplete row: 'r'" in repr(data)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([[1, 2], [3, np.nan]], {}, r"row 1 \('B'\), column 1 is blank"),
        ([[1, np.nan], [3, np.nan]], {"columns": [0, 1]}, "column 1 is blank"),
        ([[1, None], [None, 2]], {"missing": "drop"}, "No row is complete"),
        (np.ma.masked_equal([1, -999, 3], -999), {}, "row 1.*blank"),
        ([1, 2j], {}, "not a finite number"),
        (pd.Series([1, 10**400], dtype=object), {}, "not a finite number"),
        ([[1, 2], [0, 0]], {"metric": "cosine"}, r"row 1 \('B'\) is all zeros"),
        ([[1, 2], [1e-200, 0]], {"metric": "cosine"}, r"row 1 \('B'\) is all zeros"),
        ([[1, 2], [2, 4], [3, 6]], {"metric": "cosine", "scale": True}, "'B'.*once scaled"),
        ([[1, 2], [0.3, 0.1 + 0.2]], {"metric": "correlation"}, r"row 1 \('B'\) has the same"),
        ([[1, 2], [0, 3]], {"metric": "jaccard"}, "0s and 1s"),
        ([[1, 2], [2, 4], [3, 6]], {"metric": "mahalanobis"}, "follows from the others"),
        ([1e200, 2e200], {}, "too large.*scale=True"),
        ([0, 1e-200, 3e-200, 1], {}, "too small.*scale=True"),
        (XY, {"metric": "manhatan"}, "Did you mean 'manhattan'"),
        (XY, {"metric": "precomputed"}, r"ds\.distances"),
        (XY, {"missing": "skip"}, "'drop' or 'pairwise'"),
        (XY, {"scale": "minmax"}, "True or False"),
        (XY, {"labels": ["a", "b"]}, "4 items but 2 labels"),
        (XY, {"labels": {"a", "b", "c", "d"}}, "flat list"),
        ({"income": [1, 2]}, {"columns": ["incme"]}, "Did you mean 'income'"),
        ({"income": [1, 2]}, {"labels": "name"}, "no column 'name'"),
        ({"income": [1, 2]}, {"columns": []}, "at least one"),
        ({"a": ["x", "y"], "b": [1, 2]}, {"columns": "a"}, "column 'a' holds 'x'"),
        ({"id": [1, 2], "city": ["a", "b"]}, {}, "no column of measurements"),
        (["a cat", "a dog"], {}, r"ds\.documents"),
        ({"A": (1, 2), "B": (3, 4), "C": (5, 7)}, {}, "points or columns"),
        ({"x": [1, 2], "y": [1]}, {}, "differ in length"),
        ([[1, 2], [3]], {}, "row 1 has 1 value"),
        (np.zeros((2, 2, 2)), {}, "3 dimensions"),
        ("shops.csv", {}, r"ds\.read"),
        (None, {}, "not as NoneType"),
        *[(empty, {}, "no rows") for empty in ([], {}, np.empty((0, 2)), pd.DataFrame({"x": []}))],
    ],
)
def test_errors_name_the_cause(table, options, message):
    with pytest.raises(ds.InputError, match=message):
        ds.points(table, **options)


@given(
    arrays(float, (4, 3), elements=st.sampled_from([0, 0, 1, 1, 0.1, 0.3, 3, -1, 1e-170, 1e129])),
    st.booleans(),
)
def test_no_metric_ever_gives_nan(values, scale):
    for metric in METRICS:
        try:
            data = ds.points(values, metric=metric, scale=scale)
        except ds.InputError:
            continue
        assert np.isfinite(data.square()).all(), metric
        assert np.isfinite(data.shares).all(), metric


@pytest.mark.parametrize("size", [1e-300, 1e-120, 1e120, 1e300])
def test_extreme_sizes_are_right_or_refused(size):
    expected = ds.cluster(ds.points(XY, scale=True)).heights
    assert ds.cluster(ds.points(XY * size, scale=True)).heights == pytest.approx(expected)
    if 1e-130 < size < 1e130:
        assert ds.cluster(XY * size).heights / size == pytest.approx(ds.cluster(XY).heights)
    else:
        with pytest.raises(ds.InputError, match="scale=True"):
            ds.cluster(XY * size)


def test_scaling_equals_scikit_learn_and_sets_a_constant_column_aside():
    table = pd.DataFrame(XY, columns=["x", "y"]).assign(flat=[0.3, 0.1 + 0.2, 0.3, 0.3])
    data = ds.points(table, scale=True)
    assert data.coordinates == pytest.approx(StandardScaler().fit_transform(XY))
    assert data.unscaled(data.coordinates) == pytest.approx(XY)
    assert "Set aside (constant): 'flat'" in repr(data)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(
    ("rows", "zeros"), [([[1, 2]], []), ([[1, 2], [2, 3]], [False]), ([[5, 5]] * 3, [True, True])]
)
def test_one_two_and_equal_rows(rows, zeros, scale):
    data = ds.points(rows, scale=scale)
    assert (ds.cluster(data).heights == 0).tolist() == zeros
    assert "nan" not in repr(data)


def test_repeated_labels_stay_distinct():
    tree = ds.cluster({"name": ["Ann", "Ann", "Bo", "Bo"], "spend": SPEND})
    assert tree.step(2).clusters == (("Ann", "Bo"), ("Ann", "Bo"))


@pytest.mark.parametrize(
    ("metric", "part"), [("euclidean", "sqeuclidean"), ("manhattan", "cityblock")]
)
def test_shares_are_each_columns_part_of_the_distance(metric, part):
    values = np.random.default_rng(1).normal(size=(30, 3)) * [1, 40, 2]
    parts = np.array([pdist(column[:, None], part).sum() for column in values.T])
    data = ds.points(values, metric=metric)
    assert data.shares.to_numpy() == pytest.approx(parts / parts.sum())
    assert "scale=True" in repr(data) and "; column 1 is 9" in data.summary.line
    assert "scale=True" not in repr(ds.points(values, metric=metric, scale=True))


def test_the_summary_keeps_text_as_text_and_stays_short():
    hostile = "<img src=x onerror=alert(1)> $5 and $6"
    page = ds.points({hostile: [1, 2], "name": [hostile, "b"], "<b>": "x"})._repr_html_()
    assert "<img" not in page and page.count("<b>") == 1
    assert page.count("$") == page.count("<span>$</span>") > 0
    assert len(repr(ds.points(np.random.default_rng(0).normal(size=(500, 400))))) < 1500


def test_neither_side_can_change_the_other():
    array, table = XY.copy(), pd.DataFrame({"name": list("pqrs"), "x": SPEND, "y": list("1234")})
    before = table.copy()
    from_array, from_table = ds.points(array), ds.points(table, scale=True)
    tree = ds.cluster(from_table)
    tree.table(k=2)
    pd.testing.assert_frame_equal(table, before)
    array[:], table.loc[0, ["name", "x"]], table.index.name = 0, ["z", 99], "changed"
    from_table.table.pop("x")
    tree.cut(k=2).index.name = "changed"
    assert from_array.coordinates.tolist() == from_array.table.to_numpy().tolist() == XY.tolist()
    pd.testing.assert_frame_equal(from_table.table, before)
    assert from_table.labels[0] == "p"


@pytest.mark.slow
def test_importing_loads_nothing_heavy():
    code = "import dendrostep, sys; dendrostep.datasets.moons(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "matplotlib", "ipywidgets", "openpyxl", "chardetng_py"} & set(loaded)


def test_a_column_of_lists_is_set_aside():
    table = pd.DataFrame({"tags": [["a"], ["b"], ["a"], ["b", "c"]], "x": [1, 2.5, 3, 9]})
    assert ds.points(table).columns == ("x",)
