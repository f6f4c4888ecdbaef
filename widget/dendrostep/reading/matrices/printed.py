"""Find the labels and the numbers in a matrix as it is printed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, takewhile
from typing import Any, Literal

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import default_labels
from dendrostep.errors import InputError
from dendrostep.reading.cells.grid import Cells
from dendrostep.reading.cells.notation import numbers_in
from dendrostep.reading.cells.numerals import is_blank, is_number, is_word
from dendrostep.wording import listing

Row = list[Any]
Shape = Literal["lower", "upper", "square"]

CROSSED_OUT = ("x", "X", "×", "/", "\\")
CAPTION = re.compile(r"#.*|.*:|(table|fig(ure)?|exercise|example)\.? ?[\d.]+:? +[^\W\d].*", re.I)
MOST_TITLE_ROWS = 12
AS_POINTS = ("Each row is an item", {"kind": "points"})


@dataclass(frozen=True)
class Printed:
    body: Any
    """The rows that hold numbers, without their labels."""
    side: Row | None = None
    """The labels of those rows."""
    top: Row | None = None
    """The labels above the columns."""
    before: Row | None = None
    """The row above the body, which in a triangle with no diagonal holds just the first label."""
    after: Row | None = None
    """The same for the last label, below the body."""
    is_similarity: bool | None = None
    """What its format says that it is."""
    is_list: bool = False
    """Whether it came as a list of pairs."""
    decimal: str | None = None
    separator: str | None = None

    @cached_property
    def shape(self) -> Shape | None:
        return "square" if isinstance(self.body, np.ndarray) else shape_of(self.body)

    @cached_property
    def numbers(self) -> tuple[list[Floats], Any]:
        """The rows, with NaN for a gap and infinity for a cell that is no number, and that cell."""
        if isinstance(self.body, np.ndarray) and self.body.dtype == float:
            return list(self.body), None
        rows = self.body if self.shape == "square" else [trimmed(row) for row in self.body]
        cells = np.fromiter(chain.from_iterable(rows), object)
        found = numbers_in(Cells.of(cells[:, None]), ["the matrix"], self.decimal, self.separator)
        if found.doubts:
            raise found.doubts[0]
        bad = [place for place in np.flatnonzero(found.is_bad) if not is_gap(cells[place])]
        found.values[bad] = np.inf
        ends = np.cumsum([len(row) for row in rows])
        return np.split(found.values[:, 0], ends[:-1]), cells[bad[0]] if bad else None

    @property
    def shared_labels(self) -> int:
        return len(set(map(key, self.side or ())) & set(map(key, self.top or ())))

    @property
    def labels_match(self) -> bool:
        """Whether the rows and columns are, but for a slip or an offset of one, the same items."""
        longest = max(len(self.side or ()), len(self.top or ()))
        distinct = len(set(map(key, self.side or ())))
        return self.shared_labels >= max(2, distinct - 1) and longest <= len(self.body) + 1


def key(label: Any) -> str:
    """What two spellings of a label have in common."""
    return " ".join(str(label).casefold().split()).removesuffix(".0").rstrip(":")


def is_gap(cell: Any) -> bool:
    return is_blank(cell) or (isinstance(cell, str) and cell in CROSSED_OUT)


def trimmed(row: Row) -> Row:
    """A row without the gaps at either end."""
    start = sum(1 for _ in takewhile(is_gap, row))
    return row[start : len(row) - sum(1 for _ in takewhile(is_gap, reversed(row)))]


def shape_of(body: Sequence[Row]) -> Shape | None:
    lengths, m = [len(trimmed(row)) for row in body], len(body)
    if lengths == list(range(1, m + 1)):
        return "lower"
    if lengths == list(range(m, 0, -1)):
        return "upper"
    has_sides = any(trimmed(row[:n]) for n, row in enumerate(body))
    has_sides &= any(trimmed(row[n + 1 :]) for n, row in enumerate(body))
    return "square" if has_sides and {len(row) for row in body} == {m} else None


def take_apart(rows: list[Row], spaced: bool = False, count: int | None = None) -> Printed:
    """`spaced` says that a label may have been cut into words, and `count` how many were given."""
    rows = [row for row in rows if not _is_caption(row)]
    if rows and len(trimmed(rows[0])) == 1 and (phylip := _phylip(rows)):
        return phylip
    if spaced:
        rows = _join_numbered_names([[cell for cell in row if cell != ""] for row in rows])
    above, body, below = _around_numbers(rows)
    worded = [bool(row) and is_word(row[0]) and row[0] not in ("x", "×") for row in body]
    side = None
    if 2 * sum(worded) > len(body) or worded == [False, True]:
        if body[0][0] == "" or is_number(body[0][0]):  # the columns are labelled by numbers
            above, body = [*above, body[0]], body[1:]
        widths = [_words_in_label(row) if spaced else 1 for row in body]
        side = [_joined(row[:width]) for row, width in zip(body, widths, strict=True)]
        body = [row[width:] for row, width in zip(body, widths, strict=True)]
    elif not (above and any(above[-1]) and not trimmed(above[-1])) and (
        numbered := _with_numbers_as_labels(body, count)
    ):
        return numbered

    printed = Printed(body, side, None, above[-1] if above else None, below[0] if below else None)
    tops = [_top(row, side or [], spaced) for row in above[::-1][:2]]
    for top in sorted(filter(None, tops), key=len, reverse=True):
        headed = replace(printed, top=top)
        if side is None or headed.shared_labels or len(top) >= max(2, len(body)):
            return headed
    return printed


def _phylip(lines: list[Row]) -> Printed | None:
    """The number of items, and then each one's name and distances, which may run over lines."""
    (size,), *rows = (trimmed(line) or [""] for line in lines)
    if not str(size).isdecimal() or not rows or shape_of([[size], *rows]) or int(size) < 2:
        return None
    items: list[Row] = []
    for row in rows:
        if items and is_word(items[0][0]) and not is_word(row[0]):
            items[-1] += row[1:] if row[0] == "" else row
        else:
            words = _words_in_label(row)
            items.append([_joined(row[:words]), *row[words:]])
    labels, body = [row[0] for row in items], [row[1:] for row in items if row[1:]]
    if not body or not shape_of(body) or abs(len(items) - int(size)) > 2:
        return None
    if len(items) != int(size):
        raise InputError(f"The first line says {size} items, but {len(items)} follow it.")
    return Printed(body, [row[0] for row in items if row[1:]], labels, is_similarity=False)


def _around_numbers(rows: list[Row]) -> tuple[list[Row], list[Row], list[Row]]:
    """The rows above the numbers, those with them, and those below. A title may have a number."""
    numeric = [any(map(is_number, row)) for row in rows]
    if not any(numeric):
        raise InputError("There are no numbers here. A matrix looks like [[0], [2, 0], [6, 5, 0]].")
    stop = len(rows) - numeric[::-1].index(True)
    headings = [
        number
        for number in range(min(stop, MOST_TITLE_ROWS))
        if not numeric[number] and sum(map(is_word, rows[number])) > 1 and sum(numeric[:number]) < 3
    ]
    start = numeric.index(True, headings[-1] if headings else 0)
    return rows[:start], rows[start:stop], rows[stop:]


def _words_in_label(row: Row) -> int:
    words = max(1, sum(1 for _ in takewhile(is_word, row)))
    return words - 1 if words > 1 and row[words - 1] in CROSSED_OUT else words


def _is_caption(row: Row) -> bool:
    if not row or not isinstance(row[0], str) or is_number(row[0]) or row[0] == "#":
        return row[:1] == ["#"] and not any(map(is_number, row))
    text = " ".join(str(cell) for cell in row[:30] if cell != "")
    is_label = re.fullmatch(r"#\d+( .*)?|\w{1,2}:", text)
    return bool(CAPTION.fullmatch(text)) and not is_label


def _joined(cells: Row) -> Any:
    label = cells[0] if len(cells) == 1 else " ".join(map(str, cells))
    return label.removesuffix(":") if isinstance(label, str) else label


def stub_label(row: Row | None) -> Any:
    """The label in a row that has no numbers."""
    words = [cell for cell in row or () if not is_blank(cell)]
    words = words[:1] + [cell for cell in words[1:] if cell not in CROSSED_OUT]
    return _joined(words) if words else None


def _join_numbered_names(rows: list[Row]) -> list[Row]:
    """Keep "Site 1", "Site 2"... in one piece."""
    last = rows[-1] if rows else []
    if len(last) < 2 or not is_word(last[0]):
        return rows
    word = last[0]
    numbers = [row[1] for row in rows if len(row) > 1 and row[0] == word and word not in row[1:]]
    if len(numbers) < 2 or not counts_up(numbers):
        return rows
    joined = [re.sub(rf"(?<![^\t])({re.escape(word)})\t", r"\1 ", "\t".join(row)) for row in rows]
    return [row.split("\t") for row in joined]


def counts_up(cells: Sequence[Any]) -> bool:
    """Whether these are 1, 2, 3..., starting from 0, 1 or 2."""
    keys = [key(cell) for cell in cells]
    return any(keys == [str(first + i) for i in range(len(keys))] for first in (0, 1, 2))


def _with_numbers_as_labels(rows: list[Row], count: int | None) -> Printed | None:
    """Labels such as 1, 2, 3 are believed where the cells make no sense without them."""
    if len(rows) < 2 or not all(rows):
        return None
    corner = rows[0][0]
    top = trimmed(rows[0][1:] if is_word(corner) else rows[0])
    a, b = [key(cell) for cell in top], [key(row[0]) for row in rows[1:]]
    is_headed = len(set(b)) == len(b) > 1 and (
        sorted(a) == sorted(b) or b in (a[1:], a[:-1]) or a[1:] == b[:-1] or a[:-1] == b[1:]
    )
    is_headed &= not (shape_of(rows) and is_number(corner))
    labelled = rows[1:] if is_headed else rows
    body = [row for row in labelled if trimmed(row[1:])]
    before, after = (None if trimmed(row[1:]) else row for row in (labelled[0], labelled[-1]))
    side, names = [row[0] for row in body], [row[0] for row in labelled]
    printed = Printed([row[1:] for row in body], side, top if is_headed else None, before, after)
    if not body or not all(str(name).isdecimal() or is_headed for name in map(key, names)):
        return None
    # A dash after the first label is a diagonal, which an unlabelled triangle starts with.
    has_dash = before is not None and any(isinstance(c, str) and c for c in before[1:2])
    if is_headed:
        # Any symmetric square with a blank diagonal has a first row that equals its first column.
        is_hollow = a == b and printed.shape == shape_of(rows) == "square"
        if not (is_hollow and all(row[n] == corner for n, row in enumerate(rows))):
            return printed if printed.shape or not is_number(corner) else None
        if corner != "":
            return None
    elif not printed.shape or len(set(names)) < len(names) or (shape_of(rows) and not has_dash):
        return None
    elif counts_up(names):
        return printed
    elif not (before or key(rows[0][1]) in ("0", "-")):
        return None
    elif printed.shape != "lower":
        return printed
    if count is not None:
        return printed if count == len(names) else None
    as_data = default_labels(len(names) + 1).tolist()
    ways = [("They are labels", {"labels": names}), ("They are distances", {"labels": as_data})]
    raise InputError(f"Are {listing(names)} labels or distances?", ways[: 1 + bool(shape_of(rows))])


def _top(row: Row, side: Row, spaced: bool) -> Row:
    """A header's labels, without the word in its corner."""
    top = [cell for cell in row if cell != "" and cell is not None]
    if spaced and any(" " in str(label) for label in side) and not any(" " in word for word in top):
        top = _regrouped(top, side)
    has_corner = not spaced and row[:1] == top[:1] and len(top) == len(side) + 1 == len(row)
    is_in_side = bool(top) and top[0] in side
    if side and top and not is_in_side and (has_corner or len(top) > len(side) + 1):
        return top[1:]
    return top


def _regrouped(words: Row, side: Row) -> Row:
    """The words of a header as the labels that the rows have, and what lies between them."""
    known = "|".join(map(re.escape, sorted(map(str, side), key=len, reverse=True)))
    pieces = re.split(rf"(?<!\S)({known})(?!\S)", " ".join(words))
    return [piece.strip() for piece in pieces if piece.strip()] if len(pieces) > 1 else words
