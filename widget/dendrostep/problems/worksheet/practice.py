"""All of a worksheet's state: the problem in hand, the work on it, and the mistakes before it."""

from collections.abc import Callable, Sequence
from typing import Any

from dendrostep.data import Data, Points
from dendrostep.engine import LINKAGES, MAIN_NAMES, Custom, standard_name
from dendrostep.errors import InputError
from dendrostep.grading.review import steps_showing
from dendrostep.grading.rules.replay import pairs_of
from dendrostep.problems.problems import FEWEST_ITEMS, MOST_ITEMS, problem
from dendrostep.problems.stored_data import as_json, from_json
from dendrostep.problems.worksheet.keeping import Keeper
from dendrostep.problems.worksheet.work import Entry, Reply, Work, work_on
from dendrostep.reading import as_data
from dendrostep.tree import Tree, cluster

USUAL_ITEMS = 6
CANDIDATES = 8
REMEMBERED = 12
"""The next problem leans towards this many of the latest mistakes."""
LEFT_OFF = "This is where you left off."
ELSEWHERE = f"You went on in another view. {LEFT_OFF}"


class Practice:
    """`given` is the tree of the problem in the notebook. Without one, a problem is drawn."""

    def __init__(
        self, source: Any, method: Any, name: str | None, keep: bool, options: dict[str, Any]
    ) -> None:
        given = None if source is None else _checked_tree(source, method, options)
        self.given, self.name = given, name
        self.method = given.method if given else standard_name(method or "average")
        self.earlier: list[str] = []
        """The names of the mistakes in earlier problems, oldest first."""
        self.work: Work = work_on(given or self.drawn_like(None))
        self._on_given: list[Entry] = []
        """The entries on the notebook's problem, while another is on show."""
        self._keeper = Keeper(given.data if given else None, self.method, name, keep)
        self._keeper.load(self._restore)

    @property
    def is_on_given(self) -> bool:
        return self.given is not None and self.work.tree.data is self.given.data

    @property
    def trouble(self) -> str:
        return self._keeper.trouble

    @property
    def leaving_loses_work(self) -> bool:
        """Only the notebook's own problem can be come back to."""
        return bool(self.work.solved) and not (self.work.is_finished or self.is_on_given)

    def start_again(self) -> None:
        self._go_on_to(work_on(cluster(self.work.tree.data, self.method)))

    def back_to_given(self) -> None:
        if self.given and not self.is_on_given:
            self._go_on_to(_resumed(self.given, self._on_given))

    def another(self) -> None:
        if self.is_on_given:
            self._on_given = self.work.entries
        self._go_on_to(work_on(self.drawn_like(self.work.tree.data, self._latest_mistakes())))

    def change(self, action: Callable[[], object]) -> None:
        """Do it to the latest work, which may be another view's, and write the file.

        It is dropped if the other view has gone on to another question than the one it was for.
        """
        asked = self._record()["problem"], self.work.task
        self._keeper.load(self._restore)
        if asked != (self._record()["problem"], self.work.task):
            self.work.reply = Reply(ELSEWHERE)
            return
        before = self._record()
        action()
        if (record := self._record()) != before:
            self._keeper.save(record)

    def _latest_mistakes(self) -> list[str]:
        """A problem that was finished without a mistake halves the list."""
        names = [*self.earlier, *(slip.mistake for slip in self.work.slips)]
        is_clean = self.work.is_finished and not self.work.slips
        return names[(len(names) + 1) // 2 :] if is_clean else names[-REMEMBERED:]

    def _go_on_to(self, work: Work) -> None:
        self.earlier, self.work = self._latest_mistakes(), work

    def drawn_like(self, data: Data | None, mistakes: Sequence[str] = (), seed: str = "") -> Tree:
        """Of several problems of this size and kind, the one in which the mistakes show most."""

        def exposure(tree: Tree) -> int:
            shown = steps_showing(tree, pairs_of(tree))
            return sum(shown[name] for name in mistakes)

        method = self.method
        if method not in MAIN_NAMES:  # a rarer linkage borrows its nearest relation's problems
            method = "ward" if LINKAGES[method].squared else "average"
        n = USUAL_ITEMS if data is None else max(len(data), FEWEST_ITEMS)
        kind = "similarities" if data is not None and data.is_similarity else "merges"
        kind = "coordinates" if isinstance(data, Points) else kind
        seeds = [f"{seed}/{at}" if seed else None for at in range(CANDIDATES if mistakes else 1)]
        trees = (cluster(problem(one, n, method, kind).data, self.method) for one in seeds)
        return max(trees, key=exposure)

    def _record(self) -> dict[str, Any]:
        record = {"problem": None, "entries": list(self.work.entries), "earlier": self.earlier}
        if self.is_on_given:
            return record
        return record | {"problem": as_json(self.work.tree.data), "given": self._on_given}

    def _restore(self, record: dict[str, Any]) -> None:
        """Nothing changes unless the whole record is good."""
        given = self.given if record["problem"] is None else None
        tree = given or cluster(from_json(record["problem"]), self.method)
        work = _resumed(tree, record["entries"])
        on_given = _resumed(self.given, record.get("given", [])).entries if self.given else []
        self.earlier = [str(name) for name in record["earlier"]]
        self.work, self._on_given = work, on_given


def _resumed(tree: Tree, entries: list[Entry]) -> Work:
    work = work_on(tree)
    for entry in entries:
        work.enter(*entry)
    if entries and not work.is_finished:
        work.selected, work.reply = (), Reply(LEFT_OFF)
    return work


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
