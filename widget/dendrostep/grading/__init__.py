"""Answers in, verdicts out.

`grade` marks a whole answer, the `diagnose_` functions judge one entry at a time, and
`check_question` tells whether a question is fair. `answers` reads what students write, and `rules`
replays the right method and the known mistakes, which problems are also drawn against.
"""

from dendrostep.grading.answers.entries import read_number
from dendrostep.grading.as_you_go import cell_boundaries, diagnose_cell
from dendrostep.grading.marking import grade
from dendrostep.grading.review import check_question
from dendrostep.grading.rounding import Margin
