"""Merge the lowest cell of a stored matrix, again and again, in the textbook's order.

Each row keeps a floor under the cells that it had when it was last read. A union's row is read at
once, so every pair is above some floor, and a row is read again only when its floor is the lowest.
"""

import math
from collections.abc import Iterator

import numpy as np

from dendrostep.arrays import Floats, Ints, plain_view
from dendrostep.engine.forest import Forest
from dendrostep.engine.linkages import Linkage, spread_of_union
from dendrostep.engine.pairwise.members import Members


def lowest_pairs(
    cells: Floats, sizes: Floats, linkage: Linkage
) -> Iterator[tuple[int, int, float]]:
    """Yield the closest two rows and their height. Asking for the next merges them into the first.

    `cells` are what `linkage.update` takes, and are updated in place, as are `sizes`. Not for
    single linkage, whose update would overwrite the infinities that hide a row.
    """
    np.fill_diagonal(cells, np.inf)
    floors, size, update = cells.min(axis=1), sizes.item, linkage.update
    mask, unpack = np.zeros(len(cells)), math.sqrt if linkage.squared else float
    for _ in range(len(cells) - 1):
        while True:
            row = cells[a := floors.argmin()] + mask
            if (cell := row.item(b := row.argmin())) <= floors.item(a):
                break
            floors[a] = cell
        yield int(a), int(b), unpack(cell)
        cells[a] = cells[:, a] = new = update(row, cells[b], cell, size(a), size(b), sizes)
        sizes[a], mask[b], floors[b] = size(a) + size(b), np.inf, np.inf
        floors[a] = new.item(new.argmin())


def merge_below(
    floor: float, cells: Floats, clusters: Ints, members: Members, forest: Forest
) -> Ints:
    """Merge on a matrix of some `clusters` while no other can be closer. Returns the rows left.

    Those outside the matrix have no neighbour nearer than `floor`. Only a centre that can invert
    comes nearer to them than that: in squares, by at most its spread.
    """
    linkage, sizes, numbers = members.linkage, members.sizes[clusters], clusters.tolist()
    items, spreads = plain_view(members.items), plain_view(members.spreads)
    room, made, stays = float(floor**2 - members.spreads.max()), [], np.ones(len(cells), bool)
    for row, other, height in lowest_pairs(cells, sizes, linkage):
        if height**2 > room:
            break
        a, b, stays[other] = numbers[row], numbers[other], False
        forest.join_one(items[a], items[b], height)
        made.append((a, b))
        if linkage.can_invert:
            share = linkage.share(sizes.item(other), sizes.item(row))
            spreads[a] = spread_of_union(spreads[a], spreads[b], height, share)
            room = min(room, floor**2 - spreads[a])
    members.merge_in_turn(made)
    return np.flatnonzero(stays)
