"""What each kind of job takes, so that one that cannot fit is refused before it starts."""

from dendrostep.arrays import Floats
from dendrostep.data import Data
from dendrostep.engine.linkages import Linkage
from dendrostep.errors import InputError
from dendrostep.memory import require_memory

LARGEST_MATRIX = 6000
"""The most clusters that points are given a matrix for. It does not follow the free memory, so
that ties fall the same way on every run."""
EVERY_PAIR_UP_TO = 250_000
"""Complete, average and weighted linkage measure every pair, with or without a matrix."""
BYTES_A_POINT = {"single": 450, "centroid": 650, "median": 650}
"""Measured at a million points. Ward takes 200, and so does a line."""
BYTES_A_MEMBER, SCRATCH_BYTES = 2500, 20_000_000
"""What measuring every pair takes, beside its matrix."""


def require_matrix(data: Data, name: str, side: float, copies: float = 1) -> None:
    """For a method that holds `copies` of a `side` x `side` matrix."""
    able = "Single linkage needs"
    if data.embedding:
        able = f"{'Ward, single' if data.is_euclidean else 'Single'}, complete and average need"
    require_memory(
        int(8 * copies * side**2),
        f"The matrix for method={name!r} on {len(data):,} items",
        f"{able} no such matrix for this data. Or cluster a sample of the rows.",
    )


def require_points(points: Floats, linkage: Linkage) -> None:
    """For any algorithm on points."""
    require_memory(
        len(points) * BYTES_A_POINT.get(linkage.name, 200) + 3 * points.nbytes,
        f"Clustering {len(points):,} points",
        "Cluster a sample of the rows.",
    )


def require_every_pair(data: Data, points: Floats, linkage: Linkage) -> None:
    """For complete, average or weighted linkage on distinct `points` of `data`."""
    count = len(points)
    job = f"method={linkage.name!r} on {count:,} distinct points"
    able = "Ward, single, centroid and median need" if data.is_euclidean else "Single needs"
    instead = f"{able} far less. Or cluster a sample of the rows."
    if count > EVERY_PAIR_UP_TO:
        raise InputError(
            f"{job} would measure {count * (count - 1) // 2:,} pairs, and the limit is "
            f"{EVERY_PAIR_UP_TO:,} points. {instead}"
        )
    beside = SCRATCH_BYTES + count * BYTES_A_MEMBER + 4 * points.nbytes
    require_memory(8 * min(count, LARGEST_MATRIX) ** 2 + beside, job, instead)
