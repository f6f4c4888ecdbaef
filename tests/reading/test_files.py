"""A file as people save it gives what the clean file gives, or an error that names the cause."""

import csv
import io
from datetime import date

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.reading.cells import files
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

NAMES = ("José", "Zoë", "Lee, Ann", "Bo")
VALUES = [[45200.5, 0.25], [128000, 0.75], [9100.25, -0.5], [61000, 1.5]]
HEADER = "name,income,score\n"
BODY = 'José,45200.5,0.25\nZoë,128000,0.75\n"Lee, Ann",9100.25,-0.5\nBo,61000,1.5\n'
CLEAN = HEADER + BODY
GERMAN = "name;income;score\nJosé;45.200,50;0,25\nZoë;128.000;0,75\n"
GERMAN += "Lee, Ann;9.100,25;-0,5\nBo;61.000;1,5"
ROWS = [
    ["name", "income", "score"],
    *([name, *row] for name, row in zip(NAMES, VALUES, strict=True)),
]


def read(content, **options):
    return ds.read(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "spaces between thousands": GERMAN.replace(".", "\u202f"),
    "Swiss apostrophes": GERMAN.replace(".", "’")
    .replace(",2", ".2")
    .replace(",5", ".5")
    .replace(",7", ".7"),
    "tabs": GERMAN.replace(";", "\t"),
    "Excel's sep line": "sep=;\n" + GERMAN,
    "a title with commas": "Customers, north, 2024\nIn euros, before tax\n" + GERMAN,
    "thousands commas": CLEAN.replace("45200.5", '"45,200.50"').replace("128000", '"1,28,000"'),
    "currency": CLEAN.replace("45200.5", '"$45,200.50"').replace(",61000", ", $ 61000"),
    "accountants' minus": CLEAN.replace("-0.5", "(0.5)"),
    "typographic minus": CLEAN.replace("-0.5", "−0.5"),
    "units in cells": CLEAN.replace("5\n", "5 kg\n"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Windows and semicolons": GERMAN.encode("cp1252"),
    "UTF-16": GERMAN.replace(";", "\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Customers,,\n,,\n" + CLEAN,
    "title with no gap": "Customers\n" + CLEAN,
    "title as wide as the table": "Customers, north, all\n\n" + CLEAN,
    "export details": "Report:,Sales\nYear:,2024\n# made by a tool\n" + CLEAN,
    "details with numbers": "Year,2024\nRows,4\n\n" + CLEAN,
    "group names": ",Measures,\n" + CLEAN,
    "merged header cell": "name,Measures,\n,income,score\n" + BODY,
    "units row": HEADER + ",EUR,points\n" + BODY,
    "bracketed units": HEADER + "(text),(€),[0-2]\n" + BODY,
    "dashes for units": HEADER + ",-,-\n" + BODY,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n") + ",,\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "total": CLEAN + "Total,243300.75,2\n",
    "total of one column": CLEAN + "\nGRAND TOTAL:,243300.75,\n",
    "total and mean in one row": CLEAN + "Total / average,243301,0.5\n",
    "total with no label": CLEAN + ",243300.75,2\n",
    "total on top": HEADER + "Total,243300.75,2\n" + BODY,
    "stale total": CLEAN + "Total,250000,3\n",
    "subtotals": CLEAN.replace('"Lee', 'North total,173200.5,1\n"Lee')
    + "South total,70100.25,1\nTotal,243300.75,2",
    "statistics": CLEAN + "Summe,243300.75,2\nMean,60825.19,0.5\nMax,128000,1.5\n",
    "extremes first": CLEAN + "Min,9100.25,-0.5\nMax,128000,1.5\nMean,60825.19,0.5\n",
    "extremes alone": CLEAN + "Minimum,9100.25,-0.5\nMaximum,128000,1.5\n",
    "total beside a rate": CLEAN + "Total,243300.75,0.61\n",
    "footnotes": CLEAN + "\nSource: our shop\n* before tax\n",
    "joined files": CLEAN.replace("Bo,", HEADER + "Bo,"),
    "Markdown": "| name | income | score |\n|---|--:|--:|\n"
    + "".join(f"| {name} | {a} | {b} |\n" for name, a, b in ROWS[1:]),
    "spaces": "".join(f'"{name}"   {a}  {b}\n' for name, a, b in ROWS),
    "R's row names": "income\tscore\n" + "".join(f"{n}\t{a}\t{b}\n" for n, a, b in ROWS[1:]),
    "workbook": workbook(data=ROWS),
    "untidy workbook": workbook(
        notes=[["Made in", 2024]],
        data=[["Customers"], [], *([None, *row] for row in ROWS), [None, "Total", "=SUM(C4:C7)"]],
    ),
    "numbers stored as text": workbook(data=[[str(cell) for cell in row] for row in ROWS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_equals_the_clean_file(form):
    data = read(FORMS[form])
    assert (data.labels, data.columns) == (NAMES, ("income", "score"))
    assert data.coordinates.tolist() == VALUES
    assert ds.cluster(data).table(k=2)["income"].tolist() == [row[0] for row in VALUES]


@settings(max_examples=100)
@given(
    rows=st.integers(1, 3).flatmap(
        lambda width: st.lists(
            st.lists(st.integers(-300, 300_000_000), min_size=width, max_size=width),
            min_size=2,
            max_size=6,
        )
    ),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\u00a0", ",")]),
    extras=st.sets(st.sampled_from(["title", "units", "blank", "total", "id", "date", "note"])),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_table_is_read_back(rows, separator, marks, extras, encoding, quoting):
    values = np.array(rows) / 100
    columns = ["größe", "b", "c"][: values.shape[1]]

    def line(name, number, day, cells):
        return [name, *[number] * ("id" in extras), *[day] * ("date" in extras), *cells]

    def written(row):
        return [f"{value:,.2f}".translate({44: marks[0], 46: marks[1]}) for value in row]

    lines = [["Results, by shop"], []] * ("title" in extras) + [
        line("Shop", "ID", "Opened", columns)
    ]
    lines += [line("", "", "", ["kg"] * len(columns))] * ("units" in extras)
    for i, row in enumerate(values):
        lines += [line(f"Shop {i}", f"Shop {i}", "31.01.2024", written(row))]
        lines += [[]] * ("blank" in extras and i == 0)
    lines += [line("Total", "", "", written(values.sum(axis=0)))] * ("total" in extras)
    lines += [["Source: the tills"]] * ("note" in extras)
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting).writerows(lines)
    data = read(text.getvalue().encode(encoding), kind="points")
    assert data.coordinates.tolist() == values.tolist(), text.getvalue()
    assert data.columns == tuple(columns)
    assert data.labels == tuple(f"Shop {i}" for i in range(len(values)))


@pytest.mark.parametrize(
    ("text", "columns", "values"),
    [
        ("1,2\n3,4\n5,7", (0, 1), [[1, 2], [3, 4], [5, 7]]),
        ("[1],x\n5,1\n7,2", ("[1]", "x"), [[5, 1], [7, 2]]),
        ("1,2,3\n4,5,7", (0, 1, 2), [[1, 2, 3], [4, 5, 7]]),
        ("Ann,1,2\nBo,3,4", (1, 2), [[1, 2], [3, 4]]),
        ("1,5;2\n3;4,5", (0, 1), [[1.5, 2], [3, 4.5]]),
        ("annual spend\n1.5\n2", ("annual spend",), [[1.5], [2]]),
        ("spend\n1,5\n2\n3,25", ("spend",), [[1.5], [2], [3.25]]),
        ("x,y\n1,5\n2,5", ("x", "y"), [[1, 5], [2, 5]]),
        ("x,y\nkg,cm\n1,5\n2,6\n4,7\n\n7,18", ("x", "y"), [[1, 5], [2, 6], [4, 7]]),
        ("x,y\n1,5\n2,6\n3,11", ("x", "y"), [[1, 5], [2, 6], [3, 11]]),
        ("x,y\n1,5\n2,6\nTotal,11", ("x", "y"), [[1, 5], [2, 6]]),
        ("land,2019,2020\nPeru,1,2\nChad,3,4", ("2019", "2020"), [[1, 2], [3, 4]]),
        ("id,2019,2020\n7,1,2\n8,3,4", ("2019", "2020"), [[1, 2], [3, 4]]),
        (",0,1\n0,5,6\n1,7,9\n2,8,8", ("0", "1"), [[5, 6], [7, 9], [8, 8]]),
        (",x\n10,5\n30,7", ("x",), [[5], [7]]),
        ("a,a,\n1,2,3\n4,5,6", ("a", "a (2)", "column 3"), [[1, 2, 3], [4, 5, 6]]),
        ("name,tags,x\nA,p;q;r,1\nB,s;t,2", ("x",), [[1], [2]]),
        ('x,y\n"1,200",1.234\n950,2.345', ("x", "y"), [[1200, 1.234], [950, 2.345]]),
        ("x;y\n1.200;0,5\n950;2", ("x", "y"), [[1200, 0.5], [950, 2]]),
        ("x;y\n1,234;5\n2,345;6", ("x", "y"), [[1.234, 5], [2.345, 6]]),
        ("x\ty\n1.234\t5\n2.345\t6", ("x", "y"), [[1.234, 5], [2.345, 6]]),
        ("x,y\n45%,1\n5.5%,2", ("x", "y"), [[45, 1], [5.5, 2]]),
        ("firm,x\nBP,5\nTotal,4\nShell,9", ("x",), [[5], [4], [9]]),
        ("name,x\nAnn,5\nBo,3\nMax,5", ("x",), [[5], [3], [5]]),
        ("name,x\nA,1\nB,3\nAverage Joe,2\nC,2", ("x",), [[1], [3], [2], [2]]),
        ("name,x\nA,5\nTotal,5\nB,7", ("x",), [[5], [5], [7]]),
        ("name,x,y\nA,1,2\nB,3,4\nAll,2,9", ("x", "y"), [[1, 2], [3, 4], [2, 9]]),
        ("name,x\nA,1\nSubtotal,8\nB,3", ("x",), [[1], [3]]),
        ("firm,x\nBP,5\nTotal Wine,4", ("x",), [[5], [4]]),
        ("year;x\n2019,0;5\n2020,0;3", ("x",), [[5], [3]]),
    ],
)
def test_layouts_that_are_easy_to_misread(text, columns, values):
    data = read(text)
    assert (data.columns, data.coordinates.tolist()) == (columns, values)


@pytest.mark.parametrize(
    ("text", "way", "values"),
    [
        ("oil,400,410,420\nA,.1,.5,.2\nB,.3,.1,.4", "They are names", [[1, 5, 2], [3, 1, 4]]),
        ("x,y\nmetres,points\n.1,.2\n.3,.5", "Pass over line 2", [[1, 2], [3, 5]]),
        ("name,joined,x\nAnn,45306,.5\nBo,45325,.3", "It is a date", [[5], [3]]),
        ("firm,x\nBP,.5\nShell,.9\nTotal,.4", "Keep it", [[5], [9], [4]]),
    ],
)
def test_layouts_that_take_one_answer(text, way, values):
    with pytest.raises(ds.InputError) as asked:
        read(text)
    assert (read(text, **dict(asked.value.advice)[way]).coordinates * 10).tolist() == values


@pytest.mark.parametrize("bad", ["", "n/a", "inf", "#DIV/0!", "about 5", "1.2.3", "5 kg", "1_000"])
@pytest.mark.parametrize("row", range(4))
@pytest.mark.parametrize("header", ["name,x", "name,y,x"])
def test_one_bad_cell_is_named_wherever_it_is(header, row, bad):
    cells = [bad if i == row else f"{i}.5" for i in range(4)]
    others = "7," * ("y" in header)
    text = "\n".join([header, *(f"P{i},{others}{cell}" for i, cell in enumerate(cells))])
    with pytest.raises(ds.InputError, match=rf"line {row + 2} \('P{row}'\), column 'x'"):
        read(text)
    assert read(text, missing="drop").dropped == (f"P{row}",)


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        ("x;y\n1.200;5\n3.450;6", "'1.200' could be 1.2 or 1200", {"decimal": ","}),
        ("x\ty\n1,200\t5\n3,450\t6", "'1,200' could be 1.2 or 1200", {"decimal": "."}),
        ("x;y\n1,200;5\n950;6", "'1,200' could be 1.2 or 1200", {"decimal": "."}),
        ("0,1\n.5,.6\n.7,.8", "could be column names or data", {"header": 1}),
        ("1,x,3\n4,5,6\n7,8,9", "could be column names or data", {"header": 1}),
        ("0,2,6\n2,0,5\n6,5,0", "kind='distances'", {"kind": "distances"}),
        ("a,b,c\n0,2,6\n2,0,5\n6,5,0", "kind='distances'", {"kind": "distances"}),
        (",A,B\nB,2\nC,6,5", "tell which kind", {"kind": "similarities"}),
        (workbook(few=ROWS[:3], all=ROWS), "Several sheets", {"sheet": "all"}),
        ("name,x\nAnn,1,5\nBo,2,5", "Line 2 has more cells", None),
        ("name,x,y\nAnn,900,5\nBo,1,200,6\nCy,800,7", "Line 3 has more cells", None),
        ("name,x,y\nAnn,900,5\nBo,6\nCy,800,7", "line 3.*'y' is blank", None),
        ("name,x,y\nAnn,9,5\nBo,6,2\nCy,,", "line 4.*'x' is blank", None),
        ("name,x\nAnn,1\nBo,2\nSmith and Sons of Leeds,", "line 4.*'x' is blank", None),
        ("name,x,y\nAnn,<5,1\nBo,<5,2\nCy,7,3", "line 2.*'x' holds '<5'", None),
        ('name,x\nAnn,1\nBo,"2\nCy,3', "line 3.*holds '\"2'", None),
        ('x,y\n1.5,1\n2.5,2\n"3,5",3', "line 4.*another unit or notation", None),
        ("x,y\n5 kg,1\n6 kg,2\n700 g,3", "line 4.*another unit", None),
        ("firm,x\nBP,5\nShell,9\nTotal,6", "not the sums", None),
        ("firm,x,y\nBP,5,3\nShell,9,4\nEni,4,2\nTotal,10,5", "not the sums", None),
        ("name,x,y\nA,1,2\nB,3,4\nC,8,9\nAverage,4.5,5", "not the sums or means", None),
        ("name,x,y\nA,#DIV/0!,2\nB,#N/A,3\nC,#REF!,3\nD,3,4", "line 2.*'x' holds", None),
        ("name,x,y\nA,1.2k,2\nB,3k,3\nC,900,4", "line 2.*'x' holds", None),
        (
            workbook(data=[["x", "y"], [1, "=A2*2"], [2, "=A3*2"]]),
            "line 2.*'y' holds a formula",
            None,
        ),
        (",A,B\nA,0,9\nB,1,0", r"d\(A, B\) = 9 but d\(B, A\) = 1", None),
        ("", "no rows", None),
        (HEADER, "no rows", None),
        (b"PK\x03\x04 broken", "not an Excel workbook", None),
        (b"\xd0\xcf\x11\xe0 old", "save it as .xlsx", None),
        (b"\x89PNG\r\n\x1a\n" + np.random.default_rng(0).bytes(2000), "not CSV", None),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_doubt_is_an_error_that_names_the_cause(content, message, remedy):
    with pytest.raises(ds.InputError, match=message):
        read(content)
    assert remedy is None or len(read(content, **remedy)) >= 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "distance"}, "Did you mean 'distances'"),
        ({"decimal": ";"}, "decimal="),
        *[({"header": line}, "header") for line in (40, 0, True, [1, 2])],
        ({"encoding": "ascii"}, "not valid ascii"),
        ({"encoding": "klingon"}, "no encoding"),
        ({"kind": "distances"}, "kind='points'"),
    ],
)
def test_wrong_options_are_explained(options, message):
    with pytest.raises(ds.InputError, match=message):
        read(CLEAN, **options)


@pytest.mark.parametrize(
    "content",
    [
        ",A,B,C\nA,0,2.5,6\nB,2.5,0,5\nC,6,5,0",
        "Distances\n\ncity;A;B;C\nA;0;;\nB;2,5;0;\nC;6;5;0\n\nSource: an atlas",
        "city,A,B,C\nA,0,2.5,6\nB,,0,5\nC,,,0",
        "A\tB\tC\nA\t0\t2.5\t6\nB\t2.5\t0\t5\nC\t6\t5\t0",
        ",C,A,B\nA,6,0,2.5\nB,5,2.5,0\nC,0,6,5",
        "0\n2.5,0\n6,5,0",
        "C,B,A,\n6,2.5,0,A\n5,0,2.5,B\n0,5,6,C",
        ",A,B,C,Remarks\n,km,km,km,\nA,0,2.5,6,ok\nB,2.5,0,5,ok\nC,6,5,0,old",
        ",A,B,C,Total\nA,0,2.5,6,8.5\nB,2.5,0,5,7.5\nC,6,5,0,11\nTotal,8.5,7.5,11,27",
        "id,7,8,9\n7,0,2.5,6\n8,2.5,0,5\n9,6,5,0",
        pd.DataFrame([[0, 2.5, 6], [2.5, 0, 5], [6, 5, 0]]).to_csv(),
        workbook(km=[["Roads"], [None, "A", "B", "C"], ["A", 0], ["B", 2.5, 0], ["C", 6, 5, 0]]),
    ],
    ids=range(12),
)
def test_matching_labels_make_a_matrix(content):
    data = read(content)
    assert not data.is_similarity
    assert data.values.tolist() == [[0, 2.5, 6], [2.5, 0, 5], [6, 5, 0]]


def test_a_diagonal_of_ones_makes_similarities():
    text = ",A,B,C\nA,1,.9,.1\nB,.9,1,.2\nC,.1,.2,1"
    assert ds.cluster(read(text), "single").heights.tolist() == [0.9, 0.2]
    assert read(text, kind="points").columns == ("A", "B", "C")
    with pytest.raises(ds.InputError, match="scale= is for points"):
        read(text, scale=True)


def test_the_table_keeps_what_the_file_had():
    table = read("id,zip,note,x\n007,02134,NA,1\n12,10001,,2").table
    assert table.iloc[0].tolist() == ["007", "02134", "NA", 1]
    data = read(
        workbook(data=[["id", "day", "x"], [5, date(2024, 1, 31), 1], [9, date(2024, 2, 1), 3]])
    )
    assert (data.labels, data.columns) == ((5, 9), ("x",))
    assert data.table["day"].dt.day.tolist() == [31, 1]


@pytest.mark.parametrize(
    "rows",
    [
        "firm,x,y\nBP,5,3\nShell,9,4\nTotal,7,8\nEni,3,3",
        "firm,x,y\nBP,5,0\nShell,9,0\nTotal,8,0\nEni,3,1",
        "firm,land,x\nBP,UK,5\nEni,Italy,9\nTotal,France,12",
        "name,x\nA,1\nB,3\nMean,2\nC,7",
        "name,x\nAnn,5\nBo,3\nSocial Media,4",
        "name,x\nAquafresh,5\nColgate Total,5",
        "name,x\nAnn,5\nBo,3\nMin,4\nMax,2",
        "name,grade,x\nA,good,1\nB,poor,3\nC,average,2",
        "name,grade,x\nA,good,1\nB,poor,3\nC,average,2\nD,good,9\nE,average,1\nF,poor,0",
    ],
)
def test_an_item_that_sounds_like_a_summary_is_kept(rows):
    names = tuple(line.split(",")[0] for line in rows.splitlines()[1:])
    assert read(rows).labels == ds.points(pd.read_csv(io.StringIO(rows))).labels == names


def test_a_category_called_total_is_no_summary():
    assert len(read("kind,x\n" + "part,5\ntotal,7\npart,9\ntotal,6\n" * 3)) == 12


def test_each_groups_mean_is_passed_over():
    rows = "N,a,1\nN,b,3\nN,Average,2\nS,c,5\nS,d,9\nS,Average,7"
    assert read(f"region,name,x\n{rows}").labels == tuple("abcd")


def test_digits_that_a_float_would_lose_stay_in_the_table():
    data = read("branch,card,x\n007,4111111111111111113,1\n120,4111111111111111115,2", columns="x")
    assert ds.cluster(data).table(k=1).iloc[0].tolist() == ["007", 4111111111111111113, 1, 0]


def test_the_summary_lists_what_was_passed_over():
    assert "line 1 ('Shops'), line 7 ('Total')" in repr(read(f"Shops\n{CLEAN}Total,243300.75,2"))
    assert "Sheet 'a' was read" in repr(read(workbook(a=ROWS, b=ROWS), sheet="a"))
    assert "Sheet 'b' was read, and not 'a'" in repr(read(workbook(a=[["by", 2024]], b=ROWS)))


@pytest.mark.parametrize(
    ("encoding", "names", "options"),
    [
        ("utf-8", ("喊跺凑担", "Bebu 👨\u200d🔧 ✅", "16 µm №"), {}),
        ("cp1252", ("Müller", "Jürgen", "Weiß"), {}),
        ("cp1252", ("Françoise Lefèvre", "Chloé Mercier", "Hélène Noël"), {}),
        ("cp1252", ("Søren", "Bjørn", "Åse"), {}),
        ("cp1252", ("Müller", "Françoise", "Søren"), {}),
        ("utf-8", ("€5", "Bo", "Cy"), {}),
        ("cp1252", ("São Paulo", "Bo", "£"), {}),
        ("cp1251", ("Москва", "Новгород", "Казань"), {"encoding": "cp1251"}),
        ("cp932", ("とうきょう", "おおさか", "さっぽろ"), {"encoding": "cp932"}),
        ("cp1250", ("Łódź", "Plzeň", "Győr"), {"encoding": "windows-1250"}),
    ],
)
def test_encodings(encoding, names, options):
    text = "name;x\n" + "".join(f"{name};{i},5\n" for i, name in enumerate(names))
    assert read(text.encode(encoding), **options).labels == names


def test_paths(tmp_path):
    (tmp_path / "my shops.CSV").write_text(CLEAN, encoding="utf-8")
    assert ds.read(str(tmp_path / "my shops.CSV"), columns="score").columns == ("score",)
    with pytest.raises(ds.InputError, match="Did you mean 'my shops.CSV'"):
        ds.read(tmp_path / "my shop.csv")
    with pytest.raises(ds.InputError, match="cannot be opened"):
        ds.read(tmp_path)


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "LARGEST_FILE", len(FORMS["workbook"]))
    with pytest.raises(ds.InputError, match="unpacks to"):
        read(FORMS["workbook"])
    monkeypatch.setattr(files, "LARGEST_FILE", 10)
    with pytest.raises(ds.InputError, match="over the limit"):
        read(CLEAN)


def test_a_bad_cell_deep_in_a_long_file_is_found():
    lines = [f"{i};{i},5" for i in range(5000)]
    assert read("id;x\n" + "\n".join(lines)).coordinates[-1] == 4999.5
    lines[4321] = "4321;x"
    with pytest.raises(ds.InputError, match="line 4323"):
        read("id;x\n" + "\n".join(lines))


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*'012AB-,,,;\t\n\n\n "', "1.5", "id", "Total", "kg"]), max_size=24)
)
def test_any_text_gives_data_or_an_input_error(pieces):
    try:
        data = read("".join(pieces))
    except ds.InputError:
        return
    assert np.isfinite(data.square()).all() and repr(data)
