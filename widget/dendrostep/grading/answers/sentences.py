"""An answer typed as text, taken apart into steps, and each step into its clusters and height."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from dendrostep.errors import InputError

LONGEST_TEXT = 200_000
LONGEST_LINE = 5_000
LONGEST_WORKED = 300

DECIMAL = r"(?:\d{1,40}(?:[.,]\d{1,40})?|\.\d{1,40})(?:[eE][-+]?\d{1,3})?"
HEIGHT = re.compile(
    rf"(?P<minus>[-−])?(?:(?:√|sqrt) ?\(?(?P<square>{DECIMAL})\)?"
    rf"|(?P<top>{DECIMAL})(?: ?/ ?(?P<bottom>{DECIMAL}))?)"
)
BEFORE_HEIGHT = re.compile(r",? at | ?(?:->|→) ?|[ ,:=≈@|]+")
WORKING = re.compile(r"(?:min|max|sqrt|[-−+*×/√²^=≈(),. \d])+")
STUDENT_ID = re.compile(r"\bID\W*\w*\d{4}", re.IGNORECASE)
NUMBERING = re.compile(r"^(?:step \d+[.:)]?|\d+[.:)]) ", re.IGNORECASE)
BETWEEN_CLUSTERS = [r"\|", " and | with | from ", ",", r" \+ ", r"[-–+&/∪]", " "]

MEASURE = "height|distance|diameter|similarity"
HEADING = re.compile(
    rf"\b(?:step|(?:one|other) (?:cluster|part)|(?:lowest )?(?:{MEASURE}))\b", re.I
)
BETWEEN_CELLS = [r"\s*\n\s*", ";", r"[\t|]", ", ", ",", " +"]
AFTER_STEP = re.compile(r"(?<=[\d)]),\s*(?=[(\[{]|[^\W\d])")
FILLER = re.compile(
    rf"\b(?:(?:merge|combine)[sd]?|join(?:s|ed)?|splits?|clusters?|first|then|finally"
    rf"|(?:(?:with )?a |with )?(?:{MEASURE})(?: of)?)\b",
    re.IGNORECASE,
)
YIELDS = r"(?:->|→|=>|\binto\b|\bto form\b|\bmaking\b|\bgives\b)"


def split_steps(text: str, names_have_digits: bool) -> Any:
    """A Python list pasted into a form, or a step to a line, or a table copied by column."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"the answer is longer than {LONGEST_TEXT:,} characters.")
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        if not isinstance(pasted := ast.literal_eval(text.strip()), int | float):
            return pasted
    steps = []
    for line in _turned_to_rows(text) or text.splitlines():
        parts = line.split(";")
        is_one_row = len(parts) in (3, 4) and HEIGHT.fullmatch(parts[-1].strip())
        steps += ["|".join(parts)] if is_one_row else parts
    return steps if names_have_digits else [one for step in steps for one in _at_commas(step)]


def _turned_to_rows(text: str) -> list[str]:
    """The rows of a table that was copied by column, each under its heading. Else none."""
    *columns, heights = (part.strip(":,;| \t\r\n") for part in HEADING.split(text))
    count, table = len(HEIGHT.findall(heights)), []
    for column in filter(None, [*columns, heights]):
        ways = (re.split(separator, column) for separator in BETWEEN_CELLS)
        table.append(next((cells for cells in ways if len(cells) == count), []))
    is_table = len(table) > 1 and count > 1 and all(table)
    is_table = is_table and all(HEIGHT.fullmatch(cell.strip()) for cell in table[-1])
    return [" | ".join(row) for row in zip(*table, strict=True)] if is_table else []


def _at_commas(line: str) -> list[str]:
    """In "A+B at 2, AB+C at 5", a comma ends a step once that step has had its height."""
    steps, start = [], 0
    for comma in AFTER_STEP.finditer(line[:LONGEST_LINE]):
        before, after = NUMBERING.sub("", line[start : comma.start()]), line[comma.end() :]
        if re.search(r"[^\W\d].*\d", before) and re.search(r"[^\W\d].*\d", after):
            steps.append(line[start : comma.start()])
            start = comma.end()
    return [*steps, line[start:]]


def readings(written: str, place: str, top_down: bool) -> Iterator[tuple[list[str], str]]:
    """Ways to take a line, the likeliest first: its clusters, and its height or "".

    The line is tried as it stands before words such as "cluster" are dropped from it, since they
    may be part of a label. A merge may be given as one cluster: all that it joins. `place` is a
    pattern for the step's number.
    """
    if len(written) > LONGEST_LINE:
        return
    line = NUMBERING.sub("", " ".join(written.replace("\t", " | ").split())).strip(",| ")
    line = line[1:-1] if _is_bracketed(line) else line
    plain = _without_prose(line, place, top_down)
    for endings in (_with_height, _with_working, _without_height):
        for pair, height in [*endings(line), *endings(plain)]:
            for separator in BETWEEN_CLUSTERS:
                gaps = list(re.finditer(separator, _outside_brackets(pair)))
                if len(gaps) == 1:
                    yield [pair[: gaps[0].start()], pair[gaps[0].end() :]], height
                    break
        if not top_down:
            yield from (([whole], height) for whole, height in endings(plain))


def _with_height(line: str) -> Iterator[tuple[str, str]]:
    for before in BEFORE_HEIGHT.finditer(line):
        height = line[before.end() :].rstrip(".")
        if HEIGHT.fullmatch(height):
            yield line[: before.start()].strip(), height


def _with_working(line: str) -> Iterator[tuple[str, str]]:
    """In "AB, C, 37/3 = 12.33", the sum before the last figure is passed over."""
    for start, height in _with_height(line[:LONGEST_WORKED]):
        if re.search("[=≈]", line[len(start) :]):
            for before in reversed(list(BEFORE_HEIGHT.finditer(start))):
                if WORKING.fullmatch(start, before.end()):
                    yield start[: before.start()].strip(), height


def _without_height(line: str) -> Iterator[tuple[str, str]]:
    yield line.rstrip(" .…,?"), ""


def _without_prose(line: str, place: str, top_down: bool) -> str:
    line = re.sub(rf"^(?:{place} ?[.:),|]|{place} (?=\D)|[-*•] )", "", line)
    line = " ".join(FILLER.sub(" ", line).split()).strip(",: ")
    call = re.match(r"(?:[ds]|dist|sim)? ?(\([^=≈]*\))(?= ?[=≈])", line)
    if call and _is_bracketed(call[1]):
        line = call[1][1:-1] + line[call.end() :]
    line = re.sub(r"(?:(?<=[,(] )|(?<=[,(])|(?<= at ))[dhs] ?[=≈]|\bh ?[=≈]", "", line)
    line = re.sub(rf"\( ?({DECIMAL})\)\.?$", r" at \1", line)
    # The whole, named beside its two parts, adds nothing.
    if top_down:
        line = re.sub(rf"^.*?{YIELDS}(?!\s*{DECIMAL}$)", "", line)
    else:
        line = re.sub(rf",? ?{YIELDS} ?[^\d ].*?(?=,? at |[,:=] ?{DECIMAL}$|$)", "", line)
    return " ".join(line.split())


def _is_bracketed(text: str) -> bool:
    """As "(AB, C)" is, but not "(A, B) + (C, D)"."""
    return text.startswith("(") and text.endswith(")") and not _outside_brackets(text).strip("_")


def _outside_brackets(text: str) -> str:
    """The text with all that is in brackets blanked out by underscores."""
    masked, depth = [], 0
    for character in text:
        depth += character in "([{"
        masked.append("_" if depth > 0 else character)
        depth -= character in ")]}"
    return "".join(masked)
