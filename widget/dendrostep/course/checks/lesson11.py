"""Lesson 11: trees from sequences."""

from typing import Any

from dendrostep.course.answers import as_fields, expect_merges, expect_number
from dendrostep.course.exercise import Right, choice, exercise
from dendrostep.course.trials import Trial, rounds, square
from dendrostep.reading import distances

FIVE_SPECIES = distances(square(4, 8, 18, 15, 12, 20, 17, 25, 22, 6))


def _differences(one: str, other: str) -> int:
    return sum(a != b for a, b in zip(one, other, strict=True))


@exercise(
    "`for a, b in zip(one, other):` visits the two letters at each site.",
    "Start a count at 0, add 1 whenever `a != b`, and return the count after the loop.",
)
def differences_function(answer: Any) -> str:
    for size, generator in rounds():
        one, other = ("".join(row) for row in generator.choice([*"ACGT"], (2, 2 * size)))
        right = _differences(one, other)
        slips = [
            (len(one) - right, "That counts the sites at which they agree."),
            (right / len(one), "That is the share of the sites. Return their number."),
            (_differences(one[1:], other[1:]), "Does your loop reach both ends?"),
            (_differences(one[:-1], other[:-1]), "Does your loop reach both ends?"),
        ]
        Trial(answer, one, other).expect(right, slips, "Compare the letters site by site.")
    return "That count is the Hamming distance."


@exercise(
    "A and B join first. They are 4 apart, so their ancestor stands at height 2.",
    "Keep whole distances in the matrix, and halve only the heights that you write down.",
    "After three merges you have ABC and DE. Their distance is the mean of six cells.",
)
def upgma_by_hand(answer: Any) -> str:
    expect_merges(answer, FIVE_SPECIES, "upgma", halved=True)
    return "Every leaf is the same distance from the root, as a molecular clock requires."


@exercise(
    "The branch runs from the ancestor of A and B up to the ancestor of A, B and C.",
    "Subtract the lower of those two heights from the higher.",
)
def branch_length_by_hand(answer: Any) -> str:
    slips = [
        (5, "That is the height of its upper end. The branch starts at the ancestor of A and B."),
        (2, "That is the height of its lower end. How far is it from there to the next ancestor?"),
        (10 - 4, "That is in whole distances. Use the halved heights."),
    ]
    expect_number(answer, 5 - 2, "Find the heights of the branch's two ends.", slips)
    return "From A to C is then 2 + 3 + 5 = 10, which is the distance at which they merged."


@exercise(
    "The path from P to Q goes up to their ancestor and down again. Add up its branches.",
    "From P to R there are three branches: P's own, the inner one, and R's.",
)
def unequal_rates_by_hand(answer: Any) -> str:
    p, q, inner, r = 2, 9, 1, 3
    to_q, to_r = as_fields(answer, "P to Q", "P to R")
    rule = "Add the changes on every branch of the path between the two."
    expect_number(to_q, p + q, rule, [(q - p, f"Both lineages changed. {rule}")], within=0)
    expect_number(to_r, p + inner + r, rule, [(p + r, "The inner branch counts too.")], within=0)
    return "So UPGMA joins P to R first, although P's closest relative is Q."


spot_a_broken_clock = choice(
    "Under a clock, how would an outsider's distances to two relatives compare?",
    "Did ten times as many sites rescue the tree with the fast lineage?",
    a="UPGMA draws every leaf level, whatever the data. That is its assumption, not a finding.",
    b="More sites remove chance, not bias. UPGMA would only grow surer of the same tree.",
    c=Right("All three have had the same time to change, so one must have changed faster."),
    d="Every linkage starts with the smallest distance, and that is the one that misleads.",
)
