"""Put the notebooks, or the site, in a user's folder, and never lose their work.

The folder keeps a record of what was put there. A file is replaced only if it still matches
that record byte for byte, so even a notebook that was only run and saved is left alone.
"""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Literal

from dendrostep.course import notebooks
from dendrostep.storage import write

RECORD = ".dendrostep-course.json"
NEW_FOLDER = "dendrostep-course"

Action = Literal["added", "current", "updated", "kept", "kept older"]


def default_folder(here: Path) -> Path:
    """The course that the student is in or beside, so that no second one is made inside it."""
    for place in (here, here / NEW_FOLDER, *here.parents):
        if (place / RECORD).is_file() or (place / notebooks.START).is_file():
            return place
    return here / NEW_FOLDER


def copy_course(target: Path, solutions: bool = False, colab_source: str = "") -> dict[str, Action]:
    """Copy what is missing or untouched. Returns what happened to each notebook, by name."""
    source = notebooks.folder()
    originals = sorted(source.glob("*.ipynb"))
    if solutions:
        originals += notebooks.solution_notebooks()
    contents = {
        path.relative_to(source).as_posix(): notebooks.with_source(path.read_bytes(), colab_source)
        for path in originals
    }
    return copy_files(contents, target, RECORD)


def copy_files(
    contents: Mapping[str, bytes], target: Path, record_name: str, removes_old: bool = False
) -> dict[str, Action]:
    """With `removes_old`, untouched files of an earlier copy go if they are not in this one."""
    recorded = _read_record(target / record_name)
    record = dict(recorded)
    actions: dict[str, Action] = {}
    try:
        for name, content in contents.items():
            actions[name] = _decide(target / name, _digest(content), recorded.get(name))
            if actions[name] in ("added", "updated"):
                write(target / name, content)
            if actions[name] in ("added", "updated", "current"):
                record[name] = _digest(content)
        for name in recorded.keys() - contents.keys() if removes_old else ():
            is_inside = (target / name).resolve().is_relative_to(target.resolve())
            if is_inside and _decide(target / name, "", recorded[name]) == "updated":
                (target / name).unlink()
            del record[name]
    finally:
        if record != recorded:
            write(target / record_name, json.dumps(record, indent=1).encode())
    return actions


def _decide(path: Path, latest: str, recorded: str | None) -> Action:
    if path.is_symlink() or path.is_dir():
        return "kept"
    if not path.exists():
        return "added"
    found = _digest(path.read_bytes())
    if found == latest:
        return "current"
    if found == recorded:
        return "updated"
    return "kept" if recorded in (latest, None) else "kept older"


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _read_record(path: Path) -> dict[str, str]:
    """Without a readable record, every file that differs counts as the user's own."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError):
        return {}
