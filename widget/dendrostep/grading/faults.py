"""What is wrong with a step, in words, whatever its cause."""

from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.rules.replay import Pair, Turn
from dendrostep.tree import Tree


def about_wrong_height(
    tree: Tree, notation: ClusterNotation, pair: Pair, turn: Turn, written: float
) -> str:
    figures = "{}, not {}.".format(*_told_apart(turn.height, written))
    if tree.is_divisive:
        whole = notation.write(pair[0] | pair[1])
        return f"the split is right, but the diameter of {whole} is {figures}"
    return f"{notation.both(pair)} are the right pair, but they merge at {figures}"


def about_wrong_pair(tree: Tree, notation: ClusterNotation, pair: Pair, turn: Turn) -> str:
    both, (theirs, best) = notation.both, _told_apart(turn.height, turn.own_height)
    if not tree.is_divisive:
        closer = "more similar" if tree.data.is_similarity else "closer"
        return f"{both(pair)} are at {theirs}, but {both(turn.own_pair)} are {closer}, at {best}."
    whole, widest = (notation.write(a | b) for a, b in (pair, turn.own_pair))
    if whole != widest:
        return f"the widest splits first: {widest} (diameter {best}), not {whole} ({theirs})."
    return f"{whole} splits into {both(turn.own_pair)}, not {both(pair)}."


def _told_apart(value: float, unlike: float) -> tuple[str, str]:
    """Four digits, or as many more as it takes to tell two values apart."""
    digits = max(4, len(f"{max(abs(value), abs(unlike)):.0f}"))
    while digits < 12 and f"{value:.{digits}g}" == f"{unlike:.{digits}g}":
        digits += 1
    return f"{value:.{digits}g}", f"{unlike:.{digits}g}"
