"""Questions of several kinds, sets of them for a class, handouts, exports and worked solutions.

`worksheet` holds the widget, and is not loaded with the rest.
"""

from dendrostep.problems.kinds.base import Problem
from dendrostep.problems.problems import KINDS, problem, problem_exposing
from dendrostep.problems.sets.problem_sets import problem_set
from dendrostep.problems.worked import worked_solution

__all__ = ["KINDS", "Problem", "problem", "problem_exposing", "problem_set", "worked_solution"]
