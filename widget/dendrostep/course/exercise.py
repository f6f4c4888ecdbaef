"""What an exercise is, and how an answer gets its verdict. Nothing here displays anything."""

import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Outcome = Literal["not attempted", "wrong", "right"]
Check = Callable[[Any], str]
"""Takes an answer. Returns what a right one has shown, and raises Wrong for any other."""

BLANK = "Replace each `...` with your answer, run that cell, and then run this check again."


class Wrong(Exception):
    """The answer is wrong, and the message says why."""


class NotAttempted(Exception):
    """A function is still the stub that the student was given, and the message says which."""


class Verdict(NamedTuple):
    outcome: Outcome
    message: str


@dataclass(frozen=True)
class Exercise:
    check: Check
    hints: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.check.__name__

    def judge(self, answer: Any) -> Verdict:
        """The verdict on any answer at all: this does not raise."""
        try:
            if _has_blank(answer):
                return Verdict("not attempted", BLANK)
            # nbgrader gives no marks to a cell that writes to stderr, even a harmless warning.
            with warnings.catch_warnings(action="ignore"), redirect_stderr(sys.stdout):
                return Verdict("right", self.check(answer))
        except NotAttempted as reason:
            return Verdict("not attempted", str(reason))
        except Wrong as reason:
            return Verdict("wrong", str(reason))
        except Exception as error:
            return Verdict(
                "wrong",
                "This answer does not have the form that the question asks for. Reading it gave "
                f"{type(error).__name__}: {error}",
            )


def exercise(*hints: str) -> Callable[[Check], Exercise]:
    """Make a check into an exercise of the same name. Hints go from gentlest to plainest."""
    return lambda check: Exercise(check, hints)


def _has_blank(answer: Any) -> bool:
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    if isinstance(answer, list | tuple | set):
        return any(map(_has_blank, answer))
    return answer is ...
