"""A step in words: what just happened, and what happens next and why."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dendrostep.engine import Linkage, Move
from dendrostep.tree.explain.arithmetic import cell_arithmetic, ward_gap
from dendrostep.tree.explain.digits import bracketed, term_texts
from dendrostep.wording import capitalised, counted, number, sentence_list

if TYPE_CHECKING:
    from dendrostep.tree.state import State
    from dendrostep.tree.tree import Tree

MOST_MOVES, MOST_TIES, MOST_MEMBERS = 12, 3, 7
"""How many of each are spelled out."""


def explanation(step: "State") -> str:
    lines = [what_happened(step), what_is_next(step), about_ties(step)]
    moves = step.moves
    lines += [about_move(step, move) for move in moves[:MOST_MOVES]]
    if len(moves) > MOST_MOVES:
        lines.append(f"In all, {sum(move.leaves for move in moves):,} items leave.")
    return "\n".join(filter(None, lines))


def what_happened(step: "State") -> str:
    tree, node = step.tree, step.last_node
    if node is None:
        if len(tree.data) == 1:
            return "There is only one item."
        if tree.is_divisive:
            return f"All {len(tree.data):,} items start in one cluster."
        return f"Each of the {len(tree.data):,} items starts as a cluster of its own."
    names, (a, b), height = step.names, tree.hierarchy.parts(node), number(step.height_of(node))
    if tree.is_divisive:
        return f"{names[node]} split into {names.both(a, b, sized=True)} at {height}."
    return f"{names.both(a, b)} merged at {height}, making {names.sized(node)}."


def what_is_next(step: "State") -> str:
    tree = step.tree
    if step.next_node is None:
        return "Every item stands alone." if tree.is_divisive else "One cluster holds everything."
    a, b = tree.hierarchy.parts(step.next_node)
    names = step.names
    both = names.both(a, b, sized=True)
    if tree.is_divisive:
        i, j = (names.items[item] for item in step.diameter_ends(step.next_node))
        width = step.text(step.height_of(step.next_node))
        why = f"diameter is {width}, from {i} to {j}"
        if tree.data.is_similarity:
            why = f"least similar members, {i} and {j}, have a similarity of {width}"
        return (
            f"{names[step.next_node]} is the widest cluster: its {why}. "
            f"It splits next, into {both}."
        )
    sentence = f"{both} merge next, as {_reason(step, step.next_node)}"
    return f"{sentence}: {cell_arithmetic(step, a, b)}.{_about_inversion(step)}"


def is_ward(step: "State") -> bool:
    rule = step.tree.rule
    return isinstance(rule, Linkage) and bool(rule.size_factor)


def _reason(step: "State", node: int) -> str:
    tree, rule = step.tree, step.tree.rule
    a, b = tree.hierarchy.parts(node)
    closest = "most similar" if tree.data.is_similarity else "closest"
    best = "the only pair left" if step.k == 2 else f"the {closest} pair"
    if is_ward(step):
        best = best if step.k == 2 else "the cheapest pair"
        if max(a, b) < len(tree.data):
            return best
        return f"{best}, with centres {number(ward_gap(step, a, b, step.height_of(node)))} apart"
    if not isinstance(rule, Linkage) or max(a, b) < len(tree.data):
        return best
    measure = {
        "nearest": f"their {'most similar' if tree.data.is_similarity else 'nearest'} members",
        "farthest": f"their {'least similar' if tree.data.is_similarity else 'farthest'} members",
        "all pairs": "the mean of two halves" if rule.equal_halves else "the mean over members",
        "centres": "their centres",
    }[rule.looks_at]
    return f"{best}, {'measured' if step.k == 2 else 'judged'} by {measure}"


def _about_inversion(step: "State") -> str:
    heights = step.tree.merges.heights
    if step.number and heights[step.number] < step.tree.tolerance.below(heights[step.number - 1]):
        return " That is lower than the last merge: an inversion."
    return ""


def why_no_line(step: "State") -> str:
    """For a step whose clusters no cut by height leaves."""
    heights, tolerance = step.tree.merges.heights, step.tree.tolerance
    made = len(heights) + 1 - step.k
    is_inverted = heights[made:].min() < tolerance.below(heights[:made].max())
    return f"because of {'an inversion' if is_inverted else 'a tie'}"


def about_ties(step: "State") -> str:
    ties, tree = step.tie_nodes, step.tree
    if len(ties) == 0:
        return ""
    verb = "is" if len(ties) == 1 else "are"
    if tree.is_divisive:
        others = [step.names[node] for node in tree.hierarchy.parents[ties[:, 0]]]
        return f"A tie: {sentence_list(others, MOST_TIES)} {verb} as wide."
    close = "cheap" if is_ward(step) else "similar" if tree.data.is_similarity else "close"
    if len(ties) > MOST_TIES or not step.has_every_tie:
        count = "at least " * (not step.has_every_tie) + counted(len(ties), "other pair")
        return f"A tie: {count} {verb} as {close}."
    others = [f"({step.names[a]}, {step.names[b]})" for a, b in ties]
    return f"A tie: {sentence_list(others)} {verb} as {close}."


def about_split_ties(step: "State") -> str:
    """The first tie among the moves of the next split, if there is one."""
    move = next((move for move in step.moves if move.tied), None)
    if move is None:
        return ""
    action = "start the splinter group" if move.to_splinter is None else "move"
    others = _tied_names(step, move).replace(" and ", " or ")
    return f"A tie in the split: {others} could {action} instead of {step.names.items[move.item]}."


def _tied_names(step: "State", move: Move) -> str:
    return sentence_list([step.names.items[item] for item in move.tied], MOST_TIES + 1)


def about_move(step: "State", move: Move) -> str:
    """One decision in the growth of the splinter group, with the averages behind it."""
    data, name = step.tree.data, step.names.items[move.item]
    tie = f" A tie: {_tied_names(step, move)} {'is' if len(move.tied) == 1 else 'are'} as "
    tie = tie + ("remote." if move.to_splinter is None else "keen.") if move.tied else ""
    if move.to_splinter is None:
        if step.next_node is not None and step.tree.hierarchy.sizes[step.next_node] == 2:
            return f"{name} starts the splinter group: with only two items, either would do."
        measure = "similarity" if data.is_similarity else "distance"
        return (
            f"{name} starts the splinter group: its average {measure} to the others, "
            f"{number(data.in_own_units(move.to_rest))}, is the "
            f"{'lowest' if data.is_similarity else 'largest'}.{tie}"
        )
    urge = urge_arithmetic(step, move.to_rest, move.to_splinter)
    if move.leaves:
        return f"{name} is the keenest, and joins it: {urge}.{tie}"
    return f"{name} is the keenest now, but stays: {urge}, not above zero. The split is settled."


def urge_arithmetic(step: "State", to_rest: float, to_splinter: float) -> str:
    """An item's "urge": how much nearer it is to the splinter group than to the rest."""
    data, tolerance = step.tree.data, step.tree.tolerance
    is_zero = tolerance.below(to_splinter) <= to_rest <= tolerance.above(to_splinter)
    urge = 0.0 if is_zero else to_rest - to_splinter
    terms = np.array([-to_splinter, -to_rest] if data.is_similarity else [to_rest, to_splinter])
    first, second = term_texts(terms, lambda shown: shown[0] - shown[1], urge)
    sides = ["the rest", "the splinter group"][:: -1 if data.is_similarity else 1]
    return (
        f"its average {'similarity' if data.is_similarity else 'distance'} is {first} to "
        f"{sides[0]} and {second} to {sides[1]}, so its urge is {first} − {bracketed(second)} = "
        f"{number(urge)}"
    )


class Meeting(NamedTuple):
    node: int
    """The smallest cluster that holds both."""
    step: int
    """The first step at which they are together or, top down, apart."""
    height: float


def meeting(tree: "Tree", one: int, other: int) -> Meeting:
    """Where two different nodes meet.

    >>> meeting(ds.cluster([0, 2, 7], "single"), 0, 2)
    Meeting(node=4, step=2, height=5.0)
    """
    hierarchy, n = tree.hierarchy, len(tree.data)
    starts, ends = hierarchy.starts, hierarchy.starts + hierarchy.sizes
    holds_both = (starts <= starts[[one, other]].min()) & (ends >= ends[[one, other]].max())
    node = int(holds_both.argmax())  # a cluster is numbered before those that hold it
    step = hierarchy.root + 1 - node if tree.is_divisive else node - n + 1
    return Meeting(node, step, tree.data.in_own_units(float(tree.merges.heights[node - n])))


def about_meeting(step: "State", one: int, other: int) -> str:
    """At which step and height two items, or two clusters, come together or part."""
    _, at, height = meeting(step.tree, one, other)
    are_items = max(one, other) < len(step.tree.data)  # a lone item under a cut is "Cluster 3"
    both = (step.tree.names if are_items else step.names).both(one, other)
    tenses = ("part", "parted") if step.tree.is_divisive else ("meet", "met")
    unit = "a similarity" if step.tree.data.is_similarity else "a height"
    return f"{both} {tenses[at <= step.number]} at step {at:,}, at {unit} of {number(height)}."


def about_cluster(step: "State", node: int) -> str:
    tree = step.tree
    size = int(tree.hierarchy.sizes[node])
    if size == 1:
        cluster = int(step.nodes[tree.hierarchy.assignment(step.nodes)[node]])
        where = "stands alone" if cluster == node else f"is in {step.names.sized(cluster)}"
        return f"{tree.data.names[node]} {where}."
    members = tree.hierarchy.members(node)
    who = [step.names.items[row] for row in members[:MOST_MEMBERS]]
    who += [counted(size - MOST_MEMBERS, "other item")] if size > MOST_MEMBERS else []
    tenses = ("split", "splits") if tree.is_divisive else ("forms", "formed")
    when = f"It {tenses[node < 2 * len(tree.data) - step.k]} at {number(step.height_of(node))}."
    return f"{step.names[node]} holds {sentence_list(who, len(who))}. {when}"


def about_cell(step: "State", a: int, b: int) -> str:
    text = cell_arithmetic(step, a, b)
    return f"{capitalised(text) if text.startswith(('increase', 'distance')) else text}."
