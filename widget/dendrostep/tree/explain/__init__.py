"""A step in words and numbers. The rest of the package imports these from `dendrostep.tree`.

`names` and `digits` say how a cluster and a value are written. `distances`, `arithmetic` and
`update` work a cell out: between two items, from two clusters' members, and from the two old cells.
`explanation` narrates a step, and `prediction` judges a guess at the next.
"""
