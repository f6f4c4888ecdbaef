"""Lesson 10: are the clusters real?"""

from typing import Any

import numpy as np

from dendrostep.course.answers import ROUNDED_WORKING, as_fields, expect_number
from dendrostep.course.exercise import Right, Wrong, choice, exercise, quote
from dendrostep.course.trials import Trial, rounds


def _jaccard(one: set[Any], other: set[Any]) -> float:
    return len(one & other) / len(one | other)


a_circular_test = choice(
    "The test assumes that the groups were fixed before anybody looked at the incomes. Were they?",
    "What p-value did the table with no groups get?",
    a="The table with no groups got a tiny p-value too. The test cannot tell them apart.",
    b="More customers would only make the p-value smaller, with groups or without.",
    c=Right("A column that took no part in the clustering would make a fair test."),
    d="A useless test is no evidence against the clusters either. They may well be real.",
)


@exercise(
    "`points.min(axis=0)` and `points.max(axis=0)` give the two ends of every column.",
    "`np.random.default_rng().uniform(low, high, size)` takes an array for `low` and for `high`.",
    "The size that you want is `points.shape`.",
)
def noise_function(answer: Any) -> str:
    for size, generator in rounds(3):
        # Two tight groups, in columns of unlike ranges, and enough rows for chance to play no part.
        ends = generator.integers(0, 2, (1000, 1)) + generator.normal(0, 0.02, (1000, size - 1))
        points = (ends + 2) * 10.0 ** np.arange(size - 1)
        noise = np.asarray(Trial(answer, points).result, dtype=float)
        if noise.shape != points.shape:
            raise Wrong(
                f"Given points of shape {quote(points.shape)}, your function returned the shape "
                f"{quote(noise.shape)}. The noise needs as many rows and columns as the points."
            )
        _expect_uniform((noise - points.min(axis=0)) / np.ptp(points, axis=0))
    return "Whatever this noise can score is no evidence of groups."


def _expect_uniform(shares: Any) -> None:
    """`shares` says how far along its column's range each value lies, from 0 to 1."""
    if not (np.abs(shares - 0.5) <= 0.5 + 1e-9).all():
        raise Wrong(
            "Some of your noise lies outside the data's range. Each column has a smallest and a "
            "largest value of its own (`axis=0`), and the noise is uniform between them."
        )
    if np.abs(np.sort(shares.T) - np.linspace(0, 1, len(shares))).max() > 0.15:
        raise Wrong(
            "Your noise does not fill each column's range evenly. Shuffling or resampling the "
            "old values keeps their clumps: draw new ones, with `uniform`."
        )
    if abs(np.corrcoef(shares.T)[0, 1]) > 0.5:
        raise Wrong("Your noise lies along a line. Draw a new number for every cell.")


@exercise(
    "For each k, divide the noise's sum of squares by the data's. Where is that ratio largest?",
    "The gap is the natural logarithm of that ratio, which is `np.log(ratio)`.",
)
def gap_by_hand(answer: Any) -> str:
    k, gap = as_fields(answer, "k", "gap")
    data, noise = np.array([[1000, 500, 100, 90], [1500, 800, 400, 300]])
    gaps = np.log(noise / data)
    slips = [
        (data.argmin() + 1, "That k has the smallest sum of squares, as the largest k always has."),
        ((noise - data).argmax() + 1, "That k has the largest difference. Compare the ratios."),
    ]
    expect_number(k, gaps.argmax() + 1, "Work out the gap for all four.", slips, within=0)
    best = gaps.max()
    slips = [
        (np.exp(best), "That is the ratio. The gap is its logarithm."),
        (best / np.log(10), "Use the natural logarithm, not the one to base 10."),
        (-best, "The noise comes first, so that data tighter than noise has a positive gap."),
        (np.log((noise - data)[gaps.argmax()]), "Take the logarithms first, and then subtract."),
    ]
    expect_number(
        gap, best, "Subtract the data's logarithm from the noise's.", slips, ROUNDED_WORKING
    )
    return "At three clusters the data is four times as tight as noise. A fourth helps noise more."


@exercise(
    "E was not drawn, so leave it out: the old cluster counts as A, B, C and D.",
    "For each new cluster, count the items in both, and the items in either. Keep the best ratio.",
)
def jaccard_by_hand(answer: Any) -> str:
    old, likest, other = set("ABCD"), set("ABCGH"), set("DF")
    right, shared = _jaccard(old, likest), len(old & likest)
    slips = [
        (_jaccard(old | {"E"}, likest), "E was not drawn, so it cannot count against the cluster."),
        (shared / len(old), "G and H count too: divide by the items that are in either cluster."),
        (shared / len(likest), "D counts too: divide by the items that are in either cluster."),
        (shared / (len(old) + len(likest)), "A, B and C are in both clusters. Count each once."),
        (_jaccard(old, other), "The other new cluster is a better match."),
        ((right + _jaccard(old, other)) / 2, "Keep the best match, not the mean of the two."),
    ]
    expect_number(answer, right, "Divide the items in both by the items in either.", slips)
    return "The cluster lost one member and took in two strangers: it only half came back."


@exercise(
    "For one new cluster, the index is `len(cluster & new) / len(cluster | new)`.",
    "Work that out for every set in `new_clusters`, and return the `max`.",
)
def best_match_function(answer: Any) -> str:
    for size, generator in rounds():
        parts = np.array_split(generator.permutation(3 * size), [size - 1, 2 * size])
        new = [set(part.tolist()) for part in parts]
        old = set(generator.choice(3 * size, size + 1, replace=False).tolist())
        scores = [_jaccard(old, part) for part in new]
        shared = np.array([len(old & part) for part in new])
        sizes = np.array([len(part) for part in new])
        slips = [
            (np.mean(scores), "That is the mean over the new clusters. Keep only the best."),
            (shared.max() / len(old), "Divide by the items in either set, not the old cluster's."),
            ((shared / sizes).max(), "Divide by the items in either set, not the new cluster's."),
            ((shared / (sizes + len(old))).max(), "It counts shared items twice below the line."),
            *((score, "That is not the best of the matches. Try them all.") for score in scores),
        ]
        Trial(answer, old, new).expect(max(scores), slips)
    return "A cluster's stability is the mean of this number over many resamples."


weigh_the_evidence = choice(
    "Take the two findings one at a time. Which is about the table, and which about a cluster?",
    "What did a stability below 0.6 mean for the customers cut into seven?",
    a="The gap says that the table has groups. It does not vouch for each one of them.",
    b=Right("Say what held, what did not, and what you tried. That is a result one can defend."),
    c="Stability is judged cluster by cluster. One that breaks up does not spoil the others.",
    d="Try enough seeds and you will find a kind one. That only hides the doubt.",
)
