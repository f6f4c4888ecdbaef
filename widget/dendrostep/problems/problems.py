"""Problems to work by hand, one for each seed."""

import secrets
import unicodedata
from dataclasses import dataclass
from numbers import Integral
from string import ascii_uppercase
from textwrap import fill
from typing import Any

import pandas as pd

from dendrostep.data import Data, Points
from dendrostep.engine import MAIN_NAMES, standard_name
from dendrostep.errors import InputError, whole_number
from dendrostep.grading import Group
from dendrostep.problems.seeding import Solution, draw
from dendrostep.reading import distances, points

FEWEST_ITEMS, MOST_ITEMS = 4, 12

Merge = tuple[str | list[str], str | list[str], float]

HEIGHTS = {
    "single": "the smallest distance from a member of one to a member of the other",
    "complete": "the largest distance from a member of one to a member of the other",
    "average": "the mean distance from a member of one to a member of the other",
    "ward": "√(2 × the increase in the sum of squares), which for two single points is their "
    "Euclidean distance",
}


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Data to cluster by hand. It shows as its statement, and does not keep its seed."""

    data: Data
    method: str
    _solution: Solution

    @property
    def solution(self) -> list[Merge]:
        """The one right answer, in the form that `grade` takes."""
        return [(_letters(a), _letters(b), height) for (a, b), height in self._solution]

    @property
    def task(self) -> str:
        n = len(self.data)
        if self.method == "divisive":
            return (
                f"The table gives the distances between {n} items. Use divisive clustering "
                "(DIANA), always splitting the cluster with the largest diameter. For each split, "
                "in order, give the two parts and the diameter of the cluster that was split."
            )
        given = "the coordinates of" if self.method == "ward" else "the distances between"
        name = "Ward's method" if self.method == "ward" else f"{self.method} linkage"
        rounded = " Give heights to two decimals." if self.method in ("average", "ward") else ""
        return (
            f"The table gives {given} {n} items. Cluster them with {name}. For each merge, in "
            f"order, give the two clusters and the height: {HEIGHTS[self.method]}.{rounded}"
        )

    @property
    def table(self) -> pd.DataFrame:
        """The coordinates or distances that the student is given."""
        data, labels = self.data, list(self.data.labels)
        if isinstance(data, Points):
            return pd.DataFrame(data.coordinates.astype(int), labels, list(data.columns))
        return pd.DataFrame(data.square().astype(int), labels, labels)

    @property
    def statement(self) -> str:
        """The task and its table, as plain text."""
        return f"{fill(self.task, 80)}\n\n{self.table.to_string()}"

    def __repr__(self) -> str:
        return self.statement


def problem(seed: int | str | None = None, n: int = 6, method: str = "average") -> Problem:
    """A problem with exactly one right answer, which the common mistakes miss.

    The seed is a whole number or text, and gives the same problem in every release. Whoever knows
    it can get the solution: for marked work, use `problem_set`. Without one, the problem is new.

    >>> problem(seed=7, n=4, method="single").solution
    [('B', 'D', 6.0), (['B', 'D'], 'C', 11.0), ('A', ['B', 'C', 'D'], 16.0)]
    """
    n = whole_number(n, "n", FEWEST_ITEMS, MOST_ITEMS)
    method = problem_method(method)
    drawn = draw(secrets.token_hex(16) if seed is None else as_text(seed, "A seed"), n, method)
    labels = list(ascii_uppercase[:n])
    if method == "ward":
        return Problem(
            points(pd.DataFrame(drawn.points, labels, ["x", "y"])), method, drawn.solution
        )
    return Problem(distances(drawn.distances, labels), method, drawn.solution)


def problem_method(method: Any) -> str:
    name = None if callable(method) else standard_name(method)
    if name is None or name not in MAIN_NAMES:
        raise InputError(f"Problems are set for {', '.join(MAIN_NAMES)}; not for {method!r}.")
    return name


def as_text(name: Any, what: str) -> str:
    """One spelling for an ID, whether a spreadsheet made it 7, 7.0 or "7 "."""
    if isinstance(name, Integral) or (isinstance(name, float) and name.is_integer()):
        return str(int(name))
    if isinstance(name, str) and name.strip():
        return unicodedata.normalize("NFC", name.strip())
    raise InputError(f"{what} must be a whole number or some text, not {name!r}.")


def _letters(cluster: Group) -> str | list[str]:
    letters = [ascii_uppercase[row] for row in sorted(cluster)]
    return letters if len(letters) > 1 else letters[0]
