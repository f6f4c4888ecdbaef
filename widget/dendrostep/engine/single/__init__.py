"""Single linkage, as a minimum spanning tree."""
