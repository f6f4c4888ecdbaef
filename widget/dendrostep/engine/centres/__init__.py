"""Ward, centroid and median linkage on points."""
