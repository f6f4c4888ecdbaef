"""What a student has done so far, kept beside their notebooks.

Each lesson has a file in `.dendrostep-progress/` that maps an exercise's name to its latest
outcome. Where it has none, as for a notebook that was brought from another machine, the verdict
that was saved in the notebook counts.
"""

import json
from contextlib import suppress
from pathlib import Path

from dendrostep.course.exercise import TITLES, Outcome
from dendrostep.course.notebooks import CHECK, read_notebook
from dendrostep.errors import InputError
from dendrostep.storage import write

FOLDER = ".dendrostep-progress"
_UNREADABLE = OSError, ValueError, LookupError, TypeError, AttributeError


def recall(notebook: Path) -> dict[str, Outcome]:
    """The latest known outcome of each exercise that has been checked."""
    return _saved_verdicts(notebook) | _recorded(notebook)


def remember(notebook: Path, name: str, outcome: Outcome) -> None:
    """Note an outcome, if the notebook is there. A read-only folder must not stop a check."""
    recorded = _recorded(notebook)
    if notebook.is_file() and recorded.get(name) != outcome:
        with suppress(InputError):
            write(_file(notebook), json.dumps(recorded | {name: outcome}, indent=1).encode())


def _file(notebook: Path) -> Path:
    return notebook.parent / FOLDER / f"{notebook.stem}.json"


def _recorded(notebook: Path) -> dict[str, Outcome]:
    try:
        stored = json.loads(_file(notebook).read_bytes())
        return {name: outcome for name, outcome in stored.items() if outcome in TITLES}
    except _UNREADABLE:
        return {}


def _saved_verdicts(notebook: Path) -> dict[str, Outcome]:
    try:
        return {
            check["name"]: outcome
            for cell in read_notebook(notebook)["cells"]
            if (check := CHECK.match("".join(cell["source"])))
            for output in cell.get("outputs", ())
            for outcome, title in TITLES.items()
            if "".join(output.get("data", {}).get("text/plain", "")).startswith(title)
        }
    except _UNREADABLE:
        return {}
