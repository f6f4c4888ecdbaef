"""Agglomerative clustering on paper: a matrix that follows whichever pair is picked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from dendrostep.arrays import Floats
from dendrostep.engine import Linkage, Tolerance
from dendrostep.grading.rules.replay import Cells, Group, Pair, Turn, in_order, unchanged


@dataclass(frozen=True, eq=False)
class Merging:
    matrix: Floats
    """Dissimilarities: the smallest merges first."""
    linkage: Linkage | Callable[[Group, Group], float]
    tolerance: Tolerance
    report: Callable[[float], float] = unchanged
    """From a cell to the height that is written down."""
    carry: Callable[[float], float] = unchanged
    """What happens to a recomputed cell before it is used again."""
    copied: Mapping[Pair, float] = field(default_factory=dict)
    """Heights that go into the update in place of their pair's own cell."""
    slipped: Mapping[Pair, float] = field(default_factory=dict)
    """Cells that were miscalculated, with what was written in them."""

    @cached_property
    def first_cells(self) -> Cells:
        rows, items = self.matrix.tolist(), (frozenset([row]) for row in range(len(self.matrix)))
        cells = {
            (a, b): self.linkage(a, b) if callable(self.linkage) else rows[i][j]
            for (i, a), (j, b) in combinations(enumerate(items), 2)
        }
        return cells | {pair: cell for pair, cell in self.slipped.items() if pair in cells}

    def after(self, before: Cells, pair: Pair) -> Cells:
        """The next matrix, once this pair has merged."""
        (a, b), cells, linkage = in_order(*pair), before.copy(), self.linkage
        merged, ab = a | b, self.copied.get((a, b), cells.pop((a, b)))
        for c in [other if one == a else one for one, other in cells if a in (one, other)]:
            ac, bc = cells.pop(in_order(a, c)), cells.pop(in_order(b, c))
            sizes, new = (len(a), len(b), len(c)), in_order(merged, c)
            if callable(linkage):
                cell = linkage(merged, c)
            elif linkage.squared:
                cell = max(float(linkage.update(ac**2, bc**2, ab**2, *sizes)), 0) ** 0.5
            else:
                cell = float(linkage.update(ac, bc, ab, *sizes))
            cells[new] = self.slipped.get(new, self.carry(cell))
        return cells

    def follow(self, pairs: Sequence[Pair]) -> Iterator[Turn]:
        cells = self.first_cells
        for pair in pairs:
            closest = min(cells, key=cells.__getitem__)
            cell, least = cells[in_order(*pair)], cells[closest]
            allowed = cell <= self.tolerance.above(least)
            yield Turn(allowed, self.report(cell), closest, self.report(least), cells)
            cells = self.after(cells, pair)

    def answers(self, cells: Cells | None = None) -> Iterator[list[Pair]]:
        """Every order of merges that the ties allow."""
        cells = self.first_cells if cells is None else cells
        if not cells:
            yield []
        limit = self.tolerance.above(min(cells.values(), default=0))
        for pair in (pair for pair, cell in cells.items() if cell <= limit):
            yield from ([pair, *later] for later in self.answers(self.after(cells, pair)))


def keeps_row(second: bool) -> Linkage:
    """No update at all: the merged cluster goes on with the row of one of its sides."""
    return Linkage("not updated", lambda ac, bc, *_: bc if second else ac, "nearest")
