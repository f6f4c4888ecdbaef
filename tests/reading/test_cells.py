"""The ways from text to cells and numbers agree with Python's `csv` and `float`."""

import csv
import io

import numpy as np
import pytest
from dendrostep import InputError
from dendrostep.reading.cells.files import from_file
from dendrostep.reading.cells.numerals import numeral, plain_numbers
from dendrostep.reading.cells.text import from_text
from hypothesis import given
from hypothesis import strategies as st


def test_numbers_are_read_to_the_last_bit():
    luck = np.random.default_rng(0)
    values = (luck.normal(size=20_000) * 10.0 ** luck.integers(-8, 19, 20_000)).tolist()
    texts = [form.format(value) for form in ("{!r}", "{:.18e}", "{:.3f}") for value in values]
    texts = texts + ["9007199254740993", "-0", ".5"]
    assert plain_numbers(texts).tolist() == list(map(float, texts))


@given(st.lists(st.text("0123456789000.,-e+ x", max_size=9), min_size=1, max_size=8))
def test_a_plain_number_has_the_value_that_any_number_would(texts):
    for mark in ".,":
        for text, value in zip(texts, plain_numbers(texts, mark), strict=True):
            assert np.isnan(value) or value == numeral(text).readings[mark]


@given(
    st.lists(st.lists(st.text('aé1,;" ', max_size=5), min_size=3, max_size=3), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_csv_writes_is_read_back(rows, separator, quoting):
    rows = [["x", "two\nlines", "z"], *(["x", *row[1:]] for row in rows)]
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
    lines, found = zip(*from_text(text.getvalue(), separator).rows(), strict=True)
    assert list(found) == [[cell.strip() for cell in row] for row in rows]
    assert list(lines) == [1, *range(3, len(rows) + 2)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("remark", ["# shut", "% shut", ""])
@pytest.mark.parametrize("n", [8, 30_000])
def test_each_row_keeps_its_cells_and_its_line_at_any_length(n, remark, ending):
    rows = [[f"Zoe\u0308's shop, number {i}", f" {i}.5 ", "São Paulo"] for i in range(n)]
    rows[0], rows[3], rows[-1] = [remark], [], ["Source: the tills"]
    rows[-3], rows[-4] = [remark], ["a", "b", "c", "d"]
    text = io.StringIO()
    csv.writer(text, lineterminator=ending).writerows(row if any(row) else [] for row in rows)
    source = from_file(text.getvalue().encode("utf-8-sig"), {})
    assert dict(source.rows()) == {
        line: [cell.strip().replace("e\u0308", "ë") for cell in row] + [""] * (4 - len(row))
        for line, row in enumerate(rows, 1)
        if row and row != [remark]
    }
    assert source.comments == (dict.fromkeys([1, n - 2], remark) if remark else {})


def test_a_byte_order_mark_does_not_hide_that_the_encoding_was_guessed():
    content = "name,x\nBo,1\n".encode("utf-8-sig") + "Müller,2\n".encode("cp1252")
    source = from_file(content, {})
    assert source.cells[2].tolist() == ["Müller", "2"]
    assert not source.encoding.startswith("utf") and source.encoding in source.notes[0]


def test_a_stray_quotation_mark_does_not_swallow_a_long_file():
    cells = from_text('n\tx\n"Weird Al\t1\n' + f"{'a' * 2000}\t2\n" * 1200).cells
    assert (len(cells), cells[1].tolist()) == (1202, ['"Weird Al', "1"])
    with pytest.raises(InputError, match="too long"):
        from_text(f"n,x\n{'a' * 200_000},1\n")
