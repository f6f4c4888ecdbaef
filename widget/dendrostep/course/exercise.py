"""What an exercise is, and how an answer gets its verdict. Nothing here displays anything."""

import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr
from typing import Any, Literal, NamedTuple

import numpy as np

Outcome = Literal["not attempted", "unfinished", "wrong", "right"]
Check = Callable[[Any], str]
"""Takes an answer. Returns what a right one has shown, and raises Wrong for any other.

It passes over the parts that are still `...`, so that a student can check as they go.
"""

TITLES: dict[Outcome, str] = {
    "right": "✓ Right.",
    "unfinished": "◐ Right so far.",
    "wrong": "✗ Not yet.",
    "not attempted": "○ Not attempted.",
}
GO_ON = "What you have filled in is right. Go on to the next `...`."
BLANK = "Replace each `...` with your answer, run that cell, and then run this check again."
LONGEST_QUOTE = 400


class Wrong(Exception):
    """The answer is wrong, and the message says why."""


class Unfinished(Exception):
    """The answer is right as far as it goes, and the message says what is missing."""


class NotAttempted(Exception):
    """The answer is still as the student was given it, and the message says what to do."""


class Right(str):
    """The reply to the right option of a `choice`."""


class Verdict(NamedTuple):
    outcome: Outcome
    message: str


class Exercise(NamedTuple):
    check: Check
    hints: tuple[str, ...]

    def judge(self, answer: Any) -> Verdict:
        """The verdict on any answer at all: this does not raise."""
        try:
            blanks = _blanks(answer)
            if blanks and all(blanks):
                return Verdict("not attempted", BLANK)
            # nbgrader gives no marks to a cell that writes to stderr, even a harmless warning.
            with warnings.catch_warnings(action="ignore"), redirect_stderr(sys.stdout):
                praise = self.check(answer)
            return Verdict("unfinished", GO_ON) if any(blanks) else Verdict("right", praise)
        except NotAttempted as reason:
            return Verdict("not attempted", str(reason))
        except Unfinished as reason:
            return Verdict("unfinished", str(reason))
        except Wrong as reason:
            return Verdict("wrong", str(reason))
        except Exception as error:
            return Verdict(
                "wrong",
                "This answer does not have the form that the question asks for. Reading it gave "
                f"{type(error).__name__}: {error}",
            )


def exercise(*hints: str) -> Callable[[Check], Exercise]:
    """Make a check into an exercise. Hints go from gentlest to plainest."""
    return lambda check: Exercise(check, hints)


def choice(*hints: str, **replies: str) -> Exercise:
    """An exercise with lettered options. Each letter is a keyword, with the reply to it."""

    def check(answer: Any) -> str:
        if isinstance(answer, list | tuple | set) and len(answer) == 1:
            (answer,) = answer
        reply = replies.get(answer.strip(" ().").lower()) if isinstance(answer, str) else None
        if isinstance(reply, Right):
            return str(reply)
        letters = ", ".join(f'`"{letter}"`' for letter in replies)
        raise Wrong(reply or f"Answer with one of {letters}, not {quote(answer)}.")

    return Exercise(check, hints)


def quote(value: Any) -> str:
    """A value as a student would type it, marked as code."""
    text = repr(_plain(value)).replace("`", "'")
    return f"`{text}`" if len(text) <= LONGEST_QUOTE else f"`{text[:LONGEST_QUOTE]}…`"


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = map(_plain, value)
        return tuple(items) if isinstance(value, tuple) else list(items)
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(f"{value:.5g}")
    return value


def _blanks(answer: Any) -> list[bool]:
    """For each part of an answer, whether it is still `...`."""
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    if isinstance(answer, list | tuple | set):
        return [is_blank for part in answer for is_blank in _blanks(part)]
    return [answer is ...]
