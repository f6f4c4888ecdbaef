"""The report, and figures as files."""

import re
from html import unescape

import dendrostep as ds
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from dendrostep.figures.paper import figure_bytes, report_page
from dendrostep.figures.paper.cluster_map import plot_map
from dendrostep.scene.colours import cut_colours
from matplotlib.colors import to_hex
from samples import awkwardly_labelled, blobs, book
from sklearn.metrics import adjusted_rand_score


def test_the_page_is_whole_offline_and_keeps_text_as_text(tmp_path):
    tree = ds.cluster(awkwardly_labelled())
    page = tree.report(tmp_path / "report.html", 3, title="<script>").read_text("utf-8")
    headings = ["The clusters", "The tree", "The evidence for k", "Data and method", "Members"]
    assert re.findall("<h2>(.*?)</h2>", page) == [*headings, "To reproduce it"]
    assert (
        re.findall(r'<img alt="[^"]*" src="(\w+)', page)
        == ["data"] * 4
        == ["data"] * page.count("<img")
    )
    assert "<script" not in page and "href" not in page and "层次聚类的例子" in page
    assert tree.evidence(3).verdict in page.split("</header>")[0] and not plt.get_fignums()


def test_noise_is_doubted_at_the_top():
    page = report_page(ds.cluster(np.random.default_rng(0).random((50, 2))))
    assert "may be no real clusters" in page.split("</header>")[0]


@pytest.mark.parametrize("data", [[5], book()], ids=["one item", "matrix"])
def test_other_data_has_a_report(data):
    assert "Typical member" in report_page(ds.cluster(data))


def test_known_groups_are_crossed_with_the_clusters():
    tree = ds.cluster(ds.datasets.penguins(scale=True))
    species, clusters = tree.data.table["species"], tree.cut(3)
    page = report_page(tree, groups=["species", "body_mass_g"])
    assert re.findall("Rand index is <b>(.*?)<", page) == [
        f"{adjusted_rand_score(species, clusters):.2f}"
    ]
    table = page.split('aria-label="species by cluster"')[1].split("</table>")[0]
    cells = [int(cell.replace("·", "0")) for cell in re.findall("<td.*?>(.*?)</td>", table)]
    assert cells == pd.crosstab(species, clusters).to_numpy().ravel().tolist()


def test_the_map_has_each_item_in_its_clusters_colour():
    tree = ds.cluster(blobs(30))
    [dots] = plot_map(tree, 3).axes[0].collections
    assert np.array_equal(dots.get_offsets(), tree.data.coordinates)
    expected = np.array(cut_colours(tree, 3))[tree.cut(3)]
    assert [to_hex(colour).upper() for colour in dots.get_facecolors()] == expected.tolist()


def test_a_wide_table_lists_no_shares():
    assert "Share of the distance" not in report_page(ds.cluster(blobs(8, 30), scale=True))


def widest_pair(block):
    return block.max()


TABLE = pd.DataFrame(blobs(12, 4) * [1, 10, 100, 1], columns=["a", "b's", "<c>", "$d"])
FILES = {
    "shops.csv": "Sales\nshop;a;b\nUlm;1.200;4\nGraz;950;3\nBonn;1.100;9\nLinz;7;1",
    "roads.csv": ",A,B,C\nA,0,3,9\nB,4,0,5\nC,9,5,0",
}


@pytest.mark.parametrize(
    "make",
    [
        lambda: ds.cluster(TABLE),
        lambda: ds.cluster(TABLE, widest_pair, scale=True, columns=TABLE.columns[1:]),
        lambda: ds.cluster(
            ds.points(TABLE, labels=TABLE.index + 5), metric="minkowski", p=np.float64(3)
        ),
        lambda: ds.cluster(TABLE, "divisive", roles={"<c>": "ignore"}, items="columns"),
        lambda: ds.cluster(ds.read("shops.csv", decimal=","), "single", scale=True),
        lambda: ds.cluster(ds.read("roads.csv", "distances", symmetrise="upper")),
    ],
)
def test_the_code_in_a_report_makes_the_same_tree(make, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    tree, names = make(), {"table": TABLE, "widest_pair": widest_pair}
    code = re.search("<code>(.*)</code>", report_page(tree, 2), re.DOTALL)[1]
    exec(unescape(re.sub("</?span>", "", code)), names)
    assert np.array_equal(names["tree"].to_scipy(), tree.to_scipy())
    assert names["clusters"]["cluster"].tolist() == tree.cut(2).tolist()


def test_an_upload_is_read_by_the_name_that_it_is_given():
    tree = ds.cluster(ds.read(FILES["shops.csv"].encode(), decimal=","))
    page = unescape(report_page(tree, 2, file="Ann's.csv"))
    assert """data = ds.read("Ann's.csv", decimal=',')""" in page


def test_only_a_page_is_written(tmp_path):
    with pytest.raises(ds.InputError, match="end the name in .html"):
        ds.cluster(book()).report(tmp_path / "data.csv")


@pytest.mark.parametrize(
    ("kind", "suffix", "start"),
    [
        ("dendrogram", ".pdf", b"%PDF"),
        ("heatmap", ".png", b"\x89PNG"),
        ("silhouettes", ".svg", b"<?xml"),
    ],
)
def test_figures_as_bytes(kind, suffix, start):
    assert figure_bytes(ds.cluster(book()), kind, 2, suffix).startswith(start)


def test_the_map_leaves_out_a_name_that_would_run_into_another():
    tree = ds.cluster([[0, 0], [0.01, 0], [9, 9]], labels=["Porto", "Lisbon", "Oslo"])
    assert [text.get_text() for text in plot_map(tree, 1).axes[0].texts] == ["0", "Porto", "Oslo"]


def test_under_correlation_the_tints_are_said_to_be_relative():
    pages = [
        report_page(ds.cluster(TABLE, metric=each), 2) for each in ("correlation", "cityblock")
    ]
    assert ["own level" in page for page in pages] == [True, False]
