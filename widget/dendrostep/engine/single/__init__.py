"""Single linkage, which is a minimum spanning tree with its edges taken from short to long."""
