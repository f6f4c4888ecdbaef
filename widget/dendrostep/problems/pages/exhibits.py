"""The tables and the dendrogram of a tree's working, which keys and worked solutions share."""

from typing import Literal

from dendrostep.data import Points
from dendrostep.grading import ClusterNotation, Splitting, pairs_of, right_rule
from dendrostep.problems.pages.blocks import (
    Figure,
    PrintedCell,
    PrintedRow,
    PrintedTable,
    plain_row,
)
from dendrostep.scene.dendrogram.plain import plain_dendrogram
from dendrostep.tree import State, Tree, shorten
from dendrostep.wording import number

MOST_COLUMNS = 8


def dendrogram(
    tree: Tree, title: str = "", by_step: bool = False, size: tuple[int, int] = (270, 180)
) -> Figure:
    """`by_step` spaces the merges evenly, so that only their order can be read."""
    picture = plain_dendrogram(tree, title, by_step, size)
    return Figure(picture, f"{title or 'Dendrogram'}: {steps_in_words(tree)}")


def steps_in_words(tree: Tree) -> str:
    """For a reader who cannot see the dendrogram."""
    pairs = (tree.state(step).pair_nodes or () for step in range(len(tree.heights)))
    return ", then ".join(" + ".join(tree.names[node] for node in pair) for pair in pairs)


def data_table(tree: Tree) -> PrintedTable | None:
    """The coordinates as they are clustered, unless there are none or too many."""
    data = tree.data
    if not isinstance(data, Points) or len(data.columns) > MOST_COLUMNS:
        return None
    columns = [shorten(str(column), 18) for column in data.columns]
    if data.columns == tuple(range(len(columns))):
        columns = [f"x{place + 1}" for place in range(len(columns))]
    points = zip(tree.names.items, data.coordinates, strict=True)
    return PrintedTable(["", *columns], [plain_row(a, [*map(number, xs)]) for a, xs in points])


def step_matrix(step: State, caption: str = "") -> PrintedTable:
    columns, rows = (_split_matrix if step.tree.is_divisive else _merge_matrix)(step)
    return PrintedTable(["", *columns], rows, caption=caption)


def _merge_matrix(step: State) -> tuple[list[str], list[PrintedRow]]:
    """The lower triangle, with the next pair boxed and the recomputed cells shaded."""
    nodes, values = step.nodes.tolist(), step.proximities(step.nodes)
    names = [step.names[node] for node in nodes]
    borders: dict[frozenset[int], Literal["", "best", "tied"]]
    borders = {frozenset(pair): "tied" for pair in step.tie_nodes.tolist()}
    borders[frozenset(step.pair_nodes or ())] = "best"

    def cell(i: int, j: int) -> PrintedCell:
        pair = frozenset((nodes[i], nodes[j]))
        return PrintedCell(step.text(values[i, j]), borders.get(pair, ""), step.last_node in pair)

    rows = [PrintedRow(names[i], [cell(i, j) for j in range(i)]) for i in range(1, len(nodes))]
    return names[:-1], rows


def _split_matrix(step: State) -> tuple[list[str], list[PrintedRow]]:
    """The matrix of the cluster that splits, and under it the figures that decide each move."""
    tree, rule = step.tree, right_rule(step.tree)
    assert step.next_node is not None and isinstance(rule, Splitting)
    members = tree.hierarchy.members(step.next_node)
    items, ends = members.tolist(), set(step.diameter_ends(step.next_node))
    names, values = [tree.names[item] for item in items], step.proximities(members)

    def cell(i: int, j: int) -> PrintedCell:
        is_diameter = i > j and {items[i], items[j]} == ends
        return PrintedCell(
            "·" if i == j else step.text(values[i, j]), "best" if is_diameter else ""
        )

    places = range(len(items))
    rows = [PrintedRow(names[i], [cell(i, j) for j in places]) for i in places]
    splinter, noise = frozenset[int](), rule.slack(frozenset(items))
    for count, move in enumerate(step.moves if len(items) > 2 else ()):
        shown = {
            item: number(0 if abs(urge) <= noise else urge if count else rule.report(urge))
            for item, urge in rule.urges(splinter, frozenset(items) - splinter).items()
        }
        line = [
            PrintedCell(shown.get(i, ""), "best" if i == move.item and move.leaves else "", True)
            for i in items
        ]
        rows.append(PrintedRow(f"urge {count}" if count else "average", line, count == 0))
        splinter |= {move.item}
    return names, rows


def matrix_legend(tree: Tree) -> str:
    if not tree.is_divisive:
        has_ties = any(len(tree.state(count).tie_nodes) for count in range(len(tree.heights)))
        thin = " Thinly boxed: a tie with it." if has_ties else ""
        return f"Boxed: the pair that merges.{thin} Shaded: just recomputed."
    urge = (
        "similarity to the splinter group, less that to the others who remain"
        if tree.data.is_similarity
        else "distance to the others who remain, less that to the splinter group"
    )
    return (
        f"Boxed: the diameter, and each item that leaves. An item's urge to leave is its average "
        f"{urge}. The largest urge, if it is above zero, moves its item."
    )


def answer_columns(tree: Tree) -> list[str]:
    if tree.is_divisive:
        last = "Lowest similarity" if tree.data.is_similarity else "Diameter"
        return ["Step", "One part", "Other part", last]
    last = "Similarity" if tree.data.is_similarity else "Height"
    return ["Step", "One cluster", "Other cluster", last]


def answer_table(tree: Tree, caption: str = "") -> PrintedTable:
    write, steps = ClusterNotation(tree).write, zip(pairs_of(tree), tree.heights, strict=True)
    rows = [
        plain_row(step, [*map(write, pair), number(height)])
        for step, (pair, height) in enumerate(steps, 1)
    ]
    return PrintedTable(answer_columns(tree), rows, "steps", caption)
