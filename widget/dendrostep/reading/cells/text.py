"""Text as cells: its comments, and the separator that gives its lines one width."""

import csv
import io
import re
import unicodedata
from dataclasses import replace
from itertools import pairwise
from statistics import mode
from typing import Any

import numpy as np

from dendrostep.errors import InputError
from dendrostep.reading.cells.numerals import is_number
from dendrostep.reading.cells.pastes import as_rows
from dendrostep.reading.layout import Source

# Of those that do equally well, the first is taken. With none, each line is one cell.
SEPARATORS = [*"\t;|&, ", None]
SAMPLE_LINES, SAMPLE_CELLS = 40, 30
LOOSE_SPACE = re.compile(r"\u00a0(?!(?<=\d\u00a0)\d{3}\b)")
HASH = re.compile(r"^#+ *(?! *of )")
# A comment, Excel's "sep=;", a code fence, or one of Markdown's and LaTeX's rules.
NO_ROW = re.compile(
    r" *(?:(?P<comment>#[#!].*|# +(?!\d+(?:[\t,;|]|[ \d.]*$)).*|#|// .*|%|% .*)|```.*"
    r'|"?sep=(?P<sep>.)"?[;,\t]*|(?=[-=_+|: ]*[-=_]{3})[-=_+|: ]*|\\(?:hline|\w+rule|\w+\{.*))\s*'
)
HEADING = re.compile(r" *((19|20)\d\d *|[^\W\d][^;|]*)?")
TWO_NUMBERS = re.compile(r"(\S+ +)?-?[\d.,]*[\d.]( +-?[\d.,]*[\d.])+|.*\d *\t *-?\d.*")


def normal(text: str) -> str:
    """One spelling for accents, and plain spaces except those that group digits."""
    text = unicodedata.normalize("NFC", text).replace("\ufeff", "").replace("\0", "")
    return LOOSE_SPACE.sub(" ", text) if "\u00a0" in text else text


def from_text(text: str, separator: str | None = None) -> Source:
    if re.match(r"\s*>.*\s+[A-Za-z*-]{3,}\s", text[:100_000] + "\n"):
        hint = "Use ds.sequences(...), which counts their differences."
        raise InputError("These look like sequences in FASTA, and not like a table.", hint=hint)
    lines = io.StringIO(as_rows(normal(text)), newline=None).readlines()
    comments, declared = _take_comments(lines)
    first = next((place for place, line in enumerate(lines) if line.strip()), 0)
    try:
        separator = separator or declared or _separator(lines[first:])
        if first in comments and _is_heading(comments[first], lines[first], separator):
            lines[first - 1] = HASH.sub("", comments.pop(first))
        source = Source.of("text", *_split(lines, separator))
    except csv.Error:
        raise InputError("A cell is far too long, or a quotation mark is never closed.") from None
    _check_one_separator(source.cells[1:99, :1].ravel().tolist())
    newline = "\r\n" if "\r\n" in text[:100_000] else "\n"
    return replace(source, separator=separator, newline=newline, comments=comments)


def _check_one_separator(firsts: list[str]) -> None:
    """A file that was opened wrongly and saved again has a row's number stuck to its first cell."""
    stuck = [cell for cell in firsts if re.fullmatch(r"\d+[,;]-?[\d.]+", cell)]
    if stuck == firsts and not all(map(is_number, stuck)):
        raise InputError(f"The rows have two separators, one of them in {stuck[0]!r}. Use one.")


def _take_comments(lines: list[str]) -> tuple[dict[int, str], str | None]:
    """Empty the lines that are no rows. Return the comments by line, and a declared separator."""
    comments: dict[int, str] = {}
    declared = None
    for place in [place for place, line in enumerate(lines) if line[0] in ' #/%"s`-=_+|:\\']:
        if found := NO_ROW.fullmatch(lines[place]):
            lines[place], declared = "\n", declared or found["sep"]
            comments |= {place + 1: found["comment"].strip()} if found["comment"] else {}
    return comments, declared


def _reader(lines: list[str], separator: str) -> Any:
    spaced = (line.replace("\t", " ").strip() for line in lines) if separator == " " else lines
    return csv.reader(spaced, delimiter=separator, skipinitialspace=True)


def _split(lines: list[str], separator: str) -> tuple[Any, list[int], Any]:
    """All cells in a row, with each row's length and first line."""
    _quote_stray_marks(lines, separator)
    reader, cells, lengths, ends = _reader(lines, separator), [], [], [0]
    for row in reader:
        cells += row
        lengths.append(len(row))
        ends.append(reader.line_num)
    return map(str.strip, cells), lengths, np.add(ends[:-1], 1)


def _quote_stray_marks(lines: list[str], separator: str) -> None:
    """A quotation mark that could close only by swallowing whole rows is text."""
    unclosed = [place for place, line in enumerate(lines) if '"' in line and line.count('"') % 2]
    whole = [line.count(separator) for line in lines[:1000] if not line.count('"') % 2]
    usual = mode(whole or [0])
    if all(lines[place].count(separator) >= usual > 0 for place in unclosed):
        for place in unclosed:
            pieces = lines[place].rstrip("\n").replace('"', '""').split(separator)
            lines[place] = separator.join(map('"{}"'.format, pieces))


def _is_heading(comment: str, below: str, separator: str) -> bool:
    """Whether a comment names the columns, as NumPy's `savetxt` writes them."""
    names, row = (next(_reader([line], separator)) for line in (HASH.sub("", comment), below))
    is_prose = separator == " " and re.search(r"[,:.]( |$)", comment)
    return len(names) == len(row) and any(map(is_number, row[1:] or row)) and not is_prose


def _separator(lines: list[str]) -> str:
    """Of those that give many lines one width, or a triangle's, the one that parts them best."""
    middle = max(SAMPLE_LINES, len(lines) // 2)
    sample = filter(str.strip, lines[:SAMPLE_LINES] + lines[middle : middle + SAMPLE_LINES])
    masked = [re.sub(r'"[^"]*"', _masked, line).rstrip("\n") for line in sample]
    blocks = {each: _block(masked, each) if each else _one_column(masked) for each in SEPARATORS}
    if 0 in blocks["\t"] and 0 not in blocks[" "]:  # only tabs fit the header
        del blocks[" "]
    most = max(map(len, blocks.values()))
    fitting = [separator for separator, rows in blocks.items() if 2 * len(rows) >= max(most, 1)]
    return max(fitting, key=lambda each: _merit(blocks[each], each), default=None) or "\t"


def _masked(quoted: re.Match[str]) -> str:
    return "1" if is_number(quoted[0][1:-1]) else "x"


def _one_column(lines: list[str]) -> dict[int, list[str]]:
    """By place, each line that is a number and the line above it, unless some have more."""
    places = [n for n, line in enumerate(lines) if re.match(r" *[^\w\s]?\d", line)]
    if not all(is_number(lines[place]) for place in places):
        return {}
    return {n: [lines[n]] for place in places for n in (max(place - 1, 0), place)}


def _block(lines: list[str], separator: str) -> dict[int, list[str]]:
    """By place, the lines that it parts into one width, or into widths that change by one."""
    rows = [line.split(None if separator == " " else separator) for line in lines]
    widths = [len(row) for row in rows]
    usual = mode(sorted(filter((1).__lt__, widths), reverse=True) or [0])
    places = [n for n, width in enumerate(widths) if width == usual]
    if len(set(widths)) > len(places) > 0:
        places = _stairs(lines, widths) or places
    return {n: rows[n][:SAMPLE_CELLS] for n in places}


def _stairs(lines: list[str], widths: list[int]) -> list[int]:
    places = [n for n, line in enumerate(lines) if re.search(r"\d|^\W+$", line)]
    return [n for a, b in pairwise(places) if abs(widths[a] - widths[b]) == 1 for n in (a, b)]


def _merit(block: dict[int, list[str]], separator: str | None) -> tuple[Any, ...]:
    """Best is to leave no numbers unparted, then to be a tab, then to reach the header."""
    cells = [cell.strip() for row in block.values() for cell in row]
    words = [cell for cell in cells if not is_number(cell)]
    if separator == " ":
        is_clean = not re.search(r"[;|&]|,\S*\d|\d,|\w,\w", " ".join(words))
    else:
        is_clean = not any(map(TWO_NUMBERS.fullmatch, cells if separator == "," else words))
    top = min((n for n in block if n + 1 in block), default=SAMPLE_LINES)
    has_numbers = len(words) < len(cells)
    # Names over numbers are the header. A title that happens to fit reaches higher, and is none.
    is_headed = has_numbers and all(map(HEADING.fullmatch, block.get(top, ["0"])))
    return is_clean, separator == "\t", 1 if is_headed else -top, has_numbers and separator != " "
