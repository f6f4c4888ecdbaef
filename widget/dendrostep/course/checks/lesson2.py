"""Lesson 2: what is "closest"?"""

from math import dist
from typing import Any

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.course.answers import ROUNDED_WORKING, as_fields, expect_merges, expect_number
from dendrostep.course.exercise import Right, choice, exercise
from dendrostep.course.trials import Trial, rounds
from dendrostep.engine import ward_factor
from dendrostep.reading import points

P = np.array([[1.0], [3.0]])
Q = np.array([[6.0], [8.0], [16.0]])


def _between_centroids(a: Floats, b: Floats) -> float:
    return dist(a.mean(axis=0), b.mean(axis=0))


def _ward_height(a: Floats, b: Floats) -> float:
    return ward_factor(len(a), len(b)) ** 0.5 * _between_centroids(a, b)


def _height_slips(a: Floats, b: Floats) -> list[tuple[float, str]]:
    height = _ward_height(a, b)
    return [
        (height**2 / 2, "That is the increase Δ. The height is the square root of 2Δ."),
        (height / 2**0.5, "That is the square root of Δ. Double Δ before you take the root."),
        (height**2, "That is 2Δ. The height is its square root."),
        (_between_centroids(a, b), "That is centroid linkage. Ward also weighs the two sizes."),
    ]


@exercise(
    "The block has two rows and three columns. Distances inside P or inside Q play no part.",
    "From 1, the distances are 5, 7 and 15. Find the three from 3, then use all six.",
)
def three_linkages_by_hand(answer: Any) -> str:
    block = np.abs(P - Q.T)
    single, complete, average = as_fields(answer, "single", "complete", "average")
    rule = "Single linkage takes the smallest distance from a member of P to a member of Q."
    inside = (np.ptp(P), f"That distance lies inside a cluster. {rule}")
    expect_number(single, block.min(), rule, [inside, (block.max(), f"That is MAX. {rule}")])
    rule = "Complete linkage takes the largest of all six distances from P to Q."
    expect_number(complete, block.max(), rule)
    rule = "Average linkage takes the mean of all six distances from P to Q."
    slips = [
        ((block.min() + block.max()) / 2, f"You averaged only the two extremes. {rule}"),
        (block.sum() / (len(P) + len(Q)), f"You divided by the five items. {rule}"),
    ]
    expect_number(average, block.mean(), rule, slips)
    return "The same two clusters are near, far or in between, depending on the linkage."


@exercise(
    "Write the 5 × 5 matrix first. On a line, a distance is just a difference.",
    "After two merges you have ABC, D and E. In the update, AB counts twice and C once.",
    "As a cross-check, ABC to D must be the plain mean of 11, 9 and 6.",
)
def average_linkage_by_hand(answer: Any) -> str:
    expect_merges(answer, points([0, 2, 5, 11, 21]), "average")
    return "Averaging the averages would have given 8 and 14 for the last two heights."


explain_an_inversion = choice(
    "Two distances are both at least h. Can their minimum, maximum or mean be less than h?",
    "Which linkage measures from a point that was not there before the merge?",
    a="The closest pair did merge first. But a merge can create a still closer pair.",
    b="However the sizes weight it, a mean of two distances is not below the smaller one.",
    c="Complete linkage keeps the larger of two old distances, so its heights cannot fall.",
    d=Right("An inversion points to a linkage that moves its prototypes, such as centroid."),
)


@exercise(
    "Start with the two centroids: the mean of P, and the mean of Q.",
    "They are 8 apart, and the sizes are 2 and 3. Put those into the formula for Δ.",
    "For the height, double Δ and then take the square root.",
)
def ward_in_two_units(answer: Any) -> str:
    increase, height = as_fields(answer, "increase", "height")
    right, gap = _ward_height(P, Q), _between_centroids(P, Q)
    both = np.vstack([P, Q])
    slips = [
        (right, "What you gave as the increase is the height. The increase is Δ itself."),
        (both.var() * len(both), "That is SS after the merge. Subtract what P and Q had before."),
        (gap**2, "That is the squared distance between the centroids. The sizes count too."),
        (right**2 / 2 / gap, "For the increase, square the distance between the centroids."),
    ]
    expect_number(
        increase, right**2 / 2, "The increase needs both centroids and both sizes.", slips
    )
    rule = "The height is the square root of 2Δ."
    expect_number(height, right, rule, _height_slips(P, Q), ROUNDED_WORKING)
    return "Both numbers describe one merge: a textbook may print either."


@exercise(
    "`len(a)` is the size of a cluster, and `a.mean(axis=0)` is its centroid.",
    "`((a.mean(axis=0) - b.mean(axis=0)) ** 2).sum()` is the squared distance between centroids.",
    "Multiply that by the fraction of sizes to get Δ, and return `np.sqrt(2 * increase)`.",
)
def ward_height_function(answer: Any) -> str:
    for size, generator in rounds():
        a, b = np.split(generator.integers(0, 10, (size, 2 + size // 6)) * 1.0, [size // 3])
        flattened = (
            _ward_height(np.full((len(a), 1), a.mean()), np.full((len(b), 1), b.mean())),
            "A centroid has a mean for each column: use `mean(axis=0)`.",
        )
        Trial(answer, a, b).expect(_ward_height(a, b), [*_height_slips(a, b), flattened])
    return "Only sizes and centroids are needed. Lesson 9 uses that to cluster a million points."


living_with_ties = choice(
    "With so few possible answers, how many pairs of people will be at exactly the same distance?",
    "If several trees are equally valid, which parts of them would you be willing to report?",
    a="That holds only without ties. Small whole numbers give many equal distances.",
    b=Right("Both students may be right. What survives shuffling belongs to the data."),
    c="Sorting makes the choice repeatable, but no better: another order is just as valid.",
    d="Every linkage starts from the same matrix, with the same tied cells in it.",
)
