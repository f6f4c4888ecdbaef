"""The work so far as a scene. Nothing in it depends on an answer that is still to be given."""

from functools import lru_cache

import numpy as np

from dendrostep.arrays import Ints
from dendrostep.engine import Merges, method_phrase
from dendrostep.grading import Margin
from dendrostep.problems.worksheet.summary import summary_lines
from dendrostep.problems.worksheet.work import MergeWork, SplitWork, Work
from dendrostep.scene.dendrogram.panel import dendrogram_picture
from dendrostep.scene.matrix import Block, Cell, Header, Table, headers_for, matrix_table
from dendrostep.scene.matrix.grid import INPUT_CELL, NARROW_NAMES, WIDE_NAMES
from dendrostep.scene.narration import Narration
from dendrostep.scene.scatter.panel import scatter_picture
from dendrostep.scene.scene import Scene
from dendrostep.scene.sizes import LEAST_WIDTH, USUAL_HEIGHT, Arrangement, Size, arrange
from dendrostep.scene.step_view import Focus, StepView
from dendrostep.scene.tree_view import TreeView
from dendrostep.tree import Tree, cell_texts
from dendrostep.wording import capitalised, counted

ROW, PLAIN_CELL, HEADINGS, UPRIGHT_NAMES = 22, 40, 90, 60
"""In pixels: a row's height, a cell's width, and the room above the rows."""


def worksheet_arrangement(tree: Tree, room: Size | Arrangement | None) -> Arrangement:
    """The whole matrix is always shown, with a row of boxes to type in."""
    n, has_words = len(tree.data), max(map(len, tree.names.items)) > 3
    cell = PLAIN_CELL if tree.is_divisive else INPUT_CELL
    width = max((WIDE_NAMES if has_words else NARROW_NAMES) + n * cell, LEAST_WIDTH)
    height = max(HEADINGS + UPRIGHT_NAMES * has_words + (n + 1) * ROW, USUAL_HEIGHT)
    return arrange(tree, room, Size(width, height))


def view_of(work: Work, room: Size | Arrangement | None) -> StepView:
    """A merge is drawn as soon as its pair is found, and a split once it is settled."""
    number = work.step.number if work.tree.is_divisive else work.links_known
    splinter = work.splinter if isinstance(work, SplitWork) else None
    focus = Focus(work.selected, tuple(splinter or ()), predict=not work.is_finished, is_live=True)
    arrangement = worksheet_arrangement(work.tree, room)
    return StepView(_known_so_far(work.tree, work.links_known), number, focus, arrangement)


@lru_cache(maxsize=8)
def _known_so_far(tree: Tree, links: int) -> TreeView:
    """A view whose tree has only the heights that the student has found.

    A question hides the links to come, but its axis and its unsplit clusters would show heights.
    """
    data, heights = tree.data, tree.merges.heights.copy()
    if tree.is_divisive:
        heights[: len(heights) - links] = -data.ceiling
    else:
        farthest = data.square()[np.triu_indices(len(data), 1)].max()
        heights[links:] = heights[:links].max(initial=farthest)
    return TreeView(Tree(data, tree.rule, Merges(tree.merges.children, heights)))


def scene_of_work(work: Work, view: StepView) -> Scene:
    panels = {"scatter": scatter_picture(view), "dendrogram": dendrogram_picture(view)}
    if work.is_finished:
        table = matrix_table(view)
    elif isinstance(work, MergeWork):
        table = _merge_table(work, view)
    else:
        assert isinstance(work, SplitWork)
        table = _split_table(work, view)
    return Scene(panels, narration_of(work), table)


def narration_of(work: Work) -> Narration:
    count, noun = len(work.tree.data) - 1, "split" if work.tree.is_divisive else "merge"
    if work.is_finished:
        return Narration(f"{counted(count, noun)} made", work.reply.text, summary_lines(work)[0])
    status = f"{capitalised(noun)} {work.step.number + 1} of {count}"
    return Narration(status, work.reply.text, work.prompt)


def _plain_table(work: Work, view: StepView, nodes: Ints, rows: tuple[Header, ...]) -> Table:
    """The matrix as it would be on paper: no cell is shaded, so the numbers have to be read."""
    step, tree = work.step, work.tree
    texts = cell_texts(step, step.proximities(nodes), decimals=Margin.of(tree).decimals)

    def marks(a: int, b: int) -> tuple[str, ...]:
        return ("diagonal",) if a == b else ("wrong",) * ({a, b} == set(work.selected))

    cells = tuple(
        tuple(Cell(text, marks=marks(a, b)) for b, text in zip(nodes, line, strict=True))
        for a, line in zip(nodes, texts, strict=True)
    )
    columns = tuple(row._replace(name=row.short or row.name, count="") for row in rows)
    subtitle = f"{capitalised(method_phrase(tree.method))}, {tree.data.unit}"
    return Table("Proximity matrix", subtitle, rows, columns, cells, view.sizes["matrix"])


def _merge_table(work: MergeWork, view: StepView) -> Table:
    """While a row is typed, the pair's rows lie together with the new one under them."""
    step, nodes = work.step, work.step.nodes
    table = _plain_table(work, view, nodes, headers_for(view, nodes))
    if not work.blanks:
        return table
    assert step.next_node is not None and step.pair_nodes is not None
    pair, after = step.pair_nodes, work.tree.state(step.number + 1)
    values = work.tree.data.in_own_units(after.dissimilarities(np.array([step.next_node]), nodes))
    answers = cell_texts(after, values[0], decimals=Margin.of(work.tree).decimals)

    def old_cell(row: int, column: int, cell: Cell) -> Cell:
        if row not in pair or column in pair:
            return Cell(cell.text, marks=("spent",))
        return Cell(cell.text, marks=("source",) * (column == work.cell and bool(work.hint)))

    def new_cell(column: int, answer: str) -> Cell:
        if column in work.blanks:
            typed = work.blanks[column]
            return Cell(typed, marks=("wrong",) * bool(typed), is_input=True)
        return Cell(marks=("spent",)) if column in pair else Cell(answer, marks=("right",))

    lines = [
        (
            header._replace(marks=(), parts=()),
            tuple(old_cell(header.node, *each) for each in zip(nodes.tolist(), cells, strict=True)),
        )
        for header, cells in zip(table.rows, table.cells, strict=True)
    ]
    (new,) = headers_for(view, np.array([step.next_node]))
    first, second = np.flatnonzero(np.isin(nodes, pair))
    new_line = new._replace(parts=()), tuple(map(new_cell, nodes.tolist(), answers))
    lines[first + 1 : first + 1] = [lines.pop(second), new_line]
    rows, cells = zip(*lines, strict=True)
    return table._replace(rows=rows, cells=cells)


def _split_table(work: SplitWork, view: StepView) -> Table:
    """The items by cluster. One that moves goes to the top of its cluster, into a block."""
    step, hierarchy, splinter = work.step, work.tree.hierarchy, work.splinter or []
    order: list[int] = []
    blocks = []
    for node in step.nodes.tolist():
        members, colour = hierarchy.members(node).tolist(), int(view.colour_of(node))
        gone = splinter if node == step.next_node else []
        blocks.append(Block(len(order), len(order) + len(members), colour))
        blocks += [Block(len(order), len(order) + len(gone), colour, 1)] * bool(gone)
        order += [*gone, *(item for item in members if item not in gone)]
    rows = tuple(
        row._replace(marks=("selected",)) if row.node in splinter else row
        for row in headers_for(view, np.array(order))
    )
    table = _plain_table(work, view, np.array(order), rows)._replace(blocks=tuple(blocks))
    if work.splinter is None or step.next_node is None:
        return table
    inside = set(hierarchy.members(step.next_node).tolist())

    def shown(row: int, column: int, cell: Cell) -> Cell:
        if not inside >= {row, column} or row in splinter:
            return cell._replace(marks=("spent",))
        return cell._replace(marks=("worked",)) if column in splinter else cell

    cells = tuple(
        tuple(shown(row, column, cell) for column, cell in zip(order, line, strict=True))
        for row, line in zip(order, table.cells, strict=True)
    )
    key = (("worked", "to the splinter group"),) * bool(splinter)
    return table._replace(cells=cells, key=key)
