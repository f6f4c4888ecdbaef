"""Where each item goes on a flat map. The clustering itself never sees these positions."""

from typing import Any, NamedTuple

import numpy as np

from dendrostep.arrays import Floats, Ints, evenly_sampled
from dendrostep.data import Data, Points
from dendrostep.threads import serial_blas

LANDMARKS = 400
MOST_FITTED = 20_000
SUBSPACE = 16


class Plane(NamedTuple):
    xy: Floats
    axis_titles: tuple[str, ...]
    """Two, one for data on a line, or none where the axes mean nothing."""
    captions: tuple[str, ...] = ()
    """A note on how the map was made, in a long wording and then in a short one."""
    is_exact: bool = False
    """Whether the positions are the data itself, with nothing left out."""
    stretch: float = 1.0
    """How many times as long a unit of x is drawn as a unit of y."""
    limit: float = np.inf
    """The largest possible size of a y value: 90 for a latitude."""


def triangulated(xy: Floats) -> Any:
    """SciPy's `Delaunay`. Equal points and points on one line have none, so all are jittered."""
    from scipy.spatial import Delaunay

    jitter = np.random.default_rng(0).normal(0, 1e-5, xy.shape)
    scaled = (xy - xy.mean(axis=0)) / (np.ptp(xy, axis=0).max() or 1)
    return Delaunay(scaled + jitter)


def flatten(data: Data) -> Plane:
    if isinstance(data, Points) and data.metric == "haversine":
        return _world_map(data)
    if isinstance(data, Points) and data.is_numeric:
        if len(data.columns) <= 2:
            return _as_given(data)
        if data.is_euclidean:
            return _pca(data)
    captions = "Approximate map (MDS); the matrix has the real values", "Approximate map (MDS)"
    return Plane(_classical_mds(data), (), captions)


def _as_given(data: Points) -> Plane:
    titles = tuple(
        (f"column {name}" if isinstance(name, int) else str(name))
        + (" (scaled)" if data.scaling else "")
        for name in data.columns
    )
    if len(titles) == 1:
        titles = (titles[0].replace("column 0", "value"),)
        captions = "One column, so the items lie on a line", "The items lie on a line"
        return Plane(_padded(data.coordinates), titles, captions, is_exact=True)
    # Gower's distance measures each column by its range.
    across, up = np.ptp(data.coordinates, axis=0)
    stretch = up / across if data.metric == "gower" and across and up else 1.0
    return Plane(data.coordinates, titles, is_exact=True, stretch=stretch)


def _world_map(data: Points) -> Plane:
    """North up, true to scale at the middle latitude, and with its edge in the widest empty gap."""
    north, east = data.coordinates.T
    east = (east + 180) % 360 - 180
    around = np.unique(east)
    gaps = np.diff(around, append=around[0] + 360)
    title = "longitude"
    if gaps.max() > max(gaps[-1], 180):
        east, title = east % 360, "longitude (0 to 360° east)"
    stretch = max(np.cos(np.radians((north.min() + north.max()) / 2)), 0.1)
    xy = np.column_stack([east, north])
    captions = "Distances are measured over the globe", "Distances are over the globe"
    is_wide = np.ptp(xy, axis=0).max() > 20
    return Plane(xy, (title, "latitude"), captions * int(is_wide), True, stretch, limit=90)


def _padded(xy: Floats) -> Floats:
    return np.pad(xy, [(0, 0), (0, 2 - xy.shape[1])])


@serial_blas()  # threads gain little here, and then spin while the browser needs the cores
def _pca(data: Points) -> Plane:
    """The first two principal components, by subspace iteration: exact up to `SUBSPACE` columns."""
    sample = data.coordinates[evenly_sampled(len(data), MOST_FITTED)]
    count = f"{len(data.columns):,} columns"
    captions = f"Projected (PCA); distances use all {count}", f"Projected (PCA) from {count}"
    if not np.ptp(sample, axis=0).any():
        return Plane(np.zeros((len(data), 2)), (), captions)
    middle = sample.mean(axis=0)
    sample -= middle
    sample /= np.abs(sample).max()
    basis = np.linalg.qr(np.random.default_rng(0).normal(size=(len(middle), SUBSPACE)))[0]
    for _ in range(5 if len(middle) > SUBSPACE else 0):
        basis = np.linalg.qr(sample.T @ (sample @ basis))[0]
    sketch = sample @ basis
    variances, directions = np.linalg.eigh(sketch.T @ sketch)
    axes = basis @ directions[:, [-1, -2]]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    titles = tuple(
        f"component {place} ({abs(variance) / np.vdot(sample, sample):.0%} of the variance)"
        for place, variance in enumerate(variances[[-1, -2]], 1)
    )
    return Plane((data.coordinates - middle) @ axes, titles, captions)


@serial_blas()
def _classical_mds(data: Data) -> Floats:
    """Classical scaling of some landmark items. The others follow from their distances to those."""
    landmarks = evenly_sampled(len(data), LANDMARKS)

    def products(rows: Ints) -> Floats:
        distances = data.block(rows, landmarks) + data.ceiling
        return -0.5 * np.where(rows[:, None] == landmarks, 0.0, distances) ** 2

    among = products(landmarks)
    means = among.mean(axis=0)
    centred = among - means - means[:, None] + means.mean()
    strengths, directions = np.linalg.eigh(centred)
    kept = [
        axis for axis in (-1, -2)[: len(landmarks)] if strengths[axis] > 1e-9 * strengths[-1] > 0
    ]
    axes = directions[:, kept] / np.sqrt(strengths[kept])
    strips = np.array_split(np.arange(len(data)), len(data) // 5000 + 1)
    xy = _padded(np.vstack([(products(rows) - means) @ axes for rows in strips]))
    return xy * np.where(xy[0] > 0, -1, 1) * (1, -1)  # the first item at the top left, every time
