import dendrostep as ds
import numpy as np
import pytest
from dendrostep.scene.lettering import badge_width
from dendrostep.scene.pens import BADGE
from dendrostep.scene.picture import Box
from dendrostep.scene.scatter.panel import scatter_picture
from dendrostep.scene.sizes import Size
from dendrostep.scene.step_view import Focus, StepView
from dendrostep.scene.tree_view import TreeView
from drawn import shapes, texts

SIZES = [Size(358, 800), Size(846, 720)]
CHANCE = np.random.default_rng(0)
FOUR_GROUPS = CHANCE.normal(size=(1000, 2)) + np.repeat([(0, 0), (0, 9), (9, 0), (9, 9)], 250, 0)
EVERYWHERE = CHANCE.random((1000, 2))


def lens_in(picture):
    return next((Box(*path.min(0), *path.max(0)) for path in shapes(picture, "backing")), None)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    ("xy", "most"), [(FOUR_GROUPS, 25), (EVERYWHERE, 150)], ids=["four", "all"]
)
def test_the_lens_hides_nothing_for_good_and_a_click_picks_what_it_shows(xy, most, size):
    tree_view, always_hidden = TreeView(ds.cluster(xy, "average")), True
    for step in range(0, 600, 60):
        picture = scatter_picture(view := StepView(tree_view, step, Focus(), size))
        lens, pixels = lens_in(picture), view.placement.pixels
        always_hidden &= (hidden := lens.holds(pixels))
        assert hidden.sum() <= most
        for spot in pixels[hidden]:
            assert not hidden[list(picture.pick(*spot))].any()
        enlarged = [dot for (dot,) in shapes(picture, "dot-medium")]
        assert {*view.hierarchy.members(view.next_node)} <= {
            picture.pick(*at)[0] for at in enlarged
        }
    assert not always_hidden.any()
    other = next(node for node in view.step.nodes if node not in view.pair)
    for focus in (Focus((other,)), Focus(edit=True)):
        assert lens_in(scatter_picture(StepView(tree_view, step, focus, size))) is None


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("n", [14, 20, 30])
def test_the_next_pair_is_always_named_and_never_covered(n, size):
    chance = np.random.default_rng(n)
    xy = chance.normal(size=(n, 2)) + 5 * chance.integers(3, size=(n, 1))
    tree_view = TreeView(ds.cluster(xy, "average", labels=[f"Station {i}" for i in range(n)]))
    for step in range(n - 1):
        picture = scatter_picture(view := StepView(tree_view, step, Focus(), size))
        written = texts(picture, "label") + texts(picture, "badge")
        for node in view.pair:
            assert view.step.names[node] in written or str(node - n + 1) in written
        dots = view.placement.pixels[view.hierarchy.members(view.next_node)]
        for badge in (text for text in picture.texts if text.font == "badge"):
            reach = badge_width(badge.text) / 2, BADGE / 2
            assert not (np.abs(dots - (badge.x, badge.y)) < reach).all(axis=1).any()


def test_clusters_that_were_clicked_can_lie_inside_the_selection():
    focus = Focus(selected=(6,), chosen=(4, 5))
    assert shapes(
        scatter_picture(StepView(TreeView(ds.cluster([0, 1, 5, 7])), 3, focus)), "selected"
    )
