"""The playground, driven by the messages that a browser would send."""

import csv
import gzip
import html
import io
import re
import zipfile

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.ui.playground import transfer, workspace
from dendrostep.ui.playground.playground import VIEWS
from openpyxl import Workbook, load_workbook
from visitor import Visitor

SHOPS = "shop,sales,rating\nUlm,52000,4.5\nGraz,61000,3.1\nBern,180000,4.4\nLinz,175000,3.0\n"
PLAIN = "name,x,y\nAnn,1,2\nBo,2,1\nCy,8,9\nDi,9,7\n"


def test_options_last_from_one_paste_to_the_next(me):
    me.set("metric", "manhattan")
    me.set("scale", True)
    me.paste(PLAIN)
    assert me.data.labels == ("Ann", "Bo", "Cy", "Di")
    assert (me.data.metric, me.data.scaling is not None) == ("cityblock", True)


def test_a_matrix_ignores_the_options_of_a_table_and_does_not_lose_them(me):
    me.set("scale", True)
    me.paste("  A B C\nA 0\nB 2 0\nC 6 5 0")
    assert me.stepper.tree.heights.tolist() == [2, 5.5]
    me.paste(PLAIN)
    assert me.data.scaling is not None


def test_a_corrected_paste_keeps_its_roles_and_another_table_does_not(me):
    me.paste(PLAIN)
    me.do("role", False, 2, "ignore")
    me.paste(PLAIN + "Ed,5,5\n")
    assert (len(me.data), me.data.columns) == (5, ("x",))
    me.paste(PLAIN.replace("name,x,y", "who,y,z"))
    assert me.data.columns == ("y", "z")


def test_one_column_labels_the_rows(me):
    me.paste(PLAIN)
    me.do("role", False, 1, "label")
    me.do("role", False, 0, "label")
    assert (me.data.labels[0], me.data.columns) == ("Ann", ("x", "y"))


def test_a_refused_paste_leaves_the_controls_with_the_data_on_show(me):
    me.paste(PLAIN.replace("2,1", "2,"))
    assert "blank" in me.widget._question.html and len(me.data) == 6
    me.set("scale", True)
    assert len(me.data) == 6 and me.data.scaling is not None
    me.answer("Leave out 1")
    assert (me.data.labels, me.widget._question.html) == (("Ann", "Cy", "Di"), "")


def test_an_answer_is_not_applied_to_the_next_table(me):
    me.paste(PLAIN.replace("2,1", "2,"))
    me.answer("Leave out 1")
    me.paste(SHOPS.replace("3.1", ""))
    assert "blank" in me.space.question.error.message


def test_a_refused_option_changes_nothing(me):
    me.paste(PLAIN)
    me.set("metric", "jaccard")
    assert me.space.question and me.data.metric == "euclidean"
    assert me.space.entry.options.get("metric") is None


def test_scaling_is_preselected_where_one_column_would_decide(me):
    me.paste(SHOPS)
    assert me.data.scaling is not None and "as &#x27;sales&#x27; decided" in me.widget._page.html
    me.set("scale", False)
    me.paste(SHOPS + "Wien,90000,4\n")
    assert me.data.scaling is None
    me.do("set", "Penguins")
    assert me.data.scaling is not None
    me.do("set", "A noisy bridge")
    assert me.data.scaling is None


def test_scaling_keeps_edited_points_and_the_cut(me):
    me.stepper.edit = True
    me.stepper._session.add_point(150, 150)
    me.do("count", "3")
    edited = me.stepper.points
    me.set("scale", True)
    pd.testing.assert_frame_equal(me.stepper.points, edited)
    assert len(edited) == 7 and me.stepper.cut and me.stepper.clusters.nunique() == 3
    assert len(pd.read_csv(io.BytesIO(me.download("rows")[1]))) == 7


def test_each_kind_of_input_is_found_as_it_was_left(me):
    me.do("way", "Upload")
    me.upload("shops.csv", SHOPS.encode())
    me.set("metric", "manhattan")
    me.do("way", "Built-in")
    assert len(me.data) == 6
    me.do("way", "Upload")
    assert (len(me.data), me.data.metric) == (4, "cityblock")


def test_all_views_share_one_number_of_clusters(me):
    me.do("set", "Three blobs")
    me.do("view", "Compare")
    assert me.widget._compare.k == 3
    me.widget._compare.k = 5
    assert me.stepper.clusters.nunique() == 5
    me.stepper.step = 86
    me.stepper.cut = False
    me.stepper.step = 0
    assert pd.read_csv(io.BytesIO(me.download("rows")[1]))["cluster"].nunique() == 4


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Six products", "State of the Union addresses"])
def test_every_view_and_download_of_a_built_in_set(me, name):
    me.do("set", name)
    for view, words in {"Table": "Labels", "Evidence": "Stability", "Profiles": "Typical"}.items():
        me.do("view", view)
        assert words in me.widget._page.html
    rows = pd.read_csv(io.BytesIO(me.download("rows")[1]))
    assert set(me.data.labels) <= set(rows.to_numpy().ravel())
    assert rows["cluster"].tolist() == me.stepper.tree.cut(k=me.widget._k).tolist()
    me.do("format", "PDF")
    assert me.download("dendrogram")[1].startswith(b"%PDF")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_keeps_its_byte_order_mark(me, encoding, pack):
    me.upload("shops.csv", pack(PLAIN.encode(encoding)))
    assert me.download("rows")[1].startswith("name,x,y,cluster".encode(encoding))


def test_a_csv_comes_back_in_its_own_form(me):
    lines = ["Läden;;", "Laden;Größe;PLZ", "Köln;1,5;01067", "=1+1;-2,0;02000", "Ulm;;03000"]
    lines += ["Zürich;9,5;04000", "Graz;10;05000"]
    me.upload("läden.csv.gz", gzip.compress("\r\n".join(lines).encode("cp1252")))
    me.answer("Leave out 1")
    me.do("count", "2")
    name, content = me.download("rows")
    assert name == "läden-clusters.csv"
    assert content.decode("cp1252").split("\r\n") == [
        "Läden;;;",
        "Laden;Größe;PLZ;cluster",
        "Köln;1,5;01067;0",
        "'=1+1;-2,0;02000;0",
        "Ulm;;03000;",
        "Zürich;9,5;04000;1",
        "Graz;10;05000;1",
        "",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "x y\nAnn 1 2\nBo 2 1\nCy 8 9\nDi 9 7\n",
        '"","x","y"\n"Ann",1,2\n"Bo",2,1\n"Cy",8,9\n"Di",9,7\n',
        "|n|x|y|\n|---|---|---|\n|Ann|1|2|\n|Bo|2|1|\n|Cy|8|9|\n|Di|9|7|",
    ],
)
def test_the_rows_that_are_downloaded_read_back_the_same(me, text):
    me.paste(text)
    me.do("count", "2")
    again = ds.read(me.download("rows")[1])
    assert (again.labels, again.columns) == (("Ann", "Bo", "Cy", "Di"), ("x", "y"))
    assert again.table["cluster"].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("corner", ["name,", ","])
def test_a_wider_line_does_not_move_the_downloaded_header(me, corner):
    me.upload("a.csv", f"{corner}x,y\nAnn,1,2\nBo,9,8\n\nn,a,b,c\nP,1,2,3\nQ,4,5,7".encode())
    me.answer("line 1")
    me.do("count", "2")
    header, first, *_ = me.download("rows")[1].decode().splitlines()
    assert (header, first) == (f"{corner}x,y,,cluster", "Ann,1,2,,0")


def test_a_workbook_comes_back_whole(me):
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    for name, *numbers in csv.reader(PLAIN.replace("Bo", "=Bo").splitlines()):
        sheet.append([name, *(int(cell) if cell.isdigit() else cell for cell in numbers)])
    sheet["A3"].data_type = "s"
    book.save(file)
    me.upload("people.xlsx", file.getvalue())
    me.do("count", "2")
    name, content = me.download("rows")
    back = load_workbook(io.BytesIO(content))
    assert (name, back.sheetnames) == ("people-clusters.xlsx", ["Sheet", "Data"])
    assert [cell.value for cell in back["Data"]["D"]] == ["cluster", 0, 0, 1, 1]
    assert (back["Data"]["A3"].value, back["Data"]["A3"].data_type) == ("=Bo", "s")


def test_a_matrix_and_columns_come_back_as_items(me):
    me.paste(",A,B,C\nA,0,2,6\nB,2,0,5\nC,6,5,0")
    me.do("count", "2")
    assert me.download("rows")[1].decode("utf-8-sig") == "item,cluster\nA,0\nB,0\nC,1\n"
    me.paste(PLAIN)
    me.set("items", "columns")
    assert me.download("rows")[1].decode("utf-8-sig") == "item,cluster\nx,0\ny,1\n"


def test_an_upload_comes_in_chunks_and_a_huge_one_is_refused_unsent(me, monkeypatch):
    monkeypatch.setattr(transfer, "CHUNK", 7)
    me.upload("plain.csv", PLAIN.encode())
    assert me.data.labels == ("Ann", "Bo", "Cy", "Di")
    about = {"id": 2, "name": "huge.csv", "size": 10**9, "isText": False}
    me.widget._transfer._receive(None, about, [])
    assert me.sent[-1][0] == {"id": 2, "wanted": None}
    assert "the limit is 200 MB" in me.widget._question.html


@pytest.mark.parametrize(
    ("view", "words"), [("Table", "<td>Graz</td>"), ("Profiles", "Typical"), ("Evidence", "Size")]
)
def test_the_still_is_of_the_view_and_the_data_on_show(me, view, words):
    me.upload("<b>.csv", SHOPS.replace("Ulm", "<u>Ulm").encode())
    me.do("view", view)
    subject, picture, html, advice = me.widget._still()
    assert (subject, picture) == (f"<b>.csv, the {view} view", None) and "given again" in advice
    assert words in html
    assert set(re.findall(r"<(\w+)", html)) <= {"div", "span", "strong", "table", "tr", "td"}
    me.do("view", "Step and cut")
    assert me.widget._still().picture and "4 rows" in me.widget._still().subject


def test_the_summary_follows_an_edit(me):
    me.stepper.edit = True
    me.stepper._session.add_point(150, 150)
    me.stepper._draw()
    assert "7 rows" in me.widget._about.html


def test_edited_rows_come_back_with_their_names_and_other_columns(me):
    me.paste("id,name,x,y\n101,Ann,1,2\n102,Bo,2,1\n103,Cy,8,9\n104,Di,9,7\n")
    me.do("view", "Step and cut")
    me.stepper.edit = True
    me.stepper._session.add_point(150, 150)
    me.stepper._draw()
    header, *rows = csv.reader(me.download("rows")[1].decode("utf-8-sig").splitlines())
    assert header == ["id", "name", "x", "y", "cluster"] and len(rows) == 5
    assert [row[:2] for row in rows[:2]] == [["101", "Ann"], ["102", "Bo"]]


def two_sheets():
    """A title, a formula with its value, a formatted empty cell past the table, and a chart."""
    book = pytest.importorskip("xlsxwriter").Workbook(file := io.BytesIO())
    sheet, other, bold = book.add_worksheet("R&D"), book.add_worksheet("Other"), {"bold": True}
    sheet.write("B1", "People")
    sheet.write_row("B3", ["name", "x", "twice"], book.add_format(bold))
    other.write_row("A1", ["town", "u", "v"])
    for row, (name, x) in enumerate({"Ann": 1, "Bo": 2, "Cy": 8, "Di": 10}.items()):
        sheet.write_row(row + 3, 1, [name, x])
        sheet.write_formula(row + 3, 3, f"=2*C{row + 4}", None, 2 * x)
        other.write_row(row + 1, 0, [name, x, 11 - x])
    sheet.write_blank("E4", None, book.add_format(bold))
    sheet.write_blank("G4", None, book.add_format(bold))
    chart = book.add_chart({"type": "bar"})
    chart.add_series({"values": "='R&D'!$C$4:$C$7"})
    sheet.insert_chart("H3", chart)
    book.close()
    return file.getvalue()


def test_a_workbook_keeps_its_formulas_their_values_and_its_charts(me):
    me.upload("people.xlsx", original := two_sheets())
    me.answer("R&D")
    me.do("count", "2")
    content = me.download("rows")[1]
    old, new = (zipfile.ZipFile(io.BytesIO(each)) for each in (original, content))
    changed = [name for name in old.namelist() if old.read(name) != new.read(name)]
    assert changed == ["xl/worksheets/sheet1.xml"]
    cells = re.search(rb'<row r="4".*?</row>', new.read(changed[0]))[0]
    assert re.findall(rb'<c r="(\w)', cells) == [b"B", b"C", b"D", b"E", b"G"]
    sheet = load_workbook(io.BytesIO(content))["R&D"]
    assert [cell.value for cell in sheet["E"]] == [None, None, "cluster", 0, 0, 1, 1]
    assert (sheet["D4"].value, sheet["E3"].font.bold) == ("=2*C4", True)
    assert ds.read(content, sheet=0).table["twice"].tolist() == [2, 4, 16, 20]


def test_each_sheet_keeps_its_roles_and_is_not_held_up_by_the_others(me):
    me.upload("people.xlsx", two_sheets())
    me.answer("R&D")
    me.role(2, "ignore")
    me.set("header", 3)
    me.set("sheet", "Other")
    assert me.data.columns == ("u", "v")
    me.set("sheet", "R&D")
    assert me.data.columns == ("x",)


def test_a_new_version_of_a_file_may_lack_a_column_that_had_a_role(me):
    me.upload("a.csv", PLAIN.encode())
    me.role(2, "ignore")
    me.upload("a.csv", PLAIN.replace("x,y", "x,z").encode())
    assert me.data.columns == ("x", "z")


def test_an_answer_about_a_line_does_not_skip_another_row_in_a_new_version(me):
    me.upload("a.csv", f"{PLAIN}Total,12,11\n".encode())
    me.answer("Leave it out")
    me.upload("a.csv", f"{PLAIN}Ed,5,5\n".encode())
    assert me.data.labels[-1] == "Ed"


def test_scaling_that_was_not_asked_for_gives_way(me):
    me.paste("city,lat,lon,people\nSuva,-18,178,93000\nApia,-14,-172,37000\nPerth,-32,116,2100000")
    assert me.data.scaling is not None
    me.role(3, "ignore")
    assert (me.space.question, me.data.metric) == (None, "haversine")


def test_a_chosen_method_comes_back_when_it_suits_again(me):
    me.paste(PLAIN)
    me.stepper.method = "centroid"
    me.set("metric", "manhattan")
    assert me.stepper.method == "average"
    me.set("metric", None)
    assert me.stepper.method == "centroid"


def test_edited_points_are_there_on_coming_back_from_another_input(me):
    me.stepper.edit = True
    me.stepper._session.add_point(150, 150)
    me.stepper._draw()
    me.do("way", "Paste")
    me.paste(PLAIN)
    me.do("way", "Built-in")
    me.set("scale", True)
    assert len(me.data) == 7
    me.do("set", "Six products")
    assert len(me.data) == 6


def test_the_suggested_number_follows_the_data_and_a_chosen_one_stays(me):
    me.do("set", "Three blobs")
    me.do("count", "4")
    me.do("set", "Customers")
    assert me.stepper.clusters.nunique() == 4
    me.do("count", "5, as suggested")
    me.do("set", "Three blobs")
    assert me.stepper.clusters.nunique() == me.widget._k == 3


def test_a_long_table_is_clustered_when_its_roles_are_set(me, monkeypatch):
    monkeypatch.setattr(workspace, "MOST_CLUSTERED_AT_ONCE", 3)
    me.paste(PLAIN)
    me.role(2, "only")
    assert len(me.data) == 6 and "4 rows, 1 column" in me.widget._page.html
    me.do("view", "Download")
    assert me.data.columns == ("y",)


def test_categories_can_be_counted_at_a_click(me):
    me.paste("name,x,kind\nAnn,1,a\nBo,2,a\nCy,8,b\nDi,9,b")
    assert "Count the categories too" in me.widget._page.html
    me.do("mix")
    assert (me.data.metric, me.data.columns) == ("gower", ("x", "kind"))
    me.paste(PLAIN)
    assert me.data.metric == "euclidean"


@pytest.mark.parametrize("text", ["2 6 9 45 50", "x\n2,5\n6,5\n9,5\n45,5\n50,5"])
def test_points_on_a_line_come_back_a_row_each(me, text):
    me.paste(text)
    me.do("count", "2")
    again = ds.read(me.download("rows")[1])
    assert again.table.iloc[:, -1].tolist() == [0, 0, 0, 1, 1]
    assert again.table.iloc[:, -2].tolist() == me.data.table.iloc[:, 0].tolist()


@pytest.mark.slow
def test_a_table_too_long_for_the_chosen_method_offers_the_usual_one(me):
    me.do("method", "Divisive")
    me.paste("x\n" + "\n".join(f"{number}.5" for number in range(300_000)))
    me.do("view", "Download")
    assert me.space.view == "Table"
    me.answer("Use Ward")
    me.do("view", "Download")
    assert (len(me.data), me.stepper.method) == (300_000, "ward")


@pytest.mark.parametrize(
    "text",
    [
        ",Ann,Bo,Cy\nAnn,0,2,6\nBob,2,0,5\nCy,6,5,0",
        ",A,B,C\nA,0,2,6\nB,3,0,5\nC,6,5,0",
        "P Q\nQ 2\nR 6 5",
        "from,to,km,miles\na,b,8,5\na,c,16,10\nb,c,24,15",
        "town\tpeople\nUlm\t12.500\nJena\t950\nGera\t8.200",
        "name,x,y\nAnn,1,2\nBo,2,\nCy,3,3\nDi,4,1",
        "name,x,y\nAnn,1,2\nBo,2,1\nCy,3,4\nTotal,5,5",
    ],
)
def test_each_button_gives_what_its_advice_gives_in_code(text):
    with pytest.raises(ds.InputError) as asked:
        ds.read(text.encode())
    assert asked.value.advice
    for way in asked.value.advice:
        me = Visitor()
        me.paste(text)
        me.answer(way.label)
        assert me.space.question is None
        me.set("scale", False)
        expected = ds.read(text.encode(), **way.options)
        assert me.data.labels == expected.labels
        assert me.data.square().tolist() == expected.square().tolist()
        me.widget.close()


def test_a_triangle_without_a_diagonal_takes_two_answers(me):
    me.paste("0\n2 0\n6 5 0\n10 9 4 9\n9 8 5 3 0")
    me.answer("no diagonal")
    me.answer("Smaller is closer")
    assert (me.space.question, me.data.labels) == (None, tuple("ABCDEF"))


def test_labels_from_an_answer_do_not_outlast_their_rows(me):
    text = ",Ann,Bo,Cy\nAnn,0,2,6\nBob,2,0,5\nCy,6,5,0"
    me.paste(text)
    me.answer("Use the rows' labels")
    me.paste(text.replace("Bob", "Bo"))
    assert me.data.labels == ("Ann", "Bo", "Cy")


def test_similarities_under_the_line_of_earlier_distances_are_asked_about(me):
    me.paste("  A B C\nB 2\nC 6 5\nD 10 9 4")
    me.answer("Smaller is closer")
    me.paste("  A B C\nB 0.9\nC 0.1 0.2\nD 0.3 0.4 0.8")
    me.answer("Larger is closer")
    assert me.stepper.tree.step(0).pair == (("A",), ("B",))


def test_another_file_of_the_same_name_inherits_the_method_and_no_answer(me):
    me.upload("data.csv", b"town\tpeople\nUlm\t12.500\nJena\t950\nGera\t8.200")
    me.answer("12500")
    me.do("method", "Complete")
    me.upload("data.csv", b"town\tpeople\nUlm\t7.125\nJena\t6.5\nGera\t8.25")
    assert me.data.table["people"].tolist() == [7.125, 6.5, 8.25]
    assert me.stepper.method == "complete"


def test_the_same_file_again_is_not_asked_about_again(me):
    content = b"town\tpeople\nUlm\t12.500\nJena\t950\nGera\t8.200"
    me.upload("data.csv", content)
    me.answer("12500")
    me.upload("data.csv", content)
    assert (me.space.question, me.data.table["people"].max()) == (None, 12500)


def test_another_workbook_of_the_same_name_need_not_have_the_chosen_sheet(me):
    me.upload("Book1.xlsx", two_sheets())
    me.set("sheet", "Other", is_asked=me.space.question is not None)
    pd.read_csv(io.StringIO(PLAIN)).to_excel(file := io.BytesIO(), index=False)
    me.upload("Book1.xlsx", file.getvalue())
    assert (me.space.question, me.data.columns) == (None, ("x", "y"))


def test_roles_by_position_do_not_pass_to_another_table_with_no_header(me):
    me.paste("1.5,2\n2.5,1\n8.5,9\n9.5,7")
    me.role(1, "ignore")
    me.paste("3.5,2\n2.5,1\n8.5,9\n9.5,7")
    assert len(me.data.columns) == 2


def test_turning_the_cut_on_chooses_no_number_of_clusters(me):
    me.do("set", "Three blobs")
    me.stepper.step = 1
    me.stepper.cut = True
    assert (me.stepper.clusters.nunique(), me.space.k) == (3, None)
    assert pd.read_csv(io.BytesIO(me.download("rows")[1]))["cluster"].nunique() == 3


def as_csv(rows):
    return pd.DataFrame(rows, columns=[*"xyz"]).round(3).to_csv(index=False).encode()


def test_three_groups_along_one_column_are_not_scaled_away(me):
    rows = np.random.default_rng(0).normal(size=(150, 3))
    rows[:, 0] += 20 * (np.arange(150) % 3)
    me.upload("groups.csv", as_csv(rows))
    me.do("view", "Download")
    assert me.data.scaling is None and "3, as suggested" in me.widget._cut_bar.html
    assert "3 clusters" in me.widget._finding.html


@pytest.mark.parametrize("view", VIEWS)
def test_noise_is_doubted_in_every_view(me, view):
    me.upload("noise.csv", as_csv(np.random.default_rng(0).random((150, 3))))
    me.do("view", view)
    assert (me.widget._finding.html + me.widget._page.html).count("may be no real clusters") == 1


def test_odd_cells_are_settled_by_one_button(me):
    me.paste("name,x,y\nAnn,1 p,2\nBo,2,<1\nCy,8,9\nDi,9,7\n")
    me.answer("'1 p' is 1")
    assert me.data.coordinates.tolist() == [[1, 2], [2, 1], [8, 9], [9, 7]]
    assert b"Ann,1 p,2,0" in me.download("rows")[1]


def test_a_long_table_is_made_wide_and_its_columns_take_roles(me):
    rows = [f"{land},{what},{ord(land) * ord(what) % 7}" for land in "PQRS" for what in "abc"]
    me.paste("\n".join(["land,what,value", *rows]))
    me.answer("A row for each 'land'")
    me.role(2, "ignore")
    assert (me.data.labels, me.data.columns) == (tuple("PQRS"), ("a", "c"))
    assert me.download("rows")[1].decode("utf-8-sig").startswith("land,a,b,c,cluster")
    me.set("items", "rows")
    me.answer("A row for each 'what'")
    assert me.data.labels == tuple("abc")


@pytest.mark.parametrize("suffix", ["ods", "dta"])
def test_other_programs_files_come_back_as_a_plain_table(me, suffix, tmp_path):
    table, path = pd.read_csv(io.StringIO(PLAIN)), tmp_path / f"people.{suffix}"
    if suffix == "ods":
        pytest.importorskip("odf")
        with pd.ExcelWriter(path, engine="odf") as book:
            table.to_excel(book, sheet_name="one", index=False)
            table.to_excel(book, sheet_name="two", index=False)
    else:
        table.to_stata(path, write_index=False)
    me.upload(path.name, path.read_bytes())
    if suffix == "ods":
        me.answer("two")
        assert "Sheet" in me.widget._page.html and "Separator" not in me.widget._page.html
    name, content = me.download("rows")
    assert name == "people-clusters.csv"
    assert pd.read_csv(io.BytesIO(content)).drop(columns="cluster").equals(table)


def test_a_download_keeps_the_letters_of_a_file_in_mac_roman(me):
    content = PLAIN.replace("Ann", "José").replace("Bo", "Josè").encode("mac_roman")
    me.upload("people.csv", content)
    me.answer("Mac")
    rows = me.download("rows")[1].splitlines()
    assert [row.rpartition(b",")[0] for row in rows] == content.splitlines()


def test_text_that_was_to_be_measured_can_be_a_category(me):
    me.paste("name,x,home\nAnn,1,flat\nBo,2,flat\nCy,8,farm\nDi,9,farm\n")
    me.role(2, "measure")
    me.answer("Compare it as a category")
    assert (me.space.question, me.data.metric, list(me.data.categories)) == (None, "gower", [1])


def test_a_triangle_run_into_one_line_leaves_the_data(me):
    me.paste("A B C B 2 C 6 5")
    assert "one line" in me.widget._question.html and len(me.data) == 6


def test_an_answer_given_by_hand_is_not_applied_to_the_next_table(me):
    me.paste(PLAIN.replace("2,1", "2,"))
    me.set("missing", "drop", is_asked=True)
    assert len(me.data) == 3
    me.paste(SHOPS.replace("3.1", ""))
    assert "blank" in me.space.question.error.message


def test_the_code_in_a_report_reads_the_uploaded_file(me):
    me.upload("shops.csv", PLAIN.encode())
    assert "ds.read('shops.csv'" in html.unescape(me.download("report")[1].decode())
