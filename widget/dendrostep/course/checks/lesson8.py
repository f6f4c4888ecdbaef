"""Lesson 8: documents."""

from typing import Any

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.course.answers import expect_merges, expect_number
from dendrostep.course.exercise import Right, choice, exercise
from dendrostep.course.trials import Trial, rounds, square
from dendrostep.reading import similarities


def _cosine(u: Floats, v: Floats) -> float:
    return float(u @ v / np.sqrt((u @ u) * (v @ v)))


def _cosine_slips(u: Floats, v: Floats) -> list[tuple[Any, str]]:
    return [
        (u @ v, "That is the top of the fraction. Divide by the lengths of both vectors."),
        (1 - _cosine(u, v), "That is the cosine distance, 1 minus the similarity."),
        (u @ v / (u @ u) / (v @ v), "A length is the square root of the sum of the squares."),
        (
            u @ v / u.sum() / v.sum(),
            "A vector's length is not its total: square, add, take the root.",
        ),
    ]


@exercise(
    "The most similar pair merges first, so look for the largest value off the diagonal.",
    "Complete linkage judges by the least alike members. In the update, keep the smaller value.",
    "After A and C merge, AC has 0.3 with B and 0.1 with D. Do not forget the pair B and D.",
)
def similarities_by_hand(answer: Any) -> str:
    matrix = square(0.3, 0.9, 0.2, 0.7, 0.5, 0.1) + np.eye(4)
    expect_merges(answer, similarities(matrix), "complete")
    return "The heights fall as the tree grows, because each merge joins less similar clusters."


@exercise(
    "Count peace, trade and jobs in each text. A word that is missing counts 0.",
    "The vectors are (2, 1, 2) and (3, 4, 0). Both lengths are whole numbers.",
)
def cosine_by_hand(answer: Any) -> str:
    u, v = np.array([[2.0, 1, 2], [3, 4, 0]])
    slips = [
        *_cosine_slips(u, v),
        (_cosine(u[:2], v[:2]), 'Only one text has "jobs", but it adds to that text\'s length.'),
        (_cosine(np.sign(u), np.sign(v)), "Use how often each word occurs, not just whether."),
    ]
    rule = "Multiply matching counts, add, and divide by both lengths."
    expect_number(answer, _cosine(u, v), rule, slips)
    return "Writing either text out twice would leave that number unchanged."


@exercise(
    "The top of the fraction is `(u * v).sum()`.",
    "The length of `u` is `np.sqrt((u * u).sum())`. Put brackets round the product of the lengths.",
)
def cosine_function(answer: Any) -> str:
    for size, generator in rounds():
        u, v = generator.integers(1, 9, (2, size)) * 1.0
        u[-1] = 0
        brackets = (_cosine(u, v) * (v @ v), "Put brackets round the product of the lengths.")
        Trial(answer, u, v).expect(_cosine(u, v), [*_cosine_slips(u, v), brackets])
    return "The same line compares two speeches, with thousands of words in each vector."


@exercise(
    "N is 15, df is 3 and tf is 5.",
    "The idf is ln(16 / 4) + 1. Multiply all of it by the count.",
)
def tf_idf_by_hand(answer: Any) -> str:
    idf = np.log((1 + 15) / (1 + 3)) + 1
    slips = [
        (idf, "That is the idf. Multiply it by the count in this document."),
        (5 * (idf - 1), "The idf has a 1 added after the logarithm."),
        (5 * (idf - 1) + 1, "Add the 1 to the logarithm before you multiply by the count."),
        (5 * ((idf - 1) / np.log(10) + 1), "Use the natural logarithm, not the one to base 10."),
        (5 * np.log(15 / 3), "That is the plain formula from books. Use scikit-learn's, above."),
    ]
    expect_number(answer, 5 * idf, "Work out the idf first, then multiply by tf.", slips, 0.021)
    return "Five uses of a word that is in all 15 documents would weigh only 5."


interpret_a_cluster = choice(
    "Where in an email do those four words usually appear?",
    "Is the fault in how the clusters were merged, or in what the similarities measure?",
    a="The emails are about other things. The customers did not choose those words.",
    b=Right("When a cluster forms for the wrong reason, mend the data before the method."),
    c="Every linkage works from the same matrix, in which these emails really are alike.",
    d="The shared words would still be there, and the length of an email would count too.",
)
