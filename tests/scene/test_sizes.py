import dendrostep as ds
import numpy as np
from dendrostep.scene.sizes import GAP, Size, arrange


def test_five_digit_distances_leave_the_scatter_beside_the_matrix_on_a_laptop():
    places = np.random.default_rng(0).uniform([-60, -180], [60, 180], (100, 2))
    arrangement = arrange(ds.cluster(places, metric="haversine"), Size(845, 720))
    assert arrangement.columns == 2
    assert arrangement.panels["matrix"].width + GAP + arrangement.panels["scatter"].width == 845
