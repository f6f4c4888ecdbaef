"""What a heat map shows: which columns, on what scale, in what order."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from dendrostep.analysis import column_title
from dendrostep.arrays import Floats, Ints, spread_places
from dendrostep.data import Points
from dendrostep.engine import NAMES
from dendrostep.reading import points
from dendrostep.tree import Tree, cluster

MOST_ROWS = 1000
MOST_COLUMNS = 1000
MOST_CATEGORIES = 12
DWARFED = 0.2
"""Colours are standardised if a typical column spreads over less than this part of the scale."""
ROW_MEANINGS = {
    "correlation": "z-score within the row",
    "spearman": "rank within the row",
    "cosine": "part of the row's length",
}
TIME_WORD = re.compile(
    r"(?<![a-z])(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|(nov|dec)(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
    r"|(year|quarter|month|week|day|hour|hr|min)s?|time|wk|[ap]m|[dhqt])(?![a-z])"
    r"|(?<!\d)(1[89]|20)\d\d(?!\d)|\d[-/:]\d|\d\.\d+\.\d"
)


class HeatCells(NamedTuple):
    values: Floats
    """With the rows in leaf order. Of very many rows, each stands for its neighbours too."""
    meaning: str
    """What a colour measures."""
    columns: list[str]
    column_tree: Tree | None
    note: str = ""


def cells_of(tree: Tree, scale: bool | None, cluster_columns: bool | None) -> HeatCells:
    """A table's values, or a matrix's proximities."""
    data, order = tree.data, tree.hierarchy.leaf_order
    if not isinstance(data, Points):
        rows = order[spread_places(len(data), MOST_ROWS)]
        values = data.in_own_units(data.block(rows, rows))
        np.fill_diagonal(values, np.nan if data.is_similarity else 0.0)
        return HeatCells(values, data.unit, [str(name) for name in data.names[order]], tree)
    table, meaning = _on_one_scale(data, scale)
    notes = ["grey cells are gaps"] * data.has_gaps
    if table.shape[1] > MOST_COLUMNS:
        notes.append(f"the {MOST_COLUMNS:,} columns of {table.shape[1]:,} that differ most")
        table = table.iloc[:, _most_telling(table.to_numpy()[order])]
    values, column_tree = _in_bands(table.to_numpy()[order]), None
    names = [column_title(name) for name in table.columns]
    if cluster_columns is None:
        cluster_columns = not _are_times(names)
    if cluster_columns and table.shape[1] > 1:
        # By the Euclidean distance between the columns as shown, and the tree's own method.
        filled = np.where(np.isnan(values), _means(values), values)
        column_tree = cluster(points(filled.T), tree.method if tree.method in NAMES else "average")
        across = column_tree.hierarchy.leaf_order
        names, values = [names[place] for place in across], values[:, across]
    return HeatCells(values, meaning, names, column_tree, "; ".join(notes))


def _are_times(names: list[str]) -> bool:
    """Whether each name has a date or a time, and any other words are the same in all."""
    parts = [TIME_WORD.subn("", name.lower()) for name in names]
    others = {re.sub(r"[\W\d_]", "", rest) for rest, _ in parts}
    return len(others) == 1 and all(count for _, count in parts)


def _on_one_scale(data: Points, scale: bool | None) -> tuple[pd.DataFrame, str]:
    names = pd.Index(data.columns, tupleize_cols=False)
    table = pd.DataFrame(data.unscaled(data.coordinates), columns=names)
    categories = [data.columns[place] for place in data.categories]
    if categories or (data.metric == "gower" and not scale):
        # As Gower's distance sees them.
        numbers = table.drop(columns=categories)
        numbers = (numbers - numbers.min()) / (numbers.max() - numbers.min()).replace(0, 1)
        kinds = [_one_column_a_category(data, place) for place in data.categories]
        return pd.concat([numbers, *kinds], axis=1), "part of the column's range"
    if scale is None and data.metric in ROW_MEANINGS:
        rows = pd.DataFrame(data.coordinates, columns=names)
        if data.metric == "spearman":
            rows = rows.rank(axis=1)
        elif data.metric == "cosine":
            rows = rows.div(np.sqrt((rows**2).sum(axis=1)), axis=0)
        else:
            rows = rows.sub(rows.mean(axis=1), axis=0).div(rows.std(axis=1, ddof=0), axis=0)
        return rows, ROW_MEANINGS[data.metric]
    spreads = table.std(ddof=0)
    if scale is None:
        is_dwarfed = spreads[spreads > 0].median() < DWARFED * np.nanstd(table.to_numpy())
        scale = data.scaling is not None or is_dwarfed
    if not scale:
        return table, "value"
    return (table - table.mean()) / spreads.replace(0, 1), "z-score within the column"


def _one_column_a_category(data: Points, place: int) -> pd.DataFrame:
    """Ones and zeros for each of the commonest categories. Of two, one says it all."""
    codes, levels = pd.Series(data.coordinates[:, place]), data.categories[place].levels
    shown = [1] if len(levels) == 2 else sorted(codes.value_counts().index[:MOST_CATEGORIES])
    ones = {f"{data.columns[place]}: {levels[int(code)]}": codes == code for code in shown}
    return pd.DataFrame(ones, dtype=float).where(codes.notna(), axis=0)


def _most_telling(values: Floats) -> Ints:
    """The columns whose variance is most a matter of where in the tree a row lies."""
    centred = np.nan_to_num(values - _means(values))
    shared = np.einsum("ij,ij->j", centred[1:], centred[:-1])
    return np.sort(np.argsort(-shared, kind="stable")[:MOST_COLUMNS])


def _in_bands(values: Floats) -> Floats:
    """Means of neighbouring rows, where there are more rows than a printer has dots for."""
    if len(values) <= MOST_ROWS:
        return values
    bands = np.arange(len(values)) * MOST_ROWS // len(values)
    return pd.DataFrame(values).groupby(bands).mean().to_numpy()


def _means(values: Floats) -> Floats:
    """Of each column, skipping gaps. One that is all gaps has 0."""
    return np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)
