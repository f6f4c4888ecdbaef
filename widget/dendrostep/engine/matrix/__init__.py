"""Linkage on a stored N x N matrix."""
