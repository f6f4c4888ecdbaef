"""Find a table's header among the title, group and units rows at the top of a file."""

import re
from typing import Any

import numpy as np

from dendrostep.errors import InputError
from dendrostep.reading.columns import kind_by_header
from dendrostep.reading.grid import Grid
from dendrostep.reading.numerals import UNIT, is_blank, is_number, is_word, to_numbers
from dendrostep.wording import listing

TOP_ROWS = 60
PREAMBLE_ROWS = 30
UNITS_CELL = re.compile(
    rf"(in )?(k|1000s? )?({UNIT})([/ ]\w+)?|[(\[].*[)\]]|units?|count|n"
    r"|(centi|milli|kilo)?(met(er|re)|gram|lit(er|re))s?|inches|feet|miles|pounds|seconds|minutes"
    r"|degrees|dollars|euros|k?\$|\$k|per ?cent|points|score|\d+ ?[-–] ?\d+"
)


def number_columns(grid: Grid) -> list[int]:
    """The columns in which numbers outweigh words, leaving the titles aside."""
    rows = grid.cells[: 4 * TOP_ROWS]
    numbers, words = (np.frompyfunc(test, 1, 1)(rows).astype(bool) for test in (is_number, is_word))
    is_data = numbers.any(axis=1) & (2 * grid.filled[: len(rows)].sum(axis=1) > _usual_width(grid))
    counts = numbers[is_data].sum(axis=0)
    return np.flatnonzero((counts > 0) & (counts >= words[is_data].sum(axis=0))).tolist()


def _usual_width(grid: Grid) -> int:
    return int(np.quantile(grid.filled[: 4 * TOP_ROWS].sum(axis=1), 0.75, method="lower"))


def find_header(grid: Grid, numeric: list[int], line: Any) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first row of data. `line` is the user's word."""
    if line is False:
        return None, _first_full_row(grid, numeric)
    if line is None:
        header = _worded_header(grid, numeric)
    else:
        if line not in grid.lines:
            raise InputError(f"header={line} names a line that is empty or not in the file.")
        header = int(np.searchsorted(grid.lines, line))
    if header is None:
        first = _first_full_row(grid, numeric)
        if not _is_numbered_header(grid, numeric, first):
            return None, first
        header = first
    start = header + 1
    while start < min(len(grid.cells), header + 3) and _is_units(grid.cells[start], numeric):
        start += 1
    return header, start


def _is_detail(row: Any) -> bool:
    """Whether a row is a comment, or like "Year:, 2024"."""
    return isinstance(row[0], str) and bool(re.fullmatch(r"# ?[^\W\d].*|.*:", row[0]))


def _first_full_row(grid: Grid, numeric: list[int]) -> int:
    for number, row in enumerate(grid.cells[:TOP_ROWS]):
        is_title = grid.filled[number].sum() == 1 and len(row) > 1
        if not _is_detail(row) and (not is_title or any(map(is_number, row[numeric]))):
            return number
    return 0


def _worded_header(grid: Grid, numeric: list[int]) -> int | None:
    """Of the rows above the data, the one with the most words where the others have numbers."""
    if not numeric:
        return int(grid.filled[:TOP_ROWS].sum(axis=1).argmax())
    width = _usual_width(grid)
    scores: dict[int, tuple[int, int]] = {}
    for number in range(_after_preamble(grid, numeric), min(TOP_ROWS, len(grid.cells))):
        row = grid.cells[number]
        filled = int(grid.filled[number].sum()) + (row[0] == "")
        words, has_numbers = sum(map(is_word, row[numeric])), any(map(is_number, row[numeric]))
        if _is_detail(row) or (2 * filled <= width and not (has_numbers and scores)):
            continue
        if words and not (scores and (has_numbers or _is_units(row, numeric, strictly=True))):
            scores[number] = (words, filled)
        if has_numbers and (scores or filled >= width):
            break
    if not scores:
        return None
    best = max(scores, key=scores.__getitem__)
    numbers = [cell for cell in grid.cells[best, numeric] if is_number(cell)]
    is_mostly_words = scores[best][0] > len(numbers)
    if is_mostly_words or _is_years(numbers) or any(map(kind_by_header, grid.cells[best])):
        return best
    raise _unclear(grid, best)


def _after_preamble(grid: Grid, numeric: list[int]) -> int:
    """Where the table starts, if a blank line and then a row of words end some lines of details."""
    follows_blank = np.diff(grid.lines[: PREAMBLE_ROWS + 1]) > 1
    if follows_blank.all():
        return 0
    start, is_under_words = 0, False
    for number, row in enumerate(grid.cells[: PREAMBLE_ROWS + 1]):
        if is_under_words and any(map(is_number, row[numeric])) and not _is_detail(row):
            break
        is_under_words = all(map(is_word, row[numeric])) and not any(map(is_number, row))
        is_under_words &= grid.filled[number].sum() + (row[0] == "") >= _usual_width(grid)
        is_under_words &= not _is_detail(row)
        if number and follows_blank[number - 1] and is_under_words:
            start = start if _is_units(row, numeric, strictly=True) else number
    return start


def _is_series(cells: Any) -> bool:
    """Whether numbers rise in equal steps, like 400, 410, 420."""
    steps = np.diff(to_numbers(cells))
    return len(steps) > 0 and steps[0] > 0 and np.allclose(steps, steps[0])


def _is_years(cells: Any) -> bool:
    values = to_numbers(cells)
    is_in_order = (np.diff(values) > 0).all() or (np.diff(values) < 0).all()
    return bool(np.isin(values, np.arange(1800, 2101)).all() and is_in_order)


def _is_numbered_header(grid: Grid, numeric: list[int], first: int) -> bool:
    """Whether a row with no words over the numbers is a header, as in `country,2019,2020`."""
    row, below = grid.cells[first], grid.cells[first + 1 : first + TOP_ROWS]
    if len(below) == 0:
        return False
    if kind_by_header(row[0]) and not any(kind_by_header(cell) for cell in below[:, 0]):
        return True
    has_blank_corner = row[0] == "" and all(cell != "" for cell in below[:, 0])
    if has_blank_corner and (0 not in numeric or _is_series(below[:, 0])):
        return True
    cells, rest = row[numeric], below[:, numeric]
    if len(cells) < 2:
        return False
    if _is_years(cells):
        return not any(map(_is_years, rest[:3]))
    values, others = to_numbers(cells), to_numbers(rest.ravel())
    if not _is_series(cells) or (values % 1).any() or (len(cells) > 2 and _is_series(rest[0])):
        return False
    stands_out = np.mean(others % 1 > 0) > 0.5
    if len(cells) >= 3 and stands_out:
        return True
    if len(cells) >= 4 or (stands_out and values.tolist() == [0, 1]):
        raise _unclear(grid, first)
    return False


def _unclear(grid: Grid, row: int) -> InputError:
    line = grid.lines[row]
    return InputError(
        f"Line {line} ({listing(grid.cells[row])}) could be column names or data. "
        f"Pass header={line} if they are names, or header=False if the file has none."
    )


def _is_units(row: Any, numeric: list[int], strictly: bool = False) -> bool:
    """Whether a row gives units: it has no numbers, and either known units or no label."""
    cells = [cell for cell in row[numeric] if cell != ""]
    if not cells or any(map(is_number, cells)):
        return False
    words = [str(cell) for cell in cells if not is_blank(cell)]
    known = sum(
        bool(UNITS_CELL.fullmatch(word) or UNITS_CELL.fullmatch(word.lower())) for word in words
    )
    if words and known >= (len(words) if strictly else len(words) / 2):
        return True
    others = np.delete(row, numeric)
    has_no_label = all(is_blank(cell) or UNITS_CELL.fullmatch(str(cell).lower()) for cell in others)
    is_dashes = not words and set(cells) <= {"-", "–", "—"}
    has_gap = len(others) > 0 or row[0] == ""
    return not strictly and has_no_label and (is_dashes or (bool(words) and has_gap))
