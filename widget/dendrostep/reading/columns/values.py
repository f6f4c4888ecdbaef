"""A layout's columns as floats: numbers, yes and no, dates in days, and categories as codes."""

from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats
from dendrostep.data import Categories
from dendrostep.reading.cells import GAPS, Cells, numbers_in
from dendrostep.reading.columns.contents import TICKS, TRUTH
from dendrostep.reading.columns.scales import in_scale_order
from dendrostep.reading.layout import Kind, Layout

DAY = pd.Timedelta(days=1)


def values_of(layout: Layout, used: list[int]) -> Floats:
    """NaN stands for each cell that has no value."""
    table = layout.table
    part = table if used == list(range(table.shape[1])) else table.iloc[:, used]
    if all(dtype.kind in "iufb" for dtype in set(part.dtypes.tolist())):
        return part.to_numpy(float, na_value=np.nan)
    values = np.empty((len(table), len(used)), order="F")
    is_stored = np.array([dtype.kind in "iufb" for dtype in part.dtypes])
    values[:, is_stored] = values_of(layout, np.compress(is_stored, used).tolist())
    for place in np.flatnonzero(~is_stored):
        known, content = layout.converted.get(used[place]), layout.contents[used[place]]
        values[:, place] = (
            _as_floats(table.iloc[:, used[place]], content) if known is None else known
        )
    return values


def _as_floats(column: "pd.Series[Any]", content: Kind) -> Any:
    if content is Kind.YES_NO:
        answers = column.astype(str).str.strip().str.lower()
        return is_ticked if (is_ticked := answers.isin(TICKS)).any() else answers.map(TRUTH)
    if content is not Kind.DATE:
        return numbers_in(Cells.of(column.to_numpy(object)[:, None]), [""]).values[:, 0]
    texts = column.astype(str)
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    is_span = texts.str.fullmatch(r"-?\d+ days?.*|\d+:\d\d:[\d.]+")
    spans = pd.to_timedelta(texts.where(is_span), errors="coerce")
    return ((dates - pd.Timestamp(0, tz="UTC")) / DAY).fillna(spans / DAY)


def coded(layout: Layout, position: int, known: Categories | None = None) -> tuple[Any, Categories]:
    """A column of categories as codes. Levels that are not `known` come after those that are."""
    column = layout.table.iloc[:, position]
    if layout.contents[position] is Kind.YES_NO and (not known or known.levels == ("no", "yes")):
        # As in R's daisy, two rows that both say False are no more alike for it.
        is_logical = any(str(cell).strip().lower() in ("true", "false") for cell in column.unique())
        answers = Categories(("no", "yes"), "asymmetric" if is_logical else "nominal")
        return values_of(layout, [position])[:, 0], answers
    if not known and isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        known = Categories(tuple(column.dtype.categories), "ordinal")
    codes, found = pd.factorize(column)
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in found.tolist()]
    spellings: dict[Any, Any] = {}
    for cell in [*(known.levels if known else ()), *cells]:
        spellings.setdefault(_folded(cell), cell)
    cells = [spellings[_folded(cell)] for cell in cells]
    present = [cell for cell in cells if str(cell).lower() not in GAPS]
    if not known and len(present) < 30 and (steps := in_scale_order([*dict.fromkeys(present)])):
        known = Categories(steps, "ordinal")
    levels = tuple(dict.fromkeys([*(known.levels if known else ()), *present]))
    places = {level: float(code) for code, level in enumerate(levels)}
    recoded = np.array([*(places.get(cell, np.nan) for cell in cells), np.nan])
    return recoded[codes], Categories(levels, known.kind if known else "nominal")


def _folded(cell: Any) -> Any:
    """Red, red and RED are one category, but short codes such as AA, Aa and aa are three."""
    is_word = isinstance(cell, str) and len(set(cell.casefold())) > 2
    return " ".join(cell.casefold().split()) if is_word else cell
