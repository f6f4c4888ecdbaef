import dendrostep as ds
import numpy as np
import pytest
from dendrostep.scene.matrix.grid import grid_for
from dendrostep.scene.scene import scene_of
from dendrostep.scene.sizes import GAP, Size, arrange, panel_widths
from dendrostep.scene.tree_view import TreeView
from samples import MAIN_METHODS, blobs


def test_five_digit_distances_leave_the_scatter_beside_the_matrix_on_a_laptop():
    places = np.random.default_rng(0).uniform([-60, -180], [60, 180], (100, 2))
    arrangement = arrange(ds.cluster(places, metric="haversine"), Size(845, 720))
    assert arrangement.columns == 2
    assert arrangement.panels["matrix"].width + GAP + arrangement.panels["scatter"].width == 845


def test_tiny_distances_leave_a_small_matrix_room_for_its_names():
    names = ["Rousseau", "Hugo", "Zola", "Proust", "Giraudoux", "Balzac"]
    tree = ds.cluster([0, 0.00166, 0.00726, 0.0263, 0.02815, 0.03347], "divisive", labels=names)
    table = scene_of(TreeView(tree), 0, size=Size(1500, 1080)).table
    assert {row.name for row in grid_for(table).row_names} == set(names)


@pytest.mark.parametrize("n", [2, 6, 16, 30, 200])
def test_the_panels_fill_any_window_in_the_same_way_for_every_method(n):
    trees = [ds.cluster(blobs(n) * 300, method) for method in MAIN_METHODS]
    need = panel_widths(trees[0].data)["matrix"]
    for room in [Size(w, h) for w in range(300, 2600, 83) for h in (390, 720, 1100, 1440)]:
        (layout,) = {arrange(tree, room) for tree in trees}
        widths = [size.width for size in layout.panels.values()][: layout.columns]
        words = 268 * (layout.is_tabbed and layout.has_words_beside)
        used = (sum(widths) + GAP * (layout.columns - 1) + words) * layout.zoom
        assert layout.zoom >= 1 and min(room.width - 4, 1500) <= used < room.width + 0.01
        assert widths[0] >= min(need, 358 if words else room.width)
        assert words or room.height > 390 or room.width < 630
        assert layout.is_tabbed or (room.width > 460 and room.height > 390)
