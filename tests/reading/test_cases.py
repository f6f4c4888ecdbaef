"""Inputs of kinds that people really bring, each with its right value or its question.

In the texts, " / " is a line break and "→" a tab.
"""

import gzip
import io
from datetime import time, timedelta

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

SPEND = [1, 9, 1.5, 9.5, 2, 8]


def text(short):
    return short.replace(" / / ", "\n\n").replace(" / ", "\n").replace("→", "\t")


def read(short, **options):
    return ds.read(text(short).encode() if isinstance(short, str) else short, **options)


def answers(call, given, match, **options):
    """What each piece of advice leads to, by its label: the data, or the next question."""
    with pytest.raises(ds.InputError, match=match) as asked:
        call(given, **options)
    assert "=" not in asked.value.message.replace(" = ", "")
    found = {}
    for way in asked.value.advice:
        try:
            found[way.label] = call(given, **way.added_to(options))
        except ds.InputError as error:
            assert error.message != asked.value.message and error.advice
            found[way.label] = error
    return found


def single(data):
    return ds.cluster(data, "single").heights.tolist()


@pytest.fixture(params=["frame", "file"])
def load(request):
    """A table gives the same in memory and in a file."""
    if request.param == "frame":
        return lambda table, **options: ds.cluster(pd.DataFrame(table), **options).data
    return lambda table, **options: read(pd.DataFrame(table).to_csv(index=False), **options)


@pytest.mark.parametrize(
    "header",
    ["clust", "membership", "class", "target", "segment", "group", "Type", "kmeans_cluster"],
)
def test_a_coded_category_is_set_aside(header, load):
    data = load({"spend": SPEND, header: [1, 2] * 3})
    assert data.set_aside == {header: "categories"} and header in data.summary.line


def test_a_quantity_under_such_a_header_is_measured(load):
    table = {"spend": SPEND, "target": [150, 90, 150, 75, 310, 90], "group size": [1, 2] * 3}
    assert load(table).columns == tuple(table)


@pytest.mark.parametrize("header", ["Identifiant", "Kunde", "Matricola", "Código", "顧客番号"])
@pytest.mark.parametrize("ids", [range(1001, 1007), [1003, 1001, 1002, 1006, 1005, 1004]])
def test_a_first_column_that_numbers_the_rows_is_their_id(header, ids, load):
    data = load({header: ids, "spend": SPEND})
    assert (data.labels, data.columns) == (tuple(ids), ("spend",))


@pytest.mark.parametrize("first", [1, 170])
def test_a_short_count_is_asked_about(first, load):
    table = {"Kunde": range(first, first + 6), "spend": SPEND}
    given = answers(load, table, "'Kunde'.*an ID or a measurement")
    assert given["It is an ID"].labels == tuple(table["Kunde"])
    assert given["Measure it"].columns == ("Kunde", "spend")


@pytest.mark.parametrize(
    "table",
    [
        {"x": range(1, 13), "y": SPEND * 2},
        {"width": [1, 2, 3, 4], "y": SPEND[:4]},
        {"height": range(170, 176), "y": SPEND},
        dict.fromkeys(["TP53", "ID1", "ID2", "MYC"], SPEND),
        dict.fromkeys(["ID1", "ID2", "MYC"], [10, 250, 3, 77, 41, 8]),
        {
            "cat": [0, 0, 3, 1, 0],
            "team": [4, 0, 0, 1, 2],
            "user": [0, 2, 0, 0, 5],
            "store": [0, 1, 2, 3, 4],
            "class": [0, 1, 0, 0, 1],
            "name": [1, 0, 0, 2, 0],
            "dog": [0, 0, 0, 1, 7],
        },
        {"last salary": [31000, 45000, 52000, 28000], "age": [31, 45, 52, 28]},
        {"mobile subscriptions": [5_200_417, 83_100_000, 9_000_021], "y": [1, 5, 2]},
        {"timestamp": [0, 0.5, 1.5], "due": [31000, 45000, 52000]},
        {"n clusters": [153, 88, 904], "y": SPEND[:3]},
        {"reads per barcode": [1532, 88, 90412], "y": SPEND[:3]},
        {"R": [12, 40, 3], "I": [7, 30, 2], "yes": [10, 4, 70]},
        {"people": [20_240_131, 20_240_215, 20_241_301], "y": SPEND[:3]},
    ],
    ids=lambda table: next(iter(table)),
)
def test_a_header_alone_sets_nothing_aside(table, load):
    assert load(table).columns == tuple(table)


@pytest.mark.parametrize("header", ["student", "passenger", "index", "sample", "NO", "no", "IP"])
def test_a_word_for_a_row_or_an_amount_is_asked_about_where_the_values_do_not_tell(header, load):
    table = {"town": ["Ulm", "Graz", "Bern"], "x": SPEND[:3], header: [120, 340, 75]}
    given = answers(load, table, f"'{header}'.*an ID or a measurement")
    assert (given["It is an ID"].columns, given["Measure it"].columns) == (("x",), ("x", header))


@pytest.mark.parametrize(
    "issued",
    [
        [1, 1, 1, 2, 3, 5],
        [308, 308, 330, 330, 371, 371],
        [14, 12, 13, 17, 15, 16],
        [48213, 50177, 61422, 40051, 77318, 59004],
    ],
)
def test_numbers_that_were_handed_out_bear_such_a_word_out(issued, load):
    assert load({"subject": issued, "x": SPEND}).columns == ("x",)
    later = {"x": SPEND, "subject": issued}
    if issued[0] > 10_000:
        assert load(later).columns == ("x",)
    else:
        assert answers(load, later, "an ID or a measurement")["It is an ID"].columns == ("x",)


def test_clusters_that_are_no_codes_are_asked_about(load):
    table = {"globular clusters": [150, 8, 460], "y": SPEND[:3]}
    assert answers(load, table, "a category or a")["Measure it"].columns == tuple(table)


@pytest.mark.parametrize("gap", [[], [None]])
def test_days_of_the_calendar_are_dates_under_any_header(gap, load):
    days = [*gap, 20240131, 20240215, 20231201]
    data = load({"x": SPEND[: len(days)], "Kauftag": days})
    assert data.set_aside == {"Kauftag": "dates or times"}


@pytest.mark.parametrize(
    "form", ["{} bhp", "{} km/kg", "{}CC", "{}円", "{}‰", "₦{}", "NOK {}", "{}.-", "{},- €"]
)
def test_any_unit_that_a_column_shares_is_measured(form, load):
    values = [1248, 998, 1497]
    table = {"car": ["van", "bus", "cab"], "a": list(map(form.format, values))}
    if form[-1].isalpha():  # a word that is not known may be a flag, or make a name of the number
        data = answers(load, table, "holds '1248")[f"{table['a'][0]!r} is 1248"]
    else:
        data = load(table)
    assert data.coordinates[:, 0].tolist() == values
    rows = pd.DataFrame({"a": [form.format(1000)]})
    assert ds.cluster(data, "single").assign(rows, k=3).tolist() == [1]


@pytest.mark.parametrize(
    "cells",
    [
        ["5 million", "3 million", "900000"],
        ["19M", "8.7M", "201k"],
        ["1.2 ± 0.1", "2.2 ± 0.3", "5.0 ± 0.2"],
        ["1200[1]", "980[2]", "15000"],
        ["12 (40%)", "9 (30%)", "15 (50%)"],
    ],
)
def test_numbers_that_cannot_be_read_are_never_set_aside_as_text(cells, load):
    given = answers(load, {"x": SPEND[:3], "a": cells}, "column 'a' holds")
    assert given["Leave out column 'a'"].columns == ("x",)
    assert next(iter(given.values())).coordinates[0, 1] in (5e6, 19e6, 1.2, 1200, 12)


def test_lakhs_and_crores_are_multiples(load):
    data = load({"a": ["₹5 lakh", "₹3 crore", "₹9 lakh"]})
    assert data.coordinates.ravel().tolist() == [5e5, 3e7, 9e5]


@pytest.mark.parametrize(
    "cells",
    [
        ["4WD", "2WD", "4WD"],
        ["12 May", "15 May", "20 May"],
        ["170", "171a", "172a"],
        ["1班", "2班", "3班"],
        ["12 High St", "14 High St", "3 High St"],
    ],
)
def test_names_that_start_with_a_number_stay_text(cells, load):
    assert load({"x": SPEND[:3], "a": cells}).columns == ("x",)


def test_a_column_that_is_mostly_gaps_is_offered_before_its_rows(load):
    table = {"x": SPEND, "a": ["<5", "<5", "<5", "<5", 7, 9]}
    given = answers(load, table, "'<5'")
    assert given["'<5' is 5"].coordinates[:, 1].tolist() == [5, 5, 5, 5, 7, 9]
    assert not any("rows" in label for label in given)
    ways = list(answers(load, table, "is blank", odd="gap"))
    assert ways[-2:] == ["Leave out column 'a'", "Leave out 4 of 6 rows"]


def test_a_long_tables_ids(load):
    table = {"geonameid": np.arange(90) * 37 % 101, "site": [1, 2, 3] * 30, "x": SPEND * 15}
    site = {"roles": {"site": "ignore"}}
    data = answers(load, table, "'geonameid'.*an ID or a", **site)["It is an ID"]
    assert (data.label_column, data.columns) == ("geonameid", ("x",))
    data = answers(load, table, "'site'.*a category or", exclude=["geonameid"])["It is a category"]
    assert (data.label_column, data.columns) == (None, ("x",))


def test_numbers_that_could_be_dates_are_asked_about(load):
    given = answers(load, {"start": [45306, 45325, 45401], "x": [1, 5, 2]}, "a date or a measure")
    assert (given["It is a date"].columns, given["Measure it"].columns) == (("x",), ("start", "x"))


@pytest.mark.parametrize("drop_first", [False, True])
def test_dummies_are_measured(drop_first, load):
    survey = pd.DataFrame({"spend": SPEND, "home": list("abcabc"), "sex": list("fmffmm")})
    table = pd.get_dummies(survey, drop_first=drop_first)
    assert load(table).coordinates.tolist() == table.astype(float).to_numpy().tolist()


@pytest.mark.parametrize(
    "short",
    [
        '"","State","a" / "1","Ohio",5 / "2","Utah",7 / "3","Iowa",2 / "4","Maine",3',
        "Region,City,a / East,Ohio,5 / West,Utah,7 / Mid,Iowa,2 / East,Maine,3",
    ],
)
def test_names_that_never_repeat_label_the_rows(short):
    for data in (read(short), ds.points(pd.read_csv(io.StringIO(text(short))))):
        assert (data.labels, data.columns) == (("Ohio", "Utah", "Iowa", "Maine"), ("a",))


@pytest.mark.parametrize(("module", "maker"), [("polars", "DataFrame"), ("pyarrow", "table")])
def test_other_libraries_tables_are_read_as_pandas_are(module, maker):
    make = getattr(pytest.importorskip(module), maker)
    table = make({"id": [100, 200, 300], "town": ["a", "b", "a"], "spend": [1.0, 9.0, 1.5]})
    data = ds.cluster(table).data
    assert (data.labels, data.columns) == ((100, 200, 300), ("spend",))
    with pytest.raises(ds.InputError, match="'id' is an ID"):
        ds.HierarchicalClustering().fit(make({"id": [100, 200, 300], "spend": [1.0, 9.0, 1.5]}))


@pytest.mark.parametrize(
    ("short", "values"),
    [
        ('n,x / a,£1.2m / b,"£950,000" / c,£3.5m / d,£2bn', [1.2e6, 950_000, 3.5e6, 2e9]),
        ("x / 39,3 / 51,8 / 75,2 / 29,9 / / Source: our survey", [39.3, 51.8, 75.2, 29.9]),
        ("x / 39,3 / 51,8 / 75,2 / / Note: Oslo, Rome, 2024", [39.3, 51.8, 75.2]),
        ("sep=; / 1,5 / 2,5 / 7,25", [1.5, 2.5, 7.25]),
        ("2 6 9 15 25", [2, 6, 9, 15, 25]),
        ("2, 6, 9, 15, 25", [2, 6, 9, 15, 25]),
        ("{2, 6, 9, 15, 25}", [2, 6, 9, 15, 25]),
        ("[1] 2 6 9 / [4] 15 25", [2, 6, 9, 15, 25]),
        ("n,x / a,12.- / b,15.50 / c,8.– / d,3-", [12, 15.5, 8, -3]),
        ("n,x / Welt,24731 / Peru,12019 / Chad,8507 / Mali,4205", [12019, 8507, 4205]),
        ("n,x / Ann,247 / Bo,120 / Cy,85 / Dee,42", [247, 120, 85, 42]),
        ("# Some pets, with traits / name x / cat 4 / # young / dog 9", [4, 9]),
        ("# weight / 4.0e+00 / 9.0e+00", [4, 9]),
        ('n→x / "Weird Al→1 / Bo→2 / 12" pipe→3 / Cy→4', [1, 2, 3, 4]),
        ('n→x / "Weird Al→1 / Bo→2 / pipe 12"→3 / Cy→4', [1, 2, 3, 4]),
        ('n,x / "two\nlines, ""and"" more",1 / "Bo" ,2', [1, 2]),
        ("n,x / Ann,120 / Bo,85 / Cy,42 / Gesamtergebnis,247", [120, 85, 42]),
        ("n,x / Ann,120 / Bo,85 / Cy,42 / Yhteensä,247", [120, 85, 42]),
        ("n,x / Ann,1 / Bo,2 / Cy,3 / Dee,6", [1, 2, 3, 6]),
    ],
)
def test_one_column_of_numbers(short, values):
    assert read(short).coordinates.tolist() == [[value] for value in values]


@pytest.mark.parametrize("numbers", ["(1),(2)", "1,2"])
def test_a_row_that_numbers_the_columns_is_asked_about(numbers):
    given = answers(read, f"n,x / {numbers} / a,7 / b,9", "may belong to the header")
    assert given["Pass over line 2"].coordinates.tolist() == [[7], [9]]


def test_sums_prove_a_total_in_a_data_frame_too(load):
    data = load({"n": ["Ann", "Bo", "Cy", "Összesen"], "x": [12, 8, 4, 24], "y": [3, 5, 9, 17]})
    assert data.labels == ("Ann", "Bo", "Cy") and "Összesen" in repr(data)


def test_a_doubtful_total_can_be_kept_or_left_out():
    given = answers(read, "firm,x / BP,5 / Shell,9 / Total,6", "Line 4")
    assert (len(given["Leave it out"]), len(given["Keep it"])) == (2, 3)


def test_mixed_units_are_asked_about():
    given = answers(read, "n,t,x / a,5m,1 / b,300ms,2", "another unit")
    assert given["Leave out column 't'"].columns == ("x",)
    assert not any(" is " in label for label in given)
    with pytest.raises(ds.InputError, match="300ms"):
        read("n,t,x / a,5m,1 / b,300ms,2", odd="number")


@pytest.mark.parametrize("separator", ["→", ";", "|", " ", ","])
@pytest.mark.parametrize(
    ("cells", "small"), [(["12.500", "8.200", "950"], 12.5), (["98,825", "867", "259"], 98.825)]
)
def test_thousands_are_asked_about_under_every_separator(separator, cells, small):
    if separator == "," and "," in cells[0]:
        assert read('n,x / a,"98,825" / b,867').coordinates[0] == 98825
        return
    short = " / ".join(map(separator.join, zip("nabc", ["x", *cells], strict=True)))
    given = answers(read, short, "could be")
    assert {label: data.coordinates[0, 0] for label, data in given.items()} == {
        f"It is {small:g}": small,
        f"It is {small * 1000:g}": round(small * 1000),
    }


@pytest.mark.parametrize("n", [40, 6000])
def test_length_changes_nothing(n):
    rows = [f"{i % 9 + 100},{i}.5" for i in range(n)]
    rows[n // 2 + 1] = "007,1"
    assert read("branch,x\n" + "\n".join(rows)).table["branch"][n // 2 + 1] == "007"


def test_a_long_file_with_a_title_a_total_and_a_note():
    rows = "".join(f"{'shop' * 50} {i},{i}.5\n" for i in range(6000))
    data = read(f"Shops\n\nname,x\n{rows}Итого,18000000\nSource: the tills".encode())
    assert (len(data), list(data.layout.passed_over)) == (6000, [1, 6004, 6005])


def test_a_flagged_cell_is_named():
    short = "unit→2019→2020→2021 / AT→4.5→6.0 b→6.2 / BE→5.5→5.8→6.3 / CZ→2.0→2.6→2.8"
    given = answers(read, short, r"line 2 \('AT'\), column '2020' holds '6.0 b'")
    assert given["'6.0 b' is 6"].coordinates[0].tolist() == [4.5, 6, 6.2]
    assert read(short, missing="drop").labels == ("BE", "CZ")
    assert given["Leave out column '2020'"].columns == ("2019", "2021")


@pytest.mark.parametrize("years", [1, 2, 3, 12])
@pytest.mark.parametrize("code", [",Code", ""])
@pytest.mark.parametrize(
    "top", ["Source,Survey / / Updated,2024-01-31", "Source,Survey / Year,2024"]
)
def test_a_header_of_years_below_details(years, code, top):
    columns = [str(2019 + year) for year in range(years)]
    rows = [",".join([land + code, *[f"{60 + i}.1"] * years]) for i, land in enumerate("PQR")]
    data = read(f"{top} / / Land{code},{','.join(columns)} / {' / '.join(rows)}")
    assert (data.labels, data.columns) == (tuple("PQR"), tuple(columns))
    assert data.layout.header == 4 + top.count("/ /")


@pytest.mark.parametrize(
    "short",
    [
        "city,pop / A,2000 / B,1950 / / C,2010 / D,120",
        "name,from,to / A,1900,1980 / B,1910,1999 / / C,1920,2001 / D,1950,",
        "name,from,to / / A,1900,1980 / B,1910,1999 / C,1920,2001 / D,1950,1970",
    ],
)
def test_years_after_a_blank_line_are_no_header(short):
    assert read(short, missing="pairwise").labels == tuple("ABCD")


@pytest.mark.parametrize("title", ["", "Costs / "])
@pytest.mark.parametrize("n", [3, 400])
@pytest.mark.parametrize("names", ["c,d", "c,d,e", "c", "2019,2020"])
def test_a_table_under_another_is_asked_about(names, n, title):
    upper = " / ".join(f"P{i},{i % 7}.5,{i % 5}" for i in range(n))
    columns = tuple(names.split(","))
    lower = " / ".join(",".join([label, *["40"] * len(columns)]) for label in "QR")
    short = f"n,a,b / {upper} / Source: the tills / / {title}n,{names} / {lower}"
    line = n + 4 + bool(title)
    with pytest.raises(ds.InputError, match=f"2 tables here.*lines 1 and {line}") as asked:
        read(short)
    first, second = (read(short, **way.options) for way in asked.value.advice[:2])
    assert (len(first), first.columns) == (n, ("a", "b"))
    assert (second.labels, second.columns) == (("Q", "R"), columns)


def test_parts_of_one_table_can_be_joined():
    short = "n,a / P,1 / Q,2 / / {}n,a / R,7 / S,9"
    assert read(short.format("")).labels == tuple("PQRS")
    given = answers(read, short.format("Page 2 / "), "2 tables")
    assert ["".join(data.labels) for data in given.values()] == ["PQ", "RS", "PQRS"]


def test_an_instruments_settings_are_no_table():
    short = "Reader,X2 / Wavelength,450 / Gain,2 / Reads,10 / / well,a,b / A1,1,2 / A2,3,5"
    assert answers(read, short, "2 tables")["Read the one at line 6"].labels == ("A1", "A2")
    assert len(read(short + "".join(f" / B{n},{n * n},7.5" for n in range(8)))) == 10


@pytest.mark.parametrize(
    ("short", "labels"),
    [
        ("A1(2,10), A2(2.5,-5), A3(8,4).", ["A1", "A2", "A3"]),
        ("P = (2, 10) / Q = (2.5, -5) / R = (8, 4)", "PQR"),
        ("[(2, 10), (2.5, -5), (8, 4)]", "ABC"),
        (
            "     [,1] [,2] / [1,]  2.0   10 / [2,]  2.5   -5 / [3,]  8.0    4",
            ["[1]", "[2]", "[3]"],
        ),
        ("  [,1] [,2] / a  2.0   10 / b  2.5   -5 / c  8.0    4", "abc"),
    ],
)
def test_points_as_textbooks_and_r_print_them(short, labels):
    data = read(short)
    assert (data.labels, data.coordinates.tolist()) == (tuple(labels), [[2, 10], [2.5, -5], [8, 4]])


@pytest.mark.parametrize("shape", [(600, 2), (3, 600), (50, 50)])
@pytest.mark.parametrize("show", [str, repr])
def test_an_array_that_was_printed_in_part_is_refused(shape, show):
    with pytest.raises(ds.InputError, match="for a part of it"):
        read(show(np.ones(shape)).encode())


def test_a_doubled_tab_is_blamed_on_its_line():
    with pytest.raises(ds.InputError, match="Line 2 has more cells"):
        read("1.5→2.5→7.1 / 1.6→2→→7.2 / 4.5→5.5→3.1")


def test_gzip_is_read_within_the_limit(monkeypatch):
    packed = gzip.compress(b"n,x\n" + b"a,1\n" * 1000)
    assert len(read(packed)) == 1000
    with pytest.raises(ds.InputError, match="damaged"):
        read(packed[:-9])
    monkeypatch.setattr("dendrostep.reading.cells.files.LARGEST_FILE", 2000)
    with pytest.raises(ds.InputError, match="over the limit"):
        read(packed)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ("Łódź", "Gdańsk", "Białystok", "Poznań")),
        ("cp1251", ("Москва", "Новгород", "Казань")),
        ("cp1253", ("Αθήνα", "Πάτρα", "Ηράκλειο")),
        ("cp932", ("東京", "おおさか", "札幌①")),
        ("cp1252", ("£5 note", "µg", "¥")),
        ("utf-16", ("Łódź", "東京", "Bo")),
        ("utf-16-le", ("Łódź", "東京", "Bo")),
    ],
)
def test_excel_of_any_country(encoding, names):
    content = "name;x\r\n" + "".join(f"{name};{i},5\r\n" for i, name in enumerate(names))
    told = encoding if encoding == "cp932" else None  # Shift-JIS proper has no ①
    data = read(content.encode(encoding), encoding=told)
    source = data.layout.source
    assert data.labels == names
    again = "".join(source.separator.join(row) + source.newline for _, row in source.rows())
    assert again.encode(source.encoding) == content.encode(encoding)


def workbook(rows, change=lambda page: None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_percentage_is_the_same_in_a_workbook_and_its_csv():
    def as_percent(page):
        page["B2"].number_format, page["B3"].number_format = "0%", "0.0%"
        page["C2"].number_format = '0"%"'

    book = workbook([["n", "x", "y"], ["a", 0.45, 3], ["b", 0.07, 4]], as_percent)
    assert read(book).table.equals(read("n,x,y / a,45%,3 / b,7.0%,4").table)


def test_hidden_cells_are_asked_about():
    def hide(page):
        page.row_dimensions[3].hidden = page.column_dimensions["C"].hidden = True
        page.row_dimensions[9].hidden = True

    book = workbook([["n", "x", "y"], ["a", 1, 3], ["b", 7, 4], ["c", 2, 9]], hide)
    given = answers(read, book, r"1 hidden row \(3\) and 1 hidden column \('C'\)")
    assert given["Use them"].coordinates.shape == (3, 2)
    assert given["Leave them out"].coordinates.tolist() == [[1], [2]]


@pytest.mark.parametrize("formula", ["=B{}*2", '=IFERROR(B{}*2,"")'])
def test_formulas_that_were_never_calculated_are_asked_about(formula):
    rows = [["n", "x", "y"], *([n, i, formula.format(i)] for i, n in enumerate("abc", 2))]
    rows.append(["Total", "=SUM(B2:B4)"])
    with pytest.importorskip("xlsxwriter").Workbook(file := io.BytesIO()) as book:
        page = book.add_worksheet()
        for number, row in enumerate(rows):
            page.write_row(number, 0, row)
    for content in (workbook(rows), file.getvalue()):
        given = answers(read, content, "line 2.*'y' holds a formula that was never calculated")
        assert [data.coordinates.tolist() for data in given.values()] == [[[2], [3], [4]]]


def test_durations_count_in_days():
    rows = [["lap", "wait"], [timedelta(hours=36), time(6)], [timedelta(hours=12), time(18)]]
    for content in (workbook(rows), "lap,wait / 36:00:00,06:00:00 / 12:00:00,18:00:00"):
        data = read(content, columns=["lap", "wait"])
        assert data.coordinates.tolist() == [[1.5, 0.25], [0.5, 0.75]]


PAIRS = "from,to,distance / a,b,1 / a,c,7 / a,d,8 / b,c,6 / b,d,9 / c,d,2"


@pytest.mark.parametrize(
    ("short", "labels", "heights"),
    [
        (",101,205,307 / 101,-,9,1 / 205,9,-,7 / 307,1,7,-", ["101", "205", "307"], [1, 7]),
        ("1 - / 2 2 - / 3 5 1 -", "123", [1, 2]),
        (PAIRS, "abcd", [1, 2, 6]),
        (PAIRS + " / b,a,1 / d,d,0", "abcd", [1, 2, 6]),
        ("i j km / 1 2 1 / 1 3 7 / 2 3 6", [1, 2, 3], [1, 6]),
        ("4 / ant / bee→2 / cow→6→5 / dog→10→9→4", ["ant", "bee", "cow", "dog"], [2, 4, 5]),
        ("  3 / ant  0 2 /   6 / bee 2 0 /   5 / cow 6 5 /   0", ["ant", "bee", "cow"], [2, 5]),
        ("3 / 17 0 2 6 / 4 2 0 5 / 9 6 5 0", ["17", "4", "9"], [2, 5]),
    ],
)
def test_matrices_as_the_field_exchanges_them(short, labels, heights):
    found = [ds.distances(text(short)), read(short, kind="distances")]
    found += [] if "-" in short else [read(short)]
    for data in found:
        assert (data.labels, single(data)) == (tuple(labels), heights)


def test_a_matrix_as_r_prints_it():
    short = "  [,1] [,2] [,3] / [1,] 0 2 6 / [2,] 2 0 5 / [3,] 6 5 0"
    given = answers(read, short, "looks like a matrix")
    assert single(given["Smaller is closer"]) == single(ds.distances(text(short))) == [2, 5]


def test_rows_in_brackets_are_not_run_together():
    short = "[1] 0 2 6 / [2] 2 0 5 / [3] 6 5 0"
    with pytest.raises(ds.InputError, match="column names or data"):
        read(short)
    given = answers(read, short, "looks like a matrix", header=False)
    assert single(given["Smaller is closer"]) == [2, 5]
    with pytest.raises(ds.InputError, match="no column of measurements"):
        read("{1, 2} / {3, 4} / {8, 9}")


def test_a_first_row_may_be_blank_far_into_a_wide_table():
    rows = [[f"c{j}" for j in range(70)], [""] * 65 + ["1"] * 5]
    rows += [[f"{i * j % 7}.5" for j in range(70)] for i in range(1, 5)]
    assert read(" / ".join(map(",".join, rows)), missing="drop").coordinates.shape == (4, 70)


def test_pairs_in_memory():
    table = pd.read_csv(io.StringIO(text(PAIRS)))
    for data in (table, ds.distances(table), ds.distances(table.to_numpy().tolist())):
        assert single(data) == [1, 2, 6]


def test_pairs_that_leave_doubt():
    more = PAIRS.replace(" /", ",5 /").replace("distance,5", "distance,km") + ",3"
    given = answers(read, more, "Which of 'distance', 'km'")
    assert single(given["Use 'distance'"]) == [1, 2, 6] and single(given["Use 'km'"]) == [3, 5, 5]
    assert len(given["Each row is an item"]) == 6
    given = answers(read, PAIRS.replace(" / b,d,9", ""), "lacks 1 pair, such as 'b' with 'd'")
    assert [len(data) for data in given.values()] == [5]
    given = answers(read, PAIRS.replace("distance", "value"), "which kind")
    assert single(given["Larger is closer"]) == [9, 8, 7]


@pytest.mark.parametrize(
    ("short", "message"),
    [
        ("A B C D E / A 0 / B 2 0 / C 6 5 0 / D 10 9 4 0", "Row 'E' is missing"),
        ("0 / 2 0 / 6 5 0 / 10 9 4 9 / 9 8 5 3 0", "Row 4 does not end in 0"),
        ("A 0 / B 2 0 / C 6 5 0 / D 10 4 0 / E 9 8 5 3 0", "Row 'D' has 3 numbers"),
        ("0 2 6 10 / 2 0 5 9 / 6 5 0 4 / 10 8 4 0", r"d\(B, D\) = 9 but d\(D, B\) = 8"),
        ("item A B C D / A 0 / B 2 0 / C 6 5 7 / D 1 2 3 0", r"d\(C, C\) = 7"),
        (",A,B,C / A,1,.45**,.1 / B,.45**,1,.3 / C,.1,.3,1", r"\(A, B\) is '.45\*\*'"),
        ("5 / ant / bee 2 / cow 6 5 / dog 10 9 4", "says 5 items, but 4"),
    ],
)
def test_a_slip_in_a_matrix_is_named(short, message):
    for call in (read, ds.distances):
        with pytest.raises(ds.InputError, match=message):
            call(text(short))


def test_uneven_triangles_can_be_averaged():
    short = "100 91.2 60.5 / 90.8 100 70 / 61.5 71 100"
    with pytest.raises(ds.InputError, match="slip"):
        ds.cluster(np.loadtxt(io.StringIO(text(short))))
    for call in (read, ds.similarities):
        given = answers(call, text(short), r"s\(A, B\) = 91.2 but")
        assert single(given["Average the two triangles"]) == [91, 70.5]
        assert single(given["Use the upper (91.2)"]) == [91.2, 70]
        assert single(given["Use the lower (90.8)"]) == [90.8, 71]


def test_a_first_row_of_labels_or_of_distances():
    given = answers(ds.distances, ",7,9\n7,,5\n9,5,", "labels or distances")
    assert (single(given["They are labels"]), single(given["They are distances"])) == ([5], [5, 7])


def test_rs_row_names_above_nothing_but_categories():
    data = read('"","a","b" / "1","x","p" / "2","x","q" / "7","y","q"')
    assert (data.labels, data.columns) == ((1, 2, 7), ("a", "b"))


def test_row_names_may_be_any_numbers():
    short = '"","y","z" / "1962.25",8.7,1 / "1962.5",8.8,5'
    for data in (read(short), ds.points(pd.read_csv(io.StringIO(text(short))))):
        assert (data.labels, data.columns) == ((1962.25, 1962.5), ("y", "z"))


def test_two_categories_that_share_a_level_are_no_list_of_pairs():
    rows = [f"{place},{kind},{i}" for i, place in enumerate("MUW") for kind in "MSVT"]
    given = answers(read, " / ".join(["place,kind,crop", *rows]), "a long table")
    assert len(given["Each line is an item"]) == 12


def test_a_misspelt_label_can_be_overruled():
    given = answers(read, ",Ann,Bo,Cy / Ann,0,2,6 / Bob,2,0,5 / Cy,6,5,0", "check 'Bo'")
    assert [(data.labels[1], single(data)) for data in given.values()] == [("Bob", [2, 5])]


def test_columns_may_abbreviate_the_rows_labels():
    short = ",Arm,Leg,Hips / Arm,1,.8,.3 / Lower leg,.8,1,.4 / Hip width,.3,.4,1"
    given = answers(read, short, "check 'Leg'", kind="similarities")
    assert [(data.labels, single(data)) for data in given.values()] == [
        (("Arm", "Lower leg", "Hip width"), [0.8, 0.4])
    ]


def test_a_table_of_counts_is_not_offered_as_a_matrix_that_it_cannot_be():
    short = ",low,mid,high / low,7,9,2 / mid,8,3,5 / high,1,6,4"
    given = answers(read, short, "no diagonal of zeros")
    assert [data.coordinates[0].tolist() for data in given.values()] == [[7, 9, 2]]


GAPPY = "n,a,b,c / P,1,2,4 / Q,2,,1 / R,5,1,3 / S,3,9,1"


@pytest.mark.parametrize(
    ("short", "options", "match", "kept"),
    [
        (f"{GAPPY} / T,,,", {"metric": "gower"}, "values in no column", ["PQRS", "PRS"]),
        (f"{GAPPY} / T,,1,", {"missing": "pairwise"}, "in common", ["PRS"]),
        (GAPPY, {"metric": "braycurtis", "missing": "pairwise"}, "cannot skip a gap", ["PRS"]),
        (f"{GAPPY} / T,6,0,6", {"metric": "correlation", "missing": "pairwise"}, "flat", ["PRST"]),
        ("n,a,b / P,0,0 / Q,2,7 / R,5,1", {"metric": "cosine"}, "all zeros", ["PQR"]),
        ("n,a,b / P,1,2 / Q,2,4 / R,5,10", {"metric": "mahalanobis"}, "follows from", ["PQR"]),
        ("n,a,b / P,1,2 / Q,2,7", {"metric": "haversine", "scale": True}, "degrees", ["PQ"]),
        ("n,a / P,1 / Q,5", {"metric": "haversine"}, "two columns", ["PQ"]),
        ("n,a / P,1 / Q,5e200", {}, "too large", ["PQ"]),
    ],
)
def test_a_metric_that_cannot_be_used_offers_a_way_on(short, options, match, kept):
    given = answers(lambda short, **o: ds.cluster(read(short, **o)), short, match, **options)
    assert ["".join(tree.data.labels) for tree in given.values()] == kept


def test_gowers_distance_is_offered_only_where_it_has_something_to_compare():
    short = "n,soil,cluster / P,clay,1 / Q,sand,2 / R,clay,1"
    given = answers(read, short, "no column of measurements", metric="correlation")
    assert given["Compare the categories"].columns == ("soil",)
    assert answers(read, short, "no column of measurements", exclude=["soil"]) == {}
