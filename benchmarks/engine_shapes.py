"""The generated data that the engine is timed on."""

import numpy as np


def blobs(rng, n, d):
    return rng.uniform(-10, 10, (10, d))[rng.integers(10, size=n)] + rng.normal(size=(n, d))


def uniform(rng, n, d):
    return rng.random((n, d))


def mixture(rng, n, d):
    """Thirty tilted, heavy-tailed groups of very unequal size and spread."""
    groups = rng.choice(30, n, p=rng.dirichlet(np.full(30, 0.5)))
    points = rng.standard_t(4, (n, d))
    for group in range(30):
        tilt = rng.normal(size=(d, d)) * rng.lognormal(-1, 1, (d, 1)) / np.sqrt(d)
        points[groups == group] = points[groups == group] @ tilt + rng.normal(0, 4, d)
    return points


def duplicates(rng, n, d):
    return rng.random((n // 20, d))[rng.integers(n // 20, size=n)]


def grid(rng, n, d):
    side = int(np.ceil(n ** (1 / d)))
    return np.column_stack(np.unravel_index(rng.permutation(side**d)[:n], (side,) * d)) * 1.0


def collinear(rng, n, d):
    return rng.random((n, 1)) * rng.normal(size=d)


def growing_gaps(rng, n, d):
    return np.arange(n)[:, None] ** 2 * np.ones(d)


def exponential_gaps(rng, n, d):
    return np.logspace(0, 40, n)[:, None] * rng.normal(size=d)


def spiral(rng, n, d):
    return np.logspace(0, 20, n)[:, None] * np.cos(np.arange(n)[:, None] / 20 + np.arange(d))


def many_scales(rng, n, d):
    return 10 ** rng.uniform(0, 4, (n, 1)) * rng.normal(size=(n, d))


def offset(rng, n, d):
    return rng.normal(size=(n, d)) + 1e8


def far_groups(rng, n, d):
    return rng.normal(size=(n, d)) + 1e8 * rng.integers(2, size=(n, 1))


def float32(rng, n, d):
    return rng.normal(100, 1, (n, d)).astype(np.float32)


USUAL = (blobs, uniform, mixture)
GROWING = (growing_gaps, exponential_gaps, spiral, many_scales)
AWKWARD = (duplicates, grid, collinear, *GROWING, offset, far_groups, float32)
WITH_TIES = (grid, offset, far_groups)
"""Here two right answers can differ. An offset leaves so few digits that some distances tie."""


def generate(shape, n, d):
    return shape(np.random.default_rng(0), n, d)
