"""A progress bar that appears only when a job turns out to be long.

It is tqdm's plain text bar, which works in a terminal and a notebook alike and leaves no widget.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any, TypeVar

QUIET_SECONDS = 2.0
REDRAW_SECONDS = 0.5
# Steps differ too much in cost for a rate or a time left to mean anything.
LAYOUT = "{desc}: {percentage:3.0f}%|{bar}| {n:,} of {total:,} steps{postfix}"

Part = TypeVar("Part")


class _Job:
    def __init__(self, title: str, total: int) -> None:
        self.title, self.total, self.done = title, total, 0
        self.started = monotonic()
        self.due = self.started + QUIET_SECONDS
        self.bar: Any = None

    def draw(self, note: str = "") -> None:
        now = monotonic()
        self.due = now + REDRAW_SECONDS
        if self.bar is None:
            from tqdm.std import tqdm

            # A notebook paints anything on stderr as an error, and nbgrader fails the cell for it.
            stream = (
                sys.stdout if type(sys.stdout).__module__.startswith("ipykernel") else sys.stderr
            )
            self.bar = tqdm(
                file=stream,
                desc=self.title,
                total=self.total,
                initial=self.done,
                leave=False,
                bar_format=LAYOUT,
            )
        self.bar.n = self.done
        self.bar.set_postfix_str(f"{now - self.started:.0f} s{note}")


_current: ContextVar[_Job | None] = ContextVar("job", default=None)


@contextmanager
def progress(title: str, total: int) -> Iterator[None]:
    """Collect on one bar what `advance`, `report` and `watched` say inside, however deep."""
    job = _Job(title, total)
    token = _current.set(job)
    try:
        yield
    finally:
        _current.reset(token)
        if job.bar is not None:
            job.bar.close()


def advance(steps: int = 1) -> None:
    if job := _current.get():
        job.done += steps
        if monotonic() >= job.due:
            job.draw()


def report(doing: str) -> None:
    """Say beside the bar what is going on, in a long stretch that finishes no step."""
    if (job := _current.get()) and monotonic() >= job.due:
        job.draw(f", {doing}")


def watched(parts: Sequence[Part], doing: str) -> Iterator[Part]:
    """The parts of such a stretch, with its own percentage."""
    for count, part in enumerate(parts):
        report(f"{doing} {count / len(parts):.0%}")
        yield part
