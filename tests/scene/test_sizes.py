import dendrostep as ds
import numpy as np
from dendrostep.scene.matrix.grid import grid_for
from dendrostep.scene.scene import scene_of
from dendrostep.scene.sizes import GAP, Size, arrange
from dendrostep.scene.tree_view import TreeView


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
