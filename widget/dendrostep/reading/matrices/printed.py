"""Find the labels and the numbers in a matrix as it is printed."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, takewhile
from typing import Any

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import default_labels, listed_labels
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.cells.numerals import is_blank, is_number, is_word, numbers_in
from dendrostep.reading.tables.faults import two_readings
from dendrostep.wording import listing

Row = list[Any]

CROSSED_OUT = ("x", "X", "×", "/", "\\")
CAPTION = re.compile(
    r"(?!#\d*( |$)|\w\w?:$)([#!].*|.*[:;]|(table|fig(ure)?|exercise|example)\.? ?[\d.]+:? +\D.*"
    r"|\D+ [\d.]+( [^\W\d]+\.?){3}.*\.)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Printed:
    body: Any
    """The rows that hold numbers, without their labels. An array is a square."""
    side: Row | None = None
    """The labels of those rows."""
    top: Row | None = None
    """The labels above the columns."""
    stubs: tuple[Row | None, Row | None] = (None, None)
    """The rows above and below the body. A triangle with no diagonal has a bare label in one."""
    is_similarity: bool | None = None
    """What its format says that it is."""
    is_list: bool = False
    """Whether it came as a list of pairs."""
    notation: tuple[str | None, str | None] = (None, None)
    """The decimal mark, if it is known, and the separator."""

    @cached_property
    def shape(self) -> str | None:
        return "square" if isinstance(self.body, np.ndarray) else shape_of(self.body)

    @cached_property
    def numbers(self) -> tuple[Floats, Any]:
        """The body as a square, and its first cell that is no number, which counts as infinity."""
        m, is_square = len(self.body), self.shape == "square"
        require_memory(26 * m * m, f"A {m:,} x {m:,} matrix", "Use fewer items.")
        if isinstance(self.body, np.ndarray) and self.body.dtype.kind in "iufb":
            return np.array(self.body, float, order="C"), None
        cells = list(chain.from_iterable(self.body if is_square else map(trimmed, self.body)))
        (found,), _ = numbers_in([cells], *self.notation)
        if found.two_ways:
            raise two_readings("the matrix", found.two_ways)
        bad = [place for place in found.odd if not _is_unused(cells[place])]
        found.values[bad] = np.inf
        values, is_printed = np.full((m, m), np.nan), np.tri(m, k=m * is_square, dtype=bool)
        values[is_printed.T if self.shape == "upper" else is_printed] = found.values
        return values, cells[bad[0]] if bad else None

    @property
    def shared_labels(self) -> int:
        return len(set(keys(self.side)) & set(keys(self.top)))

    @property
    def labels_match(self) -> bool:
        """Whether the rows and columns are, but for a slip or an offset of one, the same items."""
        is_short = max(len(self.side or ()), len(self.top or ())) <= len(self.body) + 1
        return is_short and self.shared_labels >= max(2, len(set(keys(self.side))) - 1)


def label_count(options: Any) -> int | None:
    return None if options.get("labels") is None else len(listed_labels(options["labels"]))


def keys(labels: Any) -> list[str]:
    """What different spellings of each label have in common."""
    spellings = () if labels is None else (str(label).casefold().split() for label in labels)
    return [" ".join(words).removesuffix(".0").rstrip(":") for words in spellings]


def _is_unused(cell: Any) -> bool:
    return is_blank(cell) or (isinstance(cell, str) and cell in CROSSED_OUT)


def trimmed(row: Row) -> Row:
    """A row without the gaps at either end."""
    start = len([*takewhile(_is_unused, row)])
    return row[start : len(row) - len([*takewhile(_is_unused, reversed(row))])]


def row_lengths(m: int) -> dict[str, list[int]]:
    return {"lower": [*range(1, m + 1)], "upper": [*range(m, 0, -1)], "square": [m] * m}


def shape_of(body: list[Row]) -> str | None:
    """The shape that the rows' lengths fit. A square has numbers on both sides of its diagonal."""
    lengths, fits = [len(trimmed(row)) for row in body], row_lengths(len(body))
    if body and lengths in (fits["lower"], fits["upper"]):
        return "lower" if lengths == fits["lower"] else "upper"
    has_sides = any(trimmed(row[:n]) for n, row in enumerate(body))
    has_sides &= any(trimmed(row[n + 1 :]) for n, row in enumerate(body))
    return "square" if has_sides and list(map(len, body)) == fits["square"] else None


def take_apart(rows: list[Row], spaced: bool = False, count: int | None = None) -> Printed:
    """`spaced` says that a label may have been cut into words, and `count` how many were given."""
    rows = [row for row in rows if not _is_caption(row)]
    above, body, below = _around_numbers(_with_whole_labels(rows) if spaced and rows else rows)
    side, worded = None, [_starts_with_label(row) for row in body]
    if 2 * sum(worded) > len(body) or worded == [False, True]:
        if body[0][0] == "" or is_number(body[0][0]):  # the columns are labelled by numbers
            above, body = [*above, body[0]], body[1:]
        side, body = [label_in(row[:1]) for row in body], [row[1:] for row in body]
    elif not _is_dashes(above[-1]) and (numbered := _with_numbers_as_labels(body, count)):
        return numbered
    return _with_top(Printed(_with_diagonal(body), side, None, (above[-1], below)), above)


def _starts_with_label(row: Row) -> bool:
    return bool(row) and is_word(row[0]) and row[0] not in ("x", "×")


def _is_dashes(row: Row | None) -> bool:
    return bool(row and any(row) and not trimmed(row))


def _around_numbers(rows: list[Row]) -> tuple[list[Any], list[Row], Row | None]:
    """None and the rows above the numbers; those with numbers; and the row below them."""
    numeric = [any(map(is_number, row)) for row in rows]
    if not any(numeric):
        raise InputError("There are no numbers here. A matrix looks like [[0], [2, 0], [6, 5, 0]].")
    start, stop = numeric.index(True), len(rows) - numeric[::-1].index(True)
    for line in range(start, min(stop, 12)):  # a title may have a number
        if not numeric[line] and sum(map(is_word, rows[line])) > 1 and sum(numeric[:line]) < 3:
            start = numeric.index(True, line)
    return [None, *rows[:start]], rows[start:stop], [*rows[stop:], None][0]


def _with_diagonal(body: list[Row]) -> list[Row]:
    """Spaces cannot show a blank diagonal, but symmetry does."""
    square = [[*row[:n], "", *row[n:]] for n, row in enumerate(body)]
    is_short = len(body) > 2 and set(map(len, square)) == {len(body)}
    return square if is_short and list(map(list, zip(*square, strict=True))) == square else body


def _with_top(printed: Printed, above: list[Any]) -> Printed:
    """With the fuller of the two rows above it, if that could label the columns."""
    side = printed.side
    tops = [[cell for cell in row if cell not in ("", None)] for row in above[:0:-1][:2]]
    for top in sorted(filter(None, tops), key=len, reverse=True):
        has_corner = side and len(top) > len(side) and not set(top[:2]) & set(side)
        headed = replace(printed, top=top[1:] if has_corner else top)
        if side is None or headed.shared_labels or len(top) >= max(2, len(printed.body)):
            return headed
    return printed


def label_in(cells: Row | None) -> Any:
    """The label that some cells spell, if any."""
    cells = cells or []
    words = cells[:1] + [cell for cell in cells[1:] if not _is_unused(cell)]
    words = words[1:] if len(cells) > 1 and is_blank(cells[0]) else words
    label = words[0] if len(words) == 1 else " ".join(map(str, words))
    return label.removesuffix(":") if isinstance(label, str) else label


def _is_caption(row: Row) -> bool:
    if not row or not isinstance(row[0], str) or is_number(row[0]) or row[0] == "#":
        return row[:1] == ["#"] and not any(map(is_number, row))
    return bool(CAPTION.fullmatch(" ".join(str(cell) for cell in row[:30] if cell != "")))


def _labelled(row: Row) -> Row:
    """A row whose first words are one cell."""
    count = max(1, len([*takewhile(is_word, row)]))
    count -= count > 1 and row[count - 1] in CROSSED_OUT
    return [label_in(row[:count]), *row[count:]]


def _with_whole_labels(rows: list[Row]) -> list[Row]:
    """Where spaces part the cells, keep "New York", and "Site 1", "Site 2"..., in one piece."""
    rows = [[cell for cell in row if cell != ""] for row in rows]
    word = rows[-1][0]
    numbers = [row[1] for row in rows if row[1:] and row[0] == word and word not in row[1:]]
    if is_word(word) and len(numbers) > 1 and _counts_up(numbers):
        stem = re.compile(rf"(?<![^\t])({re.escape(word)})\t")
        rows = [stem.sub(r"\1 ", "\t".join(row)).split("\t") for row in rows]
    return _with_whole_headers([_labelled(r) if any(map(is_number, r)) else r for r in rows])


def _with_whole_headers(rows: list[Row]) -> list[Row]:
    side = sorted((row[0] for row in rows if any(map(is_number, row[1:]))), key=len, reverse=True)
    known = rf"(?<!\S)({'|'.join(map(re.escape, side))})(?!\S)"
    for row in rows if " " in "".join(side) else ():
        if not any(map(is_number, row)) and " " not in "".join(row) and any(map(is_word, row)):
            pieces = [piece.strip() for piece in re.split(known, " ".join(row)) if piece.strip()]
            row[:] = pieces if len(pieces) > 1 else row
    return rows


def _counts_up(cells: Row) -> bool:
    """Whether these are 1, 2, 3..., starting from 0, 1 or 2."""
    return any(keys(cells) == keys(range(first, first + len(cells))) for first in (0, 1, 2))


def _with_numbers_as_labels(rows: list[Row], count: int | None) -> Printed | None:
    """Labels such as 1, 2, 3 are believed where the cells make no sense without them."""
    if len(rows) < 2 or not all(rows):
        return None
    shape, top = shape_of(_with_diagonal(rows)), _numbered_top(rows)
    labelled = rows[1:] if top else rows
    printed, names = _with_side(labelled, top), [row[0] for row in labelled]
    if not printed.body or (not printed.shape and is_number(rows[0][0])):
        return None
    verdict = _has_top(printed, rows, shape) if top else _has_side(printed, rows, shape)
    if verdict is None and count is None:
        letters = default_labels(len(names) + 1).tolist()
        ways = [("They are labels", {"labels": names}), ("They are distances", {"labels": letters})]
        raise InputError(f"Are {listing(names)} labels or distances?", ways[: 1 + bool(shape)])
    is_labelled = count == len(names) if verdict is None else verdict
    return printed if is_labelled else None


def _with_side(rows: list[Row], top: Row | None) -> Printed:
    body = [row for row in rows if trimmed(row[1:])]
    before, after = (None if trimmed(row[1:]) else row for row in (rows[0], rows[-1]))
    return Printed([row[1:] for row in body], [row[0] for row in body], top, (before, after))


def _numbered_top(rows: list[Row]) -> Row | None:
    """The first row, if it has the numbers that start the others, or all but the first or last."""
    corner = rows[0][0]
    top = trimmed(rows[0][1:] if is_word(corner) else rows[0])
    a, b = keys(top), keys(row[0] for row in rows[1:])
    is_same = sorted(a) == sorted(b) or any(p in (b, b[1:], b[:-1]) for p in (a[1:], a[:-1]))
    is_data = is_number(corner) and shape_of(_with_diagonal(rows))
    return top if is_same and len(set(b)) == len(b) > 1 and not is_data else None


def _has_top(printed: Printed, rows: list[Row], shape: str | None) -> bool | None:
    """None if unsure: any symmetric square with a blank diagonal has its first row at its side."""
    is_hollow = keys(printed.top) == keys(printed.side) and printed.shape == shape == "square"
    if is_hollow and all(row[n] == rows[0][0] for n, row in enumerate(rows)):
        return None if rows[0][0] == "" else False
    return True


def _has_side(printed: Printed, rows: list[Row], shape: str | None) -> bool | None:
    """A dash after the first label is a diagonal, which an unlabelled triangle starts with."""
    names, before = keys(row[0] for row in rows), printed.stubs[0] or []
    has_dash = any(isinstance(cell, str) and cell for cell in before[1:2])
    are_names = len(set(names)) == len(names) and all(map(str.isdecimal, names))
    is_begun = _counts_up(names) or before or keys(rows[0][1:2]) in (["0"], ["-"])
    if not (are_names and is_begun) or (shape and not has_dash):
        return False
    return _counts_up(names) or printed.shape != "lower" or None
