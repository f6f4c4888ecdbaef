"""Problems whose answer is every step of a tree, or of two."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice, product
from typing import Any

import numpy as np

from dendrostep.data import Points
from dendrostep.engine import method_phrase
from dendrostep.grading.answers.two_trees import read_halves
from dendrostep.grading.diagnosis import Cause, Diagnosis
from dendrostep.grading.marking import Marking
from dendrostep.grading.result import Grade
from dendrostep.grading.rounding import Margin
from dendrostep.grading.rules import mistakes
from dendrostep.grading.rules.replay import Group, Solution, pairs_of
from dendrostep.problems.kinds.base import HEIGHTS, SIMILARITY_HEIGHTS, Problem, method_in_task
from dendrostep.problems.kinds.blanks import AnswerForm, NumberBlank, PairBlank, number_blank
from dendrostep.problems.pages.exhibits import answer_columns
from dendrostep.tree import Tree
from dendrostep.wording import capitalised

MOST_ANSWERS = 500
HALVED = " Halve that distance, so that a height is the length from the node down to a leaf."
BY_LINE = "each step as two clusters and a number, with + between a cluster's members"

Merge = tuple[str | list[str], str | list[str], float]


class TreeProblem(Problem):
    """Give every merge, or every split."""

    notation = f"Write {BY_LINE}: X+Y, Z, 5.25"

    def with_halved_heights(self) -> "TreeProblem":
        halved = type(self)((self.data, self.methods, self.kind, self._solutions), halved=True)
        _ = halved.answer_trees  # which refuses a method that has no branch lengths
        return halved

    @cached_property
    def right_answers(self) -> list[list[Solution]]:
        """For each tree, every answer that its ties allow, up to one more than `MOST_ANSWERS`."""
        rules = map(mistakes.right_rule, self.answer_trees)
        return [[*islice(mistakes.solutions_by(rule), MOST_ANSWERS + 1)] for rule in rules]

    @property
    def has_ties(self) -> bool:
        return any(len(answers) > 1 for answers in self.right_answers)

    @property
    def solution(self) -> Any:
        return self._as_merges(self._solutions[0])

    def _as_merges(self, solution: Solution) -> list[Merge]:
        def side(cluster: Group) -> str | list[str]:
            names = [str(self.data.labels[row]) for row in sorted(cluster)]
            return names if len(names) > 1 else names[0]

        return [(side(a), side(b), height / (1 + self.halved)) for (a, b), height in solution]

    @property
    def identity(self) -> str:
        # Sets in use depend on this, to the digit.
        steps = (step for solution in self._solutions for step in self._as_merges(solution))
        return str([(a, b, round(height, 6)) for a, b, height in steps])

    @cached_property
    def task(self) -> str:  # type: ignore[override]
        height = (SIMILARITY_HEIGHTS if self.data.is_similarity else HEIGHTS)[self.method]
        if self.method == "divisive":
            widest = "lowest similarity in it" if self.data.is_similarity else "largest diameter"
            return (
                f"{self._given} Use {method_in_task(self.method)}, always splitting the cluster "
                f"with the {widest}. For each split, in order, give the two parts and "
                f"{height}.{self._conventions}"
            )
        return (
            f"{self._given} Cluster them with {method_in_task(self.method)}. For each merge, in "
            f"order, give the two clusters and the height: {height}.{self._conventions}"
        )

    @property
    def _conventions(self) -> str:
        is_exact = not isinstance(self.data, Points) and not {"average", "ward"} & {*self.methods}
        decimals = max(Margin.of(tree).decimals for tree in self.answer_trees)
        rounding = f" Give heights to { {2: 'two', 3: 'three'}.get(decimals, decimals) } decimals."
        ties = " Break ties as you like." * self.has_ties
        return HALVED * self.halved + rounding * (not is_exact) + ties

    def grade(self, answer: Any) -> Grade:
        return Marking(self.answer_trees[0], answer).result()

    @cached_property
    def forms(self) -> list[AnswerForm]:
        return [*map(_form, self.answer_trees, self.right_answers)]

    def sole_blank(self) -> tuple[str, NumberBlank]:
        asked, sums, within = [], [], 0.0
        for tree, answers in zip(self.answer_trees, self.right_answers, strict=True):
            steps, action = _telling_steps(tree), "split" if tree.is_divisive else "merge"
            by = f" by {method_in_task(tree.method)}" * (len(self.trees) > 1)
            asked += [f"the height of {action} {step + 1}{by}" for step in steps]
            sums.append({round(sum(one[step][1] for step in steps), 12) for one in answers})
            within += sum(Margin.of(tree).around(tree.heights[step]) for step in steps)
        prompt = f"Do that on paper, and enter here only one number: {' plus '.join(asked)}."
        return prompt, NumberBlank([(sum(parts), within) for parts in product(*sums)])


class TwoLinkages(TreeProblem):
    """Give both trees of one table."""

    notation = f"Under the name of each method, write {BY_LINE}: X+Y, Z, 5.25"

    @property
    def solution(self) -> dict[str, list[Merge]]:
        return dict(zip(self.methods, map(self._as_merges, self._solutions), strict=True))

    @cached_property
    def task(self) -> str:  # type: ignore[override]
        one, other = map(method_in_task, self.methods)
        heights = " ".join(
            f"In {method_in_task(method)} the height is {HEIGHTS[method]}."
            for method in self.methods
            if method in ("ward", "divisive")
        )
        return (
            f"{self._given} Cluster them with {one}, and then again with {other}. For each step, "
            f"in order, give the two clusters and the height.{self._conventions} {heights}"
        ).strip()

    def grade(self, answer: Any) -> Grade:
        halves, doubt = read_halves(answer, self.trees)
        if marks := self._grade_in_order(halves):
            return marks
        if not doubt and self._grade_in_order(halves[::-1]).score > marks.score:
            doubt = "The two trees would score more the other way round."
        return replace(marks, doubt=doubt or marks.doubt)

    def _grade_in_order(self, halves: Sequence[Any]) -> Grade:
        titles = (capitalised(method_in_task(name)) for name in self.methods)
        grades = (one.result() for one in map(Marking, self.answer_trees, halves))
        return Grade.joined(dict(zip(titles, grades, strict=True)))


def _form(tree: Tree, answers: list[Solution]) -> AnswerForm:
    pairs, margin, labels = pairs_of(tree), Margin.of(tree), list(map(str, tree.data.labels))
    joint = "" if all(len(label) == 1 and label.isalpha() for label in labels) else "+"
    causes: list[list[Cause]] = [[] for _ in pairs]
    for mistake in mistakes.known_mistakes(tree):
        for step, turn in enumerate(mistake.rule.follow(pairs)):
            causes[step].append((turn.height, Diagnosis(mistake.name, mistake.advice)))

    def written(cluster: Group) -> str:
        return joint.join(labels[row] for row in sorted(cluster))

    rows = []
    for step, right in enumerate(map(dict, zip(*answers, strict=True))):
        heights = sorted({round(one[step][1], 12) for one in answers})
        pair = PairBlank([(written(a), written(b)) for a, b in right])
        rows.append((str(step + 1), (pair, number_blank(heights, margin, causes[step]))))
    return AnswerForm(answer_columns(tree), rows, capitalised(method_phrase(tree.method)))


def _telling_steps(tree: Tree) -> tuple[int, ...]:
    """The one step, or else the two, whose summed height most of the common mistakes get wrong."""
    errors = [
        [*dict(steps).values()] - tree.heights for _, steps in mistakes.mistaken_answers(tree)
    ]
    margins = np.array([*map(Margin.of(tree).around, tree.heights)])
    # The first height, and the last of complete linkage, are the table's extremes: no work alone.
    later = range(len(tree.heights) - 1, 0, -1)
    alone = later[tree.method == "complete" :]

    def caught(steps: tuple[int, ...]) -> int:
        # Twice the margin leaves room for rounding, and for a second tree's margin.
        return sum(abs(one.take(steps).sum()) > 2 * margins.take(steps).sum() for one in errors)

    return max([*combinations(alone, 1), *combinations(later, 2)], key=caught)[::-1]
