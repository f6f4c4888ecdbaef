"""What the items are called."""

from collections.abc import Iterable, Mapping
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.errors import InputError
from dendrostep.wording import counted

LETTERS = pd.Index(list(ascii_uppercase))


def default_labels(n: int) -> pd.Index:
    return LETTERS[:n] if n <= len(LETTERS) else pd.RangeIndex(n)


def is_row_numbers(index: pd.Index) -> bool:
    """Whether an index is just pandas' 0, 1, 2..., which nobody chose."""
    return (
        index.name is None and index.dtype.kind in "iu" and index.equals(pd.RangeIndex(len(index)))
    )


def as_labels(values: Any) -> pd.Index:
    """A flat copy: the levels of a MultiIndex are joined, and a missing label is empty."""
    if isinstance(values, pd.MultiIndex):
        return pd.Index([" ".join(map(str, levels)) for levels in values])
    labels = pd.Index(values, copy=True, tupleize_cols=False).rename(None)
    if labels.hasnans:
        labels = pd.Index(pd.Series(labels).convert_dtypes(), dtype=object).fillna("")
    return labels


def index_labels(index: pd.Index) -> pd.Index:
    return default_labels(len(index)) if is_row_numbers(index) else as_labels(index)


def listed_labels(labels: Any) -> pd.Index:
    """What the user gave as `labels=`. "ABC" is three labels, and so is "Ann, Bo, Cy"."""
    if isinstance(labels, str):
        parts = labels.split("," if "," in labels else None)
        labels = [part.strip() for part in parts] if len(parts) > 1 else list(labels)
    is_list = isinstance(labels, Iterable) and not isinstance(labels, Mapping | set | frozenset)
    if is_list and not isinstance(labels, pd.Series | pd.Index | np.ndarray | pd.DataFrame):
        labels = list(labels)
        is_list = all(map(pd.api.types.is_hashable, labels))
    if not is_list or getattr(labels, "ndim", 1) != 1:
        raise InputError("labels= must be a flat list with a name for each item, in their order.")
    return as_labels(labels)


def in_order_of(index: pd.Index, labels: Any) -> Any:
    """A Series of labels follows its index, as in pandas, if that has the same rows."""
    is_matched = isinstance(labels, pd.Series) and len(labels) == len(index)
    if is_matched and labels.index.is_unique and set(labels.index) == set(index):
        return labels.reindex(index)
    return labels


def given_labels(labels: Any, n: int) -> pd.Index:
    names = listed_labels(labels)
    if len(names) != n:
        raise InputError(
            f"There are {counted(n, 'item')} but {counted(len(names), 'label')}. "
            "Give one label for each item."
        )
    return names
