"""Time each public call on a small and a large table, tall and wide."""

import tempfile
import warnings
from pathlib import Path
from time import perf_counter

import dendrostep as ds
import matplotlib
import pandas as pd
from engine_contenders import peak_megabytes
from engine_shapes import answers, blobs, factors, generate


def generated(shape, n, d):
    return lambda: pd.DataFrame(generate(shape, n, d)).add_prefix("x")


TABLES = {
    "Penguins, 342 x 4": lambda: ds.datasets.penguins().table,
    "Answers, 10,000 x 8": generated(answers, 10_000, 8),
    "Blobs, 100,000 x 4": generated(blobs, 100_000, 4),
    "Factors, 400 x 20,000": generated(factors, 400, 20_000),
}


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
    for name, job in {
        "`cut(k=5)`": lambda: tree.cut(k=k),
        "`suggest_k()`": tree.suggest_k,
        "`step(0).explanation`": lambda: tree.step(0).explanation,
        "`matrix` of the last 200 clusters": lambda: tree.step(max(0, n - 200)).matrix,
        "`profile`": lambda: tree.profile(k=k),
        "`assign`, 100 rows": lambda: tree.assign(table[:100], k=k),
        "`silhouettes`": tree.silhouettes,
        "`cophenetic_correlation`": tree.cophenetic_correlation,
        "`evidence`": lambda: tree.evidence(k),
        "`merge_table`": tree.merge_table,
        "`to_newick`": tree.to_newick,
        "`plot`, drawn": lambda: tree.plot().figure.canvas.draw(),
        "`heatmap`, drawn": lambda: tree.heatmap(k).canvas.draw(),
        "`report`, after `evidence`": lambda: tree.report(Path(folder, "report.html"), k),
    }.items():
        call(name, job)
    stepper = call("`ds.Stepper(data)`, clustering included", lambda: ds.Stepper(data))
    call("One step, in the kernel", lambda: setattr(stepper, "step", stepper.step + 1))
    return figures


def time_calls(name):
    matplotlib.use("Agg")
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        timed(generated(blobs, 12, 3)(), folder)  # keeps imports out of the figures
        figures = timed(TABLES[name](), folder)
    return figures | {"Peak memory of all this, MB": f"{peak_megabytes():,.0f}"}
