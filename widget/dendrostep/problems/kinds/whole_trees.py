"""Problems whose answer is every step of a tree, or of two."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from dendrostep.data import Points
from dendrostep.engine import method_phrase, standard_name
from dendrostep.errors import InputError
from dendrostep.grading import (
    METHOD_WORD,
    ClusterNotation,
    Grade,
    Group,
    Margin,
    grade,
    known_mistakes,
    mistaken_answers,
    pairs_of,
    read_entries,
    right_rule,
)
from dendrostep.problems.kinds.base import HEIGHTS, SIMILARITY_HEIGHTS, Problem, method_in_task
from dendrostep.problems.kinds.blanks import AnswerForm, Blank, NumberBlank, PairBlank, SoleBlank
from dendrostep.problems.kinds.seeding import Solution, letters_of
from dendrostep.problems.pages.exhibits import answer_columns
from dendrostep.tree import Tree
from dendrostep.wording import capitalised

Merge = tuple[str | list[str], str | list[str], float]


@dataclass(frozen=True, eq=False, repr=False)
class TreeProblem(Problem):
    """Give every merge, or every split."""

    _solutions: Sequence[Solution]

    @property
    def solution(self) -> Any:
        return _as_merges(self._solutions[0])

    @property
    def identity(self) -> str:
        # Sets in use depend on this, to the digit.
        steps = (step for solution in self._solutions for step in _as_merges(solution))
        return str([(a, b, round(height, 6)) for a, b, height in steps])

    @property
    def task(self) -> str:
        height = (SIMILARITY_HEIGHTS if self.data.is_similarity else HEIGHTS)[self.method]
        if self.method == "divisive":
            widest = "lowest similarity in it" if self.data.is_similarity else "largest diameter"
            return (
                f"{self._given} Use {method_in_task(self.method)}, always splitting the cluster "
                f"with the {widest}. For each split, in order, give the two parts and "
                f"{height}.{self._rounding}"
            )
        return (
            f"{self._given} Cluster them with {method_in_task(self.method)}. For each merge, in "
            f"order, give the two clusters and the height: {height}.{self._rounding}"
        )

    @property
    def _rounding(self) -> str:
        is_exact = not isinstance(self.data, Points) and "average" not in self.methods
        decimals = "three" if self.data.is_similarity else "two"
        return "" if is_exact else f" Give heights to {decimals} decimals."

    def grade(self, answer: Any) -> Grade:
        return grade(self.data, self.method, answer)

    def forms(self) -> list[AnswerForm]:
        is_one = len(self.trees) == 1
        return [
            _form(tree, "" if is_one else capitalised(method_phrase(tree.method)))
            for tree in self.trees
        ]

    def sole_blank(self) -> SoleBlank:
        steps = [(tree, step) for tree in self.trees for step in _telling_steps(tree)]
        heights = [float(tree.heights[step]) for tree, step in steps]
        margins = [Margin.of(tree).around(tree.heights[step]) for tree, step in steps]
        asked = " plus ".join(
            f"the height of {'split' if tree.is_divisive else 'merge'} {step + 1}"
            + f" by {method_in_task(tree.method)}" * (len(self.trees) > 1)
            for tree, step in steps
        )
        prompt = f"Do that on paper, and enter here only one number: {asked}."
        return SoleBlank(prompt, NumberBlank(sum(heights), sum(margins)))


class TwoLinkages(TreeProblem):
    """Give both trees of one table."""

    @property
    def solution(self) -> dict[str, list[Merge]]:
        return dict(zip(self.methods, map(_as_merges, self._solutions), strict=True))

    @property
    def task(self) -> str:
        one, other = map(method_in_task, self.methods)
        heights = " ".join(
            f"In {method_in_task(method)} the height is {HEIGHTS[method]}."
            for method in self.methods
            if method in ("ward", "divisive")
        )
        return (
            f"{self._given} Cluster them with {one}, and then again with {other}. For each step, "
            f"in order, give the two clusters and the height.{self._rounding} {heights}"
        ).strip()

    def grade(self, answer: Any) -> Grade:
        halves = zip(self.methods, self._halves(answer), strict=True)
        return Grade.joined(
            {capitalised(method_in_task(m)): grade(self.data, m, half) for m, half in halves}
        )

    def _halves(self, answer: Any) -> Sequence[Any]:
        """The answer for each method: under its name, or else one after the other."""
        if isinstance(answer, str) and len(parts := METHOD_WORD.split(answer)) > 1:
            named = {standard_name(name): "" for name in parts[1::2]}
            for name, text in zip(parts[1::2], parts[2::2], strict=True):
                named[standard_name(name)] += f"\n{text}"
            answer = {self.method: parts[0]} | named
        if isinstance(answer, Mapping):
            by_method = {_method_or_none(name): steps for name, steps in answer.items()}
            return [by_method.get(method) for method in self.methods]
        count = len(self.data) - 1
        if isinstance(answer, str):
            # Greetings and headings are left out, since the trees are told apart by counting.
            paragraphs = [*filter(self._holds_a_step, re.split(r"\n\s*\n", answer))]
            if len(paragraphs) == 2:
                return paragraphs
            lines = [*filter(self._holds_a_step, answer.splitlines())] or [answer]
            answer = lines if len(lines) > 1 else lines[0].split(";")
        if isinstance(answer, list | tuple):
            return answer if len(answer) == 2 else [answer[:count], answer[count:]]
        return [answer, None]

    def _holds_a_step(self, text: str) -> bool:
        return any(
            entry.sides
            for tree in self.trees
            for entry in read_entries(text, ClusterNotation(tree), tree.is_divisive)
        )


def _method_or_none(name: Any) -> str | None:
    try:
        return standard_name(name)
    except InputError:
        return None


def _as_merges(solution: Solution) -> list[Merge]:
    def side(cluster: Group) -> str | list[str]:
        return list(letters_of(cluster)) if len(cluster) > 1 else letters_of(cluster)

    return [(side(a), side(b), height) for (a, b), height in solution]


def _form(tree: Tree, caption: str) -> AnswerForm:
    pairs, margin = pairs_of(tree), Margin.of(tree)
    mistakes: list[list[tuple[float, str]]] = [[] for _ in pairs]
    for mistake in known_mistakes(tree, right_rule(tree)):
        for step, turn in enumerate(mistake.rule.follow(pairs)):
            taken = [tree.heights[step], *(value for value, _ in mistakes[step])]
            if not any(margin.accepts(turn.height, value) for value in taken):
                mistakes[step].append((turn.height, mistake.advice))
    rows: list[tuple[str, list[Blank]]] = []
    for step, height in enumerate(tree.heights.tolist()):
        number = NumberBlank(height, margin.around(height), mistakes[step])
        rows.append((str(step + 1), [PairBlank(*map(letters_of, pairs[step])), number]))
    return AnswerForm(answer_columns(tree), rows, caption)


def _telling_steps(tree: Tree) -> tuple[int, ...]:
    """The one step, or else the two, whose summed height most of the common mistakes get wrong."""
    errors = [np.array([h for _, h in steps]) - tree.heights for _, steps in mistaken_answers(tree)]
    margins = np.array([*map(Margin.of(tree).around, tree.heights)])
    # The first height, and the last of complete linkage, are the table's extremes: no work alone.
    later = range(len(tree.heights) - 1, 0, -1)
    alone = later[tree.method == "complete" :]

    def caught(steps: tuple[int, ...]) -> int:
        # Twice the margin leaves room for rounding, and for a second tree's margin.
        return sum(abs(one.take(steps).sum()) > 2 * margins.take(steps).sum() for one in errors)

    return max([*combinations(alone, 1), *combinations(later, 2)], key=caught)[::-1]
