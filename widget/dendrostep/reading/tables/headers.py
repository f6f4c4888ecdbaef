"""Find a table's header among the title, group and units rows at the top of a file."""

import re
from itertools import takewhile
from typing import Any

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.errors import InputError
from dendrostep.reading.cells.grid import Cells
from dendrostep.reading.cells.numerals import UNIT, is_blank
from dendrostep.reading.tables.kinds import header_words, suggested_by
from dendrostep.wording import listing, sentence_list

TOP_ROWS = 60
YEARS = np.arange(1800, 2101)
DETAIL = re.compile(r"# ?[^\W\d].*|.*:")
UNITS_CELL = re.compile(
    rf"(in )?(k|1000s? )?({UNIT})([/ ]\w+)?|[(\[].*[)\]]|units?|count|n"
    r"|(centi|milli|kilo)?(met(er|re)|gram|lit(er|re))s?|inches|feet|miles|pounds|seconds|minutes"
    r"|degrees|dollars|euros|k?\$|\$k|per ?cent|points|score|\d+ ?[-–] ?\d+"
)


class Top:
    """A file's first rows, seen through the columns in which numbers outweigh words."""

    def __init__(self, cells: Cells) -> None:
        self.cells = top = cells[: 4 * TOP_ROWS]
        self.rows = range(min(TOP_ROWS, len(top)))
        self.width = int(np.quantile(top.filled.sum(axis=1), 0.75, method="lower"))
        self.filled = top.filled.sum(axis=1) + ~top.filled[:, 0]
        is_data = top.numbers.any(axis=1) & (2 * top.filled.sum(axis=1) > self.width)
        numbers, words = top.numbers[is_data].sum(axis=0), top.words[is_data].sum(axis=0)
        self.numeric = np.flatnonzero((numbers > 0) & (numbers >= words))
        self.numbers = top.numbers[:, self.numeric].sum(axis=1)
        self.words = top.words[:, self.numeric].sum(axis=1)
        self.firsts = top.at(slice(None), 0)
        # A comment, or a line like "Year:, 2024". "#OTU" can also start a header.
        self.is_detail = [bool(DETAIL.fullmatch(str(first))) for first in self.firsts]
        if self.is_detail[0] and self.words[0] == len(self.numeric) > 0 and self.numbers[1:2].any():
            self.is_detail[0] = False

    def header(self, line: Any) -> tuple[int | None, int]:
        """The header's row, if any, and the first row of data. `line` is the user's word."""
        start = self._after_preamble()
        first = next((row for row in self.rows[start:] if not self._is_title(row)), 0)
        if line is False:
            return None, first
        if line is None:
            header = self._worded_header(start) if len(self.numeric) else self._above_words()
            header = first if header is None and self._is_numbered_header(first) else header
        elif line in self.cells.lines:
            header = int(np.searchsorted(self.cells.lines, line))
        else:
            raise InputError(
                f"The header cannot be line {line}, which is empty or far from the top."
            )
        if header is None:
            return None, first
        below = range(header + 1, min(len(self.cells), header + 3))
        return header, next((row for row in below if not self._is_units(row)), below.stop)

    def check_first_rows(self, rows: list[int]) -> None:
        """Ask if the first of these has words over the numbers, as a header's second line has."""
        if not rows or not self.words[rows[0]] > max(1, len(self.numeric) / 2):
            return
        extra = list(takewhile(lambda row: not self.numbers[row], rows))
        if 0 < len(extra) < len(rows):
            lines = self.cells.lines[extra].tolist()
            those = f"line{'s' * (len(lines) > 1)} {sentence_list(list(map(str, lines)))}"
            raise InputError(
                f"Line {lines[0]} ({listing(self.cells.at(extra[0]), 4)}) has words where other "
                "rows have numbers, so it may belong to the header.",
                [
                    (f"Pass over {those}", {"lines": dict.fromkeys(lines, "skip")}),
                    (f"Line {lines[0]} has the column names", {"header": lines[0]}),
                    ("It is an item", {"lines": {lines[0]: "item"}}),
                ],
            )

    def _is_title(self, row: int) -> bool:
        is_short = self.cells.filled[row].sum() == 1 or self.cells.lengths[row] < self.width
        return self.is_detail[row] or (is_short and self.width > 1 and not self.numbers[row])

    def _after_preamble(self) -> int:
        """Where the table starts, if a blank line and then a header end some lines of details."""
        follows_blank = np.diff(self.cells.lines[: TOP_ROWS + 1], prepend=1) > 1
        start, is_heading = 0, False
        for row in () if follows_blank[1:].all() else self.rows:
            # Numbers under a heading start the table, unless they are like "Year, 2024".
            has_year = self.numbers[row] == 1 and np.isin(self.cells.values[row], YEARS).any()
            is_detail = self.is_detail[row] or (has_year and not self.numbers[:row].any())
            is_years = follows_blank[row] and self._is_years(row)
            if self.numbers[row] and is_heading and not (is_detail or is_years):
                break
            is_worded = self.words[row] == len(self.numeric) and not self.cells.numbers[row].any()
            is_full = self.filled[row] >= self.width and not self.is_detail[row]
            is_start = is_full and (is_worded or is_years)
            if is_start and follows_blank[row] and not self._is_units(row, strictly=True):
                start = row
            is_heading = bool(is_start or (is_heading and has_year))
        return start

    def _worded_header(self, start: int) -> int | None:
        """Of the rows above the data, the one with the most words where others have numbers."""
        scores: dict[int, tuple[int, int]] = {}
        for row in self.rows[start:]:
            has_numbers, filled = self.numbers[row] > 0, self.filled[row]
            if self.is_detail[row] or (2 * filled <= self.width and not (has_numbers and scores)):
                continue
            is_below = scores and (has_numbers or self._is_units(row, strictly=True))
            if self.words[row] and not is_below:
                scores[row] = (self.words[row], filled)
            if has_numbers and (scores or filled >= self.width):
                if scores and filled > self.filled[:row].max(initial=0) + 1 and self._is_years(row):
                    return row
                break
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or self.words[best] > self.numbers[best] or self._is_years(best):
            return best
        if any(map(_names_items, self.cells.at(best))):
            return best
        raise self._unclear(best)

    def _above_words(self) -> int | None:
        """With no numbers to go by, the fullest row, unless its words come again below it."""
        row = int(self.filled[:TOP_ROWS].argmax())
        again = self.cells.at(slice(row + 1, None)) == self.cells.at(row)
        return None if again[~again.all(axis=1)].any(axis=0).mean() > 0.5 else row

    def _is_years(self, row: int) -> bool:
        """Whether a row has years in order, above rows that mostly have none."""
        columns = self.numeric[self.cells.numbers[row, self.numeric]]
        values = self.cells.values[row : row + 12, columns]
        if not values.size or not np.isin(values[0], YEARS).all():
            return False
        is_dated: Any = (np.isin(values, YEARS) | np.isnan(values)).all(axis=1)
        steps = np.diff(values, axis=1)
        is_dated &= ~((steps <= 0).any(axis=1) & (steps >= 0).any(axis=1))
        below = is_dated[1:][~np.isnan(values[1:]).all(axis=1)]
        return bool(is_dated[0] and 2 * below.sum() < max(len(below), 1))

    def _is_numbered_header(self, row: int) -> bool:
        """Whether a row with no words over the numbers is a header, as in `country,2019,2020`."""
        first, below = self.firsts[row], self.firsts[row + 1 : row + TOP_ROWS]
        if len(below) == 0 or len(self.numeric) == 0:
            return False
        if _names_items(first) and not any(map(_names_items, below)):
            return True
        has_words = self.cells.words[row, 1:].all()
        if first == "" and (has_words or all(below != "")):  # the corner above the row names
            if 0 not in self.numeric or has_words or _is_series(self.cells.values[row + 1 :, 0]):
                return True
            if len(set(below)) == len(below) and not (self.cells.values[row + 1 :, 0] % 1).any():
                raise self._unclear(row)
        values, others = np.split(self.cells.values[row : row + TOP_ROWS, self.numeric], [1])
        values, stands_out = values[0], np.mean(others % 1 > 0) > 0.5
        if self._is_years(row):
            is_clear = row > 1 and not self.numbers[:row].any()
            if len(values) > 1 or stands_out or is_clear or self.filled[row] > self.filled[0]:
                return True
            raise self._unclear(row)
        is_like_next = len(values) > 2 and _is_series(others[0])
        if _is_series(values) and not (values % 1).any() and not is_like_next:
            if len(values) >= 3 and stands_out:
                return True
            if len(values) >= 4 or (stands_out and values.tolist() == [0, 1]):
                raise self._unclear(row)
        # Doses, times and wavelengths rise from left to right, which rows of data seldom do.
        rises: Any = (np.diff(np.vstack([values, others])) > 0).all(axis=1)
        if self.cells.words[row, 0] and len(values) >= 3 and rises[0] and rises[1:].mean() < 0.5:
            raise self._unclear(row)
        return False

    def _is_units(self, row: int, strictly: bool = False) -> bool:
        """Whether a row gives units: it has no numbers, and either known units or no label."""
        if self.numbers[row] or not self.cells.filled[row, self.numeric].any():
            return False
        cells = self.cells.at(row)
        words = [cell for cell in cells[self.numeric] if not is_blank(cell)]
        if words and sum(map(_is_unit, words)) >= (len(words) if strictly else len(words) / 2):
            return True
        others = np.delete(cells, self.numeric)
        has_no_label = all(is_blank(cell) or _is_unit(cell) for cell in others)
        is_dashes = set(cells[self.numeric]) <= {"", "-", "–", "—"}
        has_gap = len(others) > 0 or cells[0] == ""
        return not strictly and has_no_label and (is_dashes or (bool(words) and has_gap))

    def _unclear(self, row: int) -> InputError:
        line = int(self.cells.lines[row])
        worded = self.cells.lines[:row][self.words[:row] > 0].tolist()
        above = worded[-1] if worded else False
        return InputError(
            f"Line {line} ({listing(self.cells.at(row))}) could be column names or data.",
            [("They are names", {"header": line}), ("They are data", {"header": above})],
        )


def _names_items(header: Any) -> bool:
    return header_words(header) != "" and suggested_by(header) in ("rows", "id", "name")


def _is_unit(cell: Any) -> bool:
    return bool(UNITS_CELL.fullmatch(str(cell)) or UNITS_CELL.fullmatch(str(cell).lower()))


def _is_series(values: Floats) -> bool:
    """Whether numbers rise in equal steps, like 400, 410, 420."""
    steps = np.diff(values)
    return len(steps) > 0 and steps[0] > 0 and np.allclose(steps, steps[0])
