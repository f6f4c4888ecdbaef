"""Time `ds.cluster` beside its peers, check that they agree, and print Markdown tables.

    python benchmarks/engine.py                      everything: about a quarter of an hour
    python benchmarks/engine.py large --only "ward 20,000"

Needs Linux, the `bench` extra, and Rscript with the package cluster for the divisive row.
"""

import argparse
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from engine_afterwards import time_afterwards
from engine_contenders import dendrostep, fastcluster, measure, quitefastmst, r_diana, scipy
from engine_shapes import AWKWARD, USUAL, WITH_TIES, blobs

METHODS = ("single", "complete", "average", "weighted", "ward", "centroid", "median")
LARGE = [
    *[("ward", 20_000, d, [fastcluster]) for d in (2, 10, 50)],
    ("ward", 100_000, 2, [fastcluster]),
    ("ward", 1_000_000, 2, []),
    *[("single", 20_000, d, [fastcluster, quitefastmst]) for d in (2, 10, 50)],
    *[("single", n, 2, [quitefastmst]) for n in (100_000, 1_000_000)],
    *[
        (method, n, d, [fastcluster])
        for method in ("complete", "average")
        for n, d in [(20_000, 2), (10_000, 10), (10_000, 50)]
    ],
    ("average", 40_000, 50, []),
    ("average", 1_000_000, 1, []),
    *[(method, 20_000, d, [fastcluster]) for method in ("centroid", "median") for d in (2, 50)],
    ("divisive", 2000, 2, [r_diana] if shutil.which("Rscript") else []),
]
# Rows that time every method: items, dimensions, metric or "matrix", shapes.
EVERY_METHOD = {
    "small": [(500, [2, 10], "euclidean", [blobs]), (2000, [2, 10], "euclidean", USUAL)],
    "metrics": [
        (n, [10], form, [blobs]) for form in ("cityblock", "cosine", "matrix") for n in (2000, 8000)
    ],
    "awkward": [(8000, [2, 10], "euclidean", AWKWARD)],
}
# At this size only each shape's worst ratio is shown, beside ordinary data.
WORST = 2000, [2, 10], [blobs, *AWKWARD], [scipy, fastcluster]


def alone(function, *arguments):
    """Run in a new process, so that peak memory is this job's own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def speed_up(*comparisons):
    """The lowest ratio of some comparisons, each of our results, the peer's and a key to both."""
    ratios, agree = [], True
    for ours, theirs, key in comparisons:
        (seconds, heights), (peer_seconds, peer_heights) = ours[key], theirs[key]
        ratios.append(peer_seconds / seconds)
        agree &= key[1] in WITH_TIES or np.allclose(heights, peer_heights, rtol=1e-6, atol=1e-12)
    ratio = min(ratios)
    return f"{ratio:.{0 if ratio >= 10 else 1 if ratio >= 1 else 2}f}" + " DIFFERS" * (not agree)


def title(shape):
    return shape.__name__.replace("_", " ")


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def large(wanted):
    print("\nThree figures are for", " / ".join(shape.__name__ for shape in USUAL))
    header("Method", "Items", "Columns", "Seconds", "Peak MB", "Peer", "Times as fast", "Peer's MB")
    for method, n, d, peers in LARGE:
        if not wanted(f"{method} {n:,} in {d}"):
            continue
        job = [method], n, d, "euclidean", USUAL
        ours, peak = alone(measure, dendrostep, *job)
        times = " / ".join(
            f"{seconds:.{3 if seconds < 0.1 else 2}f}" for seconds, _ in ours.values()
        )
        start = method, f"{n:,}", d, times, f"{peak:,.0f}"
        if not peers:
            row(*start, "", "", "")
        for peer in peers:
            theirs, peer_peak = alone(measure, peer, *job)
            ratios = " / ".join(speed_up((ours, theirs, key)) for key in ours)
            row(*start, peer.__name__, ratios, "" if peer is r_diana else f"{peer_peak:,.0f}")
            start = [""] * len(start)


def every_method(rows, peer, wanted):
    print("\nTimes as fast as", peer.__name__, "in", " / ".join(map(str, rows[0][1])), "columns")
    header("Data", "Items", *METHODS)
    for n, dimensions, form, shapes in rows:
        if not wanted(f"{form} {n:,}"):
            continue
        methods = METHODS if form in ("euclidean", "matrix") else METHODS[:4]
        runs = [
            [alone(measure, who, methods, n, d, form, shapes)[0] for who in (dendrostep, peer)]
            for d in dimensions
        ]
        for shape in shapes:
            cells = [" / ".join(speed_up((*run, (m, shape))) for run in runs) for m in methods]
            blanks = [""] * (len(METHODS) - len(methods))
            row(title(shape) if form == "euclidean" else form, f"{n:,}", *cells, *blanks)


def worst(n, dimensions, shapes, peers):
    print(f"\nThe lowest ratio of any method, at {n:,} items in", *dimensions, "columns")
    header("Peer", *map(title, shapes))
    jobs = [(METHODS, n, d, "euclidean", shapes) for d in dimensions]
    ours = [alone(measure, dendrostep, *job)[0] for job in jobs]
    for peer in peers:
        runs = list(zip(ours, [alone(measure, peer, *job)[0] for job in jobs], strict=True))
        lowest = [speed_up(*[(*run, (m, s)) for run in runs for m in METHODS]) for s in shapes]
        row(peer.__name__, *lowest)


def afterwards(wanted):
    trees = [("ward", 100_000), ("ward", 1_000_000), ("single", 100_000), ("average", 20_000)]
    columns = {f"{m} {n:,}": alone(time_afterwards, m, n) for m, n in trees if wanted(f"{m} {n:,}")}
    header("Milliseconds", *columns)
    for task in next(iter(columns.values()), []):
        row(task, *[f"{figures[task]:,.0f}" for figures in columns.values()])


def main():
    tables = ["large", *EVERY_METHOD, "afterwards"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", help=f"any of: {', '.join(tables)}")
    parser.add_argument(
        "--only", nargs="+", default=[""], help='rows with any of these in "ward 20,000 in 2"'
    )
    options = parser.parse_args()
    if unknown := set(options.tables) - set(tables):
        parser.error(f"there is no table {unknown.pop()!r}")

    def wanted(name):
        return any(text in name for text in options.only)

    for table in options.tables or tables:
        if table in EVERY_METHOD:
            every_method(EVERY_METHOD[table], fastcluster if table == "awkward" else scipy, wanted)
        else:
            {"large": large, "afterwards": afterwards}[table](wanted)
        if table == "awkward" and wanted(f"euclidean {WORST[0]:,}"):
            worst(*WORST)


if __name__ == "__main__":
    main()
