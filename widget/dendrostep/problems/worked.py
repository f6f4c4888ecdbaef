"""A tree worked out in full, for a notebook or a printer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from dendrostep import storage
from dendrostep.data import Points
from dendrostep.engine import method_phrase
from dendrostep.errors import InputError
from dendrostep.grading.halving import halve
from dendrostep.html import tag
from dendrostep.problems.kinds.base import Problem
from dendrostep.problems.pages import exhibits
from dendrostep.problems.pages.blocks import Beside, Block, Page, Paragraph, Section
from dendrostep.problems.pages.latex import FIRST_LINE, latex_file
from dendrostep.problems.pages.web import html_file, html_for_cell
from dendrostep.problems.worksheet.hints import WARD_RULE, urge_sum
from dendrostep.tree import State, Step, Tree, update_of
from dendrostep.wording import capitalised, counted, number

MOST_ITEMS = 15
TITLE = "Worked solution"
LONGEST_BESIDE = 64


@dataclass(frozen=True, eq=False)
class WorkedSolution:
    """Shows in a notebook, prints as plain text, and saves as a web page or as LaTeX."""

    _trees: Mapping[Tree, Tree]
    """Each tree that is worked, with the same at the heights that are asked for."""
    _task: str = ""
    _conclusion: str = ""

    def save(self, path: str | PathLike[str]) -> Path:
        """Write one file that needs no other. Only an earlier worked solution is replaced.

        Parameters
        ----------
        path : str or Path
            Ending in .html for a web page, or .tex for LaTeX. Missing folders are made.

        Returns
        -------
        Path

        Examples
        --------
        >>> ds.worked_solution(ds.problem(1)).save("solution.tex")  # doctest: +SKIP
        """
        if str(path).lower().endswith(".pdf"):
            raise InputError("For a PDF, save as .html and print it, or as .tex and compile it.")
        path = storage.with_suffix_among(path, (".html", ".htm", ".tex"))
        if path.suffix.lower() == ".tex":
            signature = f"% {TITLE}\n{FIRST_LINE}"
            content = f"% {TITLE}\n{latex_file(self._pages())}"
        else:
            content = html_file(TITLE, self._pages())
            signature = f"{tag('title', TITLE)}<style>"
        with storage.writing(path):
            if path.exists() and signature.encode() not in path.read_bytes()[:300]:
                raise InputError(f"{path} is not a worked solution. Choose another name.")
        storage.write(path, content.encode())
        return path

    def __repr__(self) -> str:
        parts = []
        for at, (tree, answer) in enumerate(self._trees.items()):
            parts += [_facts_line(tree), self._task * (at == 0)]
            for step in exhibits.states_of(tree):
                matrix = Step(step).matrix.to_string(float_format=step.text)
                lines = [_heading(step), matrix, *_reasons(step, answer), *_sums(step)]
                parts.append("\n".join(lines))
        return "\n\n".join(filter(None, [*parts, self._conclusion]))

    def _repr_html_(self) -> str:
        return html_for_cell(self._pages())

    def _pages(self) -> Iterator[Page]:
        for at, (tree, answer) in enumerate(self._trees.items()):
            notes = [Paragraph(self._task)] if self._task and at == 0 else []
            notes.append(Paragraph(exhibits.matrix_legend(tree), "note"))
            notes += [Paragraph(WARD_RULE, "note")] * (tree.method == "ward")
            given = [Beside(one, notes) for one in exhibits.data_tables(tree)]
            figure = exhibits.dendrogram(answer, (270, 180))
            result: list[Block] = [Beside(exhibits.answer_table(answer), [figure])]
            if self._conclusion and at == len(self._trees) - 1:
                result.append(Paragraph(self._conclusion))
            steps = (_step_section(step, answer) for step in exhibits.states_of(tree))
            yield Page(TITLE, _facts_line(tree), [("", given or notes), *steps, ("Result", result)])


def worked_solution(source: Any, *, halved: bool = False) -> WorkedSolution:
    """Each matrix, the pair, the arithmetic and the dendrogram, of a problem or a small tree.

    Parameters
    ----------
    source : problem or Tree
        A problem of any kind, or a tree of 2 to 15 items.
    halved : bool, default False
        Put each node at half its distance and work out its branches, as biology texts do.

    Returns
    -------
    WorkedSolution
        It shows in a notebook, prints as text, and has `save` for .html and .tex.

    Examples
    --------
    >>> print(worked_solution(ds.cluster([0, 2, 7], "single")))  # doctest: +ELLIPSIS
    Single linkage · 3 items · Euclidean distance
    ...
    d(AB, C) = min(7, 5) = 5
    ...
    """
    if isinstance(source, Problem):
        source = source.with_halved_heights() if halved else source
        trees = dict(zip(source.trees, source.answer_trees, strict=True))
        return WorkedSolution(trees, source.task, source.conclusion)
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
    return WorkedSolution({source: halve(source) if halved else source})


def _facts_line(tree: Tree) -> str:
    facts = [method_phrase(tree.method), counted(len(tree.data), "item"), tree.data.unit]
    if isinstance(tree.data, Points) and tree.data.scaling is not None:
        facts.append("standardised columns")
    return capitalised(" · ".join(facts))


def _heading(step: State) -> str:
    a, b = (step.names[node] for node in step.pair_nodes or ())
    action = f"split into {a} and {b}" if step.tree.is_divisive else f"merge {a} and {b}"
    return f"Step {step.number + 1}: {action}"


def _reasons(step: State, answer: Tree) -> list[str]:
    """The explanation, less its first line, which looks back at the step before."""
    lines = Step(step).explanation.splitlines()[1:]
    if answer is not step.tree:
        levels, height = [0.0] * len(answer.data) + [*answer.heights], answer.heights[step.number]
        parts = answer.hierarchy.parts(len(answer.data) + step.number)
        branches = (f"{number(height - levels[part])} to {step.names[part]}" for part in parts)
        half = f"{number(2 * height)} / 2 = {number(height)}"
        lines.append(f"The node's height is {half}, so its branches are {' and '.join(branches)}.")
    return lines[:-1] if len(step.moves) == 1 else lines  # two items need no splinter group


def _sums(step: State) -> list[str]:
    """A sentence, and then the arithmetic that it brings in."""
    if step.tree.is_divisive:
        items = [move.item for move in step.moves]
        lines = [urge_sum(step, item, items[:at]) for at, item in enumerate(items)]
        return ["The arithmetic behind each move:", *lines] if len(items) > 1 else []
    update = update_of(step)
    cells = [cell.sentence for cell in update.cells]
    centroid = ""
    if step.tree.method in ("ward", "centroid") and exhibits.data_tables(step.tree):
        place = ", ".join(map(number, step.centre(update.merged)))
        centroid = f", whose centroid is ({place})"
    opening = f"The row of {step.names.sized(update.merged)}{centroid}. {update.rule}"
    return [opening, *cells] if cells else []


def _step_section(step: State, answer: Tree) -> Section:
    matrix, lines = exhibits.step_matrix(step), _sums(step)
    reasons = [Paragraph(line) for line in _reasons(step, answer)]
    sums = [Paragraph(line, "sum" if at else "") for at, line in enumerate(lines)]
    if max(map(len, lines[1:]), default=0) <= LONGEST_BESIDE:
        return _heading(step), [Beside(matrix, [*reasons, *sums])]
    return _heading(step), [Beside(matrix, reasons), *sums]
