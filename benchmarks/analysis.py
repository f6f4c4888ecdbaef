"""Race R's resampling, and time every public call of a tree.

python benchmarks/analysis.py [R] [calls]      both by default; R needs cluster and fpc
"""

import shutil
import subprocess
import sys
import warnings
from io import BytesIO
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import dendrostep as ds
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dendrostep import progress

# Rows, columns and metric.
TABLES = [
    (200, 5, "euclidean"),
    (10_000, 12, "euclidean"),
    (100_000, 3, "euclidean"),
    (64, 7000, "euclidean"),
    (400, 20_000, "correlation"),
]
R_RACE = """
suppressMessages({library(cluster); library(fpc)})
arguments <- commandArgs(TRUE); x <- as.matrix(read.csv(arguments[1])); method <- arguments[2]
cut_at <- function(x, k) list(cluster = cutree(hclust(dist(x), method), k))
boot <- system.time(clusterboot(x, B = 20, clustermethod = hclustCBI, k = 4, method = method,
                                scaling = FALSE, count = FALSE))
gap <- system.time(clusGap(x, cut_at, 10, B = 2, d.power = 2, verbose = FALSE))
cat(boot[["elapsed"]] * 101 / 21, gap[["elapsed"]] * 51 / 3)
"""


def seconds(job):
    started = perf_counter()
    job()
    return perf_counter() - started


def show(title, rows):
    print(f"\n{title}\n{pd.DataFrame(rows).to_string()}", flush=True)


def table_of(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    centres = 3 * random.normal(size=(4, columns))
    values = centres[random.integers(4, size=rows)] + random.normal(size=(rows, columns))
    return pd.DataFrame(values).add_prefix("x")


def against_r():
    if not shutil.which("Rscript"):
        print("\nR is not installed.")
        return
    rows = {}
    for method, columns in product(("single", "complete", "average", "ward"), (2, 10)):
        table = table_of(2000, columns)
        with TemporaryDirectory() as folder:
            table.to_csv(file := Path(folder, "table.csv"), index=False)
            command = ["Rscript", "-", file, method.replace("ward", "ward.D2")]
            said = subprocess.run(command, input=R_RACE, text=True, capture_output=True, check=True)
        boot, gap = map(float, said.stdout.split())
        tree = ds.cluster(table, method)
        ours = seconds(lambda tree=tree: tree.stability(4)), seconds(tree.gap_statistic)
        rows[f"{method}, {columns} columns"] = {
            "stability(4), s": ours[0],
            "times clusterboot": boot / ours[0],
            "gap_statistic(), s": ours[1],
            "times clusGap": gap / ours[1],
        }
    title = "2,000 rows, 100 resamples and 50 sets of noise (R's times scaled up from 20 and 2)"
    show(title, pd.DataFrame(rows).round(1))


def saved(drawn):
    drawn.figure.savefig(BytesIO(), format="png")
    plt.close("all")


def calls_of(tree, table, folder):
    """Every public call. A tenth of the resamples and of the noise keeps the run short."""
    other = ds.cluster(table, "single", metric=tree.data.metric)
    return {
        "repr": lambda: repr(tree),
        "cut": lambda: tree.cut(4),
        "leaf_order": lambda: tree.leaf_order,
        "table": lambda: tree.table(4),
        "profile": lambda: tree.profile(4),
        "assign, 1,000 rows": lambda: tree.assign(table[:1000], 4),
        "merge_table": tree.merge_table,
        "step_with(10).matrix": lambda: tree.step_with(10).matrix,
        "step(0).explanation": lambda: tree.step(0).explanation,
        "suggest_k": tree.suggest_k,
        "silhouettes": tree.silhouettes,
        "item_silhouettes": lambda: tree.item_silhouettes(4),
        "gap_statistic, 5 sets": lambda: tree.gap_statistic(references=5),
        "stability, 10 resamples": lambda: tree.stability(4, 10),
        "evidence": tree.evidence,
        "cophenetic": tree.cophenetic,
        "cophenetic_correlation": tree.cophenetic_correlation,
        "coefficient": tree.coefficient,
        "to_newick": tree.to_newick,
        "to_scipy": tree.to_scipy,
        "plot": lambda: saved(tree.plot(k=4)),
        "heatmap": lambda: saved(tree.heatmap(4)),
        "plot_silhouettes": lambda: saved(tree.plot_silhouettes(4)),
        "tanglegram": lambda: saved(ds.tanglegram(tree, other)),
        # On a tree of its own, which has none of the evidence yet.
        "report": lambda: ds.Tree(tree.data, tree.rule, tree.merges).report(f"{folder}/a.html"),
    }


def every_call():
    columns = {}
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        ds.cluster(table_of(30, 3)).report(f"{folder}/a.html")  # keeps imports out of the figures
        for rows, width, metric in TABLES:
            table, started = table_of(rows, width), perf_counter()
            tree = ds.cluster(table, metric=metric)
            times = {"cluster": f"{perf_counter() - started:.2f}"}
            for name, job in calls_of(tree, table, folder).items():
                try:
                    times[name] = f"{seconds(job):.2f}"
                except ds.InputError:
                    times[name] = "refused"
            columns[f"{rows:,} x {width:,}"] = times
    show("Seconds for each call", columns)


if __name__ == "__main__":
    plt.switch_backend("Agg")
    progress.QUIET_SECONDS = float("inf")
    parts = {"R": against_r, "calls": every_call}
    for part in sys.argv[1:] or parts:
        parts[part]()
