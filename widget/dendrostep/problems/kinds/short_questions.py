"""Problems that ask for something read off a tree: a cut, a cophenetic distance, its linkage."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from dendrostep.errors import InputError
from dendrostep.grading.answers import short
from dendrostep.grading.answers.entries import is_unanswered
from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.diagnosis import TOO_ROUND, Cause, Diagnosis, best_fit, first_of
from dendrostep.grading.result import MISSING, RIGHT, Grade, StepMark
from dendrostep.grading.rounding import Margin, is_rounding_of
from dendrostep.grading.rules.mistakes import mistaken_answers
from dendrostep.grading.rules.replay import Group
from dendrostep.problems.kinds.base import HEIGHTS, Given, Problem, method_in_task
from dendrostep.problems.kinds.blanks import AnswerForm, ChoiceBlank, NumberBlank, number_blank
from dendrostep.problems.kinds.seeding import cut_of, letters_of, meeting_height
from dendrostep.problems.pages.blocks import Figure
from dendrostep.problems.pages.exhibits import dendrogram
from dendrostep.wording import capitalised, number, sentence_list

MOST_OPTIONS = 6

Partition = frozenset[Group]


def _one_mark(answer: str, score: float, verdict: str, message: str = "") -> list[StepMark]:
    return [StepMark(answer, None, None, score, verdict, message)]


class ShortProblem(Problem):
    """A problem whose answer is read as a whole, and then marked."""

    @abstractmethod
    def _mark(self, answer: Any) -> tuple[list[StepMark], str]:
        """The marks, and the reader's doubt."""

    def grade(self, answer: Any) -> Grade:
        marks, doubt = _one_mark("", 0, MISSING, f"there is no answer yet. {self.notation}"), ""
        try:
            if not is_unanswered(answer):
                marks, doubt = self._mark(short.table_as_text(answer))
        except InputError as error:
            marks, doubt = _one_mark("", 0, "unreadable", str(error)), capitalised(str(error))
        return replace(Grade.of(marks, noun="Dendrogram" * (len(marks) > 1)), doubt=doubt)

    @property
    def _instruction(self) -> str:
        height = f" The height is {HEIGHTS[self.method]}." * (self.method in ("ward", "divisive"))
        return f"{self._given} Cluster them with {method_in_task(self.method)}.{height}"


def _written_out(clusters: Iterable[Group]) -> str:
    return ", ".join(sorted(map(letters_of, clusters)))


class CutProblem(ShortProblem):
    """Give the clusters at a height."""

    notation = "Write each cluster as its letters, with commas between clusters: VW, XZ, Y"

    def __init__(self, given: Given, height: float) -> None:
        super().__init__(given)
        self.height, self._clusters = height, cut_of(self._solutions[0], height)
        self.task = (
            f"{self._instruction} Cut the dendrogram at height {height:g}, and list the "
            "clusters, single items included."
        )
        self.conclusion = f"A cut at {height:g} leaves the clusters {_written_out(self._clusters)}."

    @property
    def solution(self) -> list[list[str]]:
        return sorted(list(letters_of(cluster)) for cluster in self._clusters)

    def _wrong_cuts(self) -> dict[Partition, Diagnosis]:
        """Those of other methods, and then the nearest other levels."""
        (steps,), found = self._solutions, dict[Partition, Diagnosis]()
        why = f"That is this tree at another height. Keep just the links below {self.height:g}."
        heights = sorted({0, *dict(steps).values()}, key=lambda height: abs(height - self.height))
        levels = {cut_of(steps, height): Diagnosis("wrong level", why) for height in heights}
        for mistake, wrong in mistaken_answers(self.trees[0]):
            if not mistake.is_of_units and "read as" not in mistake.name:
                cut, own = cut_of(wrong, self.height), Diagnosis(mistake.name, mistake.advice)
                # Another linkage may well give another level of the same tree: either is likely.
                found.setdefault(cut, first_of([levels[cut], own]) if cut in levels else own)
        return found | {cut: levels[cut] for cut in levels if cut not in found}

    def _mark(self, answer: Any) -> tuple[list[StepMark], str]:
        given, doubt = short.read_clusters(answer, ClusterNotation(self.trees[0]))
        right, name, why = self._clusters, RIGHT, ""
        if given < right:
            name = "incomplete"
            why = "right so far. List the other clusters too, single items included."
        elif given != right:
            name, advice = self._wrong_cuts().get(given, ("wrong clusters", ""))
            why = f"{self.conclusion} {advice}".strip()
        score = len(given & right) / max(len(given), len(right))
        return _one_mark(_written_out(given), score, name, why), doubt

    def sole_blank(self) -> tuple[str, ChoiceBlank]:
        right = _written_out(self._clusters), "Correct."
        wrong = {_written_out(cut): why.message for cut, why in self._wrong_cuts().items()}
        wrong.pop(right[0])
        options = sorted([right, *wrong.items()][:MOST_OPTIONS])
        return "", ChoiceBlank(options, options.index(right))

    @property
    def forms(self) -> list[AnswerForm]:
        return [AnswerForm(["Height", "Clusters"], [(f"{self.height:g}", [self.sole_blank()[1]])])]


class CopheneticProblem(ShortProblem):
    """Give the height at which two `items` meet."""

    notation = "Write one number, and nothing else: 5.25"

    def __init__(self, given: Given, pair: tuple[int, int]) -> None:
        super().__init__(given)
        self._pair, self.items = pair, (letters_of(pair[:1]), letters_of(pair[1:]))
        self.task = (
            f"{self._instruction} What is the cophenetic distance of {sentence_list(self.items)}, "
            "the height of the link that joins them in the dendrogram? Give two decimals."
        )
        height = number(self.solution)
        self.conclusion = f"The link that joins {sentence_list(self.items)} is at {height}."

    @property
    def solution(self) -> float:
        return meeting_height(self._solutions[0], self._pair)

    def _wrong_heights(self) -> Iterator[Cause]:
        why = "That is their own distance. They are joined only when their two clusters are."
        yield float(self.data.square()[self._pair]), Diagnosis("direct distance", why)
        for mistake, steps in mistaken_answers(self.trees[0]):
            yield meeting_height(steps, self._pair), Diagnosis(mistake.name, mistake.advice)
        why = "That is the height of another link. Follow both items up until their paths meet."
        yield from ((height, Diagnosis("wrong level", why)) for _, height in self._solutions[0])

    def _mark(self, answer: Any) -> tuple[list[StepMark], str]:
        written, doubt = short.read_height(answer)
        margin, true = Margin.of(self.trees[0]), self.solution
        shown = sentence_list(self.items), written, true
        if margin.accepts(written, true):
            return [StepMark(*shown, 1, RIGHT)], doubt
        causes = list(self._wrong_heights())
        if is_rounding_of(written, true):
            causes.append((written, Diagnosis(TOO_ROUND, "Give two decimals.")))
        name, advice = best_fit(written, causes, margin) or ("wrong height", "")
        message = f"{self.conclusion} {advice}".strip()
        return [StepMark(*shown, (name == TOO_ROUND) / 2, name, message)], doubt

    def sole_blank(self) -> tuple[str, NumberBlank]:
        return "", number_blank([self.solution], Margin.of(self.trees[0]), [*self._wrong_heights()])

    @property
    def forms(self) -> list[AnswerForm]:
        row = sentence_list(self.items), [self.sole_blank()[1]]
        return [AnswerForm(["Items", "Cophenetic distance"], [row])]


class WhichLinkage(ShortProblem):
    """Match three dendrograms to their linkages."""

    notation = "Write each number and its linkage, in this form: 1 single, 2 complete, 3 average"

    def __init__(self, given: Given, order: tuple[str, ...]) -> None:
        super().__init__(given)
        self._order = order
        self.task = (
            f"{self._given} The three dendrograms show the order of the merges under single, "
            "complete and average linkage, without the heights. Which dendrogram is which linkage?"
        )
        self.conclusion = f"The dendrograms are: {_with_places(self._order)}."

    @property
    def solution(self) -> list[str]:
        return list(self._order)

    @property
    def figures(self) -> list[Figure]:
        trees = dict(zip(self.methods, self.trees, strict=True))
        return [
            dendrogram(trees[method], (190, 170), f"Dendrogram {at}", by_step=True)
            for at, method in enumerate(self._order, 1)
        ]

    @property
    def statement(self) -> str:
        return "\n".join([super().statement, "", *(one.description for one in self.figures)])

    def _mark(self, answer: Any) -> tuple[list[StepMark], str]:
        (given, doubt), marks = short.read_matches(answer), []
        for at, right in enumerate(self._order, 1):
            if at not in given:
                marks += _one_mark("", 0, MISSING, "this one is missing.")
            elif (named := given[at]) == right:
                marks += _one_mark(named, 1, RIGHT)
            else:
                marks += _one_mark(
                    named, 0, "wrong match", f"this is {right} linkage, not {named}."
                )
        return marks, doubt

    @property
    def forms(self) -> list[AnswerForm]:
        options = [(name, "") for name in sorted(self._order)]
        blanks = ([ChoiceBlank(options, options.index((right, "")))] for right in self._order)
        return [AnswerForm(["Number", "Linkage"], list(zip("123", blanks, strict=True)))]

    def sole_blank(self) -> tuple[str, ChoiceBlank]:
        orders = sorted(permutations(self._order))
        options = [(_with_places(order), "") for order in orders]
        return "", ChoiceBlank(options, orders.index(self._order))


def _with_places(methods: Sequence[str]) -> str:
    return ", ".join(f"{at} {method}" for at, method in enumerate(methods, 1))
