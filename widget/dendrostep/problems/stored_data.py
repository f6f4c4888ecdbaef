"""A problem's data as plain JSON, with the digits that are printed and marked against."""

from typing import Any

import numpy as np
import pandas as pd

from dendrostep.data import Data, Matrix, Points
from dendrostep.errors import InputError
from dendrostep.problems.pages.exhibits import MOST_COLUMNS, column_names
from dendrostep.reading import distances, similarities
from dendrostep.wording import number


def as_json(data: Data) -> dict[str, Any]:
    """A few Euclidean coordinates stay points. Anything else is given as its matrix."""
    table: dict[str, Any] = {"labels": [str(label).strip() for label in data.labels]}
    if len(set(table["labels"]) - {""}) < len(data):
        raise InputError("Each item of a question needs a label of its own.")
    if isinstance(data, Points) and data.is_euclidean and len(data.columns) <= MOST_COLUMNS:
        table |= {"columns": column_names(data), "metric": "euclidean"}
        kind, values = "points", data.coordinates
    else:
        kind = "similarities" if data.is_similarity else "distances"
        values = data.values if isinstance(data, Matrix) else data.square()
    return table | {kind: [[float(number(x, at_least=4)) for x in row] for row in values]}


def from_json(table: dict[str, Any]) -> Data:
    labels = table["labels"]
    if "points" in table:  # the reader might take a column for an ID
        names, xy = pd.Index(labels), np.array(table["points"], float)
        return Points(names=names, index=names, coordinates=xy, columns=(*table["columns"],))
    if "similarities" in table:
        return similarities(table["similarities"], labels)
    return distances(table["distances"], labels)
