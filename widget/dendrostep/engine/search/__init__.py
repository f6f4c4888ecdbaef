"""Find what is near or far among Euclidean points without measuring every pair in full.

K-d trees do it in few columns, and lower bounds from matrix products in many.
"""

from dendrostep.engine.search.extremes import TREE_DIMENSIONS, contenders, extreme_pair
from dendrostep.engine.search.graphs import (
    Edges,
    adjacency,
    components,
    is_lowest,
    joined,
    reciprocal_pairs,
)
from dendrostep.engine.search.neighbours import close_pairs, merged_enough, suits_tree, tree_of
from dendrostep.engine.search.positions import Centres, rounding_error
from dendrostep.engine.search.screen import Screen, nearest
