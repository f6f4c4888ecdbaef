"""`private/set.json`: all that is needed to make a set's problems again."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dendrostep import storage
from dendrostep.errors import InputError
from dendrostep.problems.problems import Question
from dendrostep.problems.stored_data import from_json
from dendrostep.set_files import RECORD

VERSION = 3
"""It adds a question's `halved` and `given`. A set with neither is stored as version 2."""


@dataclass(frozen=True)
class SetRecord:
    secret: str
    title: str
    questions: tuple[Question, ...]
    batches: list[list[str]] = field(default_factory=list)
    """The students, as they were added. Each batch has its own pages."""
    first_names: dict[str, str] = field(default_factory=dict)
    """For each student whose name was corrected, the name that their problems are drawn from."""

    @property
    def students(self) -> list[str]:
        return [student for batch in self.batches for student in batch]

    def save(self, folder: Path, old: "SetRecord | None") -> None:
        """Replace the `old` record, unless another process has changed it since it was read."""
        questions = [{k: v for k, v in one._asdict().items() if v} for one in self.questions]
        version = 3 if any(one.halved or one.given for one in self.questions) else 2
        stored = {"version": version, **vars(self), "questions": questions}
        content = json.dumps(stored, indent=2, ensure_ascii=False).encode()
        lock = folder / RECORD.with_suffix(".lock")
        busy = f"Another process has been changing the set in {folder}. Make the same call again."
        with storage.writing(folder / RECORD):
            try:
                lock.mkdir()
            except FileExistsError:
                raise InputError(f"{busy} If none is running, delete {lock}.") from None
        try:
            if read_set_record(folder) != old:
                raise InputError(busy)
            storage.write(folder / RECORD, content, is_the_sets_own=True)
        finally:
            lock.rmdir()


def read_set_record(folder: Path) -> SetRecord | None:
    path = folder / RECORD
    try:
        stored = json.loads(path.read_bytes())
        version = stored.get("version", 1)
        if version <= 1:
            question = {"kind": "merges", "methods": [stored["method"]], "n": stored["n"]}
            stored |= {"questions": [question], "first_names": {}}
        if version <= VERSION:
            return _checked(stored)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError, AttributeError):
        what = f"{path} is damaged, or is not a problem set's"
        raise InputError(f"{what}. Restore it from a copy, or use another folder.") from None
    raise InputError(f"{path} was made by a newer dendrostep. Upgrade to open it.")


def _checked(stored: dict[str, Any]) -> SetRecord:
    questions = tuple(
        Question.own(from_json(q["given"]), q["methods"], q.get("halved"))
        if "given" in q
        else Question.checked(q["kind"], q["methods"], q["n"], q.get("halved"))
        for q in stored["questions"]
    )
    secret, title = stored["secret"], stored["title"]
    record = SetRecord(secret, title, questions, stored["batches"], stored["first_names"])
    names = [secret, *record.students, *record.first_names.values()]
    is_sound = (
        questions
        and record.batches
        and all(isinstance(batch, list) and batch for batch in record.batches)
        and all(isinstance(name, str) and name.strip() for name in names)
        and isinstance(title, str)
        and len(set(record.students)) == len(record.students)
    )
    if not is_sound:
        raise ValueError("not a set's record")
    return record
