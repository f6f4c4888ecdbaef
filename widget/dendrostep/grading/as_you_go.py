"""Judge one entry at a time, for a student whose earlier work is known to be right.

Each function returns None for a right entry. No message gives the right value away.
"""

from collections.abc import Iterable
from dataclasses import replace

from dendrostep.grading.rounding import Margin, is_rounding_of
from dendrostep.grading.rules.merging import Merging, Sheet
from dendrostep.grading.rules.mistakes import (
    TAKES,
    TOO_ROUND,
    Diagnosis,
    Mistake,
    known_mistakes,
    right_rule,
)
from dendrostep.grading.rules.replay import Group, group_of, pairs_of
from dendrostep.grading.rules.splitting import Splitting
from dendrostep.tree import State, Tree
from dendrostep.wording import capitalised

COPYING = ("single", "complete")
COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def diagnose_cell(state: State, a: int, b: int, written: float) -> Diagnosis | None:
    """The cell of two nodes: a cluster that has just been made and another, or two items.

    >>> import dendrostep as ds
    >>> state = ds.cluster([2, 6, 9, 15, 25], "average").state(2)
    >>> print(diagnose_cell(state, state.last_node, 3, 10.25).message)
    That is the mean of the two rows, but BC has two members and A has one. Weight each row by \
its size.
    """
    tree, margin, true = state.tree, Margin.of(state.tree), state.proximity(a, b)
    is_near = margin.accepts(written, true)
    # Single and complete linkage copy a cell, so the wrong one of two is wrong however near it is.
    if is_near and (tree.method not in COPYING or is_rounding_of(written, true)):
        return None
    for mistake, value in _mistaken_cells(tree, max(a, b), min(a, b)):
        if is_rounding_of(written, value) if is_near else margin.accepts(written, value):
            return Diagnosis(mistake.name, _cell_advice(tree, mistake, max(a, b)))
    if is_near:
        return None
    if is_rounding_of(written, true):
        return _too_round(margin)
    if max(a, b) < len(tree.data):
        return Diagnosis("wrong height", f"That is not the {tree.data.unit} of these two items.")
    one, other = (tree.names[part] for part in tree.hierarchy.parts(max(a, b)))
    why = f"Not that. Work from the cells of {one} and {other} with {tree.names[min(a, b)]}."
    return Diagnosis("wrong height", why)


def _too_round(margin: Margin) -> Diagnosis:
    return Diagnosis(TOO_ROUND, f"That is rounded too far. Give {margin.decimals} decimals.")


def _mistaken_cells(tree: Tree, younger: int, older: int) -> Iterable[tuple[Mistake, float]]:
    """What each known mistake makes of a cell, from rows that were right until now."""
    right, n = right_rule(tree), len(tree.data)
    mistakes = known_mistakes(tree, right)
    if younger < n:
        for one in mistakes:
            if isinstance(one.rule, Merging | Splitting) and one.name != "heights halved":
                yield one, one.rule.report(one.rule.matrix[younger, older])
    elif isinstance(right, Merging):
        sheet, pairs = Sheet(right), pairs_of(tree)
        for pair in pairs[: younger - n]:
            sheet.merge(*pair)
        cell = group_of(tree, younger), group_of(tree, older)
        # A wrong update is likelier here than other units: the rows in view are in the right ones.
        for one in sorted(mistakes, key=lambda one: one.is_of_units):
            if isinstance(one.rule, Merging):
                yield one, one.rule.report(sheet.after(*pairs[younger - n], one.rule)[cell])


def _cell_advice(tree: Tree, mistake: Mistake, merged: int) -> str:
    if mistake.name == "averaging averages":
        sizes = tree.hierarchy.sizes
        parts = sorted(tree.hierarchy.parts(merged), key=lambda part: -sizes[part])
        more, fewer = (COUNTS[size] if size < len(COUNTS) else size for size in sizes[parts])
        return (
            f"That is the mean of the two rows, but {tree.names[parts[0]]} has {more} members and "
            f"{tree.names[parts[1]]} has {fewer}. Weight each row by its size."
        )
    closer, farther = ("larger", "smaller") if tree.data.is_similarity else ("smaller", "larger")
    seen = {
        "single linkage": f"the {closer} of the two rows",
        "complete linkage": f"the {farther} of the two rows",
        "average linkage": "the mean over all pairs of members",
        "weighted linkage": "the plain mean of the two rows",
    }.get(mistake.name)
    if not seen or tree.method not in TAKES:
        return mistake.advice
    asked = f"{capitalised(tree.method)} linkage judges two clusters by {TAKES[tree.method]}"
    reverse = ", and with similarities closest means largest" if tree.data.is_similarity else ""
    return f"That is {seen}, as in {mistake.name}. {asked}{reverse}."


def diagnose_pair(state: State, a: int, b: int) -> Diagnosis | None:
    """Two nodes, chosen from the matrix to merge next."""
    if any({a, b} == set(pair) for pair in state.options.tolist()):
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


def _splitting(tree: Tree) -> Splitting:
    right = right_rule(tree)
    assert isinstance(right, Splitting)
    return right


def diagnose_widest(state: State, node: int) -> Diagnosis | None:
    """The cluster that was chosen to split next."""
    tree = state.tree
    if node in tree.hierarchy.parents[state.options[:, 0]]:
        return None
    sizes, name = tree.hierarchy.sizes, tree.names[node]
    if sizes[node] == 1:
        return Diagnosis("not a cluster", f"{name} stands alone already.")
    is_largest = sizes[node] == sizes[state.nodes].max()
    most = "has the most members, but" if is_largest else "must wait:"
    why = f"{name} {most} another cluster is wider. Compare the two farthest members of each."
    return Diagnosis("not the widest cluster", why)


def diagnose_diameter(state: State, node: int, written: float) -> Diagnosis | None:
    """The height typed for the split of this cluster."""
    tree, margin, true = state.tree, Margin.of(state.tree), state.height_of(node)
    if margin.accepts(written, true):
        return None
    a, b = (group_of(tree, part) for part in tree.hierarchy.parts(node))
    for mistake in known_mistakes(tree, right_rule(tree)):
        if isinstance(rule := mistake.rule, Splitting):
            value = rule.measure(a, b) if rule.measure else rule.diameter(a | b)
            if margin.accepts(written, rule.report(value)):
                return Diagnosis(mistake.name, mistake.advice)
    if is_rounding_of(written, true):
        return _too_round(margin)
    extreme = "lowest similarity" if tree.data.is_similarity else "largest distance"
    why = f"Not that. The diameter is the {extreme} between two members of {tree.names[node]}."
    return Diagnosis("wrong height", why)


def diagnose_move(
    state: State, node: int, splinter: Iterable[int], item: int | None
) -> Diagnosis | None:
    """The item moved to the splinter group of this cluster, or None to say that nobody moves."""
    tree, right = state.tree, _splitting(state.tree)
    gone: Group = frozenset(splinter)
    rest = group_of(tree, node) - gone
    if item in (moves := right.next_moves(gone, rest)):
        return None
    if item is None:
        if not gone:
            return Diagnosis("stopped early", "One item must found the splinter group.")
        why = "Somebody still has an urge above zero. Work the averages out again after each move."
        return Diagnosis("stopped early", why)
    name = tree.names[item]
    if item not in rest:
        return Diagnosis("not a cluster", f"{name} is not among those who remain.")
    if len(rest) == 1:
        return Diagnosis("moved too many", f"{name} is the only one left, so it stays.")
    if not gone:
        most = (
            "lowest average similarity" if tree.data.is_similarity else "largest average distance"
        )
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
