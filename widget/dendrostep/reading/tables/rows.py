"""Rule 1: the table is the largest block of lines of one width. Two real ones are a question."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from dendrostep.errors import InputError
from dendrostep.reading.cells.numerals import is_number, is_word
from dendrostep.reading.layout import Source
from dendrostep.reading.tables.headers import Top
from dendrostep.wording import sentence_list

MOST_BLOCKS, ROWS_SEEN, MOST_TITLES, MOST_NOTES = 30, 12, 20, 200
IS_NOTE = re.compile(r"(?is)[*#©†(!].*|.*:.*|(source|note)s?\b.*|(\S+ ){3}.*\.|(\S+ ){6}.*")


def find_table(whole: Source, line: Any, told: Mapping[int, str]) -> tuple[Source, int | None, Any]:
    """The lines around the table, the header's place among them, and which of them are items.

    `line` and `told` are the options `header` and `lines`.
    """
    source = _block(whole, line, told)
    top, is_item = Top(source), np.zeros(len(source.lines), bool)
    header, start = top.header_and_start(line)
    is_item[start : _end_of_items(source, top, start)] = True
    if header is not None:  # files that were joined have it again
        names, last = source.cells[header], np.flatnonzero(source.filled[header])[-1]
        again = np.flatnonzero(source.cells[:, last] == names[last])
        is_item[again[(source.cells[again] == names).all(axis=1)]] = False
    for number, verdict in told.items():
        is_item[source.lines == number] = verdict == "item"
    if not is_item.any():
        raise InputError("There are no rows to cluster: the file has only a header.")
    rows = np.flatnonzero(is_item[: len(top.lines)])
    if header is not None and len(rows) and source.lines[rows[0]] not in told:
        top.check_first_rows(rows)
    return source, header, is_item


def _block(whole: Source, line: Any, told: Mapping[int, str]) -> Source:
    """The table, with the titles just above it and the notes below it."""
    end = min((number for number in told if told[number] == "end"), default=np.inf)
    source = whole.part(slice(np.searchsorted(whole.lines, end)))
    if not len(source.lines) or (line and line not in source.lines):
        raise InputError(f"Line {line or 1} is empty or past the end, so it cannot be the header.")
    start = np.searchsorted(source.lines, (line or 0) - 1)  # a header's cells may reach a line up
    start += 0 if line is False else _start_of_table(source.part(slice(start, None)), line, told)
    counts = source.filled[start:].sum(axis=1)
    start += 0 if line else max(0, (2 * counts > np.median(counts)).argmax() - MOST_TITLES)
    items = np.searchsorted(source.lines, [number for number in told if told[number] == "item"])
    return source.part(slice(min([start, *items]), None)).without_empty()


def _start_of_table(source: Source, line: Any, told: Mapping[int, str]) -> int:
    """A blank line and then a header start a table. What is above the first may be its preamble."""
    edges = [0, *(np.flatnonzero(np.diff(source.lines) > 1) + 1).tolist(), len(source.lines)]
    heads: dict[int, int] = {}  # from where each table's titles start, to its header
    for start, stop in [(a, b) for a, b in pairwise(edges) if edges[2:] and b - a > 2][
        :MOST_BLOCKS
    ]:
        row = Top(
            source.part(slice(start, min(stop, start + ROWS_SEEN))).without_empty()
        ).own_header()
        is_again = (source.cells[start] == source.cells[[*heads.values()]]).all(axis=1).any()
        if row is not None and not is_again and source.lines[start + row] not in told:
            heads[start] = start + row
    starts = sorted({0, *heads})
    if starts[1:] and not line and _is_preamble(source, starts[1], 0 in heads):
        del starts[0]
    if starts[1:]:
        raise _which_table(source, starts, heads)
    return starts[0]


def _is_preamble(source: Source, stop: int, has_header: bool) -> bool:
    """Settings such as "Gain, 2" have one number to a line, and are far from the most."""
    numbers, size = Top(source.part(slice(stop))).numbers, source.filled[:stop].sum()
    is_small = size * (3 if has_header else 0.2) < source.filled[stop:].sum()
    return bool(is_small and np.count_nonzero(numbers > 1) < 2)


def _which_table(source: Source, starts: list[int], heads: dict[int, int]) -> InputError:
    rows = [heads.get(start, start) for start in starts]
    lines, ways = source.lines[rows].tolist(), []
    for start, line, after in zip(starts[:8], lines, [*starts[1:], None], strict=False):
        options: dict[str, Any] = {"header": line} if start in heads else {}
        options |= {"lines": {int(source.lines[after]): "end"}} if after else {}
        ways.append((f"Read the one at line {line}", options))
    if (source.filled[rows] == source.filled[rows[0]]).all():
        between = np.concatenate([source.lines[start : heads[start] + 1] for start in starts[1:]])
        ways.append(("They are one table", {"lines": dict.fromkeys(between.tolist(), "skip")}))
    where = sentence_list(list(map(str, lines)))
    return InputError(f"There are {len(rows)} tables here, which start in lines {where}.", ways)


def _end_of_items(source: Source, top: Top, start: int) -> int:
    """Where the notes start. A bare name at the end is none, but an item that lacks its numbers."""
    end = len(source.lines)
    like_notes = IS_NOTE.fullmatch(str(source.cells[min(start, end - 1), 0]))  # as times are
    for row in range(end - 1, max(start, end - MOST_NOTES), -1):
        first, *others = map(str, source.cells[row, source.filled[row]])
        is_full = len(others) >= max(2, top.width // 2) and (like_notes or not len(top.numeric))
        if is_full or any(map(is_number, source.cells[row, top.numeric])):
            break
        is_apart = source.lines[row] > source.lines[row - 1] + 1 and (" " in first or others)
        if is_word(first) and (is_apart or (IS_NOTE.fullmatch(first) and not like_notes)):
            end = row
    return end
