"""Judge one entry at a time, for a student whose earlier work is known to be right.

Each function returns None for a right entry. No message gives the right value away.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from dendrostep.grading.diagnosis import TOO_ROUND, Cause, Diagnosis, best_fit
from dendrostep.grading.rounding import JUST_OVER, Margin, is_rounding_of
from dendrostep.grading.rules.merging import Merging
from dendrostep.grading.rules.mistakes import TAKES, Mistake, known_mistakes, right_rule
from dendrostep.grading.rules.replay import group_of, in_order, pairs_of
from dendrostep.grading.rules.splitting import Splitting
from dendrostep.tree import State, Tree
from dendrostep.wording import capitalised

BY_CENTRES = ("centroid linkage", "median linkage", "ward linkage")
COPYING = ("single", "complete")
COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def diagnose_cell(state: State, other: int, written: float) -> Diagnosis | None:
    """The cell of the cluster that has just been made with another node.

    >>> state = ds.cluster([2, 6, 9, 15, 25], "average").state(2)
    >>> diagnose_cell(state, 3, 10.25).mistake
    'averaging averages'
    """
    tree, merged, margin = state.tree, state.last_node, Margin.of(state.tree)
    assert merged is not None
    true = state.proximity(merged, other)
    is_near, is_rounded = margin.accepts(written, true), is_rounding_of(written, true)
    # Single and complete linkage copy a cell, so the wrong one of two is wrong however near it is.
    if is_near and (tree.method not in COPYING or is_rounded):
        return None
    causes = _mistaken_cells(state, other, from_centres=not is_near)
    if is_near:
        return best_fit(written, (one for one in causes if is_rounding_of(written, one[0])), margin)
    if is_rounded:
        why = f"That is rounded too far. Give {margin.decimals} decimals."
        causes = [*causes, (written, Diagnosis(TOO_ROUND, why))]
    if diagnosis := best_fit(written, causes, margin):
        return diagnosis
    a, b = (tree.names[part] for part in tree.hierarchy.parts(merged))
    why = f"Not that. Work from the cells of {a} and {b} with {tree.names[other]}."
    return Diagnosis("wrong height", why)


def cell_boundaries(state: State, other: int) -> list[float]:
    """The values between which `diagnose_cell` gives one reply. Each may have its own reply."""
    assert state.last_node is not None
    margin, true = Margin.of(state.tree), state.proximity(state.last_node, other)
    lists = [sorted(v for v, _ in _mistaken_cells(state, other, each)) for each in (True, False)]
    found = {(low + high) / 2 for values in lists for low, high in pairwise(values)}
    for value in {true, *lists[0], *lists[1]}:
        found |= {value + side * margin.around(value) * JUST_OVER for side in (-1, 1)}
        # A last 5 may be rounded either way.
        found |= {round(value + side * 1e-6 * 0.1**d, d) for side in (-1, 1) for d in range(13)}
    return sorted(found)


@lru_cache(maxsize=4)
def _mistaken_cells(state: State, other: int, from_centres: bool) -> list[Cause]:
    """What each known mistake makes of a cell, from rows that were right until now.

    A student who measures between centres works from the points, and not from those rows.
    """
    tree, right, merged = state.tree, right_rule(state.tree), state.last_node
    assert isinstance(right, Merging) and merged is not None
    pairs, cell = pairs_of(tree)[: state.number], (group_of(tree, merged), group_of(tree, other))
    before, causes = [*right.follow(pairs)][-1].cells, []
    # A wrong update is likelier here than other units: the rows in view are in the right ones.
    usual = "centroid linkage" if tree.method == "ward" else ""
    for one in sorted(known_mistakes(tree), key=lambda one: (one.is_of_units, one.name != usual)):
        assert isinstance(one.rule, Merging)
        if from_centres and one.name in BY_CENTRES:
            value = [*one.rule.follow([*pairs, cell])][-1].height
        else:
            value = one.rule.report(one.rule.after(before, pairs[-1])[in_order(*cell)])
        causes.append((value, Diagnosis(one.name, _cell_advice(tree, one, merged))))
    return causes


def _cell_advice(tree: Tree, mistake: Mistake, merged: int) -> str:
    if mistake.name == "averaging averages":
        sizes = tree.hierarchy.sizes
        parts = sorted(tree.hierarchy.parts(merged), key=lambda part: -sizes[part])
        more, fewer = (COUNTS[size] if size < len(COUNTS) else size for size in sizes[parts])
        return (
            f"That is the mean of the two rows, but {tree.names[parts[0]]} has {more} members and "
            f"{tree.names[parts[1]]} has {fewer}. Weight each row by its size."
        )
    if (mistake.name, tree.method) == ("centroid linkage", "ward"):
        return (
            "That is the distance between the two centroids. For clusters of m and n items, "
            "Ward's height is that distance times √(2 × m × n / (m + n))."
        )
    closer, farther = ("larger", "smaller") if tree.data.is_similarity else ("smaller", "larger")
    seen = {
        "single linkage": f"the {closer} of the two rows",
        "complete linkage": f"the {farther} of the two rows",
        "average linkage": "the mean of the two rows by their sizes",
        "weighted linkage": "the plain mean of the two rows",
    }.get(mistake.name)
    if not seen or tree.method not in TAKES:
        return mistake.advice
    asked = f"{capitalised(tree.method)} linkage judges two clusters by {TAKES[tree.method]}"
    reverse = ", and with similarities closest means largest" if tree.data.is_similarity else ""
    return f"That is {seen}, as in {mistake.name}. {asked}{reverse}."


def diagnose_pair(state: State, a: int, b: int) -> Diagnosis | None:
    """Two nodes, chosen from the matrix to merge next."""
    if state.is_tied(a, b):
        return None
    tree, nodes = state.tree, state.nodes.tolist()
    best, worst = ("largest", "smallest") if tree.data.is_similarity else ("smallest", "largest")
    cells = state.dissimilarities(state.nodes, state.nodes)
    farthest = max(cells[i, j] for i in range(len(nodes)) for j in range(i))
    if cells[nodes.index(a), nodes.index(b)] >= tree.tolerance.below(farthest):
        name = "similarity read as distance" if best == "largest" else "distance read as similarity"
        return Diagnosis(name, f"That is the {worst} value. Here the {best} is the closest pair.")
    closer = "more similar" if tree.data.is_similarity else "closer"
    return Diagnosis("wrong pair", f"Another pair is {closer}. Look for the {best} value.")


def diagnose_diameter(state: State, a: int, b: int) -> Diagnosis | None:
    """Two items, chosen as the farthest apart in the cluster that splits next."""
    tree, names, sizes = state.tree, state.names, state.tree.hierarchy.sizes
    node, other = state.nodes[tree.hierarchy.assignment(state.nodes)[[a, b]]].tolist()
    if node != other:
        why = f"{names[a]} and {names[b]} have parted already. A diameter lies inside a cluster."
        return Diagnosis("height not diameter", why)
    if node not in state.widest_nodes:
        is_largest = sizes[node] == sizes[state.nodes].max()
        name = f"{names[node]} {'has the most members, but' if is_largest else 'must wait:'}"
        why = f"{name} another cluster is wider. Compare the two farthest members of each."
        return Diagnosis("not the widest cluster", why)
    if state.are_tied(np.array(state.proximity(a, b))):
        return None
    farther = "less similar" if tree.data.is_similarity else "farther apart"
    why = f"Two other members of that cluster are {farther} than {names[a]} and {names[b]}."
    return Diagnosis("height not diameter", why)


def diagnose_move(state: State, splinter: list[int], item: int | None) -> Diagnosis | None:
    """The item moved from the rest to the splinter group, or None to say that nobody moves."""
    tree, right, gone = state.tree, right_rule(state.tree), frozenset(splinter)
    assert isinstance(right, Splitting) and state.next_node is not None
    rest = group_of(tree, state.next_node) - gone
    if item in (moves := right.next_moves(gone, rest)):
        return None
    if item is None:
        why = "Somebody still has an urge above zero. Work the averages out again after each move."
        return Diagnosis(
            "stopped early", why if gone else "One item must found the splinter group."
        )
    name = tree.names[item]
    if not gone:
        is_similarity = tree.data.is_similarity
        most = "lowest average similarity" if is_similarity else "largest average distance"
        founder = f"The founder has the {most} to all the others."
        if any(right.rows[item][other] == right.diameter(rest) for other in rest - {item}):
            why = f"{name} is one of the two farthest items, but that does not decide it. {founder}"
            return Diagnosis("split around farthest pair", why)
        return Diagnosis("wrong split", f"Not {name}. {founder}")
    if len(gone) != len(rest) - 1 and item in replace(right, sums=True).next_moves(gone, rest):
        why = f"{name} would move if you compared sums. The groups differ in size: use averages."
        return Diagnosis("sums not averages", why)
    if right.urges(gone, rest)[item] < 0:
        why = f"{name} is on average closer to those who remain, so its urge is below zero."
        return Diagnosis("moved too many" if None in moves else "wrong split", why)
    return Diagnosis("wrong split", f"Another item's urge is larger than that of {name}.")
