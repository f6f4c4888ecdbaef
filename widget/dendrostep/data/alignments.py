"""Sequences as data: the number of sites at which each two differ."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools, Floats, read_only, strips
from dendrostep.data.custom import Distance, matrix_by
from dendrostep.data.model import Matrix
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.wording import counted, quoted

GAP = "-"
BASES, AMINO_ACIDS = "ACGTUN", "ABCDEFGHIKLMNPQRSTUVWXYZ*"
AMBIGUOUS = "BDHKMRSVWXY"
"""IUPAC's codes for a base that is in doubt. Most of them also name an amino acid."""
UNKNOWN = {"nucleotides": f"?N{AMBIGUOUS}", "amino acids": "?X", "text": "?"}
SHORTEST_PROTEIN = 20
"""Anything shorter could as well be a word."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Alignment(Matrix):
    """Sequences of one length, by the count of their differences."""

    letters: Any
    """A character for each sequence and site."""
    is_known: Bools

    def differences(self, a: int, b: int) -> tuple[Any, int]:
        """The sites, from 0, at which two sequences differ, and how many cannot be compared."""
        both = self.is_known[a] & self.is_known[b]
        return np.flatnonzero(both & (self.letters[a] != self.letters[b])), int((~both).sum())


def make_sequences(
    texts: list[str], names: pd.Index, index: pd.Index, metric: Distance | None
) -> Matrix:
    """`texts` are in capitals, with no spaces."""
    frame = pd.DataFrame({"label": names, "sequence": texts}, index=index)
    common: dict[str, Any] = {"names": names, "index": index, "frame": frame}
    if metric is not None:
        return Matrix(values=matrix_by(metric, texts, names), **common)
    _check_aligned(texts, names)
    kind = _alphabet("".join(texts))
    if kind == "nucleotides" and any("T" in text for text in texts):
        texts = [text.replace("U", "T") for text in texts]
    letters = np.array(texts).view("U1").reshape(len(texts), -1)
    is_known = ~np.isin(letters, list(UNKNOWN[kind]))
    notes = [f"Each sequence has {counted(letters.shape[1], 'site')}, read as {kind}."]
    if (letters == GAP).any():
        notes.append("A gap against a letter counts as a difference.")
    if unknown := ", ".join(np.unique(letters[~is_known])):
        notes.append(
            f"A site does not count for a pair if either has an unknown letter: {unknown}."
        )
    return Alignment(
        values=_count_differences(letters, is_known, names),
        letters=letters,
        is_known=is_known,
        title="differences",
        notes=tuple(notes),
        **common,
    )


def looks_like_sequences(texts: Iterable[Any]) -> bool:
    """Whether these are strings that could hardly be anything but DNA or protein.

    >>> looks_like_sequences(["ACGT", "ac-t"]), looks_like_sequences(["Anna", "Dana"])
    (True, False)
    """
    texts = list(texts)
    if len(texts) < 2 or not all(isinstance(text, str) for text in texts):
        return False
    shortest, letters = min(map(len, texts)), "".join(texts[:100]).upper()
    if shortest < SHORTEST_PROTEIN:
        return shortest >= 3 and set() < set(letters) - {"N", GAP} <= set("ACGTU")
    return _alphabet(letters) != "text"


def _alphabet(letters: str) -> str:
    """Ambiguity codes are rare in DNA. Where they are common, they are letters like any other."""
    used = set(letters) - {GAP, "?"}
    if used <= {*BASES, *AMBIGUOUS} and sum(map(letters.count, AMBIGUOUS)) <= len(letters) / 10:
        return "nucleotides"
    return "amino acids" if used <= set(AMINO_ACIDS) else "text"


def _check_aligned(texts: list[str], names: pd.Index) -> None:
    lengths = pd.Series(map(len, texts))
    usual = int(lengths.map(lengths.value_counts()).argmax())
    for row, text in enumerate(texts):
        if len(text) != lengths[usual]:
            raise InputError(
                f"The sequences are not aligned: {quoted(names[row])} has a length of "
                f"{len(text):,}, and {quoted(names[usual])} of {lengths[usual]:,}. Align them "
                "first, with '-' for a gap.",
                hint="Or pass a function, such as the edit distance of two strings, as metric=.",
            )
        if "." in text:
            raise InputError(
                f"Sequence {quoted(names[row])} has a '.', which can mean a gap or the same letter "
                "as in the first sequence. Write '-' for a gap, or else the letter itself."
            )


def _count_differences(letters: Any, is_known: Bools, names: pd.Index) -> Floats:
    """The sites that both have, less those where they agree. Each count is a matrix product."""
    n, length = letters.shape
    require_memory(17 * n * n, f"The distance matrix of {n:,} sequences", "Use a sample of them.")
    codes, counts = letters.view(np.uint32), np.zeros((n, n))

    def add(marks: Bools, sign: int) -> None:
        for sites in strips(length, n, 5_000_000):  # few enough for single precision to count
            ones = marks[:, sites].astype(np.float32)
            np.add(counts, sign * (ones @ ones.T), out=counts)

    add(is_known, 1)
    for a, b in np.argwhere(np.triu(counts == 0, 1))[:1]:
        emptier = names[min(a, b, key=lambda row: is_known[row].sum())]
        raise InputError(
            f"{quoted(names[a])} and {quoted(names[b])} cannot be compared: at every site, one of "
            f"them has an unknown letter. Leave out {quoted(emptier)}."
        )
    for code in pd.unique(codes[is_known]):
        add(codes == code, -1)
    return read_only(counts)
