"""Lesson 9: scale."""

from typing import Any

import numpy as np

from dendrostep.course.answers import expect_number, listed, named_items
from dendrostep.course.exercise import Right, Wrong, choice, exercise, quote
from dendrostep.course.trials import Trial, rounds


@exercise(
    "N items make N(N − 1) / 2 pairs.",
    "Multiply the number of pairs by 8 bytes, and divide by 10⁹.",
)
def matrix_memory_by_hand(answer: Any) -> str:
    right = 8 * (50_000 * 49_999 / 2) / 1e9
    slips = [
        (2 * right, "That is the whole square. Each pair is stored only once."),
        (right / 8, "That counts the pairs. Each takes 8 bytes."),
        (right * 1e9 / 2**30, "That is in units of 2³⁰ bytes. Use 10⁹."),
    ]
    expect_number(answer, right, "Count the pairs, then the bytes, then the GB.", slips, 0.06)
    return "Ten gigabytes, for a table that would itself fit in an email."


@exercise(
    "Draw five dots. Go along the table from the left, and join each pair unless it makes a loop.",
    "Five items need four cables. Think carefully about the third pair.",
)
def spanning_tree_by_hand(answer: Any) -> str:
    right = {"AB", "BC", "DE", "CD"}  # the four shortest, without AC, which would close a loop
    pairs = answer.replace(",", " ").split() if isinstance(answer, str) else answer
    given = {"".join(sorted(named_items(pair, "ABCDE"))) for pair in pairs}
    if any(len(pair) != 2 for pair in given):
        raise Wrong('Give each cable by its two ends, as in `["AB", "AE"]`.')
    if extra := given - right:
        raise Wrong(
            f"Leave out {listed(extra)}. By the time you get that far along the table, "
            "shorter cables already connect the two ends."
        )
    if given != right:
        raise Wrong(f"Five items need four cables to connect them all. You have {len(given)}.")
    return "Their lengths, 2, 3, 5 and 7, are the heights of the single-linkage dendrogram."


explain_clink = choice(
    "Look again at the four pictures. What was the only thing that changed between the last three?",
    "Do Prim's algorithm and SLINK use a matrix? Are they approximate?",
    a="There is one complete-linkage tree, but even a faultless CLINK need not find it.",
    b="Complete linkage only picks among the given distances. It does no sums to round.",
    c=Right("Shuffling the rows is a quick test of any clustering program."),
    d="Prim's algorithm and SLINK do without the matrix, and are exact.",
)


@exercise(
    "Cluster `i` is in a mutual pair if `nearest[nearest[i]] == i`.",
    "You will meet each pair twice, once from each end. Keep it only when `i < nearest[i]`.",
)
def mutual_pairs_function(answer: Any) -> str:
    for size, generator in rounds():
        places = generator.random((2 * size, 2))
        nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort()[:, 1].tolist()
        right = [(i, j) for i, j in enumerate(nearest) if i < j and nearest[j] == i]
        trial = Trial(answer, nearest)
        given = sorted(map(tuple, trial.result))
        if one_sided := [pair for pair in given if tuple(sorted(pair)) not in right]:
            raise trial.wrong(f"In {quote(one_sided[0])}, the two are not each other's nearest.")
        if len(given) > len(right):
            raise trial.wrong("Give each pair once, with the smaller number first.")
        if given != right:
            raise trial.wrong(f"It should be {quote(right)}.")
    return "Merge all of those, search again, and repeat: that is the fast way to Ward's tree."


plan_a_large_job = choice(
    "Work out the size of half the matrix for 500,000 items.",
    "Of the three that fit in memory, which gives compact clusters and ignores the row order?",
    a="Half of that matrix is still 1,000 GB.",
    b="It would fit, but it would chain along the streets. And Ward can handle this many.",
    c="It would fit, but its tree depends on the order of the rows.",
    d=Right("Two Euclidean coordinates are the best case for centroids and a k-d tree."),
)
