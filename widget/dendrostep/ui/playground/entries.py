"""One input with all that was said of it, and the data that the two make."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from io import StringIO
from typing import Any

from dendrostep.analysis import needs_scaling
from dendrostep.data import Data, Matrix, Points
from dendrostep.errors import Advice, InputError
from dendrostep.reading import DEFAULTS, Layout, as_data, points_of, read, table_options

PREFERENCES = {"metric", "scale", "missing", "items", "method"}
"""These say how to cluster. Every other option says what one input means."""
Roles = Mapping[Hashable, str]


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
    roles: Mapping[tuple[Hashable, ...], Roles] = field(default_factory=dict)
    """Those chosen by hand, under the header of the table that they were chosen for."""
    scaled_for: Hashable | None = None
    """The column for whose sake scaling was turned on unasked."""

    def with_option(self, name: str, value: Any, is_answer: bool = False) -> "Input":
        """Another sheet is another table, and so is a long one that is no longer made wide."""
        entry = self.without({name})
        if name == "sheet":
            entry = entry.without({"header", *self.answered})
        if name == "items" and self.options.get(name, "rows") not in ("rows", "columns"):
            entry = replace(entry.without({"roles"}), roles={})
        answered = entry.answered | {name} if is_answer else entry.answered
        return replace(entry, options={**entry.options, name: value}, answered=answered)

    def with_roles(self, layout: Layout, roles: Roles) -> "Input":
        """Only one column can label the rows."""
        header = tuple((layout.long or layout).table.columns)
        earlier = self.roles.get(header, {}).items()
        kept = {name: old for name, old in earlier if old != "label" or old not in roles.values()}
        entry = self if self.scaled_for is None else self.without({"scale"})
        return replace(entry, roles={**self.roles, header: {**kept, **roles}})

    def with_answer(self, way: Advice) -> "Input":
        """It overrules a role that was chosen by hand."""
        settled = way.options.get("roles", {})
        roles = {
            header: {name: role for name, role in chosen.items() if name not in settled}
            for header, chosen in self.roles.items()
        }
        answered = self.answered | set(way.options)
        return replace(self, options=way.added_to(self.options), answered=answered, roles=roles)

    def followed_by(self, way: str, name: str, content: Data | str | bytes) -> "Input":
        """Other content inherits preferences, and no answers.

        A corrected table keeps its roles: it is known by its name and all its columns' names.
        Scaling that was turned off for one table is weighed afresh for one of another name.
        """
        chosen = self.options.keys() & PREFERENCES - self.answered
        kept = [key for key in chosen if self.options[key] or name == self.name]
        roles = {
            header: roles
            for header, roles in self.roles.items()
            if name == self.name and all(isinstance(column, str) for column in header)
        }
        return Input(way, name, content, {key: self.options[key] for key in kept}, roles=roles)

    def without(self, names: frozenset[str] | set[str]) -> "Input":
        return replace(
            self,
            options={name: value for name, value in self.options.items() if name not in names},
            answered=self.answered - names,
            scaled_for=None if "scale" in names else self.scaled_for,
        )


class Reading:
    """Makes entries into data. It keeps the latest layout, so a new role reads no file again."""

    def __init__(self) -> None:
        self._latest: tuple[object, Layout | Data] | None = None

    def scaled_if_needed(self, entry: Input) -> tuple[Input, Data]:
        """The data, scaled unasked where one column would decide all only by its units."""
        try:
            data = self._data_of(entry)
        except InputError:
            if entry.scaled_for is None:
                raise
            return self.scaled_if_needed(entry.without({"scale"}))
        # The built-in shapes have one unit on both axes, and scaling would distort them.
        is_shape = isinstance(entry.content, Points) and len(entry.content.columns) == 2
        if "scale" in entry.options or is_shape or not needs_scaling(data):
            return entry, data
        column = data.summary.dominant
        scaled = replace(entry.with_answer(Advice("", {"scale": True})), scaled_for=column)
        return scaled, self._data_of(scaled)

    def _data_of(self, entry: Input) -> Data:
        """A matrix has no use for a table's options."""
        content, options = entry.content, table_options(entry.options)
        found = content if isinstance(content, Data) else self._understood(content, entry.options)
        if isinstance(found, Matrix):
            return found
        layout = found if isinstance(found, Layout) else found.layout
        if layout is not None and (chosen := entry.roles.get(tuple(layout.table.columns))):
            options["roles"] = {**options.get("roles", {}), **chosen}
        return points_of(found, options) if isinstance(found, Layout) else as_data(found, **options)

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
