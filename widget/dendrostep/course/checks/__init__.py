"""One module of checks per lesson.

Students keep their notebooks while the package moves on. So a check's name, the data it asks
about, the letters of its options and the form of its answer must never change.
"""
