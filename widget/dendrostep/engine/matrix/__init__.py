"""Linkage on a stored N x N matrix, by Lance-Williams updates. Any dissimilarity will do."""
