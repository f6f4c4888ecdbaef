"""The playground's state: the inputs, their options and any open question. No widgets."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from io import StringIO
from typing import Any, NamedTuple

from dendrostep import datasets
from dendrostep.data import Data, Points
from dendrostep.errors import Advice, InputError
from dendrostep.reading import as_data, read, table_options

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
# These say how to cluster, not how one file is laid out, so they last from one input to the next.
LASTING = ("metric", "scale", "missing", "items")


@dataclass(frozen=True, eq=False)
class Entry:
    """A built-in set, pasted text or a file, with all that was said of it."""

    name: str
    content: Data | str | bytes
    options: Mapping[str, Any] = field(default_factory=dict)
    """As `read` takes them."""
    answered: frozenset[str] = frozenset()
    """The options that only answer a question about this input."""
    scaled_for: Hashable | None = None
    """The column for whose sake scaling was turned on unasked."""

    def with_option(self, name: str, value: Any) -> "Entry":
        options, answered = {**self.options, name: value}, self.answered - {name}
        scaled_for = None if name == "scale" else self.scaled_for
        return replace(self, options=options, answered=answered, scaled_for=scaled_for)

    def with_role(self, column: Hashable, role: str) -> "Entry":
        """Only one column can label the rows."""
        roles = self.options.get("roles", {}).items()
        kept = {name: old for name, old in roles if not old == role == "label"}
        return self.with_option("roles", {**kept, column: role})

    def with_answer(self, way: Advice) -> "Entry":
        answered = self.answered | set(way.options)
        return replace(self, options=way.added_to(self.options), answered=answered)

    def is_version_of(self, other: "Entry") -> bool:
        """Whether this is the same set or file again, or a paste that starts the same."""
        if isinstance(self.content, str) and isinstance(other.content, str):
            return _first_line(self.content) == _first_line(other.content)
        return self.name == other.name and type(self.content) is type(other.content)


class Question(NamedTuple):
    """What was asked for and refused. The data on show stays until it is settled."""

    entry: Entry
    error: InputError


class Workspace:
    """`load` puts data on show, or raises `InputError`."""

    def __init__(self, load: Callable[[Data], None]) -> None:
        self._load = load
        name, make = next(iter(SETS.items()))
        self.data = make()
        self.entry = Entry(name, self.data)
        self.question: Question | None = None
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

    def switch(self, way: str) -> None:
        """Go back to the latest input of this kind, as it was left."""
        self.way, self.question = way, None
        if self._latest.get(way, self.entry) is not self.entry:
            self._try(self._latest[way])

    def take(self, name: str, content: Data | str | bytes) -> None:
        entry, options = Entry(name, content), self.entry.options
        earlier = [self.question.entry] if self.question else []
        for old in [*earlier, *self._latest.values()]:
            if entry.is_version_of(old):
                return self._try(replace(old, content=content))
        lasting = [name for name in LASTING if options.get(name)]
        chosen = {name: options[name] for name in lasting if name not in self.entry.answered}
        return self._try(replace(entry, options=chosen))

    def change(self, edit: Callable[[Entry], Entry], is_asked: bool) -> None:
        """Change the options of the data on show, or those of the input in question."""
        if not is_asked:
            waiting = self.question
            self._try(edit(self.entry))
            if self.question is None and waiting and not waiting.entry.is_version_of(self.entry):
                self.question = waiting
        elif self.question:
            self._try(edit(self.question.entry))

    def answer(self, place: int) -> None:
        if self.question and place < len(advice := self.question.error.advice):
            self._try(self.question.entry.with_answer(advice[place]))

    def _try(self, entry: Entry) -> None:
        try:
            entry, data = _scaled_if_needed(entry)
            self._load(data)
        except InputError as error:
            self.question = Question(entry, error)
            return
        if not entry.is_version_of(self.entry):
            is_own_table = isinstance(data, Points) and not isinstance(entry.content, Data)
            self.view = "Table" if is_own_table else self.view
            self.first_column = 0
        self.entry, self.data, self.question = entry, data, None
        self._latest[_way_of(entry)] = entry


def _way_of(entry: Entry) -> str:
    return {str: "Paste", bytes: "Upload"}.get(type(entry.content), "Built-in")


def _first_line(text: str) -> str:
    return text.lstrip().partition("\n")[0]


def _scaled_if_needed(entry: Entry) -> tuple[Entry, Data]:
    """The built-in shapes have one unit on both axes, and scaling would distort them."""
    data = _data_of(entry)
    is_shape = isinstance(entry.content, Points) and len(entry.content.columns) == 2
    if "scale" in entry.options or is_shape or (column := data.summary.dominant) is None:
        return entry, data
    scaled = replace(entry.with_answer(Advice("", {"scale": True})), scaled_for=column)
    return scaled, _data_of(scaled)


def _data_of(entry: Entry) -> Data:
    content, for_points = entry.content, table_options(entry.options)
    if isinstance(content, Data):
        return as_data(content, **for_points) if isinstance(content, Points) else content

    def read_without(names: Any) -> Data:
        options = {k: v for k, v in entry.options.items() if v is not None and k not in names}
        return read(StringIO(content) if isinstance(content, str) else content, **options)

    try:
        return read_without(())
    except InputError as error:
        # A matrix has no use for the options that were left over from a table.
        unused = for_points.keys() - {"labels", "columns"}
        if error.layout is None and unused and not isinstance(data := read_without(unused), Points):
            return data
        raise
