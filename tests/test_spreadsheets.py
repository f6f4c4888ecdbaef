"""In a CSV file, only what could run as a formula gets an apostrophe."""

import csv

import pytest
from dendrostep.spreadsheets import delimited_file

PLAIN = ["-80,50 EUR", "-3 °C", "+12 km/h", "-€80", "-1.5e-3", "+44 20 7946-0000", "-", "--", "-5%"]
FORMULAS = ["=1+1", "@A1", "-A1", "-$A$1", "-1-A1", "-1/A1", "+SUM(A1)", "-2+3", " =A1", "-1 a|b!c"]


@pytest.mark.parametrize("cell", PLAIN + FORMULAS)
def test_a_cell_is_changed_only_if_it_could_run(cell):
    ((written,),) = csv.reader([delimited_file([[cell]], encoding="utf-8").decode()])
    assert written == (cell if cell in PLAIN else f"'{cell}")
