"""Complete, average and weighted linkage on points."""
