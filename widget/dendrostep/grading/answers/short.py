"""Answers that are no list of steps: the clusters at a cut, one height, or which tree is which.

Each reader returns what it read, and its doubt.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import pandas as pd

from dendrostep.errors import InputError
from dendrostep.grading.answers.doubts import doubt_about, two_ways
from dendrostep.grading.answers.entries import last_figure, read_number
from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.answers.sentences import HEIGHT
from dendrostep.grading.rules.replay import Group
from dendrostep.wording import quoted

LONGEST_ANSWER = 2_000
METHOD_WORD = re.compile(
    r"(?<![a-z])(single|complete|average|upgma|ward|divisive|diana)\b"
    r"(?:['’]s)?(?:[ -](?:link\w*|method|clustering))?:?",
    re.IGNORECASE,
)
BRACKETED = r"[{(\[]([^{}()\[\]]*)[})\]]"
IN_BRACKETS = r"[{(](?:[A-Z]+|[A-Z](?:, ?[A-Z])+)[})][,;\s]*"
PLAIN_CUT = re.compile(rf"[A-Z]+(?:([,;|\s]+)[A-Z]+(?:\1[A-Z]+)*)?|(?:{IN_BRACKETS})+")
"""Clusters with the same separator between each two, or each in its own brackets."""
QUESTION_NUMBER = r"\bq(?:uestion)? ?\d+"
NO_HEIGHTS = re.compile(
    rf"{QUESTION_NUMBER}|\b(?:step|merge|split|group) \d+(?![.,]?\d)|\b\d ?(?:d\.?p\b|decimal)"
    r"|(?<![\d.,])\d{4,}",
    re.IGNORECASE,
)
"""Numbers that stand beside an answer: "step 4", "2 d.p." or a student's ID."""


def table_as_text(answer: Any) -> Any:
    """A data frame as it would be typed. Any other answer stays as it is."""
    if not isinstance(answer, pd.DataFrame):
        return answer
    return answer.to_csv(sep="\t", index=False, header=answer.columns.dtype.kind != "i")


def read_clusters(answer: Any, notation: ClusterNotation) -> tuple[frozenset[Group], str]:
    """From "AB, C", "{A, B} {C}", a list of clusters, or a number for each item as `cut` gives."""
    doubt = "The keys were passed over." if isinstance(answer, Mapping | pd.Series) else ""
    match answer:
        case str(text) | [str(text)]:
            answer = _clusters_in(text[:LONGEST_ANSWER], notation)
            is_plain = PLAIN_CUT.fullmatch(text[:LONGEST_ANSWER].strip(". \n"))
            is_grouped = 1 < len(answer) <= notation.steps  # or one separator may have two uses
            doubt = doubt_about(text, *answer) if is_plain and is_grouped else two_ways(text)
    if not isinstance(answer, Iterable) or getattr(answer, "ndim", 1) != 1:
        raise InputError("the answer must be a list of clusters, such as ['XY', 'Z'].")
    parts = list(answer.values() if isinstance(answer, Mapping) else answer)
    if len(parts) == notation.steps + 1 and all(isinstance(part, Integral) for part in parts):
        numbered = (frozenset(row for row, b in enumerate(parts) if a == b) for a in parts)
        return frozenset(numbered), doubt
    clusters = frozenset(map(notation.read, parts))
    times = Counter(row for cluster in clusters for row in cluster)
    if twice := [row for row in times if times[row] > 1]:
        raise InputError(f"{notation.write(frozenset(twice[:1]))} is in more than one cluster.")
    return clusters, doubt


def _clusters_in(text: str, notation: ClusterNotation) -> list[str]:
    if lines := [line for line in text.splitlines() if notation.is_mentioned(line)]:
        # The items are capital letters, so numbers and other words are the student's prose.
        text = "\n".join(line.rpartition(":")[2] for line in lines)
        text = re.sub(r"\b\w*[a-z\d]\w*|[.=]", " ", text).strip("|; \n")
    text = re.sub(r" *[+&] *", "+", text)
    # Brackets or a stronger separator hold a cluster together, and commas then part its items.
    outside = re.sub(BRACKETED, ";", text)
    inside = [part for part in re.findall(BRACKETED, text) if part.strip()]
    separator = r"[;|/\n]" if not inside and re.search(r"[;|/\n]", text) else r"[;|/,\s]+"
    parts = [*inside, *re.split(separator, re.sub(r"\band\b", " ", outside))]
    return [part.strip(".() ") for part in parts if re.search(r"\w", part)]


def read_height(answer: Any) -> tuple[float, str]:
    """The one number in an answer, after any working.

    >>> read_height("They join in step 4, at 37/3 = 12.33 (2 d.p.)")[0]
    12.33
    """
    if not isinstance(answer, str):
        return read_number(answer), ""
    result = last_figure(NO_HEIGHTS.sub(" ", answer[:LONGEST_ANSWER]))
    numbers = {read_number(found[0]): found[0] for found in HEIGHT.finditer(result)}
    if len(numbers) != 1:
        raise InputError(f"{quoted(answer)} is not one number, such as 5.5 or 28/3.")
    return next(iter(numbers)), doubt_about(answer, *numbers.values())


def read_matches(answer: Any) -> tuple[dict[int, str], str]:
    """Three linkages in the dendrograms' order, or any of them, each beside its number."""
    whole = str(answer.to_dict() if isinstance(answer, pd.Series) else answer).lower()
    text = re.sub(QUESTION_NUMBER, "", whole[:LONGEST_ANSWER])
    names = [name.replace("upgma", "average") for name in METHOD_WORD.findall(text)]
    numbers = [int(place) for place in re.findall(r"(?<!\d)[123](?!\d)", text)]
    places, rest = numbers or [1, 2, 3], METHOD_WORD.sub(" ", whole)
    if not len(names) == len(places) == len(set(places)):
        raise InputError("name one linkage for each of 1, 2 and 3.")
    is_plain = numbers or not re.search(r"\w", rest)  # or any word may be telling the order
    doubt = doubt_about(rest, *places) if is_plain else two_ways(answer)
    return dict(zip(places, names, strict=True)), doubt
