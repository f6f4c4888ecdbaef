"""Reading what a student handed in: lists, tables or text, as clusters and heights."""
