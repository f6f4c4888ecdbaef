"""Sums and products that pass 2³¹, with the 32-bit indices that a browser has.

`tests/web/in_pyodide.py` compares whole trees in Pyodide itself.
"""

import sys

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.arrays import pair_keys
from dendrostep.engine import LINKAGES, ward_factor
from dendrostep.engine.groups import batches
from dendrostep.engine.merges import Forest


def test_keys_of_pairs_do_not_wrap():
    a, b = np.int32([99_999, 50_000]), np.int32([1, 99_999])
    assert pair_keys(a, b, 100_000).tolist() == [9_999_900_001, 5_000_099_999]


def test_a_long_chain_of_merges_keeps_its_order():
    n = 100_000
    forest = Forest(n)
    forest._kept = forest._kept.astype(np.int32)
    forest.join(np.full(n - 1, 21_474), np.delete(np.arange(n), 21_474), np.arange(n - 1.0))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(np, "arange", lambda stop, whole=np.arange: whole(stop, dtype=np.int32))
        children = forest.in_order_found().children
    assert children[:, 0].tolist() == [21_474, *range(n, 2 * n - 2)]


def test_formulas_take_the_sizes_of_large_clusters():
    size = np.int32(50_000)
    assert ward_factor(np.array([size]), np.array([size])).tolist() == [50_000]
    assert LINKAGES["centroid"].update(4.0, 4.0, 4.0, size, size, size) == 3


def test_costs_add_up_past_32_bits():
    assert [len(run) for run in batches(np.int32([10**9] * 5), 2 * 10**9)] == [1, 2, 2]


def test_a_browser_refuses_what_a_tab_cannot_hold(monkeypatch):
    monkeypatch.setitem(sys.modules, "psutil", None)
    with pytest.raises(ds.InputError, match="needs 1.6 GB, and 1.0 GB is free"):
        ds.cluster(np.arange(10_000.0), "divisive")
