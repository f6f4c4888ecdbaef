import dendrostep as ds
import numpy as np
import pytest
import shapely
from dendrostep.scene.scatter.panel import scatter_picture
from dendrostep.scene.step_view import Focus, StepView
from dendrostep.scene.tree_view import TreeView
from drawn import shapes, texts
from hypothesis import example, given, settings
from hypothesis import strategies as st
from matplotlib.path import Path
from samples import MAIN_METHODS, blobs

ON_A_GRID = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=2, max_size=15)


def view_with(data, method, k):
    tree = ds.cluster(data, method)
    return StepView(TreeView(tree), tree.steps_to(k), Focus())


def painted(picture, pen, xy):
    """Which points a pen fills, by the winding rule that every renderer follows."""
    turns = [
        Path(ring).contains_points(xy) * (1 if shapely.LinearRing(ring).is_ccw else -1)
        for ring in shapes(picture, pen)
    ]
    return np.sum(turns, axis=0) != 0


@pytest.mark.parametrize("name", ["rings", "moons"])
def test_an_outline_holds_its_own_points_and_no_others(name):
    view = view_with(getattr(ds.datasets, name)(), "single", 2)
    picture, pixels = scatter_picture(view), view.placement.pixels
    for colour in view.colours:
        members = view.colour_of(np.arange(len(pixels))) == colour
        assert (painted(picture, f"hull-{colour}", pixels) == members).all()


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from(MAIN_METHODS), st.integers(2, 12))
@example(31549, "single", 4)  # the rim doubles back on itself
@example(57, "single", 4)  # another item lies just outside the convex hull
@example(66, "single", 3)  # another item lies deep inside the cluster
def test_outlines_tell_the_truth_with_ties_and_duplicates(seed, method, k):
    xy = np.random.default_rng(seed).integers(12, size=(70, 2))
    view = view_with(xy, method, k)
    for node in view.step.nodes.tolist():
        inside = shapely.contains_xy(view.placement.outlines.of(node), view.placement.pixels)
        assert np.flatnonzero(inside).tolist() == view.hierarchy.members(node).tolist()


def test_on_a_projection_outlines_stay_convex():
    rings = ds.datasets.rings().coordinates
    view = view_with(np.column_stack([rings, np.zeros(len(rings))]), "single", 2)
    assert len(shapes(scatter_picture(view), "hull")) == 2


@settings(max_examples=25, derandomize=True, deadline=None)
@given(ON_A_GRID, st.sampled_from(MAIN_METHODS))
def test_nested_outlines_hold_their_parts_and_no_other_point(xy, method):
    view = view_with(ds.points(xy), method, 1)
    nest, hierarchy, pixels = view.placement.nest, view.hierarchy, view.placement.pixels
    for node in range(hierarchy.n, hierarchy.root + 1):
        inner = [nest.of(part) for part in hierarchy.parts(node) if part >= hierarchy.n]
        assert all(nest.of(node).contains_properly(shape) for shape in inner)
        held = pixels[shapely.contains_xy(nest.of(node), pixels)]
        assert {*map(tuple, held)} == {*map(tuple, pixels[hierarchy.members(node)])}


@pytest.mark.parametrize("method", ["average", "divisive"])
def test_the_last_step_is_the_nested_diagram(method):
    view = view_with(ds.datasets.products(), method, 6 if method == "divisive" else 1)
    picture = scatter_picture(view)
    assert len(shapes(picture, "hull") + shapes(picture, "nest")) == 5
    assert texts(picture, "badge") == list("12345")
    nodes = range(10, 5, -1) if method == "divisive" else range(6, 11)
    for node, badge in zip(nodes, [t for t in picture.texts if t.font == "badge"], strict=True):
        rim = view.placement.nest.of(node).boundary
        assert rim.distance(shapely.Point(badge.x, badge.y)) < 8.5


def test_larger_data_is_not_nested():
    assert not shapes(scatter_picture(view_with(blobs(16), "average", 1)), "nest")
