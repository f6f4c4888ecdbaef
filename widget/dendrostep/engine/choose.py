"""Pick the algorithm for a job. Every one is exact: they differ only in which tie they take."""

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.data import Data, Points, mirrored
from dendrostep.engine import line
from dendrostep.engine.between import between
from dendrostep.engine.centres import heap, nearby
from dendrostep.engine.centres import reciprocal as ward
from dendrostep.engine.diana import divide
from dendrostep.engine.duplicates import merge_duplicates
from dendrostep.engine.forest import Forest
from dendrostep.engine.groups import Groups
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.matrix import nn_chain as chain
from dendrostep.engine.matrix import rounds
from dendrostep.engine.matrix.generic import lowest_pairs
from dendrostep.engine.matrix.square import require_matrix, starting_matrix
from dendrostep.engine.matrix.stored import Stored
from dendrostep.engine.merges import Merges
from dendrostep.engine.methods import Custom, Divisive, Method
from dendrostep.engine.minima import RememberedMinima
from dendrostep.engine.pairwise import passes, shells
from dendrostep.engine.pairwise import reciprocal as sparse
from dendrostep.engine.pairwise.all_pairs import AllPairs
from dendrostep.engine.pairwise.members import Members
from dendrostep.engine.search.close_pairs import suits_tree, tree_of
from dendrostep.engine.search.graphs import Edges, joined
from dendrostep.engine.search.positions import Centres
from dendrostep.engine.single import boruvka
from dendrostep.engine.single import prim as spanning
from dendrostep.engine.textbook import agglomerate, closest_pair
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.progress import progress

PLAIN_UP_TO = 100
TIE_RULE_UP_TO = 500
EVERY_PAIR_UP_TO = 250_000
"""Complete, average and weighted linkage measure every pair, with or without a matrix."""
BYTES_A_POINT = {"single": 450, "centroid": 650, "median": 650}
"""Measured at a million points. Ward takes 200, and so does a line."""
BYTES_A_MEMBER, SCRATCH_BYTES = 2500, 20_000_000
"""What measuring every pair takes, beside its matrix."""


def link(data: Data, method: Method) -> Merges:
    """The hierarchy of `data`."""
    with progress(f"Clustering ({method.name})", len(data) - 1):
        if isinstance(method, Divisive):
            children, heights = divide(data)
            return Merges(children, np.minimum.accumulate(heights[::-1])[::-1])
        if isinstance(method, Custom) or len(data) <= TIE_RULE_UP_TO:
            return _by_tie_rule(data, method)
        if isinstance(data, Points) and data.is_euclidean:
            return _of_points(data, method)
        return _of_dissimilarities(data, method)


def branch(
    data: Data,
    linkage: Linkage | Custom,
    merges: Merges,
    nodes: Ints,
    groups: Groups,
    pair: tuple[int, int],
) -> Merges:
    """Keep `merges` until `nodes` stand, then merge `pair` of them and go on by the tie rule.

    `groups` are the members of `nodes`. Unlike `link`, this needs a matrix of those alone.
    """
    n, k = len(data), len(nodes)
    require_matrix(data, linkage.name, k, copies=3)
    with progress(f"Clustering ({linkage.name})", k - 1):
        matrix = mirrored(np.ascontiguousarray(between(data, linkage, groups, groups)))
        np.fill_diagonal(matrix, np.inf)
        a, b = np.flatnonzero(np.isin(nodes, pair)).tolist()
        start = matrix, [np.sort(members) for members in groups.members()]
        rest = agglomerate(data, linkage, [(a, b)], RememberedMinima(), start)
    numbers = np.append(nodes, np.arange(2 * n - k, 2 * n - 1))
    children = np.vstack([merges.children[: n - k], numbers[rest.children]])
    heights = np.append(merges.heights[: n - k], rest.heights)
    return _without_dips(Merges(children, heights), linkage)


def _by_tie_rule(data: Data, linkage: Linkage | Custom) -> Merges:
    find = closest_pair if len(data) <= PLAIN_UP_TO else RememberedMinima()
    return _without_dips(agglomerate(data, linkage, find=find), linkage)


def _without_dips(merges: Merges, linkage: Linkage | Custom) -> Merges:
    """A tie can put a last-digit dip in heights that in truth never fall."""
    if isinstance(linkage, Custom) or linkage.can_invert:
        return merges
    return Merges(merges.children, np.maximum.accumulate(merges.heights))


def _of_dissimilarities(data: Data, linkage: Linkage) -> Merges:
    if linkage.looks_at == "nearest":
        return spanning.merges_along(spanning.prim(data))
    n, forest, matrix = len(data), Forest(len(data)), starting_matrix(data, linkage)
    if linkage.can_invert:
        for a, b, height in lowest_pairs(np.square(matrix, out=matrix), np.ones(n), linkage):
            forest.join_one(a, b, height)
        return forest.in_order_found()
    _on_matrix(Stored(matrix, np.ones(n), np.arange(n), linkage, forest))
    return forest.lowest_first()


def _of_points(data: Points, linkage: Linkage) -> Merges:
    require_memory(
        BYTES_A_POINT.get(linkage.name, 200) * len(data) + 3 * data.coordinates.nbytes,
        f"Clustering {len(data):,} points",
        "Cluster a sample of the rows.",
    )
    forest = Forest(len(data))
    points = merge_duplicates(data.coordinates, forest)
    if len(points) == 1:
        return forest.in_order_found()
    if straight := line.along_line(points.anchors):
        order, gaps = straight
        line.merge_neighbours(points.pick(order), gaps, linkage, forest)
        return forest.lowest_first()
    if suits_tree(points):
        points = points.pick(tree_of(points.anchors).indices)  # neighbours share cache lines
    if linkage.looks_at == "nearest":
        edges = [Edges(*forest.found()), boruvka.spanning_tree(data, points)]
        return spanning.merges_along(joined(edges))
    if linkage.looks_at != "centres":
        _require_every_pair(points, linkage)
    members = None
    if shells.are_thin(points, linkage):
        members = shells.merge_outwards(points, linkage, forest)
    if linkage.looks_at == "centres":
        _from_centres(members.centres() if members else points, linkage, forest)
    else:
        _from_members(members or Members(points, linkage), forest)
    return forest.in_order_found() if linkage.can_invert else forest.lowest_first()


def _require_every_pair(points: Centres, linkage: Linkage) -> None:
    """The most that the job can take is known now, so nothing is refused halfway."""
    count = len(points)
    job = f"method={linkage.name!r} on {count:,} distinct points"
    instead = "Ward, single, centroid and median need far less. Or cluster a sample of the rows."
    if count > EVERY_PAIR_UP_TO:
        raise InputError(
            f"{job} would measure {count * (count - 1) // 2:,} pairs, and the limit is "
            f"{EVERY_PAIR_UP_TO:,} points. {instead}"
        )
    matrix = 8 * min(count, passes.LARGEST_MATRIX) ** 2
    beside = SCRATCH_BYTES + BYTES_A_MEMBER * count + 3 * points.anchors.nbytes
    require_memory(matrix + beside, job, instead)


def _from_centres(centres: Centres, linkage: Linkage, forest: Forest) -> None:
    if not linkage.can_invert:
        centres = ward.merge_while_rounds_pay(centres, linkage, forest)
    centres = nearby.merge_while_spells_pay(centres, linkage, forest)
    heap.merge_one_by_one(centres, linkage, forest)


def _from_members(members: Members, forest: Forest) -> None:
    sparse.merge_close_pairs(members, forest)
    passes.merge_until_a_matrix_holds_them(members, forest)
    if len(members) > 1:
        rest = AllPairs(members, np.arange(len(members)))
        sizes, items = members.sizes[rest.clusters], members.items[rest.clusters]
        _on_matrix(Stored(rest.matrix(), sizes, items, members.linkage, forest))


def _on_matrix(stored: Stored) -> None:
    rounds.merge_in_rounds(stored)
    chain.follow_chains(stored)
