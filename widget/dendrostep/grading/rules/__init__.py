"""The right way to build a tree by hand and the known wrong ways, replayed along an answer."""
