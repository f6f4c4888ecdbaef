"""Mark a tree that was worked out by hand."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from dendrostep.engine import MethodLike
from dendrostep.errors import InputError
from dendrostep.grading.answers import FORM, read_answer
from dendrostep.grading.mistakes import NOT_UPDATED, carried_forward, known_mistakes, right_rule
from dendrostep.grading.notation import Notation
from dendrostep.grading.replay import Pair, Rule, build, in_order
from dendrostep.grading.rounding import Figures, Fit
from dendrostep.reading import as_data
from dendrostep.tree import Tree, cluster
from dendrostep.wording import escape

MOST_ITEMS = 100
CARRIED_ERROR = 0.05
"""How far, relatively, rounding along the way may take a height from the true one."""


@dataclass(frozen=True, repr=False)
class Grade:
    correct: bool
    mistake: str | None
    """A short name for what went wrong. None only if the answer is correct."""
    message: str
    step: int | None
    """The first step that is wrong or missing, counted from 1."""
    score: float
    """The share of the steps that come before it."""

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return f"<p>{escape(self.message)}</p>"  # Jupyter breaks long plain text in mid-word


def grade(data: Any, method: MethodLike, merges: Any) -> Grade:
    """Check a list of (cluster, cluster, height), or for divisive (part, part, diameter).

    Every tree that the ties allow is correct. Nothing in `merges` raises an error: an answer
    that cannot be read is not correct, and the message says why.

    >>> answer = [("B", "C", 3), ("A", "BC", 5.5), ("ABC", "D", 9.33), ("ABCD", "E", 17)]
    >>> grade([2, 6, 9, 15, 25], "average", answer).correct
    True
    >>> answer[2:] = [("D", "E", 10), ("ABC", "DE", 15.25)]
    >>> grade([2, 6, 9, 15, 25], "average", answer).mistake
    'averaging averages'
    """
    data = as_data(data)
    if len(data) > MOST_ITEMS:
        raise InputError(
            f"grade is for work done by hand, on up to {MOST_ITEMS} items, and this data has "
            f"{len(data):,}. Compare with ds.cluster(data, method) instead."
        )
    return Marking(cluster(data, method), merges).result()


def _count(conditions: Iterable[bool]) -> int:
    """How many hold before the first that does not."""
    return sum(takewhile(bool, conditions))


def _show(value: float, unlike: float | None = None) -> str:
    """Four digits, or as many more as it takes to tell two values apart."""
    digits = max(4, len(f"{abs(value):.0f}"))
    while unlike is not None and digits < 12 and f"{value:.{digits}g}" == f"{unlike:.{digits}g}":
        digits += 1
    return f"{value:.{digits}g}"


class Marking:
    """One answer, held against the right rule and then against the wrong ones."""

    def __init__(self, tree: Tree, merges: Any) -> None:
        self.tree, self.n = tree, len(tree.data)
        self.notation = Notation(tree)
        self.answer = read_answer(merges, self.notation, tree.is_divisive)
        self.figures = Figures(self.answer.heights, tree.tolerance.floor)
        buildable, self.standing = build(self.answer.pairs, self.n, tree.is_divisive)
        self.pairs = self.answer.pairs[:buildable]
        self.right = right_rule(tree)
        self.turns = list(self.right.follow(self.pairs))
        self.fits = [
            self.figures.fit(step, turn.height) if turn.allowed else Fit.NONE
            for step, turn in enumerate(self.turns)
        ]

    def result(self) -> Grade:
        good = self._count_good()
        if good < len(self.pairs):
            return self._diagnose(good)
        if good < len(self.answer.pairs):
            return self._unbuildable(good)
        if self.answer.trouble:
            return self._wrong(good, "unreadable", self.answer.trouble)
        if good == 0 and self.n > 1:
            return Grade(False, "not attempted", f"There is no answer yet. {FORM}", 1, 0.0)
        if good < self.n - 1:
            advice = f"this step is missing. So far so good, but {self.n} items take {self.n - 1}."
            return self._wrong(good, "incomplete", advice)
        lookalike = self._lookalike()
        return Grade(True, None, "Correct.", None, 1.0) if lookalike is None else lookalike

    def _wrong(self, good: int, mistake: str, why: str) -> Grade:
        score = min(good, max(self.n - 2, 0)) / max(self.n - 1, 1)
        return Grade(False, mistake, f"Step {good + 1}: {why}", good + 1, score)

    def _explains(self, rule: Rule, least: Fit) -> int:
        """For how many steps the answer is what this rule gives."""
        return _count(
            turn.allowed and self.figures.fit(step, turn.height) >= least
            for step, turn in enumerate(rule.follow(self.pairs))
        )

    def _count_good(self) -> int:
        good = _count(fit >= Fit.LOOSE for fit in self.fits)
        if good == len(self.pairs) or not self.turns[good].allowed:
            return good
        # Rounding along the way may excuse a height, but never a choice of pair.
        for rule in carried_forward(self.right):
            carried = _count(
                true.allowed
                and abs(rough.height - true.height) <= CARRIED_ERROR * abs(true.height)
                and self.figures.fit(step, rough.height) >= Fit.CLOSE
                for step, (true, rough) in enumerate(
                    zip(self.turns, rule.follow(self.pairs), strict=True)
                )
            )
            good = max(good, carried)
        return good

    def _lookalike(self) -> Grade | None:
        """A mistake that gives, to the last digit, what would otherwise pass as loose rounding."""
        step = _count(fit >= Fit.CLOSE for fit in self.fits)
        if step == len(self.pairs):
            return None
        for name, rule, advice in known_mistakes(self.tree, self.right):
            if self._explains(rule, Fit.EXACT) == len(self.pairs):
                why = f"{self._fault(step)} {advice} If you only rounded, give one more digit."
                return self._wrong(step, name, why)
        return None

    def _diagnose(self, step: int) -> Grade:
        """Name the mistake that accounts for this step, and for most of those after it."""
        fault = self._fault(step)
        # If coarse rounding accounts for this step, a mistake must fit closely to outweigh it.
        coarse = _count(fit >= Fit.TOO_COARSE for fit in self.fits)
        least = Fit.CLOSE if coarse > step else Fit.LOOSE
        mistakes = known_mistakes(self.tree, self.right)
        reaches = [(self._explains(one.rule, least), one) for one in mistakes]
        furthest = max(step, *(reach for reach, _ in reaches))
        if coarse > furthest:
            return self._wrong(step, "rounded too far", f"{fault} Keep three digits or more.")
        if furthest > step:
            likeliest, *others = (one for reach, one in reaches if reach == furthest)
            rivals = list(dict.fromkeys(one.name for one in others if one.name != likeliest.name))
            doubt = f" (Other mistakes give this too: {'; '.join(rivals)}.)" if rivals else ""
            return self._wrong(step, likeliest.name, f"{fault} {likeliest.advice}{doubt}")
        turn, (a, b) = self.turns[step], self.pairs[step]
        if turn.allowed or not self.tree.is_divisive:
            return self._wrong(step, "wrong height" if turn.allowed else "wrong pair", fault)
        is_widest = turn.own_pair[0] | turn.own_pair[1] == a | b
        return self._wrong(step, "wrong split" if is_widest else "not the widest cluster", fault)

    def _both(self, pair: Pair) -> str:
        return " and ".join(map(self.notation.write, in_order(*pair)))

    def _fault(self, step: int) -> str:
        """What is wrong at a step, whatever the cause."""
        turn, pair = self.turns[step], self.pairs[step]
        written = float(self.answer.heights[step])
        whole, widest = (self.notation.write(a | b) for a, b in (pair, turn.own_pair))
        if turn.allowed:
            figures = f"{_show(turn.height, written)}, not {_show(written, turn.height)}."
            if self.tree.is_divisive:
                return f"the split is right, but the diameter of {whole} is {figures}"
            return f"{self._both(pair)} are the right pair, but they merge at {figures}"
        theirs, best = _show(turn.height, turn.own_height), _show(turn.own_height, turn.height)
        if not self.tree.is_divisive:
            closer = "more similar" if self.tree.data.is_similarity else "closer"
            return (
                f"{self._both(pair)} are at {theirs}, but {self._both(turn.own_pair)} are "
                f"{closer}, at {best}."
            )
        if whole != widest:
            return f"the widest splits first: {widest} (diameter {best}), not {whole} ({theirs})."
        return f"{whole} splits into {self._both(turn.own_pair)}, not {self._both(pair)}."

    def _unbuildable(self, step: int) -> Grade:
        """The step names clusters that do not stand at that point."""
        pairs, top_down, write = self.answer.pairs, self.tree.is_divisive, self.notation.write
        if step == self.n - 1:
            why = f"this is one too many. The tree was finished, and right, after {step}."
            return self._wrong(step, "too many steps", why)
        if step == 0 and len(pairs) > 1 and build(pairs, self.n, not top_down)[0] > 1:
            start = "splitting the whole set" if top_down else "merging two single items"
            return self._wrong(
                0, "wrong direction", f"the steps run the wrong way. Start by {start}."
            )
        a, b = pairs[step]
        if a & b:
            return self._wrong(step, "not a cluster", f"{write(a & b)} is on both sides.")
        standing = self.standing
        stray = a | b if top_down else b if a in standing else a
        why = f"{write(stray)} is not one of the clusters, which are now "
        why += ", ".join(map(write, standing[:12])) + ("…" if len(standing) > 12 else ".")
        if not top_down and len(a) == len(b) == 1:
            old_cell = self.tree.data.in_own_units(float(self.right.matrix[min(a), min(b)]))
            if self.figures.fit(step, old_cell) >= Fit.LOOSE:
                why += " The matrix was not updated: a merged cluster has one row, under one name."
                return self._wrong(step, NOT_UPDATED, why)
        return self._wrong(step, "not a cluster", why)
