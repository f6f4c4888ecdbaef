"""A file's cells as a table, less its titles, units, totals and footnotes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools
from dendrostep.errors import InputError
from dendrostep.reading.cells import Cells, Source, is_number, is_word, kept, numbers_in, scanned
from dendrostep.reading.columns.contents import content_of, sampled
from dendrostep.reading.columns.names import suggested_by
from dendrostep.reading.layout import Kind, Layout
from dendrostep.reading.rows.headers import FIRST_COLUMNS, Top
from dendrostep.reading.rows.stacks import check_one_table
from dendrostep.reading.rows.totals import IS_SUMMARY, totals_of
from dendrostep.wording import listing, quoted

IS_NOTE = re.compile(
    r"[*#©†(].*|.*:.*|(source|(foot)?note)s?\b.*|(\S+ ){3}.*\.|(\S+ ){6}.*", re.I | re.S
)
MOST_NOTES = 200


def layout_of_sheet(source: Source, line: Any, decimal: Any, told: Mapping[int, str]) -> Layout:
    """`line` is the header's, and `told` has the user's verdict on some other lines."""
    whole = source.cells
    if len(whole) == 1 and not line and whole.numbers.all():  # a list of points on a line
        whole = replace(Cells.of(whole.at().T), lines=whole.lines.repeat(whole.filled.size))
    first = min([line or 0, *(number for number in told if told[number] == "item")]) - 1
    last = min((number for number in told if told[number] == "end"), default=np.inf)
    window = slice(*np.searchsorted(whole.lines, [first, last]))
    cells = whole[window].without_empty()
    if not len(cells) or (line and line not in cells.lines):
        raise InputError(f"Line {line or 1} is empty or past the end, so it cannot be the header.")
    top = Top(cells)
    header, start = top.header(line)
    if header is not None:
        check_one_table(cells, header, start, told)
    is_item = np.zeros(len(cells), bool)
    is_item[start : len(cells) - _count_notes(cells, top, start)] = True
    if header is not None:  # files that were joined have it again
        position = int(np.flatnonzero(cells.filled[header])[-1])
        again = np.flatnonzero(cells.column(position) == cells.at([header], position)[0])
        is_item[again[(cells.at(again) == cells.at(header)).all(axis=1)]] = False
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
        layout = _typed(cells[kept(is_item)], names, source, decimal)
    line = None if header is None else int(cells.lines[header])
    is_used = whole.lines == (line or 0)
    is_used[window] |= is_item
    skipped = whole[np.flatnonzero(~is_used)]
    firsts = skipped.at(np.arange(len(skipped)), skipped.filled.argmax(axis=1))
    passed_over = {**source.passed_over, **dict(zip(skipped.lines.tolist(), firsts, strict=True))}
    return replace(layout, header=line, passed_over=dict(sorted(passed_over.items())))


def _count_notes(cells: Cells, top: Top, start: int) -> int:
    """A note is known by its wording only where the items, such as times, are not worded so."""
    firsts = top.written[start:, 0][: max(1, (len(top.written) - start) // 2)]
    like_notes = 2 * sum(bool(IS_NOTE.fullmatch(str(cell))) for cell in firsts) > len(firsts)
    end, count = cells[max(start, len(cells) - MOST_NOTES) :, :FIRST_COLUMNS], 0
    for number in range(len(end) - 1, 0, -1):
        row, filled = end.at(number), end.at(number, end.filled[number])
        # With no numbers to tell an item by, it is any row that is nearly full.
        is_full = len(filled) > max(2, top.width / 2) and (like_notes or not len(top.numeric))
        if is_full or not len(filled) or any(map(is_number, row[top.numeric])):
            break
        # A bare name at the end is an item whose numbers are missing.
        first, above, is_alone = str(filled[0]), str(end.at(number - 1)[0]), len(filled) == 1
        is_apart = end.lines[number] > end.lines[number - 1] + 1 and " " in first
        is_by_total = is_alone and (IS_SUMMARY.fullmatch(first) or IS_SUMMARY.fullmatch(above))
        is_note = is_apart or is_by_total or (IS_NOTE.fullmatch(first) and not like_notes)
        if is_note and is_word(first) and (len(filled) < len(row) or (is_apart and is_alone)):
            count = len(end) - number
    return count


def _header_names(
    cells: Cells, header: int | None, is_item: Bools, separator: Any
) -> list[Any] | None:
    """The header's cells, once it is clear that every row's cells lie under the right ones."""
    lengths = cells.lengths[is_item]
    width = np.bincount(lengths).argmax() if header is None else cells.lengths[header]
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
        first = scanned(cells[is_item, :1])[1][:, 0]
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
    headers = _unique_headers(np.array(names)[in_use].tolist()) if names else range(in_use.sum())
    sample = cells[sampled(len(cells))]
    numbers, filled = np.isfinite(scanned(sample)[1]).sum(axis=0), sample.filled.sum(axis=0)
    contents = [Kind.NUMBER] * len(headers)
    columns: dict[int, Any] = {}
    for position in np.flatnonzero((numbers < filled - 1) | (2 * numbers <= filled)).tolist():
        if 2 * numbers[position] <= filled[position] or suggested_by(headers[position]):
            columns[position] = cells.column(position)
            contents[position] = content_of(columns[position].array, headers[position], position)
    numeric = np.flatnonzero([content is Kind.NUMBER for content in contents])
    columns = {p: column for p, column in columns.items() if contents[p] is not Kind.NUMBER}
    places = [f"column {quoted(headers[position])}" for position in numeric.tolist()]
    found = numbers_in(cells[:, numeric], places, decimal, source.separator)
    values, is_bad, is_text, decimal, doubts = found

    is_text[list(doubts)] = True
    is_mixed = is_text | is_bad.any(axis=0)
    is_whole = _are_whole(values[:100]) & ~is_mixed
    is_whole[is_whole] = _are_whole(values[:, kept(is_whole)])
    for place, position in zip(np.flatnonzero(is_mixed), numeric[is_mixed], strict=True):
        columns[position] = cells.column(position)
        if not is_text[place]:
            columns[position] = np.where(is_bad[:, place], columns[position], values[:, place])
        elif all(re.fullmatch(r"[1-8]\d{0,18}|9\d{0,17}", str(c)) for c in columns[position]):
            columns[position] = columns[position].astype(np.int64)
    parts = [pd.DataFrame(columns, pd.RangeIndex(len(cells)), copy=False)]
    for chosen, dtype in ((is_whole, np.int64), (~is_whole & ~is_mixed, float)):
        block = values[:, kept(chosen)].astype(dtype, copy=False)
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


def _are_whole(values: Any) -> Any:
    return ((np.abs(values) < 2**53) & (values == np.rint(values))).all(axis=0)


def _unique_headers(names: list[str]) -> list[str]:
    """Blank and repeated headers are told apart by their column's number."""
    seen: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or f"column {number}" * (number > 1)
        while name in seen:
            name = f"{name} ({number})"
        seen[name] = None
    return list(seen)
