"""The dendrogram: `panel` draws a step's, and `layout` says where its parts lie.

Every dendrogram of ours, in a widget or on paper, takes its shape from `branches`.
"""
