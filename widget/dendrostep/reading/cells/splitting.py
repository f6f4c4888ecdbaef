"""Delimited text as cells. Arrow's CSV parser splits it, and every cell stays text."""

import csv
import re
from contextlib import suppress
from typing import Any

import numpy as np

from dendrostep.arrays import Ints, strips
from dendrostep.errors import InputError
from dendrostep.reading.cells.grid import Cells, padded, require_cells
from dendrostep.threads import in_threads, thread_count

TOO_LONG = "A cell is far too long for a table. Take out the column that holds it."


def split_line(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        raise InputError(TOO_LONG) from None


def split_text(content: bytes, separator: str, width: int) -> Cells:
    """`content` is UTF-8, and `width` is how many cells most rows have."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if separator == " ":
        spare = r"(?m)^ +| +(\r?)$|( ) +"
        content = pc.replace_substring_regex(content.replace(b"\t", b" "), spare, r"\1\2").as_py()
    lines = None
    with suppress(InputError):  # a stray quotation mark can make one row of all the rest
        written, rows, lengths = _parsed(content, separator, width)
        if b'"' not in content or _is_plainly_quoted(content, written, len(rows)):
            lines = np.arange(1, len(rows) + 1)
    if lines is None:
        text = _requoted(content.decode().replace("\r\n", "\n"), separator)
        written, rows, lengths = _parsed(text.encode(), separator, width)
        breaks = pc.count_substring(written, "\n").to_numpy().reshape(-1, len(rows))
        heights = breaks.sum(axis=0)[rows] + 1
        lines = np.cumsum(heights) - heights + 1
    parts = [written[batch] for batch in strips(len(written), 1)]
    if b" " in content or (separator != "\t" and b"\t" in content):
        parts = list(in_threads(pc.ascii_trim_whitespace, parts))
    written = pa.concat_arrays([chunk for part in parts for chunk in part.chunks])
    filled = (np.asarray(pc.binary_length(written)) > 0).reshape(-1, len(rows))
    filled = filled if (lengths == width).all() else filled.take(rows, axis=1)
    starts = np.arange(0, len(written), len(rows))
    return Cells(written, rows, starts, filled.T, lines, lengths).without_empty()


def _parsed(content: bytes, separator: str, width: int) -> tuple[Any, Ints, Ints]:
    """The cells column after column, each row's place in a column, and each row's length."""
    import pyarrow as pa
    import pyarrow.csv as arrow

    content = content if content.endswith(b"\n") else content + b"\n"
    names = list(map(str, range(width)))
    uneven: dict[int, str] = {}
    reading = arrow.ReadOptions(column_names=names, block_size=min(2**20 + 2000 * width, 2**30))
    parsing = arrow.ParseOptions(delimiter=separator, ignore_empty_lines=False)
    parsing.newlines_in_values = b'"' in content
    typing = arrow.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)

    def keep(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    # Rows of other lengths are handed over, but only with their numbers if there is one thread.
    for use_threads in (True, False) if len(content) > 2**20 and thread_count() > 1 else (False,):
        reading.use_threads = use_threads
        if not use_threads:
            parsing.invalid_row_handler = keep
        with suppress(pa.ArrowInvalid):
            table = arrow.read_csv(pa.py_buffer(content), reading, parsing, typing)
            break
    else:
        raise InputError(TOO_LONG)
    others = [split_line(line, separator) for line in uneven.values()]
    height, count, widest = len(table), len(others), max([width, *map(len, others)])
    require_cells(height + count, widest)
    below = pa.array(padded(others, widest).ravel("F"), pa.string())
    chunks: list[Any] = []
    for position in range(widest):
        chunks += table[position].chunks if position < width else [pa.repeat("", height)]
        chunks += [below.slice(position * count, count)] if count else []
    places = np.fromiter(uneven, int) - np.arange(count)
    rows = np.insert(np.arange(height), places, np.arange(count) + height)
    lengths = np.insert(np.full(height, width), places, list(map(len, others)))
    return pa.chunked_array(chunks, pa.string()), rows, lengths


def _is_plainly_quoted(content: bytes, written: Any, height: int) -> bool:
    """Whether each line was one row, and no space hid a quotation mark from the parser."""
    if np.count_nonzero(np.frombuffer(content, np.uint8)[:-1] == ord("\n")) >= height:
        return False
    has_marks = any(b'"' in bytes(chunk.buffers()[2] or b"") for chunk in written.chunks)
    return not (has_marks and b' "' in content)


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
