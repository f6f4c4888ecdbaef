"""Questionnaires, and tables as survey tools and statistics programs export them."""

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest

SPEND = [1, 9, 1.5, 9.5, 2, 8]


def read(table, **options):
    text = table if isinstance(table, str) else pd.DataFrame(table).to_csv(index=False)
    return ds.read(text.replace(" / ", "\n").encode(), **options)


def followed(table, match, label):
    with pytest.raises(ds.InputError, match=match) as asked:
        read(table)
    return read(table, **dict(asked.value.advice)[label])


@pytest.mark.parametrize("first", ["3/{}/2024 10:15:00", "Alien {}: the sequel", "#{}"])
@pytest.mark.parametrize("last", [None, 7])
def test_rows_that_start_like_notes_and_have_a_blank_are_items(first, last):
    table = {"when": [first.format(day) for day in range(1, 9)], "a": [*"xyxyxyxy"]}
    table |= {"b": [*"uuvvuuvv"], "c": [*"pqqppqqp"], "remark": [last] * 4 + [None] * 4}
    assert len(read(table, metric="gower")) == 8


def test_a_note_under_a_table_of_words_is_passed_over():
    data = read("who,a,b / Ann,x,u / Bo,y,u / Cy,x,v / Di,y,v / Source: our survey")
    assert data.labels == ("Ann", "Bo", "Cy", "Di")


def test_answers_on_a_familiar_scale_count_by_their_order():
    answers = ["Strongly agree", "Disagree", "Agree", "Neutral", "Strongly disagree"]
    tree = ds.cluster(pd.DataFrame({"q": answers * 2}), "single")
    assert tree.data.block([0], np.arange(5)).tolist() == [[0, 0.75, 0.25, 0.5, 1]]
    assert "by their order in 'q'" in repr(tree.data)
    assert tree.assign({"q": ["Agree"]}, 5).tolist() == [2]
    unordered = ds.points(pd.DataFrame({"q": ["Agree", "Disagree", "Don't know"] * 2}))
    assert unordered.block([0], np.arange(3)).tolist() == [[0, 1, 1]]


def test_further_lines_of_a_header_are_asked_about():
    export = "id,Q1,Q2 / Response,How old?,How tall? / {_id},{QID1},{QID2}"
    export += " / r1,20,170 / r2,35,181 / r3,50,165"
    data = followed(export, "Line 2 .* may belong to the header", "Pass over lines 2 and 3")
    assert (data.labels, data.columns) == (("r1", "r2", "r3"), ("Q1", "Q2"))
    stacked = ",Q1,Q1 / shop,sales,cost / a,1,2 / b,5,3 / c,9,9"
    assert followed(stacked, "Line 2", "Line 2 has the column names").columns == ("sales", "cost")


def test_years_head_a_table_though_one_row_could_be_years():
    data = read("shop,2021,2022,2023 / a,2000,2010,2020 / b,1500,1800,1900 / c,900,950,990")
    assert (data.labels, data.columns) == (("a", "b", "c"), ("2021", "2022", "2023"))


def test_a_count_of_noes_is_no_id():
    votes = {
        "town": [*"abcdef"],
        "votes_yes": [5, 1, 7, 2, 9, 9],
        "votes_no": [3, 80, 41, 7, 9, 22],
    }
    data = followed(votes, "an ID or a measurement", "Measure it")
    assert data.columns == ("votes_yes", "votes_no")
    del votes["votes_yes"]
    assert followed(votes, "an ID or a measurement", "Measure it").columns == ("votes_no",)


@pytest.mark.parametrize("header", ["hclust4", "cluster_k3", "ward5", "kmeans", "labels"])
def test_an_earlier_run_is_set_aside_under_its_usual_names(header):
    assert read({"spend": SPEND, header: [1, 2] * 3}).columns == ("spend",)


def test_ids_with_gaps_or_repeats_or_a_short_name_are_not_measured_unasked():
    assert read({"学号": range(1001, 1007), "spend": SPEND}).columns == ("spend",)
    gapped = {"Kunde": [10452, 10877, 11203, 12950, 13001, 15872], "spend": SPEND}
    panel = {"individu": np.arange(1, 31).repeat(2), "spend": SPEND * 10}
    for table in (gapped, panel):
        assert followed(table, "an ID or a measurement", "It is an ID").columns == ("spend",)


def test_codes_with_some_letters_are_no_faulty_numbers():
    table = {"spend": SPEND, "admin1code": ["23", "06", "ENG", "30", "NY", "22"]}
    assert read(table).columns == ("spend",)


def test_text_that_is_to_be_measured_is_not_called_empty():
    with pytest.raises(ds.InputError, match="'f', which is text"):
        read({"spend": SPEND, "sex": [*"fmfmfm"]}, roles={"sex": "measure"})


def test_a_row_with_no_values_does_not_rule_out_comparing_the_rest():
    table = "land,a,b,c / A,1,2, / B,,, / C,,5,6 / D,7,8,9 / E,2,2,2"
    data = followed(table, "is blank", "Compare rows on what both have")
    assert (data.labels, data.dropped) == (("A", "C", "D", "E"), ("B",))


def test_a_small_triangle_with_dashes_is_asked_about_as_a_matrix():
    data = followed("1 - / 2 2 - / 3 5 1 -", "looks like a matrix", "Smaller is closer")
    assert ds.cluster(data, "single").heights.tolist() == [1, 2]


def test_scaling_is_advised_where_two_large_columns_silence_the_rest():
    values = np.random.default_rng(0).normal(size=(200, 5))
    assert ds.points(values * [50, 35, 1, 1, 1]).summary.dominant == 0
    assert ds.points(values * [3, 1, 1, 1, 1]).summary.dominant is None


@pytest.mark.parametrize("numbers", [{}, {"spend": SPEND}])
def test_gowers_distance_does_not_cluster_an_earlier_run_again(numbers):
    table = {**numbers, "colour": [*"rrggbb"], "cluster": [0, 1] * 3}
    assert read(table, metric="gower").columns == (*numbers, "colour")
    assert "cluster" in read(table, metric="gower", roles={"cluster": "category"}).columns


def test_a_count_among_yes_and_no_is_named_by_its_column():
    zoo = {"hair": [1, 0, 1], "eggs": [0, 1, 1], "legs": [4, 2, 0]}
    with pytest.raises(ds.InputError, match="0s and 1s in 'legs'") as asked:
        read(zoo, metric="jaccard")
    assert read(zoo, metric="jaccard", **asked.value.advice[0].options).columns == ("hair", "eggs")


@pytest.mark.parametrize("header", ["Dose,0.1,1,10", "Sample,400,410,425", "gene,1,2,3"])
def test_a_row_of_rising_numbers_at_the_top_is_asked_about(header):
    data = followed(f"{header} / a,11,5,9 / b,2,2,7 / c,9,1,1", "names or data", "They are names")
    assert data.labels == ("a", "b", "c")


def test_ticks_among_blanks_are_yes_and_no():
    data = read("who,tea,milk,jam / a,x,,X / b,,✓, / c,x,✓, / d,,,x")
    assert data.coordinates.tolist() == [[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 1]]


def test_letter_case_makes_no_new_category_except_in_short_codes():
    table = {"colour": ["Red", "red ", "RED", "Blue"] * 2, "type": ["AA", "Aa", "aa", "AA"] * 2}
    levels = [each.levels for each in read(table).categories.values()]
    assert levels == [("Red", "Blue"), ("AA", "Aa", "aa")]


def test_latitude_and_longitude_under_each_others_headers_are_asked_about():
    with pytest.raises(ds.InputError, match="changed places"):
        read("city,lat,lon / Suva,178.4,-18.1 / Apia,-171.8,-13.8 / Perth,115.9,-31.9")


@pytest.mark.parametrize("types", ["d\td\td", "discrete\tdiscrete\tstring", "a b\tx y\tno yes"])
def test_oranges_types_and_roles_are_asked_about(types):
    rows = "a\tx\tno / b\tx\tyes / a\ty\tno / b\ty\tno"
    table = f"status\tage\tlived / {types} / \t\tclass / {rows}"
    data = followed(table, "may belong to the header", "Pass over lines 2 and 3")
    assert (data.layout.lines.tolist(), list(data.layout.passed_over)) == ([4, 5, 6, 7], [2, 3])


def test_types_over_numbers_are_asked_about_but_letters_that_come_again_are_answers():
    table = "name\tx\ty / s\tc\tc / meta\t\t / Ann\t1\t2 / Bo\t3\t5"
    assert len(followed(table, "may belong to the header", "Pass over lines 2 and 3")) == 2
    assert len(read("cap,stem / c,s / d,t / s,s / c,t / d,s")) == 5


@pytest.mark.parametrize(
    "place",
    ["chr1\t{0}100\t{0}950\t+", "chr1;chr1\t{0}1;{0}5\t{0}3;{0}9\t+;+", "7\t{0}10\t{0}95\t-"],
)
def test_a_genes_place_is_no_count(place):
    rows = [f"G{i}\t{place.format(i)}\t{800 + i * i}\t{i % 3}\t{9 - i}" for i in range(1, 7)]
    header = "Geneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\tb.bam"
    data = read(" / ".join(['# Program:featureCounts v2.0.1; Command:"-a" "g.gtf"', header, *rows]))
    assert (data.columns, data.labels[0]) == (("a.bam", "b.bam"), "G1")
    assert read({"start": [3, 9, 4], "end": [5, 12, 9], "length": [2, 3, 5]}).set_aside == {}


@pytest.mark.parametrize("codes", [[0, 1, 0, 1, 0, 2], [1, 1, 2, 2, 3, 3]])
def test_codes_at_the_end_of_a_file_with_no_header_are_asked_about(codes):
    table = " / ".join(f"{spend},{code}" for spend, code in zip(SPEND, codes, strict=True))
    assert followed(table, "a category or a measurement", "It is a category").columns == (0,)
    assert followed(table, "a category or a measurement", "Measure it").columns == (0, 1)
    assert read("1,0 / 0,1 / 1,1 / 0,0 / 1,0 / 0,0").columns == (0, 1)


def test_columns_lined_up_by_a_mix_of_tabs_and_spaces():
    text = 'mpg\tpower weight\tname\n18.5   130   3504\t"red van"\n15.5   165   3693\t"old bus"\n'
    data = ds.read(text.encode())
    assert data.columns == ("mpg", "power", "weight") and data.labels == ("red van", "old bus")


def test_a_first_column_called_i_that_counts_the_rows_labels_them():
    assert read("i,w,t / 1,4.5,7.5 / 2,3.7,6.7 / 3,2.9,5.9").columns == ("w", "t")


def test_row_names_with_no_header_are_not_listed_as_set_aside():
    assert "aside" not in read('"",w,t / Ann,4.5,7.5 / Bo,3.7,6.7').summary.text().lower()
