"""Lesson 6: five methods compared."""

from typing import Any

import numpy as np

from dendrostep.course.answers import as_fields, expect_number
from dendrostep.course.exercise import Right, Wrong, choice, exercise, quote
from dendrostep.course.trials import Trial, rounds
from dendrostep.engine import standard_name, ward_factor
from dendrostep.errors import InputError

# For each job, the methods on offer: None for the one that suits, or else what goes wrong.
JOBS = {
    "cables": {
        "single": None,
        "complete": "a whole cable has a huge diameter, so complete linkage would chop it up.",
        "ward": "most of a cable is far from its centroid, so Ward would chop it up.",
    },
    "spare parts": {
        "single": "a chain of small differences can add up to far more than the tolerance.",
        "complete": None,
        "ward": "Ward's height is a cost for the whole cluster, not its largest difference.",
    },
    "shoppers": {
        "single": "noise would chain nearly everybody into one cluster.",
        "complete": "complete linkage heeds the extreme members, not the average or the size.",
        "ward": None,
    },
}


@exercise(
    "Write down the step from each point to the next. Which steps are longer than 2?",
    "The chain breaks only at those steps. Then measure the longest piece from end to end.",
)
def chaining_by_hand(answer: Any) -> str:
    count, widest = as_fields(answer, "clusters", "largest distance")
    rule = "A cluster ends only where the step to the next point is longer than 2."
    expect_number(count, 2, rule, [(5, "A merge at exactly 2 counts as made.")], within=0)
    slips = [
        (2, "The height limits each step of the chain, not the distance between its ends."),
        (12, "The points at 0 and 12 are in different clusters."),
    ]
    expect_number(widest, 7, "Measure the larger cluster from end to end.", slips)
    return "The cut was at 2, yet two members are 7 apart. With more points there is no limit."


diagnose_a_dendrogram = choice(
    "Which method lets one cluster grow by picking up whatever is near its edge?",
    "The bridge data had two real groups. What sizes did that method report for it?",
    a="Ward finds large clusters costly to grow, and so tends to give balanced sizes.",
    b="The method is right. But it gave 91 and 1 on the bridge, which has two clear groups.",
    c=Right("A staircase says more about the method than about the data. Try another linkage."),
    d="Breaking a large cluster gives pieces of similar width, not one giant and some crumbs.",
)


@exercise(
    "First find Δ for the two blobs: both sizes are 30, and d is 6.",
    "For the outlier, the sizes are 30 and 1. Set that Δ equal to the first, and solve for d.",
)
def ward_breaking_point(answer: Any) -> str:
    squared = 6**2 * ward_factor(30, 30) / ward_factor(30, 1)
    blobs = 6**2 * ward_factor(30, 30) / 2
    slips = [
        (squared, "That is d². Take its square root."),
        (blobs, "That is the cost of merging the blobs. At what d does the outlier cost as much?"),
        (blobs**0.5, "Nearly. For sizes 30 and 1, the fraction is 30/31, not 1."),
        (6, "That would be centroid linkage. Ward also weighs the sizes."),
    ]
    rule = "Write Δ for both merges, and set them equal."
    expect_number(answer, squared**0.5, rule, slips, within=0.035)  # 30/31 is often taken as 0.97
    return "That is nearly four times the distance between the blobs, but it is not infinite."


@exercise(
    "`clusters.count(number)` is the size of the cluster with that number.",
    "Go through the list. Keep `number` if its cluster has `min_size` members or more.",
)
def mark_noise_function(answer: Any) -> str:
    for size, generator in rounds():
        clusters = generator.permutation(np.repeat(generator.permutation(4), [1, 2, 3, size]))
        sizes, least = np.bincount(clusters)[clusters], 2 + size % 3
        slips = [
            (np.where(sizes <= least, -1, clusters), "A cluster of exactly `min_size` stays."),
            (np.where(sizes < least, clusters, -1), "It marks the large clusters, not the small."),
            (np.where(clusters < least, -1, clusters), "Test a cluster's size, not its number."),
            (clusters[sizes >= least], "Keep a place for every item: mark noise, do not drop it."),
        ]
        Trial(answer, clusters.tolist(), least).expect(np.where(sizes < least, -1, clusters), slips)
    return "Now a cut has a way to say that an item belongs nowhere."


@exercise(
    "For each job, finish this sentence: a good cluster is one in which...",
    "One job needs connected points, one a limit on every pair, and one a typical member.",
)
def choose_a_method(answer: Any) -> str:
    for (job, objections), given in zip(JOBS.items(), as_fields(answer, *JOBS), strict=True):
        if given is ...:
            continue
        try:
            objection = objections[standard_name(given)]
        except (InputError, KeyError):
            objection = f'choose `"single"`, `"complete"` or `"ward"`, not {quote(given)}.'
        if objection:
            raise Wrong(f"For the {job}, {objection}")
    return "In each case the job defines what a cluster is, and that picks the method."
