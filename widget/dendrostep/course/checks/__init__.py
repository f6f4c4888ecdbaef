"""One module of checks per lesson.

Students keep their notebooks while the package moves on. So a check's name, the data it asks
about, the letters of its options and the form of its answer must never change. Nor can a
lesson gain an exercise, which an old copy could never pass.

In a browser every import is a download, so no check loads SciPy or scikit-learn unless its
exercise does.
"""
