"""Complete, average and weighted linkage on points, without a matrix of all the points.

They work on any metric with an embedding, and merge until a matrix of the clusters left is cheap.
"""

from dendrostep.engine.pairwise.all_pairs import chain_on_the_rest
from dendrostep.engine.pairwise.members import Means, Members
from dendrostep.engine.pairwise.passes import merge_in_passes
from dendrostep.engine.pairwise.reciprocal import reciprocal_members
