"""The dendrogram for a paper."""

import dendrostep as ds
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from dendrostep.figures.paper import canvas
from dendrostep.figures.paper.groups import Legend, strips_of
from dendrostep.scene.colours import cut_colours
from dendrostep.scene.pens import PALETTE
from matplotlib.colors import to_rgba_array
from samples import blobs, book
from scipy.cluster.hierarchy import dendrogram


def brackets(ax):
    return [path for path in ax.collections[0].get_segments() if len(path) == 4]


@pytest.mark.parametrize("method", ["average", "centroid", "divisive"])
@pytest.mark.parametrize(("orientation", "axis"), [("vertical", 1), ("horizontal", 0)])
def test_it_draws_the_links_that_scipy_does(method, orientation, axis):
    tree = ds.cluster(blobs(15), method)
    theirs = np.sort(dendrogram(tree.to_scipy(), no_plot=True)["dcoord"]).tolist()
    ours = brackets(tree.plot(orientation=orientation))
    assert sorted(sorted(path[:, axis]) for path in ours) == sorted(theirs)


def test_it_is_coloured_by_the_cut():
    tree = ds.cluster(book(), "average")
    colours = [tuple(colour) for colour in tree.plot(k=2).collections[0].get_colors()[:4]]
    assert colours[1] == colours[2] and len({*colours}) == 3  # AB, DE, CDE, and above the cut
    assert [badge.get_text() for badge in tree.plot(k=2).texts] == ["0", "1"]
    assert tree.plot(height=4).lines[0].get_ydata()[0] == 4


def test_a_large_tree_counts_its_leaves():
    names = ds.cluster(np.arange(1200) ** 2, "single").plot().get_xticklabels()
    assert len(names) == 30 and names[0].get_text() == "(1,171)" and names[1].get_text() == "(1)"


def test_similarities_stay_similarities_on_the_users_axes():
    _, ax = plt.subplots()
    assert ds.cluster(ds.similarities("0.9\n0.1 0.2"), "single").plot(ax) is ax
    assert ax.yaxis_inverted() and [path[1, 1] for path in brackets(ax)] == [0.9, 0.2]


def test_leaves_are_coloured_by_their_group():
    ax = ds.cluster(book()).plot(orientation="horizontal", groups=["_x", "y", "y", None, "_x"])
    a, b, c, d, e = (label.get_color() for label in ax.get_yticklabels())
    assert a == e and b == c and len({a, b, d}) == 3
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["_x", "y", "not known"]


def test_a_group_takes_the_colour_of_its_cluster():
    tree = ds.cluster(ds.datasets.penguins(scale=True))
    [known] = strips_of(tree, "species", 3)
    species = [kind.split()[0] for kind in tree.profile(3)["species"]]
    assert [known.colours[known.names.index(name)] for name in species] == cut_colours(tree, 3)


TABLE = pd.DataFrame(
    {"name": list("pqrs"), "x": [1, None, 9, 2], "kind": list("aabc")}, [7, 5, 3, 1]
)


@pytest.mark.parametrize(
    "groups",
    [
        "kind",
        list("abc"),
        list("aabc"),
        TABLE["kind"],
        TABLE["kind"].sort_index(),
        TABLE.set_index("name")["kind"][::-1],
        {"s": "c", "r": "b", "p": "a"},
    ],
)
def test_groups_reach_the_right_items(groups):
    [known] = strips_of(ds.cluster(TABLE, labels="name", missing="drop"), groups, None)
    assert [known.names[code] for code in known.codes] == ["a", "b", "c"]


def test_the_rarest_of_many_groups_share_a_colour():
    [known] = strips_of(ds.cluster(blobs(22)), [f"{n:02}" for n in [*range(20), 19, 19]], None)
    assert known.names[-2:] == ["19", "9 others"] and len(set(known.colours)) == len(known.names)


@pytest.mark.parametrize(
    ("doses", "legend"),
    [(np.linspace(0, 50, 40), "0 10 20 30 40 50"), (np.repeat([0, 1, 10, 100], 10), "0 1 10 100")],
)
def test_a_number_is_a_gradient(doses, legend):
    [known] = strips_of(ds.cluster(blobs(40)), doses, None)
    lightness = to_rgba_array(known.colours)[known.codes].sum(axis=1)
    assert np.array_equal(np.diff(lightness) < 0, np.diff(doses) > 0)
    assert Legend([known]).names == legend.split()


def test_codes_are_categories():
    [known] = strips_of(ds.cluster(blobs(6)), [0, 1, 2] * 2, None)
    assert known.colours == list(PALETTE[:3])


def test_up_to_a_hundred_names_are_all_shown():
    tree = ds.cluster(blobs(64), labels=[f"line {n}" for n in range(64)])
    assert len(tree.plot().get_xticklabels()) == len(tree.plot_silhouettes(2).get_yticks()) == 64


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"orientation": "left"}, "'vertical' or 'horizontal'"),
        ({"groups": "knid"}, "Did you mean 'kind'"),
        ({"groups": ["a"]}, "1 entries, for 3 items"),
        ({"groups": {"z": 1}}, "none of the items"),
    ],
)
def test_bad_options_are_refused_before_a_figure_is_made(options, cause):
    with pytest.raises(ds.InputError, match=cause):
        ds.cluster(TABLE, missing="drop").plot(**options)
    assert not plt.get_fignums()


def test_links_at_about_zero_are_not_cut_off_by_the_edge_of_the_axes():
    ax = ds.cluster([0, 1e-9, 2e-9, 5]).plot(orientation="horizontal")
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1]
    x, y = ax.transData.transform((0, 0.5)).round().astype(int)
    assert pixels[y, x, :3].min() < 200


def test_the_same_names_are_measured_in_every_session(monkeypatch):
    monkeypatch.setattr(canvas, "MOST_MEASURED", 1)
    assert canvas.widest(map(chr, range(65, 91)), 9) == canvas.widest("Z", 9)  # not a set's last
