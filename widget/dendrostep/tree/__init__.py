"""The immutable result: cuts, steps and exports."""

from dendrostep.tree.clustering import cluster
from dendrostep.tree.cuts import clusters_left, widest_gap_count
from dendrostep.tree.explain import explanation
from dendrostep.tree.explain.arithmetic import (
    Update,
    cell_arithmetic,
    has_few_coordinates,
    update_of,
)
from dendrostep.tree.explain.digits import bracketed, cell_texts, sum_text, term_texts
from dendrostep.tree.explain.explanation import meeting, why_no_line
from dendrostep.tree.explain.names import shorten, shorten_apart
from dendrostep.tree.explain.prediction import judge_founder, judge_pair, question
from dendrostep.tree.hierarchy import Hierarchy
from dendrostep.tree.lookup import find_cluster, find_tie
from dendrostep.tree.state import Choice, State
from dendrostep.tree.step import Step
from dendrostep.tree.tables import shows_labels, unused_name
from dendrostep.tree.tree import Tree
