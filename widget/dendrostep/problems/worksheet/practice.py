"""All of a worksheet's state: the problem in hand, the work on it, and the mistakes before it."""

from typing import Any

from dendrostep.data import Data, Points
from dendrostep.engine import LINKAGES, MAIN_NAMES, Custom, standard_name
from dendrostep.errors import InputError
from dendrostep.problems import problem_exposing
from dendrostep.problems.problems import FEWEST_ITEMS, MOST_ITEMS
from dendrostep.problems.worksheet.keeping import Keeper, problem_from, problem_record
from dendrostep.problems.worksheet.work import Reply, work_on
from dendrostep.reading import as_data
from dendrostep.tree import Tree, cluster

USUAL_ITEMS = 6
REMEMBERED = 12
"""The next problem leans towards this many of the latest mistakes."""


class Practice:
    """`given` is the tree of the problem in the notebook. Without one, a problem is drawn."""

    def __init__(
        self, source: Any, method: Any, name: str | None, keep: bool, options: dict[str, Any]
    ) -> None:
        given = None if source is None else _checked_tree(source, method, options)
        self.given = given
        self.method = given.method if given else standard_name(method or "average")
        self.earlier: list[str] = []
        """The names of the mistakes in earlier problems, oldest first."""
        self.work = work_on(given or self._drawn_like(None))
        self._keeper = Keeper(given.data if given else None, self.method, name) if keep else None
        if self._keeper:
            self._keeper.load(self._restore)
        self._kept = self._record()

    @property
    def is_on_given(self) -> bool:
        return self.given is not None and self.work.tree.data is self.given.data

    @property
    def trouble(self) -> str:
        return self._keeper.trouble if self._keeper else ""

    def start_again(self) -> None:
        self._begin(cluster(self.work.tree.data, self.method))

    def back_to_given(self) -> None:
        if self.given:
            self._begin(self.given)

    def another(self) -> None:
        self._begin(self._drawn_like(self.work.tree.data, self._latest_mistakes()))

    def keep(self) -> None:
        """Write the file, if anything has changed."""
        if self._keeper and (record := self._record()) != self._kept:
            self._keeper.save(record)
            self._kept = record

    def _latest_mistakes(self) -> list[str]:
        """A problem that was finished without a mistake halves the list."""
        names = [*self.earlier, *(slip.mistake for slip in self.work.slips)]
        is_clean = self.work.is_finished and not self.work.slips
        return names[(len(names) + 1) // 2 :] if is_clean else names[-REMEMBERED:]

    def _begin(self, tree: Tree) -> None:
        self.earlier, self.work = self._latest_mistakes(), work_on(tree)

    def _drawn_like(self, data: Data | None, mistakes: list[str] | None = None) -> Tree:
        """A problem of the same size and kind. A rarer linkage borrows its nearest relation's."""
        method = self.method
        if method not in MAIN_NAMES:
            method = "ward" if LINKAGES[method].squared else "average"
        n = USUAL_ITEMS if data is None else max(len(data), FEWEST_ITEMS)
        kind = "similarities" if data is not None and data.is_similarity else "merges"
        kind = "coordinates" if isinstance(data, Points) else kind
        return cluster(problem_exposing(mistakes or [], n, method, kind).data, self.method)

    def _record(self) -> dict[str, Any]:
        problem = None if self.is_on_given else problem_record(self.work.tree.data)
        return {"problem": problem, "entries": list(self.work.entries), "earlier": self.earlier}

    def _restore(self, record: dict[str, Any]) -> None:
        """Nothing changes unless the whole record is good."""
        problem = record["problem"]
        given = self.given if problem is None else None
        work = work_on(given or cluster(problem_from(problem), self.method))
        for entry in record["entries"]:
            work.enter(*entry)
        self.earlier, self.work = [str(name) for name in record["earlier"]], work
        if work.entries and not work.is_finished:
            work.selected, work.reply = (), Reply("This is where you left off.")


def _checked_tree(source: Any, method: Any, options: dict[str, Any]) -> Tree:
    data = as_data(source, **options)
    if not 2 <= len(data) <= MOST_ITEMS:
        raise InputError(
            f"A worksheet is worked by hand, so it takes 2 to {MOST_ITEMS} items, and this data "
            f"has {len(data):,}. ds.Stepper(data, predict=True) takes any number."
        )
    tree = cluster(source, method, **options)
    if isinstance(tree.rule, Custom):
        raise InputError("A worksheet needs a method's name: a function has no update rule.")
    return tree
