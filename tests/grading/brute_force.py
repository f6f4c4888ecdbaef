"""Every valid answer to a small problem, from the definitions, in exact fractions.

A cluster is a frozenset of rows, and an answer is a tuple of (pair of clusters, height).
"""

from fractions import Fraction
from itertools import combinations
from string import ascii_uppercase


def _mean(values):
    values = list(values)
    return Fraction(sum(values), len(values))


def _proximity(d, method, one, other):
    """Each cluster is a dict of its members' weights. Centre methods take and give squares."""
    if method in ("single", "complete"):
        return (min if method == "single" else max)(d[i][j] for i in one for j in other)

    def mean(a, b):
        return sum(a[i] * b[j] * d[i][j] for i in a for j in b)

    if method in ("average", "weighted"):
        return mean(one, other)
    square = mean(one, other) - mean(one, one) / 2 - mean(other, other) / 2
    sizes = Fraction(2 * len(one) * len(other), len(one) + len(other))
    return square * sizes if method == "ward" else square


def all_merges(d, method, clusters=None):
    """For centroid, median and Ward, `d` holds squared distances."""
    clusters = clusters or [{row: Fraction(1)} for row in range(len(d))]
    if len(clusters) == 1:
        yield ()
        return
    cells = [(_proximity(d, method, a, b), a, b) for a, b in combinations(clusters, 2)]
    least = min(cell[0] for cell in cells)
    height = float(least) ** (0.5 if method in ("centroid", "median", "ward") else 1)
    for value, a, b in cells:
        if value == least:
            if method in ("weighted", "median"):
                merged = {row: weight / 2 for row, weight in (a | b).items()}
            else:
                merged = dict.fromkeys(a | b, Fraction(1, len(a) + len(b)))
            left = [c for c in clusters if c not in (a, b)]
            for later in all_merges(d, method, [*left, merged]):
                yield ((frozenset([frozenset(a), frozenset(b)]), height), *later)


def _splinters(d, splinter, rest):
    if len(rest) == 1:
        return {splinter}
    urges = {
        i: _mean(d[i][j] for j in rest - {i})
        - (_mean(d[i][j] for j in splinter) if splinter else 0)
        for i in rest
    }
    top = max(urges.values())
    found = {splinter} if splinter and top <= 0 else set()
    for i in rest:
        if urges[i] == top and (top >= 0 or not splinter):
            found |= _splinters(d, splinter | {i}, rest - {i})
    return found


def all_splits(d, clusters=None):
    clusters = [frozenset(range(len(d)))] if clusters is None else clusters
    widths = {c: max(d[i][j] for i, j in combinations(c, 2)) for c in clusters if len(c) > 1}
    if not widths:
        yield ()
    for whole, width in widths.items():
        if width == max(widths.values()):
            parts = _splinters(d, frozenset(), whole)
            for pair in {frozenset([part, whole - part]) for part in parts}:
                for later in all_splits(d, [*(c for c in widths if c != whole), *pair]):
                    yield ((pair, float(width)), *later)


def all_answers(d, method):
    return list(all_splits(d) if method == "divisive" else all_merges(d, method))


def in_letters(answer):
    return [
        (*sorted("".join(ascii_uppercase[row] for row in sorted(side)) for side in pair), height)
        for pair, height in answer
    ]


def steps_of(tree, decimals=None):
    """A tree's own answer, as a student would hand it in."""
    heights = tree.heights if decimals is None else tree.heights.round(decimals)
    return [(*tree.step(s).pair, height) for s, height in enumerate(heights)]
