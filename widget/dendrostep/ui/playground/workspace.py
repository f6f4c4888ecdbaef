"""The playground's state: the inputs, their options and any open question. No widgets."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from dendrostep import datasets
from dendrostep.data import Data, Points
from dendrostep.errors import InputError
from dendrostep.ui.playground.entries import Input, Reading

SETS: dict[str, Callable[[], Data]] = {
    "Six products": datasets.products,
    "Three blobs": datasets.blobs,
    "Two moons": datasets.moons,
    "Two rings": datasets.rings,
    "Unequal sizes": datasets.unequal,
    "A noisy bridge": datasets.bridge,
    "An outlier": datasets.outlier,
    "Customers": datasets.customers,
    "Penguins": datasets.penguins,
    "State of the Union addresses": datasets.addresses,
}
MOST_CLUSTERED_AT_ONCE = 2000
"""More rows are not clustered until the user leaves the table, so that roles are quick to set."""


class OpenQuestion(NamedTuple):
    """What was asked for and refused. The data on show stays until it is settled."""

    entry: Input
    error: InputError


class Workspace:
    """`cluster` shows the tree of some data, by a method if given, or raises `InputError`."""

    def __init__(self, cluster: Callable[[Data, str | None], None]) -> None:
        self._cluster, self._reading = cluster, Reading()
        name, make = next(iter(SETS.items()))
        self.data = make()
        self.is_clustered = True
        self.entry = Input("Built-in", name, self.data)
        self.question: OpenQuestion | None = None
        self._latest = {"Built-in": self.entry}
        self.way = "Built-in"
        """Or "Paste", or "Upload"."""
        self.view = "Step and cut"
        self.first_column = 0
        """Of those on show, in a wide table."""
        self.k: int | None = None
        """The number of clusters that was last chosen, in any view."""
        self.figure_suffix = ".png"

    @property
    def set_name(self) -> str:
        return self._latest["Built-in"].name

    def switch(self, way: str, shown: Data) -> None:
        """Go back to the latest input of this kind, as it was left. `shown` may have edits."""
        left = self.entry
        if self.is_clustered and shown is not self.data:
            unwanted = left.options.keys() - {"metric", "scale", "method"}
            left = replace(left.without(unwanted), content=shown, roles={})
        self._latest[left.way] = left
        self.way, self.question = way, None
        if way != self.entry.way and way in self._latest:
            self._try(self._latest[way])

    def take(self, way: str, name: str, content: Data | str | bytes) -> None:
        """The same content again is found as it was left."""
        earlier = [*([self.question.entry] if self.question else []), *self._latest.values()]
        same = (old for old in earlier if old.name == name and old.content == content)
        self._try(next(same, None) or self.entry.followed_by(way, name, content))

    def change(self, edit: Callable[[Input], Input], is_asked: bool) -> None:
        """Change the options of the data on show, or those of the input in question."""
        if not is_asked:
            waiting = self.question
            self._try(edit(self.entry))
            if self.question is None and waiting and waiting.entry.content != self.entry.content:
                self.question = waiting
        elif self.question:
            self._try(edit(self.question.entry))

    def answer(self, place: int) -> None:
        if self.question and place < len(advice := self.question.error.advice):
            self._try(self.question.entry.with_answer(advice[place]))

    def open(self, view: str) -> None:
        if view != "Table" and not self.is_clustered:
            self._cluster(self.data, self.entry.options.get("method"))
            self.is_clustered = True
        self.view = view

    def note_method(self, method: str) -> None:
        self.entry = self._latest[self.entry.way] = self.entry.with_option("method", method)

    def _try(self, entry: Input) -> None:
        is_new = entry.content != self.entry.content
        try:
            entry, data = self._reading.scaled_if_needed(entry)
            is_own_table = isinstance(data, Points) and not isinstance(entry.content, Data)
            view = "Table" if is_new and is_own_table else self.view
            is_clustered = view != "Table" or len(data) <= MOST_CLUSTERED_AT_ONCE
            if is_clustered:
                self._cluster(data, entry.options.get("method"))
        except InputError as error:
            self.question = OpenQuestion(entry, error)
            return
        self.entry, self.data, self.question = entry, data, None
        self.view, self.is_clustered = view, is_clustered
        self.first_column = 0 if is_new else self.first_column
        self._latest[entry.way] = entry
