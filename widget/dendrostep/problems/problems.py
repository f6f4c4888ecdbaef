"""Problems to work by hand, one for each seed."""

import secrets
import unicodedata
from collections.abc import Sequence
from itertools import permutations
from numbers import Integral
from typing import Any, NamedTuple

import pandas as pd

from dendrostep.data import Data
from dendrostep.engine import MAIN_NAMES, standard_name
from dendrostep.errors import InputError, whole_number
from dendrostep.grading.rules.replay import pairs_of
from dendrostep.problems.kinds import seeding
from dendrostep.problems.kinds.base import Problem
from dendrostep.problems.kinds.short_questions import CopheneticProblem, CutProblem, WhichLinkage
from dendrostep.problems.kinds.whole_trees import TreeProblem, TwoLinkages
from dendrostep.problems.stored_data import as_json, from_json
from dendrostep.reading import as_data, distances, points, similarities
from dendrostep.tree import cluster
from dendrostep.wording import did_you_mean, sentence_list

TREE_KINDS = dict.fromkeys(["merges", "similarities", "coordinates"], TreeProblem)
TREE_KINDS["two linkages"] = TwoLinkages
KINDS = (*TREE_KINDS, "cut", "cophenetic", "dendrograms")
FEWEST_ITEMS, MOST_ITEMS = 4, 12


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
        listed = method if isinstance(method, list | tuple) else [method]
        methods = tuple(map(_problem_method, listed))
        if name == "dendrograms":
            return cls(name, seeding.RIVALS, n, bool(halved))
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
        return cls.checked(kind, method, n, halved)._replace(given=as_json(data))

    def drawn_from(self, seed: str) -> Problem:
        kind, methods, n, halved, given = self
        if given:
            trees = [cluster(from_json(given), method) for method in methods]
            steps = [list(zip(pairs_of(one), one.heights.tolist(), strict=True)) for one in trees]
            found: Problem = TREE_KINDS[kind]((trees[0].data, methods, kind, steps))
        else:
            found = next(filter(None, map(self._posed, seeding.fair_draws(seed, n, methods, kind))))
        return found.with_halved_heights() if halved else found

    def _posed(self, sample: seeding.RandomSample) -> Problem | None:
        """None if these numbers have nothing worth asking."""
        kind, methods, solutions = self.kind, self.methods, sample.solutions
        labels = list(seeding.letters_of(range(self.n)))
        data: Data
        if seeding.gives_points(kind, methods):
            data = points(pd.DataFrame(sample.points, labels, ["x", "y"]))
        elif kind == "similarities":
            data = similarities((100 - sample.distances) / 100, labels)
            solutions = [[(pair, (100 - gap) / 100) for pair, gap in solutions[0]]]
        else:
            data = distances(sample.distances, labels)
        given = data, methods, kind, solutions
        match kind:
            case "cut":
                height = seeding.choose_cut(sample, methods[0])
                return CutProblem(given, height) if height else None
            case "cophenetic":
                items = seeding.choose_items(sample, methods[0])
                return CopheneticProblem(given, items) if items else None
            case "dendrograms":
                orders = list(permutations(methods))
                return WhichLinkage(given, orders[sample.luck % len(orders)])
        return TREE_KINDS[kind](given)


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
    text = secrets.token_hex(16) if seed is None else as_text(seed, "A seed")
    return Question.checked(kind, method, n, halved).drawn_from(text)


def as_text(name: Any, what: str) -> str:
    """One spelling for an ID, whether a spreadsheet made it 7, 7.0 or "7 "."""
    if isinstance(name, Integral) or (isinstance(name, float) and name.is_integer()):
        return str(int(name))
    if isinstance(name, str) and name.strip():
        return unicodedata.normalize("NFC", name.strip())
    raise InputError(f"{what} must be a whole number or some text, not {name!r}.")


def _problem_method(method: Any) -> str:
    name = None if callable(method) else standard_name(method)
    if name is None or name not in MAIN_NAMES:
        raise InputError(f"Problems are set for {', '.join(MAIN_NAMES)}; not for {method!r}.")
    return name
