"""Share work that releases the GIL among the cores, where there are threads at all."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import Any, TypeVar

from dendrostep.memory import fits

Part = TypeVar("Part")
Result = TypeVar("Result")

MOST_THREADS = 4
THREAD_BYTES = 170_000_000
"""The address space that a thread may map for its stack, its heap and its matrix products."""

_blas_lock = RLock()
"""BLAS has one setting for the whole process, and two callers at once could restore it wrongly."""


def thread_count() -> int:
    if sys.platform in ("emscripten", "wasi"):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(MOST_THREADS, cores or 1)


@cache
def _blas(has_scipys: bool) -> Any:
    """SciPy brings a BLAS of its own, whenever it comes to be loaded."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep each matrix product on its caller's thread, so BLAS does not compete for the cores."""
    if thread_count() == 1:
        yield
        return
    with _blas_lock, _blas("scipy.linalg" in sys.modules).limit(limits=1):
        yield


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


def products_in_threads(work: Callable[[Part], Result], parts: Sequence[Part]) -> Iterator[Result]:
    """`in_threads` for work that multiplies matrices, with each product on its own thread."""
    # OpenBLAS ends the process if a ulimit leaves no room for a new thread's buffer.
    if len(parts) < 2 or not fits(thread_count() * THREAD_BYTES):
        yield from map(work, parts)
        return
    with serial_blas():
        yield from in_threads(work, parts)
