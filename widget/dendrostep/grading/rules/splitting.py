"""DIANA on paper: which splits can come out when ties may fall either way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal

from dendrostep.arrays import Floats
from dendrostep.engine import RELATIVE, Tolerance
from dendrostep.grading.rules.merging import Merging
from dendrostep.grading.rules.replay import Group, Pair, Turn, in_order, unchanged


@dataclass(frozen=True, eq=False)
class Splitting:
    matrix: Floats
    """Dissimilarities: the cluster with the largest splits first."""
    tolerance: Tolerance
    report: Callable[[float], float] = unchanged
    """From a diameter to the height that is written down."""
    # The rest are ways to go wrong.
    stops: Literal["in time", "at once", "early", "late"] = "in time"
    sums: bool = False
    """Whether moves are decided by sums of distances, not averages."""
    measure: Callable[[Group, Group], float] | None = None
    """What is written down in place of the diameter."""

    @cached_property
    def rows(self) -> list[list[float]]:
        return self.matrix.tolist()

    def diameter(self, cluster: Group) -> float:
        return max(self.rows[i][j] for i, j in combinations(cluster, 2))

    def follow(self, pairs: Sequence[Pair]) -> Iterator[Turn]:
        widths = self._widths([frozenset(range(len(self.rows)))])
        for a, b in pairs:
            widest = max(widths, key=widths.__getitem__)
            most, width = widths[widest], widths.pop(a | b)
            is_widest = width >= self.tolerance.below(most)
            yield Turn(
                is_widest and (self.can_leave(a, b) or self.can_leave(b, a)),
                self.report(self.measure(a, b) if self.measure else width),
                self.split(a | b if is_widest else widest)[0],
                self.report(most),
            )
            widths |= self._widths([a, b])

    def _widths(self, clusters: Sequence[Group]) -> dict[Group, float]:
        return {cluster: self.diameter(cluster) for cluster in clusters if len(cluster) > 1}

    def answers(self, standing: Sequence[Group] | None = None) -> Iterator[list[Pair]]:
        """Every order of splits that the ties allow."""
        widths = self._widths([frozenset(range(len(self.rows)))] if standing is None else standing)
        if not widths:
            yield []
        for whole, width in widths.items():
            if width >= self.tolerance.below(max(widths.values())):
                others, seen = [cluster for cluster in widths if cluster != whole], set()
                for part in self._splinters(frozenset(), whole, set(), None):
                    if (pair := in_order(part, whole - part)) not in seen:
                        seen.add(pair)
                        yield from ([pair, *later] for later in self.answers([*others, *pair]))

    def _splinters(
        self, splinter: Group, rest: Group, seen: set[Group], goal: Group | None
    ) -> Iterator[Group]:
        """Each splinter group that this one can grow into, or only those on the way to a `goal`."""
        seen.add(splinter)
        moves = self.next_moves(splinter, rest)
        if None in moves:
            yield splinter
        items = [item for item in moves if item in (goal or rest) and item is not None]
        for item in self._unlike(items, splinter | rest) if goal else items:
            if splinter | {item} not in seen:
                yield from self._splinters(splinter | {item}, rest - {item}, seen, goal)

    def next_moves(self, splinter: Group, rest: Group) -> list[int | None]:
        """The items that may move next, with None if the split may end here."""
        if len(rest) == 1:
            return [None]
        urges, slack = self.urges(splinter, rest), self.slack(splinter | rest)
        top = max(urges.values())
        may_move = not splinter or top >= -slack or self.stops == "late"
        moves: list[int | None] = [i for i in urges if may_move and urges[i] >= top - slack]
        may_end = top <= slack or self.stops in ("at once", "early")
        return [*moves, None] if splinter and may_end else moves

    def urges(self, splinter: Group, rest: Group) -> dict[int, float]:
        """For each item of the rest, its average to the others there less that to the splinter."""
        others, gone = (1, 1) if self.sums else (len(rest) - 1, len(splinter) or 1)
        return {
            i: sum(self.rows[i][j] for j in rest if j != i) / others
            - sum(self.rows[i][j] for j in splinter) / gone
            for i in sorted(rest)
        }

    def slack(self, cluster: Group) -> float:
        largest = max(abs(self.rows[i][j]) for i, j in combinations(cluster, 2))
        return max(RELATIVE * largest, self.tolerance.floor)

    def split(self, cluster: Group) -> tuple[Pair, float]:
        """One valid split, and the narrowest margin by which any decision in it was taken."""
        splinter: Group = frozenset()
        margin, slack = float("inf"), self.slack(cluster)
        while len(rest := cluster - splinter) > 1:
            urges = self.urges(splinter, rest)
            keenest, runner_up = sorted(urges, key=urges.__getitem__, reverse=True)[:2]
            if splinter:
                margin = min(margin, abs(urges[keenest]))
                if urges[keenest] <= slack:
                    break
            if len(cluster) > 2:
                margin = min(margin, urges[keenest] - urges[runner_up])
            splinter |= {keenest}
        return in_order(splinter, rest), margin

    def can_leave(self, part: Group, others: Group) -> bool:
        """Whether some way of breaking ties makes `part` the splinter group."""
        if self.stops == "at once" and len(part) > 1:
            return False
        return part in self._splinters(frozenset(), part | others, set(), part)

    def _unlike(self, items: list[int], cluster: Group) -> list[int]:
        """One of each set of interchangeable items: trying all their orders would never end."""
        kept: list[int] = []
        for i in sorted(items):
            if not any(
                all(self.rows[i][k] == self.rows[j][k] for k in cluster - {i, j}) for j in kept
            ):
                kept.append(i)
        return kept


class AroundFarthestPair(Splitting):
    """Not DIANA: each item joins the nearer of the cluster's two farthest items."""

    def can_leave(self, part: Group, others: Group) -> bool:
        rows, widest = self.rows, self.tolerance.below(self.diameter(part | others))
        return any(
            all(rows[i][a] <= rows[i][b] for i in part - {a})
            and all(rows[i][b] <= rows[i][a] for i in others - {b})
            for a in part
            for b in others
            if rows[a][b] >= widest
        )


@dataclass(frozen=True)
class UpsideDown:
    """Not DIANA: an agglomerative tree, read from the top."""

    merging: Merging

    def follow(self, pairs: Sequence[Pair]) -> Iterator[Turn]:
        if len(pairs) == len(self.merging.matrix) - 1:
            turns = list(self.merging.follow(pairs[::-1]))
            if all(turn.allowed for turn in turns):
                yield from reversed(turns)
