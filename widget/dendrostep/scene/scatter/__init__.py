"""The panel of points and their outlines."""
