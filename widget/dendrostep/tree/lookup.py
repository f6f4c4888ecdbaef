"""From a cluster, a pair or a move as the user writes it to node numbers."""

from typing import Any

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.errors import InputError
from dendrostep.tree.state import Choice, State
from dendrostep.wording import sentence_list

MOST_OFFERED = 8


def _words(cluster: Any) -> list[str]:
    is_list = isinstance(cluster, list | tuple | set | frozenset)
    return [str(word) for word in (cluster if is_list else [cluster])]


def _is_called(step: State, node: int, word: str) -> bool:
    return word in (step.names[node], step.names.short(node), step.names.sized(node))


def _holds(step: State, rows: Ints, words: list[str]) -> bool:
    labels, names = step.tree.data.labels, step.names.items
    held = {word for row in rows.tolist() for word in (str(labels[row]), names[row])}
    return bool(words) and set(words) <= held


def find_cluster(step: State, cluster: Any, among: Ints) -> int:
    """The node for a cluster given by its name, one of its labels, or a list of them."""
    nodes, words, hierarchy = among.tolist(), _words(cluster), step.tree.hierarchy
    found = [node for node in nodes if len(words) == 1 and _is_called(step, node, words[0])]
    found = found or [node for node in nodes if _holds(step, hierarchy.members(node), words)]
    if len(found) != 1:
        names = ", ".join(step.names[node] for node in (found or nodes)[:12])
        problem = "could be any of" if found else "is not one of"
        raise InputError(f"At step {step.number}, {cluster!r} {problem} these: {names}.")
    return found[0]


def find_tie(step: State, given: Any) -> Choice:
    """The side of a tie that the user means: a pair, or top down also one item that may move."""
    if step.pair_nodes is None:
        raise InputError(f"Step {step.number} is the last: there is nothing left to choose.")
    is_list = isinstance(given, list | tuple)
    if step.tree.is_divisive and not is_list:
        return _find_move(step, given)
    if not is_list or len(given) != 2:
        raise InputError(f"Give the pair as two clusters, such as ('B', 'C'), not {given!r}.")
    if step.tree.is_divisive:
        return _find_split(step, given)
    a, b = (find_cluster(step, side, step.nodes) for side in given)
    if not step.is_tied(a, b):
        offered = [(step.names[i], step.names[j]) for i, j in step.options[:MOST_OFFERED].tolist()]
        raise _not_tied(step, step.names[a], step.names[b], offered)
    firsts = step.tree.hierarchy.firsts
    return (a, b) if firsts[a] < firsts[b] else (b, a)


def _find_split(step: State, pair: Any) -> Choice:
    names, hierarchy = step.names, step.tree.hierarchy
    sides = [_words(side) for side in pair]

    def fits(words: list[str], rows: Ints, node: int | None) -> bool:
        if node is not None and len(words) == 1 and _is_called(step, node, words[0]):
            return True
        return words == [names.listed(rows.tolist())] or _holds(step, rows, words)

    def is_meant(parts: tuple[Ints, Ints], nodes: tuple[int | None, int | None]) -> bool:
        return any(all(map(fits, order, parts, nodes)) for order in (sides, sides[::-1]))

    offered = []
    for a, b in step.options.tolist():
        if is_meant((hierarchy.members(a), hierarchy.members(b)), (a, b)):
            return a, b
        offered.append((names[a], names[b]))
    for parts, splinter in step.other_splits():
        if is_meant(parts, (None, None)):
            return splinter
        one, other = (
            names.listed(rows.tolist()) or f"[{sentence_list([names.items[i] for i in rows])}]"
            for rows in parts
        )
        offered.append((one, other))
    raise _not_tied(step, "+".join(sides[0]), "+".join(sides[1]), offered[:MOST_OFFERED])


def _find_move(step: State, label: Any) -> Choice:
    """The first tie in the next split that the item has a part in."""
    item = find_cluster(step, label, np.arange(len(step.tree.data)))
    ties = {i: (move.item, *move.tied) for i, move in enumerate(step.moves) if move.tied}
    for index, items in ties.items():
        if item in items:
            return step.tied_move(index, item)
    tied = [step.names.items[row] for row in sorted({row for tie in ties.values() for row in tie})]
    raise InputError(
        f"{step.names.items[item]} is in no tie among the moves at step {step.number}. "
        + (f"Those that are: {sentence_list(tied, MOST_OFFERED)}." if tied else "There is none.")
    )


def _not_tied(step: State, one: str, other: str, offered: list[tuple[str, str]]) -> InputError:
    return InputError(
        f"{one} and {other} are not tied for next at step {step.number}. "
        f"The choice is: {'; '.join(f'{a} and {b}' for a, b in offered)}."
    )
