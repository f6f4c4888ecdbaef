"""Refuse work that cannot fit, before the kernel is killed for trying."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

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
CONTROLLERS = {
    "": ("memory.max", "memory.current", ""),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}
"""Control groups of versions 2 and 1: the files for limit and use, and the statistics' prefix."""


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
    for line in _lines(MEMBERSHIPS):
        _, controllers, group = line.split(":", 2)
        own = Path(group.lstrip("/"))
        for name in CONTROLLERS.keys() & controllers.split(","):
            for level in (own, *own.parents):
                with suppress(OSError, ValueError):  # hidden from us, or the limit is "max"
                    yield _room_in(CONTROL_GROUPS / name / level, *CONTROLLERS[name])


def _room_in(folder: Path, limit: str, usage: str, prefix: str) -> int:
    room = int((folder / limit).read_text()) - int((folder / usage).read_text())
    # Cached files count as used, but are dropped when the room is wanted.
    cached = f"{prefix}active_file", f"{prefix}inactive_file"
    statistics = map(str.split, _lines(folder / "memory.stat"))
    return room + sum(int(size) for name, size in statistics if name in cached)


def _lines(file: Path) -> list[str]:
    return file.read_text().splitlines() if file.exists() else []


def _size(size: float) -> str:
    if size < 1e9:
        return f"{size / 1e6:.0f} MB"
    return f"{size / 1e9:.1f} GB" if size < 1e12 else f"{size / 1e12:,.1f} TB"
