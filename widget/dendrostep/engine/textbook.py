"""Agglomerative clustering as the books give it: find the closest pair, merge it, update.

This is Müllner's primitive algorithm, and takes N³ time. It runs up to 100 items, and for a user's
own linkage function, whose calls cost more than the search.
"""

from collections.abc import Callable, Sequence

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.merges import Merges
from dendrostep.engine.methods import Custom
from dendrostep.engine.ties import Tolerance
from dendrostep.progress import advance, stage, watched


def starting_matrix(data: Data, linkage: Linkage | Custom) -> Floats:
    """The linkage between lone items. Infinity keeps an item from pairing with itself."""
    if isinstance(linkage, Custom):
        matrix, items = np.empty((len(data),) * 2), list(np.arange(len(data))[:, None])
        with stage(0.4):
            for a in watched(range(len(data)), "measuring"):
                matrix[a, a:] = matrix[a:, a] = linkage.row(data, items[a], items[a:])
    else:
        matrix = data.square()
    np.fill_diagonal(matrix, np.inf)
    return matrix


def closest_pair(matrix: Floats, tolerance: Tolerance) -> tuple[int, int]:
    """The first cell in reading order that is tied with the smallest."""
    row_minima = matrix.min(axis=1)
    limit = tolerance.above(row_minima.min())
    row = int(np.argmax(row_minima <= limit))
    return row, int(np.argmax(matrix[row] <= limit))


def agglomerate(
    data: Data,
    linkage: Linkage | Custom,
    chosen: Sequence[tuple[int, int]] = (),
    find: Callable[[Floats, Tolerance], tuple[int, int]] = closest_pair,
    start: tuple[Floats, Sequence[Ints]] | None = None,
) -> Merges:
    """Merge until one cluster is left. A cluster lives in the row of its first member.

    `chosen` dictates the first merges, as pairs of rows, to take another side of a tie.
    `start` is a matrix and the members of its clusters, to begin from a later step.
    """
    matrix, clusters = start or (starting_matrix(data, linkage), np.arange(len(data))[:, None])
    n, tolerance, members = len(matrix), Tolerance.of(data), dict(enumerate(clusters))
    nodes, sizes = np.arange(n), np.array([len(cluster) for cluster in clusters], float)
    merges = Merges(np.empty((n - 1, 2), np.intp), np.empty(n - 1))

    for step in range(n - 1):
        a, b = chosen[step] if step < len(chosen) else find(matrix, tolerance)
        merges.children[step] = nodes[a], nodes[b]
        merges.heights[step] = matrix[a, b]

        if isinstance(linkage, Custom):
            members[a] = np.union1d(members[a], members.pop(b))
            new_row = np.full(n, np.inf)
            new_row[list(members)] = linkage.row(data, members[a], list(members.values()))
        else:
            ac, bc, ab = matrix[a], matrix[b], matrix[a, b]
            new_row = linkage.merged(ac, bc, ab, sizes[a], sizes[b], sizes)

        matrix[a, :] = matrix[:, a] = new_row
        matrix[b, :] = matrix[:, b] = matrix[a, a] = np.inf  # never to be picked
        nodes[a], sizes[a] = n + step, sizes[a] + sizes[b]
        advance()
    return merges
