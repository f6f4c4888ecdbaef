"""Lesson 3: build it yourself."""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.course.answers import ROUNDED_WORKING, expect_number
from dendrostep.course.exercise import Right, Wrong, choice, exercise, quote
from dendrostep.course.trials import Trial, random_matrix, rounds, square
from dendrostep.engine import LINKAGES
from dendrostep.reading import distances
from dendrostep.tree import cluster

MOST_UPDATES = 1000


def _update_rule(method: str) -> Callable[..., Any]:
    """The engine's rule, in the lesson's form. It also stops a loop that would never end."""
    calls = count()

    def update(row_a: Any, row_b: Any, size_a: int, size_b: int) -> Any:
        if next(calls) > MOST_UPDATES:
            raise Wrong(
                "Your loop does not end, because the matrix does not shrink. `merge_rows` returns "
                "a new matrix: keep it, with `matrix = merge_rows(...)`."
            )
        return LINKAGES[method].update(row_a, row_b, None, size_a, size_b, None)

    update.__name__ = f"{method}_update"
    return update


def _expect_closest_pair(answer: Any, matrix: Floats) -> None:
    trial = Trial(answer, matrix)
    pair = np.asarray(trial.result)
    is_pair = pair.shape == (2,) and pair.dtype.kind in "iu"
    if not is_pair or not set(pair.tolist()) <= set(range(len(matrix))):
        raise trial.wrong("It should return two row numbers, such as `(0, 3)`.")
    a, b = pair
    if a == b:
        raise trial.wrong("That cell is on the diagonal: a cluster cannot merge with itself.")
    if matrix[a, b] > (smallest := matrix[np.triu_indices(len(matrix), 1)].min()):
        row, column = np.argwhere(np.triu(matrix == smallest, 1))[0]
        advice = (
            "Skip the diagonal, not every zero."
            if smallest == 0
            else f"Do your loops get to `matrix[{row}, {column}]`, and keep it when they do?"
        )
        raise trial.wrong(
            f"Those two are {quote(matrix[a, b])} apart, but rows {row} and {column} are "
            f"{quote(smallest)} apart. {advice}"
        )
    if a > b:
        raise trial.wrong("That is the right pair. Put the smaller row number first.")
    if not np.array_equal(trial.arguments_after[0], matrix):
        raise trial.wrong("That is right, but it changed the matrix. Work on `matrix.copy()`.")


@exercise(
    "Loop over every row `a`, and inside that over every `b` in `range(a + 1, len(matrix))`.",
    "Remember the best pair so far, starting with `(0, 1)`. Replace it when a cell is smaller.",
    "The test is `if matrix[a, b] < matrix[best]:`. Return `best` after both loops have ended.",
)
def closest_pair_function(answer: Any) -> str:
    matrices = [random_matrix(size, generator) for size, generator in rounds()]
    # The closest pair in each cell in turn, for a loop that misses a row or a column.
    matrices += [square(*np.roll([2.0, 9, 5, 8, 6, 7], shift)) for shift in range(6)]
    matrices += [square(4.0), square(3.0, 0.0, 3.0)]  # two rows; identical items
    for matrix in matrices:
        _expect_closest_pair(answer, matrix)
    try:
        # The same pair has just been found, so only the size of the numbers can be at fault.
        _expect_closest_pair(answer, matrices[0] * 1e12)
    except Wrong as reason:
        raise Wrong(
            "It works until the distances are very large. If a big number stands in for infinity, "
            f"use `np.inf`. {reason}"
        ) from None
    return "That is the find step. It is the same for every linkage."


@exercise(
    "Each old row counts once for every item in its cluster.",
    "Add `size_a * row_a` to the same for b, and divide by the size of the merged cluster.",
)
def average_update_function(answer: Any) -> str:
    for size, generator in rounds():
        row_a, row_b = generator.integers(1, 20, (2, size)) * 1.0
        size_a, size_b = generator.choice(np.arange(1, 7), 2, replace=False).tolist()
        average = _update_rule("average")
        slips = [
            ((row_a + row_b) / 2, "It averages the averages. The larger cluster must count more."),
            (average(row_a, row_b, size_b, size_a), "Each row has the other row's size."),
            (size_a * row_a + size_b * row_b, "Divide by the size of the merged cluster."),
        ]
        trial = Trial(answer, row_a, row_b, size_a, size_b)
        trial.expect(average(row_a, row_b, size_a, size_b), slips)
    return "One line of code is all that separates average linkage from single linkage."


@exercise(
    "Begin with `while len(matrix) > 1:` and `a, b = closest_pair(matrix)`. "
    "Exercise 1 has to pass first.",
    "Append `matrix[a, b]` to the heights before you merge. The new row is "
    "`update(matrix[a], matrix[b], sizes[a], sizes[b])`.",
    "`merge_rows` returns a new matrix, so write `matrix = merge_rows(...)`. "
    "Then `sizes[a] += sizes[b]` and `del sizes[b]`.",
)
def merge_loop_function(answer: Any) -> str:
    for size, generator in rounds():
        matrix = random_matrix(size, generator)
        methods = ("single", "complete", "average")
        heights = {m: cluster(distances(matrix), m).heights for m in (*methods, "weighted")}
        for method in methods:
            trial = Trial(answer, matrix, _update_rule(method))
            if np.shape(trial.result) != (size - 1,):
                raise trial.wrong(f"{size} items need a list of {size - 1} heights.")
            slips = [
                (heights[other], f"Those are the heights for {other} linkage. Call `update`.")
                for other in methods
            ]
            if method == "average":
                slips = [(heights["weighted"], "The sizes stay at 1. Add them up as you merge.")]
            trial.expect(
                heights[method],
                slips,
                otherwise="Record each height before you merge, and keep `sizes` in step with "
                "the rows: add b's size to a's, then delete b's.",
            )
    return "Your loop gives the right heights for single, complete and average linkage."


@exercise(
    "The three weights on top are 2 + 3, 1 + 3 and 3. The total size is 6.",
    "Square each distance before you weight it, and take the square root at the very end.",
)
def ward_update_by_hand(answer: Any) -> str:
    def update(ac: float, bc: float, ab: float) -> float:
        return float(LINKAGES["ward"].update(ac, bc, ab, 2, 1, 3))

    squared = update(9**2, 7**2, 4**2)
    slips = [
        (squared, "That is the squared distance. The matrix holds its square root."),
        (update(9, 7, 4), "Ward's rule works on squares. Square the three distances first."),
        (update(9**2, 7**2, -(4**2)) ** 0.5, "The term for d(A, B) is subtracted."),
    ]
    rule = "Check which size goes with which distance."
    expect_number(answer, squared**0.5, rule, slips, ROUNDED_WORKING)
    return "It exceeds both old distances, because a larger cluster costs more to merge."


cost_of_the_loop = choice(
    "Twice the items took 2 × 2 × 2 times the work. What about ten times the items?",
    "In one step, how many cells does the update write, and how many does the search read?",
    a="There are ten times as many merges, but each also has a far larger matrix to search.",
    b="One search takes 100 times as long, and there are also ten times as many searches.",
    c="The time is right. But an update writes one row, while a search reads every row.",
    d=Right("Fast programs remember each cluster's nearest neighbour instead of searching again."),
)


@exercise(
    "`block.min(axis=1)` holds the walks made by the members of the first cluster.",
    "The other cluster walks too: `block.min(axis=0)`. Return the largest value in either.",
)
def hausdorff_function(answer: Any) -> str:
    for size, generator in rounds():
        block = generator.permutation(np.arange(1.0, 99))[: size * (size - 1)].reshape(size, -1)
        for turned in (block, block.T, block[:1]):
            longest = [turned.min(axis=axis).max() for axis in (0, 1)]
            slips = [
                (min(longest), "That is the longest walk from one side only. Both clusters walk."),
                (turned.max(), "That is complete linkage. Each member walks to the nearest."),
                (turned.min(), "That is single linkage: the shortest walk, not the longest."),
            ]
            Trial(answer, turned).expect(max(longest), slips)
    return "It gives the same distance whichever cluster comes first, as a linkage should."
