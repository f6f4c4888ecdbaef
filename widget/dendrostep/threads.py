"""Share work that releases the GIL among the cores, where there are threads at all."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

MOST_THREADS = 4


def thread_count() -> int:
    if sys.platform in ("emscripten", "wasi"):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(MOST_THREADS, cores or 1)


def in_threads(work: Callable[[Part], Result], parts: Sequence[Part]) -> Iterator[Result]:
    """Like `map`. Whatever no thread can be started for is done in the caller's."""
    if len(parts) < 2 or thread_count() == 1:
        yield from map(work, parts)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(thread_count())
    try:
        try:
            results = pool.map(work, parts)
        except RuntimeError:  # "can't start new thread", as under a low ulimit
            pool.shutdown(cancel_futures=True)
            results = map(work, parts)
        yield from results
    finally:
        pool.shutdown(cancel_futures=True)
