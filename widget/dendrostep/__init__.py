"""Hierarchical clustering, one merge at a time.

>>> import dendrostep as ds
>>> ds.cluster([2, 6, 9, 15, 25], "single").heights
array([ 3.,  4.,  6., 10.])
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dendrostep import datasets
from dendrostep.data import documents
from dendrostep.errors import InputError
from dendrostep.reading import distances, points, read, similarities
from dendrostep.tree import Step, Tree, cluster

if TYPE_CHECKING:
    from dendrostep.analysis.estimator import HierarchicalClustering
    from dendrostep.course import lesson
    from dendrostep.grading import grade
    from dendrostep.problems import problem, problem_set, worked_solution
    from dendrostep.ui.compare import Compare
    from dendrostep.ui.playground import Playground
    from dendrostep.ui.stepper import Stepper

__all__ = [
    "Compare",
    "HierarchicalClustering",
    "InputError",
    "Playground",
    "Step",
    "Stepper",
    "Tree",
    "cluster",
    "datasets",
    "distances",
    "documents",
    "grade",
    "lesson",
    "points",
    "problem",
    "problem_set",
    "read",
    "similarities",
    "worked_solution",
]

# Most of these pull in widgets, matplotlib or scikit-learn, so they load on first use.
_LAZY = {
    "Compare": "dendrostep.ui.compare",
    "HierarchicalClustering": "dendrostep.analysis.estimator",
    "Playground": "dendrostep.ui.playground",
    "Stepper": "dendrostep.ui.stepper",
    "Worksheet": "dendrostep.problems.worksheet",
    "tanglegram": "dendrostep.figures",
    "course_progress": "dendrostep.course",
    "grade": "dendrostep.grading",
    "lesson": "dendrostep.course",
    "problem": "dendrostep.problems",
    "problem_set": "dendrostep.problems",
    "worked_solution": "dendrostep.problems",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'dendrostep' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
