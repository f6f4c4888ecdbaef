"""Questions of several kinds, sets of them for a class, handouts, exports and worked solutions."""

from dendrostep.problems.problems import KINDS, problem
from dendrostep.problems.sets.problem_sets import problem_set
from dendrostep.problems.worked import worked_solution
