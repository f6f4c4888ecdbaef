"""From a student's entries to steps that follow one another, mended where they do not.

Marking goes on after a fault, so a step that was left out is put back, and earns nothing.
"""

from collections.abc import Sequence
from itertools import combinations, starmap
from typing import NamedTuple

from dendrostep.grading.answers.entries import Entry
from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.diagnosis import Diagnosis
from dendrostep.grading.rounding import Margin
from dendrostep.grading.rules.merging import Merging
from dendrostep.grading.rules.mistakes import NOT_UPDATED
from dendrostep.grading.rules.replay import Group, Pair, Rule, in_order

MOST_LISTED = 12


class Attempt(NamedTuple):
    """One step of an answer. The pairs of all the attempts, in order, build a tree."""

    pair: Pair | None
    height: float | None = None
    pair_flaw: Diagnosis | None = None
    """What is wrong with the clusters as they were written, before any rule is applied."""
    height_trouble: str = ""
    is_listed: bool = True
    """False for a step put back in the place of one that could not be followed."""


def line_up(entries: Sequence[Entry], right: Rule, notation: ClusterNotation) -> list[Attempt]:
    top_down, n = notation.tree.is_divisive, notation.steps + 1
    pairs = [(one.sides[0], one.sides[1]) for one in entries if len(one.sides) == 2]
    is_reversed = len(pairs) == len(entries) > 1 and _can_open(pairs[:2], n, not top_down)
    is_reversed = is_reversed and not _can_open(pairs[:1], n, top_down)
    whole = [frozenset(range(n))]
    lines = _Merges(notation, right) if isinstance(right, Merging) else _Splits(notation, whole)
    for entry in reversed(entries) if is_reversed else entries:
        lines.add(entry)
    attempts = lines.attempts
    if is_reversed:
        start = "splitting the whole set" if top_down else "merging two single items"
        flaw = Diagnosis("wrong direction", f"the steps run the wrong way. Start by {start}.")
        attempts[0] = attempts[0]._replace(pair_flaw=flaw)
    return attempts


def _can_open(pairs: Sequence[Pair], n: int, top_down: bool) -> bool:
    """Whether each of these first steps merges or splits clusters that stand at the time."""
    standing = {frozenset(range(n))} if top_down else {frozenset([row]) for row in range(n)}
    for a, b in pairs:
        if a & b or not standing >= ({a | b} if top_down else {a, b}):
            return False
        standing ^= {a, b, a | b}
    return True


class _Lines:
    """What merges and splits have in common."""

    def __init__(self, notation: ClusterNotation, standing: list[Group]) -> None:
        self.notation, self.standing = notation, standing
        self.attempts: list[Attempt] = []
        self._lost = 0

    def add(self, entry: Entry) -> None:
        done = sum(attempt.pair is not None for attempt in self.attempts)
        if not entry.sides:
            self._lose(Diagnosis("unreadable", entry.trouble))
        elif done == self.notation.steps:
            why = f"this is one too many. The tree was finished after {done}."
            self._lose(Diagnosis("too many steps", why))
        elif len(entry.sides) == 2 and (shared := entry.sides[0] & entry.sides[1]):
            why = f"{self.notation.write(shared)} is on both sides."
            self._lose(Diagnosis("not a cluster", why))
        else:
            self._follow(entry)

    def _follow(self, entry: Entry) -> None:
        raise NotImplementedError

    def _lose(self, flaw: Diagnosis) -> None:
        self._lost += 1
        self.attempts.append(Attempt(None, pair_flaw=flaw))

    def _put_back(self, pair: Pair, flaw: Diagnosis) -> None:
        self.attempts.append(Attempt(pair, pair_flaw=flaw, is_listed=not self._lost))
        self._lost = max(self._lost - 1, 0)

    def _take(self, pair: Pair, entry: Entry, flaw: Diagnosis | None = None) -> None:
        self.attempts.append(Attempt(in_order(*pair), entry.height, flaw, entry.trouble))

    def _stray(self, cluster: Group) -> Diagnosis:
        standing, write = sorted(self.standing, key=min), self.notation.write
        names = ", ".join(map(write, standing[:MOST_LISTED]))
        end = "…" if len(standing) > MOST_LISTED else "."
        why = f"{write(cluster)} is not one of the clusters, which are now {names}{end}"
        return Diagnosis("not a cluster", why)


class _Splits(_Lines):
    def _follow(self, entry: Entry) -> None:
        a, b = entry.sides
        holder = next((cluster for cluster in self.standing if a | b <= cluster), None)
        if holder is None:
            self._lose(self._stray(a | b))
            return
        if rest := holder - a - b:
            self._put_back(in_order(a | b, rest), self._stray(a | b))
        self.standing = [c for c in [*self.standing, a, b, rest] if c and c != holder]
        self._take((a, b), entry)


class _Merges(_Lines):
    def __init__(self, notation: ClusterNotation, right: Merging) -> None:
        super().__init__(notation, [frozenset([row]) for row in range(notation.steps + 1)])
        self._right, self._cells = right, right.first_cells

    def _follow(self, entry: Entry) -> None:
        touched = [[c for c in self.standing if c & side] for side in entry.sides]
        covers = [frozenset[int]().union(*clusters) for clusters in touched]
        strays = [side for side in entry.sides if side not in self.standing]
        flaw = self._stray(strays[0]) if strays else None
        if list(entry.sides) == covers and (len(touched) == 2 or len(touched[0]) > 1):
            self._join(touched, entry, flaw)
        elif flaw and [len(clusters) for clusters in touched] == [1, 1] and len(set(covers)) == 2:
            # Members were named in the place of their clusters.
            ((pair, _),) = self._gather(covers)
            self._take(pair, entry, self._if_old_cell(entry, flaw))
        else:
            made = f"{self.notation.write(covers[0])} has been made already."
            self._lose(self._if_old_cell(entry, flaw) if flaw else Diagnosis("not a cluster", made))

    def _join(self, touched: list[list[Group]], entry: Entry, flaw: Diagnosis | None) -> None:
        """Merge all that the entry names. Several merges may share a line if they are tied."""
        merges = [merge for clusters in touched for merge in self._gather(clusters)]
        merges += self._gather(entry.sides)
        cells = [cell for _, cell in merges]
        are_tied = max(cells) <= self._right.tolerance.above(min(cells))
        if len(entry.sides) == 1:
            whole = self.notation.write(entry.sides[0])
            why = f"{whole} takes {len(merges)} merges, which are not tied. Give each its own line."
            flaw = Diagnosis("unreadable", why)
        for pair, _ in merges[:-1]:
            if flaw and not are_tied:
                self._put_back(pair, flaw)
            else:
                self._take(pair, entry)
        self._take(merges[-1][0], entry)

    def _gather(self, clusters: Sequence[Group]) -> list[tuple[Pair, float]]:
        """Make one cluster of these, the closest first. Each merge comes with its cell."""
        merges = []
        while len(clusters) > 1:
            a, b = min(starmap(in_order, combinations(clusters, 2)), key=self._cells.__getitem__)
            merges.append(((a, b), self._cells[a, b]))
            self._cells = self._right.after(self._cells, (a, b))
            self.standing = [c for c in [*self.standing, a | b] if c not in (a, b)]
            clusters = [c for c in [*clusters, a | b] if c not in (a, b)]
        return merges

    def _if_old_cell(self, entry: Entry, flaw: Diagnosis) -> Diagnosis:
        """Two items at their first distance were read from a matrix that was never updated."""
        if entry.height is None or [len(side) for side in entry.sides] != [1, 1]:
            return flaw
        ((i,), (j,)), margin = entry.sides, Margin.of(self.notation.tree)
        if not margin.accepts(entry.height, self._right.report(self._right.matrix[i, j])):
            return flaw
        why = " The matrix was not updated: a merged cluster has one row, under one name."
        return Diagnosis(NOT_UPDATED, flaw.message + why)
