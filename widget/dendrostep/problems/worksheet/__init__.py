"""A worksheet's state, with no widget in it.

`work` judges each entry, and `hints` and `summary` put the rest into words. `practice` moves from
one problem to the next, and `keeping` stores it.
"""
