"""The kinds of problem. Each is drawn from a seed, and has a key, a form to fill and a grader."""
