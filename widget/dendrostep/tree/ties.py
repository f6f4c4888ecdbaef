"""What else could happen at a step, and the tree that follows if it does."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.engine import (
    Divisive,
    Linkage,
    Merges,
    Splinter,
    branch,
    divide,
    splinter_groups,
    strips,
)
from dendrostep.progress import advance, progress

if TYPE_CHECKING:
    from dendrostep.tree.state import State

Choice = tuple[int, int] | Splinter
"""One side of a tie: the two nodes of a merge or a split, or a way through the moves of a split."""

FEW_CLUSTERS = 30
FEW_ITEMS, FEW_ITEMS_IN_FEW_CLUSTERS = 300, 2000
STRIP_CELLS = 4_000_000


def has_every_tie(step: "State") -> bool:
    """Whether `cheap_ties` are all that there are."""
    return _is_small(step) or step.tree.is_divisive or not _needs_full_search(step)


def cheap_ties(step: "State") -> Ints:
    """All ties if that is quick, or else those in the next pair's rows and among later merges."""
    tree, hierarchy, n = step.tree, step.tree.hierarchy, len(step.tree.data)
    if step.next_node is None:
        return np.empty((0, 2), np.intp)
    if tree.is_divisive:
        others = step.nodes[(step.nodes >= n) & (step.nodes != step.next_node)] - n
        widths = tree.data.in_own_units(tree.merges.heights[others])
        return hierarchy.children[others[step.are_tied(widths)]]
    if _is_small(step) and _needs_full_search(step):
        return every_tie(step)
    pair = hierarchy.children[step.number]
    others, rows = step.pair_rows
    sides, found = np.nonzero(step.are_tied(rows))
    later = slice(step.number + 1, None)
    as_close = hierarchy.children[later][
        step.are_tied(tree.data.in_own_units(tree.merges.heights[later]))
    ]
    standing = as_close[step.is_formed(as_close).all(axis=1)]
    return _in_reading_order(
        step, np.vstack([np.column_stack([pair[sides], others[found]]), standing])
    )


def every_tie(step: "State") -> Ints:
    """All the other pairs that are as close. It searches the matrix, a strip of rows at a time."""
    if step.tree.is_divisive or not _needs_full_search(step):
        return step.tie_nodes
    tree, nodes = step.tree, step.nodes
    is_searched = np.ones(len(nodes), bool)
    if isinstance(tree.rule, Linkage) and not tree.rule.can_invert:
        # Of two clusters that are as close, at least one merges at this height.
        merged_at = tree.merges.heights[tree.hierarchy.parents[nodes] - len(tree.data)]
        is_searched = step.are_tied(tree.data.in_own_units(merged_at))
    nodes = np.append(nodes[is_searched], nodes[~is_searched])
    parts, found = strips(int(is_searched.sum()), len(nodes), STRIP_CELLS), []
    with progress("Finding ties", len(parts)):
        for part in parts:
            rows, columns = nodes[part], nodes[part.start :]
            values = tree.data.in_own_units(step.dissimilarities(rows, columns))
            i, j = np.nonzero(step.are_tied(values))
            found.append(np.column_stack([rows[i], columns[j]])[i < j])
            advance()
    return _in_reading_order(step, np.vstack(found))


def _is_small(step: "State") -> bool:
    """Whether the matrix is quick to search. With few clusters it still takes all n² distances."""
    most = FEW_ITEMS_IN_FEW_CLUSTERS if step.k <= FEW_CLUSTERS else FEW_ITEMS
    return len(step.tree.data) <= most


def _needs_full_search(step: "State") -> bool:
    """Whether a tie might lie outside the next pair's rows. If so, the merge after it is as low."""
    heights, merge = step.tree.merges.heights, step.number
    return merge + 1 < len(heights) and bool(
        heights[merge + 1] <= step.tree.tolerance.above(heights[merge])
    )


def _in_reading_order(step: "State", ties: Ints) -> Ints:
    """Sort pairs as the matrix has them, and leave out the next pair itself."""
    firsts = step.tree.hierarchy.firsts[ties]
    ties = np.take_along_axis(ties, firsts.argsort(axis=1), axis=1)
    ties = ties[np.lexsort(np.sort(firsts, axis=1).T[::-1])]
    return ties[(ties != step.pair_nodes).any(axis=1)]


def widest_nodes(step: "State") -> list[int]:
    """The cluster that splits next, then those that are as wide."""
    others = step.tree.hierarchy.parents[step.tie_nodes[:, 0]].tolist()
    return [] if step.next_node is None else [step.next_node, *others]


def other_splits(step: "State") -> Iterator[tuple[tuple[Ints, Ints], Splinter]]:
    """The splits that a tie among the moves allows, beside those that the tree makes.

    Each comes as the rows of its two parts, and the choice that leads to it.
    """
    tree, hierarchy = step.tree, step.tree.hierarchy
    for node in widest_nodes(step):
        if hierarchy.sizes[node] == 2:
            continue
        members = hierarchy.members(node)
        seen = {hierarchy.members(hierarchy.parts(node)[0]).tobytes()}
        for order in splinter_groups(tree.data, members, tree.tolerance):
            has_left = np.isin(members, order)
            with_first = members[has_left == has_left[0]]
            if with_first.tobytes() not in seen:
                seen.add(with_first.tobytes())
                parts = with_first, members[has_left != has_left[0]]
                yield parts, Splinter(int(members[0]), order)


def merges_after(step: "State", choice: Choice) -> Merges:
    """The merges of the tree that agrees with this one so far, and then takes `choice`."""
    tree, hierarchy = step.tree, step.tree.hierarchy
    if not isinstance(tree.rule, Divisive):
        assert not isinstance(choice, Splinter)
        groups = step.groups(step.nodes)
        return branch(tree.data, tree.rule, tree.merges, step.nodes, groups, choice)
    if not isinstance(choice, Splinter):
        choice = step.splinter_of(int(hierarchy.parents[choice[0]]))
    so_far = [step.splinter_of(hierarchy.root - number) for number in range(step.number)]
    with progress("Clustering (divisive)", len(tree.data) - 1):
        return divide(tree.data, [*so_far, choice])
