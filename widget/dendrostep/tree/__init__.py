"""The immutable result: cuts, steps and exports."""

from dendrostep.tree.clustering import cluster
from dendrostep.tree.cuts import count_below, widest_gap_count
from dendrostep.tree.explain import explanation
from dendrostep.tree.explain.arithmetic import cell_arithmetic
from dendrostep.tree.explain.explanation import why_no_line
from dendrostep.tree.explain.names import shorten
from dendrostep.tree.explain.prediction import judge_founder, judge_pair, question
from dendrostep.tree.hierarchy import Hierarchy
from dendrostep.tree.state import State
from dendrostep.tree.step import Step
from dendrostep.tree.tree import Tree

__all__ = [
    "Hierarchy",
    "State",
    "Step",
    "Tree",
    "cell_arithmetic",
    "cluster",
    "count_below",
    "explanation",
    "judge_founder",
    "judge_pair",
    "question",
    "shorten",
    "why_no_line",
    "widest_gap_count",
]
