"""Refuse work that cannot fit, before the kernel is killed for trying."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dendrostep.errors import InputError

ALWAYS_FITS = 10_000_000
"""Less than this is never refused, so the many small requests cost nothing."""
RESERVE = 150_000_000
"""Address space that threads and BLAS map without filling it, which counts against a ulimit."""
IN_BROWSER = 1_000_000_000
"""A page cannot ask what is free, and a phone closes a tab that takes much more than this."""
OWN_PAGES = Path("/proc/self/statm")
MEMBERSHIPS = Path("/proc/self/cgroup")
CONTROL_GROUPS = Path("/sys/fs/cgroup")


class _Layout(NamedTuple):
    """Where a version of Linux's control groups keeps its figures."""

    folder: str
    limit: str
    usage: str
    prefix: str


_BY_CONTROLLER = {
    "": _Layout("", "memory.max", "memory.current", ""),
    "memory": _Layout("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def require_memory(needed: int, job: str, instead: str) -> None:
    """Raise an InputError unless `needed` bytes are free for `job`."""
    if not fits(needed):
        free = _size(free_memory())
        raise InputError(f"{job} needs {_size(needed)}, and {free} is free. {instead}")


def fits(needed: int) -> bool:
    return needed <= ALWAYS_FITS or needed <= free_memory()


def free_memory() -> int:
    """The bytes that this process can still take: on the machine, in a container, by ulimit."""
    return max(0, min([_room_on_machine(), *_room_in_containers(), *_room_under_ulimits()]))


def _room_on_machine() -> int:
    try:
        import psutil
    except ImportError:  # as in Pyodide
        return IN_BROWSER
    return psutil.virtual_memory().available


def _room_under_ulimits() -> Iterator[int]:
    """`ulimit -v` and `ulimit -d`, which only Linux enforces."""
    if sys.platform == "linux" and OWN_PAGES.exists():
        import resource

        pages = OWN_PAGES.read_text().split()
        for kind, used in ((resource.RLIMIT_AS, pages[0]), (resource.RLIMIT_DATA, pages[5])):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                yield limit - int(used) * resource.getpagesize() - RESERVE


def _room_in_containers() -> Iterator[int]:
    """A limit may be set on the process's own control group or on any above it."""
    for line in MEMBERSHIPS.read_text().splitlines() if MEMBERSHIPS.exists() else []:
        _, controllers, group = line.split(":", 2)
        for controller in _BY_CONTROLLER.keys() & controllers.split(","):
            layout, own = _BY_CONTROLLER[controller], Path(group.lstrip("/"))
            for level in (own, *own.parents):
                try:
                    yield _room_in(CONTROL_GROUPS / layout.folder / level, layout)
                except (OSError, ValueError):  # hidden from the container, or the limit is "max"
                    continue


def _room_in(folder: Path, layout: _Layout) -> int:
    room = int((folder / layout.limit).read_text()) - int((folder / layout.usage).read_text())
    # Cached files count as used, but are dropped when the room is wanted.
    cached = {f"{layout.prefix}{age}_file" for age in ("active", "inactive")}
    statistics = folder / "memory.stat"
    lines = statistics.read_text().splitlines() if statistics.exists() else []
    return room + sum(int(size) for name, size in map(str.split, lines) if name in cached)


def _size(size: float) -> str:
    if size < 1e9:
        return f"{size / 1e6:.0f} MB"
    return f"{size / 1e9:.1f} GB" if size < 1e12 else f"{size / 1e12:,.1f} TB"
