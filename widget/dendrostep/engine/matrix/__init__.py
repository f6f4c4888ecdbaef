"""Linkage on a stored N x N matrix, by Lance-Williams updates. Any dissimilarity will do."""

from dendrostep.engine.matrix.generic import generic_linkage, lowest_pairs
from dendrostep.engine.matrix.nn_chain import nearest_neighbour_chain
from dendrostep.engine.matrix.stored import Stored, measured

__all__ = ["Stored", "generic_linkage", "lowest_pairs", "measured", "nearest_neighbour_chain"]
