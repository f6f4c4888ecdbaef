"""From cells or a data frame to a layout, and from a layout to points."""
