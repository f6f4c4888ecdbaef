"""DIANA on paper: which splits can come out when ties may fall either way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal

from dendrostep.arrays import Floats
from dendrostep.engine import RELATIVE, Tolerance
from dendrostep.grading.merging import Merging
from dendrostep.grading.replay import Group, Pair, Turn, in_order, unchanged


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
        everything = frozenset(range(len(self.rows)))
        widths = {everything: self.diameter(everything)}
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
            widths |= {part: self.diameter(part) for part in (a, b) if len(part) > 1}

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
        slack = self.slack(part | others)
        pending: list[Group] = [frozenset()]
        seen = set(pending)
        while pending:
            splinter = pending.pop()
            rest = (part | others) - splinter
            if len(rest) == 1:
                return True
            urges = self.urges(splinter, rest)
            top = max(urges.values())
            if splinter == part:
                return top <= slack or self.stops in ("at once", "early")
            if splinter and top < -slack and self.stops != "late":
                continue
            keenest = [i for i in part - splinter if urges[i] >= top - slack]
            grown = {splinter | {i} for i in self._unlike(keenest, part | others)} - seen
            seen |= grown
            pending += grown
        return False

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
