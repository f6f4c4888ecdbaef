"""A matrix gives the same data however it is printed, and a wrong one is never taken in silence."""

import itertools

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

BOOK = squareform([2, 6, 10, 9, 5, 9, 8, 4, 5, 3]).astype(float)
ALIKE = np.array([[1, 0.9, 0.1], [0.9, 1, 0.2], [0.1, 0.2, 1]])
LETTERS = tuple("ABCDE")
CITIES = ("New York", "Boston", "San Luis Obispo", "Zürich", "Rio")


def printed(values, names, part, diagonal, side, top, separator, mark=".", stubs=True):
    """`part` is lower, upper or both. `diagonal` is shown, omitted, or the text to print there."""
    n, rows = len(values), []
    for i in range(n):
        cells = [f"{value:g}".replace(".", mark) for value in values[i]]
        if diagonal != "shown":
            cells[i] = "" if diagonal == "omitted" else diagonal
        cells = {"lower": cells[: i + 1], "upper": [""] * i + cells[i:], "both": cells}[part]
        if stubs or any(cells):
            rows.append([names[i]] * side + cells)
    if top:
        rows.insert(0, [""] * side + list(names))
    if not stubs and diagonal == "omitted":  # as R prints it: no empty row, and no empty column
        gone = side + (n - 1 if part == "lower" else 0)
        rows = [row[:gone] + row[gone + 1 :] for row in rows]
    return "\n".join(separator.join(map(str, row)) for row in rows)


SHAPES = [
    *itertools.product(["lower", "upper"], ["shown", "omitted", "-"]),
    *[("both", "shown"), ("both", "-")],
]


@pytest.mark.slow
@pytest.mark.parametrize("separator", ["  ", " ", "\t", ",", ", ", ";", " | ", " & "])
@pytest.mark.parametrize(("part", "diagonal"), SHAPES)
def test_the_book_matrix_in_every_printed_form(part, diagonal, separator):
    sites = tuple(f"Site {i}" for i in range(1, 6))
    forms = [(LETTERS, side, top, True) for side in (0, 1) for top in (0, 1)]
    forms += [(LETTERS, side, side, False) for side in (0, 1)] + [(LETTERS, 1, 0, False)]
    forms += [(names, 1, 1, stubs) for names in (CITIES, sites, tuple("12345")) for stubs in (0, 1)]
    forms += [(CITIES, 1, 0, True), (("X", "Y", "Z", "NA", "P"), 1, 1, True)]
    for names, side, top, stubs in forms:
        text = printed(BOOK, names, part, diagonal, side, top, separator, stubs=stubs)
        if names[0] == "1" and (part, diagonal) == ("both", "-") and separator.strip(" "):
            text = "item" + text
        try:
            data = ds.distances(text)
        except ds.InputError as error:
            pytest.fail(f"{error}\n{text}")
        assert (data.values.tolist(), data.labels) == (BOOK.tolist(), names), text


@settings(max_examples=150)
@given(
    st.integers(2, 7).flatmap(
        lambda n: st.lists(
            st.sampled_from([0, 0.5, 1, 2, 2.25, 3, 40]),
            min_size=n * (n - 1) // 2,
            max_size=n * (n - 1) // 2,
        )
    ),
    st.sampled_from(SHAPES),
    st.booleans(),
    st.sampled_from([("  ", "."), (" ", ","), ("\t", ","), (",", "."), (";", ",")]),
    st.booleans(),
)
def test_any_matrix_is_read_back(cells, shape, labelled, notation, is_similarity):
    values = squareform(cells).astype(float)
    if is_similarity:
        np.fill_diagonal(values, 50)
    part, diagonal = shape
    if diagonal != "shown" and not labelled:
        # With nothing to say otherwise, ends that are mostly equal could be a diagonal.
        ends = values.diagonal(1)
        assume(2 * (ends == np.median(ends)).sum() <= len(ends))
    names = [f"p{i + 1}" for i in range(len(values))]
    text = printed(values, names, part, diagonal, labelled, labelled, *notation)
    data = (ds.similarities if is_similarity else ds.distances)(text)
    assert squareform(data.values, checks=False).tolist() == cells, text
    assert not labelled or list(data.labels) == names


@pytest.mark.parametrize(
    "matrix",
    [
        [[0], [2, 0], [6, 5, 0], [10, 9, 4, 0], [9, 8, 5, 3, 0]],
        [[2], [6, 5], [10, 9, 4], [9, 8, 5, 3]],
        [[], [2], [6, 5], [10, 9, 4], [9, 8, 5, 3]],
        [[0, 2, 6, 10, 9], [0, 5, 9, 8], [0, 4, 5], [0, 3], [0]],
        ((2, 6, 10, 9), (5, 9, 8), (4, 5), (3,), ()),
        [["A"], ["B", 2], ["C", 6, 5], ["D", 10, 9, 4], ["E", 9, 8, 5, 3]],
        {"A": [], "B": [2], "C": [6, 5], "D": [10, 9, 4], "E": [9, 8, 5, 3]},
        {(LETTERS[a], LETTERS[b]): BOOK[a, b] for a, b in itertools.combinations(range(5), 2)},
        pd.DataFrame(BOOK, LETTERS, LETTERS).to_dict(),
        [BOOK[i, :i] for i in range(5)],
        BOOK.tolist(),
        BOOK.astype(int),
        np.tril(BOOK),
        np.triu(BOOK).tolist(),
        np.where(np.tri(5), BOOK, np.nan),
        np.where(np.tri(5), np.nan, BOOK),
        np.where(np.tri(5), BOOK, None).tolist(),
        np.ma.masked_where(np.tri(5), BOOK),
        sparse.csr_array(np.triu(BOOK)),
        pd.DataFrame(BOOK),
        pd.DataFrame(BOOK, columns=LETTERS),
        pd.DataFrame(BOOK, LETTERS, LETTERS)[list("CAEDB")],
        pd.DataFrame(BOOK, LETTERS, LETTERS).reset_index(),
        pd.DataFrame(np.where(np.tri(5), BOOK.astype(str), ""), LETTERS, LETTERS),
        pd.DataFrame(np.tril(BOOK), LETTERS, LETTERS).iloc[1:, :-1],
        pd.DataFrame(BOOK, LETTERS, LETTERS).convert_dtypes(),
        str(BOOK),
        "[0; 2 0; 6 5 0; 10 9 4 0; 9 8 5 3 0]",
        repr(BOOK),
        str(BOOK.tolist()),
        str(pd.DataFrame(BOOK, LETTERS, LETTERS)),
        "Table 8.3 Distances between five items\n\n" + str(pd.DataFrame(BOOK, LETTERS, LETTERS)),
        "Distances in km\nA 0\nB 2 0\nC 6 5 0\nD 10 9 4 0\nE 9 8 5 3 0\nSource: a road atlas",
        "A: 0\r\nB: 2 0\r\nC: 6 5 0\r\nD: 10 9 4 0\r\nE: 9 8 5 3 0\r\n",
        "\n\t0\n\t2 0\n\t6 5 0\n\t10 9 4 0\n\t9 8 5 3 0\n",
        "d A B C D E\nA x\nB 2 x\nC 6 5 x\nD 10 9 4 x\nE 9 8 5 3 x",
        "A X\nB 2 X\nC 6 5 X\nD 10 9 4 X\nE 9 8 5 3 X",
        "| |A|B|C|D|\n|-|---|---|---|---|\n|B|2| | | |\n|C|6|5| | |\n|D|10|9|4| |\n|E|9|8|5|3|",
        "\\begin{tabular}{c|cccc}\n & A & B & C & D \\\\ \\hline\nB & $2$ \\\\\nC & 6 & 5 \\\\\n"
        "D & 10 & 9 & 4 \\\\\nE & 9 & 8 & 5 & 3\n\\end{tabular}",
    ],
)
def test_other_forms_of_the_book_matrix(matrix):
    data = ds.distances(matrix)
    assert (data.values.tolist(), data.labels) == (BOOK.tolist(), LETTERS)
    assert ds.cluster(data, "complete").heights.tolist() == [2, 3, 5, 10]


@pytest.mark.parametrize(
    ("read", "matrix", "n"),
    [
        (ds.distances, [[0], [2, 0], [6, 5, 0]], 3),
        (ds.distances, [[0], [2, 1], [6, 5, 3]], 4),
        (ds.distances, [[1], [2, 1], [3, 2, 1]], 4),
        (ds.distances, [[], [0], [3, 0]], 3),
        (ds.distances, "  A B\nB 0\nC 0 0", 3),
        (ds.distances, [[5]], 2),
        (ds.distances, [[0]], 1),
        (ds.similarities, [[1], [0.9, 1], [0.1, 0.2, 1]], 3),
        (ds.similarities, [[100], [90, 100]], 2),
        (ds.similarities, [[0.5], [0.9, 0.5]], 3),
        (ds.similarities, [[0.9], [0.1, 0.2]], 3),
    ],
)
def test_row_ends_are_a_diagonal_only_if_they_can_be(read, matrix, n):
    assert len(read(matrix)) == n


@pytest.mark.parametrize(
    ("text", "cells"),
    [("- 0.5\n  -", [0.5]), ("0 0\n  0,5", [0, 0, 0.5]), ("-\n0 -\n0 1 -", [0, 0, 1])],
)
def test_the_smallest_triangles(text, cells):
    assert squareform(ds.distances(text).values).tolist() == cells


def test_labels_settle_whether_there_is_a_diagonal():
    assert ds.distances([[0], [3, 0]], labels="XYZ").values[2].tolist() == [3, 0, 0]
    assert ds.distances([[0], [3, 0]], labels="Ann, Bo").labels == ("Ann", "Bo")


@pytest.mark.parametrize(("method", "heights"), [("single", [0.9, 0.2]), ("complete", [0.9, 0.1])])
def test_similarities_merge_the_largest_first(method, heights):
    for matrix in (ALIKE, np.tril(ALIKE), np.where(np.eye(3), np.nan, ALIKE), "1\n.9 1\n.1 .2 1"):
        tree = ds.cluster(ds.similarities(matrix), method)
        assert tree.step(0).pair == (("A",), ("B",))
        assert tree.heights.tolist() == heights


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_rounding_in_the_last_bits_is_accepted(dtype):
    rows = np.random.default_rng(0).normal(size=(150, 9))
    for series in (np.vstack([rows, 3 * rows + 1]), np.outer([1, 3, 7, 11], rows[0])):
        matrix = 1 - np.corrcoef(series, dtype=dtype)
        values = ds.distances(matrix).values
        assert (values == values.T).all() and values.min() == 0 and not values.diagonal().any()
        assert values == pytest.approx(squareform(pdist(series, "correlation")), abs=1e-5)
        assert len(ds.similarities(np.corrcoef(series, dtype=dtype))) == len(series)


@pytest.mark.parametrize(
    ("read", "matrix", "message"),
    [
        (ds.distances, ALIKE, r"diagonal is not zero.*ds\.similarities"),
        (ds.distances, ALIKE.tolist(), r"diagonal is not zero.*ds\.similarities"),
        (ds.distances, np.tril(ALIKE), r"diagonal is not zero.*ds\.similarities"),
        (ds.distances, "  A  B  C\nA 1\nB .9 1\nC .1 .2 1", r"diagonal is not zero"),
        (ds.distances, "A 1\nB .9 1\nC .1 .2 1", r"ds\.similarities"),
        (ds.distances, [[1], [0.9, 1], [0.1, 0.2, 1]], r"ds\.similarities"),
        (ds.similarities, BOOK, r"ds\.distances"),
        (ds.similarities, [[0], [2, 0], [6, 5, 0]], r"ds\.distances"),
        (ds.distances, [[0, 9, 2], [1, 0, 3], [2, 3, 0]], r"d\(A, B\) = 9 but d\(B, A\) = 1\b"),
        (ds.distances, [[0, 9, 1e15], [1, 0, 3], [1e15, 3, 0]], r"d\(A, B\) = 9 but"),
        (ds.distances, np.array([[0, 9], [1, 0]]) * 1e-30, "9e-30 but"),
        (ds.distances, [[0, 1, 2], [1, 0, 0], [2, 3, 0]], r"d\(B, C\) = 0 but d\(C, B\) = 3"),
        (ds.distances, [[-2], [6, 5]], r"d\(A, B\) = -2.*negative"),
        (ds.distances, [[0, 1, None], [1, 0, 2], [None, 2, 0]], r"d\(A, C\) is blank"),
        (ds.distances, [[2], [np.inf, 5]], r"d\(C, A\) is inf"),
        (ds.distances, "A 0\nB 2 0\nC 6 5O 0", r"d\(C, B\) is '5O'"),
        (ds.distances, "A 0\nB 2 0\nC 6 0\nD 1 2 3 0", "Row 'C' has 2 numbers.*needs 3"),
        (ds.distances, "A 0\nB two zero\nC 6 5 0\nD 1 2 3 0", "Row 'C'"),
        (ds.distances, "  A B X\nA 0\nB 2 0\nC 6 5 0", "check 'X'"),
        (ds.distances, "Oslo 2\nRome 6 5", "first has no label"),
        (ds.distances, "0\n1,200\t0\n2,500\t1,900\t0", "1.2 or 1200"),
        (ds.distances, ",1,2\n1,,5\n2,5,", "labels or distances"),
        (ds.distances, [[1, 2], [3, 4], [5, 6]], r"3 rows and 2 columns.*ds\.points"),
        (ds.distances, np.ones((3, 2)), r"3 rows and 2 columns.*ds\.points"),
        (ds.distances, pdist(BOOK), "squareform"),
        (ds.distances, "cities.csv", r"ds\.read"),
        (ds.distances, BOOK * 1e200, "Change the unit"),
        (ds.distances, BOOK * 1e-200, "Change the unit"),
        *[(ds.distances, nothing, "no") for nothing in ("", "words", [], pd.DataFrame(), None)],
    ],
)
def test_errors_name_the_cause(read, matrix, message):
    with pytest.raises(ds.InputError, match=message):
        read(matrix)


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*"012AB-x,;\t\n\n\n   ", "1.5", '"', "[", "]", "|"]), max_size=24))
def test_any_text_gives_a_valid_matrix_or_an_input_error(pieces):
    try:
        data = ds.distances("".join(pieces))
    except ds.InputError:
        return
    assert data.values.shape == (len(data), len(data))
    assert (data.values == data.values.T).all() and data.values.min() >= 0


LABELLED = pd.DataFrame(BOOK, LETTERS, LETTERS)


@pytest.mark.parametrize(
    "bare",
    [
        BOOK,
        ALIKE,
        ALIKE.tolist(),
        np.tril(BOOK),
        np.where(np.tri(5), np.nan, BOOK),
        1 - np.corrcoef(np.random.default_rng(1).normal(size=(6, 9))),
        1 - np.corrcoef(np.random.default_rng(1).normal(size=(6, 9)), dtype=np.float32),
        LABELLED,
        LABELLED[list("CAEDB")],
        LABELLED.reset_index(),
        pd.DataFrame(BOOK).assign(city=CITIES),
        pd.DataFrame(BOOK).assign(id=range(5), city=CITIES),
        pd.DataFrame(BOOK).reset_index(names="site"),
        pd.DataFrame(ALIKE, columns=["id", "year", "spend"]),
        [[2], [6, 5], [10, 9, 4]],
        str(LABELLED),
    ],
)
def test_a_bare_matrix_is_refused(bare):
    with pytest.raises(ds.InputError) as refusal:
        ds.cluster(bare)
    assert all(f"ds.{way}" in str(refusal.value) for way in ("distances", "similarities", "points"))


@pytest.mark.parametrize(
    "bare",
    [[[0, 1], [1, 0]], np.full((4, 4), 7), [[1, 2, 3], [2, 5, 6], [3, 6, 9]], BOOK + np.tri(5)],
)
def test_square_points_are_not_refused(bare):
    assert len(ds.cluster(bare).heights) == len(bare) - 1


def test_a_matrix_can_be_called_points():
    assert ds.points(BOOK).coordinates.tolist() == BOOK.tolist()


def test_ward_takes_distances_as_euclidean_but_refuses_similarities():
    assert ds.cluster(ds.distances(BOOK), "ward").heights[-1] == pytest.approx(11.7927, abs=1e-4)
    for data in (ds.similarities(ALIKE), ds.points([1, 2, 4], metric="manhattan")):
        for method in ("ward", "centroid", "median"):
            with pytest.raises(ds.InputError, match="average"):
                ds.cluster(data, method)


def test_a_large_triangle_is_mirrored_and_the_original_left_alone():
    whole = squareform(pdist(np.random.default_rng(2).normal(size=(300, 2))))
    for half in (np.tril(whole), np.triu(whole)):
        before = half.copy()
        data = ds.distances(half)
        assert (half == before).all()
        half[:] = 0
        assert (data.values == whole).all()


def test_repeated_labels_stay_distinct():
    names = ["Ann", "Ann", "Bo"]
    for matrix in (
        "Ann 0\nAnn 2 0\nBo 6 5 0",
        pd.DataFrame(BOOK[:3, :3], names, ["Ann", "Ann.1", "Bo"]),
    ):
        assert list(ds.distances(matrix).labels) == names
