"""Time `ds.cluster` beside its peers, check that they agree, and print the tables of the docs.

    python benchmarks/engine.py                  everything, in about four minutes
    python benchmarks/engine.py metrics --only cosine
    python benchmarks/engine.py calls --csv diamonds.csv genes.csv

Needs Linux and the `bench` extra. The rows against R need Rscript and its package cluster.
"""

import argparse
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from dendrostep import progress
from engine_calls import tables, time_calls
from engine_contenders import dendrostep, fastcluster, peak_megabytes, quitefastmst, r, scipy
from engine_shapes import (
    WITH_TIES,
    answers,
    baskets,
    blobs,
    factors,
    gaps,
    generate,
    mixed,
    mixture,
    places,
)
from threadpoolctl import threadpool_info

# Each row is a method, a metric, the data's shapes, items and columns, and the peers.
BOTH = (blobs, mixture)
TALL = [
    *[("ward", "euclidean", BOTH, n, d, [fastcluster]) for n, d in [(20_000, 2), (10_000, 50)]],
    ("ward", "euclidean", BOTH, 1_000_000, 2, []),
    *[("single", "euclidean", BOTH, 20_000, d, [fastcluster, quitefastmst]) for d in (2, 10)],
    ("single", "euclidean", BOTH, 1_000_000, 2, [quitefastmst]),
    *[
        (method, "euclidean", BOTH, 10_000, d, [fastcluster])
        for method in ("complete", "average", "centroid")
        for d in (2, 50)
    ],
    ("average", "euclidean", [blobs], 1_000_000, 1, []),
    *[(m, "euclidean", [answers], 10_000, 8, [fastcluster]) for m in ("ward", "average")],
    ("divisive", "euclidean", [blobs], 2000, 2, [r]),
]
ANGLES = ("correlation", "cosine", "spearman")
METRICS = [
    *[("average", metric, [factors], 3000, 500, [fastcluster]) for metric in ANGLES],
    *[("average", metric, [factors], 400, 20_000, [fastcluster]) for metric in ANGLES],
    ("ward", "euclidean", [factors], 400, 20_000, [fastcluster]),
    *[("average", m, [baskets], 3000, 200, [fastcluster]) for m in ("jaccard", "hamming")],
    *[(m, "cosine", [blobs], 20_000, 50, [fastcluster]) for m in ("single", "complete", "average")],
    ("average", "cityblock", [factors], 3000, 200, [fastcluster]),
    ("average", "gower", [mixed], 3000, 12, [r]),
    ("average", "euclidean", [gaps], 3000, 12, [r]),
    ("single", "haversine", [places], 100_000, 2, []),
]
MATRICES = [
    (method, "matrix", [blobs], n, 10, [fastcluster])
    for n in (2000, 8000)
    for method in ("single", "average", "ward", "centroid")
]
SMALL = [
    (method, "euclidean", [blobs], n, 4, [scipy, fastcluster])
    for n in (50, 500, 2000)
    for method in ("average", "ward")
] + [("centroid", "euclidean", [blobs], 2000, 4, [scipy, fastcluster])]
ROWS = {"tall": TALL, "metrics": METRICS, "matrices": MATRICES, "small": SMALL}
PEER_NAMES = {r: "R", scipy: "SciPy"}


def alone(function, *arguments):
    """Run in a new process, so that peak memory is this job's own."""
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def measure(contender, method, metric, shapes, n, d):
    """The seconds and heights for each shape, and this whole process's peak in MB."""
    return [contender(generate(shape, n, d), method, metric) for shape in shapes], peak_megabytes()


def figure(value):
    return f"{value:,.0f}" if value >= 10 else f"{value:#.2g}".rstrip(".")


def speed_up(shape, ours, theirs):
    heights = np.sort(ours[1]), np.sort(theirs[1])
    agree = shape in WITH_TIES or np.allclose(*heights, rtol=1e-6, atol=1e-12)
    return figure(theirs[0] / ours[0]) + " DIFFERS" * (not agree)


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    row(*cells)
    print("|---" * len(cells) + "|")


def beside_peers(rows):
    header("Method", "Metric", "Data", "Size", "Seconds", "MB", "Peer", "Times as fast", "Its MB")
    for *job, peers in rows:
        method, metric, shapes, n, d = job
        ours, peak = alone(measure, dendrostep, *job)
        size = f"{n:,}" if metric == "matrix" else f"{n:,} x {d:,}"
        times = " / ".join(figure(seconds) for seconds, _ in ours)
        data = " / ".join(shape.__name__ for shape in shapes)
        start = [method, metric, data, size, times, f"{peak:,.0f}"]
        peers = [peer for peer in peers if peer is not r or shutil.which("Rscript")]
        if not peers:
            row(*start, "", "", "")
        for peer in peers:
            theirs, peak = alone(measure, peer, *job)
            ratios = " / ".join(map(speed_up, shapes, ours, theirs))
            row(*start, PEER_NAMES.get(peer, peer.__name__), ratios, f"{peak:,.0f}" * (peer != r))
            start = [""] * len(start)


def calls(paths, wanted):
    columns = {
        name: alone(time_calls, make) for name, make in tables(paths).items() if wanted(name)
    }
    header("Milliseconds", *columns)
    for call in next(iter(columns.values()), []):
        row(call, *[figures[call] for figures in columns.values()])


def main():
    names = [*ROWS, "calls"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", help=f"any of: {', '.join(names)}")
    parser.add_argument(
        "--only", nargs="+", default=[""], help='rows with any of these in "ward cosine 20000x2"'
    )
    parser.add_argument("--csv", nargs="+", default=[], help="your own tables, for `calls`")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(names):
        parser.error(f"there is no table {unknown.pop()!r}")

    def wanted(name):
        return any(text in name for text in options.only)

    progress.QUIET_SECONDS = np.inf
    print("BLAS threads:", max(pool["num_threads"] for pool in threadpool_info()))
    for table in options.tables or names:
        print(f"\n{table}\n")
        if table == "calls":
            calls(options.csv, wanted)
        else:
            beside_peers([x for x in ROWS[table] if wanted(f"{x[0]} {x[1]} {x[3]}x{x[4]}")])


if __name__ == "__main__":
    main()
