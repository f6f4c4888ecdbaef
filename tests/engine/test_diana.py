import json
from pathlib import Path

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.engine.diana import splinter_moves
from engine.oracles import shaped, tied_points
from hypothesis import given
from scipy.spatial.distance import cdist

ANSWERS_FROM_R = json.loads((Path(__file__).parent / "fixtures" / "diana.json").read_text())


def splits_of(tree):
    steps = map(tree.step, range(len(tree.data) - 1))
    return [(step.pair, step.height) for step in steps]


@pytest.mark.parametrize("name", ANSWERS_FROM_R)
def test_the_splits_are_those_of_r(name):
    case = ANSWERS_FROM_R[name]
    points = np.array(case["points"])
    made, expected = [], []
    for sides in case["merge"]:  # R counts items from -1 down, and merges from 1 up
        parts = sorted((-side - 1,) if side < 0 else made[side - 1] for side in sides)
        made.append(tuple(sorted(parts[0] + parts[1])))
        expected.insert(0, tuple(parts))
    tree = ds.cluster(ds.points(points, range(len(points)), metric=case["metric"]), "diana")
    # Where a part is as wide as its whole, R's merge table puts the two splits in either order.
    for (pair, height), pair_in_r in zip(splits_of(tree), expected, strict=True):
        assert pair == pair_in_r or np.count_nonzero(tree.heights == height) > 1
    np.testing.assert_allclose(tree.heights, case["heights"][::-1], rtol=1e-12)
    assert tree.coefficient() == pytest.approx(case["coefficient"])


def first_of_the_largest(values):
    return next(i for i, value in enumerate(values) if value >= max(values) - 1e-10 * max(values))


def splits_by_the_book(distances):
    clusters = [list(range(len(distances)))]
    while any(len(cluster) > 1 for cluster in clusters):
        clusters = sorted(cluster for cluster in clusters if len(cluster) > 1)
        widths = [distances[np.ix_(cluster, cluster)].max() for cluster in clusters]
        rest, splinter = clusters.pop(first_of_the_largest(widths)), []
        while len(rest) > 1:
            urges = distances[np.ix_(rest, rest)].sum(axis=1) / (len(rest) - 1)
            if splinter:
                urges -= distances[np.ix_(rest, splinter)].mean(axis=1)
                if urges.max() <= 1e-10 * max(widths):
                    break
            splinter.append(rest.pop(first_of_the_largest(urges)))
        clusters += [sorted(splinter), rest]
        yield tuple(sorted(map(tuple, clusters[-2:]))), pytest.approx(max(widths), rel=1e-9, abs=0)


def check_against_the_book(points):
    tree = ds.cluster(ds.points(points, range(len(points))), "divisive")
    assert splits_of(tree) == list(splits_by_the_book(cdist(points, points)))


@given(tied_points(most=12))
def test_ties_and_duplicates(points):
    check_against_the_book(points)


@pytest.mark.parametrize("shape", ["many scales", "all equal", "corners", "duplicates"])
def test_clusters_that_shed_a_few_items_at_a_time(shape):
    check_against_the_book(shaped(shape, 130, 2))


def test_similarities_split_as_their_distances_do():
    points = shaped("long tails", 120, 2)
    distances = cdist(points, points)
    expected = ds.cluster(ds.distances(distances), "divisive")
    tree = ds.cluster(ds.similarities(5 - distances), "divisive")
    np.testing.assert_array_equal(tree.merges.children, expected.merges.children)
    np.testing.assert_allclose(tree.heights, 5 - expected.heights)


def test_moves_report_the_two_averages():
    tree = ds.cluster([0, 1, 5, 6, 8], "divisive")
    moves = list(splinter_moves(tree.data, np.arange(5), tree.tolerance))
    assert [move[:4] for move in moves] == [
        (0, 5, None, True),
        (1, pytest.approx(16 / 3), 1, True),
        (2, 2, 4.5, False),
    ]
