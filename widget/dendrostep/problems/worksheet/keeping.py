"""A worksheet's file, which lets work outlive the kernel.

It is JSON: `version`, the `problem` if it is not the one in the notebook, the student's `entries`
in order, and the names of their `earlier` mistakes. While another problem is on show, `given` has
the entries on the notebook's. Opening it enters the entries again: `work.Entry` has their forms.
"""

import json
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

from dendrostep import storage
from dendrostep.data import Data
from dendrostep.errors import InputError

FOLDER = ".dendrostep-worksheets"
VERSION = 1


class Keeper:
    """Reads and writes one file. It never raises: `trouble` says why work is not being kept."""

    def __init__(self, data: Data | None, method: str, name: str | None, keep: bool) -> None:
        self.path = Path(FOLDER, f"{fingerprint(data, method, name)}.json").absolute()
        self.trouble = ""
        self._is_on = keep
        self._known: bytes | None = None
        """The file as it was last read or written here. Another view may have changed it since."""

    def load(self, restore: Callable[[dict[str, Any]], None]) -> None:
        """Give `restore` what is stored, if it is news. It raises if that makes no sense."""
        if not self._is_on:
            return
        try:
            content = self.path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self._leave_alone(f"cannot be read ({error.strerror})")
            return
        if content == self._known:
            return
        self._known = content
        try:
            record = json.loads(content)
            if record["version"] > VERSION:
                self._leave_alone("is from a newer dendrostep")
            else:
                restore(record)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            self._set_aside(content)

    def save(self, record: dict[str, Any]) -> None:
        if self._is_on:
            content = json.dumps({"version": VERSION, **record}).encode()
            try:
                storage.write(self.path, content)
                self._known, self.trouble = content, ""
            except InputError as error:
                self.trouble = f"This work will be lost when the kernel stops. {error}"

    def _leave_alone(self, why: str) -> None:
        self._is_on = False
        self.trouble = (
            f"Your earlier work, in {FOLDER}/{self.path.name}, {why}. It stays as it is, and "
            "what you do here will be lost when the kernel stops."
        )

    def _set_aside(self, content: bytes) -> None:
        copy = self.path.with_suffix(f".{sha256(content).hexdigest()[:8]}.damaged")
        try:
            storage.write(copy, content)
        except InputError:
            self._leave_alone("is damaged")
        else:
            self.trouble = f"Your earlier work was damaged. It is kept as {FOLDER}/{copy.name}."


def fingerprint(data: Data | None, method: str, name: str | None) -> str:
    """The same for the same question on any machine, so it takes six digits of each value."""
    parts: list[Any] = [method, name]
    if data is not None:
        cells = [f"{value + 0.0:.6g}" for value in data.square().ravel().tolist()]
        parts += [list(map(str, data.labels)), data.is_similarity, cells]
    return sha256(json.dumps(parts).encode()).hexdigest()[:16]
