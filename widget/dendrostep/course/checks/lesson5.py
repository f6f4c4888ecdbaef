"""Lesson 5: top down."""

from typing import Any

import numpy as np

from dendrostep.course.answers import as_fields, expect_merges, expect_number, listed, named_items
from dendrostep.course.exercise import Right, Wrong, choice, exercise
from dendrostep.course.trials import Trial, random_matrix, rounds, square
from dendrostep.reading import distances

FIVE_ITEMS = distances(square(9, 8, 10, 5, 6, 7, 14, 4, 12, 13))


@exercise(
    "List the splits of four items. You should find seven.",
    "Hold A still. Each other item is either with A or not: how many combinations is that?",
    "One of those combinations puts everybody with A, and is not a split.",
)
def count_splits_function(answer: Any) -> str:
    for n in (4, 3, 2, 5, 8, 13, 17):
        right = 2 ** (n - 1) - 1
        slips = [
            (2 * right, "It counts each split twice: AB | C is the same as C | AB."),
            (right + 1, "It includes the case in which one group is empty."),
            (2 * right + 2, "That counts subsets: each split twice, and empty groups as well."),
            (n * (n - 1) // 2, "That is the number of pairs, which is the number of first merges."),
        ]
        Trial(answer, n).expect(right, slips)
    return "Each extra item doubles the count, and adds one."


@exercise(
    "Add up each row of the matrix. The largest total belongs to the founder.",
    "Divide that total by the number of other items.",
)
def found_the_splinter_group(answer: Any) -> str:
    item, average = as_fields(answer, "item", "average")
    totals = FIVE_ITEMS.square().sum(axis=1)
    given = named_items(item, FIVE_ITEMS.labels)
    if len(given) != 1 and item is not ...:
        raise Wrong('One item founds the splinter group. Give its letter, such as `"A"`.')
    if given - {FIVE_ITEMS.labels[totals.argmax()]}:
        raise Wrong(
            f"Another item is farther from the rest than {listed(given)} is. "
            "Compare whole rows, not single cells."
        )
    with_itself = (totals.max() / len(totals), "Divide by the four others, not by all five items.")
    rule = "Average the founder's distances to the other four."
    expect_number(average, totals.max() / (len(totals) - 1), rule, [with_itself])
    return "Now see who follows."


@exercise(
    "With E gone, A's urge is (9 + 8 + 10) / 3 − 5. Work out those of B, C and D too.",
    "The first split is AE from BCD. Its height is the largest distance in the whole matrix.",
    "Compare the diameters of AE and BCD to see which is split next. Then start a new splinter "
    "group, using only the distances inside that cluster.",
)
def diana_by_hand(answer: Any) -> str:
    expect_merges(answer, FIVE_ITEMS, "divisive")
    return "The heights fall as you go, because a part is never wider than the whole."


@exercise(
    "First make a list of those in `remaining` other than `item`.",
    "`matrix[item, others].mean()` is the first average. Subtract the same for `splinter`.",
)
def urge_to_leave_function(answer: Any) -> str:
    for size, generator in rounds():
        matrix = random_matrix(size + 1, generator)
        rows = generator.permutation(size + 1).tolist()
        item, others, splinter = rows[0], rows[1 : size // 2 + 2], rows[size // 2 + 2 :]
        remaining = sorted([item, *others])
        to_others, to_splinter = matrix[item, others], matrix[item, splinter]
        right = to_others.mean() - to_splinter.mean()
        slips = [
            (
                np.mean(matrix[item, remaining]) - to_splinter.mean(),
                "It counts the item's zero distance to itself among those who remain.",
            ),
            (-right, "The sign is reversed: an item far from those who remain wants to leave."),
            (to_others.sum() - to_splinter.sum(), "It compares totals. Compare averages."),
        ]
        Trial(answer, matrix, item, remaining, splinter).expect(right, slips)
    return "DIANA is a loop around this function: move the keenest item while its urge is positive."


what_diana_promises = choice(
    "What does the height of a split measure?",
    "Test each promise on the six points, cut at height 12 into AB and CDEF.",
    a=Right("Complete linkage makes the same promise, though it may keep it with other clusters."),
    b="That is single linkage's promise. DIANA parted B from C, which are only 3 apart.",
    c="On the six points, AGNES left A alone at that height, while DIANA put it with B.",
    d="The splinter group is a heuristic. It missed the best split in some of the 40 sets.",
)
