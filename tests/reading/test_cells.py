"""The quick ways from text to cells and numbers agree with Python's `csv` and `float`."""

import csv
import io

import numpy as np
import pytest
from dendrostep import InputError
from dendrostep.reading.cells import Cells, from_text, scanned
from dendrostep.reading.cells.numerals import CODE, EMPTY, EXACT, OTHER, numeral
from hypothesis import given
from hypothesis import strategies as st


def scan(texts):
    return [part[0].tolist() for part in scanned(Cells.of(np.array([texts], object)))]


def test_numbers_are_read_to_the_last_bit():
    luck = np.random.default_rng(0)
    values = (luck.normal(size=20_000) * 10.0 ** luck.integers(-8, 19, 20_000)).tolist()
    texts = [form.format(value) for form in ("{!r}", "{:.18e}", "{:.3f}") for value in values]
    texts = texts + ["9007199254740993", "-0", ".5"]
    assert scan(texts)[1] == list(map(float, texts))


@given(st.lists(st.text("0123456789000.,-e+ x", max_size=9), min_size=1, max_size=8))
def test_a_plain_number_has_the_form_that_any_number_would(texts):
    for text, form, value in zip(texts, *scan(texts), strict=True):
        if form not in (EMPTY, OTHER):
            assert (value, EXACT if form == CODE else form) == numeral(text)[:2]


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


def test_a_stray_quotation_mark_does_not_swallow_a_long_file():
    cells = from_text('n\tx\n"Weird Al\t1\n' + f"{'a' * 2000}\t2\n" * 1200).cells
    assert (len(cells), cells.at(1).tolist()) == (1202, ['"Weird Al', "1"])
    with pytest.raises(InputError, match="too long"):
        from_text(f"n,x\n{'a' * 200_000},1\n")
