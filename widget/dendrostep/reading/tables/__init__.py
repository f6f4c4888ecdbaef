"""From cells or a data frame to points: the rows, then the columns, then their values."""
