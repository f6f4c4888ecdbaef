"""A known table or matrix, written in many forms and with a slip, gives its data or a question.

Each question's advice is followed. Without a slip, one piece of it must lead to the data.
"""

import csv
import gzip
import io
import random

import dendrostep as ds
import numpy as np
import pytest
from openpyxl import Workbook

NAMES = ["Oslo", "São Paulo", "Lee, Ann", 'Al "Jo" Wu', "Zürich", "Rio", "Bern", "Lima", "Kyiv"]


def outcomes(content, depth=3, **options):
    """The data, or all that the advice leads to."""
    try:
        return [ds.read(content, **options)], False
    except ds.InputError as error:
        assert "ds." not in error.message
        ways = [way.added_to(options) for way in error.advice] * (depth > 0)
        assert options not in ways, f"advice that changes nothing: {error}"
        return [data for way in ways for data in outcomes(content, depth - 1, **way)[0]], True


def saved(rows, luck, separator):
    if separator is None:
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(file := io.BytesIO())
        return file.getvalue()
    if separator == " ":
        rows = [[cell for cell in row if cell != ""] for row in rows]
    ending = luck.choice(["\n", "\r\n"])
    quoting = luck.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL])
    writer = csv.writer(
        text := io.StringIO(), delimiter=separator, lineterminator=ending, quoting=quoting
    )
    writer.writerows(rows)
    content = text.getvalue().encode(luck.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
    return gzip.compress(content) if luck.random() < 0.1 else content


def style(luck):
    """A separator, or None for a workbook, and how it writes a number."""
    separator = luck.choice([",", ",", ";", ";", "\t", "\t", " ", " ", "|", None])
    marks = luck.choice([("", "."), ("", "."), (",", "."), ("", ","), (".", ",")])

    def written(value):
        digits = f"{value:,.2f}".rstrip("0").rstrip(".")
        return digits.translate({44: marks[0], 46: marks[1]}) if separator else float(value)

    return separator, written


def a_table(luck):
    n, width = luck.randint(3, 9), luck.randint(1, 4)
    size, unit = luck.choice([(9, 1), (900, 1), (90_000, 1), (900, 0.1), (900_000, 0.01)])
    values = np.round([[luck.randint(0, size) * unit for _ in range(width)] for _ in range(n)], 2)
    values[1] = values[1] % 800 + 150  # a column of nothing but 12.345 has decimals, by custom
    values = values.round(2)
    separator, written = style(luck)
    header = luck.choice([["größe", "b", "last salary", "ID2"], ["2019", "2020", "2021", "2022"]])
    corner, labels = luck.choice(
        [("town", NAMES), ("", NAMES), ("Kunde", range(1001, 1010)), ("id", range(70, 7, -7))]
    )
    if separator == " " and not corner:
        corner = "town"
    rows = [[str(label), *map(written, row)] for label, row in zip(labels, values, strict=False)]
    if is_slipped := luck.random() < 0.3:
        row, place = luck.choice(rows), luck.randint(1, width)
        row[place : place + 1] = luck.choice(
            [[""], [], ["n/a"], [f"{row[place]} b"], ["", row[place]]]
        )
    if labels is NAMES and luck.random() < 0.3:
        rows.append([luck.choice(["Total", "Gesamtergebnis"]), *map(written, values.sum(axis=0))])
    above = luck.choice(
        [[], [], [["Results"], []], [["Source", "Survey"], []], [["# by the till"]]]
    )
    another = [[], ["Costs"], ["town", "rent", "wages"], ["Ulm", "7", "31"], ["Graz", "4", "26"]]
    below = luck.choice([[], [], [[], ["Source: our survey"]], another])
    rows = [*above, [corner, *header[:width]], *rows, *below]
    return saved(rows, luck, separator), values, list(labels[:n]), is_slipped


def a_matrix(luck):
    n, (separator, written) = luck.randint(4, 7), style(luck)
    choices = luck.choice([range(1, 9), range(1, 99), [0.5, 1.25, 2, 7.5, 30]])
    upper = np.triu([[luck.choice(choices) for _ in range(n)] for _ in range(n)], 1)
    values = upper + upper.T
    labels = luck.choice(["ABCDEFG", NAMES, range(1, 8), [101, 205, 307, 44, 590, 612, 73], None])
    labels = labels and [str(label) for label in labels[:n]]
    part, diagonal = luck.choice(["lower", "upper", "both", "pairs"]), luck.choice(["0", "0", "-"])
    rows = [[diagonal if a == b else written(values[a, b]) for b in range(n)] for a in range(n)]
    if part == "pairs" and labels:
        rows = [[labels[a], labels[b], rows[a][b]] for a in range(n) for b in range(a + 1, n)]
        is_slipped = luck.random() < 0.3 and bool(rows.pop(luck.randrange(len(rows))))
        return saved([["from", "to", "km"], *rows], luck, separator), values, labels, is_slipped
    ends = {"lower": lambda a: (0, a + 1), "upper": lambda a: (a, n)}.get(part, lambda a: (0, n))
    rows = [[""] * ends(a)[0] + row[slice(*ends(a))] for a, row in enumerate(rows)]
    if is_slipped := luck.random() < 0.4:
        a = luck.randrange(1, n - 1)
        b = luck.randrange(*ends(a))
        slips = [[], ["5O"]] + [["77"]] * (a == b or part == "both")
        rows[a][b : b + 1] = luck.choice(slips)
    if labels:
        rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
        rows = [[luck.choice(["", "item"]), *labels]] * (luck.random() < 0.7) + rows
    return saved(rows, luck, separator), values, labels or list("ABCDEFG"[:n]), is_slipped


def faults(make, seeds, **options):
    for seed in seeds:
        content, values, labels, is_slipped = make(random.Random(seed))
        found, was_asked = outcomes(content, **options)
        is_right = [
            np.array_equal(getattr(data, "coordinates", getattr(data, "values", None)), values)
            and list(map(str, data.labels)) == list(map(str, labels))
            for data in found
        ]
        if not (any(is_right) or (was_asked and is_slipped)):
            yield seed, "asked in vain" if was_asked else "WRONG", content


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "options"), [(a_table, {}), (a_matrix, {}), (a_matrix, {"kind": "distances"})]
)
def test_the_right_data_or_a_question(make, options):
    assert not list(faults(make, range(80), **options))
