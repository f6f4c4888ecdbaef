"""Whether the items thin out between two clusters. One cloud, of any shape, has no such valley."""

import numpy as np

from dendrostep.arrays import Bools, Floats, Ints, squared_norms
from dendrostep.data import Data, Points

MOST_ROWS = 2000
MOST_DECOMPOSED = 600
"""The side of a matrix whose eigenvectors are still quick to find."""
MOST_AXES, ROWS_FOR_AN_AXIS = 20, 8
MOST_CATEGORIES = 30
CELLS_FOR_A_ROW = 20
"""With more possible rows than this for each that occurs, equal rows are copies, not chance."""
RIDGE = 0.02
NEIGHBOURS, MOST_CANDIDATES = 3, 200
# Stretches of a line that runs from one cluster's median, at 0, to the other's, at 1.
PEAK_WIDTHS = np.array([1 / 8, 1 / 3])
MIDDLES = np.array([[1, 3], [2, 4], [3, 5], [1, 5]]) / 6


def sampled_points(data: Data) -> tuple[Ints, Floats]:
    """A fixed sample of rows, and for each a point in a few dimensions, to look for valleys among.

    Counts and yes/no answers have empty space between any two values, and the copies of a row
    look like a peak. So each value is spread over its column's step, and a copy counts once.
    """
    is_narrow = isinstance(data, Points) and len(data.columns) <= MOST_DECOMPOSED
    size = min(len(data), MOST_ROWS if is_narrow else MOST_DECOMPOSED)
    random = np.random.default_rng(0)
    rows = random.choice(len(data), size, replace=False)
    part = data.subset(rows)
    values, steps, cells = _of_table(part) if isinstance(part, Points) else _of_matrix(part)
    # Sorting by a random mix of the columns finds the copies, and undoes the table's own order.
    keys = values @ random.normal(size=len(steps))
    order = np.argsort(keys)
    is_new = np.diff(keys[order], prepend=-np.inf) > 1e-12 * np.ptp(keys)
    if cells > CELLS_FOR_A_ROW * is_new.sum():
        order = order[is_new]
    spread = values[order] + steps * random.uniform(-0.5, 0.5, (len(order), len(steps)))
    return rows[order], _principal_components(spread / (np.ptp(spread, 0).max() or 1), MOST_AXES)


def _of_table(data: Points) -> tuple[Floats, Floats, float]:
    """The rows as numbers, each column's usual step, and how many rows its finest steps allow."""
    values = data.embedding.points if data.embedding else data.coordinates
    values = values / data.metric_options.get("ranges", 1)
    gaps = np.diff(np.sort(values, axis=0), axis=0)
    spans = np.nansum(gaps, axis=0)
    gaps = np.sort(np.where(gaps > 1e-9 * spans, gaps, np.inf), axis=0)
    medians = gaps[np.isfinite(gaps).sum(axis=0) // 2 % len(gaps), np.arange(len(spans))]
    steps, cells = np.nan_to_num(medians, posinf=0), np.log1p(spans / gaps[0]).sum()
    counts = np.maximum(np.isfinite(values).sum(axis=0), 1)
    values = np.nan_to_num(values - np.nansum(values, axis=0) / counts)
    for place, (levels, kind) in data.categories.items():
        if kind == "nominal" and len(levels) > 2:
            # Two categories differ in two of these flags, which are halved so as to leave no gap.
            flags = data.coordinates[:, [place]] == np.arange(min(len(levels), MOST_CATEGORIES))
            values[:, place] = steps[place] = 0
            values, steps = np.hstack([values, flags / 2]), np.append(steps, [1] * flags.shape[1])
    return values, steps, np.exp(min(cells, 100))


def _of_matrix(data: Data) -> tuple[Floats, Floats, float]:
    """The same by classical scaling. Few distinct distances betray counts, and the least a step."""
    squares = (data.square() + data.ceiling * (1 - np.eye(len(data)))) ** 2
    means = squares.mean(axis=0)
    values = _from_products((means + means[:, None] - means.mean() - squares) / 2, MOST_AXES)
    squares = (squares / (squares.max() or 1)).round(12)
    if len(np.unique(squares[:50])) > len(data):
        return values, np.zeros(values.shape[1]), np.inf
    one, other = divmod(np.where(squares > 0, squares, np.inf).argmin(), len(data))
    return values, np.full(values.shape[1], np.linalg.norm(values[one] - values[other])), 0


def _from_products(products: Floats, count: int) -> Floats:
    strengths, directions = np.linalg.eigh(products)
    # Non-Euclidean distances add axes that bend a cloud, no stronger than the negative ones.
    count = np.clip(np.sum(strengths > -strengths[0]), 1, count)
    return (directions * np.sqrt(strengths.clip(0)))[:, -count:]


def _principal_components(values: Floats, count: int) -> Floats:
    values = values - values.mean(axis=0)
    if values.shape[1] <= count:
        return values
    if values.shape[1] > len(values):
        return _from_products(values @ values.T, count)
    return values @ np.linalg.eigh(values.T @ values)[1][:, -count:]


def valley_depth(one: Floats, other: Floats) -> float:
    """How surely the points thin out between two clusters, as a z-score.

    It is the mean over two ways of lining the points up. The discriminant is the keener for round
    groups that overlap, and nearness follows curved ones.
    """
    points, is_other = np.vstack([one, other]), np.repeat([False, True], [len(one), len(other)])
    lines = _by_discriminant(points, is_other), _by_nearness(points, is_other)
    return sum(_dip(places, is_other) for places in lines) / 2


def _by_discriminant(points: Floats, is_other: Bools) -> Floats:
    """Each point's place along Fisher's discriminant, as fitted to all the other points.

    Among many columns, a line that was fitted to a point would part even noise.
    """
    points = _principal_components(points, max(2, len(points) // ROWS_FOR_AN_AXIS))
    within = sum(points[side].var(axis=0).mean() * side.sum() for side in (is_other, ~is_other))
    scatter = points.T @ points + (RIDGE * within + 1e-12) * np.eye(points.shape[1])
    weights, wanted = np.linalg.solve(scatter, points.T).T, is_other - is_other.mean()
    leverages = (points * weights).sum(axis=1)
    return (points @ (wanted @ weights) - leverages * wanted) / (1 - leverages)


def _by_nearness(points: Floats, is_other: Bools) -> Floats:
    """How much nearer each point is to its neighbours in the other cluster than in the one."""
    norms, means = squared_norms(points), []
    count = min(NEIGHBOURS, is_other.sum() - 1, (~is_other).sum() - 1)
    for members in (np.flatnonzero(~is_other), np.flatnonzero(is_other)):
        members = members[:: -(-len(members) // MOST_CANDIDATES)]
        squares = norms[:, None] + norms[members] - 2 * points @ points[members].T
        squares[members, np.arange(len(members))] = np.inf
        means.append(np.sqrt(np.partition(squares, count - 1)[:, :count].clip(0)).mean(axis=1))
    return means[0] - means[1]


def _dip(places: Floats, is_other: Bools) -> float:
    """The z-score of a binomial test that some middle stretch is emptier than both peaks."""
    start, end = np.median(places[~is_other]), np.median(places[is_other])
    if not start < end:
        return 0.0
    count_before = np.sort((places - start) / (end - start)).searchsorted
    centres = np.array([0, 1])[:, None, None]  # the axes are: cluster, middle, width of the peak
    peaks = count_before(centres + PEAK_WIDTHS / 2) - count_before(centres - PEAK_WIDTHS / 2)
    middles, widths = np.diff(count_before(MIDDLES)), np.diff(MIDDLES)
    density = (peaks + middles) / (PEAK_WIDTHS + widths)
    deviance = sum(
        2 * count * np.log((count + 1e-9) / (density * width + 1e-9))
        for count, width in ((peaks, PEAK_WIDTHS), (middles, widths))
    )
    scores = np.sqrt(np.abs(deviance)) * (middles < density * widths)
    return float(scores.max(axis=2).min(axis=0).max())
