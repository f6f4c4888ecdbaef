"""Linkage on a stored N x N matrix, by Lance-Williams updates. Any dissimilarity will do."""

from dendrostep.engine.matrix.generic import lowest_pairs, pairs_by_tie_rule
from dendrostep.engine.matrix.nn_chain import nearest_neighbour_chain
from dendrostep.engine.matrix.stored import Stored, measured
