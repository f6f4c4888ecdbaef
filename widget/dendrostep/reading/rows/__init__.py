"""Which rows of a table are its items, and which its header, totals or another table."""
