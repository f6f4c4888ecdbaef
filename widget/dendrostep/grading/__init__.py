"""Answers in, verdicts out."""

from dendrostep.grading.marking import grade
from dendrostep.grading.merging import Merging, Sheet, keeps_row
from dendrostep.grading.mistakes import right_rule
from dendrostep.grading.notation import Notation
from dendrostep.grading.replay import Group, Pair, Rule
from dendrostep.grading.splitting import AroundFarthestPair, Splitting, UpsideDown

__all__ = [
    "AroundFarthestPair",
    "Group",
    "Merging",
    "Notation",
    "Pair",
    "Rule",
    "Sheet",
    "Splitting",
    "UpsideDown",
    "grade",
    "keeps_row",
    "right_rule",
]
