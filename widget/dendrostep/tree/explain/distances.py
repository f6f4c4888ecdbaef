"""How the distance between two items is worked out from their columns."""

import numpy as np

from dendrostep.data import Data, Points
from dendrostep.tree.explain.digits import bracketed, term_texts

MOST_COORDINATES = 4


def distance_working(data: Data, a: int, b: int, value: float, digits: int) -> str:
    """For example `√(3² + 4²)`. Empty where the value was given, or the working is too long."""
    if not isinstance(data, Points) or len(data.columns) > MOST_COORDINATES:
        return ""
    if data.metric not in ("euclidean", "cityblock"):
        return ""
    here, there = data.coordinates[[a, b]]
    if len(here) == 1:
        low, high = term_texts(sorted([here[0], there[0]]), np.ptp, value, digits)
        return f"{high} − {bracketed(low)}"
    gaps = term_texts(
        abs(here - there), np.linalg.norm if data.is_euclidean else sum, value, digits
    )
    return f"√({' + '.join(f'{gap}²' for gap in gaps)})" if data.is_euclidean else " + ".join(gaps)
