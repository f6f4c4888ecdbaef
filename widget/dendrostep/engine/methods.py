"""From what the user typed as `method` to a method that suits their data."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data, Points
from dendrostep.engine.linkages import LINKAGES, Linkage
from dendrostep.errors import InputError
from dendrostep.wording import did_you_mean

MethodLike = str | Callable[[Floats], float] | None

NAMES = (*LINKAGES, "divisive")
MAIN_NAMES = ("single", "complete", "average", "ward", "divisive")
SPELLINGS = {
    "single": ("min", "nearest neighbour"),
    "complete": ("max", "farthest neighbour", "furthest neighbour"),
    "average": ("group average", "upgma"),
    "weighted": ("wpgma", "mcquitty"),
    "centroid": ("upgmc",),
    "median": ("wpgmc",),
    "ward": ("ward's", "ward d2"),
    "divisive": ("diana",),
}


@dataclass(frozen=True)
class Divisive:
    name: str = "divisive"


@dataclass(frozen=True)
class Custom:
    """A user's function, from the block of distances between two clusters to one number."""

    function: Callable[[Floats], float]

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)

    def between(self, data: Data, one: Ints, other: Ints) -> float:
        """The dissimilarity of two clusters."""
        return float(self.row(data, np.sort(one), [np.sort(other)])[0])

    def row(self, data: Data, one: Ints, others: Sequence[Ints]) -> Floats:
        """From one cluster to others, all with members ascending. The earlier gives the rows."""
        if len(others) == 0:
            return np.empty(0)
        distances = data.block(one, np.concatenate(others)) + data.ceiling
        row, end = [], 0
        for other in others:
            block = distances[:, end : (end := end + len(other))]
            is_itself, is_later = one[0] == other[0], one[0] > other[0]
            row.append(0.0 if is_itself else self._answer(block.T if is_later else block))
        return np.array(row) - data.ceiling

    def _answer(self, block: Floats) -> float:
        answer = self.function(block.copy())
        if isinstance(answer, float) and math.isfinite(answer):
            return answer
        number = np.asarray(answer)
        if number.size != 1 or number.dtype.kind not in "iuf" or not np.isfinite(number):
            raise InputError(
                f"The linkage function {self.name} must return one finite number, but for a "
                f"{len(block)} x {block.shape[1]} block of distances it returned {answer!r}."
            )
        return float(number.item())


Method = Linkage | Divisive | Custom


def standard_name(spelling: object) -> str:
    """The name in `NAMES` that a textbook's spelling stands for."""
    words = re.sub(r"[\s_.-]+", " ", str(spelling).lower().replace("’", "'")).strip()
    words = re.sub(r" (link|linkage|method)$", "", words)
    for name, others in SPELLINGS.items():
        if re.sub("neighbor$", "neighbour", words) in (name, *others):
            return name
    if words in ("ward d", "wardd"):
        raise InputError(
            "R's 'ward.D' runs Ward's update on distances that are not squared, so it can give "
            "another tree, and is not offered. method='ward' is R's 'ward.D2'. It makes the same "
            "merges as hclust(d^2, 'ward.D'), at the square roots of those heights.",
            [("Use Ward linkage", {"method": "ward"})],
        )
    raise InputError(
        f"There is no method {spelling!r}.{did_you_mean(words, NAMES)} "
        f"Use {', '.join(NAMES)}, or a function."
    )


def suits(name: str, data: Data) -> bool:
    """Centres exist only where distances are Euclidean.

    A distance matrix is taken on trust, and so are Euclidean distances with gaps, as in R.
    """
    if name not in LINKAGES or not LINKAGES[name].squared:
        return True
    return data.metric == "euclidean" if isinstance(data, Points) else not data.is_similarity


def resolve(method: MethodLike, data: Data) -> Method:
    if callable(method):
        return Custom(method)
    if method is None:
        method = "ward" if isinstance(data, Points) and suits("ward", data) else "average"
    name = standard_name(method)
    if suits(name, data):
        return LINKAGES.get(name) or Divisive()
    average = "Use average linkage", {"method": "average"}
    if isinstance(data, Points) and data.metric == "haversine":
        message = "This method needs a flat map, and latitude and longitude lie on a globe."
        raise InputError(message, [average, ("Treat the map as flat", {"metric": "euclidean"})])
    raise InputError(
        f"{name.capitalize()} linkage measures between the centres of clusters, which needs "
        f"Euclidean distances, and this data has {data.unit}.",
        [average],
    )


def method_name(method: str) -> str:
    """A method's name in mid-sentence: "Ward", "single", "your function"."""
    return {"ward": "Ward", "<lambda>": "your function"}.get(method, method)


def method_phrase(method: str) -> str:
    """The same with its noun: "Ward linkage", "divisive clustering"."""
    noun = " clustering" if method == "divisive" else " linkage" if method in NAMES else ""
    return method_name(method) + noun
