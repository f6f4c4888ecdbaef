"""Metrics that are Euclidean distance in disguise, once each row is moved to the right place."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Floats, squared_norms, strips
from dendrostep.data.definitions import ANGLES, SAME_DIRECTION, arc, ranks
from dendrostep.threads import in_threads


class Embedding(NamedTuple):
    """Points whose straight-line distances are in the same order as the metric's."""

    points: Floats
    from_squares: Callable[[Floats], Floats]
    """The metric's distances, from the squared ones, whose array it may reuse."""
    is_linear: bool
    """Whether the metric is a multiple of the squares, so that means carry over as well."""


def embed(coordinates: Floats, metric: str) -> Embedding | None:
    """For a table without gaps."""
    if metric == "euclidean":
        return Embedding(coordinates, lambda squares: np.sqrt(squares, out=squares), False)
    if metric == "sqeuclidean":
        return Embedding(coordinates, lambda squares: squares, True)
    if metric in ANGLES:
        return Embedding(_unit_vectors(coordinates, metric), lambda x: _part_of(x, 0.5), True)
    if metric == "haversine":
        return Embedding(_on_globe(coordinates), lambda x: arc(_part_of(x, 0.25)), False)
    return None


def _part_of(squares: Floats, part: float) -> Floats:
    squares[squares < SAME_DIRECTION] = 0.0
    squares *= part
    return squares


def _unit_vectors(coordinates: Floats, metric: str) -> Floats:
    vectors = np.empty(coordinates.shape)

    def fill(part: slice) -> None:
        rows = ranks(coordinates[part]) if metric == "spearman" else coordinates[part]
        if metric != "cosine":
            rows = np.subtract(rows, rows.mean(axis=1, keepdims=True), out=vectors[part])
        np.divide(rows, np.sqrt(squared_norms(rows))[:, None], out=vectors[part])

    list(in_threads(fill, strips(*coordinates.shape, 100_000)))
    return vectors


def _on_globe(degrees: Floats) -> Floats:
    north, east = np.radians(degrees.T)
    across = np.cos(north)
    return np.column_stack([across * np.cos(east), across * np.sin(east), np.sin(north)])
