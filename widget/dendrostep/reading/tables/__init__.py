"""A sheet or a data frame as a layout, and a layout as points."""
