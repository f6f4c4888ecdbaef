"""UPGMA as biology texts work it: halved heights, and trees in Newick format."""

import dendrostep as ds
import pytest
from samples import MAIN_METHODS
from scipy.spatial.distance import squareform

RNA = ds.distances(squareform([17, 21, 31, 23, 30, 34, 21, 28, 39, 43]), labels=list("abcde"))
STEPS = [("a", "b", 8.5), ("ab", "e", 11), ("c", "d", 14), ("abe", "cd", 16.5)]
NEWICK = "(((a:8.5,b:8.5):2.5,e:11):5.5,(c:14,d:14):2.5);"


def test_the_5s_rrna_example_gets_full_marks():
    assert ds.grade(RNA, "upgma", STEPS, halved=True).score == 1
    assert ds.grade(RNA, "upgma", STEPS).mistake == "heights halved"
    whole = ds.grade(RNA, "upgma", [(a, b, 2 * h) for a, b, h in STEPS], halved=True)
    assert (whole.mistake, whole.score) == ("heights not halved", 7 / 8)


def test_its_worked_solution_gives_the_branches():
    solution = ds.worked_solution(ds.cluster(RNA, "upgma"), halved=True)
    assert "22 / 2 = 11, so its branches are 2.5 to ab and 11 to e." in repr(solution)
    assert "<td>16.5</td>" in solution._repr_html_() and "<td>33</td>" not in solution._repr_html_()


def test_a_halved_problem_has_the_same_table():
    whole, halved = ds.problem(5), ds.problem(5, halved=True)
    assert halved.table.equals(whole.table) and "Halve" in halved.task
    assert halved.solution == [(a, b, h / 2) for a, b, h in whole.solution]
    assert ds.grade(halved, halved.solution) and ds.grade(whole, halved.solution, halved=True)
    assert not ds.grade(halved, whole.solution)
    assert repr(ds.worked_solution(halved)) == repr(ds.worked_solution(whole, halved=True))


@pytest.mark.parametrize("options", [{"method": "ward"}, {"kind": "similarities"}, {"kind": "cut"}])
def test_only_branch_lengths_are_halved(options):
    with pytest.raises(ds.InputError, match="halved=True"):
        ds.problem(1, halved=True, **options)


@pytest.mark.parametrize("halved", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        NEWICK,
        "((d:14, c:14)w:2.5,\n (e:11, ('b':8.5, A:8.5)u:2.5)v:5.5)root:0",
        " ( (c : 14 , d : 14 ) : 2.5 , ((a:8.5,b:8.5):2.5,e:11) :5.5 ) ;\n",
    ],
)
def test_a_tree_in_newick_is_an_answer(text, halved):
    assert ds.grade(RNA, "upgma", text, halved=halved).correct


@pytest.mark.parametrize("method", [*MAIN_METHODS, "centroid"])
def test_a_trees_own_newick_is_right(method):
    named = ds.points([0, 2, 7, 20, 29], labels=["E. coli", "O'Brien", "a,b", "x_1", "(7)"])
    datas = [named, *(ds.problem(seed, 8, kind="coordinates").data for seed in range(5))]
    datas += [ds.problem(1, kind="similarities").data] * (method not in ("ward", "centroid"))
    for data in datas:
        assert ds.grade(data, method, ds.cluster(data, method).to_newick()).message == "Correct."


@pytest.mark.parametrize(
    ("text", "mistake", "score"),
    [
        ("(((a,b),e),(c,d));", "no height", 0.5),
        (NEWICK.replace("a:8.5", "a:7"), "unreadable", 7 / 8),
        (NEWICK.replace("14", "13").replace("):2.5);", "):3.5);"), "wrong height", 7 / 8),
        (NEWICK.replace("e:", "a:"), "unreadable", 0),
        (NEWICK[1:], "unreadable", 0),
        (NEWICK[:-2], "unreadable", 0),
        ("(());", "unreadable", 0),
    ],
)
def test_faults_in_newick(text, mistake, score):
    result = ds.grade(RNA, "upgma", text, halved=True)
    assert (result.mistake, result.score) == (mistake, score)
