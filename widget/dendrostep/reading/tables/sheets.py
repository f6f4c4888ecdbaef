"""A file's cells as a table, less its titles, units, totals and footnotes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools, Ints
from dendrostep.errors import InputError
from dendrostep.reading.cells.grid import Cells, Source
from dendrostep.reading.cells.notation import numbers_in
from dendrostep.reading.cells.spans import CODE, EMPTY, OTHER, kept
from dendrostep.reading.layout import Kind, Layout
from dendrostep.reading.tables.headers import Top
from dendrostep.reading.tables.kinds import content_of, sampled, suggested_by
from dendrostep.reading.tables.totals import IS_SUMMARY
from dendrostep.reading.tables.values import totals_of
from dendrostep.wording import listing, quoted

IS_NOTE = re.compile(
    r"[*#©†(].*|.*:.*|(source|(foot)?note)s?\b.*|(\S+ ){3}.*\.|(\S+ ){6}.*", re.I | re.S
)
MOST_NOTES = 200


def layout_of_sheet(source: Source, line: Any, decimal: Any, told: Mapping[int, str]) -> Layout:
    """`line` is the header's, and `told` has "item" or "skip" for some lines, as the user says."""
    cells = source.cells
    if len(cells) == 1 and not line and cells.numbers.all():  # a list of points on a line
        cells = Cells.of(cells.at().T, cells.lines.repeat(cells.forms.size))
    top = Top(cells)
    header, start = top.header(line)
    is_item = (np.arange(len(cells)) >= start) & ~_is_footnote(cells, top, start)
    if header is not None:
        is_item[_header_again(cells, top, header)] = False
    for number, verdict in told.items():
        is_item[cells.lines == number] = verdict == "item"
    if not is_item.any():
        raise InputError("There are no rows to cluster: the file has only a header.")
    if header is not None and cells.lines[is_item.argmax()] not in told:
        top.check_first_rows(np.flatnonzero(is_item[: len(top.cells)])[:4].tolist())
    names = _header_names(cells, header, is_item, source.separator)
    layout, rows = _typed(cells[kept(is_item)], names, source, decimal), np.flatnonzero(is_item)
    totals, doubtful = totals_of(layout, np.flatnonzero(np.isin(cells.lines[rows], list(told))))
    if doubtful:
        number, label = int(cells.lines[rows[min(doubtful)]]), doubtful[min(doubtful)]
        ways = {"Leave it out": "skip", "Keep it": "item"}
        raise InputError(
            f"Line {number} is labelled {label!r}, but its numbers are not the sums or means of "
            "the rows above.",
            [(way, {"lines": {number: verdict}}) for way, verdict in ways.items()],
        )
    if totals and len(totals) < len(rows):
        is_item[rows[list(totals)]] = False
        layout = _typed(cells[is_item], names, source, decimal)
    skipped = cells[[row for row in np.flatnonzero(~is_item) if row != header]]
    firsts = skipped.at(np.arange(len(skipped)), skipped.filled.argmax(axis=1))
    passed_over = {**source.passed_over, **dict(zip(skipped.lines.tolist(), firsts, strict=True))}
    line = None if header is None else int(cells.lines[header])
    return replace(layout, header=line, passed_over=dict(sorted(passed_over.items())))


def _header_again(cells: Cells, top: Top, header: int) -> Ints:
    """The rows that repeat the header, in files that were joined."""
    again = np.flatnonzero(cells.forms[:, -1] == cells.forms[header, -1])
    for column in np.argsort(~top.cells.words[header], kind="stable"):
        again = again[cells.forms[again, column] == cells.forms[header, column]]
        if len(again) < 2:
            break
    for column in range(cells.forms.shape[1]) if len(again) > 1 else ():
        again = again[cells.at(again, column) == cells.at([header], column)]
    return again


def _is_footnote(cells: Cells, top: Top, start: int) -> Bools:
    """A note is known by its wording only where the items, such as times, are not worded so."""
    is_aside = np.zeros(len(cells), bool)
    firsts = top.firsts[start:][: max(1, (len(top.firsts) - start) // 2)]
    like_notes = 2 * sum(bool(IS_NOTE.fullmatch(str(cell))) for cell in firsts) > len(firsts)
    end = cells[max(start, len(cells) - MOST_NOTES) :]
    for number in range(len(end) - 1, 0, -1):
        # A bare name at the end is an item whose numbers are missing.
        row, above = end[number : number + 1], str(end.at([number - 1], 0)[0])
        if row.numbers[0, top.numeric].any():
            break
        first, count = str(row.at(row.filled)[0]), row.filled.sum()
        is_apart = end.lines[number] > end.lines[number - 1] + 1 and " " in first
        is_by_total = count == 1 and (IS_SUMMARY.fullmatch(first) or IS_SUMMARY.fullmatch(above))
        is_note = is_apart or is_by_total or (IS_NOTE.fullmatch(first) and not like_notes)
        # With no numbers to tell an item by, it is any row that is nearly full.
        if count > max(2, top.width / 2) and (like_notes or not len(top.numeric)):
            break
        if (
            is_note
            and row.words[row.filled][0]
            and (count < row.filled.size or is_apart and count == 1)
        ):
            is_aside[number - len(end) :] = True
    return is_aside


def _header_names(
    cells: Cells, header: int | None, is_item: Bools, separator: Any
) -> list[Any] | None:
    """The header's cells, once it is clear that every row's cells lie under the right ones."""
    lengths = cells.lengths[is_item]
    width = np.quantile(lengths, 0.5, method="lower") if header is None else cells.lengths[header]
    names = None if header is None else [" ".join(str(c).split()) for c in cells.at(header)]
    if names and header and cells.lines[header - 1] == cells.lines[header] - 1:
        above = cells.at(header - 1)  # a cell merged over two header rows
        is_stacked = bool(cells.filled[header - 1].sum() > 1)
        names = [
            n or " ".join(str(a).split()) * is_stacked for n, a in zip(names, above, strict=True)
        ]
    spilled = is_item & cells.filled[:, -1] & (cells.lengths > width)
    if separator is None or (names and names[-1]) or not spilled.any():
        return names
    if names and names[-2] and (lengths == width + 1).all():
        first = cells.values[is_item, 0]
        if separator != "," or (np.diff(first) == 1).all():
            return ["", *names[:-1]]  # R writes no header for the row names
    row = int(spilled.argmax())
    raise InputError(
        f"Line {cells.lines[row]} has more cells than {'the header has names' if names else 'most'}"
        f": {listing(cells.at(row), 12)}. Look for a doubled {separator!r}, or one inside a number "
        "or name, which then needs quotation marks."
    )


def _typed(cells: Cells, names: list[Any] | None, source: Source, decimal: Any) -> Layout:
    """Each column is stored as numbers where that loses nothing: 007 stays text."""
    in_use = cells.filled.any(axis=0) | (np.array(names) != "" if names else False)
    cells = cells[:, kept(in_use)]
    headers = _distinct(np.array(names)[in_use].tolist()) if names else range(in_use.sum())
    sample = cells.forms[sampled(len(cells))]
    others, filled = (sample == OTHER).sum(axis=0), (sample != EMPTY).sum(axis=0)
    contents, texts = [Kind.NUMBER] * len(headers), {}
    for position in np.flatnonzero((others > 1) | (2 * others >= filled)).tolist():
        if 2 * others[position] >= filled[position] or suggested_by(headers[position]):
            texts[position] = cells.at(slice(None), position)
            contents[position] = content_of(texts[position], headers[position])
    numeric = np.flatnonzero([content is Kind.NUMBER for content in contents])
    places = [f"column {quoted(headers[position])}" for position in numeric.tolist()]
    values, is_bad, decimal, doubts = numbers_in(
        cells[:, numeric], places, decimal, source.separator
    )

    is_text = (np.bitwise_or.reduce(cells.forms, axis=0)[numeric] & CODE) > 0
    is_text[list(doubts)] = True
    is_mixed = is_text | is_bad.any(axis=0)
    is_whole = ((np.abs(values) < 2**53) & (values == np.rint(values))).all(axis=0)
    columns = {
        p: _as_stored(texts[p], cells.filled[:, p]) for p in texts if contents[p] is not Kind.NUMBER
    }
    for place in np.flatnonzero(is_mixed):
        written = cells.at(slice(None), numeric[place])
        mixed = np.where(is_bad[:, place], written, values[:, place])
        columns[numeric[place]] = (
            _as_stored(written, cells.filled[:, numeric[place]]) if is_text[place] else mixed
        )
    parts = [pd.DataFrame(columns, pd.RangeIndex(len(cells)), copy=False)]
    for chosen, dtype in ((is_whole & ~is_mixed, np.int64), (~is_whole & ~is_mixed, float)):
        block = values[:, chosen].astype(dtype, copy=False)
        parts.append(pd.DataFrame(block, columns=numeric[chosen], copy=False))
    return Layout(
        pd.concat(parts, axis=1).sort_index(axis=1).set_axis(headers, axis=1),
        source=source,
        lines=cells.lines,
        decimal=decimal,
        contents=tuple(contents),
        converted={int(numeric[place]): values[:, place] for place in np.flatnonzero(is_mixed)},
        doubts={int(numeric[place]): doubt for place, doubt in doubts.items()},
    )


def _as_stored(cells: Any, filled: Bools) -> Any:
    if all(re.fullmatch(r"[1-9]\d{0,18}", str(cell)) and int(cell) < 2**63 for cell in cells):
        return cells.astype(np.int64)
    return pd.Series(cells if filled.all() else np.where(filled, cells, None)).infer_objects()


def _distinct(names: list[str]) -> list[str]:
    """Blank and repeated headers are told apart by their column's number."""
    seen: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or f"column {number}" * (number > 1)
        while name in seen:
            name = f"{name} ({number})"
        seen[name] = None
    return list(seen)
