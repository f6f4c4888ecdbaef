"""A problem's two printed pages: the student's, and the marker's."""

from dendrostep.engine import method_phrase
from dendrostep.problems import exhibits
from dendrostep.problems.pages import beside, paragraph, row, section, sheet, table, tag
from dendrostep.problems.problems import Problem
from dendrostep.tree import cluster
from dendrostep.wording import capitalised

MOST_ITEMS_WORKED = 6
"""The matrices of a larger problem do not fit on its key's one page."""


def _given(problem: Problem) -> str:
    given = problem.table
    rows = [row(name, ((cell, "") for cell in line)) for name, line in given.iterrows()]
    return beside(table(["", *given.columns], rows), paragraph(problem.task))


def handout(problem: Problem, title: str, student: str) -> str:
    blanks = [row(count, [("", "")] * 3) for count in range(1, len(problem.data))]
    columns = exhibits.answer_columns(problem.method == "divisive")
    return sheet(
        title,
        f"For: {student}",
        section("Problem", _given(problem)),
        section("Your answer", table(columns, blanks, "steps blank")),
        section("Your working"),
    )


def key(problem: Problem, title: str, student: str) -> str:
    tree, n = cluster(problem.data, problem.method), len(problem.data)
    if n <= MOST_ITEMS_WORKED:
        matrices = [exhibits.step_matrix(tree.state(s), f"Step {s + 1}") for s in range(n - 1)]
        legend = paragraph(exhibits.matrix_legend(tree), "note")
        flow = tag("div", exhibits.data_table(tree), *matrices, kind="flow")
        rest = section("Working", legend, flow)
    else:
        rest = section("Problem", _given(problem))
    return sheet(
        f"Key: {student}",
        f"{title} · {capitalised(method_phrase(problem.method))}",
        section("Answer", beside(exhibits.answer_table(tree), exhibits.dendrogram(tree, 3.4, 2.1))),
        rest,
    )
