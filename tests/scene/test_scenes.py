import dendrostep as ds
import numpy as np
import pytest
from dendrostep.scene.lettering import text_width
from dendrostep.scene.moment import Focus
from dendrostep.scene.pens import FONTS, GREY, PALETTE
from dendrostep.scene.scene import scene_of
from dendrostep.scene.stage import Stage
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path
from samples import MAIN_METHODS, awkwardly_labelled, blobs, book
from scipy.spatial.distance import pdist


def shapes(picture, pen):
    """The separate paths of the pens whose names start so."""
    return [
        path[~np.isnan(path[:, 0])]
        for stroke in picture.strokes
        if stroke.pen.startswith(pen)
        for path in np.split(stroke.xy, np.flatnonzero(np.isnan(stroke.xy[:, 0])) + 1)[:-1]
    ]


def texts(picture, font):
    return [text.text for text in picture.texts if text.font.startswith(font)]


def assert_on_the_canvas(scene):
    for picture in scene.panels.values():
        size = picture.width, picture.height
        for path in shapes(picture, ""):
            assert np.isfinite(path).all() and (path > -6).all() and (path - size < 6).all()
        for text in picture.texts:
            font, angle = FONTS[text.font], np.radians(FONTS[text.font].angle)
            before = {"start": 0, "middle": 0.5, "end": 1}[font.align]
            reach = np.outer([-before, 1 - before], [np.cos(angle), -np.sin(angle)])
            ends = (text.x, text.y) + reach * text_width(text.text, text.font)
            assert (ends > -6).all() and (ends - size < 6).all(), text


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
    "top of a large tree": lambda: blobs(2100),
}


@pytest.mark.parametrize("method", ["single", "centroid", "divisive"])
@pytest.mark.parametrize("name", DATA)
def test_every_kind_of_data_stays_on_the_canvas(name, method):
    is_euclidean = name not in ("similarities", "cosine")
    method = method if is_euclidean or method != "centroid" else "average"
    stage = Stage(ds.cluster(DATA[name](), method))
    for number in {stage.steps[int(share * (len(stage.steps) - 1))] for share in (0, 0.4, 0.9, 1)}:
        rows = stage.step(number).matrix_nodes.tolist()
        cell = tuple(dict.fromkeys([rows[0], rows[-1]]))
        for focus in [Focus(moves=2), Focus(cell), Focus(cut=True), Focus(cell[:1], predict=True)]:
            assert_on_the_canvas(scene_of(stage, number, focus))


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=9),
    st.sampled_from(MAIN_METHODS[:4]),
)
def test_the_panels_show_the_step(xy, method):
    tree = ds.cluster(ds.points(xy), method)
    stage = Stage(tree)
    for step in map(tree.state, range(len(xy))):
        matrix, scatter, dendrogram = scene_of(stage, step.number).panels.values()
        assert texts(matrix, "row") == list(ds.Step(step).matrix.index)
        cells = ds.Step(step).matrix.to_numpy()[~np.eye(step.k, dtype=bool)]
        assert np.allclose([*map(float, texts(matrix, "cell"))], cells, rtol=0.05)
        closest = [matrix.pick(*box[:4].mean(axis=0)) for box in shapes(matrix, "next-cell")]
        assert closest[:-1] == ([step.pair_nodes, step.pair_nodes[::-1]] if step.pair_nodes else [])
        assert len(shapes(matrix, "tie")) == 2 * len(ds.Step(step).ties) + bool(
            ds.Step(step).ties
        )  # and the key
        assert sum(len(path) == 4 for path in shapes(dendrogram, "link")) == step.number
        assert len(shapes(dendrogram, "next")) == bool(step.pair_nodes)
        for node in step.nodes[tree.hierarchy.sizes[step.nodes] > 1]:
            members = stage.layout.pixels[tree.hierarchy.members(node)]
            hulls = shapes(scatter, f"hull-{stage.colours[node]}")
            assert any(Path(hull).contains_points(members).all() for hull in hulls)


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_a_merge_keeps_the_colour_of_the_larger_side(method):
    stage = Stage(ds.cluster(blobs(80), method))
    hierarchy, colours = stage.tree.hierarchy, stage.colours
    for node in range(80, 159):
        larger, smaller = sorted(hierarchy.parts(node), key=lambda part: -hierarchy.sizes[part])
        assert colours[node] != GREY
        assert colours[smaller] != colours[node]
        assert colours[larger] == (colours[node] if larger >= 80 else GREY)
    few = [colours[node] for node in hierarchy.clusters(len(PALETTE)) if node >= 80]
    assert len(set(few)) == len(few)


def test_a_cluster_has_one_colour_in_all_panels():
    stage = Stage(ds.cluster(blobs(26), "complete"))
    panels = scene_of(stage, 12).panels.values()
    for picture in panels:
        for colour in range(GREY + 1):
            for size in ("large", "medium"):
                for (dot,) in shapes(picture, f"dot-{size}-{colour}"):
                    assert {stage.colours[node] for node in picture.pick(*dot)} <= {colour}


@pytest.mark.parametrize("data", [blobs(20) * (100, 1), [1, 2, 4], ds.distances("3\n4 5")])
def test_the_scatter_keeps_distances_true(data):
    stage = Stage(ds.cluster(data))
    real = stage.tree.data.square()[np.triu_indices(len(stage.shown), 1)]
    ratios = pdist(stage.layout.pixels) / real
    assert np.allclose(ratios, ratios[0])


@pytest.mark.parametrize(
    ("data", "words"), [(blobs(9, 4), "Projected"), (book(), "MDS"), ([1, 2, 4], "on a line")]
)
def test_the_scatter_says_how_it_was_flattened(data, words):
    assert words in texts(scene_of(Stage(ds.cluster(data)), 0).panels["scatter"], "subtitle")[0]


def test_each_linkage_draws_its_own_evidence():
    def evidence(method, pen):
        stage = Stage(ds.cluster([0, 1, 5, 7], method))
        lines = shapes(scene_of(stage, 2).panels["scatter"], pen)
        return np.round(stage.layout.frame[0].value_at(np.array(lines)[..., 0]), 6).tolist()

    assert evidence("single", "evidence") == [[1, 5]]
    assert evidence("complete", "evidence") == [[0, 7]]
    assert evidence("average", "spoke") == [[0, 5], [0, 7], [1, 5], [1, 7]]
    assert evidence("ward", "evidence") == evidence("centroid", "evidence") == [[0.5, 6]]


def test_an_inversion_is_drawn_as_one():
    stage = Stage(ds.cluster([[0, 6], [5, 4], [1, 1]], "centroid"))
    links = [
        path for path in shapes(scene_of(stage, 2).panels["dendrogram"], "link") if len(path) == 4
    ]
    assert links[1][1, 1] > links[0][1, 1]  # pixels count downwards


def test_predicting_hides_what_comes_next():
    scene = scene_of(Stage(ds.cluster([1, 2, 3, 7], "single")), 0, Focus(predict=True))
    for picture in scene.panels.values():
        assert not any(shapes(picture, pen) for pen in ("next", "tie", "evidence"))
    assert "A and B" not in " ".join(scene.narration)


def test_the_view_follows_the_action_and_says_so():
    tree = ds.cluster(blobs(1000))
    stage = Stage(tree)
    for number in (0, 300, 700, 950):
        matrix, scatter, dendrogram = scene_of(stage, number).panels.values()
        assert {tree.names[node] for node in tree.state(number).pair_nodes} <= {
            *texts(matrix, "row")
        }
        assert f"7 of {1000 - number:,} clusters" in texts(matrix, "subtitle")[-1]
        assert "Zoomed" in texts(dendrogram, "subtitle")[0]
        ghost = shapes(dendrogram, "next")[0]
        assert ghost[1, 1] < 220 and np.ptp(ghost[:, 0]) > 10
        assert max(np.ptp(hull, axis=0).max() for hull in shapes(scatter, "next")) > 14


def test_large_data_shows_its_top_merges_with_counts():
    stage = Stage(ds.cluster(blobs(3000)))
    assert stage.steps == range(2799, 3000)
    scene = scene_of(stage, 2995)
    assert sum(int(text.strip("()")) for text in texts(scene.panels["dendrogram"], "leaf")) == 3000
    assert "sample" in texts(scene.panels["scatter"], "title")[0]
    assert "top 200" in scene.narration.before
