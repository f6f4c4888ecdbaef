"""One input with all that was said of it, and the data that the two make."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from io import StringIO
from typing import Any

from dendrostep.data import Data, Points
from dendrostep.errors import Advice, InputError
from dendrostep.reading import DEFAULTS, Layout, as_data, points_of, read, table_options

# These go by a row's place, which means something else in another sheet or version of a file.
BY_LINE = frozenset(["lines", "header", "labels"])


@dataclass(frozen=True, eq=False)
class Input:
    """A built-in set, pasted text or a file, with all that was said of it."""

    way: str
    """One of "Built-in", "Paste" and "Upload"."""
    name: str
    content: Data | str | bytes
    options: Mapping[str, Any] = field(default_factory=dict)
    """As `read` takes them, and the `method` if one was chosen."""
    answered: frozenset[str] = frozenset()
    """The options that only answer a question about this input."""
    scaled_for: Hashable | None = None
    """The column for whose sake scaling was turned on unasked."""

    def with_option(self, name: str, value: Any) -> "Input":
        """What was answered about one sheet is not known of another."""
        entry = self.without(BY_LINE | self.answered if name == "sheet" else {name})
        return replace(entry, options={**entry.options, name: value})

    def with_roles(self, roles: Mapping[Hashable, str]) -> "Input":
        """Only one column can label the rows."""
        earlier = self.options.get("roles", {}).items()
        kept = {name: old for name, old in earlier if old != "label" or old not in roles.values()}
        return self.with_option("roles", {**kept, **roles})

    def with_answer(self, way: Advice) -> "Input":
        answered = self.answered | set(way.options)
        return replace(self, options=way.added_to(self.options), answered=answered)

    def with_content(self, content: Data | str | bytes) -> "Input":
        if content == self.content:
            return self
        return replace(self.without(BY_LINE & self.answered), content=content)

    def without(self, names: frozenset[str] | set[str]) -> "Input":
        return replace(
            self,
            options={name: value for name, value in self.options.items() if name not in names},
            answered=self.answered - names,
            scaled_for=None if "scale" in names else self.scaled_for,
        )

    def is_version_of(self, other: "Input") -> bool:
        """Whether this is the same set or file again, or a paste that starts the same."""
        if isinstance(self.content, str) and isinstance(other.content, str):
            return _first_line(self.content) == _first_line(other.content)
        return (self.way, self.name) == (other.way, other.name)


def _first_line(text: str) -> str:
    return text.lstrip().partition("\n")[0]


class Reading:
    """Makes entries into data. It keeps the latest layout, so a new role reads no file again."""

    def __init__(self) -> None:
        self._latest: tuple[object, Layout | Data] | None = None

    def scaled_if_needed(self, entry: Input) -> tuple[Input, Data]:
        """The data, scaled unasked where one column would decide everything."""
        try:
            data = self._data_of(entry)
        except InputError:
            if entry.scaled_for is None:
                raise
            return self.scaled_if_needed(entry.without({"scale"}))
        # The built-in shapes have one unit on both axes, and scaling would distort them.
        is_shape = isinstance(entry.content, Points) and len(entry.content.columns) == 2
        if "scale" in entry.options or is_shape or (column := data.summary.dominant) is None:
            return entry, data
        scaled = replace(entry.with_answer(Advice("", {"scale": True})), scaled_for=column)
        return scaled, self._data_of(scaled)

    def _data_of(self, entry: Input) -> Data:
        """A matrix has no use for a table's options, nor a table for another one's roles."""
        content, options = entry.content, table_options(entry.options)
        if isinstance(content, Data):
            return as_data(content, **options) if isinstance(content, Points) else content
        found = self._understood(content, entry.options)
        if not isinstance(found, Layout):
            return found
        roles = {n: role for n, role in options.get("roles", {}).items() if n in found.table}
        return points_of(found, {**options, "roles": roles})

    def _understood(self, content: str | bytes, options: Mapping[str, Any]) -> Layout | Data:
        """A table's layout, or a matrix. That needs its `labels`, and `columns` if it is pairs."""
        later = DEFAULTS.keys() - {"labels", "columns"} | {"method"}
        given = {k: v for k, v in options.items() if v is not None and k not in later}
        if self._latest is None or self._latest[0] != (content, given):
            try:
                data = read(StringIO(content) if isinstance(content, str) else content, **given)
                found = data.layout if isinstance(data, Points) else data
            except InputError as error:
                if not (found := error.layout) or not found.columns:
                    raise
            self._latest = (content, given), found
        return self._latest[1]
