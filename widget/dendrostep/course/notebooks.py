"""The solution notebooks, and all that is derived from them.

An answer is marked as nbgrader marks it. Inside a function it is the body; at the top level of a
cell it comes after a blank form, such as `height = ...`, which is what the student gets.
"""

import json
import re
from pathlib import Path
from typing import Any

import dendrostep

START = "00-start-here.ipynb"
ANSWER = re.compile(
    r"^(?P<indent> *)### BEGIN SOLUTION\n(?P<code>.*?)^ *### END SOLUTION$\n?",
    re.MULTILINE | re.DOTALL,
)
STUB = "raise NotImplementedError  # replace this line with your code\n"


def folder() -> Path:
    """Where the notebooks are: inside the package in a wheel, at the top of a checkout."""
    package = Path(dendrostep.__file__).parent
    return (
        packed if (packed := package / "notebooks").is_dir() else package.parents[1] / "notebooks"
    )


def solution_notebooks() -> list[Path]:
    """One per lesson, in order."""
    return sorted((folder() / "solutions").glob("0[1-9]-*.ipynb"))


def solution_code(number: int, name: str) -> str:
    """The answer to an exercise: the whole cell for a function, or else just the marked lines."""
    for cell in _read(solution_notebooks()[number - 1])["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == name:
            source = "".join(cell["source"])
            answers = list(ANSWER.finditer(source))
            if answers[0]["indent"]:
                return ANSWER.sub(r"\g<code>", source).rstrip()
            return "".join(answer["code"] for answer in answers).rstrip()
    raise LookupError(f"The solutions to lesson {number} have no cell {name!r}.")


def student_copy(solution: Path) -> str:
    """The text of the notebook without its answers."""
    notebook = _read(solution)
    for cell in notebook["cells"]:
        source = ANSWER.sub(_blank, "".join(cell["source"])).rstrip()
        cell["source"] = source.splitlines(keepends=True)
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def write_student_copies() -> list[Path]:
    written = []
    for solution in solution_notebooks():
        written.append(folder() / solution.name)
        written[-1].write_text(student_copy(solution), encoding="utf-8", newline="\n")
    return written


def _blank(answer: re.Match[str]) -> str:
    return answer["indent"] + STUB if answer["indent"] else ""


def _read(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8"))
