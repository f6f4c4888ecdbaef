"""The edges that can join a few large components in a minimum spanning tree.

Borůvka's rounds end with these when the points lie in a few well-separated groups.
"""

import numpy as np

from dendrostep.arrays import Floats, Ints, cdist, strips
from dendrostep.engine.search import Edges, contenders, rounding_error
from dendrostep.progress import watched


def bridges(points: Floats, members: list[Ints]) -> Edges:
    """The closest two points of each two components, unless shorter edges already connect them."""
    groups = [points.take(rows, axis=0) for rows in members]
    floors = _floors(groups)
    one, other = np.triu_indices(len(groups), 1)
    # The longest edge on the best known way from each component to each other.
    ways = np.where(np.eye(len(groups), dtype=bool), 0.0, np.inf)
    found = []
    for pair in watched(np.argsort(floors[one, other], kind="stable").tolist(), "searching"):
        a, b = one[pair], other[pair]
        if floors[a, b] < ways[a, b]:
            here, there = contenders(groups[a], groups[b], farthest=False)
            cells = cdist(groups[a][here], groups[b][there])
            i, j = np.unravel_index(cells.argmin(), cells.shape)
            found.append((members[a][here[i]], members[b][there[j]], length := cells[i, j]))
            across = np.maximum(np.maximum.outer(ways[a], ways[b]), length)
            ways = np.minimum(ways, np.minimum(across, across.T))
    return Edges(*map(np.array, zip(*found, strict=True)))


def _floors(components: list[Floats]) -> Floats:
    """The gap between the projections of each two components on the line through their centres."""
    centres = np.array([points.mean(axis=0) for points in components])
    lengths = cdist(centres, centres)
    extents = np.empty_like(lengths)
    for row, points in enumerate(components):
        lines = (centres - centres[row]) / np.where(lengths[row] > 0, lengths[row], 1.0)[:, None]
        spread = points - centres[row]
        ends = [(lines @ spread[part].T).max(axis=1) for part in strips(len(spread), len(lines))]
        extents[row] = np.max(ends, axis=0) + rounding_error(spread).max()
    return lengths * (1 - 1e-12) - extents - extents.T
