"""One colour for each cluster, which the larger side keeps through a merge."""

from bisect import bisect_left

from dendrostep.scene.pens import GREY, PALETTE
from dendrostep.tree import Hierarchy


def cluster_colours(hierarchy: Hierarchy, splits: int) -> dict[int, int]:
    """Colour numbers for the nodes that the top `splits` splits uncover.

    From the top down, the smaller side of each split takes a colour that its neighbours in the
    dendrogram lack. Lone items are grey, unless there are colours enough for all.
    """
    if hierarchy.n <= len(PALETTE):
        return _inherited(hierarchy)
    colours = {hierarchy.root: 0}
    starts, row = [0], [0]  # the clusters so far, left to right: where they start, and colours
    for node in range(hierarchy.root, hierarchy.root - splits, -1):
        larger, smaller = _by_size(hierarchy, node)
        right = hierarchy.parts(node)[1]
        left_keeps = smaller == right
        place = bisect_left(starts, hierarchy.starts[node])
        starts.insert(place + 1, int(hierarchy.starts[right]))
        place += int(left_keeps)
        row.insert(place, GREY)
        if hierarchy.sizes[smaller] > 1:
            row[place] = _rarest_nearby(row, place, colours[node])
        colours[larger], colours[smaller] = colours[node], row[place]
        if hierarchy.sizes[larger] == 1:
            colours[larger] = row[place - 1 if left_keeps else place + 1] = GREY
    return colours


def _by_size(hierarchy: Hierarchy, node: int) -> tuple[int, int]:
    left, right = hierarchy.parts(node)
    return (left, right) if hierarchy.sizes[left] >= hierarchy.sizes[right] else (right, left)


def _inherited(hierarchy: Hierarchy) -> dict[int, int]:
    """Each item has a colour of its own, the same under every method."""
    colours = {item: item for item in range(hierarchy.n)}
    for node in range(hierarchy.n, hierarchy.root + 1):
        colours[node] = colours[_by_size(hierarchy, node)[0]]
    return colours


def _rarest_nearby(row: list[int], place: int, sibling: int) -> int:
    free = [colour for colour in range(len(PALETTE)) if colour != sibling]
    for reach in range(1, min(len(row), 40)):
        for other in (place - reach, place + reach):
            if 0 <= other < len(row) and row[other] in free:
                if len(free) == 1:
                    return free[0]
                free.remove(row[other])
    return free[0]
