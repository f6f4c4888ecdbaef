"""The one place that writes files. Each is written whole or not at all."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from uuid import uuid4

from dendrostep.errors import InputError
from dendrostep.set_files import owning_set


def write(path: Path, content: bytes, *, is_the_sets_own: bool = False) -> None:
    """Make or replace a file, and its folders. A failure leaves an older file as it was.

    Only a problem set itself may write its handouts, keys and record.
    """
    target = Path(os.path.realpath(path))  # a link stays a link
    partial = target.parent / f".{uuid4().hex}.partial"
    try:
        if not is_the_sets_own:
            _spare_problem_sets(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            with suppress(OSError):  # there is no older file, or the disk keeps no permissions
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from None


def unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {str(path)!r}: {error.strerror or error}.")


def destination(path: str | PathLike[str], suffixes: Sequence[str]) -> Path:
    """The path that a user asked to save to, checked before any work is done."""
    path = with_suffix_among(path, suffixes)
    try:
        if not path.parent.is_dir():
            raise InputError(f"Cannot save {path.name!r}: there is no folder {str(path.parent)!r}.")
        _spare_problem_sets(path)
    except OSError as error:
        raise unwritable(path, error) from None
    return path


def with_suffix_among(path: str | PathLike[str], suffixes: Sequence[str]) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(f"Give a file's name that ends in {', '.join(suffixes)}, not {path!r}.")
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot save {path.name!r}: end the name in {', '.join(suffixes)}.")
    return path


def _spare_problem_sets(path: Path) -> None:
    if folder := owning_set(path):
        raise InputError(
            f"Cannot save {path.name!r}: that name belongs to the problem set in "
            f"{str(folder)!r}. Choose another."
        )
