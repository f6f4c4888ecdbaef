"""The names of a problem set's files, which only the set itself may write."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from dendrostep.errors import InputError

HANDOUTS, PRIVATE = Path("handouts"), Path("private")
RECORD = PRIVATE / "set.json"
"""The file that makes a folder a problem set."""
_ANY_NAME = re.compile(
    r"handouts/(all(-\d+)?|\d{3,}-.*)\.html|private/(keys(-\d+)?\.html|set\.json)", re.IGNORECASE
)


def page_paths(batches: Sequence[list[str]]) -> dict[Path, list[str]]:
    """Each page's place in the folder, and the students whose problems are on it."""
    paths, places = {}, count(1)
    for number, batch in enumerate(batches, start=1):
        later = f"-{number}" if number > 1 else ""
        paths[HANDOUTS / f"all{later}.html"] = batch
        for student in batch:
            name = "-".join(re.findall(r"\w+", student))[:40]
            paths[HANDOUTS / f"{next(places):03}-{name}.html"] = [student]
        paths[PRIVATE / f"keys{later}.html"] = batch
    return paths


def refuse_if_a_sets_own(path: Path) -> None:
    """A set owns each file that it has, or would have with more students."""
    inner = path.parent.resolve()
    if _ANY_NAME.fullmatch(f"{inner.name}/{path.name}") and (inner.parent / RECORD).exists():
        why = f"that name belongs to the problem set in {str(inner.parent)!r}"
        raise InputError(f"Cannot save {path.name!r}: {why}. Choose another.")
