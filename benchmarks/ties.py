"""What ties cost a step: tied data beside untied data of the same shape, in CPU milliseconds.

Run `python benchmarks/ties.py`. The target is a ratio near 1.
"""

from statistics import median
from time import process_time

import dendrostep as ds
import numpy as np


def milliseconds(action, arguments):
    times = []
    for argument in arguments:
        start = process_time()
        action(argument)
        times.append(process_time() - start)
    return 1000 * median(times)


def explaining(table, method):
    tree = ds.cluster(table, method)
    return milliseconds(lambda number: tree.step(number).explanation, [0] * 5)


def stepping(table, method):
    w = ds.Stepper(table, method)
    time = milliseconds(lambda number: setattr(w, "step", number), range(1, 2000, 95))
    w.close()
    return time


def main():
    chance = np.random.default_rng(0)
    jobs = [
        ("step(0).explanation, answers from 1 to 5", explaining, 10_000, 6, 5, "ward"),
        ("step(0).explanation, answers from 1 to 5", explaining, 50_000, 6, 5, "ward"),
        ("step(0).explanation, answers from 1 to 5", explaining, 50_000, 6, 5, "single"),
        ("A stepper's step, binary rows", stepping, 2000, 10, 2, "average"),
        ("A stepper's step, binary rows", stepping, 2000, 10, 2, "single"),
    ]
    print("| Job | Rows | Method | Tied | Untied | Ratio |\n|---|--:|---|--:|--:|--:|")
    for title, job, rows, columns, levels, method in jobs:
        tied = job(chance.integers(1, levels + 1, (rows, columns)), method)
        untied = job(chance.normal(size=(rows, columns)), method)
        print(
            f"| {title} | {rows:,} | {method} | {tied:.0f} | {untied:.0f} | {tied / untied:.1f} |"
        )


if __name__ == "__main__":
    main()
