"""Agglomerative clustering on paper: a matrix that follows whichever pair is picked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import combinations

from dendrostep.arrays import Floats
from dendrostep.engine import Linkage, Tolerance
from dendrostep.grading.rules.replay import Group, Pair, Turn, in_order, unchanged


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

    def follow(self, pairs: Sequence[Pair]) -> Iterator[Turn]:
        sheet = Sheet(self)
        for pair in pairs:
            closest = sheet.closest()
            cell, least = sheet[pair], sheet[closest]
            allowed = cell <= self.tolerance.above(least)
            yield Turn(allowed, self.report(cell), closest, self.report(least))
            sheet.merge(*pair)

    def answers(self, sheet: "Sheet | None" = None) -> Iterator[list[Pair]]:
        """Every order of merges that the ties allow."""
        sheet = sheet or Sheet(self)
        if not sheet.cells:
            yield []
            return
        limit = self.tolerance.above(sheet[sheet.closest()])
        for pair in (pair for pair, cell in sheet.cells.items() if cell <= limit):
            yield from ([pair, *later] for later in self.answers(sheet.after(*pair, self)))


class Sheet:
    """The current matrix, with a cell for each two standing clusters."""

    def __init__(self, rule: Merging, merged: Sequence[Pair] = ()) -> None:
        self.rule = rule
        self.standing = [frozenset([row]) for row in range(len(rule.matrix))]
        rows = rule.matrix.tolist()
        self.cells: dict[Pair, float] = {
            (a, b): rule.linkage(a, b) if callable(rule.linkage) else rows[i][j]
            for (i, a), (j, b) in combinations(enumerate(self.standing), 2)
        }
        self._slip()
        for pair in merged:
            self.merge(*pair)

    def __getitem__(self, pair: Pair) -> float:
        return self.cells[in_order(*pair)]

    def closest(self) -> Pair:
        return min(self.cells, key=self.cells.__getitem__)

    def after(self, a: Group, b: Group, rule: Merging) -> "Sheet":
        """A copy, with this merge made by another rule."""
        other = copy(self)
        other.rule, other.cells = rule, dict(self.cells)
        other.merge(a, b)
        return other

    def merge(self, a: Group, b: Group) -> None:
        a, b = in_order(a, b)
        linkage, merged, ab = self.rule.linkage, a | b, self.cells.pop((a, b))
        ab = self.rule.copied.get((a, b), ab)
        self.standing = [c for c in self.standing if c not in (a, b)]
        for c in self.standing:
            ac, bc = self.cells.pop(in_order(a, c)), self.cells.pop(in_order(b, c))
            sizes = len(a), len(b), len(c)
            if callable(linkage):
                cell = linkage(merged, c)
            elif linkage.squared:
                cell = max(float(linkage.update(ac**2, bc**2, ab**2, *sizes)), 0) ** 0.5
            else:
                cell = float(linkage.update(ac, bc, ab, *sizes))
            self.cells[in_order(merged, c)] = self.rule.carry(cell)
        self.standing.append(merged)
        self._slip()

    def _slip(self) -> None:
        for pair, cell in self.rule.slipped.items():
            if pair in self.cells:
                self.cells[pair] = cell


def keeps_row(second: bool) -> Linkage:
    """No update at all: the merged cluster goes on with the row of one of its sides."""
    return Linkage("not updated", lambda ac, bc, *_: bc if second else ac, "nearest")
