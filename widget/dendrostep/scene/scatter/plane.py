"""Where each item goes on a flat map. The clustering itself never sees these positions."""

from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data, Points

LANDMARKS = 400
MOST_FITTED = 20_000


class Plane(NamedTuple):
    xy: Floats
    axis_titles: tuple[str, ...]
    """Two, one for data on a line, or none where the axes mean nothing."""
    caption: str


def evenly_sampled(count: int, most: int) -> Ints:
    """The same sorted sample of rows each time, at random so as to miss any pattern in them."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def flatten(data: Data) -> Plane:
    if isinstance(data, Points) and len(data.columns) <= 2:
        titles = tuple(
            (f"column {name}" if isinstance(name, int) else str(name))
            + (" (scaled)" if data.scaling else "")
            for name in data.columns
        )
        if len(titles) == 2:
            return Plane(data.coordinates, titles, "")
        titles = (titles[0].replace("column 0", "value"),)
        return Plane(_padded(data.coordinates), titles, "One column, so the items lie on a line")
    if isinstance(data, Points) and data.is_euclidean:
        return _project(data)
    return Plane(_embed(data), (), "Approximate map (MDS); merges use the real values")


def _padded(xy: Floats) -> Floats:
    return np.pad(xy, [(0, 0), (0, 2 - xy.shape[1])])


def _project(data: Points) -> Plane:
    from sklearn.decomposition import PCA

    sample = data.coordinates[evenly_sampled(len(data), MOST_FITTED)]
    caption = f"Projected (PCA); merges use all {len(data.columns):,} columns"
    if not np.ptp(sample, axis=0).any():
        return Plane(np.zeros((len(data), 2)), (), caption)
    middle = sample.mean(axis=0)
    pca = PCA(2, random_state=0).fit(sample - middle)
    titles = tuple(
        f"component {place} ({share:.0%} of the variance)"
        for place, share in enumerate(pca.explained_variance_ratio_, 1)
    )
    return Plane(pca.transform(data.coordinates - middle), titles, caption)


def _embed(data: Data) -> Floats:
    """Classical scaling of some landmark items. The others follow from their distances to those."""
    landmarks = evenly_sampled(len(data), LANDMARKS)

    def products(rows: Ints) -> Floats:
        distances = data.block(rows, landmarks) + data.ceiling
        return -0.5 * np.where(rows[:, None] == landmarks, 0.0, distances) ** 2

    among = products(landmarks)
    means = among.mean(axis=0)
    strengths, directions = np.linalg.eigh(among - means - means[:, None] + means.mean())
    kept = [
        axis for axis in (-1, -2)[: len(landmarks)] if strengths[axis] > 1e-9 * strengths[-1] > 0
    ]
    axes = directions[:, kept] / np.sqrt(strengths[kept])
    strips = np.array_split(np.arange(len(data)), len(data) // 5000 + 1)
    xy = _padded(np.vstack([(products(rows) - means) @ axes for rows in strips]))
    return xy * np.where(xy[0] > 0, -1, 1) * (1, -1)  # the first item at the top left, every time
