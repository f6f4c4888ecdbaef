"""Lesson 4: reading and cutting a dendrogram."""

from typing import Any

import numpy as np

from dendrostep.course.answers import as_fields, expect_number
from dendrostep.course.exercise import Right, choice, exercise
from dendrostep.course.trials import Trial, rounds
from dendrostep.tree import cluster, widest_gap_count


@exercise(
    "Put a finger on each of the two leaves, and climb until your fingers meet.",
    "Read the height of the link where they meet. How near the leaves are plays no part.",
)
def joining_heights(answer: Any) -> str:
    tree = cluster([0, 1, 5, 7, 15, 18, 30], "complete")
    joins = {"A and D": 7, "D and E": 30}
    for (pair, right), given in zip(joins.items(), as_fields(answer, *joins), strict=True):
        slips = [
            (height, f"No link at {height:g} has both {pair} under it. Keep climbing.")
            if height < right
            else (height, f"{pair} are together below {height:g}. Find the lowest such link.")
            for height in tree.heights
        ]
        rule = f"Find the lowest link that has both {pair} under it."
        expect_number(given, right, rule, slips, within=0)
    return "D and E stand side by side, yet they join last. A and D stand apart, and join early."


@exercise(
    "Subtract each height from the next. Where is the largest difference?",
    "Count the merges below that gap. You start with seven clusters, and each merge removes one.",
)
def longest_gap_by_hand(answer: Any) -> str:
    heights = np.array([1.0, 2, 4, 11, 13, 18])
    right = widest_gap_count(heights)
    slips = [
        (right - 1, "That counts merges. Each merge below the gap takes one from seven clusters."),
        (right + 1, "The merge at the bottom of the gap has been made too."),
        (2, "Two clusters last from 13 to 18. There is a longer gap further down."),
        (np.diff(heights).max(), "That is the length of the gap. How many clusters are in it?"),
    ]
    expect_number(answer, right, "Find the largest jump, and cut inside it.", slips, within=0)
    return "Any cut from 4 up to, but not including, 11 gives those four clusters."


@exercise(
    "A tree with `len(heights)` merges has one item more than that.",
    "Start from the number of items, and take off one for each height that is `<= threshold`.",
)
def count_clusters_function(answer: Any) -> str:
    for size, generator in rounds():
        tree = cluster(generator.integers(0, 40, size), "complete")
        heights = tree.heights.tolist()
        for threshold in (heights[0] + 0.5, heights[size // 2], heights[-1] + 1, heights[0] / 2):
            right = tree.count(height=threshold)
            slips = [
                (tree.count(height=threshold - 0.01), "A merge exactly at the threshold is made."),
                (right - 1, "It is one short: there is one more item than there are merges."),
                (size - right, "That is the number of merges made, not of clusters left."),
            ]
            Trial(answer, heights, threshold).expect(right, slips)
    return "A threshold and a number of clusters are two ways to name the same cut."


threshold_or_k = choice(
    "Which stays the same from night to night: the number of groups, or what counts as alike?",
    "Recall what a height promises under single linkage, and what under complete linkage.",
    a="A fixed k forces that many groups, however far apart the addresses are that night.",
    b=Right("The rule is a distance, so cut by height, with the linkage that bounds every pair."),
    c="Single linkage promises only short hops. A chain of them can be far longer than 2 km.",
    d="The longest gap knows nothing of the 2 km rule, and may fall at any height.",
)


@exercise(
    "a is the mean distance from 4 to the other two members of its own cluster.",
    "Find the mean distance from 4 to each other cluster separately. b is the smaller of the two.",
)
def silhouette_by_hand(answer: Any) -> str:
    line, clusters = np.array([0.0, 2, 4, 9, 13, 20, 24]), np.array([0, 0, 0, 1, 1, 2, 2])
    own, near, far = (np.abs(line - 4)[clusters == number] for number in range(3))
    a, b = own.sum() / 2, near.mean()
    right = (b - a) / max(a, b)
    slips = [
        (1 - own.mean() / b, "In a, you counted the item's zero distance to itself. Leave it out."),
        (1 - a / np.mean([near, far]), "For b, use only the nearest other cluster, not both."),
        (
            1 - 2 / near.min(),
            "Keep two decimals, and check that a and b are mean distances, not distances to the "
            "nearest member.",
        ),
        (b / a - 1, "Divide by the larger of a and b."),
        (-right, "The top of the fraction is b − a, so that a well-placed item is positive."),
    ]
    expect_number(answer, right, "Work out a and b separately, then use the formula.", slips)
    return "With a = 3 and b = 7, the item is clearly at home, though it is its cluster's edge."


evidence_for_clusters = choice(
    "What did the gap rule say about the points that had no clusters at all?",
    "Which of these would come out differently if the customers were one shapeless cloud?",
    a="The gap rule suggests some k for any data, even for uniform noise.",
    b="The algorithm returns a tree for any data, and Ward's always looks well branched.",
    c="Cutting into k clusters always gives k. That is a request, not a finding.",
    d=Right("A score means something only beside what shapeless data would have scored."),
)
