from collections import Counter

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.scene.matrix import matrix_table, table_html, table_picture
from dendrostep.scene.matrix.grid import grid_for
from dendrostep.scene.sizes import GAP, Size, arrange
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


@pytest.mark.parametrize(
    "data",
    [
        cities(10),
        cities(12),
        cities(16),
        ds.points(blobs(12) / 50),
        ds.points(blobs(12) * 3000),
        ds.similarities(np.corrcoef(blobs(12, 9))),
        awkwardly_labelled(),
    ],
    ids=lambda data: f"{len(data)} {data.unit}",
)
@pytest.mark.parametrize("size", [Size(640, 1024), LAPTOP, Size(1750, 1080)])
def test_up_to_a_dozen_rows_show_their_numbers_inside_the_panel(data, size):
    tree_view = TreeView(ds.cluster(data, "average"))
    for number in range(max(len(data) - 12, 0), len(data), 3):
        for moves in (0, 99):
            grid = grid_for(table := table_at(tree_view, number, size, moves=moves))
            assert grid.texts or len(table.columns) > 12
            assert grid.edges[-1] <= table.size.width and grid.row_height >= 11.5
            assert len({row.name for row in grid.row_names}) == len(table.rows)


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


def test_a_cell_with_no_room_for_its_number_still_holds_it():
    tree_view = TreeView(ds.cluster(blobs(20)))
    table = table_at(tree_view, 0, predict=True)
    assert grid_for(table).texts is None
    assert (
        f'aria-label="{table.rows[3].name}, {table.rows[9].name}: {table.cells[3][9].text}"'
        in table_html(table)
    )


def test_a_large_matrix_is_a_heat_map_whose_blocks_grow():
    xy = blobs(60)
    tree_view = TreeView(ds.cluster(xy, "average"))
    order = tree_view.tree.hierarchy.leaf_order
    assert table_at(tree_view, 40).heat_map is None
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


@pytest.mark.parametrize("n", [2, 6, 12, 30, 200])
def test_the_panels_fill_any_width_and_never_shrink_their_text(n):
    tree = ds.cluster(blobs(n))
    for room in [Size(width, height) for width in range(300, 2600, 83) for height in (720, 1440)]:
        panels, columns, zoom, _ = arrange(tree, room)
        widths = [size.width for size in panels.values()][:columns]
        used = (sum(widths) + GAP * (columns - 1)) * zoom
        assert zoom >= 1 and min(room.width - 4, 1500) <= used < room.width + 0.01
