"""Delimited text as cells. Arrow's CSV parser splits it, and every cell stays text."""

import csv
import re
from contextlib import suppress
from typing import Any

import numpy as np

from dendrostep.errors import InputError
from dendrostep.reading.cells.grid import Cells, blank_grid, require_cells
from dendrostep.threads import thread_count

TOO_LONG = "A cell is far too long for a table. Take out the column that holds it."


def split_line(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        raise InputError(TOO_LONG) from None


def split_text(text: str, separator: str, width: int) -> Cells:
    """`width` is how many cells most rows have."""
    import pyarrow.compute as pc

    if separator == " ":
        text = pc.replace_substring_regex(text, r"\t[ \t]*| [ \t]+", " ").as_py()
        text = text.replace(" \n", "\n").replace("\n ", "\n").strip(" ")
    has_spaces = " " in text or (separator != "\t" and "\t" in text)
    has_quotes, is_done = '"' in text, False
    with suppress(InputError):  # a stray quotation mark can make one row of all the rest
        written, places, lengths = _parsed(text, separator, width)
        lines = np.arange(len(places)) + 1
        is_padded = has_quotes and has_spaces and separator != " " and ' "' in text
        is_done = not is_padded and not (has_quotes and len(lines) <= text.count("\n", 0, -1))
    if not is_done:
        written, places, lengths = _parsed(_requoted(text, separator), separator, width)
        heights = pc.count_substring(written, "\n").to_numpy()[places].sum(axis=1) + 1
        lines = np.cumsum(heights) - heights + 1
    written = pc.ascii_trim_whitespace(written) if has_spaces else written
    filled, is_even = np.asarray(pc.not_equal(written, "")), (lengths == width).all()
    filled = filled[:-1].reshape(width, -1).T if is_even else filled[places]
    return Cells(written, places, filled, lines, lengths).without_empty()


def _parsed(text: str, separator: str, width: int) -> tuple[Any, Any, Any]:
    """The cells end to end, a grid of their places, and each row's length."""
    import pyarrow as pa
    import pyarrow.csv as arrow

    content = pa.array([text if text.endswith("\n") else text + "\n"], pa.string()).buffers()[2]
    names = list(map(str, range(width)))
    uneven: dict[int, Any] = {}
    reading = arrow.ReadOptions(column_names=names, block_size=min(2**20 + 2000 * width, 2**30))
    parsing = arrow.ParseOptions(delimiter=separator, ignore_empty_lines=False)
    parsing.newlines_in_values = '"' in text
    typing = arrow.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)

    def keep(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    # Rows of other lengths are handed over, but only with their numbers if there is one thread.
    for use_threads in (True, False) if len(text) > 2**20 and thread_count() > 1 else (False,):
        reading.use_threads = use_threads
        if not use_threads:
            parsing.invalid_row_handler = keep
        with suppress(pa.ArrowInvalid):
            table = arrow.read_csv(content, reading, parsing, typing)
            break
    else:
        raise InputError(TOO_LONG)
    uneven = {row: split_line(line, separator) for row, line in uneven.items()}
    require_cells(len(table), width)
    rest = pa.array([*(cell for row in uneven.values() for cell in row), ""])
    written = pa.concat_arrays([*(part for column in table for part in column.chunks), rest])
    lengths, start = np.full(len(table) + len(uneven), width), len(table) * width
    lengths[list(uneven)] = list(map(len, uneven.values()))
    places = np.arange(start, dtype=np.int32).reshape(width, -1).T
    if uneven:
        grid = blank_grid(len(lengths), max(width, lengths.max()), len(written) - 1, np.int32)
        grid[np.delete(np.arange(len(grid)), list(uneven)), :width], places = places, grid
    for row, cells in uneven.items():
        places[row, : len(cells)] = np.arange(start, start := start + len(cells))
    return written, places, lengths


def _requoted(text: str, separator: str) -> str:
    """A quotation mark that closes nothing, or only by swallowing whole rows, is made text."""
    bare = [line for line in text[:100_000].split("\n") if '"' not in line]
    usual, edge = max((line.count(separator) for line in bare), default=0), f"\n\\{separator}"

    def mended(found: re.Match[str]) -> str:
        cell = found[1] or ""
        if "\n" in cell:
            start, stop = text.rfind("\n", 0, found.start()) + 1, text.find("\n", found.end())
            first, *_, last = text[start : stop if stop > 0 else None].split("\n")
            if first.count(separator) == last.count(separator) == usual > 0:
                return '""""' + cell
        return '"' + cell if cell else '""""'

    return re.sub(rf'(?<![^{edge}]) *"([^"]*+(?:""[^"]*+)*+"(?= *(?:[{edge}]|$)))?', mended, text)
