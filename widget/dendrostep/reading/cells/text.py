"""Text as cells: its separator, its quotation marks, and the lines that are only decoration."""

import csv
import re
import unicodedata
from itertools import islice
from typing import Any

import numpy as np

from dendrostep.arrays import Ints, strips
from dendrostep.reading.cells.grid import Cells, Source, padded
from dendrostep.reading.cells.numerals import is_number, is_word
from dendrostep.reading.cells.spans import LONGEST_NUMBER, Spans
from dendrostep.threads import in_threads

SEPARATORS = "\t;|&,"
SAMPLE_LINES, SAMPLE_CELLS, SAMPLE_CHARACTERS = 60, 30, 2000
LATEX_ROW_END = r"\\\\ *(\\hline *)?(?=\n|$)"
HASH = re.compile(r"^#+ *(?! *of )")
MATLAB_ROWS = re.compile(r";\s*[\d.]+[ ,]+[\d.]+[ ,]*($|[;\] ,])")
# A comment, Excel's "sep=;", a code fence, or one of Markdown's and LaTeX's rules.
NO_ROW = re.compile(
    r'\n *(?:(?P<comment>#[#!].*|# +[^\d\s].*|#|// .*|% .*)|"?sep=(?P<separator>[ -~\t])"?[;,\t]*'
    r"|```.*|(?=[-=_+|: ]*[-=_]{3})[-=_+|: ]*|\\(?:hline|\w+rule|begin\{.*|end\{.*))"
    r" *(?=\n|$)"
)


def normal(text: str) -> str:
    """One spelling for accents, and plain spaces except those that group digits."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", text).replace("\ufeff", "")
    return re.sub(r"\u00a0(?!(?<=\d\u00a0)\d{3}\b)", " ", text)


def from_text(text: str, separator: str | None = None) -> Source:
    newline = "\r\n" if "\r\n" in text[:100_000] else "\n"
    text = normal(text)
    for odd, plain in (("\0", ""), ("\r\n", "\n"), ("\r", "\n")):
        text = text.replace(odd, plain) if odd[0] in text else text
    if not re.search(r"\S\s*\n\s*\S", text) and MATLAB_ROWS.search(text):
        text = text.strip("[] \n").replace(";", "\n")  # MATLAB's [0 2; 2 0]
    elif re.match(r"\s*(\w+ *= *)?((np\.)?array\(|\[\s*\[|\[[-\d. ,]*\](?!,\w))", text):
        rows = re.findall(r"\[([^\[\]]*)\]", text)
        text = "\n".join(" ".join(row.replace(",", " ").replace("'", '"').split()) for row in rows)
    if "&" in text and re.search(LATEX_ROW_END, text):
        text = re.sub(rf"{LATEX_ROW_END}|\\hline|\\textbf|[${{}}]", "", text)

    comments: dict[int, str] = {}
    if "#" in text or NO_ROW.search("\n" + text[:100_000]):
        text, line, start = "\n" + text, 0, 0
        for found in NO_ROW.finditer(text):
            line, start = line + text.count("\n", start, found.end()), found.end()
            separator = separator or found["separator"]
            comments |= {line: found["comment"]} if found["comment"] else {}
        text = NO_ROW.sub("\n", text)[1:]
    lines = list(islice(re.finditer(r"(?m)^[ \t]*\S.*", text), SAMPLE_LINES))
    sample = [line[0][:SAMPLE_CHARACTERS] for line in lines]
    separator = separator or _separator(sample)
    above = text.count("\n", 0, lines[0].start()) if lines else 0
    if above in comments and _is_heading(comments[above], lines[0][0], separator):
        heading = HASH.sub("", comments.pop(above))
        text = "\n" * (above - 1) + heading + text[lines[0].start() - 1 :]
    cells = _split_cells(text, separator).without_empty()
    return Source("text", cells, separator, newline=newline, passed_over=comments)


def _split_line(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line
    lines = [line[: csv.field_size_limit()]]
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True), [])


def _is_heading(comment: str, below: str, separator: str) -> bool:
    """Whether a comment names the columns, as NumPy's `savetxt` writes them."""
    names, row = (_split_line(line, separator) for line in (HASH.sub("", comment), below))
    is_prose = separator == " " and re.search(r"[,:.]( |$)", comment)
    return len(names) == len(row) and any(map(is_number, row[1:] or row)) and not is_prose


def _separator(lines: list[str]) -> str:
    """Of those that part many of the lines, the one that leaves the most text as numbers."""

    def score(separator: str) -> tuple[int, int]:
        rows = splits[separator]
        digits = sum(len(cell.strip()) for row in rows for cell in row if is_number(cell))
        return digits, sum(len(row) > 1 for row in rows)

    def parts_many(separator: str) -> bool:
        rows = splits[separator]
        rows = [row for row in rows if any(map(str.isdigit, "".join(row)))] or rows
        parted = sum(len(row) > 2 or (len(row) == 2 and all(row)) for row in rows)
        return parted >= max(1, len(rows) // 4)

    def masked(quoted: re.Match[str]) -> str:
        return '"1"' if is_number(quoted[0][1:-1]) else "x"

    lines = [re.sub(r'"[^"]*"', masked, line) for line in lines]
    splits = {s: [_split_line(line, s)[:SAMPLE_CELLS] for line in lines] for s in SEPARATORS + " "}
    best = max(filter(parts_many, SEPARATORS), key=score, default=None)
    while len(lines) > 2 and is_word(lines[-1].split()[0]) and not re.search(r",\d", lines[-1]):
        lines = lines[:-1]  # footnotes
    # "70 274" and "Oslo 8,5" are two cells each if the lines above them have two words too.
    *above, last = splits[" "][: len(lines)] or [[]]
    fitting = [row for row in above if len(row) == len(last) > 1 and "," not in "".join(row)]
    is_spaced = any(is_word(row[0]) for row in fitting)
    if best == "," and not re.search(r"(?<!\d),|,(?!\d)", "\n".join(lines)):
        # Every comma is between digits, so they may all be decimal commas.
        has_heading = any(map(is_word, lines[0].split())) and "," not in lines[0]
        if has_heading and all(map(is_number, lines[1:])):
            return "\t"
        if is_spaced or any(sum(map(is_number, row)) > 1 for row in [*above, last]):
            return " "
    if best is None and 2 * len(fitting) > len(above) and all(map(is_number, last)):
        return " "
    if best in (None, "\t") and parts_many(" ") and score(" ")[0] > score("\t")[0]:
        rows = splits["\t"]
        is_tabbed = len(set(map(len, rows))) == 1 and all(row[0] for row in rows[1:])
        has_gaps = any("" in row[1:-1] or re.search(r"[^\W\d] \w", "\t".join(row)) for row in rows)
        return "\t" if best and (is_tabbed or has_gaps) else " "
    return best or "\t"


def _split_cells(text: str, separator: str) -> Cells:
    text = text.replace("\t", " ") if separator == " " else text
    content = text.encode(errors="replace") + (b"\n" * (text[-1:] != "\n") + bytes(LONGEST_NUMBER))
    buffer = np.frombuffer(content, np.uint8)

    def ends_in(part: slice) -> Any:
        is_end = (buffer[part] == ord("\n")) | (buffer[part] == ord(separator))
        return np.flatnonzero(is_end).astype(np.int32) + part.start

    ends = np.concatenate(list(in_threads(ends_in, strips(len(buffer), 1, 1 << 19))))
    line_ends = row_ends = np.flatnonzero(buffer[ends] == ord("\n"))
    lines = np.arange(1, len(line_ends) + 1)
    spaces = [space for space in b" \t" if space != ord(separator) and space in content]
    starts, stops = _trimmed(buffer, np.append(np.int32(0), ends[:-1] + 1), ends, spaces)
    is_cell = stops > starts if separator == " " else None
    if has_quotes := b'"' in content:
        is_outside = _unquote(content, starts, stops, line_ends, separator)
        is_cell = is_outside if is_cell is None else is_cell & is_outside
        row_ends = line_ends[is_outside[line_ends]]
        lines = lines[np.append(True, is_outside[line_ends[:-1]])]
        starts, stops = _trimmed(buffer, starts, stops, list(b" " * (b" " in content)))
    if is_cell is not None:
        row_ends, starts, stops = np.cumsum(is_cell)[row_ends] - 1, starts[is_cell], stops[is_cell]
    lengths = np.diff(row_ends, prepend=-1)
    spans = Spans(
        buffer, padded(starts, lengths, 0), padded(stops - starts, lengths, 0), has_quotes
    )
    return Cells.of(spans, lines, lengths)


def _trimmed(buffer: Any, starts: Any, stops: Any, spaces: list[int]) -> tuple[Any, Any]:
    is_space = np.isin(np.arange(256), spaces)
    for edge, step in ((starts, 1), (stops, -1)) if spaces else ():
        moving = np.flatnonzero(is_space.take(buffer.take(edge - (step < 0))) & (starts < stops))
        while len(moving):
            edge[moving] += step
            is_left = starts[moving] < stops[moving]
            moving = moving[is_left & is_space[buffer[edge[moving] - (step < 0)]]]
    return starts, stops


def _unquote(content: bytes, starts: Any, stops: Any, line_ends: Ints, separator: str) -> Any:
    """Join the pieces of each quoted cell into the last, and say which pieces are left.

    A quotation mark that closes nothing, or only by swallowing whole rows, is part of the text.
    """
    buffer = np.frombuffer(content, np.uint8)
    quoted = re.compile(rb'"[^"]*(?:""[^"]*)*"(?= *[\n%s])' % re.escape(separator.encode()))
    opening = np.flatnonzero((buffer.take(starts) == ord('"')) & (stops > starts))
    sizes, last_two = stops[opening] - starts[opening], buffer[stops[opening] - [[1], [2]]]
    is_closed = (last_two[0] == ord('"')) & (sizes > 1) & ((last_two[1] != ord('"')) | (sizes == 2))
    unclosed, widths = opening[~is_closed], np.diff(line_ends, prepend=-1)
    bare = [line for line in content[:100_000].split(b"\n") if b'"' not in line]
    usual = max((line.count(separator.encode()) + 1 for line in bare), default=0)
    stop, spans = 0, []
    for piece, start in zip(unclosed.tolist(), starts[unclosed].tolist(), strict=True):
        if start >= stop and (found := quoted.match(content, start)):
            if breaks := found[0].count(b"\n"):
                line = np.searchsorted(line_ends, piece)
                if widths[line] == widths[line + breaks] == usual > 1:
                    continue
            stop = found.end()
            spans.append((piece, stop))
    first, end = np.array(spans, np.intp).reshape(-1, 2).T
    last = np.searchsorted(stops, end)
    depth = np.zeros(len(starts), np.int8)
    depth[first], starts[last] = 1, starts[first]
    depth[last] -= 1
    is_outside = np.cumsum(depth, dtype=np.int8) == 0
    whole = np.zeros(len(starts), bool)
    whole[opening[is_closed]] = whole[last] = True
    starts += whole
    stops -= whole
    return is_outside
