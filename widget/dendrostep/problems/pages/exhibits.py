"""The tables and the dendrogram of a tree's working, which keys and worked solutions share."""

from dendrostep.data import Points
from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.rules.mistakes import right_rule
from dendrostep.grading.rules.replay import pairs_of
from dendrostep.grading.rules.splitting import Splitting
from dendrostep.problems.pages.blocks import Cell, Figure, Row, Table
from dendrostep.problems.worksheet.hints import urge_rule
from dendrostep.scene.dendrogram.plain import plain_dendrogram
from dendrostep.tree import State, Tree, shorten
from dendrostep.wording import number

MOST_COLUMNS = 8


def states_of(tree: Tree) -> list[State]:
    return [tree.state(count) for count in range(len(tree.heights))]


def dendrogram(tree: Tree, size: tuple[int, int], title: str = "", by_step: bool = False) -> Figure:
    """`by_step` spaces the merges evenly, so that only their order can be read."""
    pairs = (step.pair_nodes or () for step in states_of(tree))
    steps = ", then ".join(" + ".join(tree.names[node] for node in pair) for pair in pairs)
    return Figure(plain_dendrogram(tree, title, by_step, size), f"{title or 'Dendrogram'}: {steps}")


def data_tables(tree: Tree) -> list[Table]:
    """One of the coordinates as they are clustered, unless there are none or too many."""
    data = tree.data
    if not isinstance(data, Points) or len(data.columns) > MOST_COLUMNS:
        return []
    rows = zip(tree.names.items, data.coordinates, strict=True)
    columns = [shorten(column, 18) for column in column_names(data)]
    return [Table.of(["", *columns], ((name, map(number, row)) for name, row in rows))]


def column_names(data: Points) -> list[str]:
    is_unnamed = data.columns == tuple(range(len(data.columns)))
    return [f"x{at}" if is_unnamed else str(name) for at, name in enumerate(data.columns, 1)]


def step_matrix(step: State, caption: str = "") -> Table:
    columns, rows = (_split_matrix if step.tree.is_divisive else _merge_matrix)(step)
    return Table(["", *columns], rows, caption=caption)


def _merge_matrix(step: State) -> tuple[list[str], list[Row]]:
    """The lower triangle, with the next pair boxed and the recomputed cells shaded."""
    nodes, values = step.nodes.tolist(), step.proximities(step.nodes)
    names = [step.names[node] for node in nodes]
    borders = {frozenset(pair): "tied" for pair in step.tie_nodes.tolist()}
    borders[frozenset(step.pair_nodes or ())] = "best"

    def cell(i: int, j: int) -> Cell:
        pair = frozenset((nodes[i], nodes[j]))
        return Cell(step.text(values[i, j]), borders.get(pair, ""), step.last_node in pair)

    rows = [Row(names[i], [cell(i, j) for j in range(i)]) for i in range(1, len(nodes))]
    return names[:-1], rows


def _split_matrix(step: State) -> tuple[list[str], list[Row]]:
    """The matrix of the cluster that splits, and under it the figures that decide each move."""
    tree, rule = step.tree, right_rule(step.tree)
    assert step.next_node is not None and isinstance(rule, Splitting)
    members = tree.hierarchy.members(step.next_node)
    items, ends = members.tolist(), set(step.diameter_ends(step.next_node))
    names, values = [tree.names[item] for item in items], step.proximities(members)

    def cell(i: int, j: int) -> Cell:
        is_diameter = i > j and {items[i], items[j]} == ends
        return Cell("·" if i == j else step.text(values[i, j]), "best" * is_diameter)

    places = range(len(items))
    rows = [Row(names[i], [cell(i, j) for j in places]) for i in places]
    splinter, noise = frozenset[int](), rule.slack(frozenset(items))
    for count, move in enumerate(step.moves if len(items) > 2 else ()):
        shown = {
            item: number(0 if abs(urge) <= noise else urge if count else rule.report(urge))
            for item, urge in rule.urges(splinter, frozenset(items) - splinter).items()
        }
        leaver = move.item if move.leaves else None
        line = [Cell(shown.get(item, ""), "best" * (item == leaver), True) for item in items]
        rows.append(Row(f"urge {count}" if count else "average", line, count == 0))
        splinter |= {move.item}
    return names, rows


def matrix_legend(tree: Tree) -> str:
    if not tree.is_divisive:
        has_ties = any(len(step.tie_nodes) for step in states_of(tree))
        thin = " Thinly boxed: a tie with it." if has_ties else ""
        return f"Boxed: the pair that merges.{thin} Shaded: just recomputed."
    return f"Boxed: the diameter, and each item that leaves. {urge_rule(tree)}"


def answer_columns(tree: Tree) -> list[str]:
    if tree.is_divisive:
        last = "Lowest similarity" if tree.data.is_similarity else "Diameter"
        return ["Step", "One part", "Other part", last]
    last = "Similarity" if tree.data.is_similarity else "Height"
    return ["Step", "One cluster", "Other cluster", last]


def answer_table(tree: Tree, caption: str = "") -> Table:
    write, steps = ClusterNotation(tree).write, enumerate(pairs_of(tree))
    rows = ((at + 1, [*map(write, pair), number(tree.heights[at])]) for at, pair in steps)
    return Table.of(answer_columns(tree), rows, style="steps", caption=caption)
