"""Find the labels and the numbers in a matrix as it is printed."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, takewhile
from typing import Any

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import default_labels
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.cells import Cells, is_blank, is_number, is_word, numbers_in
from dendrostep.wording import listing

Row = list[Any]

CROSSED_OUT = ("x", "X", "×", "/", "\\")
CAPTION = re.compile(
    r"(?!#\d+( |$)|\w\w?:$)(#.*|.*:|(table|fig(ure)?|exercise|example)\.? ?[\d.]+:? +[^\W\d].*)",
    re.I,
)
MOST_TITLE_ROWS = 12
AS_POINTS = ("Each row is an item", {"kind": "points"})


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
        require_memory(24 * m * m, f"A {m:,} x {m:,} matrix", "Use fewer items.")
        if isinstance(self.body, np.ndarray) and self.body.dtype.kind in "iufb":
            return np.array(self.body, float, order="C"), None
        rows = self.body if is_square else map(trimmed, self.body)
        cells = np.fromiter(chain.from_iterable(rows), object)
        found = numbers_in(Cells.of(cells[:, None]), ["the matrix"], *self.notation)
        if found.doubts:
            raise found.doubts[0]
        bad = [place for place in np.flatnonzero(found.is_bad) if not is_gap(cells[place])]
        found.values[bad] = np.inf
        values, is_printed = np.full((m, m), np.nan), np.tri(m, k=m * is_square, dtype=bool)
        values[is_printed.T if self.shape == "upper" else is_printed] = found.values[:, 0]
        return values, cells[bad[0]] if bad else None

    @property
    def shared_labels(self) -> int:
        return len(set(keys(self.side)) & set(keys(self.top)))

    @property
    def labels_match(self) -> bool:
        """Whether the rows and columns are, but for a slip or an offset of one, the same items."""
        is_short = max(len(self.side or ()), len(self.top or ())) <= len(self.body) + 1
        return is_short and self.shared_labels >= max(2, len(set(keys(self.side))) - 1)


def keys(labels: Any) -> list[str]:
    """What different spellings of each label have in common."""
    spellings = () if labels is None else (str(label).casefold().split() for label in labels)
    return [" ".join(words).removesuffix(".0").rstrip(":") for words in spellings]


def is_gap(cell: Any) -> bool:
    return is_blank(cell) or (isinstance(cell, str) and cell in CROSSED_OUT)


def trimmed(row: Row) -> Row:
    """A row without the gaps at either end."""
    start = sum(1 for _ in takewhile(is_gap, row))
    return row[start : len(row) - sum(1 for _ in takewhile(is_gap, reversed(row)))]


def lengths_by_shape(m: int) -> dict[str, list[int]]:
    return {"lower": [*range(1, m + 1)], "upper": [*range(m, 0, -1)], "square": [m] * m}


def shape_of(body: list[Row]) -> str | None:
    """The shape that the rows' lengths fit. A square has numbers on both sides of its diagonal."""
    lengths, fits = [len(trimmed(row)) for row in body], lengths_by_shape(len(body))
    if lengths in (fits["lower"], fits["upper"]):
        return "lower" if lengths == fits["lower"] else "upper"
    has_sides = any(trimmed(row[:n]) for n, row in enumerate(body))
    has_sides &= any(trimmed(row[n + 1 :]) for n, row in enumerate(body))
    return "square" if has_sides and list(map(len, body)) == fits["square"] else None


def take_apart(rows: list[Row], spaced: bool = False, count: int | None = None) -> Printed:
    """`spaced` says that a label may have been cut into words, and `count` how many were given."""
    rows = [row for row in rows if not _is_caption(row)]
    if rows and len(trimmed(rows[0])) == 1 and (phylip := _phylip(rows)):
        return phylip
    rows = _with_whole_labels(rows) if spaced and rows else rows
    numeric = [any(map(is_number, row)) for row in rows]
    if not any(numeric):
        raise InputError("There are no numbers here. A matrix looks like [[0], [2, 0], [6, 5, 0]].")
    start, stop = numeric.index(True), len(rows) - numeric[::-1].index(True)
    for line in range(start, min(stop, MOST_TITLE_ROWS)):  # a title may have a number
        if not numeric[line] and sum(map(is_word, rows[line])) > 1 and sum(numeric[:line]) < 3:
            start = numeric.index(True, line)
    above, body, side = rows[:start], rows[start:stop], None
    worded = [bool(row) and is_word(row[0]) and row[0] not in ("x", "×") for row in body]
    if 2 * sum(worded) > len(body) or worded == [False, True]:
        if body[0][0] == "" or is_number(body[0][0]):  # the columns are labelled by numbers
            above, body = [*above, body[0]], body[1:]
        side, body = [label_in(row[:1]) for row in body], [row[1:] for row in body]
    elif not (above and any(above[-1]) and not trimmed(above[-1])) and (
        numbered := _with_numbers_as_labels(body, count)
    ):
        return numbered

    printed = Printed(body, side, None, ([None, *above][-1], [*rows[stop:], None][0]))
    tops = [[cell for cell in row if cell not in ("", None)] for row in above[::-1][:2]]
    for top in sorted(filter(None, tops), key=len, reverse=True):
        has_corner = side and len(top) > len(side) and top[0] not in side and top[1] not in side
        headed = replace(printed, top=top[1:] if has_corner else top)
        if side is None or headed.shared_labels or len(top) >= max(2, len(body)):
            return headed
    return printed


def label_in(cells: Row | None) -> Any:
    """The label that some cells spell, if any."""
    cells = cells or []
    words = cells[:1] + [cell for cell in cells[1:] if not is_gap(cell)]
    words = words[1:] if len(cells) > 1 and is_blank(cells[0]) else words
    label = words[0] if len(words) == 1 else " ".join(map(str, words))
    return label.removesuffix(":") if isinstance(label, str) else label


def _is_caption(row: Row) -> bool:
    if not row or not isinstance(row[0], str) or is_number(row[0]) or row[0] == "#":
        return row[:1] == ["#"] and not any(map(is_number, row))
    return bool(CAPTION.fullmatch(" ".join(str(cell) for cell in row[:30] if cell != "")))


def _labelled(row: Row) -> Row:
    """A row whose first words are one cell."""
    count = max(1, sum(1 for _ in takewhile(is_word, row)))
    count -= count > 1 and row[count - 1] in CROSSED_OUT
    return [label_in(row[:count]), *row[count:]]


def _phylip(lines: list[Row]) -> Printed | None:
    """The number of items, and then each one's name and distances, which may run over lines."""
    (size,), *rows = (trimmed(line) or [""] for line in lines)
    if not str(size).isdecimal() or not rows or shape_of([[size], *rows]) or int(size) < 2:
        return None
    items: list[Row] = []
    for row in rows:
        if items and is_word(items[0][0]) and not is_word(row[0]):
            items[-1] += row
        else:
            items.append(_labelled(row))
    labels, body = [row[0] for row in items], [row[1:] for row in items if row[1:]]
    if not body or not shape_of(body) or abs(len(items) - int(size)) > 2:
        return None
    if len(items) != int(size):
        raise InputError(f"The first line says {size} items, but {len(items)} follow it.")
    return Printed(body, [row[0] for row in items if row[1:]], labels, is_similarity=False)


def _with_whole_labels(rows: list[Row]) -> list[Row]:
    """Where spaces part the cells, keep "New York", and "Site 1", "Site 2"..., in one piece."""
    rows = [[cell for cell in row if cell != ""] for row in rows]
    word = rows[-1][0]
    numbers = [row[1] for row in rows if len(row) > 1 and row[0] == word and word not in row[1:]]
    if is_word(word) and len(numbers) > 1 and _counts_up(numbers):
        rows = [
            re.sub(rf"(?<![^\t])({re.escape(word)})\t", r"\1 ", "\t".join(row)).split("\t")
            for row in rows
        ]
    rows = [_labelled(row) if any(map(is_number, row)) else row for row in rows]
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
    corner, is_shaped = rows[0][0], shape_of(rows) is not None
    top = trimmed(rows[0][1:] if is_word(corner) else rows[0])
    a, b = keys(top), keys(row[0] for row in rows[1:])
    is_headed = len(set(b)) == len(b) > 1 and not (is_shaped and is_number(corner))
    is_headed &= sorted(a) == sorted(b) or any(
        part in (b, b[1:], b[:-1]) for part in (a[1:], a[:-1])
    )
    labelled = rows[1:] if is_headed else rows
    body, names = [row for row in labelled if trimmed(row[1:])], [row[0] for row in labelled]
    before, after = (None if trimmed(row[1:]) else row for row in (labelled[0], labelled[-1]))
    side = [row[0] for row in body]
    printed = Printed([row[1:] for row in body], side, top if is_headed else None, (before, after))
    if not body or (not printed.shape and is_number(corner)):
        return None
    if is_headed:
        # Any symmetric square with a blank diagonal has a first row that equals its first column.
        is_hollow = a == b and printed.shape == shape_of(rows) == "square"
        is_hollow = is_hollow and all(row[n] == corner for n, row in enumerate(rows))
        if not is_hollow or corner != "":
            return None if is_hollow else printed
    else:
        # A dash after the first label is a diagonal, which an unlabelled triangle starts with.
        has_dash = any(isinstance(cell, str) and cell for cell in (before or [])[1:2])
        are_names = len(set(names)) == len(names) and all(map(str.isdecimal, keys(names)))
        is_begun = _counts_up(names) or before or keys(rows[0][1:2]) in (["0"], ["-"])
        if not (are_names and is_begun) or (is_shaped and not has_dash):
            return None
        if _counts_up(names) or printed.shape != "lower":
            return printed
    if count is not None:
        return printed if count == len(names) else None
    as_data = default_labels(len(names) + 1).tolist()
    ways = [("They are labels", {"labels": names}), ("They are distances", {"labels": as_data})]
    raise InputError(f"Are {listing(names)} labels or distances?", ways[: 1 + is_shaped])
