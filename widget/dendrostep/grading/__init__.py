"""Answers in, verdicts out.

`grade` marks a whole answer, the `diagnose_` functions judge one entry at a time, and
`check_question` tells whether a question is fair. `answers` reads what students write, and `rules`
replays the right method and the known mistakes, which problems are also drawn against.
"""

from dendrostep.grading.answers.entries import is_unanswered, read_number
from dendrostep.grading.answers.notation import ClusterNotation
from dendrostep.grading.answers.short import read_clusters, read_height, read_matches, table_as_text
from dendrostep.grading.answers.two_trees import read_halves
from dendrostep.grading.as_you_go import (
    cell_boundaries,
    diagnose_cell,
    diagnose_move,
    diagnose_pair,
    diagnose_widest,
)
from dendrostep.grading.halving import halve
from dendrostep.grading.marking import grade
from dendrostep.grading.result import MISSING, RIGHT, Grade, StepMark
from dendrostep.grading.review import check_question, steps_showing
from dendrostep.grading.rounding import Margin, is_rounding_of
from dendrostep.grading.rules.merging import Merging, Sheet, keeps_row
from dendrostep.grading.rules.mistakes import (
    TOO_ROUND,
    Diagnosis,
    best_fit,
    known_mistakes,
    mistaken_answers,
    right_rule,
)
from dendrostep.grading.rules.replay import Group, Pair, Rule, group_of, pairs_of
from dendrostep.grading.rules.splitting import AroundFarthestPair, Splitting, UpsideDown

__all__ = [
    "AroundFarthestPair",
    "ClusterNotation",
    "Diagnosis",
    "Grade",
    "Group",
    "MISSING",
    "Margin",
    "Merging",
    "Pair",
    "RIGHT",
    "Rule",
    "Sheet",
    "Splitting",
    "StepMark",
    "TOO_ROUND",
    "UpsideDown",
    "best_fit",
    "cell_boundaries",
    "check_question",
    "diagnose_cell",
    "diagnose_move",
    "diagnose_pair",
    "diagnose_widest",
    "grade",
    "group_of",
    "halve",
    "is_rounding_of",
    "is_unanswered",
    "keeps_row",
    "known_mistakes",
    "mistaken_answers",
    "pairs_of",
    "read_clusters",
    "read_halves",
    "read_height",
    "read_matches",
    "read_number",
    "right_rule",
    "steps_showing",
    "table_as_text",
]
