"""A problem's two printed pages: the student's, and the marker's."""

from typing import NamedTuple

from dendrostep.grading import Margin
from dendrostep.problems.kinds.base import Problem, method_in_task
from dendrostep.problems.kinds.blanks import on_paper
from dendrostep.problems.kinds.whole_trees import TreeProblem
from dendrostep.problems.pages import exhibits
from dendrostep.problems.pages.blocks import Beside, Block, Flow, Paragraph, PrintedPage, Section
from dendrostep.wording import capitalised

MOST_ITEMS_WITH_ROOM = 10
"""A larger problem fills its handout, and is worked on the back."""
MOST_ITEMS_WORKED = 6
"""The matrices of a larger problem do not fit on its key's one page."""


class Heading(NamedTuple):
    title: str
    student: str
    question: str
    """Such as "Question 2 of 3", or nothing if there is only one."""

    @property
    def paper(self) -> str:
        return f"Paper {self.student}" if self.student.isdigit() else f"Paper for {self.student}"


def handout_page(problem: Problem, heading: Heading) -> PrintedPage:
    sections = [
        Section(heading.question or "Problem", problem.blocks()),
        Section("Your answer", [Paragraph(problem.notation, "note"), on_paper(problem.forms)]),
    ]
    sections += [Section("Your working")] * (len(problem.data) <= MOST_ITEMS_WITH_ROOM)
    return PrintedPage(heading.title, heading.paper, sections, has_name_line=True)


def key_page(problem: Problem, heading: Heading) -> PrintedPage:
    trees, n = problem.trees, len(problem.data)
    answer: list[Block] = [Paragraph(problem.conclusion)] if problem.conclusion else []
    for tree in problem.answer_trees:
        table = exhibits.answer_table(tree, capitalised(method_in_task(tree.method)))
        answer.append(Beside(table, [exhibits.dendrogram(tree, size=(270, 205 - 25 * len(trees)))]))
    if isinstance(problem, TreeProblem) and problem.has_ties:
        answer.append(Paragraph("This is one of several right answers: ties may go either way."))
    sections = [Section("Answer", [*answer, Paragraph(_marking_scheme(problem), "note")])]
    if n <= MOST_ITEMS_WORKED and len(trees) == 1:
        (tree,) = trees
        tables = [exhibits.step_matrix(tree.state(s), f"Step {s + 1}") for s in range(n - 1)]
        flow = Flow([*filter(None, [exhibits.data_table(tree)]), *tables])
        sections.append(Section("Working", [Paragraph(exhibits.matrix_legend(tree), "note"), flow]))
    elif len(trees) == 1 or n <= MOST_ITEMS_WORKED:
        sections.append(Section("Problem", problem.blocks()[:1]))
    subtitle = " · ".join(filter(None, [heading.title, heading.question]))
    return PrintedPage(f"Key: {heading.student}", subtitle, sections)


def _marking_scheme(problem: Problem) -> str:
    within = f"within {Margin.of(problem.answer_trees[0]).around(0):g}, or 0.5% if that is more"
    return {
        "cut": "Marks: the share of the clusters that are right.",
        "cophenetic": f"Accept a height {within}.",
        "dendrograms": "Marks: a third for each dendrogram.",
    }.get(
        problem.kind,
        f"Marks for each step: half for the pair, and half for a height {within}. "
        "After a slip, judge each step from the student's own clusters. After two wrong pairs or "
        "more, a step that is not in this tree counts by the share of right pairs, the last aside.",
    )
