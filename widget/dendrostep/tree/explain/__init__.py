"""A step in words and numbers.

`names` and `digits` say how a cluster and a value are written. `distances` works a cell out between
two items, and `arithmetic` between two clusters. `explanation` narrates a step, and `prediction`
judges a guess at the next.
"""
