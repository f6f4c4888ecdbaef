"""Problems that ask for something read off a tree: a cut, a cophenetic distance, its linkage."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

from dendrostep.errors import InputError
from dendrostep.grading import (
    MISSING,
    RIGHT,
    TOO_ROUND,
    ClusterNotation,
    Diagnosis,
    Grade,
    Group,
    Margin,
    StepMark,
    best_fit,
    is_rounding_of,
    is_unanswered,
    mistaken_answers,
    read_clusters,
    read_height,
    read_matches,
    table_as_text,
)
from dendrostep.problems.kinds.base import Problem
from dendrostep.problems.kinds.blanks import (
    AnswerForm,
    ChoiceBlank,
    NumberBlank,
    SoleBlank,
)
from dendrostep.problems.kinds.seeding import Solution, cut_of, letters_of, meeting_height
from dendrostep.problems.pages.blocks import Block, Flow
from dendrostep.problems.pages.exhibits import dendrogram, steps_in_words
from dendrostep.tree import Tree
from dendrostep.wording import capitalised, number, sentence_list

MOST_OPTIONS = 6

Partition = frozenset[Group]


def _one_mark(answer: str, score: float, verdict: str, message: str = "") -> Grade:
    return Grade.of([StepMark(answer, None, None, score, verdict, message)], noun="")


class ShortProblem(Problem):
    """A problem whose answer is read as a whole, and then marked."""

    @abstractmethod
    def _read(self, answer: Any, /) -> tuple[Any, str]: ...

    @abstractmethod
    def _mark(self, given: Any, /) -> Grade: ...

    def grade(self, answer: Any) -> Grade:
        if is_unanswered(answer):
            return _one_mark("", 0, MISSING, f"there is no answer yet. {self.notation}")
        try:
            given, doubt = self._read(table_as_text(answer))
        except InputError as error:
            marks, doubt = _one_mark("", 0, "unreadable", str(error)), capitalised(str(error))
        else:
            marks = self._mark(given)
        return replace(marks, doubt=doubt)


def _written_out(clusters: Iterable[Group]) -> str:
    return ", ".join(sorted(map(letters_of, clusters)))


@dataclass(frozen=True, eq=False, repr=False)
class CutProblem(ShortProblem):
    """Give the clusters at a height."""

    height: float
    _steps: Solution
    notation = "Write each cluster as its letters, with commas between clusters: VW, XZ, Y"

    @property
    def task(self) -> str:
        return (
            f"{self._instruction} Cut the dendrogram at height {self.height:g}, and list the "
            "clusters, single items included."
        )

    @property
    def solution(self) -> list[list[str]]:
        return sorted(list(letters_of(cluster)) for cluster in self._clusters)

    @property
    def conclusion(self) -> str:
        return f"A cut at {self.height:g} leaves the clusters {_written_out(self._clusters)}."

    @property
    def _clusters(self) -> Partition:
        return cut_of(self._steps, self.height)

    def _wrong_cuts(self) -> Iterator[tuple[Partition, Diagnosis]]:
        why = f"That is this tree at another height. Keep just the links below {self.height:g}."
        levels = sorted(
            {0, *(height for _, height in self._steps)}, key=lambda h: abs(h - self.height)
        )
        others = [(cut_of(self._steps, level), Diagnosis("wrong level", why)) for level in levels]
        mistaken = [
            (cut_of(steps, self.height), Diagnosis(mistake.name, mistake.advice))
            for mistake, steps in mistaken_answers(self.trees[0])
            if not mistake.is_of_units and "read as" not in mistake.name
        ]
        # Another linkage may well give another level of the same tree, and then either is likely.
        levelled = dict(others)
        for cut, diagnosis in mistaken:
            if cut in levelled:
                advice = f"{why} (Other mistakes give this too: {diagnosis.mistake}.)"
                diagnosis = Diagnosis("wrong level", advice)
            yield cut, diagnosis
        yield from others

    def _read(self, answer: Any) -> tuple[Partition, str]:
        return read_clusters(answer, ClusterNotation(self.trees[0]))

    def _mark(self, given: Partition) -> Grade:
        right, written = self._clusters, _written_out(given)
        if given == right:
            return _one_mark(written, 1, RIGHT)
        score = len(given & right) / max(len(given), len(right))
        if given < right:
            why = "right so far. List the other clusters too, single items included."
            return _one_mark(written, score, "incomplete", why)
        found = (diagnosis for cut, diagnosis in self._wrong_cuts() if cut == given)
        name, advice = next(found, Diagnosis("wrong clusters", ""))
        return _one_mark(written, score, name, f"{self.conclusion} {advice}".strip())

    def _choice(self) -> ChoiceBlank:
        feedback = {_written_out(self._clusters): "Correct."}
        for cut, diagnosis in self._wrong_cuts():
            if len(feedback) < MOST_OPTIONS:
                feedback.setdefault(_written_out(cut), diagnosis.message)
        options = sorted(feedback)
        right = options.index(_written_out(self._clusters))
        return ChoiceBlank([(option, feedback[option]) for option in options], right)

    @property
    def forms(self) -> list[AnswerForm]:
        return [AnswerForm(["Height", "Clusters"], [(f"{self.height:g}", [self._choice()])])]

    def sole_blank(self) -> SoleBlank:
        return SoleBlank("", self._choice())


@dataclass(frozen=True, eq=False, repr=False)
class CopheneticProblem(ShortProblem):
    """Give the height at which two items meet."""

    _pair: tuple[int, int]
    _steps: Solution
    notation = "Write one number, and nothing else: 5.25"

    @property
    def items(self) -> tuple[str, str]:
        """The two items that the task names."""
        return letters_of(self._pair[:1]), letters_of(self._pair[1:])

    @property
    def task(self) -> str:
        return (
            f"{self._instruction} What is the cophenetic distance of {sentence_list(self.items)}, "
            "the height of the link that joins them in the dendrogram? Give two decimals."
        )

    @property
    def solution(self) -> float:
        return meeting_height(self._steps, self._pair)

    @property
    def conclusion(self) -> str:
        return f"The link that joins {sentence_list(self.items)} is at {number(self.solution)}."

    def _wrong_heights(self) -> Iterator[tuple[float, Diagnosis]]:
        why = "That is their own distance. They are joined only when their two clusters are."
        yield float(self.data.square()[self._pair]), Diagnosis("direct distance", why)
        for mistake, steps in mistaken_answers(self.trees[0]):
            yield meeting_height(steps, self._pair), Diagnosis(mistake.name, mistake.advice)
        why = "That is the height of another link. Follow both items up until their paths meet."
        yield from ((height, Diagnosis("wrong level", why)) for _, height in self._steps)

    _read = staticmethod(read_height)

    def _mark(self, written: float) -> Grade:
        margin, true = Margin.of(self.trees[0]), self.solution
        shown = sentence_list(self.items), written, true
        if margin.accepts(written, true):
            return Grade.of([StepMark(*shown, 1, RIGHT)])
        causes = list(self._wrong_heights())
        if is_rounding_of(written, true):
            causes.append((written, Diagnosis(TOO_ROUND, "Give two decimals.")))
        name, advice = best_fit(written, causes, margin) or ("wrong height", "")
        message = f"{self.conclusion} {advice}".strip()
        return Grade.of([StepMark(*shown, (name == TOO_ROUND) / 2, name, message)], noun="")

    def _number(self) -> NumberBlank:
        margin, true = Margin.of(self.trees[0]), self.solution
        return NumberBlank.of([true], margin, list(self._wrong_heights()))

    @property
    def forms(self) -> list[AnswerForm]:
        row = sentence_list(self.items), [self._number()]
        return [AnswerForm(["Items", "Cophenetic distance"], [row])]

    def sole_blank(self) -> SoleBlank:
        return SoleBlank("", self._number())


@dataclass(frozen=True, eq=False, repr=False)
class WhichLinkage(ShortProblem):
    """Match three dendrograms to their linkages."""

    _order: tuple[str, ...]
    notation = (
        "Write each number and then its linkage, in this form: 1 single, 2 complete, 3 average"
    )

    @property
    def task(self) -> str:
        return (
            f"{self._given} The three dendrograms show the order of the merges under single, "
            "complete and average linkage, without the heights. Which dendrogram is which linkage?"
        )

    @property
    def solution(self) -> list[str]:
        return list(self._order)

    @property
    def conclusion(self) -> str:
        return f"The dendrograms are: {_with_places(self._order)}."

    @property
    def _shown(self) -> list[Tree]:
        return [self.trees[self.methods.index(method)] for method in self._order]

    @property
    def statement(self) -> str:
        lines = (
            f"Dendrogram {at}: {steps_in_words(tree)}" for at, tree in enumerate(self._shown, 1)
        )
        return "\n".join([super().statement, "", *lines])

    def blocks(self) -> list[Block]:
        figures = [
            dendrogram(tree, f"Dendrogram {at}", by_step=True, size=(190, 170))
            for at, tree in enumerate(self._shown, 1)
        ]
        return [*super().blocks(), Flow(figures)]

    _read = staticmethod(read_matches)

    def _mark(self, given: dict[int, str]) -> Grade:
        marks = []
        for at, right in enumerate(self._order, 1):
            named = given.get(at, "")
            verdict = RIGHT if named == right else "wrong match" if named else MISSING
            why = f"this is {right} linkage, not {named}." if named else "this one is missing."
            is_right = verdict == RIGHT
            marks.append(StepMark(named, None, None, is_right, verdict, "" if is_right else why))
        return Grade.of(marks, noun="Dendrogram")

    @property
    def forms(self) -> list[AnswerForm]:
        names = sorted(self._order)
        rows = [
            (str(at), [ChoiceBlank([(name, "") for name in names], names.index(right))])
            for at, right in enumerate(self._order, 1)
        ]
        return [AnswerForm(["Number", "Linkage"], rows)]

    def sole_blank(self) -> SoleBlank:
        orders = sorted(permutations(self._order))
        options = [(_with_places(order), "") for order in orders]
        return SoleBlank("", ChoiceBlank(options, orders.index(self._order)))


def _with_places(methods: Sequence[str]) -> str:
    return ", ".join(f"{at} {method}" for at, method in enumerate(methods, 1))
