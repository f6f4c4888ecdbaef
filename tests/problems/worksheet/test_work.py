"""A student's work, with right answers from SciPy and from DIANA's definition."""

import re

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.grading.review import steps_showing
from dendrostep.grading.rules.replay import pairs_of
from dendrostep.problems.worksheet.practice import Practice
from dendrostep.problems.worksheet.summary import summary_lines
from dendrostep.problems.worksheet.work import work_on
from dendrostep.ui.worksheet.view import scene_of_work, view_of
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist

LINE = [0, 2, 5, 11, 21]
LESSON_5 = [0, 7, 10, 12, 18, 19]
UPDATES = {
    "single": np.min,
    "complete": np.max,
    "average": np.mean,
}
grids = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=6)


def work_at(data, method, *entries):
    work = work_on(ds.cluster(data, method))
    for entry in entries:
        work.enter(*entry)
    return work


@settings(max_examples=25)
@given(grids, st.sampled_from(list(UPDATES)), st.booleans(), st.data())
def test_any_right_way_through_the_ties_is_accepted(xy, method, as_similarities, draw):
    distances = cdist(xy, xy)
    data = ds.similarities(9 - distances) if as_similarities else ds.distances(distances)
    work, clusters = work_at(data, method), [[row] for row in range(len(xy))]

    def between(a, b):
        return UPDATES[method](distances[np.ix_(a, b)])

    while len(clusters) > 1:
        pairs = [(a, b) for a in clusters for b in clusters if a != b]
        least = min(between(*pair) for pair in pairs)
        a, b = draw.draw(st.sampled_from([p for p in pairs if between(*p) <= least + 1e-12]))
        work.enter("pair", a[-1], b[-1])
        clusters = [cluster for cluster in clusters if cluster not in (a, b)]
        for other in draw.draw(st.permutations(clusters)):
            value = between(a + b, other)
            work.enter("cell", other[0], f"{9 - value if as_similarities else value:.4f}")
        clusters.append(a + b)
        made = [work.tree.hierarchy.members(node).tolist() for node in work.step.nodes]
        assert made == sorted(map(sorted, clusters))
    assert work.is_finished and not work.slips


@settings(max_examples=40)
@given(grids, st.booleans(), st.data())
def test_any_right_way_through_the_splits_is_accepted(xy, as_similarities, draw):
    distances = cdist(xy, xy)
    data = ds.similarities(9 - distances) if as_similarities else ds.distances(distances)
    work, clusters = work_at(data, "divisive"), [list(range(len(xy)))]
    while ends := [(a, b) for cluster in clusters for a in cluster for b in cluster if a != b]:
        widest = max(distances[end] for end in ends)
        a, b = draw.draw(st.sampled_from([e for e in ends if distances[e] >= widest - 1e-12]))
        work.enter("pair", a, b)
        rest = next(cluster for cluster in clusters if a in cluster)
        gone = [rest.pop()] if len(rest) == 2 else []
        while len(rest) > 1:
            urges = distances[np.ix_(rest, rest)].sum(axis=1) / (len(rest) - 1)
            urges -= distances[np.ix_(rest, gone)].mean(axis=1) if gone else 0
            assert len(work.all_hints()) == 3
            if gone and urges.max() < 1e-12:
                work.enter("move", None)
                break
            keenest = np.flatnonzero(urges >= urges.max() - 1e-12).tolist()
            gone.append(rest.pop(draw.draw(st.sampled_from(keenest))))
            work.enter("move", gone[-1])
        clusters.append(gone)
        made = [work.tree.hierarchy.members(node).tolist() for node in work.step.nodes]
        assert made == sorted(map(sorted, clusters))
    assert work.is_finished and not work.slips


@pytest.mark.parametrize("method", ["single", "average", "weighted", "centroid", "median", "ward"])
@pytest.mark.parametrize("as_matrix", [False, True])
def test_the_last_hints_lead_to_scipys_tree(method, as_matrix):
    xy = np.random.default_rng(4).integers(0, 30, (5, 2))
    work = work_at(ds.distances(cdist(xy, xy)) if as_matrix else xy, method)
    heights = []
    while not work.is_finished:
        for _ in range(4):
            work.enter("hint")
        if work.blanks:
            work.enter("cell", work.tree.hierarchy.firsts[work.cell], work.hint.split()[-1][:-1])
        else:
            height, *names = re.search(r"is (\S+), between (\w+) and (\w+)", work.hint).groups()
            work.enter("pair", *("ABCDE".index(name[0]) for name in names))
            heights.append(float(height))
    assert not work.slips
    assert heights == pytest.approx(linkage(xy, method)[:, 2], abs=1e-3)
    assert summary_lines(work) == [
        "Finished: 0 of 10 answers right at once and unaided. You took 30 hints. No mistakes."
    ]


def test_only_the_last_hint_gives_the_value():
    work = work_at(LINE, "average", ("pair", 0, 1), *[("cell", 2, "4"), ("cell", 3, "10")])
    assert ["20" in hint for hint in work.all_hints()] == [False, False, True]


def test_the_hints_of_a_split_are_the_working_of_lesson_5():
    work = work_at(LESSON_5, "divisive", ("pair", 0, 5))
    assert "A: (7 + 10 + 12 + 18 + 19) / 5 = 13.2" in work.all_hints()[2]
    work.enter("move", 0)
    assert "B: (3 + 5 + 11 + 12) / 4 − 7 = 0.75" in work.all_hints()[2]


@pytest.mark.parametrize("typed", ["26/3", "8,67", "8.7", " 8.667 ", "26/3 = 8.67"])
def test_fractions_and_decimal_commas(typed):
    work = at_the_second_update()
    work.enter("cell", 3, typed)
    assert work.reply.mood == "right"


def at_the_second_update():
    first_row = [("cell", 2, "4"), ("cell", 3, "10"), ("cell", 4, "20")]
    return work_at(LINE, "average", ("pair", 0, 1), *first_row, ("pair", 0, 2))


def test_a_wrong_cell_is_diagnosed_and_named_in_the_summary():
    work = at_the_second_update()
    for entry in [(3, "eight"), (3, ""), (3, "8"), (4, "18"), (3, "26/3"), (4, "56/3")]:
        work.enter("cell", *entry)
    whole, mistake = summary_lines(work)
    assert whole == "So far: 5 of 7 answers right at once and unaided."
    assert mistake.startswith("Averaging averages (twice, in step 2)")
    assert "AB has two members" in mistake


def test_wrong_entries_of_a_split_are_diagnosed():
    entries = [("pair", 0, 4), ("pair", 0, 5), ("move", 5), ("move", 0), ("move", None)]
    entries += [("move", 1), ("move", 2), ("move", None), ("pair", 1, 5), ("pair", 0, 1)]
    assert [slip.mistake for slip in work_at(LESSON_5, "divisive", *entries).slips] == [
        "height not diameter",
        "split around farthest pair",
        "stopped early",
        "sums not averages",
        "height not diameter",
        "not the widest cluster",
    ]


@pytest.mark.parametrize("entry", [("cell", 2, "4"), ("move", 0), ("pair", 1, 1)])
def test_an_entry_out_of_turn_changes_nothing(entry):
    work = work_at(LINE, "average")
    with pytest.raises(ds.InputError):
        work.enter(*entry)
    assert not work.entries and not work.slips


def drawn(picture):
    return sorted(stroke.xy.round(6).tobytes() for stroke in picture.strokes), picture.texts


@pytest.mark.parametrize(
    ("method", "one", "other", "entries"),
    [
        ("single", [0, 1, 4, 11, 20], [0, 1, 15, 7, 20], [("pair", 0, 1)]),
        ("ward", [0, 1, 4, 11, 20], [0, 1, 15, 7, 20], []),
        ("divisive", [0, 1, 4, 11, 20], [9, 30, 0, 28, 3], []),
        ("divisive", [0, 1, 4, 11, 20], [0, 18, 3, 17, 20], [("pair", 0, 4)]),
    ],
)
def test_the_dendrogram_is_the_same_whatever_is_still_to_come(method, one, other, entries):
    works = [work_at(data, method, *entries) for data in (one, other)]
    scenes = [scene_of_work(work, view_of(work, None)) for work in works]
    assert drawn(scenes[0].panels["dendrogram"]) == drawn(scenes[1].panels["dendrogram"])
    marks = {mark for row in scenes[0].table.cells for cell in row for mark in cell.marks}
    assert not marks & {"next", "tie"}


def test_the_next_problem_is_drawn_for_the_mistakes_so_far(monkeypatch):
    asked, drawn_like = [], Practice.drawn_like

    def recording(self, data, mistakes):
        asked.append(mistakes)
        return drawn_like(self, data, mistakes)

    monkeypatch.setattr(Practice, "drawn_like", recording)
    practice = Practice(ds.distances(cdist(*[np.c_[LINE]] * 2)), "average", None, False, {})
    practice.work.enter("pair", 0, 1)
    practice.work.enter("cell", 2, "3")
    practice.another()
    practice.another()
    assert asked == [["single linkage"]] * 2
    tree = practice.work.tree
    assert (len(tree.data), tree.method, tree.data.unit) == (5, "average", "distance")


def test_practice_leans_towards_a_mistake():
    practice = Practice(None, "average", None, False, {})

    def shown(mistakes):
        trees = (practice.drawn_like(None, mistakes, str(seed)) for seed in range(5))
        return sum(steps_showing(tree, pairs_of(tree))["averaging averages"] for tree in trees)

    assert shown(["averaging averages"]) > shown([])
