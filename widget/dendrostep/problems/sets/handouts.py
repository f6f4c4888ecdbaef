"""A problem's two printed pages: the student's, and the marker's."""

from dendrostep.grading.rounding import Margin
from dendrostep.problems.kinds.base import Problem, method_in_task
from dendrostep.problems.kinds.blanks import on_paper
from dendrostep.problems.kinds.whole_trees import TreeProblem
from dendrostep.problems.pages import exhibits
from dendrostep.problems.pages.blocks import Beside, Block, Flow, Page, Paragraph, Section
from dendrostep.wording import capitalised

MOST_ITEMS_WITH_ROOM = 10
"""A larger problem fills its handout, and is worked on the back."""
MOST_ITEMS_WORKED = 6
"""The matrices of a larger problem do not fit on its key's one page."""


def handout_page(problem: Problem, title: str, student: str, question: str) -> Page:
    """`question` is such as "Question 2 of 3", or empty if there is only one."""
    sections: list[Section] = [
        (question or "Problem", problem.blocks()),
        ("Your answer", [Paragraph(problem.notation, "note"), on_paper(problem.forms)]),
    ]
    sections += [("Your working", [])] * (len(problem.data) <= MOST_ITEMS_WITH_ROOM)
    paper = f"Paper {student}" if student.isdigit() else f"Paper for {student}"
    return Page(title, paper, sections, has_name_line=True)


def key_page(problem: Problem, title: str, student: str, question: str) -> Page:
    trees, n = problem.trees, len(problem.data)
    answer: list[Block] = [Paragraph(problem.conclusion)] if problem.conclusion else []
    for tree in problem.answer_trees:
        table = exhibits.answer_table(tree, capitalised(method_in_task(tree.method)))
        answer.append(Beside(table, [exhibits.dendrogram(tree, (270, 205 - 25 * len(trees)))]))
    if isinstance(problem, TreeProblem) and problem.has_ties:
        answer.append(Paragraph("This is one of several right answers: ties may go either way."))
    sections: list[Section] = [("Answer", [*answer, Paragraph(_marking_scheme(problem), "note")])]
    if n <= MOST_ITEMS_WORKED and len(trees) == 1:
        (tree,) = trees
        tables = [exhibits.step_matrix(tree.state(s), f"Step {s + 1}") for s in range(n - 1)]
        flow = Flow([*exhibits.data_tables(tree), *tables])
        sections.append(("Working", [Paragraph(exhibits.matrix_legend(tree), "note"), flow]))
    elif len(trees) == 1 or n <= MOST_ITEMS_WORKED:
        sections.append(("Problem", problem.blocks()[:1]))
    return Page(f"Key: {student}", " · ".join(filter(None, [title, question])), sections)


def _marking_scheme(problem: Problem) -> str:
    within = f"within {Margin.of(problem.answer_trees[0]).around(0):g}, or 0.5% if that is more"
    others = {
        "cut": "Marks: the share of the clusters that are right.",
        "cophenetic": f"Accept a height {within}.",
        "dendrograms": "Marks: a third for each dendrogram.",
    }
    return others.get(problem.kind) or (
        f"Marks for each step: half for the pair, and half for a height {within}. After a slip, "
        "judge each step from the student's own clusters. After two wrong pairs that are no near "
        "misses, a step outside this tree counts by the share of right pairs, the last aside."
    )
