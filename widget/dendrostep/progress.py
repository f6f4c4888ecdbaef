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
# No time left is shown, as stages differ too much in speed. `unit` holds the time so far.
LAYOUT = "{desc}: {percentage:3.0f}%|{bar}| {unit}"

Part = TypeVar("Part")


class _Job:
    """One bar. A stage takes a set share of it, and the steps that are left divide the rest."""

    def __init__(self, title: str, total: int) -> None:
        self.title, self.left = title, total
        self.done = 0.0
        """From 0 to 1."""
        self.stage: tuple[float, float] | None = None
        """Where on the bar the stage that is running starts, and its width."""
        self.started = monotonic()
        self.due = self.started + QUIET_SECONDS
        self.bar: Any = None

    def draw(self, note: str = "") -> None:
        now = monotonic()
        self.due = now + REDRAW_SECONDS
        aside = f"{now - self.started:.0f} s{note}"
        if self.bar is None:
            from tqdm.std import tqdm

            # A notebook paints anything on stderr as an error, and nbgrader fails the cell for it.
            in_notebook = type(sys.stdout).__module__.startswith(("ipykernel", "pyodide_kernel"))
            plain = type("Bar", (tqdm,), {"monitor_interval": 0})  # no thread to watch it
            self.bar = plain(
                file=sys.stdout if in_notebook else sys.stderr,
                desc=self.title,
                total=1,
                initial=self.done,
                unit=aside,
                leave=False,
                bar_format=LAYOUT,
            )
        self.bar.n, self.bar.unit = self.done, aside
        self.bar.refresh()


_current: ContextVar[_Job | None] = ContextVar("job", default=None)


@contextmanager
def progress(title: str, total: int) -> Iterator[None]:
    """Collect on one bar what `advance`, `report` and `watched` say inside, however deep."""
    job = _Job(title, total)
    token = _current.set(job)
    try:
        yield
        if job.bar is not None:
            job.done = 1.0
            job.draw()
    finally:
        _current.reset(token)
        if job.bar is not None:
            job.bar.close()


def advance(steps: int = 1) -> None:
    if job := _current.get():
        if job.stage is None and steps:
            job.done += (1 - job.done) * steps / max(job.left, steps)
        job.left -= steps
        if monotonic() >= job.due:
            job.draw()


@contextmanager
def stage(share: float) -> Iterator[None]:
    """Give a stretch of work this share of what is left of the bar, however many steps it takes.

    Cheap steps would otherwise race ahead of the work. `watched` moves the bar inside a stage.
    """
    job = _current.get()
    if job is None or job.stage is not None:
        yield
        return
    start, width = job.stage = job.done, share * (1 - job.done)
    try:
        yield
    finally:
        job.stage, job.done = None, start + width
    advance(0)


def report(doing: str) -> None:
    """Say beside the bar what is going on, in a long stretch that finishes no step."""
    if (job := _current.get()) and monotonic() >= job.due:
        job.draw(f", {doing}")


def watched(parts: Sequence[Part], doing: str) -> Iterator[Part]:
    """The parts of such a stretch. Outside a stage, it shows a percentage of its own."""
    job = _current.get()
    for count, part in enumerate(parts):
        if job and job.stage:
            job.done = max(job.done, job.stage[0] + job.stage[1] * count / len(parts))
            report(doing)
        else:
            report(f"{doing} {count / len(parts):.0%}")
        yield part
