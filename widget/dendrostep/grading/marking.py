"""Mark a tree that was worked out by hand, as an examiner would.

Half of a step's marks are for the pair and half for the height. Each step is judged from the
clusters that the student had at that point, and a slip is charged where it first shows.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

from dendrostep.data import Points
from dendrostep.engine import MethodLike
from dendrostep.errors import InputError
from dendrostep.grading.answers.entries import FORM, read_entries
from dendrostep.grading.answers.newick import read_newick
from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.diagnosis import TOO_ROUND, Diagnosis, about_step, first_of
from dendrostep.grading.halving import halve
from dendrostep.grading.lining_up import Attempt, line_up
from dendrostep.grading.result import FOLLOWS, MISSING, NO_HEIGHT, RIGHT, Grade, StepMark
from dendrostep.grading.rounding import Margin, is_rounding_of
from dendrostep.grading.rules.merging import Merging
from dendrostep.grading.rules.mistakes import Mistake, carried_forward, known_mistakes, right_rule
from dendrostep.grading.rules.replay import Pair, Rule, pairs_of
from dendrostep.grading.rules.slips import slips_giving
from dendrostep.reading import as_data
from dendrostep.tree import Tree, cluster
from dendrostep.wording import capitalised

MOST_ITEMS = 100
NOT_GIVEN: Any = type("NotGiven", (), {"__repr__": lambda _: "<not given>"})()
"""None and `...` are answers, if blank ones, so neither can be the default."""


def grade(
    data: Any,
    method: MethodLike | Any = NOT_GIVEN,
    merges: Any = NOT_GIVEN,
    *,
    halved: bool = False,
) -> Grade:
    """Mark an answer that was worked by hand: `grade(problem, answer)`, or with data and a method.

    Every tree that the ties allow is correct. Nothing in the answer raises an error: one that
    cannot be read is not correct, and the message says why.

    Parameters
    ----------
    data : problem, data object, DataFrame, array or list
        A problem from `problem` or `problem_set`, or any data of up to 100 items.
    method : str or callable
        Any method that `cluster` takes. After a problem, give the answer here.
    merges : list, DataFrame or str
        A step to a row or line: two clusters and their height. For divisive, the two parts and
        the diameter of the cluster that splits. Or a tree in Newick format, as `to_newick` writes.
    halved : bool, default False
        Heights are half the distances, as biology texts give them for UPGMA. A problem that was
        made with `halved=True` needs no telling.

    Returns
    -------
    Grade
        With `correct`, the follow-through `score`, the verdict on each of the `steps`, and the
        first fault's `step`, `mistake` and `message`.

    Examples
    --------
    >>> answer = [("B", "C", 3), ("A", "BC", 5.5), ("ABC", "D", 9.33), ("ABCD", "E", 17)]
    >>> grade([2, 6, 9, 15, 25], "average", answer).correct
    True
    >>> answer[0] = ("B", "C", 8)
    >>> result = grade([2, 6, 9, 15, 25], "average", answer)
    >>> result.score, result.steps.verdict.tolist()
    (0.875, ['wrong height', 'right', 'right', 'right'])
    """
    given = [one for one in (method, merges) if one is not NOT_GIVEN]
    if len(given) == 1 and hasattr(data, "data") and hasattr(data, "method"):
        if hasattr(data, "grade"):
            return (data.with_halved_heights() if halved else data).grade(given[0])
        data, given = data.data, [data.method, *given]
    if len(given) < 2:
        raise InputError("Call ds.grade(problem, answer) or ds.grade(data, method, answer).")
    tree = tree_by_hand(data, given[0], MOST_ITEMS)
    return Marking(halve(tree) if halved else tree, given[1]).result()


def tree_by_hand(data: Any, method: MethodLike, most: int) -> Tree:
    if (n := len(items := as_data(data))) > most:
        raise InputError(
            f"This is for work done by hand, on up to {most} items, and this data has "
            f"{n:,}. Compare with ds.cluster(data, method) instead."
        )
    return cluster(data if method is None else items, method)


class Marking:
    """One answer, held against the right rule and then against the wrong ones."""

    def __init__(self, tree: Tree, merges: Any) -> None:
        self.tree, self.margin = tree, Margin.of(tree)
        self.notation, self.right = ClusterNotation(tree), right_rule(tree)
        entries, doubt = read_newick(merges, self.notation) or read_entries(merges, self.notation)
        self.doubts = [*(one.doubt or one.trouble for one in entries), doubt]
        self.attempts = line_up(entries, self.right, self.notation)
        self.pairs = [one.pair for one in self.attempts if one.pair]
        self.heights = [one.height for one in self.attempts if one.pair]
        self.turns = list(self.right.follow(self.pairs))
        # What has been charged already, and is not charged again.
        self._followed: list[set[int]] = []
        self._overlooked: set[Pair] = set()
        self._charged: set[str] = set()
        self._is_misnamed_before = False

    def result(self) -> Grade:
        marks, step, needed = [], 0, self.notation.steps
        listed = [attempt for attempt in self.attempts if attempt.is_listed]
        for attempt in self.attempts:
            if attempt.is_listed:
                marks.append(self._mark(attempt, step))
            step += attempt.pair is not None
        marks = self._discount_guesses(listed, marks)
        # Clusters that had to be mended, or a height that was not found, may have been misread.
        doubts = [*self.doubts, *(one.pair_flaw.message for one in self.attempts if one.pair_flaw)]
        doubts += ["a step has no height."] * (None in self.heights)
        why = "this step is missing." if marks else f"there is no answer yet. {FORM}"
        marks += [StepMark("", None, None, 0, MISSING, why)] * (needed - len(marks))
        score = sum(mark.score for mark in marks)
        # The first surplus line costs half a step, and each one after it a whole step.
        put_back = sum(bool(one.pair and one.pair_flaw and one.height is None) for one in listed)
        score -= max(len(marks) - put_back - needed - 0.5, 0)
        result = Grade.of(marks, score=max(score, 0) / max(needed, 1))
        return replace(result, doubt=capitalised(next(filter(None, doubts), "")))

    def _discount_guesses(self, listed: list[Attempt], marks: list[StepMark]) -> list[StepMark]:
        """Any pair has a height, and the last pair is forced, so a guess too would follow through.

        After two wrong choices, a step off the right tree counts by the share of right choices.
        Two near misses are no guesses, and nor is a known mistake that explains every step.
        """
        barred = [self.pairs[at] for at, turn in enumerate(self.turns) if not turn.allowed]
        wrong = [
            at
            for at, (one, mark) in enumerate(zip(listed, marks, strict=True))
            if mark.is_fault and one.pair and (one.pair in barred or one.pair_flaw)
        ]
        are_near = len(wrong) == len(barred) == 2 and all(map(self._is_near, barred))
        if len(wrong) < 2 or are_near or self._is_one_mistake_throughout():
            return marks
        forced = sum(len(a | b) == 2 for a, b in self.pairs) if self.tree.is_divisive else 1
        share = 1 - len(wrong) / max(self.notation.steps - forced, len(wrong))
        true = pairs_of(self.tree)
        why = f" It counts {share:.0%}, since {len(wrong)} choices were wrong."
        return [
            mark._replace(score=mark.score * share, message=(mark.message + why).strip())
            if at >= wrong[0] and mark.score and (one.pair_flaw or one.pair not in true)
            else mark
            for at, (one, mark) in enumerate(zip(listed, marks, strict=True))
        ]

    def _is_one_mistake_throughout(self) -> bool:
        return any(one.is_common and len(at) == len(self.attempts) for one, at in self._suspects)

    def _is_near(self, pair: Pair) -> bool:
        """Whether it was the second or third closest, and in the closer half of its matrix."""
        cells = self.turns[self.pairs.index(pair)].cells
        return sum(cell < cells[pair] for cell in cells.values()) < min(3, len(cells) / 2)

    def _mark(self, attempt: Attempt, step: int) -> StepMark:
        flaw, written = attempt.pair_flaw, attempt.height
        if flaw and written is None:
            return StepMark("", None, None, 0, *flaw)
        turn = self.turns[step]
        shown = self.notation.both(self.pairs[step]), written, turn.height
        has_height = self._is_height_right[step]
        if turn.allowed and has_height and not flaw:
            return StepMark(*shown, 1, RIGHT)
        if turn.allowed and has_height and self._is_misnamed_before:
            return StepMark(*shown, 1, FOLLOWS, "a cluster is named by a member, as before.")
        follows = any(step in steps for steps in self._followed)
        has_height |= follows and written is not None
        if flaw:
            self._is_misnamed_before = True
            return StepMark(*shown, has_height / 2, *flaw)
        has_pair = turn.allowed or follows or self._is_overlooked_again(step)
        if has_pair and has_height:
            return StepMark(*shown, 1, FOLLOWS, "this follows from an earlier step.")
        if has_pair and written is None:
            verdict = "unreadable" if attempt.height_trouble else NO_HEIGHT
            why = attempt.height_trouble or f"{shown[0]} are right, but the height is missing."
            return StepMark(*shown, 0.5, verdict, why)
        return StepMark(*shown, *self._mark_fault(step, has_pair, has_height))

    def _mark_fault(self, step: int, has_pair: bool, has_height: bool) -> tuple[float, str, str]:
        diagnosis, mistake = self._diagnose(step, has_pair)
        score = (has_pair + has_height) / 2
        if not mistake and step in self._after_one_slip and not self._followed:
            score = 0.5  # even if the cell spoils both the pair and the height
            self._followed.append(self._after_one_slip)
        if mistake and not mistake.is_of_units and mistake.name not in self._charged:
            score = 0  # a wrong method costs more than a slip, however few heights it changes
        self._charge(step, diagnosis.mistake, mistake)
        return score, *diagnosis

    def _charge(self, step: int, name: str, mistake: Mistake | None) -> None:
        """Note which later steps this fault accounts for."""
        self._charged.add(name)
        if not self.turns[step].allowed and not mistake:
            self._overlooked.add(self.turns[step].own_pair)
        if name == TOO_ROUND:
            self._followed.append(self._roughly_right)
        elif mistake and mistake.is_of_units:
            self._followed.append(self._explained_by(mistake.rule))
        elif name == "wrong height" and isinstance(self.right, Merging):
            # Ward, centroid and median use the height again, to update the merged cluster's row.
            written = zip(self.pairs, self.heights, strict=True)
            copied = {pair: height for pair, height in written if height is not None}
            self._followed.append(self._explained_by(replace(self.right, copied=copied)))

    def _fits(self, step: int, height: float) -> bool:
        written = self.heights[step]
        return written is None or self.margin.accepts(written, height)

    @cached_property
    def _is_height_right(self) -> list[bool]:
        """For each step. Working with one decimal fewer from the start is right too."""
        written, fewer, turns = self.heights, self.margin.decimals - 1, enumerate(self.turns)
        right = [written[at] is not None and self._fits(at, turn.height) for at, turn in turns]
        for rule in carried_forward(self.right, fewer):
            for step, turn in enumerate(rule.follow(self.pairs)):
                if (h := written[step]) is None or not is_rounding_of(h, turn.height, fewer):
                    break
                right[step] = True
        return right

    def _is_overlooked_again(self, step: int) -> bool:
        """Whether the pair is the right one but for those whose oversight has been charged."""
        if self.turns[step].own_pair not in self._overlooked:
            return False
        a, b = self.pairs[step]
        if isinstance(self.right, Merging):
            cells = self.turns[step].cells
            seen = [cell for pair, cell in cells.items() if pair not in self._overlooked]
            return cells[a, b] <= self.right.tolerance.above(min(seen, default=cells[a, b]))
        parts = {part for pair in self.pairs[:step] for part in pair if len(part) > 1}
        parts -= {one | other for one, other in [*self.pairs[:step], *self._overlooked]}
        widest = self.right.tolerance.below(max(map(self.right.diameter, parts | {a | b})))
        is_split = self.right.can_leave(a, b) or self.right.can_leave(b, a)
        return is_split and self.right.diameter(a | b) >= widest

    @cached_property
    def _after_one_slip(self) -> set[int]:
        """The most steps that one miscalculated cell explains, with the first wrong height."""
        wrong = (
            (step, written)
            for step, written in enumerate(self.heights)
            if written is not None and not self._fits(step, self.turns[step].height)
        )
        if not isinstance(self.right, Merging) or (first := next(wrong, None)) is None:
            return set()
        (step, written), data = first, self.tree.data
        target = data.in_own_units(written)
        rules = slips_giving(self.right, self.pairs[: step + 1], target, isinstance(data, Points))
        fitting = (steps for steps in map(self._explained_by, rules) if step in steps)
        return max(fitting, key=len, default=set())

    def _explained_by(self, rule: Rule) -> set[int]:
        """The steps at which the answer is what this rule gives."""
        turns = enumerate(rule.follow(self.pairs))
        return {step for step, turn in turns if turn.allowed and self._fits(step, turn.height)}

    @cached_property
    def _roughly_right(self) -> set[int]:
        return self._explained_by(self.right) | {
            step
            for step, (turn, written) in enumerate(zip(self.turns, self.heights, strict=True))
            if turn.allowed and written is not None and is_rounding_of(written, turn.height)
        }

    @cached_property
    def _suspects(self) -> list[tuple[Mistake, set[int]]]:
        """The known mistakes that explain more steps than the right rule does, the best first."""
        least = len(self._explained_by(self.right))
        found = [(one, self._explained_by(one.rule)) for one in known_mistakes(self.tree)]
        return sorted((one for one in found if len(one[1]) > least), key=lambda one: -len(one[1]))

    def _diagnose(self, step: int, has_pair: bool) -> tuple[Diagnosis, Mistake | None]:
        """Name the mistake that accounts for this step, and for most of the others."""
        pair, turn, written = self.pairs[step], self.turns[step], self.heights[step]
        fault = about_step(self.notation, pair, turn, written if has_pair else None)
        suspects = [(one, len(steps)) for one, steps in self._suspects if step in steps]
        most = suspects[0][1] if suspects else 0
        if step in self._roughly_right and len(self._roughly_right) > most:
            return Diagnosis(TOO_ROUND, f"{fault} Keep three digits or more."), None
        if suspects and (step not in self._after_one_slip or len(self._after_one_slip) <= most):
            best = [one for one, count in suspects if count == most]
            return first_of([Diagnosis(one.name, f"{fault} {one.advice}") for one in best]), best[0]
        if has_pair or not self.tree.is_divisive:
            return Diagnosis("wrong height" if has_pair else "wrong pair", fault), None
        (a, b), (c, d) = pair, turn.own_pair
        return Diagnosis("wrong split" if a | b == c | d else "not the widest cluster", fault), None
