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
from dendrostep.reading.sequences import sequences
from dendrostep.tree import Step, Tree, cluster

if TYPE_CHECKING:
    from dendrostep.analysis.estimator import HierarchicalClustering
    from dendrostep.course import course_progress, lesson
    from dendrostep.figures.paper import tanglegram
    from dendrostep.grading import check_question, grade
    from dendrostep.problems import problem, problem_set, worked_solution
    from dendrostep.ui.compare import Compare
    from dendrostep.ui.playground import Playground
    from dendrostep.ui.stepping import Stepper
    from dendrostep.ui.worksheet import Worksheet

__all__ = [
    "Compare",
    "HierarchicalClustering",
    "InputError",
    "Playground",
    "Step",
    "Stepper",
    "Tree",
    "Worksheet",
    "check_question",
    "cluster",
    "course_progress",
    "datasets",
    "distances",
    "documents",
    "grade",
    "lesson",
    "points",
    "problem",
    "problem_set",
    "read",
    "sequences",
    "similarities",
    "tanglegram",
    "worked_solution",
]

# Most of these pull in widgets, matplotlib or scikit-learn, so they load on first use.
_LAZY = {
    "Compare": "ui.compare",
    "HierarchicalClustering": "analysis.estimator",
    "Playground": "ui.playground",
    "Stepper": "ui.stepping",
    "Worksheet": "ui.worksheet",
    "check_question": "grading",
    "course_progress": "course",
    "grade": "grading",
    "lesson": "course",
    "problem": "problems",
    "problem_set": "problems",
    "tanglegram": "figures.paper",
    "worked_solution": "problems",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'dendrostep' has no attribute {name!r}")
    return getattr(import_module(f"dendrostep.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
