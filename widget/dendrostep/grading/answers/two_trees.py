"""One answer that holds two trees, parted into the answer for each method."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from numbers import Real
from typing import Any

from dendrostep.engine import standard_name
from dendrostep.errors import InputError
from dendrostep.grading.answers.doubts import doubt_about
from dendrostep.grading.answers.entries import read_entries
from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.answers.sentences import DECIMAL, LONGEST_WORKED, NUMBERING
from dendrostep.grading.answers.short import METHOD_WORD, table_as_text
from dendrostep.tree import Tree

STEP = rf"[^\W\d]\D*{DECIMAL}(?:/\d+)?"
TWO_STEPS = re.compile(rf"([\W\d]*{STEP})[,;|\s]+(\W*{STEP})\W*")
"""A row of the handout's table, in which the trees stand side by side."""


def read_halves(answer: Any, trees: Sequence[Tree]) -> tuple[Sequence[Any], str]:
    """Each tree's answer, and the doubt. They go by the methods' names, or else in order."""
    methods, count = [tree.method for tree in trees], len(trees[0].heights)

    def holds_a_step(text: str) -> bool:
        return any(one.sides for t in trees for one in read_entries(text, ClusterNotation(t))[0])

    answer = table_as_text(answer)
    if isinstance(answer, list | tuple):
        if len(answer) == 2 or not all(map(_is_wide_row, answer)):
            return answer if len(answer) == 2 else [answer[:count], answer[count:]], ""
        answer = "\n".join("\t".join(map(str, row)) for row in answer)
    if isinstance(answer, Mapping):
        return _by_method(list(answer.items()), methods)
    if not isinstance(answer, str):
        return [answer, None], ""
    opening, *parts = METHOD_WORD.split(_one_after_the_other(answer, methods))
    if parts:
        named = list(zip(parts[::2], parts[1::2], strict=True))
        halves, doubt = _by_method([(methods[0], opening)] * holds_a_step(opening) + named, methods)
        return halves, doubt or doubt_about(opening)
    lines = answer.splitlines() if "\n" in answer.strip() else answer.split(";")
    held = [at for at, line in enumerate(lines) if holds_a_step(line)]
    # The second tree starts after the only blank line, or else when the first has all its steps.
    gaps = [b for a, b in pairwise(held) if len(held) == 2 or not all(map(str.strip, lines[a:b]))]
    start = gaps[0] if len(gaps) == 1 else [*held[count:], len(lines)][0]
    return ["\n".join(lines[:start]), "\n".join(lines[start:])], ""


def _is_wide_row(row: Any) -> bool:
    return isinstance(row, list | tuple) and len(row) > 3 and isinstance(row[-1], Real | str)


def _one_after_the_other(text: str, methods: list[str]) -> str:
    """The handout's table, copied by row, as each tree under its name. Other text is kept."""
    rows: list[tuple[str, ...]] = []
    rest = []
    for line in text.splitlines():
        is_named = METHOD_WORD.search(line)
        if is_named and rows:  # each tree stands under its own name
            return text
        is_row = len(line) <= LONGEST_WORKED and not is_named
        if is_row and (row := TWO_STEPS.fullmatch(NUMBERING.sub("", line))):
            rows.append(row.groups())
        else:
            rest.append(line)
    header = "\n".join(rest)
    names = METHOD_WORD.findall(header) or methods
    if len(rows) < 2 or len(names) != 2:
        return text
    trees = map("\n".join, zip(names, *rows, strict=True))
    return "\n".join([METHOD_WORD.sub("", header), *trees])


def _by_method(named: list[tuple[Any, Any]], methods: list[str]) -> tuple[list[Any], str]:
    found: dict[str, list[Any]] = {method: [] for method in methods}
    doubt = ""
    for name, steps in named:
        try:
            found[standard_name(name)].append(steps)
        except (InputError, KeyError):
            doubt = f"What stands under {name!r} was passed over."
    return [one[0] if len(one) == 1 else "\n".join(map(str, one)) for one in found.values()], doubt
