"""The generated data that the engine is timed on."""

import numpy as np
import pandas as pd


def blobs(rng, n, d):
    return rng.uniform(-10, 10, (10, d))[rng.integers(10, size=n)] + rng.normal(size=(n, d))


def mixture(rng, n, d):
    """Thirty tilted, heavy-tailed groups of very unequal size and spread."""
    groups = rng.choice(30, n, p=rng.dirichlet(np.full(30, 0.5)))
    points = rng.standard_t(4, (n, d))
    for group in range(30):
        tilt = rng.normal(size=(d, d)) * rng.lognormal(-1, 1, (d, 1)) / np.sqrt(d)
        points[groups == group] = points[groups == group] @ tilt + rng.normal(0, 4, d)
    return points


def factors(rng, n, d):
    """Like gene expression: eight shared factors, a level for each column, and noise."""
    shared = rng.normal(size=(n, 8)) @ rng.normal(size=(8, d)) / 3
    return rng.normal(6, 2, d) + shared + rng.normal(size=(n, d)) * rng.uniform(0.3, 1.5, (n, 1))


def baskets(rng, n, d):
    """Yes or no, with about one yes in five."""
    return (factors(rng, n, d) > 8).astype(float)


def answers(rng, n, d):
    """A questionnaire, answered from 1 to 5."""
    return np.clip(np.round(3 + rng.normal(size=(n, 1)) * 0.7 + rng.normal(size=(n, d))), 1, 5)


def gaps(rng, n, d):
    """One cell in twenty is missing."""
    return np.where(rng.random((n, d)) < 0.05, np.nan, factors(rng, n, d))


def mixed(rng, n, d):
    """A table with gaps, in which every third column is a category."""
    table = pd.DataFrame(gaps(rng, n, d), columns=[f"x{column}" for column in range(d)])
    for name in table.columns[::3]:
        table[name] = pd.qcut(table[name], 4, labels=["red", "green", "blue", "grey"]).astype(
            object
        )
    return table


def places(rng, n, d):
    """Latitudes and longitudes, around some towns."""
    return mixture(rng, n, 2).clip(-40, 40) + [45, 10]


WITH_TIES = (baskets, answers)
"""Here two right answers can have different heights."""


def generate(shape, n, d):
    return shape(np.random.default_rng(0), n, d)
