"""Numbers as a language or a textbook prints them, rewritten as plain rows."""

import re
from itertools import accumulate

from dendrostep.errors import InputError

HEAD = 100_000
LATEX_ROW_END = rb"\\\\ *(\\hline *)?(?=[\r\n]|$)"
MATLAB_ROWS = re.compile(rb";\s*[\d.]+[ ,]+[\d.]+[ ,]*(\s*$|[;\] ,])")
PYTHON_ROWS = re.compile(rb"\s*(\w+ *= *)?((np\.)?array\(|\[\s*\[|\[[-\d. ,]*\](?!,\w| +[-\d.]))")
POINT = rb"[\s,;\[{]*+(\w*+)[ =:]*+\(([-\d. ]++(?:,[-\d. ]++)++)\)"


def as_rows(content: bytes) -> bytes:
    """
    >>> as_rows(b"A(1, 2), B(3, 4)"), as_rows(b"[0 2; 2 0]")
    (b'A,1, 2\\nB,3, 4', b'0 2\\n 2 0')
    """
    head = content[:HEAD]
    if re.fullmatch(rb"(?:%b)++[\s,;.\]}]*" % POINT, content):
        return b"\n".join(b",".join(filter(None, point)) for point in re.findall(POINT, content))
    if re.fullmatch(rb"\s*\{ *[-\d][^{}]*\}\s*", content) or _is_r_vector(content):
        return b" ".join(re.sub(rb"\[\d+\]|[{}]", b"", content).split())
    if re.search(rb"(?m)^ *\[(,1|1,)\]\s", head):  # R's matrix, with [,1] above and [1,] beside
        return re.sub(rb"\[,(\d+)\]", rb"V\1", content).replace(b",]", b"]")
    if not re.search(rb"\S\s*\n\s*\S", content) and MATLAB_ROWS.search(content):
        return content.strip(b"[] \r\n").replace(b";", b"\n")
    if PYTHON_ROWS.match(head):
        if re.search(rb"\s\.\.\.[\s,]", content):
            raise InputError("This array was printed with ... for a part of it. Save the whole.")
        rows = re.findall(rb"\[([^\[\]]*)\]", content.translate(bytes.maketrans(b",'", b' "')))
        return b"\n".join(b" ".join(row.split()) for row in rows)
    if b"&" in head and re.search(LATEX_ROW_END, content):
        return re.sub(LATEX_ROW_END + rb"|\\hline|\\textbf|[${}]", b"", content)
    return content


def _is_r_vector(content: bytes) -> bool:
    """Whether each line starts with the position of its first number, and not with its own."""
    if not re.match(rb"\s*\[1\] +[-\d]", content):
        return False
    lines = [line.split() for line in content.splitlines() if line.strip()]
    positions = accumulate((len(line) - 1 for line in lines[:-1]), initial=1)
    return [line[0] for line in lines] == [b"[%d]" % position for position in positions]
