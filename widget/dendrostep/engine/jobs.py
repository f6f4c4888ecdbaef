"""Each way from data to merges: the algorithms that it runs, in turn. `choose.py` picks one."""

from collections.abc import Iterator

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data, Embedding, mirrored
from dendrostep.engine.between import between
from dendrostep.engine.centres.generic import generic_on_centres
from dendrostep.engine.centres.nearby import generic_among_neighbours
from dendrostep.engine.centres.reciprocal import reciprocal_centres
from dendrostep.engine.groups import Groups
from dendrostep.engine.line import merge_neighbours
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.matrix.generic import lowest_pairs, pairs_by_tie_rule
from dendrostep.engine.matrix.nn_chain import nearest_neighbour_chain
from dendrostep.engine.matrix.stored import Stored
from dendrostep.engine.merges import Forest, Merges, Pair
from dendrostep.engine.methods import Custom
from dendrostep.engine.needs import require_matrix
from dendrostep.engine.pairwise.all_pairs import chain_on_the_rest
from dendrostep.engine.pairwise.members import Means, Members
from dendrostep.engine.pairwise.passes import merge_in_passes
from dendrostep.engine.pairwise.reciprocal import reciprocal_members
from dendrostep.engine.search import Centres, Edges, joined, suits_tree, tree_of
from dendrostep.engine.single.boruvka import boruvka_tree
from dendrostep.engine.single.kruskal import merges_along
from dendrostep.engine.single.prim import prim_tree
from dendrostep.engine.textbook import closest_pairs
from dendrostep.engine.ties import Tolerance
from dendrostep.progress import progress, stage


def by_textbook(data: Data, linkage: Linkage | Custom) -> Merges:
    stored = Stored.of(data, linkage)
    return _in_turn(closest_pairs(stored, Tolerance.of(data)), stored, linkage)


def by_generic(data: Data, linkage: Linkage | Custom, any_tie: bool = False) -> Merges:
    stored = Stored.of(data, linkage)
    if any_tie:
        return _in_turn(lowest_pairs(stored, stored.floors()), stored, linkage)
    return _in_turn(pairs_by_tie_rule(stored, Tolerance.of(data)), stored, linkage)


def by_chain(data: Data, linkage: Linkage) -> Merges:
    stored, forest = Stored.of(data, linkage), Forest(len(data))
    forest.join_each(nearest_neighbour_chain(stored), stored.power)
    return forest.lowest_first()


def by_prim(data: Data) -> Merges:
    return merges_along(prim_tree(data))


class Distinct:
    """Points whose copies have merged: any linkage would, and a crowd of ties slows a search."""

    def __init__(self, embedding: Embedding) -> None:
        (coordinates, self.from_squares), self.is_angle = embedding, embedding.is_angle
        self.centres, self.forest = Centres.of_points(coordinates), Forest(len(coordinates))
        first_column = np.sort(coordinates[:, 0])
        if (first_column[1:] != first_column[:-1]).all():
            return
        order = np.lexsort(coordinates.T)
        rows = coordinates.take(order, axis=0)
        is_first = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
        originals, copies = order[is_first][np.cumsum(is_first) - 1], order[~is_first]
        with stage(0):
            self.forest.join(originals[~is_first], copies, np.zeros(len(copies)))
        self.centres.sizes = np.bincount(originals, minlength=len(order)).astype(float)
        self.centres = self.centres.pick(self.centres.sizes > 0)

    def nearby_together(self) -> Centres:
        """In the order of a k-d tree, where there will be one, so neighbours share cache lines."""
        centres = self.centres
        return centres.pick(tree_of(centres.anchors).indices) if suits_tree(centres) else centres

    def members(self, linkage: Linkage) -> Members:
        kind = Means if self.is_angle and linkage.looks_at == "all pairs" else Members
        return kind(self.nearby_together(), self.from_squares, linkage)


def by_line(points: Distinct, linkage: Linkage, order: Ints, gaps: Floats) -> Merges:
    merge_neighbours(points.centres.pick(order), gaps, linkage, points.forest)
    return points.forest.lowest_first()


def by_boruvka(points: Distinct) -> Merges:
    edges = joined([Edges(*points.forest.found()), *boruvka_tree(points.nearby_together())])
    return merges_along(Edges(edges.a, edges.b, points.from_squares(edges.lengths**2)))


def by_centres(points: Distinct, linkage: Linkage) -> Merges:
    start = generic_among_neighbours if linkage.can_invert else reciprocal_centres
    centres = start(points.nearby_together(), linkage, points.forest)
    generic_on_centres(centres, linkage, points.forest)
    return points.forest.in_order_found() if linkage.can_invert else points.forest.lowest_first()


def by_members(points: Distinct, linkage: Linkage) -> Merges:
    members = points.members(linkage)
    reciprocal_members(members, points.forest)
    merge_in_passes(members, points.forest)
    chain_on_the_rest(members, points.forest)
    return points.forest.lowest_first()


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
        if isinstance(linkage, Custom):
            stored = Stored.by_function(data, linkage, [np.sort(own) for own in groups.members()])
        else:
            matrix = mirrored(np.ascontiguousarray(between(data, linkage, groups, groups)))
            stored = Stored.by_formula(matrix, linkage, groups.sizes)
        a, b = np.flatnonzero(np.isin(nodes, pair)).tolist()
        pairs, kept = pairs_by_tie_rule(stored, Tolerance.of(data), (a, b)), merges.heights[: n - k]
        rest = _in_turn(pairs, stored, linkage, kept.max(initial=-np.inf))
    numbers = np.append(nodes, np.arange(2 * n - k, 2 * n - 1))
    children = np.vstack([merges.children[: n - k], numbers[rest.children]])
    return Merges(children, np.append(kept, rest.heights))


def _in_turn(
    pairs: Iterator[Pair], stored: Stored, linkage: Linkage | Custom, level: float = -np.inf
) -> Merges:
    """A tie can put a last-digit dip in heights that in truth never fall, from `level` on."""
    forest = Forest(stored.count)
    forest.join_each(pairs, stored.power)
    children, heights, _ = forest.in_order_found()
    can_fall = isinstance(linkage, Custom) or linkage.can_invert
    return Merges(children, heights if can_fall else np.maximum.accumulate(heights.clip(level)))
