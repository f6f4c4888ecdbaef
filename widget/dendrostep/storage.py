"""The one place that writes files. Each is written whole or not at all."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from uuid import uuid4

from dendrostep.errors import InputError


def write(path: Path, content: bytes) -> None:
    """Make or replace a file, and its folders. A failure leaves an older file as it was."""
    partial = path.with_name(f".{uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {str(path)!r}: {error.strerror or error}.") from None


def destination(path: str | PathLike[str], suffixes: Sequence[str]) -> Path:
    """The path that a user asked to save to, checked before any work is done."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot save {path.name!r}: end the name in {', '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot save {path.name!r}: there is no folder {str(path.parent)!r}.")
    return path
