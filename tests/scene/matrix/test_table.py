from collections import Counter
from itertools import product

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.scene.lettering import text_width
from dendrostep.scene.matrix import matrix_table, table_html, table_picture
from dendrostep.scene.matrix.grid import grid_for
from dendrostep.scene.sheet import slide_layout, slide_room
from dendrostep.scene.sizes import Size, arrange
from dendrostep.scene.step_view import Focus, StepView
from dendrostep.scene.tree_view import TreeView
from drawn import assert_inside
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import MAIN_METHODS, awkwardly_labelled, blobs
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist

LAPTOP = Size(846, 720)
SMALL_GRIDS = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=9)


def table_at(tree_view, step, size=LAPTOP, **focus):
    return matrix_table(StepView(tree_view, step, Focus(**focus), size))


def marked(table, mark):
    return {
        frozenset([row.node, column.node])
        for row, cells in zip(table.rows, table.cells, strict=True)
        for column, cell in zip(table.columns, cells, strict=True)
        if mark in cell.marks
    }


def numbers(table):
    return np.array([[float(cell.text) for cell in row] for row in table.cells])


@settings(max_examples=25)
@given(SMALL_GRIDS, st.sampled_from(MAIN_METHODS[:4]))
def test_the_table_shows_the_step_with_its_closest_pair_and_ties(xy, method):
    tree_view = TreeView(ds.cluster(ds.points(xy), method))
    for number in range(len(xy) - 1):
        table, step = table_at(tree_view, number), tree_view.step(number)
        assert np.allclose(numbers(table), tree_view.tree.step(number).matrix, rtol=0.05)
        assert marked(table, "next") == {frozenset(step.pair_nodes)}
        assert marked(table, "tie") == {*map(frozenset, step.tie_nodes.tolist())}


@settings(max_examples=15)
@given(SMALL_GRIDS, st.sampled_from([*MAIN_METHODS[:4], "centroid"]))
def test_an_opened_merge_ends_in_the_next_steps_row(xy, method):
    tree_view = TreeView(ds.cluster(ds.points(xy), method))
    for number in range(len(xy) - 2):
        opened, after = table_at(tree_view, number, moves=99), table_at(tree_view, number + 1)
        place = [row.node for row in opened.rows].index(len(xy) + number)
        assert {row.node for row in opened.rows[place - 2 : place]} == {
            *tree_view.step(number).pair_nodes
        }
        worked = [float(cell.text) for cell in opened.cells[place] if cell.text]
        (new,) = [row for row, header in enumerate(after.rows) if header.parts]
        assert np.allclose(worked, np.delete(numbers(after)[new], new), rtol=0.01)


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_the_last_step_is_the_items_matrix_in_leaf_order_with_a_block_for_each_cluster(method):
    xy = blobs(8)
    tree = ds.cluster(xy, method)
    table = table_at(TreeView(tree), 7)
    order = [row.node for row in table.rows]
    assert order == tree.hierarchy.leaf_order.tolist()
    assert np.allclose(numbers(table), cdist(xy[order], xy[order]), rtol=0.01)
    clusters = {frozenset(tree.hierarchy.members(node)) for node in range(8, 14)}
    assert {frozenset(order[block.start : block.end]) for block in table.blocks} == clusters


def cities(n):
    names = [f"Saint Something {letter}" for letter in "ABCDEFGHIJKLMNOP"[:n]]
    return ds.points(np.random.default_rng(0).integers(0, 2500, (n, 2)), labels=names)


SWEPT = {
    "products": ds.datasets.products,
    "12 cities": lambda: cities(12),
    "12 small": lambda: ds.points(blobs(12) / 50),
    "12 large": lambda: ds.points(blobs(12) * 3000),
    "12 correlations": lambda: ds.similarities(np.corrcoef(blobs(12, 9))),
    "awkward": awkwardly_labelled,
    "a near tie": lambda: np.cumsum([0, 0.1111, 0.1112, *np.sqrt([0.2, 0.3, 0.5, 0.6])]),
    "16 cities": lambda: cities(16),
    "addresses": ds.datasets.addresses,
    "18 letters": lambda: ds.points(blobs(18)),
    "customers": ds.datasets.customers,
}
WINDOWS = [(300, 640), (358, 800), (640, 720), LAPTOP, (1180, 720), (1480, 1080), (2400, 1440)]
MODES = [{}, {"moves": 1}, {"moves": 99}, {"predict": True}, {"cut": True}]


def rows_on_show(table):
    """How many, once it is sure that each has its name and all of its numbers inside the panel."""
    grid, (width, height) = grid_for(table), table.size
    assert grid.edges[-1] <= (grid.heat_map.left - 6 if grid.heat_map else width)
    assert grid.row_height >= 12 and grid.top + grid.row_height * len(table.rows) <= height + 0.01
    for cells, texts in zip(table.cells, grid.texts, strict=True):
        for cell, text, room in zip(cells, texts, grid.widths, strict=True):
            assert text.lstrip("0") == cell.text.lstrip("0") and (text or "spent" in cell.marks)
            assert text_width(text, "cell-small") < room
    row_names, column_names = (
        [row.name for row in grid.row_names],
        [*map("".join, grid.column_names)],
    )
    for names, headers in [(row_names, table.rows), (column_names, table.columns)]:
        assert len(set(names)) == len(headers)
        assert all("…" not in name or len(name) > 3 for name in names)
    return len(table.columns)


@pytest.mark.parametrize("method", ["average", "divisive"])
@pytest.mark.parametrize("name", SWEPT)
def test_a_matrix_has_its_names_and_numbers_and_more_room_never_shows_less(name, method):
    tree_view = TreeView(tree := ds.cluster(SWEPT[name](), method))
    n = len(tree.data)
    rooms = [arrange(tree, Size(*window)) for window in WINDOWS]
    slides = [slide_room(slide_layout(tree, panel)) for panel in (None, "matrix")]
    counts = [1, 2, n] if tree.is_divisive else [n, 20, 17, 16, 15, 13, 9, 4, 2, 1]
    for k, mode in product({min(k, n) for k in counts}, MODES):
        number = tree.steps_to(k)
        tables = [table_at(tree_view, number, room, **mode) for room in rooms + slides]
        shown = [*map(rows_on_show, tables)]
        assert shown == sorted(shown), (k, mode)
        whole = n if tree.is_divisive or k == 1 else k
        assert shown[WINDOWS.index(LAPTOP)] == whole or whole > 12
        if mode.keys() <= {"moves"} and tree_view.step(number).pair_nodes:
            assert all(marked(table, "next") for table in tables)


def test_a_crowded_matrix_keeps_the_digits_that_tell_the_closest_pair():
    line = np.cumsum([0, 1.11111, 1.11112, *np.sqrt(np.arange(2, 15))])
    table = table_at(TreeView(ds.cluster(line, "single")), 0)
    assert [cell.text for cell in table.cells[1][:4]] == ["1.11111", "0", "1.11112", "2.5"]


def test_a_laptop_shows_all_the_addresses_and_their_years():
    table = table_at(TreeView(ds.cluster(ds.datasets.addresses(), "average")), 0, moves=99)
    years = [label[-4:] for label in ds.datasets.addresses().labels]
    assert [name[-4:] for (name,) in grid_for(table).column_names] == years


@pytest.mark.parametrize("method", ["centroid", "divisive"])
@pytest.mark.parametrize(
    "data",
    [
        np.ones((5, 3)),
        blobs(9) * 1e15,
        blobs(9) * 1e-9,
        blobs(65, 5),
        cities(16),
        awkwardly_labelled(),
    ],
    ids=["equal", "huge", "tiny", "many", "cities", "awkward"],
)
def test_a_table_drawn_for_a_slide_stays_inside_its_picture(data, method):
    tree_view = TreeView(ds.cluster(data, method))
    for number in tree_view.steps[:: len(tree_view.steps) // 4]:
        for moves in (0, 99):
            assert_inside(table_picture(table_at(tree_view, number, None, moves=moves)))


def test_a_large_matrix_is_a_heat_map_whose_blocks_grow():
    xy = blobs(60)
    tree_view = TreeView(ds.cluster(xy, "average"))
    order = tree_view.tree.hierarchy.leaf_order
    assert table_at(tree_view, 48).heat_map is None
    for number in (0, 20, 39, 57):
        table = table_at(tree_view, number)
        sizes = tree_view.tree.cut(k=60 - number).value_counts()
        assert sorted(b.end - b.start for b in table.heat_map.blocks) == sorted(sizes[sizes > 1])
        assert marked(table, "next") == {frozenset(linkage(xy, "average")[number, :2])}
    by_distance = cdist(xy[order], xy[order]).ravel().argsort()
    assert (np.diff(table.heat_map.levels.ravel()[by_distance].astype(int)) <= 0).all()
    assert table_picture(table).rasters


@pytest.mark.parametrize("size", [LAPTOP, None])
def test_a_question_hides_its_answer_in_the_window_and_in_the_leaf_order(size):
    tree_view = TreeView(ds.cluster(ds.datasets.customers(), "average"))
    places, neighbours, steps = Counter(), 0, range(0, 170, 2)
    for number in steps:
        view, pair = (
            StepView(tree_view, number, Focus(predict=True), size),
            tree_view.step(number).pair_nodes,
        )
        rows = [row.node for row in matrix_table(view).rows]
        places[frozenset(map(rows.index, pair))] += 1
        leaves = view.in_order(view.step.nodes).tolist()
        neighbours += abs(leaves.index(pair[0]) - leaves.index(pair[1])) == 1
    assert max(places.values()) < len(steps) / 5 and neighbours < len(steps) / 10


def test_a_question_orders_an_unsplit_cluster_as_the_input_does():
    tree_view = TreeView(ds.cluster(blobs(30), "divisive"))
    view = StepView(tree_view, 2, Focus(predict=True))
    order = view.in_order(np.arange(30))
    clusters = view.place_of(order)
    assert (np.diff(clusters) >= 0).all() and (np.diff(order)[np.diff(clusters) == 0] > 0).all()
    assert tree_view.step(2).moves[0].item in [row.node for row in matrix_table(view).rows]


def test_names_stay_text():
    html = table_html(table_at(TreeView(ds.cluster(awkwardly_labelled())), 0))
    assert "<img" not in html and "</script" not in html and "&lt;img" in html
