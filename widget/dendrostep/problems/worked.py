"""A tree worked out in full, for a notebook or a printer."""

from os import PathLike
from pathlib import Path
from typing import Any

from dendrostep.data import Points
from dendrostep.engine import method_phrase
from dendrostep.errors import InputError
from dendrostep.problems import exhibits
from dendrostep.problems.pages import STYLE, beside, document, paragraph, section, sheet, tag
from dendrostep.problems.problems import Problem
from dendrostep.tree import State, Step, Tree, cell_arithmetic, cluster
from dendrostep.wording import capitalised, counted, number

MOST_ITEMS = 15
TITLE = "Worked solution"
LONGEST_BESIDE = 64
WARD_NOTE = (
    "Merging clusters of m and n items, whose centres are g apart, increases the sum of squares "
    "by (m × n / (m + n)) × g²."
)


class WorkedSolution:
    """Shows in a notebook, prints as plain text, and saves as a page."""

    def __init__(self, tree: Tree, task: str = "") -> None:
        self._tree = tree
        self._task = task
        self._steps = [tree.state(count) for count in range(len(tree.data) - 1)]

    def save(self, path: str | PathLike[str]) -> Path:
        """Write one self-contained HTML page. Only an earlier worked solution is replaced."""
        path = Path(path).expanduser()
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"A worked solution is saved as a web page, such as {path.stem}.html. "
                "For a PDF, open that page and print it."
            )
        page = document(TITLE, [self._sheet()])
        opening = page[: page.index("<style>")].encode()
        if path.exists() and not (path.is_file() and path.read_bytes().startswith(opening)):
            raise InputError(f"{path} exists and is not a worked solution. Choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(page.encode())
        return path

    def __repr__(self) -> str:
        parts = [self._subtitle(), self._task]
        for step in self._steps:
            lines = [
                _heading(step),
                Step(step).matrix.to_string(),
                *_reasons(step),
                *_updates(step),
            ]
            parts.append("\n".join(lines))
        return "\n\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        return tag("style", STYLE) + self._sheet()

    def _subtitle(self) -> str:
        data = self._tree.data
        facts = [method_phrase(self._tree.method), counted(len(data), "item"), data.unit]
        if isinstance(data, Points) and data.scaling is not None:
            facts.append("standardised columns")
        return capitalised(" · ".join(facts))

    def _sheet(self) -> str:
        tree = self._tree
        notes = [paragraph(self._task)] if self._task else []
        notes.append(paragraph(exhibits.matrix_legend(tree), "note"))
        if tree.method == "ward":
            notes.append(paragraph(WARD_NOTE, "note"))
        longest_name = max(map(len, tree.names.items))
        picture = exhibits.dendrogram(tree, max(3.6, len(tree.data) / 3), 2.3 + longest_name / 14)
        return sheet(
            TITLE,
            self._subtitle(),
            tag("section", beside(exhibits.data_table(tree), *notes)),
            *map(_step_section, self._steps),
            section("Result", beside(exhibits.answer_table(tree), picture)),
        )


def worked_solution(source: Any) -> WorkedSolution:
    """Each matrix, the pair, the arithmetic and the dendrogram, of a problem or a small tree.

    >>> print(worked_solution(cluster([0, 2, 7], "single")))  # doctest: +ELLIPSIS
    Single linkage · 3 items · Euclidean distance
    ...
    d(AB, C) = min(7, 5) = 5
    ...
    """
    if isinstance(source, Problem):
        return WorkedSolution(cluster(source.data, source.method), source.task)
    if not isinstance(source, Tree):
        raise InputError(
            f"worked_solution takes a problem or a tree, not a {type(source).__name__}. "
            "For data, use ds.worked_solution(ds.cluster(data, method))."
        )
    if not 2 <= len(source.data) <= MOST_ITEMS:
        raise InputError(
            f"A worked solution prints every matrix, so it takes 2 to {MOST_ITEMS} items, and "
            f"this tree has {len(source.data):,}. ds.Stepper goes through trees of any size."
        )
    return WorkedSolution(source)


def _heading(step: State) -> str:
    a, b = (step.tree.names[node] for node in step.pair_nodes or ())
    action = f"split into {a} and {b}" if step.tree.is_divisive else f"merge {a} and {b}"
    return f"Step {step.number + 1}: {action}"


def _reasons(step: State) -> list[str]:
    """The explanation, less its first line, which looks back at the step before."""
    lines = Step(step).explanation.splitlines()[1:]
    return lines[:-1] if len(step.moves) == 1 else lines  # two items need no splinter group


def _updates(step: State) -> list[str]:
    """The arithmetic of each cell in the merged cluster's row."""
    if step.tree.is_divisive or step.next_node is None:
        return []
    after, merged = step.tree.state(step.number + 1), step.next_node
    return [cell_arithmetic(after, merged, node) for node in after.nodes.tolist() if node != merged]


def _step_section(step: State) -> str:
    matrix, reasons = exhibits.step_matrix(step), [paragraph(line) for line in _reasons(step)]
    updates = _updates(step)
    if not updates:
        return section(_heading(step), beside(matrix, *reasons))
    lines = (paragraph(line, "sum") for line in updates)
    sums = tag("div", paragraph(_about_new_row(step)), *lines, kind="sums")
    if max(map(len, updates)) <= LONGEST_BESIDE:
        return section(_heading(step), beside(matrix, *reasons, sums))
    return section(_heading(step), beside(matrix, *reasons), sums)


def _about_new_row(step: State) -> str:
    tree, merged = step.tree, step.next_node
    assert merged is not None
    if tree.method == "ward" and exhibits.shows_coordinates(tree):
        centre = ", ".join(map(number, step.centre(merged)))
        return f"The row of {tree.names[merged]}, whose centre is ({centre}):"
    return f"The row of {tree.names[merged]}:"
