"""The files of a problem set: what goes where, and how none is overwritten."""

import json
import re
import secrets
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from dendrostep.errors import InputError

RECORD = Path("private", "set.json")


@dataclass(frozen=True)
class Record:
    """All that is needed to make the same problems again."""

    secret: str
    n: int
    method: str
    title: str
    batches: list[list[str]]
    """The students, as they were added. Each batch has its own files, so none is ever rewritten."""


def page_paths(record: Record) -> dict[Path, list[str]]:
    """Each page's place in the folder, and whose problems are on it."""
    paths, places = {}, count(1)
    for number, batch in enumerate(record.batches, start=1):
        later = f"-{number}" if number > 1 else ""
        paths[Path("handouts", f"all{later}.html")] = batch
        for student in batch:
            name = "-".join(re.findall(r"\w+", student))[:40]
            paths[Path("handouts", f"{next(places):03}-{name}.html")] = [student]
        paths[Path("private", f"keys{later}.html")] = batch
    return paths


def read_record(folder: Path) -> Record | None:
    if not (folder / RECORD).exists():
        return None
    try:
        return Record(**json.loads((folder / RECORD).read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(
            f"{folder / RECORD} is damaged, or is not a problem set's. Restore it from a copy, "
            "or use another folder."
        ) from error


def claim(folder: Path, old: Record | None, record: Record) -> None:
    """Save the record, unless its new pages would be mistaken for files that are already there."""
    ours = page_paths(old) if old else {}
    taken = [folder / path for path in page_paths(record) if path not in ours]
    taken = [path for path in taken if path.exists()]
    private = (folder / RECORD).parent
    taken += [path for path in (folder, folder / "handouts") if path.is_file()]
    taken += [private] if private.exists() and not old else []
    if taken:
        raise InputError(
            f"{taken[0]} is in the way, and is not part of this set. Use a new folder."
        )
    if not old:
        private.mkdir(mode=0o700, parents=True)
        write_new(private / ".gitignore", "*\n")
    draft = private / f"{secrets.token_hex(4)}.part"
    write_new(draft, json.dumps(asdict(record), indent=2, ensure_ascii=False))
    draft.replace(folder / RECORD)


def write_new(path: Path, content: str) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("xb") as file:
        file.write(content.encode())
