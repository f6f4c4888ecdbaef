"""The report, and figures as files."""

import re

import dendrostep as ds
import matplotlib.pyplot as plt
import numpy as np
import pytest
from dendrostep.figures.paper import figure_bytes, report_page
from samples import awkwardly_labelled, book


def test_the_page_is_whole_offline_and_keeps_text_as_text(tmp_path):
    tree = ds.cluster(awkwardly_labelled())
    page = tree.report(tmp_path / "report.html", 3, title="<script>").read_text("utf-8")
    headings = ["What was read", "Method", "The evidence for k", "Profiles of the clusters"]
    assert re.findall("<h2>(.*?)</h2>", page) == [*headings, "Members"]
    assert (
        re.findall(r'<img alt="[^"]*" src="(\w+)', page)
        == ["data"] * 3
        == ["data"] * page.count("<img")
    )
    assert "<script" not in page and "href" not in page and "层次聚类的例子" in page
    assert tree.evidence(3).verdict in page and not plt.get_fignums()


def test_noise_is_doubted_at_the_top():
    page = report_page(ds.cluster(np.random.default_rng(0).random((50, 2))))
    assert "may not be real clusters" in page.split("</header>")[0]


@pytest.mark.parametrize("data", [[5], book()], ids=["one item", "matrix"])
def test_other_data_has_a_report(data):
    assert "Profiles of the clusters" in report_page(ds.cluster(data))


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
