"""The strict core: points, matrices, their metrics and texts. It guesses nothing."""

from dendrostep.data.labels import (
    as_labels,
    default_labels,
    given_labels,
    in_order_of,
    index_labels,
    is_row_numbers,
    listed_labels,
)
from dendrostep.data.metrics import HUGE, TINY
from dendrostep.data.model import Data, Documents, Matrix, Points
from dendrostep.data.texts import documents

__all__ = [
    "Data",
    "Documents",
    "HUGE",
    "Matrix",
    "Points",
    "TINY",
    "as_labels",
    "default_labels",
    "documents",
    "given_labels",
    "in_order_of",
    "index_labels",
    "is_row_numbers",
    "listed_labels",
]
