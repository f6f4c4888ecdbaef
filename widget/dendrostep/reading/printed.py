"""Find the labels and the numbers in a matrix as it is printed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, Literal

from dendrostep.errors import InputError
from dendrostep.reading.numerals import is_blank, is_number, is_word

Row = list[Any]
Shape = Literal["lower", "upper", "square"]

CROSSED_OUT = ("x", "X", "×", "/", "\\")
CAPTION = re.compile(r"#.*|.*:|(table|fig(ure)?|exercise|example)\.? ?[\d.]+:? +[^\W\d].*", re.I)
MOST_TITLE_ROWS = 12


@dataclass(frozen=True)
class Printed:
    body: list[Row]
    """The rows that hold numbers, without their labels."""
    side: Row | None = None
    """The labels of those rows."""
    top: Row | None = None
    """The labels above the columns."""
    before: Row | None = None
    """The row above the body, which in a triangle with no diagonal holds just the first label."""
    after: Row | None = None
    """The same for the last label, below the body."""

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
    return "square" if {len(row) for row in body} == {m} else None


def take_apart(rows: list[Row], spaced: bool = False) -> Printed:
    """`spaced` says that spaces part the cells, so that a label may have been cut into words."""
    rows = [row for row in rows if not _is_caption(row)]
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
    elif numbered := _with_numbers_as_labels(body):
        return numbered

    printed = Printed(body, side, None, above[-1] if above else None, below[0] if below else None)
    tops = [_top(row, side or [], spaced) for row in above[::-1][:2]]
    for top in sorted(filter(None, tops), key=len, reverse=True):
        headed = replace(printed, top=top)
        if side is None or headed.shared_labels or len(top) >= max(2, len(body)):
            return headed
    return printed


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


def _with_numbers_as_labels(rows: list[Row]) -> Printed | None:
    """Labels such as 1, 2, 3 are believed only where the cells make no sense without them."""
    if len(rows) < 2 or not all(rows):
        return None
    corner = rows[0][0]
    top = trimmed(rows[0][1:] if is_word(corner) else rows[0])
    a, b = [key(cell) for cell in top], [key(row[0]) for row in rows[1:]]
    is_headed = len(set(b)) == len(b) > 1 and (
        sorted(a) == sorted(b) or b in (a[1:], a[:-1]) or a[1:] == b[:-1] or a[:-1] == b[1:]
    )
    if shape_of(rows) and not (is_headed and not is_number(corner)):
        return None
    gaps = ([place for place, cell in enumerate(row) if is_gap(cell)] for row in rows)
    if is_headed and all(places == [number] for number, places in enumerate(gaps)):
        # Any symmetric square with a blank diagonal has a first row that equals its first column.
        if corner == "" and counts_up(top):
            raise InputError(
                "Is the first row labels or distances? If labels, write a word such as 'item' "
                "in the corner. If distances, write 0 along the diagonal."
            )
        return None
    if not is_headed and not counts_up([row[0] for row in rows]):
        return None
    labelled = rows[1:] if is_headed else rows
    body = [row for row in labelled if trimmed(row[1:])]
    before, after = (None if trimmed(row[1:]) else row for row in (labelled[0], labelled[-1]))
    side = [row[0] for row in body]
    printed = Printed([row[1:] for row in body], side, top if is_headed else None, before, after)
    return (
        printed
        if body and (shape_of(printed.body) or (is_headed and not is_number(corner)))
        else None
    )


def _top(row: Row, side: Row, spaced: bool) -> Row:
    """A header's labels, without the word in its corner."""
    top = [cell for cell in row if cell != "" and cell is not None]
    if spaced and any(" " in str(label) for label in side):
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
