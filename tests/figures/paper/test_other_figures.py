"""The heat map, the silhouette plot and the tanglegram, and what all the figures share."""

from itertools import combinations, product

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.figures.fonts import drawable
from dendrostep.figures.paper.untangling import untangle
from hypothesis import given
from hypothesis import strategies as st
from samples import AWKWARD_LABELS, blobs, book
from scipy.stats import zscore

FIGURES = {
    "vertical": lambda tree, groups: tree.plot(k=2, groups=groups).figure,
    "horizontal": lambda tree, groups: tree.plot(orientation="horizontal", groups=groups).figure,
    "heatmap": lambda tree, groups: tree.heatmap(2, groups=groups),
    "tanglegram": lambda tree, _: ds.tanglegram(tree, tree, titles=[r"$\bad{$", "<b>"]),
    "silhouettes": lambda tree, _: tree.plot_silhouettes(2).figure,
}


def texts(labels):
    return [label.get_text() for label in labels]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("kind", FIGURES)
def test_labels_are_whole_plain_in_leaf_order_and_on_the_page(kind):
    table = pd.DataFrame(blobs(6), AWKWARD_LABELS, [r"$\bad{$", "a long name for a column"])
    tree = ds.cluster(table)
    figure = FIGURES[kind](tree, AWKWARD_LABELS)
    drawn, ax = figure.draw_without_rendering() or figure.get_tightbbox(), figure.axes[0]
    names = texts(ax.get_xticklabels() if kind == "vertical" else ax.get_yticklabels())
    in_order = sorted if kind == "silhouettes" else list
    assert in_order(names) == in_order(map(drawable, tree.leaf_order))
    assert (drawn.min > -0.01).all() and (drawn.max < figure.get_size_inches() + 0.01).all()


def test_each_cell_is_under_its_own_row_and_column():
    table = pd.DataFrame(blobs(8, 5), list("pqrstuvw"), list("abcde"))
    for scale, expected in [(False, table), (True, (table - table.mean()) / table.std(ddof=0))]:
        ax = ds.cluster(table, scale=scale).heatmap().axes[0]
        rows, columns = texts(ax.get_yticklabels()), texts(ax.get_xticklabels())
        assert ax.images[0].get_array().data == pytest.approx(
            expected.loc[rows, columns].to_numpy()
        )
        assert tuple(columns) == ds.cluster(expected.T).leaf_order
    kept = ds.cluster(table).heatmap(cluster_columns=False).axes[0]
    assert texts(kept.get_xticklabels()) == list("abcde")


def test_a_matrix_has_its_tree_on_both_sides():
    tree = ds.cluster(ds.distances([[9], [2, 8]]))
    ax = tree.heatmap().axes[0]
    assert texts(ax.get_xticklabels()) == ["A", "C", "B"]
    assert ax.images[0].get_array().tolist() == [[0, 2, 9], [2, 0, 8], [9, 8, 0]]


def test_large_tables_are_averaged_and_their_telling_columns_kept(monkeypatch):
    monkeypatch.setattr("dendrostep.figures.paper.cells.MOST_ROWS", 4)
    monkeypatch.setattr("dendrostep.figures.paper.cells.MOST_COLUMNS", 2)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 6)), columns=list("abcdef"))
    table.loc[::2, ["b", "e"]] += 20
    ax = ds.cluster(table).heatmap(scale=False).axes[0]
    assert sorted(texts(ax.get_xticklabels())) == ["b", "e"]
    assert "2 columns of 6" in ax.get_xlabel()
    assert ax.images[0].get_array()[:, 0].tolist() == pytest.approx([20, 20, 0, 0], abs=1.5)


def test_each_bar_is_its_items_silhouette():
    tree = ds.cluster(book())
    ax = tree.plot_silhouettes(2)
    bars = zip(texts(ax.get_yticklabels()), ax.patches, strict=True)
    expected = dict(zip("ABCDE", tree.item_silhouettes(2)["silhouette"], strict=True))
    assert {name: bar.get_width() for name, bar in bars} == pytest.approx(expected)


def orders(hierarchy, node):
    if node < hierarchy.n:
        return [[node]]
    pairs = list(product(*(orders(hierarchy, part) for part in hierarchy.parts(node))))
    return [a + b for a, b in pairs] + [b + a for a, b in pairs]


@given(st.permutations(range(6)), st.lists(st.integers(0, 9), min_size=6, max_size=6))
def test_untangling_finds_the_fewest_crossings(places, values):
    hierarchy = ds.cluster(values).hierarchy
    crossings = {
        tuple(order): sum(places[a] > places[b] for a, b in combinations(order, 2))
        for order in orders(hierarchy, hierarchy.root)
    }
    order, count = untangle(hierarchy, np.array(places))
    assert count == crossings[tuple(order)] == min(crossings.values())


def test_turning_both_trees_crosses_fewer_lines():
    points = np.random.default_rng(0).random((20, 2))
    trees = [ds.cluster(points, method) for method in ("single", "complete")]
    crossings = []
    for turn_both in (False, True):
        figure = ds.tanglegram(*trees, turn_both=turn_both)
        left, right = (texts(ax.get_yticklabels()) for ax in figure.axes[:2])
        lines = figure.axes[2].collections[0].get_segments()
        assert [left[round(line[0, 1])] for line in lines] == right
        crossings.append(sum(left.index(a) > left.index(b) for a, b in combinations(right, 2)))
        assert figure.texts[0].get_text().startswith(f"{crossings[-1]} crossing")
    assert crossings[1] < crossings[0]


def test_a_tanglegram_matches_items_by_label():
    table = pd.DataFrame(blobs(9), list("pqrstuvwx"))
    tree = ds.cluster(table)
    left, right, _ = ds.tanglegram(tree, ds.cluster(table[::-1])).axes
    assert texts(left.get_yticklabels()) == texts(right.get_yticklabels())
    figure = ds.tanglegram(tree, ds.cluster(table, scale=True))
    assert [ax.get_title() for ax in figure.axes[:2]] == [
        "Ward linkage, unscaled",
        "Ward linkage, scaled",
    ]
    with pytest.raises(ds.InputError, match="1 label that the other lacks, such as 'p'"):
        ds.tanglegram(tree, ds.cluster(table[1:]))


def test_categories_are_drawn_as_ones_and_zeros():
    pets = {"coat": ["fur", None, "scales", "feathers"], "mass": [30, 20, 10, 10]}
    tree = ds.cluster(pets, metric="gower", roles={"coat": "category"})
    ax = tree.heatmap().axes[0]
    cells = ax.images[0].get_array().filled(-1)
    shown = pd.DataFrame(cells, tree.leaf_order, texts(ax.get_xticklabels())).sort_index()
    assert shown["coat: fur"].tolist() == [1, -1, 0, 0] and shown["mass"].tolist() == [1, 0.5, 0, 0]


MONTHS = pd.date_range("2015-01-01", periods=6, freq="MS")
SALES = pd.DataFrame(blobs(8, 6) * np.logspace(0, 4, 8)[:, None], list("pqrstuvw"), MONTHS)


@pytest.mark.parametrize(
    ("names", "are_times"),
    [
        (MONTHS, True),
        (MONTHS.to_period("M"), True),
        (MONTHS.strftime("%b"), True),
        (MONTHS.strftime("sales_%B_%Y"), True),
        (MONTHS.strftime("%d.%m.%y"), True),
        (range(1998, 2004), True),
        (["0h", "2h", "4h", "8h", "16h", "24h"], True),
        ([f"{hour}:30" for hour in range(8, 14)], True),
        ([f"x{n}" for n in range(6)], False),
        (["tax 2020", "rent 2020", "pay 2020", "fuel 2020", "food 2020", "toll 2020"], False),
        (["market", "decor", "marks", "junk", "mayors", "sunk"], False),
    ],
)
def test_dates_and_times_keep_their_order(names, are_times):
    tree = ds.cluster(ds.points(SALES.set_axis(names, axis=1)))
    usual, kept, clustered = (
        texts(tree.heatmap(cluster_columns=choice).axes[0].get_xticklabels())
        for choice in (None, False, True)
    )
    assert kept != clustered and usual == (kept if are_times else clustered)


def test_under_correlation_the_rows_are_standardised():
    tree = ds.cluster(SALES, metric="correlation")
    ax = tree.heatmap().axes[0]
    expected = zscore(SALES.loc[list(tree.leaf_order)].to_numpy(), axis=1)
    assert ax.images[0].get_array().data == pytest.approx(expected)
    assert texts(ax.get_xticklabels())[:2] == ["2015-01-01", "2015-02-01"]


@pytest.mark.parametrize("as_frame", [False, True])
def test_several_groups_are_several_strips(as_frame):
    table = pd.DataFrame({"x": [0, 9, 1, 8], "sex": list("fmmf"), "batch": list("aabb")})
    tree = ds.cluster(table, columns=["x"])
    groups = table[["sex", "batch"]] if as_frame else ["sex", "batch"]
    figure = tree.heatmap(groups=groups)
    [legend] = figure.legends
    colours = dict(zip(texts(legend.get_texts()), legend.get_patches(), strict=True))
    assert list(colours) == ["sex", "f", "m", "batch", "a", "b"]
    for ax, expected in zip(figure.axes[2:4], ["fmmf", "abab"], strict=True):
        shown = [tuple(cell) for cell in ax.images[0].get_array()[:, 0]]
        assert shown == [colours[group].get_facecolor() for group in expected]
    assert len(tree.plot(groups=groups).collections) == 3


def test_a_tanglegram_is_coloured_by_the_recommended_cut():
    tree = ds.cluster(ds.datasets.penguins(scale=True))
    assert tree.suggest_k("height ratio") != tree.suggest_k() == 3
    assert ds.tanglegram(tree, tree).texts[0].get_text().endswith("3 clusters.")
