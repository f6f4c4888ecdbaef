"""Complete, average and weighted linkage on points, without a matrix of all the points.

They work on any metric with an embedding, and merge until a matrix of the clusters left is cheap.
"""
