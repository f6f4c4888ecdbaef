"""From a seed to the numbers of a fair problem.

A seed's problem must stay the same in every release. So nothing here may change its outcome,
or lean on something that could: not on a library's random numbers, on the grader's rounding, or
on its list of mistakes. A test holds the fingerprints.
"""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import shake_256
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist, squareform

from dendrostep.arrays import Floats, Ints
from dendrostep.engine import LINKAGES, Tolerance
from dendrostep.grading import (
    AroundFarthestPair,
    Merging,
    Pair,
    Rule,
    Sheet,
    Splitting,
    UpsideDown,
    keeps_row,
)

# Odd values, so that no simple fraction lands on them and leaves the last bit to decide.
CLEAR_CHOICE = 0.19317
"""By how much every decision is won, so that rounding to one decimal cannot turn it."""
CLEAR_MISS = 0.51317
"""By how much a mistake that picks all the right pairs must miss some height."""
EXACT = Tolerance(0.0)

Solution = list[tuple[Pair, float]]


class Drawn(NamedTuple):
    points: Ints
    distances: Floats
    """Between the points: exact for Ward, and otherwise rounded up to whole numbers."""
    solution: Solution


def draw(seed: str, n: int, method: str) -> Drawn:
    """The first of the seed's candidates that has one answer, which the common mistakes miss."""
    side = max(10, n + 4) if method == "ward" else max(24, 3 * n)
    attempts = count()
    while True:
        digest = shake_256(f"{method}/{n}/{next(attempts)}/{seed}".encode()).digest(4 * n)
        points = np.frombuffer(digest, ">u2").astype(np.intp).reshape(n, 2) % side
        distances = np.sqrt(squareform(pdist(points, "sqeuclidean")))
        if method != "ward":
            distances = np.ceil(distances)  # unlike rounding, this keeps the triangle inequality
        if np.count_nonzero(distances) < n * (n - 1):
            continue
        if method == "divisive":
            splitting = Splitting(distances, EXACT)
            solution, mistakes = _only_splits(splitting), _splitting_mistakes(splitting)
        else:
            merging = Merging(distances, LINKAGES[method], EXACT)
            solution, mistakes = _only_merges(merging), _merging_mistakes(merging, method)
        if solution and all(_misses(mistake, solution) for mistake in mistakes):
            return Drawn(points, distances, solution)


def _is_close_call(values: list[float]) -> bool:
    return len(values) > 1 and abs(values[0] - values[1]) < CLEAR_CHOICE


def _only_merges(rule: Merging) -> Solution | None:
    sheet, solution = Sheet(rule), []
    while sheet.cells:
        if _is_close_call(sorted(sheet.cells.values())):
            return None
        pair = sheet.closest()
        solution.append((pair, sheet[pair]))
        sheet.merge(*pair)
    return solution


def _only_splits(rule: Splitting) -> Solution | None:
    waiting = [frozenset(range(len(rule.matrix)))]
    solution: Solution = []
    while waiting:
        waiting.sort(key=rule.diameter, reverse=True)
        widths = [rule.diameter(cluster) for cluster in waiting[:2]]
        pair, margin = rule.split(waiting.pop(0))
        if _is_close_call(widths) or margin < CLEAR_CHOICE:
            return None
        if solution and solution[-1][1] == widths[0]:
            return None  # two splits at one height could not be told apart in the dendrogram
        solution.append((pair, widths[0]))
        waiting += [part for part in pair if len(part) > 1]
    return solution


def _merging_mistakes(right: Merging, method: str) -> Iterator[Rule]:
    for name in ("weighted", "average", "single", "complete", "centroid", "median", "ward"):
        if name != method:
            yield replace(right, linkage=LINKAGES[name])
    yield replace(right, linkage=keeps_row(second=False))
    yield replace(right, linkage=keeps_row(second=True))
    if method == "ward":
        yield replace(right, linkage=replace(LINKAGES["ward"], looks_at="all pairs"))
    # Other units, and taking the largest cell first, miss on any data of this size.


def _splitting_mistakes(right: Splitting) -> Iterator[Rule]:
    yield replace(right, stops="at once")
    if len(right.matrix) > 4:  # hardly any four items catch all of these at once
        yield UpsideDown(Merging(right.matrix, LINKAGES["complete"], EXACT))
        yield AroundFarthestPair(right.matrix, EXACT)
        yield replace(right, sums=True)


def _misses(mistake: Rule, solution: Solution) -> bool:
    """Whether the mistake cannot give the solution, however its ties are broken."""
    turns = mistake.follow([pair for pair, _ in solution])
    for _, height in solution:
        turn = next(turns, None)
        if turn is None or not turn.allowed or abs(turn.height - height) > CLEAR_MISS:
            return True
    return False
