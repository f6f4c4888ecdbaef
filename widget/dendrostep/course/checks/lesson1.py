"""Lesson 1: merging, one step at a time."""

from math import dist
from typing import Any

import numpy as np

from dendrostep import datasets
from dendrostep.course.answers import as_fields, expect_merges, expect_number, listed, named_items
from dendrostep.course.exercise import Right, Wrong, choice, exercise
from dendrostep.course.trials import Trial, rounds, square
from dendrostep.reading import distances
from dendrostep.tree import cluster

VILLAGES = distances(square(7, 12, 3, 10, 9, 8, 4, 14, 6, 11))


def _distance_slips(p: Any, q: Any) -> list[tuple[float, str]]:
    return [
        (dist(p, q) ** 2, "That is the sum of the squares. Now take its square root."),
        (
            np.abs(np.subtract(p, q)).sum(),
            "That adds up the differences themselves, like a walk along a street grid. "
            "For the straight line, square them, add, and then take the root.",
        ),
    ]


@exercise(
    "The table gives the wallet as 12 by 11 and the book as 24 by 16.",
    "The differences are 12 and 5. Square each, add the squares, and take the square root.",
)
def distance_by_hand(answer: Any) -> str:
    wallet, book = datasets.products().table.loc[["Wallet", "Book"]].to_numpy()
    rule = "Subtract length from length and width from width, then use Pythagoras' theorem."
    expect_number(answer, dist(wallet, book), rule, _distance_slips(wallet, book))
    return "You will find that number in the proximity matrix below."


@exercise(
    "`for a, b in zip(p, q):` visits the two lists side by side.",
    "Keep a running total of `(a - b) ** 2`. After the loop, return `total ** 0.5`.",
)
def distance_function(answer: Any) -> str:
    for size, generator in rounds():
        p, q = generator.integers(-9, 10, (2, size - 1)).tolist()
        first_two = (dist(p[:2], q[:2]), "It uses only the first two measurements.")
        Trial(answer, p, q).expect(dist(p, q), [*_distance_slips(p, q), first_two])
    return "It works for any number of measurements, including more than we can draw."


@exercise(
    "For B, you need just two cells: from A to B, and from D to B.",
    "Put row A above row D. In each of the columns B, C and E, keep the smaller number.",
)
def update_one_row(answer: Any) -> str:
    from_a_and_d = VILLAGES.square()[[0, 3]]
    for other, given in zip("BCE", as_fields(answer, *"BCE"), strict=True):
        old = from_a_and_d[:, VILLAGES.labels.index(other)]
        rule = f"Single linkage keeps the smaller of d(A, {other}) and d(D, {other})."
        slips = [
            (old.max(), f"For {other} you kept the larger distance. {rule}"),
            (old.mean(), f"For {other} you took the mean of the two distances. {rule}"),
        ]
        expect_number(given, old.min(), rule, slips)
    return "The matrix now has four rows: AD, B, C and E."


@exercise(
    "Write out the 4 × 4 matrix for AD, B, C and E. Exercise 3 gave you its first row.",
    "Its smallest entry is not in the row of AD. The next merge need not involve the last one.",
    "B and E merge second. Now work out how far BE is from AD and from C.",
)
def single_linkage_by_hand(answer: Any) -> str:
    expect_merges(answer, VILLAGES, "single", form=[("A", "D", 3), *[(..., ..., ...)] * 3])
    return "That is the whole algorithm. Notice that the heights never go down."


@exercise(
    "Lay a ruler across the dendrogram at 20. Only the links below it count.",
    "Climb from the wallet until you reach the ruler. List every leaf under that branch.",
)
def read_the_dendrogram(answer: Any) -> str:
    tree = cluster(datasets.products(), "single")
    clusters = tree.step_with(tree.count(height=20)).clusters
    right = next(set(members) for members in clusters if "Wallet" in members)
    given = named_items(answer, tree.data.labels) | {"Wallet"}
    if extra := given - right:
        raise Wrong(f"To get from the wallet to {listed(extra)}, you have to climb above 20.")
    if given != right:
        raise Wrong(
            "There are more. Follow the wallet's branch up through every link below 20, "
            "not only the first."
        )
    return "At height 20 there are three clusters: the small goods, the monitor and the rug."


merges_are_final = choice(
    "How does the algorithm get from five clusters to three?",
    "Think of both directions: what happens to a cluster as the line rises, and as it falls?",
    a="A step merges two whole clusters. It never moves one product out of its cluster.",
    b="Once two items share a cluster, their own distance is never consulted again.",
    c=Right("Higher cuts only join clusters. She must cut below the link that joins the two."),
    d="Three clusters will not do it. But at the very bottom, every product stands alone.",
)
