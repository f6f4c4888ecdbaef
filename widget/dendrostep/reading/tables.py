"""A table as points: which columns count, what labels the rows, and which cells are at fault."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Points, as_labels, given_labels, in_order_of, index_labels, metrics
from dendrostep.errors import InputError
from dendrostep.reading.columns import Kind, cells_of, kinds_of, label_column, values_of
from dendrostep.reading.frames import as_frame
from dendrostep.reading.notation import Notation
from dendrostep.reading.numerals import is_blank, is_number
from dendrostep.reading.totals import ends_in_total
from dendrostep.wording import did_you_mean, listing, quoted


def points(
    table: Any,
    labels: Any = None,
    columns: Any = None,
    metric: str = "euclidean",
    scale: bool = False,
    missing: str = "error",
    *,
    exclude: Any = None,
) -> Points:
    """The rows of an array, list or DataFrame as points. Show the result to see what was used.

    labels: a column's name, or a label for each row. By default the index, or a name or ID column.
    columns: the columns to measure. By default every column of numbers that is no ID or date.
    metric: "euclidean", "manhattan", "cosine", "correlation", or another of SciPy's.
    scale: give every column the same say, by turning it into z-scores.
    missing: "drop" leaves out the rows with a blank or bad cell, where "error" names the first.

    >>> shoppers = points({"id": [100, 200, 300], "spend": [1, 9, 1.5]})
    >>> shoppers.labels, shoppers.columns
    ((100, 200, 300), ('spend',))
    """
    if isinstance(table, pd.DataFrame | pd.Series):
        labels = in_order_of(table.index, labels)
    found = Table(as_frame(table))
    for position in [] if exclude is None else found._chosen(exclude):
        found.kinds[position] = Kind.CATEGORY
    return found.points(labels, columns, metric, scale, missing)


@dataclass
class Table:
    """A DataFrame that is ours to keep, on its way to becoming points."""

    frame: pd.DataFrame
    notation: Notation = field(default_factory=Notation)
    lines: Ints | None = None
    """The line of the file that each row came from."""

    def __post_init__(self) -> None:
        if len(self.frame) == 0:
            raise InputError("There are no rows to cluster.")
        self.headers: list[Hashable] = list(self.frame.columns)
        self.kinds = kinds_of(self.frame)
        self._is_stored = [dtype.kind in "iufb" for dtype in self.frame.dtypes]
        self.converted: dict[int, Floats] = {}
        """The columns that have been turned from text into numbers."""
        self.notation = self.notation.informed_by(
            cells_of(self.frame, p) for p in self.of_kind(Kind.NUMBER) if not self._is_stored[p]
        )

    def of_kind(self, wanted: Kind) -> list[int]:
        return [position for position, kind in enumerate(self.kinds) if kind is wanted]

    def values(self, used: list[int]) -> Floats:
        """Some columns as numbers, with NaN for each cell that is none."""
        if all(self._is_stored[position] for position in used):
            part = self.frame if used == list(range(len(self.kinds))) else self.frame.iloc[:, used]
            return np.ascontiguousarray(part.to_numpy(float, na_value=np.nan))
        values = np.empty((len(self.frame), len(used)))
        for place, p in enumerate(used):
            if not self._is_stored[p] and p not in self.converted:
                self.converted[p] = values_of(self.frame, p, self.kinds[p], self.notation)
            values[:, place] = self.values([p])[:, 0] if self._is_stored[p] else self.converted[p]
        return values

    def points(
        self,
        labels: Any = None,
        columns: Any = None,
        metric: str = "euclidean",
        scale: bool = False,
        missing: str = "error",
    ) -> Points:
        metric = metrics.metric_name(metric)
        if missing not in ("error", "drop"):
            raise InputError(f"missing= must be 'error' or 'drop', not {missing!r}.")
        if np.ndim(scale) or scale not in (True, False):
            raise InputError(f"scale= must be True or False, not {scale!r}.")
        index = self.frame.index
        if isinstance(labels, str) and labels in index.names and labels not in self.headers:
            labels = index.get_level_values(labels)
        namer = self._label_position(labels)
        used = self._measured(namer, metric) if columns is None else self._chosen(columns)
        values = self.values(used)
        reasons = [str(kind) for kind in self.kinds]
        if columns is None and not np.isfinite(values[0]).all():
            empty = np.isnan(values).all(axis=0) & np.take(self._is_stored, used)
            if not empty.all():
                values, used = _without(empty, values, used, reasons, Kind.EMPTY)

        if labels is None and self.frame.index.name is None and self.frame.index.dtype.kind in "iu":
            namer = label_column(self.frame, self.kinds, used)
        if namer is not None:
            names, reasons[namer] = as_labels(self.frame.iloc[:, namer]), "labels the rows"
        elif labels is None:
            names = index_labels(self.frame.index)
        else:
            names = given_labels(labels, len(self.frame))

        total = None if self.lines is not None else ends_in_total(self._last_texts(names), values)
        has_total = total is not None
        items = values[:-1] if has_total else values
        kept = self._complete_rows(items, used, names, missing)
        dropped = () if kept is None else tuple(names[: len(items)].delete(kept).tolist())
        kept = np.arange(len(items)) if has_total and kept is None else kept
        values = values if kept is None else values[kept]
        scaling = None
        if scale:
            if not (flat := metrics.is_flat(values, 0)).all():
                values, used = _without(flat, values, used, reasons, "constant")
            values, scaling = metrics.standardise(values)

        def row_name(row: int) -> str:
            name = self._row_name(row if kept is None else int(kept[row]), names)
            return f"{name}, once scaled," if scale else name

        metrics.check_sizes(values, row_name)
        values = np.ascontiguousarray(values)
        values.flags.writeable = False
        unused = sorted(set(range(len(self.headers))) - set(used))
        return Points(
            names=names if kept is None else names[kept],
            index=self.frame.index if kept is None else self.frame.index[kept],
            frame=self.frame,
            kept=kept,
            dropped=dropped,
            notes=(f"Left out the totals row, {quoted(total)}.",) if has_total else (),
            coordinates=values,
            columns=tuple(self.headers[position] for position in used),
            label_column=None if namer is None else self.headers[namer],
            set_aside={self.headers[position]: reasons[position] for position in unused},
            metric=metric,
            metric_options=metrics.metric_options(values, metric, row_name),
            scaling=scaling,
        )

    def _last_texts(self, names: pd.Index) -> list[Any]:
        """The last row's label, and its cells that could say "Total"."""
        texts = [position for position, stored in enumerate(self._is_stored) if not stored]
        index = self.frame.index[-1]
        own = list(index) if isinstance(index, tuple) else [index]
        return [names[-1], *own, *(self.frame.iloc[-1, position] for position in texts[:3])]

    def _label_position(self, labels: Any) -> int | None:
        """The column that `labels=` names, if it names one."""
        if not isinstance(labels, str | int):
            return None
        is_letters = isinstance(labels, str) and labels.isupper() and len(labels) == len(self.frame)
        return None if is_letters and labels not in self.headers else self._position(labels)

    def _position(self, name: Any) -> int:
        if isinstance(name, bool) or not isinstance(name, Hashable):
            raise InputError(f"Name each column by its header: {listing(self.headers)}.")
        found = [p for p, header in enumerate(self.headers) if header == name]
        spelling = str(name).strip().casefold()
        found = found or [
            p for p, header in enumerate(self.headers) if str(header).strip().casefold() == spelling
        ]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are called {quoted(name)}. Rename all but one.")
        if not found:
            raise InputError(
                f"There is no column {quoted(name)}.{did_you_mean(name, self.headers)} "
                f"The columns are {listing(self.headers, 30)}."
            )
        return found[0]

    def _chosen(self, columns: Any) -> list[int]:
        is_one = isinstance(columns, str) or not isinstance(columns, Iterable)
        places = {header: position for position, header in enumerate(self.headers)}
        is_quick = len(places) == len(self.headers)
        used = [
            places[name]
            if is_quick and type(name) is str and name in places
            else self._position(name)
            for name in ([columns] if is_one else columns)
        ]
        if not used or len(set(used)) < len(used):
            raise InputError("columns= must name at least one column, and none of them twice.")
        return used

    def _measured(self, namer: int | None, metric: str) -> list[int]:
        used = [position for position in self.of_kind(Kind.NUMBER) if position != namer]
        if not used or metric in (*metrics.YES_NO_METRICS, "hamming"):
            used = sorted(used + [p for p in self.of_kind(Kind.YES_NO) if p != namer])
        if not used:
            found = [f"{quoted(h)} ({k})" for h, k in zip(self.headers, self.kinds, strict=True)]
            raise InputError(
                f"There is no column of measurements to cluster, only: {', '.join(found[:12])}. "
                "Name one with columns=[...], or to cluster texts use ds.documents(texts)."
                if found
                else "There are no columns to cluster."
            )
        return used

    def _row_name(self, row: int, names: pd.Index) -> str:
        place = f"row {quoted(self.frame.index[row])}"
        label = quoted(names[row])
        if self.lines is not None:
            place = f"line {self.lines[row]}"
        return place if place == f"row {label}" else f"{place} ({label})"

    def _complete_rows(
        self, values: Floats, used: list[int], names: pd.Index, missing: str
    ) -> Ints | None:
        """The rows without a faulty cell, or None if that is all of them."""
        sound = np.isfinite(values)
        if sound.all():
            return None
        kept = np.flatnonzero(sound.all(axis=1))
        if missing == "drop" and len(kept):
            return kept
        row, place = divmod(int(sound.argmin()), len(used))
        header, cell = quoted(self.headers[used[place]]), self.frame.iloc[row, used[place]]
        if is_blank(cell):
            fault = (
                f"is blank ({quoted(cell)})"
                if isinstance(cell, str) and cell.strip()
                else "is blank"
            )
        elif isinstance(cell, str) and is_number(cell) and np.isnan(values[row, place]):
            fault = f"holds {quoted(cell)}, with another unit or decimal mark than the rest"
        else:
            fault = f"holds {quoted(cell)}, which is not a finite number"
        advice = "Correct it, or choose other columns with columns=[...]. No row is complete."
        if len(kept):
            advice = (
                f"Correct it, leave out the incomplete rows ({len(values) - len(kept):,} of "
                f"{len(values):,}) with missing='drop', or choose other columns with columns=[...]."
            )
        raise InputError(f"In {self._row_name(row, names)}, column {header} {fault}. {advice}")


def _without(
    unwanted: Any, values: Floats, used: list[int], reasons: list[str], why: str
) -> tuple[Floats, list[int]]:
    for position in np.compress(unwanted, used):
        reasons[position] = str(why)
    return values[:, ~unwanted], np.compress(~unwanted, used).tolist()
