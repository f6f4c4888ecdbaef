"""Numbers as a language, a textbook or PHYLIP prints them, rewritten as plain rows."""

import re

from dendrostep.errors import InputError
from dendrostep.reading.cells.numerals import is_number

HEAD = 100_000
LATEX_ROW_END = r"\\\\ *(\\hline *)?\r?\n?"
LATEX_MARKUP = r"\\(begin|end)\{\w+\}(\{[lcr| ]+\})?|\\hline|\\textbf|\\[][]|[${}]"
MATLAB_ROWS = re.compile(r";\s*[\d.]+[ ,]+[\d.]+[ ,]*(\s*$|[;\] ,])")
PYTHON_ROWS = re.compile(r"\s*(\w+ *= *)?((np\.)?array\(|\[\s*\[|\[[-\d. ,]*\](?!,\w| +[-\d.]))")
# R starts each line with the position of its first number, so [2] is a matrix's second row.
SET_OR_R_VECTOR = re.compile(r"\s*(\{ *[-\d][^{}]*\}\s*|\[1\] +[-\d](?!.*\s\[2\]).*)", re.DOTALL)
PHYLIP_COUNT = re.compile(r"\s*([2-9]|[1-9]\d{1,4})([ \t]+[^\W\d]+)*[ \t]*\r?\n")
POINT = r"[\s,;\[{]*+(\w*+)[ =:]*+\(([-\d. ]++(?:,[-\d. ]++)++)\)"


def as_rows(text: str) -> str:
    """
    >>> as_rows("A(1, 2), B(3, 4)"), as_rows("[0 2; 2 0]")
    ('A,1, 2\\nB,3, 4', '0 2\\n 2 0')
    """
    head = text[:HEAD]
    if re.fullmatch(rf"(?:{POINT})++[\s,;.\]}}]*", text):
        return "\n".join(",".join(filter(None, point)) for point in re.findall(POINT, text))
    if SET_OR_R_VECTOR.fullmatch(text):
        return " ".join(re.sub(r"\[\d+\]|[{}]", "", text).split())
    if re.search(r"(?m)^ *\[(,1|1,)\]\s", head):  # R's matrix, with [,1] above and [1,] beside
        return re.sub(r"\[,(\d+)\]", r"V\1", text).replace(",]", "]")
    if not re.search(r"[\r\n]", head.strip()) and MATLAB_ROWS.search(text):
        return text.strip("[] \r\n").replace(";", "\n")
    if PYTHON_ROWS.match(head):
        if re.search(r"\s\.\.\.[\s,]", text):
            raise InputError("This array was printed with ... for a part of it. Save the whole.")
        rows = re.findall(r"\[([^\[\]]*)\]", text.translate(str.maketrans(",'", ' "')))
        return "\n".join(" ".join(row.split()) for row in rows)
    if re.search(r"&[^\n&]*\\\\(\s|$)", head):
        return re.sub(LATEX_MARKUP, "", re.sub(LATEX_ROW_END, "\n", text))
    return _from_phylip(text) or text


def _from_phylip(text: str) -> str | None:
    """The number of items, and then each one's name and distances, which may run over lines."""
    if not (count := PHYLIP_COUNT.match(text)):
        return None
    n, body = int(count[1]), text[count.end() :].strip()
    is_named = not is_number((body.split(maxsplit=1) or ["0"])[0])
    lines = re.split(r"\n(?![ \t]*[-\d.]+(?:\s|$))" if is_named else r"\n", body)
    lines = [line.strip() for line in lines if line.strip()]
    if abs(len(lines) - n) > 2 * is_named:
        return None
    # Strict PHYLIP gives a name ten characters, spaces and all. That counts if nothing else fits.
    for ends in (map(_end_of_name, lines), [10] * len(lines)):
        items = [(line[:end], line[end:].split()) for line, end in zip(lines, ends, strict=True)]
        if rows := _with_diagonal([row for _, row in items]):
            if len(rows) != n:
                raise InputError(f"The first line says {n} items, but {len(rows)} follow it.")
            names = [name.strip() for name, _ in items]
            rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
            return "\n".join(map("\t".join, [["", *names], *rows]))
    return None


def _end_of_name(line: str) -> int:
    found = re.search(r"\t|\s-?\.?\d\S*(?<=[\d.])(?!\S)", line)
    return found.start() if found else len(line)


def _with_diagonal(rows: list[list[str]]) -> list[list[str]] | None:
    """The rows of distances, if the first and last are those of a square or a triangle."""
    n = len(rows)
    if n < 2 or not all(map(is_number, rows[0] + rows[-1])):
        return None
    ends = len(rows[0]), len(rows[-1])
    if ends in ((0, n - 1), (n - 1, 0)):
        zero = ["0"] if sum(map(len, rows)) == n * (n - 1) // 2 else []  # a slip is named as typed
        return [zero + row if rows[0] else row + zero for row in rows]
    fits = ends in ((n, n), (1, n), (n, 1))
    return rows if fits and not rows[0][0].strip("-0.,e+E") else None
