"""Problems to work by hand, one for each seed."""

import secrets
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, permutations
from numbers import Integral
from typing import Any, NamedTuple

import pandas as pd

from dendrostep.data import Data
from dendrostep.engine import MAIN_NAMES, standard_name
from dendrostep.errors import InputError, whole_number
from dendrostep.grading import pairs_of, steps_showing
from dendrostep.problems.kinds.base import Problem
from dendrostep.problems.kinds.seeding import (
    RIVALS,
    RandomSample,
    choose_cut,
    choose_items,
    fair_draws,
    letters_of,
)
from dendrostep.problems.kinds.short_questions import CopheneticProblem, CutProblem, WhichLinkage
from dendrostep.problems.kinds.whole_trees import TreeProblem, TwoLinkages
from dendrostep.problems.own_data import data_of, printed_table
from dendrostep.reading import as_data, distances, points, similarities
from dendrostep.tree import cluster
from dendrostep.wording import did_you_mean, sentence_list

KINDS = (
    "merges",
    "similarities",
    "coordinates",
    "two linkages",
    "cut",
    "cophenetic",
    "dendrograms",
)
FEWEST_ITEMS, MOST_ITEMS = 4, 12
CANDIDATES = 8


class Question(NamedTuple):
    """What a problem is about, apart from its seed, in standard spelling."""

    kind: str
    methods: tuple[str, ...]
    n: int
    halved: bool = False
    given: dict[str, Any] | None = None
    """The table of a lecturer's own question, as it is printed and stored."""

    def __str__(self) -> str:
        kind = "your own question" if self.given else self.kind
        return f"{kind}, {sentence_list(self.methods)}, {self.n} items" + ", halved" * self.halved

    @classmethod
    def checked(cls, kind: Any, method: Any, n: Any, halved: Any = False) -> "Question":
        n = whole_number(n, "n", FEWEST_ITEMS, MOST_ITEMS)
        name = " ".join(str(kind).lower().replace("_", " ").split())
        if name not in KINDS:
            hint = did_you_mean(name, KINDS)
            raise InputError(f"There is no kind {kind!r}.{hint} Use {', '.join(KINDS)}.")
        methods = tuple(
            map(_problem_method, method if isinstance(method, list | tuple) else [method])
        )
        if name == "dendrograms":
            return cls(name, RIVALS, n, bool(halved))
        if name == "two linkages" and len(methods) == 1:
            methods += ("complete" if methods == ("single",) else "single",)
        if len(set(methods)) != len(methods) or len(methods) != 1 + (name == "two linkages"):
            wanted = "two different methods" if name == "two linkages" else "one method"
            raise InputError(f"A problem of kind {name!r} takes {wanted}, not {method!r}.")
        if name == "similarities" and methods == ("ward",):
            raise InputError("Ward's method needs coordinates. For similarities, use another one.")
        return cls(name, methods, n, bool(halved))

    @classmethod
    def own(cls, data: Any, method: Any, halved: Any = False) -> "Question":
        """Every step of one method, or of a pair, on a lecturer's data."""
        data = as_data(data)
        n = whole_number(len(data), "The number of items in a question", FEWEST_ITEMS, MOST_ITEMS)
        kind = "two linkages" if isinstance(method, list | tuple) and len(method) > 1 else "merges"
        return cls.checked(kind, method, n, halved)._replace(given=printed_table(data))

    def drawn_from(self, seed: str) -> Problem:
        kind, methods, n, halved, given = self
        found: Problem
        if given:
            trees = [cluster(data_of(given), method) for method in methods]
            steps = [list(zip(pairs_of(one), one.heights.tolist(), strict=True)) for one in trees]
            posed = TwoLinkages if kind == "two linkages" else TreeProblem
            found = posed(trees[0].data, methods, kind, steps)
        else:
            gives_points = kind == "coordinates" or "ward" in methods
            draws = fair_draws(seed, n, methods, kind, gives_points)
            found = next(filter(None, (self._posed(sample, gives_points) for sample in draws)))
        return found.with_halved_heights() if halved else found

    def _posed(self, sample: RandomSample, gives_points: bool) -> Problem | None:
        """None if these numbers have nothing worth asking."""
        kind, methods, steps = self.kind, self.methods, sample.solutions[0]
        given = _given_data(sample, kind, gives_points), methods, kind
        match kind:
            case "two linkages":
                return TwoLinkages(*given, sample.solutions)
            case "similarities":
                return TreeProblem(*given, [[(pair, (100 - gap) / 100) for pair, gap in steps]])
            case "cut":
                height = choose_cut(sample, methods[0])
                return CutProblem(*given, height, steps) if height else None
            case "cophenetic":
                items = choose_items(sample, methods[0])
                return CopheneticProblem(*given, items, steps) if items else None
            case "dendrograms":
                orders = list(permutations(methods))
                return WhichLinkage(*given, orders[sample.luck % len(orders)])
        return TreeProblem(*given, [steps])


def problem(
    seed: int | str | None = None,
    n: int = 6,
    method: str | Sequence[str] = "average",
    kind: str = "merges",
    *,
    halved: bool = False,
) -> Problem:
    """A problem with exactly one right answer, which the common mistakes miss.

    Parameters
    ----------
    seed : int or str, optional
        A seed gives the same problem in every release. Whoever knows it can get the solution: for
        marked work, use `problem_set`. Without one, the problem is new each time.
    n : int, default 6
        The number of items, from 4 to 12.
    method : {"single", "complete", "average", "ward", "divisive"}, default "average"
        For "two linkages", a pair of these. One alone is set against single linkage, and single
        against complete. "dendrograms" always shows single, complete and average.
    kind : str, default "merges"
        - "merges": every step, from a matrix of distances (for Ward, from coordinates).
        - "similarities": every step, from a matrix of similarities.
        - "coordinates": every step, from points in the plane.
        - "two linkages": every step of two methods, on one table.
        - "cut": the clusters at a given height.
        - "cophenetic": the height at which two given items are joined.
        - "dendrograms": which of three dendrograms is which linkage.
    halved : bool, default False
        Ask for half of each distance, as biology texts do for UPGMA. The table stays the same.

    Returns
    -------
    Problem
        It shows as its statement, and has `data`, `method`, `task`, `table` and `solution`.

    Examples
    --------
    >>> problem(seed=7, n=4, method="single").solution
    [('B', 'D', 6.0), (['B', 'D'], 'C', 11.0), ('A', ['B', 'C', 'D'], 16.0)]
    >>> cut = problem(seed=7, kind="cut")
    >>> cut.grade(cut.solution).correct
    True
    """
    return Question.checked(kind, method, n, halved).drawn_from(_seed_text(seed))


def problem_exposing(
    mistakes: Iterable[str],
    n: int = 6,
    method: str = "average",
    kind: str = "merges",
    seed: int | str | None = None,
) -> Problem:
    """Of several problems, the one in which these mistakes show at most steps.

    The mistakes go by the names that `grade` gives. One that is listed twice counts twice.
    """
    question, text, weights = Question.checked(kind, method, n), _seed_text(seed), Counter(mistakes)
    candidates = (question.drawn_from(f"{text}/{attempt}") for attempt in range(CANDIDATES))

    def exposure(candidate: Problem) -> int:
        shown = steps_showing(candidate.trees[0])
        return sum(weight * shown[name] for name, weight in weights.items())

    return max(islice(candidates, CANDIDATES if weights else 1), key=exposure)


def as_text(name: Any, what: str) -> str:
    """One spelling for an ID, whether a spreadsheet made it 7, 7.0 or "7 "."""
    if isinstance(name, Integral) or (isinstance(name, float) and name.is_integer()):
        return str(int(name))
    if isinstance(name, str) and name.strip():
        return unicodedata.normalize("NFC", name.strip())
    raise InputError(f"{what} must be a whole number or some text, not {name!r}.")


def _seed_text(seed: Any) -> str:
    return secrets.token_hex(16) if seed is None else as_text(seed, "A seed")


def _problem_method(method: Any) -> str:
    name = None if callable(method) else standard_name(method)
    if name is None or name not in MAIN_NAMES:
        raise InputError(f"Problems are set for {', '.join(MAIN_NAMES)}; not for {method!r}.")
    return name


def _given_data(sample: RandomSample, kind: str, gives_points: bool) -> Data:
    labels = list(letters_of(range(len(sample.points))))
    if gives_points:
        return points(pd.DataFrame(sample.points, labels, ["x", "y"]))
    if kind == "similarities":
        return similarities((100 - sample.distances) / 100, labels)
    return distances(sample.distances, labels)
