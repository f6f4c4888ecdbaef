"""Sequences from a dict, a list or FASTA."""

import re
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any

import pandas as pd

from dendrostep import data as core
from dendrostep.errors import InputError
from dendrostep.reading.cells.files import text_of
from dendrostep.wording import quoted


def sequences(
    sequences: Any, labels: Any = None, metric: Callable[[str, str], float] | None = None
) -> core.Matrix:
    """Aligned sequences, as far apart as the number of sites at which they differ.

    Case and spaces play no part, and U is T in nucleotides. A gap, "-", differs from any letter.
    An unknown letter differs from none: "?", or a code such as N in DNA and X in a protein.

    Parameters
    ----------
    sequences : dict from label to string, list, Series, or FASTA
        FASTA is a file's name, an open file, or the text itself.
    labels : list, optional
        What the sequences are called. By default the keys, the index, each whole line after ">",
        or A, B, C.
    metric : function, optional
        Your own distance between two sequences, which then need not be aligned. It gets two
        strings in capitals, with no spaces.

    Examples
    --------
    >>> sequences({"ant": "ACGT", "bee": "acga", "fly": "TC-A"}).values[0].tolist()
    [0.0, 1.0, 3.0]
    """
    if not (metric is None or callable(metric)):
        raise InputError(
            f"metric= must be a function of two sequences, not {metric!r}. Leave it out to count "
            "their differences."
        )
    series, is_series = _as_series(sequences), isinstance(sequences, pd.Series)
    if len(series) == 0:
        raise InputError("There are no sequences to cluster.")
    names = core.index_labels(series.index)
    if labels is not None:
        labels = core.in_order_of(series.index, labels) if is_series else labels
        names = core.given_labels(labels, len(series))
    texts = []
    for name, text in zip(names, series, strict=True):
        if not isinstance(text, str) or not text.strip():
            raise InputError(
                f"Sequence {quoted(name)} must be a string of letters, not {text!r:.60}."
            )
        texts.append("".join(text.split()).upper())
    index = series.index if is_series else pd.RangeIndex(len(series))
    return core.make_sequences(texts, names, index, metric)


def _as_series(given: Any) -> "pd.Series[Any]":
    if isinstance(given, str) and re.search(r"^\s*>|\n", given):
        return _from_fasta(given)
    if isinstance(given, str | bytes | PathLike) or hasattr(given, "read"):
        return _from_fasta(text_of(given))
    if isinstance(given, pd.DataFrame | set) or not isinstance(given, Iterable):
        raise InputError(
            "Give a dict from label to sequence, a list of sequences, a FASTA file, or one column "
            "of a table: ds.sequences(df['sequence'], labels=df['name'])."
        )
    if isinstance(given, pd.Series):
        return given
    if isinstance(given, Mapping):
        return pd.Series(map(_letters, given.values()), list(given), dtype=object)
    records = list(given)
    names = [record.id for record in records if hasattr(record, "seq")]
    return pd.Series(map(_letters, records), names or None, dtype=object)


def _letters(record: Any) -> Any:
    """Biopython's records have them in `seq`, which is no string but can be made one."""
    letters = getattr(record, "seq", record)
    return str(letters) if hasattr(letters, "complement") else letters


def _from_fasta(text: str) -> "pd.Series[Any]":
    """A line that starts with ">" names the lines below it, and one with ";" is a comment."""
    names, parts = [], list[list[str]]()
    for number, line in enumerate(map(str.strip, text.lstrip("\ufeff").splitlines()), 1):
        if line.startswith(">"):
            names.append(line[1:].strip())
            parts.append([])
        elif line and not line.startswith(";"):
            if not parts:
                raise InputError(
                    f"This is not FASTA: line {number} is {quoted(line)}. Each sequence must "
                    "follow a line with '>' and its name."
                )
            parts[-1].append(line)
    return pd.Series(map("".join, parts), names, dtype=object)
