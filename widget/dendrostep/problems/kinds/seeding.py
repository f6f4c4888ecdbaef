"""From a seed to the numbers of a fair problem.

A seed's problem must stay the same in every release. So nothing here may change its outcome,
or lean on something that could: not on a library's random numbers, on the grader's rounding, or
on its list of mistakes. A test holds the fingerprints.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import shake_256
from itertools import combinations, count, pairwise, takewhile
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.engine import LINKAGES, Tolerance
from dendrostep.grading.rules.merging import Merging, keeps_row
from dendrostep.grading.rules.replay import Group, Rule, Solution
from dendrostep.grading.rules.splitting import AroundFarthestPair, Splitting, UpsideDown

# Odd values, so that no simple fraction lands on them and leaves the last bit to decide.
CLEAR_CHOICE = 0.19317
"""By how much every decision is won, so that rounding to one decimal cannot turn it."""
CLEAR_MISS = 0.51317
"""By how much a mistake that picks all the right pairs must miss some height."""
SIMILARITY_SIDE, SIMILARITY_MISS = 66, 1.1317
"""Similarities are 1 less a hundredth of the distance, so the distances may reach 92."""
RIVALS = ("single", "complete", "average")
EXACT = Tolerance(0.0)


class RandomSample(NamedTuple):
    points: Ints
    distances: Floats
    """Between the points: exact if the student is given the points, and else rounded up."""
    solutions: list[Solution]
    """One for each method."""
    luck: int
    """A random number, for any choice that is left."""


def gives_points(kind: str, methods: Sequence[str]) -> bool:
    return kind == "coordinates" or "ward" in methods


def fair_draws(seed: str, n: int, methods: Sequence[str], kind: str) -> Iterator[RandomSample]:
    """The seed's candidates that have one answer, which the common mistakes miss."""
    side = max(10, n + 4) if methods == ("ward",) else max(24, 3 * n)
    miss = CLEAR_MISS
    if kind == "similarities":
        side, miss = SIMILARITY_SIDE, SIMILARITY_MISS
    recipe = methods[0] if kind == "merges" else "/".join([kind, *methods])
    for attempt in count():
        digest = shake_256(f"{recipe}/{n}/{attempt}/{seed}".encode()).digest(4 * n + 4)
        points = np.frombuffer(digest[:-4], ">u2").astype(np.intp).reshape(n, 2) % side
        distances = np.sqrt(((points[:, None] - points) ** 2).sum(axis=2))
        if not gives_points(kind, methods):
            distances = np.ceil(distances)  # unlike rounding, this keeps the triangle inequality
        if np.count_nonzero(distances) < n * (n - 1):
            continue
        solutions = list(takewhile(bool, (_only_answer(distances, method) for method in methods)))
        if len({frozenset(dict(one)) for one in solutions}) < len(methods):  # a tree for each
            continue
        # Three dendrograms are told apart by their shapes alone, so no mistake need show in them.
        if kind == "dendrograms" or not any(
            _can_give(mistake, solution, miss)
            for method, solution in zip(methods, solutions, strict=True)
            for mistake in _rivals(distances, method)
        ):
            yield RandomSample(points, distances, solutions, int.from_bytes(digest[-4:]))


def choose_cut(sample: RandomSample, method: str) -> float | None:
    """A round height, well clear of any link, that leaves several clusters and tells the method."""
    (solution,), n = sample.solutions, len(sample.points)
    heights = sorted(height for _, height in solution)
    rivals = [_some_answer(sample.distances, name) for name in RIVALS if name != method]
    cuts = [
        cut
        for low, high in pairwise(heights[1:] if n < 6 else heights[1:-1])
        if low + CLEAR_CHOICE < (cut := round(low + high + 1e-6) / 2) < high - CLEAR_CHOICE
        and all(cut_of(rival, cut) != cut_of(solution, cut) for rival in rivals)
    ]
    return cuts[sample.luck % len(cuts)] if cuts else None


def choose_items(sample: RandomSample, method: str) -> tuple[int, int] | None:
    """Two items whose link is not at their own distance, nor where another method puts it."""
    (solution,), n = sample.solutions, len(sample.points)
    # Among a few items, DIANA's diameters are nearly always complete linkage's heights.
    names = {*RIVALS, "weighted"} - {method, "complete" if method == "divisive" else method}
    rivals = [_some_answer(sample.distances, name) for name in names]

    def is_telling(pair: tuple[int, int]) -> bool:
        others = [sample.distances[pair], *(meeting_height(one, pair) for one in rivals)]
        # The largest distance takes no work to find, but among four items little else is left.
        others += [sample.distances.max()] * (n > 4)
        return min(abs(meeting_height(solution, pair) - other) for other in others) > CLEAR_MISS

    pairs = list(filter(is_telling, combinations(range(n), 2)))
    return pairs[sample.luck % len(pairs)] if pairs else None


def letters_of(rows: Iterable[int]) -> str:
    return "".join(ascii_uppercase[row] for row in sorted(rows))


def cut_of(steps: Solution, height: float) -> frozenset[Group]:
    """The largest clusters whose links are at or below a height."""
    clusters = {frozenset([row]) for row in range(len(steps) + 1)}
    clusters |= {a | b for (a, b), link in steps if link <= height}
    return frozenset(one for one in clusters if not any(one < other for other in clusters))


def meeting_height(steps: Solution, items: tuple[int, int]) -> float:
    i, j = items
    return next(height for (a, b), height in steps if {i, j} <= a | b and (i in a) != (j in a))


def _only_answer(distances: Floats, method: str) -> Solution:
    """Empty if some choice in it is a close call."""
    if method == "divisive":
        return _only_splits(Splitting(distances, EXACT))
    rule = Merging(distances, LINKAGES[method], EXACT)
    cells, solution = rule.first_cells, []
    while cells:
        if _is_close_call(sorted(cells.values())):
            return []
        pair = min(cells, key=cells.__getitem__)
        solution.append((pair, cells[pair]))
        cells = rule.after(cells, pair)
    return solution


def _some_answer(distances: Floats, method: str) -> Solution:
    rule = Merging(distances, LINKAGES[method], EXACT)
    cells, solution = rule.first_cells, []
    while cells:
        # Rounded, so that a tie falls the same way whatever the last bit of either cell.
        pair = min(cells, key=lambda pair: round(cells[pair] + 1e-11, 7))
        solution.append((pair, round(cells[pair], 7)))
        cells = rule.after(cells, pair)
    return solution


def _is_close_call(values: list[float]) -> bool:
    return len(values) > 1 and abs(values[0] - values[1]) < CLEAR_CHOICE


def _only_splits(rule: Splitting) -> Solution:
    waiting = [frozenset(range(len(rule.matrix)))]
    solution: Solution = []
    while waiting:
        waiting.sort(key=rule.diameter, reverse=True)
        widths = [rule.diameter(cluster) for cluster in waiting[:2]]
        pair, margin = rule.split(waiting.pop(0))
        if _is_close_call(widths) or margin < CLEAR_CHOICE:
            return []
        if solution and solution[-1][1] == widths[0]:
            return []  # two splits at one height could not be told apart in the dendrogram
        solution.append((pair, widths[0]))
        waiting += [part for part in pair if len(part) > 1]
    return solution


def _rivals(distances: Floats, method: str) -> Iterator[Rule]:
    """Other units, and taking the largest cell first, miss on any data of this size."""
    if method == "divisive":
        yield Splitting(distances, EXACT, stops="at once")
        if len(distances) > 4:  # hardly any four items catch all of these at once
            yield UpsideDown(Merging(distances, LINKAGES["complete"], EXACT))
            yield AroundFarthestPair(distances, EXACT)
            yield Splitting(distances, EXACT, sums=True)
        return
    names = ("weighted", "average", "single", "complete", "centroid", "median", "ward")
    linkages = [LINKAGES[name] for name in names if name != method]
    linkages += [keeps_row(second=False), keeps_row(second=True)]
    if method == "ward":
        linkages.append(replace(LINKAGES["ward"], looks_at="all pairs"))
    yield from (Merging(distances, linkage, EXACT) for linkage in linkages)


def _can_give(mistake: Rule, solution: Solution, within: float) -> bool:
    """Whether the mistake gives the solution, for some way of breaking its ties."""
    both = zip(mistake.follow([pair for pair, _ in solution]), solution, strict=False)
    fits = (turn.allowed and abs(turn.height - height) <= within for turn, (_, height) in both)
    return sum(takewhile(bool, fits)) == len(solution)
