"""Find a table's header among the title, group and units rows at the top of a file."""

import re
from itertools import takewhile
from typing import Any

import numpy as np

from dendrostep.errors import InputError
from dendrostep.reading.cells import UNIT, Cells, is_blank, scanned
from dendrostep.reading.columns.names import header_words, suggested_by
from dendrostep.wording import listing, sentence_list

TOP_ROWS, FIRST_COLUMNS = 60, 60
DETAIL = re.compile(r"# ?[^\W\d].*|.*:")
UNITS_CELL = re.compile(
    rf"(in )?(k|1000s? )?({UNIT})([/ ]\w+)?|[(\[].*[)\]]|units?|count|n"
    r"|(centi|milli|kilo)?(met(er|re)|gram|lit(er|re))s?|inches|feet|miles|pounds|seconds|minutes"
    r"|degrees|dollars|euros|k?\$|\$k|per ?cent|points|score|\d+ ?[-–] ?\d+"
)
# Under the names, Orange writes the columns' types and then their roles. R prints <chr>.
TYPES_CELL = re.compile(r"continuous|discrete|string|time|class|meta|ignore|[cdstmi]|<\w{3,4}>|")


class Top:
    """A file's first rows, seen through the columns in which numbers outweigh words."""

    def __init__(self, cells: Cells) -> None:
        self.cells = top = cells[: 4 * TOP_ROWS, :FIRST_COLUMNS]
        self.written, self.rows = top.at(), range(min(TOP_ROWS, len(top)))
        counts = top.filled.sum(axis=1)
        self.width, self.filled = (
            np.sort(counts)[3 * (len(top) - 1) // 4],
            counts + ~top.filled[:, 0],
        )
        is_data = top.numbers.any(axis=1) & (2 * counts > self.width)
        numbers, words = top.numbers[is_data].sum(axis=0), top.words[is_data].sum(axis=0)
        self.numeric = np.flatnonzero((numbers > 0) & (numbers >= words))
        self.numbers = top.numbers[:, self.numeric].sum(axis=1)
        self.words = top.words[:, self.numeric].sum(axis=1)
        # A comment, or a line like "Year:, 2024". "#OTU" can also start a header.
        self.is_detail = [bool(DETAIL.fullmatch(str(first))) for first in self.written[:, 0]]
        if self.words[0] == len(self.numeric) > 0 and self.numbers[1:2].any():
            self.is_detail[0] = False

    def header(self, line: Any) -> tuple[int | None, int]:
        """The header's row, if any, and the first row of data. `line` is the user's word."""
        start = self._after_preamble()
        first = next((row for row in self.rows[start:] if not self._is_title(row)), 0)
        header = int(np.searchsorted(self.cells.lines, line)) if line else None
        if line is None:
            header = self._worded_header(start) if len(self.numeric) else self._above_words()
            header = first if header is None and self._is_numbered_header(first) else header
        if header is None:
            return None, first
        below = range(header + 1, min(len(self.cells), header + 3))
        after_units = next((row for row in below if not self._is_units(row)), below.stop)
        return header, max([after_units, *(row + 1 for row in below if self._is_key(row))])

    def check_first_rows(self, rows: list[int]) -> None:
        """Ask if the first of these has words over the numbers, as a header's second line has."""
        lines = self.cells.lines[list(takewhile(lambda row: not self.numbers[row], rows))].tolist()
        if 0 < len(lines) < len(rows) and self.words[rows[0]] > max(1, len(self.numeric) / 2):
            those = f"line{'s' * (len(lines) > 1)} {sentence_list(list(map(str, lines)))}"
            raise InputError(
                f"Line {lines[0]} ({listing(self.written[rows[0]], 4)}) has words where other "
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
        for row in self.rows if follows_blank.any() and not follows_blank[1:].all() else ():
            # Numbers under a heading start the table, unless they are like "Year, 2024".
            has_year = self.numbers[row] == 1 and _are_years(self._values(row, 1)).any()
            is_detail = self.is_detail[row] or (has_year and not self.numbers[:row].any())
            is_years = follows_blank[row] and self.is_years(row)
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
                if scores and filled > self.filled[:row].max(initial=0) + 1 and self.is_years(row):
                    return row
                break
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or self.words[best] > self.numbers[best] or self.is_years(best):
            return best
        if any(map(_names_items, self.written[best])):
            return best
        raise self._unclear(best)

    def _above_words(self) -> int | None:
        """With no numbers to go by, the fullest row, unless its words come again below it."""
        row = int(self.filled[:TOP_ROWS].argmax())
        again = self.written[row + 1 :] == self.written[row]
        return None if again[~again.all(axis=1)].any(axis=0).mean() > 0.5 else row

    def _values(self, row: int, count: int) -> Any:
        """The plain numbers of some rows, in the columns where the first of them has one."""
        columns = self.numeric[self.cells.numbers[row, self.numeric]]
        return scanned(self.cells[row : row + count, columns])[1]

    def is_years(self, row: int) -> bool:
        """Whether a row has years in order, above rows that mostly have none."""
        values = self._values(row, 12)
        steps = np.diff(values, axis=1)
        is_dated = (_are_years(values) | np.isnan(values)).all(axis=1)
        is_dated &= ~((steps <= 0).any(axis=1) & (steps >= 0).any(axis=1))
        below = is_dated[1:][~np.isnan(values[1:]).all(axis=1)]
        is_first = values.size and _are_years(values[0]).all() and is_dated[0]
        return bool(is_first and 2 * below.sum() < max(len(below), 1))

    def _is_numbered_header(self, row: int) -> bool:
        """Whether a row with no words over the numbers is a header, as in `country,2019,2020`."""
        first, *below = self.written[row : row + TOP_ROWS, 0]
        if not below or not len(self.numeric):
            return False
        if _names_items(first) and not any(map(_names_items, below)):
            return True
        has_words = self.cells.words[row, 1:].all()
        if first == "" and (has_words or "" not in below):  # the corner above the row names
            names = scanned(self.cells[row + 1 :, :1])[1][:, 0]
            if 0 not in self.numeric or has_words or _is_series(names):
                return True
            if len(set(below)) == len(below) and not (names % 1).any():
                raise self._unclear(row)
        # Years, doses and wavelengths rise from left to right, which rows of data seldom do.
        values = self._values(row, TOP_ROWS)
        own, rises = values[0], (np.diff(values) > 0).all(axis=1)
        stands_out = own.size > 0 and not (own % 1).any() and np.mean(values[1:] % 1 > 0) > 0.5
        is_series = (
            len(own) > 2 and _is_series(own) and not (own % 1).any() and not _is_series(values[1])
        )
        is_rising = len(own) > 2 and self.cells.words[row, 0] and rises[0] > 2 * rises[1:].mean()
        is_years, is_below_title = self.is_years(row), row > 1 and not self.numbers[:row].any()
        if is_years and (len(own) > 1 or is_below_title or self.filled[row] > self.filled[0]):
            return True
        if stands_out and (is_years or is_series):
            return True
        is_count = (is_series and len(own) > 3) or (stands_out and own.tolist() == [0, 1])
        if is_years or is_rising or is_count:
            raise self._unclear(row)
        return False

    def _is_units(self, row: int, strictly: bool = False) -> bool:
        """Whether a row gives units: it has no numbers, and either known units or no label."""
        if self.numbers[row] or not self.cells.filled[row, self.numeric].any():
            return False
        cells, others = self.written[row, self.numeric], np.delete(self.written[row], self.numeric)
        words = [cell for cell in cells if not is_blank(cell)]
        if words and sum(map(_is_unit, words)) >= (len(words) if strictly else len(words) / 2):
            return True
        has_no_label = all(is_blank(cell) or _is_unit(cell) for cell in others)
        is_dashes, has_gap = set(cells) <= {"", "-", "–", "—"}, len(others) > 0 or cells[0] == ""
        return not strictly and has_no_label and (is_dashes or (bool(words) and has_gap))

    def _is_key(self, row: int) -> bool:
        """Whether a row gives the columns' types, or numbers them as a yearbook does: (1), (2)."""
        cells = [str(cell) for cell in self.written[row] if cell != ""]
        counts = [cell.strip("()") for cell in cells] == [str(n + 1) for n in range(len(cells))]
        is_over_names = self.cells.numbers[row].all() and self.cells.words[row + 1 :, 0].all()
        is_odd = "(" in "".join(cells[:1]) or (is_over_names and row + 2 < len(self.cells))
        return (counts and len(cells) > 1 and is_odd) or self._is_types(row)

    def _is_types(self, row: int) -> bool:
        """Whether a row has only the names of types or roles, which no row further down has."""
        cells, below = self.written[row], self.written[row + 2 :]
        if self.width < 2 or not all(TYPES_CELL.fullmatch(str(cell)) for cell in cells):
            return False
        is_telling = len("".join(cells)) > 2 or (row > 0 and self._is_types(row - 1))
        return is_telling and not ((below == cells) & (cells != "")).any()

    def _unclear(self, row: int) -> InputError:
        line = int(self.cells.lines[row])
        above = max(self.cells.lines[:row][self.words[:row] > 0].tolist(), default=False)
        return InputError(
            f"Line {line} ({listing(self.written[row])}) could be column names or data.",
            [("They are names", {"header": line}), ("They are data", {"header": above})],
        )


def _names_items(header: Any) -> bool:
    return header_words(header) != "" and suggested_by(header) in ("rows", "id", "name")


def _is_unit(cell: Any) -> bool:
    return bool(UNITS_CELL.fullmatch(str(cell)) or UNITS_CELL.fullmatch(str(cell).lower()))


def _are_years(values: Any) -> Any:
    return (values >= 1800) & (values <= 2100) & (values == np.rint(values))


def _is_series(values: Any) -> bool:
    """Whether numbers rise in equal steps, like 400, 410, 420."""
    steps = np.diff(values)
    return len(steps) > 0 and steps[0] > 0 and np.allclose(steps, steps[0])
