"""The libraries that are compared. Each returns the seconds that it took, and its heights.

`metric` is a metric's name, or "matrix" for the points' square matrix, made beforehand.
"""

import subprocess
import tempfile
from pathlib import Path
from time import perf_counter

import dendrostep as ds
import numpy as np
import pandas as pd
from fastcluster import linkage, linkage_vector
from quitefastmst import mst_euclid
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform
from scipy.stats import rankdata

ENOUGH_SECONDS = 0.5
MOST_REPEATS = 5
IN_R = {
    "divisive": "cluster::diana(table)",
    "gower": "hclust(cluster::daisy(table, 'gower'), 'average')",
    "euclidean": "hclust(dist(table), 'average')",
}


def dendrostep(points, method, metric):
    if metric == "matrix":
        matrix = cdist(points, points)
        return best_of(lambda: ds.cluster(ds.distances(matrix), method).heights)
    missing = "pairwise" if pd.isna(np.asarray(points)).any() else "error"
    return best_of(lambda: ds.cluster(points, method, metric=metric, missing=missing).heights)


def fastcluster(points, method, metric):
    """`linkage_vector` where it has the method and the table is tall, and otherwise `linkage`."""
    if metric == "matrix":
        matrix = cdist(points, points)
        return best_of(lambda: linkage(squareform(matrix), method, preserve_input=False)[:, 2])
    if metric == "spearman":
        return best_of(lambda: linkage(rankdata(points, axis=1), method, "correlation")[:, 2])
    is_tall = len(points) > 100 * points.shape[1]
    has_vector = is_tall and method not in ("complete", "average", "weighted")
    function = linkage_vector if has_vector else linkage
    return best_of(lambda: function(points, method, metric)[:, 2])


def scipy(points, method, metric):
    return best_of(lambda: hierarchy.linkage(points, method, metric)[:, 2])


def quitefastmst(points, method, metric):
    return best_of(lambda: mst_euclid(points)[0])


def r(points, method, metric):
    """DIANA, or average linkage. R uses one thread, so its CPU time is its wall time."""
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(points).to_csv(path := Path(folder, "table.csv"), index=False, na_rep="NA")
        script = (
            "table <- read.csv(commandArgs(TRUE), stringsAsFactors = TRUE); library(cluster); "
            f"seconds <- sum(system.time(tree <- {IN_R.get(method) or IN_R[metric]})[1:2]); "
            "cat(sprintf('%.17g', c(seconds, tree$height)))"
        )
        seconds, *heights = subprocess.check_output(["Rscript", "-e", script, path]).split()
    return float(seconds), np.array(heights, float)


def best_of(job):
    """The shortest time of a few runs, and the answer. A slow job runs once."""
    times = []
    while sum(times) < ENOUGH_SECONDS and len(times) < MOST_REPEATS:
        started = perf_counter()
        answer = job()
        times.append(perf_counter() - started)
    return min(times), answer


def peak_megabytes():
    """From Linux's /proc, because `ru_maxrss` starts at the peak of the parent process."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
