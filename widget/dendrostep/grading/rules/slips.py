"""The right rule with one miscalculated cell, which can turn several choices before it shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dendrostep.engine import Linkage
from dendrostep.grading.rules.merging import Merging
from dendrostep.grading.rules.replay import Pair, unchanged

MOST_ITEMS = 15
"""Each cell is tried in turn, which takes too long on more than anyone works by hand."""


def slips_giving(
    right: Merging, pairs: Sequence[Pair], target: float, with_first_matrix: bool
) -> Iterator[Merging]:
    """Each way for one wrong cell to put the last of these merges at the dissimilarity `target`.

    `with_first_matrix` says that the student worked that matrix out too.
    """
    linkage = right.linkage
    if not isinstance(linkage, Linkage) or len(right.matrix) > MOST_ITEMS:
        return
    power, (a, b) = 2 if linkage.squared else 1, pairs[-1]

    def height_with(cell: Pair, value: float) -> float:
        rule = replace(right, report=unchanged, slipped={cell: value})
        return [*rule.follow(pairs)][-1].height

    every_cell = {pair: one.cells[pair] for one in right.follow(pairs) for pair in one.cells}
    for cell, true in every_cell.items():
        is_between = any(c <= a and d <= b for c, d in (cell, cell[::-1]))
        if not is_between or (max(map(len, cell)) == 1 and not with_first_matrix):
            continue
        value = target
        if linkage.looks_at not in ("nearest", "farthest"):
            # The other updates are linear in the cells, or in their squares.
            low, high = (height_with(cell, probe) ** power for probe in (true, true + 1))
            slope = (high - low) / ((true + 1) ** power - true**power)
            value = true**power + (target**power - low) / slope if slope else true**power
            value = max(value, 0) ** 0.5 if linkage.squared else value
        if value >= right.matrix.min():
            yield replace(right, slipped={cell: value})
