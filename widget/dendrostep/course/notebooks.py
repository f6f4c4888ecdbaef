"""The solution notebooks, and all that is derived from them.

An answer is marked as nbgrader marks it. Inside a function it is the body. Otherwise it follows a
blank form, such as `height = ...`, and stands under `if lesson.unanswered(...)`: nbgrader puts a
`raise` in its place, which must not stop a student who has filled in the form.
"""

import json
import re
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

START = "00-start-here.ipynb"
ANSWER = re.compile(
    r"^(?P<guard>\nif lesson\.unanswered\(.*\):\n)?"
    r" +### BEGIN SOLUTION\n(?P<code>(?s:.*?))^ +### END SOLUTION$\n?",
    re.MULTILINE,
)
CHECK = re.compile(r'lesson\.check\("(?P<name>\w+)", (?P<variable>\w+)')
STUB = "    raise NotImplementedError  # replace this line with your code\n"
NO_SOURCE = 'SOURCE = ""'
"""The line of each notebook's Colab cell that can say where dendrostep is to be had."""


class Place(NamedTuple):
    """Where an exercise is in its notebook."""

    heading: str
    variable: str

    @property
    def anchor(self) -> str:
        """The link that Jupyter gives the heading."""
        return "#" + self.heading.replace(" ", "-")


class Outline(NamedTuple):
    file: str
    title: str
    places: dict[str, Place]


def folder() -> Path:
    """Where the notebooks are: inside the package in a wheel, at the top of a checkout."""
    packed = Path(__file__).parents[1] / "notebooks"
    return packed if packed.is_dir() else Path(__file__).parents[3] / "notebooks"


def solution_notebooks() -> list[Path]:
    """One per lesson, in order."""
    return sorted((folder() / "solutions").glob("[0-9][0-9]-*.ipynb"))


def outline(number: int) -> Outline:
    """A lesson's file name and title, and the place of each exercise, by name."""
    path = solution_notebooks()[number - 1]
    sources = ["".join(cell["source"]) for cell in read_notebook(path)["cells"]]
    headings = re.findall(r"^### (Exercise \d+.*)", "\n".join(sources), re.MULTILINE)
    checks = filter(None, map(CHECK.match, sources))
    places = {
        check["name"]: Place(heading, check["variable"])
        for heading, check in zip(headings, checks, strict=True)
    }
    return Outline(path.name, sources[0].splitlines()[0].removeprefix("# "), places)


def solution_code(number: int, name: str) -> str:
    """The answer to an exercise: the whole cell for a function, or else just the marked lines."""
    cells = read_notebook(solution_notebooks()[number - 1])["cells"]
    (source,) = ("".join(cell["source"]) for cell in cells if cell["id"] == name)
    (answer,) = ANSWER.finditer(source)
    code = dedent(answer["code"]) if answer["guard"] else ANSWER.sub(r"\g<code>", source)
    return code.rstrip()


def student_copy(solution: Path) -> str:
    """The text of the notebook without its answers."""
    notebook = read_notebook(solution)
    for cell in notebook["cells"]:
        source = ANSWER.sub(lambda answer: "" if answer["guard"] else STUB, "".join(cell["source"]))
        cell["source"] = source.rstrip().splitlines(keepends=True)
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def with_source(notebook: bytes, source: str) -> bytes:
    """A notebook's file, with its Colab cell set to install dendrostep from `source`."""
    lines = NO_SOURCE, f"SOURCE = {json.dumps(source)}"
    old, new = (json.dumps(line)[1:-1].encode() for line in lines)
    return notebook.replace(old, new)


def read_notebook(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())
