"""Whether a question of the lecturer's own is a fair one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from dendrostep.engine import MethodLike, method_phrase
from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.marking import tree_by_hand
from dendrostep.grading.rounding import Margin
from dendrostep.grading.rules.mistakes import known_mistakes, right_rule
from dendrostep.grading.rules.replay import Pair, Turn, pairs_of
from dendrostep.html import join, tag
from dendrostep.tree import Tree
from dendrostep.wording import capitalised, counted, sentence_list

MOST_ITEMS = 20
MOST_ANSWERS = 500


@dataclass(frozen=True, repr=False)
class QuestionCheck:
    """What `check_question` found. It shows as a few sentences.

    Attributes
    ----------
    answers : int
        How many answers are right, counting each order of tied steps. Counting stops at 500.
    trees : int
        How many different trees those are.
    ties : tuple of int
        The steps, counted from 1, at which the right answers part.
    close_calls : tuple of int
        The steps at which another pair is so nearly as close that rounding could turn the choice.
    unnoticed : tuple of str
        The common mistakes that can give a right answer, by the names that `grade` uses.
    """

    answers: int
    trees: int
    ties: tuple[int, ...]
    close_calls: tuple[int, ...]
    unnoticed: tuple[str, ...]
    _lines: list[str] = field(compare=False)

    def __repr__(self) -> str:
        return "\n".join(self._lines)

    def _repr_html_(self) -> str:
        return join(tag("p", line) for line in self._lines)


def check_question(data: Any, method: MethodLike = None) -> QuestionCheck:
    """Check a question before you set it: its ties, its right answers, and what it cannot catch.

    Parameters
    ----------
    data : problem, data object, DataFrame, array or list
        What the students are given, of up to 20 items.
    method : str or callable, optional
        Any method that `cluster` takes, with the same default.

    Returns
    -------
    QuestionCheck
        With `answers`, `trees`, `ties`, `close_calls` and `unnoticed`.

    Examples
    --------
    >>> check = check_question([0, 1, 2, 10], "single")
    >>> check.answers, check.ties
    (2, (1,))
    >>> "averaging averages" in check_question([0, 1, 10, 12], "average").unnoticed
    True
    """
    tree = tree_by_hand(data, method, MOST_ITEMS)
    right, notation = right_rule(tree), ClusterNotation(tree)
    answers = list(islice(right.answers(), MOST_ANSWERS))
    trees = {frozenset(answer): answer for answer in answers}
    ties = _partings(answers)
    turns = enumerate(right.follow(pairs_of(tree)), 1)
    close = [step for step, turn in turns if _is_close_call(tree, turn)]
    shown = [steps_showing(tree, answer) for answer in trees.values()]
    unnoticed = [name for name in shown[0] if any(one[name] == 0 for one in shown)]

    lines = [f"{capitalised(method_phrase(tree.method))} on {counted(len(tree.data), 'item')}."]
    if ties:
        least = "at least " * (len(answers) == MOST_ANSWERS)
        made = f"{least}{len(trees):,} different trees" if len(trees) > 1 else "the same tree"
        lines.append(f"There are {least}{len(answers):,} right answers, which make {made}.")
    else:
        lines.append("There are no ties, so there is one right answer.")
    for step, pairs in ties.items():
        choices = [f"({notation.both(pair)})" for pair in pairs]
        lines.append(f"A tie at step {step}: {sentence_list(choices, 4)}.")
    if close:
        steps = f"step{'s' * (len(close) > 1)} {sentence_list(list(map(str, close)), MOST_ITEMS)}"
        lines.append(f"At {steps}, another pair is so nearly as close that rounding could turn it.")
    caught = "Every common mistake gives a wrong answer."
    lines.append(f"These would go unnoticed: {'; '.join(unnoticed)}." if unnoticed else caught)
    found = len(answers), len(trees), tuple(ties), tuple(close), tuple(unnoticed)
    return QuestionCheck(*found, lines)


def _partings(answers: list[list[Pair]]) -> dict[int, list[Pair]]:
    """For each step with a choice, the pairs on offer after the first history that has one."""
    offers: dict[tuple[Pair, ...], dict[Pair, None]] = {}
    for answer in answers:
        for step, pair in enumerate(answer):
            offers.setdefault(tuple(answer[:step]), {})[pair] = None
    choices = [(len(past) + 1, list(pairs)) for past, pairs in offers.items() if len(pairs) > 1]
    return dict(sorted(dict(reversed(choices)).items()))


def _is_close_call(tree: Tree, turn: Turn) -> bool:
    least = tree.data.in_own_units(turn.height)
    tied, near = tree.tolerance.above(least), least + Margin.of(tree).around(least)
    return any(tied < cell <= near for cell in turn.cells.values())


def steps_showing(tree: Tree, pairs: Sequence[Pair]) -> Counter[str]:
    """For each common mistake, at how many steps of a right answer it gives something else."""
    turns, margin = list(right_rule(tree).follow(pairs)), Margin.of(tree)
    counts = Counter[str]()
    for mistake in (one for one in known_mistakes(tree) if one.is_common):
        both = zip(turns, mistake.rule.follow(pairs), strict=False)  # a rule may stop short
        same = sum(one.allowed and margin.accepts(one.height, true.height) for true, one in both)
        counts[mistake.name] = min(counts.get(mistake.name, len(turns)), len(turns) - same)
    return counts
