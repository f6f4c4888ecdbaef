"""The dendrogram panel."""
