"""Text as cells: its separator, and the lines that are only decoration."""

import re
import unicodedata
from itertools import islice
from statistics import mode

import numpy as np

from dendrostep.reading.cells.grid import Source
from dendrostep.reading.cells.numerals import is_number, is_word
from dendrostep.reading.cells.pastes import HEAD, as_rows
from dendrostep.reading.cells.splitting import split_line, split_text

SEPARATORS = "\t;|&,"
SAMPLE_LINES, SAMPLE_CELLS, SAMPLE_CHARACTERS = 60, 30, 2000
LOOSE_SPACE = re.compile(r"\u00a0(?!(?<=\d\u00a0)\d{3}\b)")
HASH = re.compile(r"^#+ *(?! *of )")
# A comment, Excel's "sep=;", a code fence, or one of Markdown's and LaTeX's rules.
NO_ROW = re.compile(
    rb'\n *(?:(?P<comment>#[#!].*|# +[^\d\s].*|#|// .*|% .*)|"?sep=(?P<sep>[ -~\t])"?[;,\t]*'
    rb"|```.*|(?=[-=_+|: ]*[-=_]{3})[-=_+|: ]*|\\(?:hline|\w+rule|begin\{.*|end\{.*))"
    rb"[ \r]*(?=\n|$)"
)


def normal(text: str) -> str:
    """One spelling for accents, and plain spaces except those that group digits."""
    text = unicodedata.normalize("NFC", text).replace("\ufeff", "")
    return LOOSE_SPACE.sub(" ", text) if "\u00a0" in text else text


def from_text(text: str, separator: str | None = None, saved: bytes | None = None) -> Source:
    """`saved` is the same text as UTF-8, if that is at hand: Arrow takes nothing else."""
    # The characters that combine start at U+0300, whose first byte is 0xCC.
    is_normal = saved and np.frombuffer(saved, np.uint8).max() < 0xCC and "\u00a0" not in text
    tidy = text if is_normal else normal(text)
    content = saved if saved and tidy == text else tidy.encode(errors="replace")
    newline = "\r\n" if b"\r\n" in content[:HEAD] else "\n"
    if re.search(rb"\r[^\n]", content[:HEAD]):  # as old Macs end lines
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    content, comments, declared = _without_comments(as_rows(content.replace(b"\0", b"")))
    found = list(islice(re.finditer(rb"(?m)^[ \t]*\S.*", content), SAMPLE_LINES))
    lines = [line[0].decode().partition("\r")[0] for line in found]
    separator = separator or declared or _separator([line[:SAMPLE_CHARACTERS] for line in lines])
    above = content.count(b"\n", 0, found[0].start()) if found else 0
    if above in comments and _is_heading(comments[above], lines[0], separator):
        heading = "\n" * (above - 1) + HASH.sub("", comments.pop(above))
        content = heading.encode() + memoryview(content)[found[0].start() - 1 :]
    width = mode([len(split_line(line, separator)) for line in lines[-9:]] or [1])
    cells = split_text(content, separator, width)
    return Source("text", cells, separator, newline=newline, passed_over=comments)


def _without_comments(content: bytes) -> tuple[bytes, dict[int, str], str | None]:
    """The text with those lines emptied, the comments by line, and the separator it declares."""
    # Most long files have their comments at the top, and the rest need not be searched.
    has_others = any(b"#" not in found[0] for found in NO_ROW.finditer(b"\n" + content[:HEAD]))
    stop = len(content) if has_others else content.find(b"\n", content.rfind(b"#") + 1)
    top = b"\n" + (content[:stop] if stop >= 0 else content)
    comments, declared, line, start = {}, None, 0, 0
    for found in NO_ROW.finditer(top):
        line, start = line + top.count(b"\n", start, found.end()), found.end()
        declared = declared or (found["sep"] or b"").decode()
        if found["comment"]:
            comments[line] = found["comment"].decode().rstrip("\r")
    if line:
        content = NO_ROW.sub(b"\n", top)[1:] + memoryview(content)[len(top) - 1 :]
    return content, comments, declared


def _is_heading(comment: str, below: str, separator: str) -> bool:
    """Whether a comment names the columns, as NumPy's `savetxt` writes them."""
    names, row = (split_line(line, separator) for line in (HASH.sub("", comment), below))
    is_prose = separator == " " and re.search(r"[,:.]( |$)", comment)
    return len(names) == len(row) and any(map(is_number, row[1:] or row)) and not is_prose


def _is_footnote(line: str) -> bool:
    return all(map(is_word, line.split()[:1])) and not re.search(r",\d", line)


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
    splits = {s: [split_line(line, s)[:SAMPLE_CELLS] for line in lines] for s in SEPARATORS + " "}
    best = max(filter(parts_many, SEPARATORS), key=score, default=None)
    while len(lines) > 2 and _is_footnote(lines[-1]):
        lines = lines[:-1]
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
        rows, is_even = splits["\t"], {s: len(set(map(len, splits[s]))) == 1 for s in "\t "}
        is_tabbed = is_even["\t"] and all(row[0] for row in rows[1:])
        has_gaps = any("" in row[1:-1] or re.search(r"[^\W\d] \w", "\t".join(row)) for row in rows)
        is_lined_up = is_even[" "] and not is_even["\t"]  # by whatever mix of tabs and spaces
        return "\t" if best and (is_tabbed or has_gaps) and not is_lined_up else " "
    return best or "\t"
