"""Pictures to keep. `svg` and `export` write scenes, and `paper` has the figures for a report.

Nothing is imported here, since `draw`, `fonts` and `paper` load matplotlib.
"""
