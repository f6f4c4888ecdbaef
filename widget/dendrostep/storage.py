"""The one place that writes files. Each is written whole or not at all."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from uuid import uuid4

from dendrostep.errors import InputError
from dendrostep.set_files import refuse_if_a_sets_own


def write(path: Path, content: bytes, *, is_the_sets_own: bool = False) -> None:
    """Make or replace a file, and its folders. A failure leaves an older file as it was.

    Only a problem set itself may write its handouts, keys and record.
    """
    target = Path(os.path.realpath(path))  # a link stays a link
    partial = target.parent / f".{uuid4().hex}.partial"
    with writing(path):
        if not is_the_sets_own:
            refuse_if_a_sets_own(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            with suppress(OSError):  # there is no older file, or the disk keeps no permissions
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's errors into one that names this path."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {str(path)!r}: {error.strerror or error}.") from None


def destination(path: str | PathLike[str], suffixes: Sequence[str]) -> Path:
    """The path that a user asked to save to, checked before any work is done."""
    path = with_suffix_among(path, suffixes)
    with writing(path):
        if not path.parent.is_dir():
            raise InputError(f"Cannot save {path.name!r}: there is no folder {str(path.parent)!r}.")
        refuse_if_a_sets_own(path)
    return path


def with_suffix_among(path: str | PathLike[str], suffixes: Sequence[str]) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(f"Give a file's name that ends in {', '.join(suffixes)}, not {path!r}.")
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot save {path.name!r}: end the name in {', '.join(suffixes)}.")
    return path
