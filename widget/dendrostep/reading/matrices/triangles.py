"""Tell whether a printed matrix has its diagonal, and name its items."""

import re
from typing import Any

import numpy as np

from dendrostep.arrays import Bools, Floats
from dendrostep.data import default_labels
from dendrostep.errors import InputError
from dendrostep.reading.matrices.printed import Printed, Row, keys, label_in, row_lengths, trimmed
from dendrostep.reading.matrices.squares import noise_floor
from dendrostep.reading.options import AS_POINTS
from dendrostep.wording import counted, listing, quoted


def on_diagonal(values: Floats, is_similarity: bool) -> Bools:
    """Which rows have, in the diagonal's place, zero, or for similarities the one largest value."""
    ends = values.diagonal()
    if not is_similarity:
        return np.abs(ends) <= noise_floor(values)
    usual = np.median(ends) if len(ends) > 1 else 1.0
    is_top = (values > usual + 1e-9 * abs(usual)).sum() <= (len(ends) > 2)  # but for a slip
    return np.isclose(ends, usual, rtol=1e-9, atol=0) & is_top


def place(printed: Printed, is_similarity: bool, count: int | None) -> tuple[Floats, Row | None]:
    """A row and a column for each item, and the labels. `count` is how many the user gave."""
    if printed.shape is None:
        raise _misshapen(printed)
    values, side, top, shape = printed.numbers[0], printed.side, printed.top, printed.shape
    m, labels = len(values), side
    if side and top and printed.shared_labels:
        top = top[1:] if _has_corner(printed, side, top, is_similarity) else top
        values, labels, shape = _by_labels(values, side, top, shape, count)
    elif shape != "square" and not _has_diagonal(printed, is_similarity, count):
        m, labels = m + 1, side and (side if count else _with_missing_label(printed, side))
    if max(m, len(labels or ())) > len(values):
        padding = ((1, 0), (0, 1)) if shape == "lower" else ((0, 1), (1, 0))
        values = np.pad(values, padding, constant_values=np.nan)
        np.fill_diagonal(values, np.nan)
    return values, labels if side or count else _checked_top(top, m)


def _checked_top(top: Row | None, m: int) -> Row | None:
    """One word above several items is a title."""
    if not top or len(top) == 1 < m:
        return None
    if len(top) != m:
        raise InputError(
            f"The matrix has {counted(m, 'item')}, but the line above it has {len(top)} labels: "
            f"{listing(top)}. Give one for each item, with tabs or commas between them if they "
            "have spaces, or delete that line."
        )
    return top


def _has_corner(printed: Printed, side: Row, top: Row, is_similarity: bool) -> bool:
    """Whether the header's first word is no item. It may be one whose row would be empty."""
    if len(top) <= len(side) or top[0] in side:
        return False
    if printed.shape != "lower":
        return True
    is_item = top[0] in (label_in(printed.stubs[0]), _next_in_line(side, "lower"))
    return not is_item and on_diagonal(printed.numbers[0], is_similarity).mean() > 0.5


def _by_labels(
    values: Floats, side: Row, top: Row, shape: str, count: Any
) -> tuple[Floats, Row, str]:
    """With no diagonal, the rows leave out the first item or the last, and columns the other."""
    rows, columns = keys(side), keys(top)
    if len(rows) == len(columns) and all(map(_is_respelt, rows, columns)):
        return values, side, shape
    if shape == "square" and sorted(rows) == sorted(set(columns)):
        places = {label: place for place, label in enumerate(columns)}
        return values.take([places[label] for label in rows], axis=1), side, shape
    if columns[1:] in (rows, rows[:-1]) and not (np.abs(np.triu(values, 1)) > 0).any():
        return values, [top[0], *side], "lower"
    if columns[:-1] in (rows, rows[1:]) and not (np.abs(np.tril(values, -1)) > 0).any():
        return values, [*side, top[-1]], "upper"
    if count:
        return values, side, shape
    raise _mismatch(side, top, shape)


def _is_respelt(row: str, column: str) -> bool:
    """pandas renames a repeated column "Ann.1", and R writes "New.York" and "X1"."""
    spellings = column, re.sub(r"\.\d+$", "", column), column[1:]
    return re.sub(r"\W", "", row) in (re.sub(r"\W", "", each) for each in spellings)


def _mismatch(side: Row, top: Row, shape: str) -> InputError:
    rows, columns = keys(side), keys(top)
    if shape == "lower" and columns[:-1] == rows:
        return InputError(f"Row {quoted(top[-1])} is missing: it heads a column. Add it.")
    odd = [label for label, key in zip(top, columns, strict=True) if key not in rows] or top
    in_place = (a == b or a not in columns for a, b in zip(rows, columns, strict=False))
    is_aligned = len(side) == len(top) and all(in_place)
    return InputError(
        f"The rows are {listing(side)} but the columns are {listing(top)}. A matrix needs the same "
        f"labels in the same order on both: check {quoted(odd[0])}.",
        [("Use the rows' labels", {"labels": side})] if is_aligned else [],
    )


def _has_diagonal(printed: Printed, is_similarity: bool, count: int | None) -> bool:
    values, side = printed.numbers[0], printed.side
    m, stub = len(values), printed.stubs[printed.shape != "lower"]
    absent = side and _next_in_line(side, printed.shape)
    if stub is not None and (label_in(stub) == absent if side else not trimmed(stub)):
        return False
    if count in (m, m + 1):
        return count == m
    if not side and printed.top == default_labels(m + 1).tolist():
        return False
    is_there = bool(on_diagonal(values, is_similarity).all())
    if m > 2 and not is_there:
        _check_ends(printed, is_similarity, absent)
    return is_there


def _check_ends(printed: Printed, is_similarity: bool, absent: Any) -> None:
    """Ask if the rows' ends are the other kind's diagonal, or this kind's with a slip."""
    values, side, is_lower = printed.numbers[0], printed.side, printed.shape == "lower"
    m, verb = len(values), "end" if is_lower else "start"
    labels = default_labels(m + 1).tolist()
    if side:
        labels = [absent, *side] if is_lower else [*side, absent]
    no_diagonal = [] if None in labels else [("It has no diagonal", {"labels": labels})]
    cells, ends = values[np.isfinite(values)], values.diagonal()
    has_zeros, has_ones = (cells > 0).sum() == len(cells) - m, ends[0] == 1 and (cells % 1).any()
    if (has_zeros if is_similarity else has_ones) and on_diagonal(values, not is_similarity).all():
        other = "distances" if is_similarity else "similarities"
        raise InputError(
            f"Every row {verb}s in {ends[0]:g}, like the diagonal of {other}.",
            [(f"They are {other}", {"kind": other}), *no_diagonal],
        )
    if (fits := on_diagonal(values, is_similarity)).mean() > 0.5:
        row = int(fits.argmin())
        raise InputError(
            f"Row {quoted(side[row]) if side else row + 1} does not {verb} in {ends[fits][0]:g}, "
            "as the others do. If those are the diagonal, correct it.",
            no_diagonal,
        )


def _next_in_line(side: Row, shape: str | None) -> str | None:
    """The label before B, C, D, or after P1, P2, P3."""
    if not (first := re.fullmatch(r"(.*?)(\d+|(?<![A-Za-z])[A-Za-z])", str(side[0]))):
        return None
    stem, end = first.groups()
    code, write = (int(end), str) if end.isdigit() else (ord(end), chr)
    before, *run, after = (f"{stem}{write(code + step)}" for step in range(-1, len(side) + 1))
    label = before if shape == "lower" else after
    return label if run == list(map(str, side)) and label[len(stem) :].isalnum() else None


def _with_missing_label(printed: Printed, side: Row) -> Row:
    is_lower = printed.shape == "lower"
    stub, top = printed.stubs[not is_lower], printed.top or [""]
    label = (stub != top and label_in(stub)) or top[is_lower - 1]
    if not (label := label or _next_in_line(side, printed.shape)):
        raise InputError(
            f"These {len(side)} rows have no diagonal, so there are {len(side) + 1} items, and the "
            f"{'first' if is_lower else 'last'} has no label. Write it on a line of its own. A "
            "diagonal is all zeros for distances, or all equal and largest for similarities."
        )
    return [label, *side] if is_lower else [*side, label]


def _misshapen(printed: Printed) -> InputError:
    """Name the first row that departs from the shape that most rows have."""
    m, lengths = len(printed.body), np.array([len(trimmed(row)) for row in printed.body])
    if len(set(lengths)) == 1 and lengths[0] != m:
        return not_square(m, lengths[0])
    shape, fit = max(row_lengths(m).items(), key=lambda shape: (lengths == shape[1]).sum())
    row, whole = int((lengths != fit).argmax()), shape if shape == "square" else f"{shape} triangle"
    return InputError(
        f"Row {quoted(printed.side[row]) if printed.side else row + 1} has "
        f"{counted(lengths[row], 'number')} ({listing(trimmed(printed.body[row]))}), but in this "
        f"{whole} of {m} rows it needs {fit[row]}. Check it, and that each row is on one line."
    )


def not_square(rows: int, columns: int) -> InputError:
    size = f"{counted(rows, 'row')} and {counted(columns, 'column')} of numbers"
    return InputError(f"A matrix is a square or a triangle, but this has {size}.", [AS_POINTS])
