import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.scene.comparison import Comparison
from dendrostep.scene.pens import FONTS
from dendrostep.scene.scene import scene_of
from dendrostep.scene.sheet import comparison_sheet, slide_layout, slide_of, slide_room
from dendrostep.scene.step_view import Focus
from dendrostep.scene.tree_view import TreeView
from drawn import assert_inside, texts
from samples import MAIN_METHODS, blobs


def points(slide, fonts):
    """The least size of text on a page of 960 x 540 points."""
    return slide.zoom * min(FONTS[t.font].size * t.zoom for t in slide.texts if t.font in fonts)


@pytest.mark.parametrize("method", ["ward", "divisive"])
@pytest.mark.parametrize(
    ("data", "panel", "least"),
    [
        ([2, 6, 9, 15, 25], None, 15),
        (ds.datasets.products(), None, 14.9),
        (blobs(16), None, 12),
        (blobs(60), None, 10.4),
        (ds.datasets.customers(), None, 11),
        (ds.datasets.products(), "scatter", 22),
        (ds.datasets.customers(), "matrix", 18),
        (ds.datasets.customers(), "dendrogram", 22),
    ],
)
def test_a_slide_holds_every_word_in_large_type(data, panel, least, method):
    tree_view = TreeView(ds.cluster(data, method))
    layout = slide_layout(tree_view.tree, panel)
    for step in tree_view.steps[:: max(len(tree_view.steps) // 6, 1)]:
        for focus in (Focus(), Focus(moves=2)):
            scene = scene_of(tree_view, step, focus, slide_room(layout))
            assert_inside(slide := slide_of(scene, layout))
            assert slide.width * 9 == slide.height * 16 and points(slide, FONTS) >= least
            if panel is None:
                assert " ".join(texts(slide, "now")) == scene.narration.now
                assert points(slide, ["now"]) >= 14


@pytest.mark.parametrize("count", [1, 2, 4, 8])
def test_a_comparison_is_a_slide_whose_sizes_have_one_reading(count):
    methods = [*MAIN_METHODS, "centroid", "median", "weighted"][:count]
    comparison = Comparison({name: ds.cluster(blobs(90), name) for name in methods}, {})
    scores = pd.DataFrame(np.eye(count), methods, methods)
    slide = comparison_sheet(comparison.scene(7, scores), scores)
    assert_inside(slide)
    assert slide.width * 9 == slide.height * 16
    assert sum(text.startswith("Largest sizes: ") for text in texts(slide, "subtitle")) == count
