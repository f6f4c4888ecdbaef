"""Notice the cells that end in an error, since Run All stops there without a word."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from IPython.core.getipython import get_ipython

from dendrostep.course.notebooks import Place


class Stop(NamedTuple):
    cell: int | None
    """The number that Jupyter shows beside the cell."""
    first_line: str
    error: str


class Stops:
    """The answer cells whose latest run failed, and any other cell that has just failed."""

    def __init__(self, places: Mapping[str, Place], on_failure: Callable[[str], None]) -> None:
        """`on_failure` is given the name of each exercise whose answer's cell fails."""
        self.in_answers: dict[str, Stop] = {}
        self.elsewhere: Stop | None = None
        self._places, self._on_failure = places, on_failure
        if (shell := get_ipython()) is not None:
            shell.events.register("pre_run_cell", self._before_cell)
            shell.events.register("post_run_cell", self._after_cell)

    def _before_cell(self, info: Any) -> None:
        """The cell may go on to check its own answer, so its last failure is forgotten first."""
        if name := self._answered_by(info.raw_cell):
            self.in_answers.pop(name, None)

    def _after_cell(self, result: Any) -> None:
        if result is None:  # the cell was interrupted
            return
        source, error = result.info.raw_cell, result.error_before_exec or result.error_in_exec
        name = self._answered_by(source)
        if error is not None:
            reason = error.msg if isinstance(error, SyntaxError) else str(error).partition("\n")[0]
            what = ": ".join(filter(None, [type(error).__name__, reason]))
            stop = Stop(result.execution_count, source.strip().partition("\n")[0], what)
            if name is None:
                self.elsewhere = stop
            else:
                self.in_answers[name] = stop
                self._on_failure(name)
        elif name is None and ".progress(" not in source:
            self.elsewhere = None

    def _answered_by(self, source: str) -> str | None:
        """By the text, because a half-typed cell cannot be parsed."""
        for name, place in self._places.items():
            if re.search(rf"(?m)^(def {place.variable}\b|{place.variable} *=(?!=))", source):
                return name
        return None
