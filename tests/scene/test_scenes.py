import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.data import Categories, make_points
from dendrostep.engine import suits
from dendrostep.reading import as_data
from dendrostep.scene.colours import cut_colours
from dendrostep.scene.dendrogram.panel import dendrogram_picture
from dendrostep.scene.matrix import matrix_table
from dendrostep.scene.pens import COLOURS, FONTS, GREY, PALETTE
from dendrostep.scene.scatter.panel import scatter_picture
from dendrostep.scene.scatter.plane import flatten
from dendrostep.scene.scene import scene_of
from dendrostep.scene.sizes import Size
from dendrostep.scene.step_view import Focus, StepView
from dendrostep.scene.tree_view import TreeView
from drawn import assert_inside, shapes, texts
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path
from samples import MAIN_METHODS, awkwardly_labelled, blobs, book
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

PET = {1: Categories(("cat", "dog"), "nominal")}


def table_of(rows, **options):
    return make_points(np.array(rows, float), pd.RangeIndex(len(rows)), ("a", "b"), **options)


def placed(tree_view):
    return StepView(tree_view, tree_view.steps[0], Focus()).placement


DATA = {
    "one item": lambda: [3.0],
    "two items": lambda: [[0, 0], [1, 1]],
    "all equal": lambda: ds.points(np.ones((5, 3))),
    "all equal, many": lambda: np.ones((70, 2)),
    "a line": lambda: [2, 6, 9, 15, 25],
    "growing gaps": lambda: np.arange(1200) ** 2,
    "far from zero": lambda: blobs(12) + 1e8,
    "huge": lambda: blobs(9) * 1e15,
    "tiny": lambda: blobs(9) * 1e-9,
    "grid": lambda: np.indices((9, 9)).reshape(2, -1).T,
    "matrix": book,
    "similarities": lambda: ds.similarities(np.corrcoef(blobs(16, 5))),
    "cosine": lambda: ds.points(blobs(40, 6), metric="cosine"),
    "five columns": lambda: blobs(65, 5),
    "awkward labels": awkwardly_labelled,
    "long labels": lambda: ds.points(blobs(25), labels=[f"Customer name {i}" for i in range(25)]),
    "gaps": lambda: table_of(np.where(np.eye(9, 2, 1), np.nan, blobs(9))),
    "categories": lambda: table_of([(1, 0), (2, 1), (5, 0)], metric="gower", categories=PET),
    "the globe": lambda: ds.points([(51, 0), (-34, 151), (41, -74), (90, 0)], metric="haversine"),
    "top of a large tree": lambda: blobs(2100),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "size"),
    [("single", None), ("centroid", Size(740, 600)), ("divisive", Size(320, 640))],
)
@pytest.mark.parametrize("name", DATA)
def test_every_kind_of_data_stays_on_the_canvas(name, method, size):
    data = as_data(DATA[name]())
    if method == "divisive" and len(data) > 1000:
        method = "complete"
    tree_view = TreeView(ds.cluster(data, method if suits(method, data) else "average"))
    for number in {
        tree_view.steps[int(share * (len(tree_view.steps) - 1))] for share in (0, 0.8, 1)
    }:
        rows = tree_view.step(number).matrix_nodes.tolist()
        cell = tuple(dict.fromkeys([rows[0], rows[-1]]))
        for focus in [Focus(moves=2), Focus(cell), Focus(cut=True), Focus(cell[:1], predict=True)]:
            view = StepView(tree_view, number, focus, size)
            assert_inside(scatter_picture(view))
            assert_inside(dendrogram_picture(view))


def test_no_text_is_too_small_to_read():
    assert min(font.size for font in FONTS.values()) >= 11


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=9),
    st.sampled_from(MAIN_METHODS[:4]),
)
def test_the_panels_show_the_step(xy, method):
    tree = ds.cluster(ds.points(xy), method)
    tree_view = TreeView(tree)
    for step in map(tree.state, range(len(xy))):
        _, scatter, dendrogram = scene_of(tree_view, step.number).panels.values()
        assert sum(len(path) == 4 for path in shapes(dendrogram, "link")) == step.number
        assert len(shapes(dendrogram, "next")) == bool(step.pair_nodes)
        for node in step.nodes[tree.hierarchy.sizes[step.nodes] > 1]:
            members = placed(tree_view).pixels[tree.hierarchy.members(node)]
            hulls = shapes(scatter, f"hull-{tree_view.colours[node]}")
            assert any(Path(hull).contains_points(members).all() for hull in hulls)


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_a_merge_keeps_the_colour_of_the_larger_side(method):
    tree_view = TreeView(ds.cluster(blobs(80), method))
    hierarchy, colours = tree_view.tree.hierarchy, tree_view.colours
    for node in range(80, 159):
        larger, smaller = sorted(hierarchy.parts(node), key=lambda part: -hierarchy.sizes[part])
        assert colours[node] != GREY
        assert colours[smaller] != colours[node]
        assert colours[larger] == (colours[node] if larger >= 80 else GREY)
    few = [colours[node] for node in hierarchy.clusters(len(PALETTE)) if node >= 80]
    assert len(set(few)) == len(few)


def test_clusters_differ_in_colour_while_there_are_colours_to_spare():
    for seed in range(10):
        tree_view = TreeView(
            ds.cluster(np.random.default_rng(seed).integers(9, size=(20 + 5 * seed, 2)))
        )
        for number in tree_view.steps:
            used = [
                colour for colour in StepView(tree_view, number, Focus()).colours if colour != GREY
            ]
            assert len(set(used)) == len(used) or len(used) >= len(PALETTE)


@pytest.mark.parametrize("method", ["ward", "average"])
def test_the_rows_of_a_close_up_differ_in_colour(method):
    tree_view = TreeView(ds.cluster(blobs(120), method))
    for number in range(20, 99, 2):
        rows = matrix_table(StepView(tree_view, number, Focus(is_live=True))).rows
        used = [row.colour for row in rows if row.colour != GREY]
        assert len(rows) < 10 and len(set(used)) == len(used)


@pytest.mark.parametrize("k", [12, 25, 50])
def test_neighbours_differ_in_colour(k):
    xy = np.random.default_rng(k).random((400, 2))
    view = StepView(TreeView(ds.cluster(xy, "ward")), 400 - k, Focus())
    assert (np.diff(view.colours) != 0).all()
    items, nearest = np.arange(400), KDTree(xy).query(xy, 4)[1].T
    are_apart = view.cluster_of(nearest) != view.cluster_of(items)
    assert not (are_apart & (view.colour_of(nearest) == view.colour_of(items))).any()


@pytest.mark.parametrize("k", [2, 7, 20])
def test_a_plot_has_the_steppers_colours(k):
    tree = ds.cluster(blobs(90, 3), "average")
    view = StepView(TreeView(tree), 90 - k, Focus())
    assert cut_colours(tree, k) == [COLOURS[i] for i in view.colour_of(view.step.nodes)]


def test_a_cluster_has_one_colour_in_all_panels():
    tree_view = TreeView(ds.cluster(blobs(26), "complete"))
    view = StepView(tree_view, 12, Focus())
    for picture in scene_of(tree_view, 12, Focus(is_live=True)).panels.values():
        for colour in range(GREY + 1):
            for size in ("large", "medium"):
                for (dot,) in shapes(picture, f"dot-{size}-{colour}"):
                    assert view.colour_of(picture.pick(*dot)[0]) == colour


@pytest.mark.parametrize("data", [blobs(20) * (100, 1), [1, 2, 4], ds.distances("3\n4 5")])
def test_the_scatter_keeps_distances_true(data):
    tree_view = TreeView(ds.cluster(data))
    real = tree_view.tree.data.square()[np.triu_indices(len(tree_view.shown), 1)]
    ratios = pdist(placed(tree_view).pixels) / real
    assert np.allclose(ratios, ratios[0])


@pytest.mark.parametrize(
    ("data", "words"), [(blobs(9, 4), "Projected"), (book(), "MDS"), ([1, 2, 4], "on a line")]
)
def test_the_scatter_says_how_it_was_flattened(data, words):
    assert words in texts(scene_of(TreeView(ds.cluster(data)), 0).panels["scatter"], "subtitle")[0]


@pytest.mark.parametrize("columns", [3, 60])
def test_the_projection_is_scikit_learns(columns):
    xy = blobs(50, columns)
    pca, plane = PCA(2, svd_solver="full"), flatten(ds.points(xy))
    assert np.allclose(plane.xy, pca.fit_transform(xy), atol=1e-6)
    assert f"({pca.explained_variance_ratio_[1]:.0%} of" in plane.axis_titles[1]


@pytest.mark.parametrize("east", [10, 179.5])
def test_places_lie_north_up_and_to_scale(east):
    places = np.array([(60, east), (60, (east + 181) % 360 - 180), (60.7, east)])
    tree_view = TreeView(ds.cluster(ds.points(places, metric="haversine")))
    here, to_the_east, to_the_north = pixels = placed(tree_view).pixels
    assert to_the_east[0] > here[0] and to_the_north[1] < here[1]
    ratios = pdist(pixels) / tree_view.tree.data.square()[np.triu_indices(3, 1)]
    assert np.allclose(ratios, ratios[0], rtol=0.02)


def test_gowers_columns_are_equally_long_and_categories_have_no_axis():
    tree_view = TreeView(ds.cluster(table_of([(20, 9000), (30, 1000), (60, 4000)], metric="gower")))
    assert np.ptp(np.ptp(placed(tree_view).pixels, axis=0)) < 1e-6
    assert flatten(DATA["categories"]()).axis_titles == ()


def test_a_cut_numbers_its_clusters_as_the_tree_does():
    tree_view = TreeView(ds.cluster(blobs(50), "ward"))
    _, scatter, dendrogram = scene_of(tree_view, 47, Focus(cut=True)).panels.values()
    cut = tree_view.tree.numbers(k=3)
    for picture, prefix in [(scatter, "Cluster "), (dendrogram, "")]:
        badges = [text for text in picture.texts if text.font == "badge"]
        assert [text.text for text in badges] == [f"{prefix}{number}" for number in range(3)]
    for number, badge in enumerate(badges):
        assert cut[dendrogram.pick(badge.x, shapes(dendrogram, "dot")[0][0, 1] + 9)[0]] == number


def test_each_linkage_draws_its_own_evidence():
    def evidence(method, pen):
        tree_view = TreeView(ds.cluster([0, 1, 5, 7], method))
        lines = shapes(scene_of(tree_view, 2).panels["scatter"], pen)
        return np.round(placed(tree_view).frame[0].value_at(np.array(lines)[..., 0]), 6).tolist()

    assert evidence("single", "evidence") == [[1, 5]]
    assert evidence("complete", "evidence") == [[0, 7]]
    assert evidence("average", "spoke") == [[0, 5], [0, 7], [1, 5], [1, 7]]
    assert evidence("ward", "evidence") == evidence("centroid", "evidence") == [[0.5, 6]]


def test_an_inversion_is_drawn_as_one():
    tree_view = TreeView(ds.cluster([[0, 6], [5, 4], [1, 1]], "centroid"))
    links = [
        path
        for path in shapes(scene_of(tree_view, 2).panels["dendrogram"], "link")
        if len(path) == 4
    ]
    assert links[1][1, 1] > links[0][1, 1]  # pixels count downwards


def test_predicting_hides_what_comes_next():
    scene = scene_of(TreeView(ds.cluster([1, 2, 3, 7], "single")), 0, Focus(predict=True))
    for picture in scene.panels.values():
        assert not any(shapes(picture, pen) for pen in ("next", "tie", "evidence"))
    assert "A and B" not in " ".join(scene.narration)


def test_the_view_follows_the_action_and_says_so():
    tree = ds.cluster(blobs(1000))
    tree_view = TreeView(tree)
    for number in (0, 300, 700, 950):
        _, scatter, dendrogram = scene_of(tree_view, number).panels.values()
        assert "Zoomed" in texts(dendrogram, "subtitle")[0]
        ghost = shapes(dendrogram, "next")[0]
        assert ghost[1, 1] < 220 and np.ptp(ghost[:, 0]) > 10
        assert max(np.ptp(hull, axis=0).max() for hull in shapes(scatter, "next")) > 14


def test_large_data_shows_its_top_merges_with_counts():
    tree_view = TreeView(ds.cluster(blobs(3000)))
    assert tree_view.steps == range(2799, 3000)
    scene = scene_of(tree_view, 2995)
    assert sum(int(text.strip("()")) for text in texts(scene.panels["dendrogram"], "leaf")) == 3000
    assert "sample" in texts(scene.panels["scatter"], "title")[0]
    assert "top 200" in scene.narration.before


def test_a_map_of_the_world_has_no_latitude_beyond_the_poles():
    places = ds.points([[61, -150], [-37, 175], [52, 0], [-34, 18]], metric="haversine")
    scatter = scene_of(TreeView(ds.cluster(places)), 0, size=Size(860, 720)).panels["scatter"]
    ticks = [abs(float(tick.replace("−", "-"))) for tick in texts(scatter, "y-tick")]
    assert 50 <= max(ticks) <= 90


def test_a_cut_through_one_cloud_says_so():
    for xy, is_doubted in [
        (np.random.default_rng(0).random((200, 2)), True),
        (ds.datasets.customers(), False),
    ]:
        words = scene_of(TreeView(ds.cluster(xy)), 195, Focus(cut=True)).narration.now
        assert ("no real clusters" in words) == is_doubted
