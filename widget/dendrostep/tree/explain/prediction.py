"""Judge a learner's guess at the next step, and say why a wrong one is wrong."""

from typing import NamedTuple

import numpy as np

from dendrostep.engine import LINKAGES, between, method_name, suits
from dendrostep.tree.explain.digits import digits_apart
from dendrostep.tree.explain.explanation import about_cell, is_ward
from dendrostep.tree.state import Choice, State
from dendrostep.wording import number, sentence_list

OTHER_LINKAGES = ("single", "complete", "average", "ward", "centroid")
MOST_ITEMS_FOR_OTHERS = 2000


class Judgement(NamedTuple):
    pair: Choice | None
    """The merge or split to make if the guess is right, and None if it is wrong."""
    message: str


def question(step: State) -> str:
    if step.tree.is_divisive:
        return "Which item will start the next splinter group?"
    return "Which two clusters merge next?"


def judge_pair(step: State, one: int, other: int) -> Judgement:
    if step.is_tied(one, other):
        a, b = sorted([one, other], key=step.tree.hierarchy.firsts.item)
        return Judgement((a, b), "Right.")
    better = "more similar" if step.tree.data.is_similarity else "closer"
    why = f"Another pair is {'cheaper to merge' if is_ward(step) else better}."
    if rivals := [method_name(name) for name in _linkages_that_pick(step, one, other)]:
        why = f"That is the pair {sentence_list(rivals)} linkage would take."
    return Judgement(None, f"Not that pair. {about_cell(step, one, other)} {why}")


def _linkages_that_pick(step: State, one: int, other: int) -> list[str]:
    tree = step.tree
    if len(tree.data) > MOST_ITEMS_FOR_OTHERS:
        return []
    groups = tree.hierarchy.groups(step.nodes)
    row, column = np.flatnonzero(np.isin(step.nodes, [one, other]))
    rivals = []
    for name in OTHER_LINKAGES:
        if name != tree.method and suits(name, tree.data):
            # The pair's own rows rule out most guesses, at little cost.
            for rows in (np.array([row, column]), np.arange(step.k)):
                cells = between(tree.data, LINKAGES[name], groups.pick(rows), groups)
                cells[np.arange(len(rows)), rows] = np.inf
                if cells[rows == row, column] > tree.tolerance.above(cells.min()):
                    break
            else:
                rivals.append(name)
    return rivals


def judge_founder(step: State, item: int) -> Judgement:
    """Right if the item's cluster is a widest one, and no member of it is more remote."""
    tree, data = step.tree, step.tree.data
    node = int(step.nodes[tree.hierarchy.assignment(step.nodes)[item]])
    name = step.names.items[item]
    if node == item:
        return Judgement(None, f"Not {name}: it stands alone already.")
    if node not in step.widest_nodes:
        why = f"its cluster would split at {step.text(step.height_of(node))}, and another is wider"
        return Judgement(None, f"Not {name}: {why}. The widest cluster splits first.")
    members, founding = tree.hierarchy.members(node), step.moves_of(node)[0]
    if item == founding.item or len(members) == 2:
        return Judgement(tree.hierarchy.parts(node), "Right.")
    if item in founding.tied:
        tie = f"Right. {step.names.items[founding.item]} is as remote, and would have done too."
        return Judgement(step.splinter_of(node)._replace(order=(item,)), tie)
    average = float(data.block(np.array([item]), members[members != item]).mean())
    shown = number(data.in_own_units(average), at_least=digits_apart(average, founding.to_rest))
    measure = "similarity" if data.is_similarity else "distance"
    why = f"its average {measure} to the others is {shown}, and another member is more remote"
    return Judgement(None, f"The right cluster, but not {name}: {why}.")
