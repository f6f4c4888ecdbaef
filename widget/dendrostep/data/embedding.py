"""Metrics that are Euclidean distance in disguise, once each row is moved to the right place."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dendrostep.arrays import Floats, squared_norms, strips
from dendrostep.data.definitions import ANGLES, SAME_DIRECTION, arc, ranks
from dendrostep.threads import in_threads

FromSquares = Callable[[Floats], Floats]
"""A metric's distances from the squared ones, whose array it may reuse. As a function of the
straight-line distance it is convex, so a mean of them is at least that of the mean."""


class Embedding(NamedTuple):
    """Points whose straight-line distances are in the same order as the metric's."""

    points: Floats
    from_squares: FromSquares

    @property
    def is_angle(self) -> bool:
        """Whether the points are unit vectors, and the metric half their squared distance."""
        return self.from_squares is _halves


def embed(coordinates: Floats, metric: str) -> Embedding | None:
    """For a table without gaps."""
    if metric == "euclidean":
        return Embedding(coordinates, roots)
    if metric == "sqeuclidean":
        return Embedding(coordinates, np.asarray)
    if metric in ANGLES:
        return Embedding(_unit_vectors(coordinates, metric), _halves)
    if metric == "haversine":
        return Embedding(_globe_vectors(coordinates), _arcs)
    return None


def roots(squares: Floats) -> Floats:
    return np.sqrt(squares, out=squares)


def _arcs(squares: Floats) -> Floats:
    return arc(_halves(squares) / 2)


def _halves(squares: Floats) -> Floats:
    squares[squares < SAME_DIRECTION] = 0.0
    squares *= 0.5
    return squares


def _unit_vectors(coordinates: Floats, metric: str) -> Floats:
    vectors = np.empty(coordinates.shape)

    def fill(part: slice) -> None:
        rows = ranks(coordinates[part]) if metric == "spearman" else coordinates[part]
        if metric != "cosine":
            rows = np.subtract(rows, rows.mean(axis=1, keepdims=True), out=vectors[part])
        np.divide(rows, np.sqrt(squared_norms(rows))[:, None], out=vectors[part])

    list(in_threads(fill, strips(len(vectors), coordinates.shape[1], 100_000)))
    return vectors


def _globe_vectors(degrees: Floats) -> Floats:
    north, east = np.radians(degrees.T)
    across = np.cos(north)
    return np.column_stack([across * np.cos(east), across * np.sin(east), np.sin(north)])
