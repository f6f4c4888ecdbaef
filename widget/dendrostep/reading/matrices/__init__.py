"""Distances and similarities, in each form that people have them in."""
