"""Silhouettes, stability and the gap statistic, against R's cluster and fpc.

fixtures/make_measures.R wrote the answers.
"""

import json
from pathlib import Path

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.analysis import gap, resampling

R = json.loads((Path(__file__).parent / "fixtures/measures.json").read_text())
POINTS = ds.points(R["points"])
each_method = pytest.mark.parametrize("method", R["methods"])


@each_method
def test_item_silhouettes(method):
    ours = ds.cluster(POINTS, method).item_silhouettes(k=4)
    for column in ("cluster", "neighbour", "silhouette"):
        assert ours[column].tolist() == pytest.approx(R["methods"][method][column], abs=1e-7)


@each_method
def test_jaccard_indices_on_rs_own_samples(method):
    theirs = R["methods"][method]
    ours = resampling.best_jaccards(ds.cluster(POINTS, method), 4, map(np.array, theirs["samples"]))
    assert ours == pytest.approx(np.array(theirs["jaccards"]))


@each_method
def test_gaps_on_rs_own_noise(method):
    tree, ks = ds.cluster(POINTS, method), pd.RangeIndex(1, 6)
    others = [ds.cluster(each, method) for each in R["noise"]]
    noise = np.array([gap.log_spreads(each, ks) for each in others])
    ours = gap.gap_table(gap.log_spreads(tree, ks), noise, ks)
    # R's W is half of the sum of squares.
    theirs = np.array(R["methods"][method]["gap_of_noise"]) + np.log([2, 2, 1, 1])
    assert ours.drop(columns="suggested").to_numpy() == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("method", ["average", "ward"])
def test_our_own_draws_come_to_the_same(method):
    tree, theirs = ds.cluster(POINTS, method), R["methods"][method]
    assert tree.stability(4, resamples=200).tolist() == pytest.approx(theirs["stability"], abs=0.07)
    gaps = tree.gap_statistic(max_k=5, references=200)
    assert gaps[["gap", "se"]].to_numpy() == pytest.approx(np.array(theirs["gap"])[:, 2:], abs=0.04)
    assert gaps["suggested"].idxmax() == theirs["gap_k"]
