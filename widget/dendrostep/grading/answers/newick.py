"""A tree in Newick format as an answer: `((A:1,B:1):1.5,C:2.5);`."""

import re
from functools import reduce

from dendrostep.errors import InputError
from dendrostep.grading.answers.entries import Entry, Reading, read_number
from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.halving import BranchLengths
from dendrostep.grading.rounding import Margin
from dendrostep.grading.rules.mistakes import right_rule
from dendrostep.grading.rules.replay import Group

PIECE = re.compile(r"\(|(\)[^(),:;]*|'(?:[^']|'')*'|[^(),:;\s][^(),:;]*)\s*(?::([^(),;]*))?")
"""An opening bracket; or a closing one or a label, with the length of the branch above it."""
DOUBT = "The heights and their order were worked out from a tree in Newick format."

Branch = tuple[Group, float | None]
"""Its items, and its length down to them, unless lengths are missing or disagree."""


def read_newick(given: object, notation: ClusterNotation) -> Reading | None:
    """None unless this is one tree of all the items. A height is the path between two leaves."""
    if not isinstance(given, str) or not re.fullmatch(r"\s*\(.*\)[^(),]*", given, re.DOTALL):
        return None
    try:
        entries = _merges_in(given, notation)
    except (InputError, IndexError, TypeError):  # brackets that are empty, or do not match
        return None
    # Newick has no order of steps, so they are put as the method would take them.
    tree, pairs = notation.tree, [(one.sides[0], one.sides[1]) for one in entries]
    step = -1 if tree.is_divisive else 1
    levels: dict[Group, float] = {}
    for (a, b), turn in zip(pairs, [*right_rule(tree).follow(pairs[::step])][::step], strict=True):
        level = tree.data.in_own_units(turn.height)
        levels[a | b] = max(level, levels.get(a, level), levels.get(b, level))
    return sorted(entries, key=lambda one: levels[one.sides[0] | one.sides[1]])[::step], DOUBT


def _merges_in(text: str, notation: ClusterNotation) -> list[Entry]:
    data, margin, entries = notation.tree.data, Margin.of(notation.tree), []
    path = 1 if isinstance(data, BranchLengths) else 2

    def joined(one: Branch, other: Branch) -> Branch:
        lengths = [length for _, length in (one, other) if length is not None]
        heights = [data.in_own_units(path * length - data.ceiling) for length in lengths]
        is_level = bool(heights) and margin.accepts(heights[0], heights[-1])
        trouble = "" if is_level or not heights else "the two branches reach different heights."
        entries.append(Entry((one[0], other[0]), heights[0] if is_level else None, trouble))
        return one[0] | other[0], lengths[0] if is_level else None

    unclosed: list[list[Branch]] = [[]]
    for piece in PIECE.finditer(text):
        if (name := piece[1]) is None:
            unclosed.append([])
            continue
        if name.startswith(")"):
            items, below = reduce(joined, unclosed.pop())
        else:
            label = name[1:-1].replace("''", "'") if name.startswith("'") else name.strip()
            if (row := notation.item(label)) is None:
                raise InputError("this is not an item.")
            items, below = frozenset([row]), 0.0
        length = None if below is None or not piece[2] else below + read_number(piece[2])
        unclosed[-1].append((items, length))
    ends = [len(items) for branches in unclosed for items, _ in branches]
    if ends != [len(data)] or len(entries) != notation.steps:
        raise InputError("this is not one tree of all the items.")
    return entries
