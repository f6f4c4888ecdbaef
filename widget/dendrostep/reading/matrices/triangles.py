"""Put a printed matrix's numbers in their places, and name its items."""

import operator
import re
from typing import Any, NamedTuple

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import default_labels
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.matrices.printed import (
    AS_POINTS,
    Printed,
    Row,
    Shape,
    key,
    stub_label,
    trimmed,
)
from dendrostep.wording import counted, listing, quoted


class Placed(NamedTuple):
    values: Floats
    """Square, with NaN for a blank and infinity for a cell that is no number."""
    labels: Row | None
    bad_cell: Any = None
    """The first such cell."""


def diagonal_says(printed: Printed) -> bool | None:
    """True if the diagonal is that of similarities, False if of distances, and None if neither."""
    shape, (rows, _) = printed.shape, printed.numbers
    if shape is None or (printed.side and printed.top and _union(printed.side, printed.top)):
        return False if shape == "lower" and _slip(_ends(rows, shape), rows, False) else None
    if shape == "square" and printed.side and printed.top:
        rows = list(align(np.array(rows), printed.side, printed.top[-len(rows) :], len(rows))[0])
    ends = _ends(rows, shape)
    zeros = (np.abs(ends) < 1e-7).sum()
    if zeros == len(ends) or (
        (printed.labels_match or shape != "square") and 2 * zeros > len(ends)
    ):
        return False
    return True if _is_diagonal(ends, rows, is_similarity=True) else None


def place(printed: Printed, is_similarity: bool, count: int | None) -> Placed:
    """`count` is the number of labels that the user gave, if any."""
    shape, m = printed.shape, len(printed.body)
    if shape is None:
        raise _misshapen(printed)
    require_memory(24 * m * m, f"A {m:,} x {m:,} matrix", "Use fewer items.")
    rows, bad_cell = printed.numbers
    side, top = printed.side, printed.top
    if shape == "square":
        values = np.array(rows)
        labels = side or _top_alone(top, m, count)
        if side and top and printed.shared_labels:
            values, labels = align(values, side, top[-m:], count)
        return Placed(values, labels, bad_cell)

    labels = None
    if side and top and printed.shared_labels:
        labels = _union(side, top)
        if labels is None and list(map(key, side)) != list(map(key, top)) and not count:
            raise _mismatch(side, top)
        ends = _ends(rows, shape)
        is_diagonal = _is_diagonal(ends, rows, is_similarity) or _slip(ends, rows, is_similarity)
        if labels and top[1:] == side and is_diagonal:
            is_corner = key(stub_label(printed.before)) != key(top[0])
            labels = None if is_corner and _next_in_line(side, "lower") != top[0] else labels
        if labels and shape == "upper" and key(labels[0]) != key(side[0]):
            labels = None  # the extra word is the corner's
        if labels and shape == "lower" and key(labels[0]) == key(side[0]):
            raise InputError(f"Row {quoted(labels[-1])} is missing: it heads a column. Add it.")
        has_diagonal = labels is None
    else:
        has_diagonal = _has_diagonal(printed, rows, shape, is_similarity, count)
    n = m + (not has_diagonal)
    values = np.full((n, n), np.nan)
    for number, row in enumerate(rows):
        if shape == "lower":
            values[number + n - m, : len(row)] = row
        else:
            values[number, n - len(row) :] = row
    if side is None:
        return Placed(values, _top_alone(top, n, count), bad_cell)
    if not has_diagonal and labels is None and count is None:
        labels = _with_missing_label(printed, side, shape)
    return Placed(values, side if has_diagonal else labels, bad_cell)


def _ends(rows: list[Floats], shape: Shape) -> Floats:
    """The cells that are, or lie next to, the diagonal."""
    if shape == "square":
        return np.array([row[number] for number, row in enumerate(rows)])
    return np.array([row[-1 if shape == "lower" else 0] for row in rows])


def _is_diagonal(ends: Floats, rows: list[Floats], is_similarity: bool) -> bool:
    cells = np.concatenate(rows)
    cells = cells[np.isfinite(cells)]
    if len(cells) == 0:
        return False
    if not is_similarity:
        return bool((np.abs(ends) <= min(1e-15, 1e-14 * np.abs(cells).max())).all())
    top = cells.max() if len(ends) > 1 else 1.0
    return bool(np.isclose(ends, top, rtol=1e-9, atol=0).all())


def _slip(ends: Floats, rows: list[Floats], is_similarity: bool) -> tuple[int, float] | None:
    """If most of the ends are a diagonal, the first row whose end is not, and what it should be."""
    usual = float(np.median(ends)) if is_similarity else 0.0
    if len(ends) < 3 or 2 * (ends == usual).sum() <= len(ends):
        return None
    is_top = not is_similarity or usual >= np.sort(np.concatenate(rows))[-2]
    return (int((ends != usual).argmax()), usual) if is_top else None


def _has_diagonal(
    printed: Printed, rows: list[Floats], shape: Shape, is_similarity: bool, count: int | None
) -> bool:
    m, ends = len(rows), _ends(rows, shape)
    stub = printed.before if shape == "lower" else printed.after
    is_empty_row = stub is not None and not trimmed(stub[1:] if printed.side else stub)
    if is_empty_row and (
        not printed.side or stub_label(stub) == _next_in_line(printed.side, shape)
    ):
        return False
    if count in (m, m + 1):
        return count == m
    if printed.side is None and len(printed.top or ()) == m + 1 and (printed.top or "")[0] == "A":
        return False
    if _is_diagonal(ends, rows, is_similarity):
        return True
    if m < 3:
        return False
    cells, verb = np.concatenate(rows), "end" if shape == "lower" else "start"
    names = printed.side and _next_in_line(printed.side, shape)
    all_labels = default_labels(m + 1).tolist()
    if printed.side and names:
        all_labels = [names, *printed.side] if shape == "lower" else [*printed.side, names]
    no_diagonal = [("It has no diagonal", {"labels": all_labels})] * bool(names or not printed.side)
    is_fractions = ends[0] == 1 and (cells % 1).any()
    if _is_diagonal(ends, rows, not is_similarity) and (
        is_fractions or (is_similarity and (cells > 0).sum() == len(cells) - m)
    ):
        other = "distances" if is_similarity else "similarities"
        raise InputError(
            f"Every row {verb}s in {ends[0]:g}, like the diagonal of {other}.",
            [(f"They are {other}", {"kind": other}), *no_diagonal],
        )
    if slip := _slip(ends, rows, is_similarity):
        row, usual = slip
        raise InputError(
            f"Row {quoted(printed.side[row]) if printed.side else row + 1} does not {verb} in "
            f"{usual:g}, as the others do. If those are the diagonal, correct it.",
            no_diagonal,
        )
    return False


def _union(side: Row, top: Row) -> Row | None:
    """All the labels, if the rows leave out the first or the last, as they do with no diagonal."""
    rows, columns = list(map(key, side)), list(map(key, top))
    if rows == columns:
        return None
    if columns[1:] in (rows, rows[:-1]) and columns[0] not in rows[-1:]:
        return [top[0], *side]
    if columns[:-1] in (rows, rows[1:]):
        return [*side, top[-1]]
    return None


def align(values: Floats, side: Row, top: Row, count: Any) -> tuple[Floats, Row]:
    """A square whose rows and columns are the same items in the same order, or given labels."""
    rows, columns = list(map(key, side)), list(map(key, top))
    # pandas renames a repeated column "Ann.1", and R writes "New.York" and "X1".
    is_renamed = len(rows) == len(columns) and all(
        re.sub(r"\W", "", a)
        in (re.sub(r"\W", "", form) for form in (b, re.sub(r"\.\d+$", "", b), b[1:]))
        for a, b in zip(rows, columns, strict=True)
    )
    if is_renamed or not set(rows) & set(columns):
        return values, side
    if sorted(rows) == sorted(columns) and len(set(rows)) == len(rows):
        places = {label: place for place, label in enumerate(columns)}
        return np.ascontiguousarray(values[:, [places[label] for label in rows]]), side
    labels = _union(side, top)
    if labels and len(side) == len(top):
        is_lower = key(labels[0]) != rows[0]
        rest = values[np.triu_indices(len(side), 1) if is_lower else np.tril_indices(len(side), -1)]
        if not np.nan_to_num(rest).any():
            padding = ((1, 0), (0, 1)) if is_lower else ((0, 1), (1, 0))
            values = np.pad(values, padding, constant_values=np.nan)
            np.fill_diagonal(values, np.nan)
            return values, labels
    if count:
        return values, side
    raise _mismatch(side, top)


def _top_alone(top: Row | None, n: int, count: int | None) -> Row | None:
    if count is not None or top is None or (len(top) == 1 and n > 1):
        return None
    if len(top) != n:
        raise InputError(
            f"The matrix has {counted(n, 'item')}, but the line above it has {len(top)} labels: "
            f"{listing(top)}. Give one for each item, with tabs or commas between them if they "
            "have spaces, or delete that line."
        )
    return top


def _next_in_line(side: Row, shape: Shape) -> str | None:
    """The label before B, C, D, or after P1, P2, P3."""
    parts = [re.fullmatch(r"(.*?)(\d+|(?<![A-Za-z])[A-Za-z])", str(label)) for label in side]
    found = [part.groups() for part in parts if part]
    if len(found) < len(side) or len({(stem, end.isdigit()) for stem, end in found}) > 1:
        return None
    stem, is_digits = found[0][0], found[0][1].isdigit()
    codes = [int(end) if is_digits else ord(end) for _, end in found]
    code = codes[0] - 1 if shape == "lower" else codes[-1] + 1
    if (np.diff(codes) != 1).any() or not (code >= 0 if is_digits else chr(code).isalpha()):
        return None
    return f"{stem}{code if is_digits else chr(code)}"


def _with_missing_label(printed: Printed, side: Row, shape: Shape) -> Row:
    stub = printed.before if shape == "lower" else printed.after
    label = stub_label(stub) if stub != printed.top else None
    if label is None and printed.top:
        label = printed.top[0 if shape == "lower" else -1]
    label = _next_in_line(side, shape) if label is None else label
    if label is None:
        raise InputError(
            f"These {len(side)} rows have no diagonal, so there are {len(side) + 1} items, and the "
            f"{'first' if shape == 'lower' else 'last'} has no label. Write it on a line of its "
            "own. A diagonal is all zeros for distances, or all equal and largest for similarities."
        )
    return [label, *side] if shape == "lower" else [*side, label]


def _mismatch(side: Row, top: Row) -> InputError:
    odd = [label for label in top if key(label) not in set(map(key, side))] or top
    is_misspelt = len(side) == len(top) == sum(map(operator.eq, side, top)) + 1
    return InputError(
        f"The rows are {listing(side)} but the columns are {listing(top)}. A matrix needs the same "
        f"labels in the same order on both: check {quoted(odd[0])}.",
        [("Use the rows' labels", {"labels": side})] if is_misspelt else [],
    )


def _misshapen(printed: Printed) -> InputError:
    """Name the first row that departs from the shape that most rows have."""
    m, lengths = len(printed.body), np.array([len(trimmed(row)) for row in printed.body])
    shapes = {
        "a lower triangle": np.arange(1, m + 1),
        "an upper triangle": np.arange(m, 0, -1),
        "a square": np.full(m, m),
    }
    if len(set(lengths)) == 1 and lengths[0] != m:
        return not_square(m, lengths[0])
    shape = max(shapes, key=lambda name: (shapes[name] == lengths).sum())
    row = int((shapes[shape] != lengths).argmax())
    cells = listing(trimmed(printed.body[row]))
    name = quoted(printed.side[row]) if printed.side else row + 1
    return InputError(
        f"Row {name} has {counted(lengths[row], 'number')} ({cells}), "
        f"but in {shape} of {m} rows it needs {shapes[shape][row]}. Check that row, and that each "
        "row is on one line."
    )


def not_square(rows: int, columns: int) -> InputError:
    return InputError(
        f"A matrix is a square or a triangle, but this has {counted(rows, 'row')} and "
        f"{counted(columns, 'column')} of numbers.",
        [AS_POINTS],
    )
