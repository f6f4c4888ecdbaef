"""Ward, centroid and median linkage on Euclidean points, from the clusters' centres alone.

Each algorithm merges while it is the quickest, and returns the centres that are left for the next.
"""

from dendrostep.engine.centres.generic import generic_on_centres
from dendrostep.engine.centres.nearby import generic_among_neighbours
from dendrostep.engine.centres.reciprocal import reciprocal_centres
