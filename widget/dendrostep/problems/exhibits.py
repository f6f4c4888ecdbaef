"""The tables and the picture that handouts, keys and worked solutions are made of."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from textwrap import fill
from typing import Any

from dendrostep.data import Points
from dendrostep.grading import ClusterNotation, Splitting, right_rule
from dendrostep.problems.pages import row, table
from dendrostep.tree import State, Tree, shorten
from dendrostep.wording import number

MOST_COLUMNS = 8
# Widths, counted in digits of the widest common font.
PAGE_DIGITS, PADDING, BOLD = 78, 1.5, 1.15


def shows_coordinates(tree: Tree) -> bool:
    return isinstance(tree.data, Points) and len(tree.data.columns) <= MOST_COLUMNS


def data_table(tree: Tree) -> str:
    """The coordinates as they are clustered, or nothing if there are none or too many."""
    data = tree.data
    if not isinstance(data, Points) or not shows_coordinates(tree):
        return ""
    cells = [[number(value) for value in point] for point in data.coordinates]
    columns = [shorten(str(column), 18) for column in data.columns]
    if data.columns == tuple(range(len(columns))):
        columns = [f"x{place + 1}" for place in range(len(columns))]
    rows = [
        row(name, ((cell, "") for cell in line))
        for name, line in zip(tree.names.items, cells, strict=True)
    ]
    return _fitted(columns, rows, tree.names.items, cells, "")


def _fitted(
    columns: Sequence[str], rows: list[str], margin: list[str], cells: list[list[str]], title: str
) -> str:
    """A table of equal columns. To fit the page its headings turn upright, and then it shrinks."""
    widest_cell = max(len(cell) for line in cells for cell in line)
    lead = BOLD * max(map(len, margin)) + PADDING
    flat = lead + sum(max(BOLD * len(name), widest_cell) + PADDING for name in columns)
    upright = flat > PAGE_DIGITS and max(map(len, columns)) > widest_cell
    width = lead + len(columns) * (widest_cell + PADDING) if upright else flat
    style = f"--cell:{widest_cell - 0.5}ch;font-size:{min(1, PAGE_DIGITS / width):.2f}em"
    return table(["", *columns], rows, "upright" if upright else "", style, title)


def merge_matrix(step: State, caption: str = "") -> str:
    """The lower triangle, with the next pair boxed and the recomputed cells shaded."""
    nodes = step.nodes.tolist()
    names = [step.tree.names[node] for node in nodes]
    marks = {frozenset(pair): "tied" for pair in step.tie_nodes.tolist()}
    marks[frozenset(step.pair_nodes or ())] = "best"
    values = step.proximities(step.nodes)
    cells = [[number(value) for value in values[i, :i]] for i in range(1, len(nodes))]

    def mark(a: int, b: int) -> str:
        return marks.get(frozenset((a, b)), "") + (" new" if step.last_node in (a, b) else "")

    rows = [
        row(names[i], ((cell, mark(nodes[i], nodes[j])) for j, cell in enumerate(line)))
        for i, line in enumerate(cells, start=1)
    ]
    return _fitted(names[:-1], rows, names[1:], cells, caption)


def split_matrix(step: State, caption: str = "") -> str:
    """The matrix of the cluster that splits, and under it the figures that decide each move."""
    tree, rule = step.tree, right_rule(step.tree)
    assert step.next_node is not None and isinstance(rule, Splitting)
    members = tree.hierarchy.members(step.next_node)
    items, ends = members.tolist(), set(step.diameter_ends(step.next_node))
    names = [tree.names[item] for item in items]
    cells = [[number(value) for value in line] for line in step.proximities(members)]
    rows = [
        row(
            names[i],
            [
                ("·" if i == j else cell, "best" if i > j and {a, items[j]} == ends else "")
                for j, cell in enumerate(cells[i])
            ],
        )
        for i, a in enumerate(items)
    ]
    splinter: frozenset[int] = frozenset()
    for count, move in enumerate(step.moves if len(items) > 2 else ()):
        urges = rule.urges(splinter, frozenset(items) - splinter)
        noise = rule.slack(frozenset(items))
        shown = {
            item: number(0 if abs(urge) <= noise else urge if count else rule.report(urge))
            for item, urge in urges.items()
        }
        cells.append(list(shown.values()))
        line = [
            (shown.get(item, ""), "new best" if item == move.item and move.leaves else "new")
            for item in items
        ]
        rows.append(row(f"pull {count}" if count else "mean", line, "" if count else "first-total"))
        splinter |= {move.item}
    return _fitted(names, rows, [*names, "pull 1"], cells, caption)


def step_matrix(step: State, caption: str = "") -> str:
    return (split_matrix if step.tree.is_divisive else merge_matrix)(step, caption)


def matrix_legend(tree: Tree) -> str:
    if not tree.is_divisive:
        has_ties = any(len(tree.state(count).tie_nodes) for count in range(len(tree.heights)))
        dashed = " Dashed: a tie with it." if has_ties else ""
        return f"Boxed: the pair that merges.{dashed} Shaded: just recomputed."
    pull = (
        "similarity to the splinter group less that to the rest"
        if tree.data.is_similarity
        else "distance to the rest less that to the splinter group"
    )
    return (
        f"Boxed: the diameter, and each item that leaves. Pull: an item's mean {pull}. "
        "The largest pull, if it is above zero, moves its item."
    )


def answer_columns(top_down: bool) -> list[str]:
    if top_down:
        return ["Step", "One part", "Other part", "Diameter"]
    return ["Step", "One cluster", "Other cluster", "Height"]


def answer_table(tree: Tree) -> str:
    rows, write = [], ClusterNotation(tree).write
    for count, height in enumerate(tree.heights):
        sides = map(tree.hierarchy.members, tree.state(count).pair_nodes or ())
        pair = [write(frozenset(side.tolist())) for side in sides]
        rows.append(row(count + 1, [(cell, "") for cell in [*pair, number(height)]]))
    return table(answer_columns(tree.is_divisive), rows, "steps")


def dendrogram(tree: Tree, width: float, height: float) -> str:
    """An image, sized in inches. Its labels stay text, so the reader's fonts cover any script."""
    from matplotlib import rc_context, style
    from matplotlib.figure import Figure

    svg = BytesIO()
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "dendrostep", "font.size": 9}
    with style.context("default"), rc_context(settings):
        figure = Figure(figsize=(width, height), layout="constrained")
        axes = tree.plot(figure.add_subplot())
        axes.set_title("")
        axes.yaxis.label.set_text(fill(axes.get_ylabel(), 26))
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    source = f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"
    return f'<img alt="The dendrogram" src="{source}">'
