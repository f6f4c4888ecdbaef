"""Points that thin out from a core over many orders of magnitude: merge from the core outwards.

Any list of close pairs would hold just the core, and each power of ten would need a new one. But a
point takes no part until the merges are as high as the gap to its nearest neighbour. So points
enter a small matrix in the order of those gaps, about as fast as merges make room.
"""

import numpy as np
from scipy.spatial.distance import cdist

from dendrostep.arrays import PRECISION, Floats, Ints, squared_norms, strips
from dendrostep.engine.forest import Forest
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.matrix.generic import merge_below
from dendrostep.engine.pairwise.members import Members
from dendrostep.engine.search.positions import Centres
from dendrostep.progress import watched

THIN_SHARE, THIN_COUNT = 0.15, 2000
"""Points are spread thinly over the scales if no more than these have gaps within a factor of 2."""
THIN_SHARE_OF_CENTRES = 0.07
"""Linkages that look at centres have less to gain, as they need no large matrix anyway."""
BATCH = 150
WIDEST = 2000
"""If this many clusters wait in the matrix, the other algorithms take over."""


def are_thin(points: Centres, linkage: Linkage) -> bool:
    if _fullest_share(points.sample(40)) > 0.3:  # most data is turned away cheaply
        return False
    most = THIN_SHARE_OF_CENTRES if linkage.looks_at == "centres" else THIN_SHARE
    return _fullest_share(points.sample(400)) <= min(most, THIN_COUNT / len(points))


def merge_outwards(points: Centres, linkage: Linkage, forest: Forest) -> Members:
    """Returns the clusters that are left."""
    floors = _floors(points)
    order = np.argsort(floors)
    members, floors = Members(points.pick(order), linkage), np.append(floors[order], np.inf)
    cells, entered = np.empty((0, 0)), 0
    while entered < len(points) and len(cells) < WIDEST:
        batch = min(BATCH + len(cells) // 2, len(points) - entered)
        cells, entered = _widened(cells, batch, members), entered + batch
        rows = np.arange(len(cells))
        stays = merge_below(floors[entered], cells, rows, members, forest)
        cells = cells[np.ix_(stays, stays)]
    return members


def _fullest_share(sample: Centres) -> float:
    distances = cdist(sample.anchors, sample.anchors)
    np.fill_diagonal(distances, np.inf)
    gaps = np.sort(distances.min(axis=1))
    return float((_up_to_double(gaps) - np.arange(len(gaps))).max() / len(gaps))


def _up_to_double(rising: Floats) -> Ints:
    return np.searchsorted(rising, 2 * rising, side="right")


def _floors(points: Centres) -> Floats:
    """No point has another nearer than this. Only a shell out to twice its radius is searched."""
    radii = np.sqrt(squared_norms(points.positions()))
    order = np.argsort(radii)
    radii = radii[order]
    ends = _up_to_double(radii)
    places, floors = points.anchors.take(order, axis=0), radii / 2 * (1 - PRECISION)
    for part in watched(strips(len(order), 1, 64), "searching"):
        ahead = slice(part.start, ends[part.stop - 1])
        gaps = cdist(places[part], places[ahead])
        np.fill_diagonal(gaps, np.inf)
        np.minimum(floors[part], gaps.min(axis=1), out=floors[part])
        np.minimum(floors[ahead], gaps.min(axis=0), out=floors[ahead])
    return floors[np.argsort(order)]


def _widened(cells: Floats, batch: int, members: Members) -> Floats:
    old, count = len(cells), len(cells) + batch
    wider = np.empty((count, count))
    wider[:old, :old] = cells
    wider[old:] = members.cells(old, count)
    wider[:old, old:] = wider[old:, :old].T
    return wider
