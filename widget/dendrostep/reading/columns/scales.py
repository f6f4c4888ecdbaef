"""The order of a questionnaire's answers, such as "Disagree" to "Strongly agree"."""

import re
from collections.abc import Sequence
from typing import Any

SIDES = "agree|satisfied|likely|important|comfortable|confident|useful|helpful|happy"
STRENGTHS = {"slightly": 1, "somewhat": 1, "fairly": 1, "mostly": 1, "tend to": 1, "": 2}
STRENGTHS |= {"very": 3, "strongly": 3, "extremely": 4, "completely": 4, "totally": 4}
SIDED = re.compile(rf"(?:({'|'.join(filter(None, STRENGTHS))}) )?(dis|un)?(?:{SIDES})")
MIDDLE = re.compile(r"neutral|undecided|neither \w+ n?or \w+")
LADDERS = [
    "never, rarely, seldom, occasionally, sometimes, often, usually, very often, always",
    "very poor, poor, fair, average, good, very good, excellent",
    "very low, low, medium, moderate, high, very high",
]


def in_scale_order(answers: Sequence[Any]) -> tuple[Any, ...] | None:
    """Three or more answers from the lowest up, if all are steps of one familiar English scale.

    >>> in_scale_order(["Agree", "Strongly disagree", "Neutral"])
    ('Strongly disagree', 'Neutral', 'Agree')
    """
    words = [" ".join(str(answer).lower().split()) for answer in answers]
    scales = [{step: rank for rank, step in enumerate(steps.split(", "))} for steps in LADDERS]
    scales.append({word: rank for word in words if (rank := _sided_rank(word)) is not None})
    for scale in scales:
        pairs = zip(words, answers, strict=True)
        ranked = {scale[word]: answer for word, answer in pairs if word in scale}
        if len(ranked) == len(answers) > 2:
            return tuple(ranked[rank] for rank in sorted(ranked))
    return None


def _sided_rank(word: str) -> int | None:
    if found := SIDED.fullmatch(word):
        return STRENGTHS[found[1] or ""] * (-1 if found[2] else 1)
    return 0 if MIDDLE.fullmatch(word) else None
