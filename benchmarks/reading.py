"""Time the ways in, each beside the usual library call. Long files aim at 15 times pandas.

python benchmarks/reading.py [ROWS]
"""

import csv
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import dendrostep as ds
import numpy as np
import pandas as pd
from dendrostep import progress
from scipy.spatial.distance import pdist, squareform


def seconds(job):
    """The best of up to five runs, or of as many as fit in three seconds."""
    times = []
    while len(times) < 5 and sum(times) < 3:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def report(name, ours, peer_name="", peer=None):
    own, beside, ratio = seconds(ours), "", ""
    if peer:
        other = seconds(peer)
        beside, ratio = f"{peer_name}: {other * 1000:,.1f} ms", f"{own / other:.1f}"
    print(f"| {name} | {own * 1000:,.1f} ms | {beside} | {ratio} |", flush=True)


def customers(n):
    random = np.random.default_rng(0)
    numbers = {name: random.lognormal(5, 1, n).round(2) for name in ("a", "b", "c", "d")}
    cities = random.choice(["Oslo", "Rome", "Lima"], n)
    return pd.DataFrame({"id": np.arange(n), "city": cities, **numbers})


def files(folder, n):
    random, long, path = np.random.default_rng(1), customers(n), folder / "table.csv"

    def beside_pandas(name, **style):
        peer = partial(pd.read_csv, path, **style)
        report(f"`ds.read`, CSV of {name}", partial(ds.read, path), "`pd.read_csv`", peer)

    genes = pd.DataFrame(random.normal(size=(64, 6830))).add_prefix("gene ")
    for name, table, style in [
        ("200 x 6", customers(200), {}),
        ("64 x 6,830", genes, {}),
        (f"{n:,} x 6", long, {}),
        (f"{n:,} x 6, decimal commas", long, {"sep": ";", "decimal": ","}),
        (
            f"{n:,} x 4, 17 digits each",
            pd.DataFrame(random.normal(size=(n, 4))).add_prefix("x"),
            {},
        ),
        (f"{n:,} x 6, quoted names", long.assign(id="C" + long["id"].astype(str)), None),
    ]:
        table.to_csv(
            path, index=False, **({"quoting": csv.QUOTE_NONNUMERIC} if style is None else style)
        )
        beside_pandas(name, **(style or {}))
    np.savetxt(path, random.normal(size=(n, 3)), "%.6e", ",", header="x,y,z", comments="")
    beside_pandas(f"{n:,} x 3, with exponents")
    towns = random.choice(["Köln", "Zürich", "São Paulo"], n)
    exported = long.assign(id="Shop " + long["id"].astype(str), city=towns)
    exported.to_csv(path, index=False, encoding="utf-8-sig", lineterminator="\r\n")
    beside_pandas(f"{n:,} x 6, accents and Windows line ends")
    days = pd.date_range("2020-01-01", periods=365).astype(str)
    dated = exported.assign(day=random.choice(days, n), city=long["city"])
    dated.to_csv(path, index=False)
    beside_pandas(f"{n:,} x 7, three columns of text")
    with path.open("a") as file:
        file.write(f"Total,,{','.join(f'{long[name].sum():.2f}' for name in 'abcd')},\n")
    beside_pandas(f"{n:,} x 7, the same with a row of totals")
    exported.assign(city=random.choice(["Москва", "Тверь"], n)).to_csv(path, index=False)
    beside_pandas(f"{n:,} x 6, Cyrillic")
    customers(10_000).to_excel(book := folder / "table.xlsx", index=False)
    name = "`ds.read`, xlsx of 10,000 x 6"
    report(name, partial(ds.read, book), "`pd.read_excel`", partial(pd.read_excel, book))


def growth(folder, n):
    """Time and peak memory for a tenth of the rows and for all: both should grow tenfold."""
    for rows in (n // 10, n):
        customers(rows).to_csv(path := folder / "table.csv", index=False)
        took = seconds(partial(ds.read, path))
        tracemalloc.start()
        ds.read(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        size = f"{peak / 1e6:,.0f} MB at most, {peak / path.stat().st_size:.0f} times the file"
        print(f"| `ds.read`, CSV of {rows:,} x 6 | {took * 1000:,.1f} ms | {size} | |", flush=True)


def in_memory(n):
    for shape in [(2000, 2), (n, 2), (400, 20_000)]:
        array = np.random.default_rng(1).normal(size=shape)
        report(f"`ds.points`, array of {shape[0]:,} x {shape[1]:,}", partial(ds.points, array))
    table = customers(n)
    report(f"`ds.points`, DataFrame of {n:,} x 6, scaled", partial(ds.points, table, scale=True))
    matrix = squareform(pdist(table.iloc[:5000, 2:]))
    name = f"`ds.distances`, array of {len(matrix):,} items"
    report(name, partial(ds.distances, matrix), "one copy", matrix.copy)
    text = "\n".join(" ".join(f"{d:.2f}" for d in row[:i]) for i, row in enumerate(matrix[:500]))
    report("`ds.distances`, pasted triangle of 500 items", partial(ds.distances, text))


if __name__ == "__main__":
    progress.QUIET_SECONDS = np.inf
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    print("| Job | Time | Beside | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        files(Path(scratch), size)
        growth(Path(scratch), size)
    in_memory(size)
