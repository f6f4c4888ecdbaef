"""Close pairs and nearest neighbours among points."""
