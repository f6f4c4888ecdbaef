"""Questions, sets of them, handouts and worked solutions."""

from dendrostep.problems.problem_sets import problem_set
from dendrostep.problems.problems import problem
from dendrostep.problems.worked import worked_solution

__all__ = ["problem", "problem_set", "worked_solution"]
