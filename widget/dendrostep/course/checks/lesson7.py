"""Lesson 7: customers, then your own data."""

from math import dist
from typing import Any

import numpy as np
import pandas as pd

from dendrostep import datasets
from dendrostep.course.answers import as_number, expect_number
from dendrostep.course.exercise import Right, Wrong, choice, exercise, quote
from dendrostep.course.trials import Trial, rounds
from dendrostep.reading import points
from dendrostep.tree import cluster


def _same_clusters(one: Any, other: Any) -> bool:
    """Whether two lists of cluster numbers group the items alike, whatever the numbering."""
    return np.array_equal(pd.factorize(np.ravel(one))[0], pd.factorize(np.ravel(other))[0])


@exercise(
    "Look for a high mean in the income column, and a low one in the spending column.",
    "In the scatter, it is the group at the lower right.",
)
def read_the_profile(answer: Any) -> str:
    profile = cluster(datasets.customers(), "ward").profile(k=5)
    number = as_number(answer)
    if number not in profile.index:
        raise Wrong(f"The clusters are numbered from 0 to 4. There is no {quote(number)}.")
    size, income, spending = profile[["size", "income", "spending"]].to_numpy()[int(number)]
    if number != (profile["income"] - profile["spending"]).idxmax():
        raise Wrong(
            f"That cluster has a mean income of {income:.0f} and a spending score of "
            f"{spending:.0f}. Look for a high income together with a low score."
        )
    return f"Those {size:.0f} customers earn about {income:.0f} thousand, but score {spending:.0f}."


@exercise(
    "Express each difference in standard deviations: divide the 12 mm by 5, and likewise the mass.",
    "Then use Pythagoras' theorem on those two numbers.",
)
def scaled_distance_by_hand(answer: Any) -> str:
    one, other, deviations = np.array([[38.0, 3500], [50, 4300], [5, 800]])
    right = dist(one / deviations, other / deviations)
    slips = [
        (dist(one, other), "That is unscaled. Divide each difference by its deviation first."),
        (right**2, "That is the squared distance. Take its square root."),
        (((other - one) / deviations).sum(), "That is the Manhattan distance. Square, add, root."),
    ]
    expect_number(answer, right, "Scale each difference, and then combine the two.", slips)
    return (
        "Unscaled, the mass was nearly everything. Scaled, the bill is the larger difference. "
        "The means cancel when you subtract one bird from the other."
    )


prepare_a_table = choice(
    "For each column, ask: if two members differ by 10 here, are they less alike than if by 1?",
    "For the columns that pass, compare a typical difference in dollars with one in visits.",
    a="Scaling would give the member number, which means nothing, a fifth of the say.",
    b="The columns are right. But hundreds of dollars would drown a few visits a week.",
    c=Right("First choose the columns that measure something, and then give them an equal say."),
    d="A postcode is a name written in digits. The difference between two is no measurement.",
)


@exercise(
    "The z-scores are `(table - table.mean()) / table.std()`.",
    'Pass them to `linkage` with `method="ward"`. Pass the result to `fcluster`, with `t=k` and '
    '`criterion="maxclust"`.',
)
def scipy_function(answer: Any) -> str:
    for size, generator in rounds(4):
        values = generator.normal([40, 3, 900], [12, 1, 400], (10 * size, 3))
        table, k = pd.DataFrame(values, columns=["age", "visits", "spend"]), size - 1
        trial = Trial(answer, table, k)
        if np.shape(trial.result) not in [(len(table),), (len(table), 1)]:
            raise trial.wrong("It should return one cluster number for each row.")
        if (found := len(np.unique(trial.result))) != k:
            raise trial.wrong(
                f'That is {found} cluster(s), not {k}. Cut with `t=k, criterion="maxclust"`.'
            )
        scaled = points(table, scale=True)
        if not _same_clusters(trial.result, cluster(scaled, "ward").cut(k=k)):
            slips = [
                (cluster(table, "ward"), "Those are the unscaled clusters: spend decides alone."),
                (cluster(scaled, "single"), 'That is single linkage. Ask for `method="ward"`.'),
            ]
            reasons = (why for tree, why in slips if _same_clusters(trial.result, tree.cut(k=k)))
            raise trial.wrong(next(reasons, "Scale each column separately, and then use Ward."))
    return "It gives the same clusters as `ds.cluster(ds.points(table, scale=True))`."


@exercise(
    "All four parameters need a value. Which linkage puts a limit on every pair in a cluster?",
    "To cut by height, give `distance_threshold` and set `n_clusters=None`.",
)
def sklearn_parameters(answer: Any) -> str:
    from sklearn.base import clone

    if isinstance(answer, type) or not hasattr(answer, "distance_threshold"):
        raise Wrong(f"Give the model, `AgglomerativeClustering(...)`, not {quote(answer)}.")
    if answer.distance_threshold is None:
        raise Wrong("This fixes the number of clusters. Give a `distance_threshold` instead.")
    if answer.n_clusters is not None:
        raise Wrong("With a threshold you must also say `n_clusters=None`. Its default is 2.")
    if answer.linkage != "complete":
        raise Wrong(
            f"The height of {quote(answer.linkage)} linkage is not the largest distance inside a "
            "cluster. Which linkage's is?"
        )
    if answer.distance_threshold != 30:
        raise Wrong(f"The limit is 30, not {quote(answer.distance_threshold)}.")
    for size, generator in rounds(3):
        table = generator.uniform(0, 60, (15 * size, 3))
        right = cluster(points(table, metric="manhattan"), "complete").cut(height=30)
        if not _same_clusters(clone(answer).fit_predict(table), right):
            raise Wrong(f"The metric {quote(answer.metric)} does not give Manhattan distances.")
    return "Fitted to new data, it gives the same clusters as `tree.cut(height=30)`."
