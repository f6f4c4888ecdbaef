"""The four rules, each on the inputs that call for it; and other programs' files.

In the texts, " / " is a line break and "→" a tab.
"""

import io
import sys

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy.spatial.distance import pdist, squareform

SHOPS = pd.DataFrame({"shop": ["Ulm", "Graz", "Köln"], "x": [1.5, 9, 2], "y": [3, 5, 12]})
NOISE = np.random.default_rng(0).normal(size=40).round(2)


def read(given, **options):
    if isinstance(given, dict):
        given = pd.DataFrame(given).to_csv(index=False)
    if isinstance(given, str):
        given = given.replace(" / ", "\n").replace("→", "\t").encode()
    return ds.read(given, **options)


def ways(given, match, **options):
    """The options that each piece of advice leads to, by its label."""
    with pytest.raises(ds.InputError, match=match) as asked:
        read(given, **options)
    return {way.label: way.added_to(options) for way in asked.value.advice}


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def single(data):
    return ds.cluster(data, "single").heights.tolist()


# Rule 1: the table.


def test_a_sheet_of_numbered_notes_is_not_the_data():
    book = Workbook()
    for number, note in enumerate(["Made in May", "Sales are net", "Ask Bo"], 1):
        book.active.append([number, note])
    page = book.create_sheet("data")
    for row in [["shop", "x", "y"], *([f"s{n}", NOISE[n], n * n] for n in range(8))]:
        page.append(row)
    assert read(saved(book)).coordinates.shape == (8, 2)


def test_the_separator_is_the_one_that_gives_every_line_one_width():
    data = read("gene→exons→a→b / g1→1;1;1;1;1;1→5→7 / g2→1→2→9 / g3→1;1;1;1→4→4 / g4→1;1;1→8→1")
    assert data.layout.source.separator == "\t" and data.labels == ("g1", "g2", "g3", "g4")


@pytest.mark.parametrize("separator", ["→", ";"])
def test_a_comma_in_every_label_parts_nothing(separator):
    short = "plot→x→y / 00, 00→1.5→2 / 00, 10→3→4.5 / 10, 00→7→1 / 10, 10→2→2"
    assert read(short.replace("→", separator)).columns == ("x", "y")


@pytest.mark.parametrize("header", ["who;a;b, net", "who;2001;2002"])
def test_a_comma_in_a_title_parts_nothing(header):
    data = read(f"Results, by site /  / {header} / Lee, A;1,5;2 / Wu, B;3;4,5 / Ng, C;7;1,5")
    assert data.coordinates.tolist() == [[1.5, 2], [3, 4.5], [7, 1.5]]


def test_years_can_head_percentages():
    assert read("2001;2002 / 46.8%;17.5% / 81.1%;5.8% / 21.6%;67.2%").columns == ("2001", "2002")


def test_spaces_in_a_cell_part_nothing_where_tabs_fit_the_header():
    data = read("name→call→x / A→555 1234→1.5 / B→555 9876→2.5 / C→444 1111→4")
    assert (data.columns, data.table["call"][0]) == (("x",), "555 1234")


def test_settings_above_a_table_are_passed_over():
    data = read("!title→A study / !taxon→9606→9606 / gene→a→b / g1→1.5→2 / g2→3→4.5 / g3→7→1")
    assert (data.labels, list(data.layout.passed_over)) == (("g1", "g2", "g3"), [1, 2])


def test_a_last_comment_is_no_header():
    data = read("# 15: has a tail / # 16: is large / cat 1 0 4 / hen 0 1 2 / cow 1 1 4 / ant 0 0 6")
    assert (data.layout.header, data.labels) == (None, ("cat", "hen", "cow", "ant"))


def test_two_separators_hide_no_measurement_in_the_labels():
    with pytest.raises(ds.InputError, match="two separators, one of them in '0,5.1'"):
        read(",a;b;c / 0,5.1;3.5;1.4 / 1,4.9;3;1.4 / 2,5;3.2;1.3")


def test_times_can_head_the_columns():
    assert read("gene,0h,6h,12h / g1,1.2,2.5,3.1 / g2,0.4,0.2,0.9").columns == ("0h", "6h", "12h")


def test_a_height_on_the_last_row_of_a_sheet_adds_no_rows():
    book = Workbook()
    for row in [list(SHOPS), *SHOPS.to_numpy().tolist()]:
        book.active.append(row)
    book.active.row_dimensions[1_048_576].height = 30
    assert read(saved(book)).layout.source.cells.shape == (4, 3)


# Rule 2: odd cells.


@pytest.mark.parametrize("gap", [":", "..", "--", "(-)", "…"])
def test_mere_punctuation_is_a_gap(gap):
    short = f"geo,2020,2021 / AT,1.5,{gap} / BE,3.5,{gap} / CZ,5.5,6.5"
    data = read(short, **ways(short, "'2021' is blank")["Compare rows on what both have"])
    assert np.isnan(data.coordinates[:, 1]).tolist() == [True, True, False]


def test_odd_cells_make_one_question_for_the_whole_table():
    short = "geo,a,b,c / AT,1.5,2.5 p,74 bhp / BE,<5,3,88 bhp / CZ,5.5,6.5,90 bhp"
    given = ways(short, "5 such cells in 3 columns, like '<5', '2.5 p', '74 bhp'")
    assert list(given) == ["'<5' is 5", "Treat them as gaps", "Treat 3 columns as categories"]
    data = read(short, **given["'<5' is 5"])
    assert data.coordinates.tolist() == [[1.5, 2.5, 74], [5, 3, 88], [5.5, 6.5, 90]]
    assert read(short, **given["Treat 3 columns as categories"]).metric == "gower"


@pytest.mark.parametrize("found", [[4.5], [4, 2]])
def test_a_few_measurements_among_words_are_never_set_aside(found):
    ways({"x": NOISE[:7], "a": (found + ["n.d."] * 7)[:7]}, "column 'a' holds 'n.d.'")


def test_names_that_are_mostly_numbers_can_label_the_rows():
    short = "model,mpg / 320i,30 / 500,40 / Golf,35 / 911,18 / 208,44"
    assert read(short, **ways(short, "'320i'")["It labels the rows"]).labels[:2] == ("320i", "500")


def test_numbered_answers_are_categories():
    data = read({"wage": NOISE[:6], "race": ["1. White"] * 5 + ["2. Black"]})
    assert (len(data), data.set_aside) == (6, {"race": "categories"})


# Rule 3: columns.


@pytest.mark.parametrize("header", ["Lp.", "Č."])
def test_row_numbers_in_any_language(header):
    data = read({header: range(1, 41), "x": NOISE})
    assert (data.label_column, data.columns) == (header, ("x",))


def test_names_label_the_rows_before_their_numbers_do():
    data = read({"Rk": range(1, 41), "who": [f"P{n}" for n in range(40)], "x": NOISE})
    assert (data.label_column, data.set_aside["Rk"]) == ("who", "row numbers")


def test_scaling_changes_nothing_under_gowers_distance_with_a_constant_column():
    table = {"x": NOISE[:5], "y": NOISE[5:10], "flat": [3] * 5}
    assert single(read(table, metric="gower", scale=True)) == single(read(table, metric="gower"))


@pytest.mark.parametrize("header", ["Matrikel", "Codice"])
def test_long_numbers_that_never_repeat_are_asked_about(header):
    table = {header: [482113, 150177, 614220, 400517, 773181], "x": NOISE[:5]}
    assert read(table, **ways(table, "an ID or a measurement")["It is an ID"]).columns == ("x",)


def test_lipid_is_no_id():
    table = {"lipid": np.random.default_rng(0).permutation(300)[:40], "x": NOISE}
    assert read(table).columns == ("lipid", "x")


def test_constant_columns_are_left_out_or_asked_about():
    table = {"label": [0.03] * 3, "site": [*"pqr"], "otus": [3] * 3}
    table |= {"a": [4, 0, 1], "b": [0, 0, 2], "c": [0, 7, 1]}
    assert read(table).columns == ("a", "b", "c")
    options, _ = ways(table, "same value of 'label', 'otus'", metric="braycurtis").values()
    counts = pd.DataFrame(table)[["a", "b", "c"]]
    assert read(table, **options).square() == pytest.approx(squareform(pdist(counts, "braycurtis")))
    rows = [[0.03, 3, 0, 0, 7], [0.03, 3, 4, 0, 0]]
    assert ds.cluster(read(table)).assign(rows, 3).tolist() == [1, 0]


# Rule 4: long tables.

LONG = "Land,Indicator,Value / A,income,30000 / A,health,81 / B,income,21000 / B,health,77"
LONG += " / C,health,70 / C,income,9000"


def test_a_long_table_is_asked_about():
    given = ways(LONG, "long table, with one 'Value' for each 'Land', 'Indicator'")
    data = read(LONG, **given["A row for each 'Land'"])
    assert (data.labels, data.columns) == (("A", "B", "C"), ("income", "health"))
    assert data.table.columns[0] == data.label_column == "Land"
    assert data.coordinates.tolist() == [[30000, 81], [21000, 77], [9000, 70]]
    assert read(LONG, **given["A row for each 'Indicator'"]).labels == ("income", "health")
    assert len(read(LONG, **given["Each line is an item"])) == 6
    assert ds.cluster(data, scale=True).data.coordinates.shape == (3, 2)


def test_a_survey_with_one_number_is_no_long_table():
    answers = np.random.default_rng(0).choice(["u", "v", "w"], (12, 40))
    assert len(read({"age": NOISE} | {f"q{n}": column for n, column in enumerate(answers)})) == 40


def test_two_values_for_one_cell_of_a_long_table_are_refused():
    with pytest.raises(ds.InputError, match="'A' has two values of 'health'"):
        read(LONG + " / A,health,82", items="Land")


# Matrices.


@pytest.mark.parametrize(
    "names", [["Strain 12", "Strain 7", "Strain 30"], ["Homo_sapie", "Pan_troglo", "Gorilla_go"]]
)
def test_phylip_with_names_of_ten_characters(names):
    rows = ["0.0000 0.3000 0.5000", "0.3000 0.0000 0.4000", "0.5000 0.4000 0.0000"]
    data = read(" / ".join(["3", *map("{:10}{}".format, names, rows)]))
    assert (data.labels, single(data)) == (tuple(names), [0.3, 0.4])


def test_a_slip_under_a_count_of_items_is_blamed_on_its_row():
    short = "5→labelled / Ulm / Graz→2 / Bern→6→5 / New Town→10→9 / Linz→9→8→5→3"
    with pytest.raises(ds.InputError, match="New Town"):
        read(short, kind="distances")


def test_a_triangle_under_prose_and_a_list_of_names():
    short = "#format / !Title Genes; / Doe, J. 1993. Some Fine Journal 10(5). / #ant / #bee / #cow"
    short += " / #dog /   0.2 /   0.6 0.5 /   1.0 0.9 0.4"
    assert single(read(short, **ways(short, "which kind")["Smaller is closer"])) == [0.2, 0.4, 0.5]


def test_a_square_with_a_blank_diagonal():
    assert single(ds.distances("  2 6 9\n2   5 8\n6 5   4\n9 8 4")) == [2, 4, 5]


def test_latex_on_one_line():
    text = r"\begin{pmatrix} 0 & 2 & 6 \\ 2 & 0 & 5 \\ 6 & 5 & 0 \end{pmatrix}"
    assert single(ds.distances(text)) == [2, 5]


def test_a_triangle_run_into_one_line_is_refused():
    with pytest.raises(ds.InputError, match="only the one line"):
        read("A B C B 2 C 6 5")


def test_biopythons_matrix_keeps_its_names():
    trees = pytest.importorskip("Bio.Phylo.TreeConstruction")
    data = ds.distances(trees.DistanceMatrix(["ant", "bee", "cow"], [[0], [2, 0], [6, 5, 0]]))
    assert (data.labels, single(data)) == (("ant", "bee", "cow"), [2, 5])


# New rows.


def test_positions_in_new_rows_are_the_tables():
    places = pd.DataFrame({"lon": [10, 11, 60, 61], "lat": [60, 61, 10, 11]})
    assert ds.cluster(places).assign(places.to_numpy(), 2).tolist() == [0, 0, 1, 1]


def test_new_rows_in_another_unit_are_refused():
    tree = ds.cluster({"mass": ["500 g", "520 g", "2000 g", "2100 g"]})
    assert tree.assign({"mass": ["2100 g"]}, 2).tolist() == [1]
    with pytest.raises(ds.InputError, match="in 'kg' in the new rows, but in 'g'"):
        tree.assign({"mass": ["2.1 kg"]}, 2)


# Encodings.

FRENCH = ";Août;Octobre;Décembre\n" + "".join(f"v{n};{n},5;{n * n};7,{n}\n" for n in range(6))


def test_french_is_french():
    assert read(FRENCH.encode("cp1252")).columns == ("Août", "Octobre", "Décembre")


def test_a_pound_sign_is_not_taken_for_a_letter():
    data = read("item,tax (£),price\ntea,1,£5.20\ncake,2,£3.10\n".encode("cp1252"))
    assert data.columns == ("tax (£)", "price")
    assert data.coordinates.tolist() == [[1, 5.2], [2, 3.1]]


def test_no_letter_is_ever_replaced():
    content = "name,x\nJosé,1\nJosè,2\n".encode("mac_roman")
    assert read(content, **ways(content, "spelt right")["Mac: José Josè"]).labels == (
        "José",
        "Josè",
    )


def test_a_browser_has_no_decoder_and_asks(monkeypatch):
    monkeypatch.setitem(sys.modules, "chardetng_py", None)
    label, options = next(iter(ways(FRENCH.encode("cp1252"), "spelt right").items()))
    assert label == "Western: Août Décembre"
    assert read(FRENCH.encode("cp1252"), **options).columns[0] == "Août"


# Other programs' files.

WRITERS = {
    "ods": ("odf", lambda path: SHOPS.to_excel(path, index=False, engine="odf")),
    "dta": ("pandas", lambda path: SHOPS.to_stata(path, write_index=False, version=118)),
    "parquet": ("pyarrow", SHOPS.to_parquet),
    "sav": ("pyreadstat", lambda path: sys.modules["pyreadstat"].write_sav(SHOPS, path)),
}


@pytest.mark.parametrize("format", WRITERS)
def test_other_programs_files(format, tmp_path):
    package, write = WRITERS[format]
    pytest.importorskip(package)
    write(path := tmp_path / f"shops.{format}")
    data = ds.read(path)
    assert (data.labels, data.layout.source.name) == (tuple(SHOPS["shop"]), path.name)
    assert data.coordinates.tolist() == SHOPS[["x", "y"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("start", "package"), [(b"\xd0\xcf\x11\xe0", "xlrd"), (b"$FL2", "pyreadstat")]
)
def test_a_package_that_is_lacking_is_named(start, package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ds.InputError, match=f"pip install {package}"):
        read(start + bytes(100))


@pytest.mark.parametrize("given", [">ant x / ACGT / >bee / ACGA", "name,dna / ant,ACGT / bee,ACGA"])
def test_sequences_are_sent_to_their_own_call(given):
    with pytest.raises(ds.InputError, match=r"ds\.sequences"):
        read(given)
    for table in ({"ant": "ACGT", "bee": "ACGA"}, ["ACGT", "ACGA"]):
        with pytest.raises(ds.InputError, match=r"ds\.sequences"):
            ds.cluster(table)


def test_biopythons_records_are_sequences():
    parse = pytest.importorskip("Bio.SeqIO").parse
    records = list(parse(io.StringIO(">ant x\nACGT\n>bee\nACGA\n"), "fasta"))
    for given in (records, {r.id: r for r in records}, {r.id: r.seq for r in records}):
        data = ds.sequences(given)
        assert (data.labels, data.values[0, 1]) == (("ant", "bee"), 1)
