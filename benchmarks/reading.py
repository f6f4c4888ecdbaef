"""Time the ways in and out, each beside the usual library call.

python benchmarks/reading.py [ROWS]
"""

import sys
import tempfile
import time
import warnings
from pathlib import Path

import dendrostep as ds
import numpy as np
import pandas as pd
from dendrostep import progress
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score


def seconds(job):
    """The best of up to five runs, or of as many as fit in three seconds."""
    times = []
    while len(times) < 5 and sum(times) < 3:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def report(name, ours, peer_name="", peer=None):
    beside = f"{peer_name}: {seconds(peer) * 1000:,.1f} ms" if peer else ""
    print(f"| {name} | {seconds(ours) * 1000:,.1f} ms | {beside} |", flush=True)


def customers(n):
    random = np.random.default_rng(0)
    numbers = {name: random.lognormal(5, 1, n).round(2) for name in ("a", "b", "c", "d")}
    cities = random.choice(["Oslo", "Rome", "Lima"], n)
    return pd.DataFrame({"id": np.arange(n), "city": cities, **numbers})


def files(folder, n):
    for rows, style in [(200, {}), (n, {}), (n, {"sep": ";", "decimal": ","})]:
        path = folder / "table.csv"
        customers(rows).to_csv(path, index=False, **style)
        report(
            f"`ds.read`, CSV of {rows:,} x 6{', decimal commas' if style else ''}",
            lambda path=path: ds.read(path),
            "`pd.read_csv`",
            lambda path=path, style=style: pd.read_csv(path, **style),
        )
    customers(10_000).to_excel(book := folder / "table.xlsx", index=False)
    name = "`ds.read`, xlsx of 10,000 x 6"
    report(name, lambda: ds.read(book), "`pd.read_excel`", lambda: pd.read_excel(book))


def in_memory(n):
    for shape in [(2000, 2), (n, 2), (100, 20_000)]:
        array = np.random.default_rng(1).normal(size=shape)
        report(f"`ds.points`, array of {shape[0]:,} x {shape[1]:,}", lambda x=array: ds.points(x))
    table = customers(n)
    report(f"`ds.points`, DataFrame of {n:,} x 6, scaled", lambda: ds.points(table, scale=True))
    matrix = squareform(pdist(table.iloc[:5000, 2:]))
    report(f"`ds.distances`, array of {len(matrix):,} items", lambda: ds.distances(matrix))
    text = "\n".join(" ".join(f"{d:.2f}" for d in row[:i]) for i, row in enumerate(matrix[:500]))
    report("`ds.distances`, pasted triangle of 500 items", lambda: ds.distances(text))


def outputs():
    points = np.random.default_rng(2).normal(size=(100_000, 2))
    few = points[:5000]
    tree = ds.cluster(few)
    report(
        "`silhouettes`, 5,000 points, k = 2 to 10",
        tree.silhouettes,
        "scikit-learn",
        lambda: [silhouette_score(few, tree.cut(k=k)) for k in range(2, 11)],
    )
    name, linkage = "`cophenetic_correlation`, 5,000 points", tree.to_scipy()
    report(name, tree.cophenetic_correlation, "SciPy", lambda: cophenet(linkage, pdist(few)))
    large = ds.cluster(points)
    for name in ("silhouettes", "cophenetic_correlation", "to_newick", "merge_table"):
        report(f"`{name}`, 100,000 points", getattr(large, name))
    report("`table` and `profile`, 100,000 points", lambda: (large.table(k=5), large.profile(k=5)))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "The .* is an estimate")
    progress.QUIET_SECONDS = np.inf
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    print("| Job | Time | Beside |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        files(Path(scratch), size)
    in_memory(size)
    outputs()
