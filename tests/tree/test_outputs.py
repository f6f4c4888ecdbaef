"""Tables, the repr, the linkage matrix and Newick."""

import inspect
import io
import re

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

BOOK = ds.distances([[2], [6, 5], [10, 9, 4], [9, 8, 5, 3]])


def test_the_table_overwrites_nothing():
    table = pd.DataFrame({"cluster": ["old", "old", "old"], "x": [1, 2, 9]})
    assert ds.cluster(table).table(k=2).to_dict("list") == {
        **table.to_dict("list"),
        "cluster 2": [0, 0, 1],
    }


def test_the_table_says_which_item_is_which():
    assert ds.cluster(BOOK).table(height=4).to_dict("list") == {
        "label": list("ABCDE"),
        "cluster": [0, 0, 1, 2, 2],
    }
    assert ds.cluster(ds.points([1, 9], ["p", "q"])).table(k=1)["label"].tolist() == ["p", "q"]


def test_the_merge_table_is_in_step_order():
    merges = ds.cluster(BOOK, "complete").merge_table()
    assert list(merges.itertuples(name=None)) == [
        (1, "A", "B", 2, 2),
        (2, "D", "E", 3, 2),
        (3, "C", "DE", 5, 3),
        (4, "AB", "CDE", 10, 5),
    ]
    assert ds.cluster(BOOK, "divisive").merge_table().loc[1].tolist() == ["AB", "CDE", 10, 5]


@pytest.mark.parametrize("method", ["single", "average", "divisive"])
@pytest.mark.parametrize("data", [BOOK, ds.similarities([[0.9], [-0.1, 0.2]]), [0, 0, 0, 1]])
def test_scipy_accepts_the_linkage_matrix(data, method):
    tree = ds.cluster(data, method)
    matrix = tree.to_scipy()
    assert hierarchy.is_valid_linkage(matrix, throw=True) and hierarchy.is_monotonic(matrix)
    assert len(hierarchy.dendrogram(matrix, no_plot=True)["leaves"]) == len(tree.data)
    assert hierarchy.cut_tree(matrix, 2).ravel().tolist() == tree.cut(k=2).tolist()


@given(st.lists(st.text("ab_ '\"(),:;[]é中", min_size=1, max_size=5), min_size=2, max_size=6))
def test_biopython_reads_newick_with_paths_as_long_as_the_heights(labels):
    phylo = pytest.importorskip("Bio.Phylo")
    tree = ds.cluster(ds.points(np.arange(len(labels)) ** 2, [f"a{label}b" for label in labels]))
    theirs = phylo.read(io.StringIO(tree.to_newick()), "newick")
    leaves, order = theirs.get_terminals(), tree.hierarchy.leaf_order
    assert tuple(leaf.name for leaf in leaves) == tree.leaf_order
    paths = np.array([[theirs.distance(a, b) for a in leaves] for b in leaves])
    assert paths == pytest.approx(tree.cophenetic().to_numpy()[np.ix_(order, order)])


def test_the_repr_says_what_was_understood():
    table = {"mass": [3000, 4100, 5600], "bill": [39, 47, 49], "<i>": ["a", "a", "b"]}
    tree = ds.cluster(table)
    assert repr(tree) == f"<Tree: Ward linkage on {tree.data.summary.line}>"
    assert "'mass' is" in repr(tree) and "set aside '<i>'" in repr(tree)
    line, rest = tree._repr_html_().split("</summary>")
    assert "Ward linkage on 3 rows" in line and "bill" in rest and "<i>" not in line + rest


def test_every_documented_method_names_its_parameters():
    methods = {name: member for name, member in vars(ds.Tree).items() if name[0] != "_"}
    for name, method in methods.items():
        if inspect.isfunction(method) and not method.__doc__.startswith("For the package"):
            named = re.findall(r"^ *([\w, ]+) : ", method.__doc__, re.M)
            parameters = list(inspect.signature(method).parameters)[1:]
            assert sorted(", ".join(named).split(", ") if named else []) == sorted(parameters), name
            assert ">>>" in method.__doc__, name


def test_newick_of_similarities_and_line_breaks():
    tree = ds.cluster(ds.similarities([[0.9], [0.1, 0.2]], ["a\nb", "c", "d"]), "single")
    assert tree.to_newick() == "(('a b':0.05,c:0.05):0.35,d:0.4);"


def test_a_deep_tree_needs_no_recursion():
    tree = ds.cluster(np.arange(1200) ** 2, "single")
    assert tree.to_newick().startswith("(" * 1199)
    assert len(tree.merge_table()) == 1199
    assert tree.profile(k=2)["size"].tolist() == [1199, 1]


def test_one_item_has_every_output():
    tree = ds.cluster([5])
    assert (tree.to_newick(), tree.to_scipy().shape, len(tree.merge_table())) == ("A;", (0, 4), 0)
    assert tree.profile(k=1).loc[0, ["size", "typical"]].tolist() == [1, "A"]
    assert tree.silhouettes().empty
    assert np.isnan([tree.coefficient(), tree.cophenetic_correlation()]).all()
