"""Text as cells: its separator, and the lines that are only decoration."""

import re
import unicodedata
from io import IncrementalNewlineDecoder
from itertools import islice
from statistics import mode

from dendrostep.reading.cells.grid import Source
from dendrostep.reading.cells.numerals import is_number, is_word
from dendrostep.reading.cells.splitting import split_line, split_text

SEPARATORS = "\t;|&,"
SAMPLE_LINES, SAMPLE_CELLS, SAMPLE_CHARACTERS = 60, 30, 2000
LATEX_ROW_END = r"\\\\ *(\\hline *)?(?=\n|$)"
LOOSE_SPACE = re.compile(r"\u00a0(?!(?<=\d\u00a0)\d{3}\b)")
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
    return LOOSE_SPACE.sub(" ", text) if "\u00a0" in text else text


def from_text(text: str, separator: str | None = None) -> Source:
    newline = "\r\n" if "\r\n" in text[:100_000] else "\n"
    text = IncrementalNewlineDecoder(None, True).decode(normal(text).replace("\0", ""), True)
    if not re.search(r"\S\s*\n\s*\S", text) and MATLAB_ROWS.search(text):
        text = text.strip("[] \n").replace(";", "\n")  # MATLAB's [0 2; 2 0]
    elif re.match(r"\s*(\w+ *= *)?((np\.)?array\(|\[\s*\[|\[[-\d. ,]*\](?!,\w))", text):
        rows = re.findall(r"\[([^\[\]]*)\]", text)
        text = "\n".join(" ".join(row.replace(",", " ").replace("'", '"').split()) for row in rows)
    if "&" in text[:100_000] and re.search(LATEX_ROW_END, text):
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
    width = mode([len(split_line(line[0], separator)) for line in lines[-9:]] or [1])
    cells = split_text(text, separator, width)
    return Source("text", cells, separator, newline=newline, passed_over=comments)


def _is_heading(comment: str, below: str, separator: str) -> bool:
    """Whether a comment names the columns, as NumPy's `savetxt` writes them."""
    names, row = (split_line(line, separator) for line in (HASH.sub("", comment), below))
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
    splits = {s: [split_line(line, s)[:SAMPLE_CELLS] for line in lines] for s in SEPARATORS + " "}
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
        rows, is_even = splits["\t"], {s: len(set(map(len, splits[s]))) == 1 for s in "\t "}
        is_tabbed = is_even["\t"] and all(row[0] for row in rows[1:])
        has_gaps = any("" in row[1:-1] or re.search(r"[^\W\d] \w", "\t".join(row)) for row in rows)
        is_lined_up = is_even[" "] and not is_even["\t"]  # by whatever mix of tabs and spaces
        return "\t" if best and (is_tabbed or has_gaps) and not is_lined_up else " "
    return best or "\t"
