"""Find a table's header among the titles and units at its top."""

import re
from typing import Any

import numpy as np

from dendrostep.errors import InputError
from dendrostep.reading.cells.numerals import UNIT, is_blank, is_gap, is_number, plain_numbers
from dendrostep.reading.layout import Source
from dendrostep.reading.tables.kinds import names_items
from dendrostep.wording import listing, sentence_list

TOP_ROWS, FIRST_COLUMNS = 100, 60
GAP, WORD, NUMBER, WITH_UNIT = range(4)
SETTING = re.compile(r"[#!@^] ?[^\W\d].*|.*:")
UNITS_CELL = re.compile(rf"(?i)(in )?k?({UNIT})([/ ]\w+)?|[(\[<].*[)\]>]|units?|count|n|\d+-\d+")


def _form(cell: Any) -> int:
    if is_number(cell):
        return WITH_UNIT if str(cell)[-1].isalpha() else NUMBER
    return GAP if is_gap(cell) else WORD


class Top:
    """The first rows of a table, seen through the columns in which numbers outweigh words."""

    def __init__(self, source: Source) -> None:
        top = source.part(slice(TOP_ROWS), slice(FIRST_COLUMNS))
        self.cells, self.lines, self.lengths = top.cells, top.lines, top.lengths
        counts = top.filled.sum(axis=1)
        self.width = np.sort(counts)[3 * (len(counts) - 1) // 4]
        self.filled = counts + (~top.filled[:, 0] & (counts > 0))  # a header's corner may be empty
        self.is_setting = np.array([bool(SETTING.fullmatch(str(c))) for c in top.cells[:, 0]])
        self.is_setting &= not self.is_setting[len(counts) // 2 :].all()

        self.forms = forms = np.vectorize(_form, [int])(top.cells)
        data = forms[(forms >= NUMBER).any(axis=1) & (2 * counts > self.width) & ~self.is_setting]
        words, bare, with_unit = ((data == form).sum(axis=0) for form in (WORD, NUMBER, WITH_UNIT))
        self.numeric = np.flatnonzero(bare + with_unit >= np.maximum(words, 1))
        forms[(forms == WITH_UNIT) & (bare > with_unit)] = WORD  # as 6h is, over bare numbers
        self.numbers = (forms[:, self.numeric] >= NUMBER).sum(axis=1) * ~self.is_setting
        self.words = (forms[:, self.numeric] == WORD).sum(axis=1)
        is_wide = (self.filled >= self.width) & (self.lengths >= np.median(self.lengths))
        self.after_titles = int(((self.numbers > 0) | (is_wide & ~self.is_setting)).argmax())

    def header_and_start(self, line: Any) -> tuple[int | None, int]:
        """The header's row, if any, and the first below its units. `line` is the user's word."""
        told = int(np.searchsorted(self.lines, line)) if line else None
        header, is_sure = self._header() if line is None else (told, True)
        if header is None:
            return None, self.after_titles
        if not is_sure:
            above = max(self.lines[:header][self.words[:header] > 0].tolist(), default=False)
            line, cells = int(self.lines[header]), listing(self.cells[header])
            ways = [("They are names", {"header": line}), ("They are data", {"header": above})]
            raise InputError(f"Line {line} ({cells}) could be column names or data.", ways)
        start = header + 1
        while start < min(len(self.lines) - 1, header + 3) and self._is_units(start):
            start += 1
        return header, start

    def own_header(self) -> int | None:
        """For lines that may be a table of their own: a sure header over two rows of numbers."""
        row, is_sure = self._header()
        is_table = row is not None and is_sure and np.count_nonzero(self.numbers[row + 1 :]) > 1
        return row if is_table and not (row == 0 and self._is_units(0, strictly=True)) else None

    def _header(self) -> tuple[int | None, bool]:
        """The row with most words over the numbers, down to the first of data; and if sure."""
        if not len(self.numeric):  # the fullest row, unless its words come again below it
            row = int((self.filled * ~self.is_setting).argmax())
            again = self.cells[row + 1 :] == self.cells[row]
            return None if again[~again.all(axis=1)].any(axis=0).mean() > 0.5 else row, True
        data = int(np.append((self.numbers > 0) & (self.filled >= self.width), True).argmax())
        rows = np.flatnonzero(((self.words > 0) & (2 * self.filled > self.width))[: data + 1])
        above = rows[(rows < data) & ~self.is_setting[rows]]
        rows = above if len(above) else rows[rows >= data - 1][:1]  # such as "#OTU ID"
        if not len(rows):
            is_sure = self._numbers_are_names(self.after_titles)
            return None if is_sure is None else self.after_titles, is_sure is not False
        fits = self.lengths <= np.median(self.lengths)
        best = max(rows.tolist(), key=lambda r: (self.words[r], fits[r], self.filled[r]))
        if self.filled[data : data + 1].sum() > self.filled[best] + 1 and self._are_years(data):
            return data, True
        is_worded = self.words[best] > self.numbers[best] or self._are_years(best)
        return best, bool(is_worded) or any(map(names_items, self.cells[best]))

    def _values(self, row: int) -> Any:
        """The numbers of a row and of those below it, in the columns where it has one."""
        cells = self.cells[row:, self.numeric[self.forms[row, self.numeric] == NUMBER]]
        return np.fmax(*(plain_numbers(cells.ravel(), mark) for mark in ".,")).reshape(cells.shape)

    def _are_years(self, row: int) -> bool:
        """Whether a row has years in order, above rows that mostly have none."""
        values = self._values(row)
        is_year, steps = np.isin(values, range(1800, 2101)), np.diff(values)
        is_dated = (is_year | np.isnan(values)).all(axis=1) & is_year.any(axis=1)
        is_dated &= ~((steps <= 0).any(axis=1) & (steps >= 0).any(axis=1))
        below = is_dated[1:][~np.isnan(values[1:]).all(axis=1)]
        return bool(is_dated[0] and 2 * below.sum() < max(len(below), 1))

    def _numbers_are_names(self, row: int) -> bool | None:
        """For a row with no words over the numbers: True if it is a header, False if it may be."""
        (corner, *below), values = self.cells[row:, 0], self._values(row)
        if below and names_items(corner) and not any(map(names_items, below)):
            return True
        if corner == "" and below and "" not in below:  # above the rows' names, or their numbers
            steps = np.diff(plain_numbers(below))
            if 0 not in self.numeric or not values.size or np.allclose(steps, steps[:1]):
                return True
            if ((steps != 0) & (steps % 1 == 0)).all():
                return False
        if self._are_years(row):
            return bool(values.shape[1] > 1 or (self.lines[row] > 1 and len(values) > 2))
        return False if _is_scale(values, self.forms[row, 0] == WORD) else None

    def _is_units(self, row: int, strictly: bool = False) -> bool:
        """Whether a row has no numbers, and either known units or no label."""
        above, others = self.cells[row, self.numeric], np.delete(self.cells[row], self.numeric)
        units = [bool(UNITS_CELL.fullmatch(str(cell))) for cell in above if not is_blank(cell)]
        is_unlabelled = len(others) > 0 and all(map(is_blank, others)) and any(above)
        is_known = bool(units) and sum(units) >= len(units) * (1 if strictly else 0.5)
        return not self.numbers[row] and (is_known or (is_unlabelled and not strictly))

    def check_first_rows(self, rows: Any) -> None:
        """Ask if the first of these rows is unlike all below it, as a header's second line is."""
        is_other = self.numbers == 0
        is_odd = is_other & (self.words > max(self.width > 1, len(self.numeric) / 2))
        cells, below = self.cells[rows[0]], self.cells[rows[2:]].T
        if [str(cell).strip("()") for cell in cells] == [str(n + 1) for n in range(len(cells))]:
            is_odd[rows[0]] = is_other[rows[0]] = "(" in str(cells[0]) or 0 not in self.numeric
        elif not len(self.numeric):  # none of its cells comes again, in columns of categories
            repeat = [p for p, column in enumerate(below) if 0 < 2 * len({*column}) <= len(column)]
            is_new = [[row[p] not in below[p] for p in repeat] for row in self.cells]
            is_odd = is_other = np.all(is_new, axis=1) & (len(repeat) > 1)
        if is_odd[rows[0]] and not is_other[rows[:4]].all():
            lines = self.lines[rows[: is_other[rows].argmin()]].tolist()
            those = f"line{'s' * (len(lines) > 1)} {sentence_list(list(map(str, lines)))}"
            ways: Any = [(f"Pass over {those}", {"lines": dict.fromkeys(lines, "skip")})]
            ways += [(f"Line {lines[0]} has the column names", {"header": lines[0]})]
            raise InputError(
                f"Line {lines[0]} ({listing(cells, 4)}) may belong to the header.",
                [*ways, ("It is an item", {"lines": {lines[0]: "item"}})],
            )


def _is_scale(values: Any, has_name: bool) -> bool:
    """Whether the first row could be doses or wavelengths, which rise as rows of data seldom do."""
    if len(values) < 2:
        return False
    own, steps = values[0], np.diff(values)
    rises, is_even = (steps > 0).all(axis=1), np.isclose(steps, steps[:, :1]).all(axis=1)
    stands_out = not (own % 1).any() and 2 * (values[1:] % 1 > 0).sum() > values[1:].size
    if len(own) < 3:
        return stands_out and own.tolist() == [0, 1]
    is_counted = rises[0] and is_even[0] > is_even[1] and (stands_out or len(own) > 3)
    return bool(is_counted or (has_name and rises[0] > 2 * rises[1:].mean()))
