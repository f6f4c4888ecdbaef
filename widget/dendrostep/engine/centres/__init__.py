"""Ward, centroid and median linkage on Euclidean points, from the clusters' centres alone.

Each algorithm merges while it is the quickest, and returns the centres that are left for the next.
"""
