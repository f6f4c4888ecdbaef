"""Texts as data: TF-IDF weights, compared by cosine similarity."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import read_only, strips
from dendrostep.data.alignments import looks_like_sequences
from dendrostep.data.labels import given_labels, in_order_of, index_labels
from dendrostep.data.model import Documents
from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.wording import counted, quoted

# Chinese and Japanese put no spaces between words, so each character counts as a term.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
STRIP_ROWS = 256


def documents(texts: Any, labels: Any = None, stop_words: Any = None) -> Documents:
    """Texts, alike by the cosine of their TF-IDF weights (scikit-learn's, at its defaults).

    Parameters
    ----------
    texts : list, Series, or dict from label to text
    labels : list, optional
        What the texts are called. By default the index or the keys, or A, B, C.
    stop_words : "english" or list of str, optional
        Words to ignore. It helps most with long texts.

    Examples
    --------
    >>> documents({"cats": "cats purr", "dogs": "dogs bark"}).labels
    ('cats', 'dogs')
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    series = _as_series(texts)
    if looks_like_sequences(series):
        raise InputError(
            "These look like sequences, which have no words. Use ds.sequences(...), which counts "
            "their differences."
        )
    n = len(series)
    labels = in_order_of(series.index, labels) if isinstance(texts, pd.Series) else labels
    names = index_labels(series.index) if labels is None else given_labels(labels, n)
    if isinstance(stop_words, Iterable) and not isinstance(stop_words, str):
        stop_words = [str(word).lower() for word in stop_words]
    elif stop_words not in (None, "english"):
        raise InputError(f"stop_words= must be 'english' or a list of words, not {stop_words!r}.")
    require_memory(9 * n * n, f"The similarity matrix of {n:,} texts", "Use a sample of them.")

    terms_of = TfidfVectorizer(token_pattern=_term(), stop_words=stop_words).build_analyzer()

    def checked_terms(row: int) -> list[str]:
        text = series.iloc[row]
        if not isinstance(text, str) or not (terms := terms_of(text)):
            raise InputError(
                f"Text {row} ({quoted(names[row])}) is {quoted(text)}, which has no words to "
                "compare: single letters and stop words do not count. Leave it out."
            )
        return terms

    vectorizer = TfidfVectorizer(analyzer=checked_terms)
    weights = vectorizer.fit_transform(range(n))
    weights.sort_indices()  # so that both cells of a pair add the same terms in the same order
    values, by_term = np.empty((n, n)), weights.T.tocsr()
    for rows in strips(n, 1, STRIP_ROWS):
        values[rows] = (weights[rows] @ by_term).toarray()
    np.fill_diagonal(np.minimum(values, 1.0, out=values), 1.0)
    index = series.index if isinstance(texts, pd.Series) else pd.RangeIndex(n)
    return Documents(
        names=names,
        index=index,
        frame=pd.DataFrame({"label": names, "text": series.to_numpy()}, index=index),
        values=read_only(values),
        is_similarity=True,
        title="cosine similarity",
        terms=pd.Index(vectorizer.get_feature_names_out()),
        weights=weights,
        notes=(
            f"Texts are compared by the TF-IDF weights of {counted(weights.shape[1], 'term')}.",
        ),
    )


def weights_of(data: Documents, texts: Any) -> tuple[Any, pd.Index]:
    """New texts as sparse unit rows over the terms of `data`, with their index.

    >>> weights_of(documents(["cats purr", "dogs bark"]), ["old dogs"])[0].toarray().tolist()
    [[0.0, 0.0, 1.0, 0.0]]
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    series = _as_series([texts] if isinstance(texts, str) else texts)
    vectorizer = TfidfVectorizer(token_pattern=_term(), vocabulary=data.terms)
    vectorizer.idf_ = np.log((len(data) + 1) / (data.weights.getnnz(axis=0) + 1)) + 1
    weights = vectorizer.transform(series.fillna("").astype(str))
    for label in series.index[weights.getnnz(axis=1) == 0][:1]:
        raise InputError(f"New text {quoted(label)} has no word that the clustered texts have.")
    return weights, series.index


@cache
def _term() -> str:
    """The pattern of a term. Python's \\w lacks the vowel signs of Hindi, Tamil and their kin."""
    marks = "".join(c for c in map(chr, range(0x300, 0xFE30)) if unicodedata.category(c)[0] == "M")
    return rf"[{UNSPACED}]|[^\W{UNSPACED}](?:[^\W{UNSPACED}]|[{marks}])+"


def _as_series(texts: Any) -> "pd.Series[Any]":
    if isinstance(texts, str | bytes | pd.DataFrame | set) or not isinstance(texts, Iterable):
        raise InputError(
            "Give a list with one string for each text, a dict from label to text, or one column "
            "of a table: ds.documents(df['text'], labels=df['title'])."
        )
    series = pd.Series(texts if isinstance(texts, pd.Series | Mapping) else list(texts), copy=True)
    if len(series) == 0:
        raise InputError("There are no texts to cluster.")
    return series
