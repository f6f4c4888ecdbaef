from itertools import combinations

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.data import Points
from dendrostep.tree import Tree, judge_founder
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

grids = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=3, max_size=7)


@given(grids, st.sampled_from(["single", "complete", "average", "ward", "divisive"]), st.data())
def test_any_tie_can_be_followed(xy, method, draw):
    tree = ds.cluster(ds.points(xy), method)
    for number in range(len(xy) - 1):
        step = tree.step(number)
        pair = draw.draw(st.sampled_from([step.pair, *step.ties]))
        tree = tree.choose(number, pair)
        assert tree.step(number).clusters == step.clusters
        assert tree.step(number).pair == pair
        assert tree.heights[number] == pytest.approx(step.height)
        assert {*tree.step(number).ties, pair} == {*step.ties, step.pair}


def test_a_pair_that_is_not_tied_is_refused_with_the_choice():
    with pytest.raises(ds.InputError, match="A and B; B and C"):
        ds.cluster([1, 2, 3], "complete").choose(0, ("A", "C"))
    with pytest.raises(ds.InputError, match="A and BC; AB and C"):
        ds.cluster([1, 2, 3], "divisive").choose(0, ("AC", "B"))


def every_split(distances, splinter=()):
    """By the definition: any item with the largest urge may move, while that is above zero."""
    rest = [item for item in range(len(distances)) if item not in splinter]
    if len(rest) > 1:
        urges = distances[np.ix_(rest, rest)].sum(axis=1) / (len(rest) - 1)
        urges -= distances[np.ix_(rest, splinter)].mean(axis=1) if splinter else 0
        if not splinter or urges.max() > 1e-9:
            keenest = np.array(rest)[urges >= urges.max() - 1e-9].tolist()
            return set().union(*(every_split(distances, (*splinter, item)) for item in keenest))
    return {tuple(sorted([tuple(sorted(splinter)), tuple(rest)]))}


@given(grids)
def test_the_ties_of_a_split_are_all_that_the_definition_allows(xy):
    step = ds.cluster(ds.points(xy, range(len(xy))), "divisive").step(0)
    assert sorted([step.pair, *step.ties]) == sorted(every_split(cdist(xy, xy)))


@pytest.mark.parametrize("choice", ["C", ("AB", "C"), ("C", ["A", "B"])])
def test_the_founder_of_a_splinter_group_can_be_chosen(choice):
    tree = ds.cluster([1, 2, 3], "divisive")
    assert "A tie: C is as remote." in tree.step(0).explanation
    chosen = tree.choose(0, choice)
    assert chosen.step(1).clusters == (("A", "B"), ("C",))
    assert "C starts the splinter group" in chosen.step(0).explanation


def test_a_choice_is_remembered_though_the_parts_are_the_same():
    tree = ds.cluster([0, 1, 10, 11, 30], "divisive").choose(1, "D")
    assert tree.step(2).clusters == (("A", "B"), ("C", "D"), ("E",))
    assert "D starts" in tree.step(1).explanation
    assert "D starts" in tree.choose(2, ("C", "D")).step(1).explanation
    assert "A starts" in tree.choose(1, "A").step(1).explanation


def test_a_later_move_can_be_chosen():
    tree = ds.cluster([[0, 0], [3, 1], [3, -1], [9, 0], [9, 0], [9, 0]], "divisive")
    assert "A tie: C is as keen." in tree.step(0).explanation
    assert [move.item for move in tree.choose(0, "C").state(0).moves[:3]] == [0, 2, 1]
    with pytest.raises(ds.InputError, match="D is in no tie.*B and C"):
        tree.choose(0, "D")


def test_a_guess_at_a_tied_founder_is_followed():
    tree = ds.cluster([1, 2, 3], "divisive")
    state = tree.state(0)
    guessed = Tree(tree.data, tree.rule, state.branch(judge_founder(state, 2).pair))
    assert guessed.step(1).clusters == (("A", "B"), ("C",))


def test_a_split_is_listed_once_however_many_orders_lead_to_it():
    twins = np.repeat(np.eye(40), 2, axis=0)  # any of 40 pairs may leave
    assert len(ds.cluster(twins, "divisive").step(0).ties) == 39


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward", "centroid"])
def test_ties_in_a_large_matrix(method):
    answers = np.random.default_rng(0).integers(1, 6, size=(400, 5))
    tree = ds.cluster(ds.points(answers, range(400)), method)
    for number in (0, 20, 60, 150, 330):
        step, state = tree.step(number), tree.state(number)
        matrix = step.matrix.to_numpy()
        cells = list(combinations(range(state.k), 2))
        close = np.isclose(matrix[np.triu_indices(state.k, 1)], step.height, rtol=1e-9, atol=1e-12)
        expected = [tuple(step.clusters[i] for i in cells[at]) for at in np.flatnonzero(close)]
        expected.remove(step.pair)
        assert list(step.ties) == expected
        ready = {(state.labels_of(a), state.labels_of(b)) for a, b in state.tie_nodes}
        assert ready <= set(expected) and bool(ready) == bool(expected)
        assert not state.has_every_tie or ready == set(expected)


def test_an_explanation_measures_only_a_few_rows_of_tied_data(monkeypatch):
    tree = ds.cluster(np.random.default_rng(0).integers(1, 6, size=(3000, 4)), "single")
    measured, block = [], Points.block

    def counting(self, rows, columns):
        measured.append(len(rows) * len(columns))
        return block(self, rows, columns)

    monkeypatch.setattr(Points, "block", counting)
    assert "A tie: at least" in tree.step(0).explanation
    assert 0 < sum(measured) < 10 * 3000
