"""Time each public call on a small and a large table, tall and wide."""

import tempfile
import warnings
from functools import partial
from pathlib import Path
from time import perf_counter

import dendrostep as ds
import matplotlib
import pandas as pd
from engine_contenders import peak_megabytes
from engine_shapes import answers, blobs, factors, generate


def generated(shape, n, d):
    return pd.DataFrame(generate(shape, n, d)).add_prefix("x")


def penguins():
    return ds.datasets.penguins().table


TABLES = {
    "Penguins": penguins,
    "Answers": partial(generated, answers, 10_000, 8),
    "Blobs": partial(generated, blobs, 100_000, 4),
    "Factors": partial(generated, factors, 400, 20_000),
}


def tables(paths):
    """The built-in tables or, if any are named, the numbers in the whole rows of some CSV files."""
    return {Path(path).stem: partial(numbers_in, path) for path in paths} or TABLES


def numbers_in(path):
    table = pd.read_csv(path).select_dtypes("number").dropna()
    return table.loc[:, ~table.columns.str.startswith("Unnamed")]


def timed(table, folder):
    """Each call once, in this order, so that the first to need something pays for it."""
    figures = {}

    def call(name, job):
        started = perf_counter()
        try:
            result = job()
        except ds.InputError:
            figures[name] = "refused"
            return None
        figures[name] = f"{1000 * (perf_counter() - started):,.0f}"
        return result

    data = call("`ds.points(table, scale=True)`", lambda: ds.points(table, scale=True))
    call("Its summary", lambda: repr(data))
    tree = call("`ds.cluster(data)`, by Ward", lambda: ds.cluster(data))
    n, k = len(data), 5
    other = call("`ds.cluster(data, 'single')`", lambda: ds.cluster(data, "single"))
    call("`ds.cluster(data, 'average')`", lambda: ds.cluster(data, "average"))
    for name, job in {
        "`cut(k=5)`": lambda: tree.cut(k=k),
        "`suggest_k()`": tree.suggest_k,
        "`step(0).explanation`": lambda: tree.step(0).explanation,
        "`matrix` of the last 200 clusters": lambda: tree.step(max(0, n - 200)).matrix,
        "`table(k=5)`": lambda: tree.table(k=k),
        "`profile`": lambda: tree.profile(k=k),
        "`assign`, 100 rows": lambda: tree.assign(table[:100], k=k),
        "`silhouettes`": tree.silhouettes,
        "`item_silhouettes`": lambda: tree.item_silhouettes(k),
        "`coefficient`": tree.coefficient,
        "`cophenetic_correlation`": tree.cophenetic_correlation,
        "`evidence`": lambda: tree.evidence(k),
        "`stability`, 10 resamples": lambda: tree.stability(k, resamples=10),
        "`gap_statistic`, 5 references": lambda: tree.gap_statistic(references=5),
        "`to_scipy`": tree.to_scipy,
        "`merge_table`": tree.merge_table,
        "`to_newick`": tree.to_newick,
        "`plot`, drawn": lambda: tree.plot().figure.canvas.draw(),
        "`heatmap`, drawn": lambda: tree.heatmap(k).canvas.draw(),
        "`plot_silhouettes`, drawn": lambda: tree.plot_silhouettes(k).figure.canvas.draw(),
        "`ds.tanglegram`, drawn": lambda: ds.tanglegram(tree, other, k).canvas.draw(),
        "`report`, after `evidence`": lambda: tree.report(Path(folder, "report.html"), k),
    }.items():
        call(name, job)
    stepper = call("`ds.Stepper(data)`, clustering included", lambda: ds.Stepper(data))
    call("One step, in the kernel", lambda: setattr(stepper, "step", stepper.step + 1))
    call("`ds.Compare(data, ['ward', 'single'])`", lambda: ds.Compare(data, ["ward", "single"]))
    numbers = table.select_dtypes("number")
    call("`ds.HierarchicalClustering(5).fit`", lambda: ds.HierarchicalClustering(k).fit(numbers))
    return figures


def time_calls(make):
    matplotlib.use("Agg")
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        timed(generated(blobs, 12, 3), folder)  # keeps imports out of the figures
        figures = timed(table := make(), folder)
    size = {"Rows x numeric columns": "{:,} x {:,}".format(*table.select_dtypes("number").shape)}
    return size | figures | {"Peak memory of all this, MB": f"{peak_megabytes():,.0f}"}
