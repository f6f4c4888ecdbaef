"""Text or a worksheet as a grid of cells, before anything is made of them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from dendrostep.arrays import Bools, Ints
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.progress import report
from dendrostep.reading.numerals import is_number, is_word

SEPARATORS = "\t;|&,"
SAMPLE_CHARACTERS = 200_000
SAMPLE_ROWS = 60
MEMORY_PER_CHARACTER = 18
LATEX_ROW_END = r"\\\\ *(\\hline *)?(?=\n|$)"
END = "\uffff"
# Code fences, Markdown's and LaTeX's rules, and Excel's "sep=;".
DECORATION = re.compile(
    r'```.*|"?sep=."?|(?=.*[-=_]{3})[-=_+|: ]*|\\(hline|\w+rule|begin\{.*|end\{.*)'
)


@dataclass(frozen=True)
class Grid:
    """No row or column is wholly empty. An empty cell holds ""."""

    cells: Any
    filled: Bools
    lines: Ints
    """Where each row is in the file, counted from 1."""
    lengths: Ints
    """How many cells each row had before it was padded."""
    separator: str | None


def from_rows(rows: Iterable[tuple[int, Sequence[Any]]], separator: str | None = None) -> Grid:
    """A grid from rows of any length, each with its line number."""
    flat: list[Any] = []
    lines, counts = [], []
    for line, row in rows:
        flat += row
        lines.append(line)
        counts.append(len(row))
        if len(counts) % 1000 == 0:
            report(f"row {line:,}")
    lengths = np.array(counts, np.intp)
    height, width = len(lengths), int(lengths.max(initial=0))
    require_memory(
        20 * height * width, f"A table of {height:,} by {width:,} cells", "Use a part of it."
    )
    cells = np.full((height, width), "", dtype=object)
    tidied = map(_tidy if separator is None else str.strip, flat)
    cells[np.arange(width) < lengths[:, None]] = np.fromiter(tidied, object, len(flat))
    filled = cells != ""
    kept_rows, kept_columns = filled.any(axis=1), filled.any(axis=0)
    if not (kept_rows.all() and kept_columns.all()):
        cells, filled = (part[np.ix_(kept_rows, kept_columns)] for part in (cells, filled))
    return Grid(cells, filled, np.array(lines, np.intp)[kept_rows], lengths[kept_rows], separator)


def _tidy(cell: Any) -> Any:
    return _normal(cell).strip() if isinstance(cell, str) else "" if cell is None else cell


def _normal(text: str) -> str:
    """One spelling for accents, and plain spaces except those that group digits."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", text).replace("\ufeff", "")
    return re.sub(r"\u00a0(?!(?<=\d\u00a0)\d{3}\b)", " ", text)


def plain_text(text: str) -> str:
    return _normal(text).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def from_text(text: str) -> Grid:
    require_memory(
        MEMORY_PER_CHARACTER * len(text),
        f"Reading {len(text) / 1e6:,.0f} MB of text cell by cell",
        "Read what you need with pandas, and pass that on.",
    )
    text = plain_text(text)
    if "\n" not in text.strip() and re.search(r";\s*[\d.]+[ ,]+[\d.]+[ ,]*($|[;\] ,])", text):
        text = text.strip("[] \n").replace(";", "\n")  # MATLAB's [0 2; 2 0]
    elif re.match(r"\s*(\w+ *= *)?((np\.)?array\(|\[\s*\[|\[[-\d. ,]*\](?!,\w))", text):
        text = _without_brackets(text)
    lines = text.split("\n")
    for number in {*range(min(SAMPLE_ROWS, len(lines))), *range(len(lines))[-5:]}:
        if DECORATION.fullmatch(lines[number].strip()):
            lines[number] = ""
    text = "\n".join(lines)
    del lines
    if "&" in text and re.search(LATEX_ROW_END, text):
        text = re.sub(rf"{LATEX_ROW_END}|\\hline|\\textbf|[${{}}]", "", text)
    separator = _separator(text[:SAMPLE_CHARACTERS].lstrip("\n"))
    return from_rows(_rows(text, separator), separator)


def _without_brackets(text: str) -> str:
    """A list of lists, or a printed array, with a row on each line."""
    rows = re.findall(r"\[([^\[\]]*)\]", text)
    return "\n".join(" ".join(row.replace(",", " ").replace("'", '"').split()) for row in rows)


def _reader(text: str, separator: str) -> Any:
    text = text.replace("\t", " ") if separator == " " else text
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(text: str, separator: str) -> Iterable[tuple[int, list[str]]]:
    reader, line = _reader(f"{text}\n{END}", separator), 1
    try:
        for row in reader:
            if row == [END]:
                return
            yield line, row
            start, line = line, reader.line_num + 1
    except csv.Error:  # a cell of over 128 KB
        start = line
    raise InputError(f'A quotation mark (") in line {start} is never closed. Close or delete it.')


def _separator(sample: str) -> str:
    """Of those that part many of the lines, the one that leaves the most text as numbers."""

    def split(separator: str) -> list[list[str]]:
        rows = filter(None, _reader(sample[: csv.field_size_limit()], separator))
        return [row[:SAMPLE_ROWS] for row in islice(rows, SAMPLE_ROWS) if "".join(row).strip()]

    def score(separator: str) -> tuple[int, int]:
        rows = splits[separator]
        digits = sum(len(cell.strip()) for row in rows for cell in row if is_number(cell))
        return digits, sum(len(row) > 1 for row in rows)

    def parts_many(separator: str) -> bool:
        rows = [row for row in splits[separator] if any(map(str.isdigit, "".join(row)))]
        rows = rows or splits[separator]
        parted = sum(len(row) > 2 or (len(row) == 2 and all(row)) for row in rows)
        return parted >= max(1, len(rows) // 4)

    splits = {separator: split(separator) for separator in SEPARATORS + " "}
    choices = [separator for separator in SEPARATORS if parts_many(separator)]
    best = max(choices, key=score) if choices else None
    if best == "," and not re.search(r"(?<!\d),|,(?!\d)", sample):
        # Every comma is between digits, so they may all be decimal commas.
        first, *rest = splits["\t"]
        has_heading = any(map(is_word, first[0].split())) and "," not in first[0]
        if has_heading and all(is_number(row[0]) for row in rest):
            return "\t"
        counts = [sum(map(is_number, row)) for row in splits[" "] if len(row) > 1]
        if max(counts, default=0) > (0 if has_heading and len(rest) < 4 else 1):
            return " "
    if best in (None, "\t") and parts_many(" ") and score(" ")[0] > score("\t")[0]:
        has_gaps = any(
            "" in row[1:-1] or re.search(r"[^\W\d] \w", "\t".join(row)) for row in splits["\t"]
        )
        return "\t" if best and has_gaps else " "
    return best or "\t"
