"""The right way to build a tree by hand, and the known wrong ways, as rules to replay."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from dendrostep.data import Data, Points
from dendrostep.engine import LINKAGES, Custom, Divisive, Linkage, suits
from dendrostep.grading.halving import BranchLengths
from dendrostep.grading.rounding import round_half_up
from dendrostep.grading.rules.merging import Merging, keeps_row
from dendrostep.grading.rules.replay import Group, Rule, Solution, unchanged
from dendrostep.grading.rules.splitting import AroundFarthestPair, Splitting, UpsideDown
from dendrostep.tree import Tree

NOT_UPDATED = "matrix not updated"
OF_UNITS = {"converted to distance", "squared distances", "another metric"}
OF_UNITS |= {"heights halved", "heights not halved", "ward in the other unit"}

TAKES = {
    "single": "their closest two members",
    "complete": "their farthest two members",
    "average": "the mean over all pairs of their members",
    "weighted": "the plain mean of the two rows that merged",
    "centroid": "the distance between their centroids",
    "median": "the distance between their midpoints",
    "ward": "how much merging them would add to the sum of squares",
}
ADVICE = {
    "heights halved": "You halved the distance. That is the convention for UPGMA in biology texts, "
    "where a height is the length of the branch down to a leaf. Here it is the whole distance.",
    "averaging averages": "You averaged the two averages, which is weighted linkage. Average "
    "linkage counts every pair of members once, so weight each row by the size of its cluster.",
    NOT_UPDATED: "The matrix was not updated: the merged cluster kept the row of one of its sides. "
    "Recompute that row after every merge.",
    "height not diameter": "You measured the two parts. The height is the diameter of the cluster "
    "before it splits: the proximity of its two farthest members.",
    "stopped early": "Your splinter group stopped early. After each move, recompute the averages, "
    "and go on while any item is on average closer to the splinter group than to the rest.",
    "moved too many": "Your splinter group grew too far. An item moves only if it is on average "
    "closer to the splinter group than to the rest.",
    "sums not averages": "You compared sums. The two groups differ in size, so compare averages.",
    "split around farthest pair": "You sent each item to the nearer of the two farthest items. "
    "DIANA starts from the one item that is farthest on average, and moves others to it one at a "
    "time.",
}
"""For the mistakes whose advice is the same in every problem."""


class Mistake(NamedTuple):
    name: str
    rule: Rule
    advice: str
    is_common: bool = True
    """False for a rule that allows the right answer too, and so serves only to name a wrong one."""

    @property
    def is_of_units(self) -> bool:
        """Work in other units, or from other distances, can be right from there on."""
        return self.name in OF_UNITS


def right_rule(tree: Tree) -> Merging | Splitting:
    data, method = tree.data, tree.rule
    if isinstance(method, Divisive):
        return Splitting(data.square(), tree.tolerance, data.in_own_units)

    def ask(own: Custom, a: Group, b: Group) -> float:
        return own.between(data, np.array(list(a)), np.array(list(b)))

    linkage = partial(ask, method) if isinstance(method, Custom) else method
    return Merging(data.square(), linkage, tree.tolerance, data.in_own_units)


def carried_forward(right: Merging | Splitting, decimals: int) -> Iterator[Rule]:
    """The right rule on a rounded matrix, with the new cells rounded too or not."""
    if isinstance(right, Merging) and isinstance(right.linkage, Linkage):
        rounded = partial(round_half_up, decimals=decimals)
        matrix = np.vectorize(rounded)(right.matrix)
        yield replace(right, matrix=matrix)
        yield replace(right, matrix=matrix, carry=rounded)


def known_mistakes(tree: Tree) -> Iterator[Mistake]:
    """The likeliest first, since two mistakes can give the same answer."""
    right = right_rule(tree)
    if isinstance(right, Splitting):
        yield from _misreadings(tree, right)
        yield from _wrong_splits(right)
        return
    if isinstance(right.linkage, Linkage):
        yield from _wrong_units(right, right.linkage, tree.data)
        yield from _misreadings(tree, right)
    yield from _wrong_updates(tree, right)


def solutions_by(rule: Merging | Splitting) -> Iterator[Solution]:
    """Every order of steps that the ties allow."""
    for pairs in rule.answers():
        yield list(zip(pairs, (turn.height for turn in rule.follow(pairs)), strict=True))


def mistaken_answers(tree: Tree) -> Iterator[tuple[Mistake, Solution]]:
    """The steps that a student ends up with, who makes one common mistake throughout."""
    for one in known_mistakes(tree):
        # The other rules can only judge a split, and not make one.
        if one.is_common and (isinstance(one.rule, Merging) or type(one.rule) is Splitting):
            yield one, next(solutions_by(one.rule))


def _known(name: str, rule: Rule, is_common: bool = True) -> Mistake:
    return Mistake(name, rule, ADVICE[name], is_common)


def _misreadings(tree: Tree, right: Merging | Splitting) -> Iterator[Mistake]:
    data, negated = tree.data, replace(right, matrix=-right.matrix)
    if data.is_similarity:
        why = "You read the similarities as distances. Here the largest value is the closest."
        yield Mistake("similarity read as distance", replace(negated, report=unchanged), why)
        converted = replace(right, report=lambda cell: data.ceiling + cell)
        why = f"You gave the distance {data.ceiling:g} − s. Give the similarity s itself."
        yield Mistake("converted to distance", converted, why)
        return
    if tree.method not in LINKAGES or not LINKAGES[tree.method].squared:
        why = "You worked with squared distances. Take square roots before you start."
        yield Mistake("squared distances", replace(right, matrix=right.matrix**2), why)
        why = "You read the distances as similarities. Here the smallest value is the closest."
        yield Mistake("distance read as similarity", replace(negated, report=abs), why)
    if isinstance(data, Points) and data.coordinates.shape[1] > 1:
        gaps = data.coordinates[:, None] - data.coordinates
        metrics = {"euclidean": ("Euclidean", 2), "cityblock": ("Manhattan", 1)}
        for title, power in (metrics[name] for name in metrics if name != data.metric):
            measured = replace(right, matrix=np.linalg.norm(gaps, power, axis=2))
            why = f"You measured {title} distance, and this data uses {data.unit}."
            yield Mistake("another metric", measured, why)


def _wrong_units(right: Merging, linkage: Linkage, data: Data) -> Iterator[Mistake]:
    if isinstance(data, BranchLengths):
        why = "You gave the whole distance. Here a height is half of it: the length down to a leaf."
        yield Mistake("heights not halved", replace(right, report=lambda h: h * 2), why)
    elif linkage.name in ("average", "weighted") and not data.is_similarity:
        yield _known("heights halved", replace(right, report=lambda h: h / 2))
    if linkage.name == "ward":
        unit = "Ward's height here is √(2 × the increase in the sum of squares)."
        why = f"You gave the increase in the sum of squares, which is Ward's other unit. {unit}"
        yield Mistake("ward in the other unit", replace(right, report=lambda h: h**2 / 2), why)
        why = f"You left out the factor 2. {unit}"
        yield Mistake("ward in the other unit", replace(right, report=lambda h: h / 2**0.5), why)
    if linkage.squared:
        why = "Your heights are squared distances. Take the square root of each."
        yield Mistake("squared distances", replace(right, report=lambda h: h**2), why)
        plain = replace(right, linkage=replace(linkage, looks_at="all pairs"))
        why = "You put plain distances into the update formula. It takes and gives their squares."
        yield Mistake("distances not squared", plain, why)


def _wrong_updates(tree: Tree, right: Merging) -> Iterator[Mistake]:
    asked = tree.method if isinstance(right.linkage, Linkage) else None
    if asked == "average":
        yield _known("averaging averages", replace(right, linkage=LINKAGES["weighted"]))

    def another(name: str) -> Mistake:
        advice = (
            f"You followed another linkage: {name}, which judges two clusters by {TAKES[name]}."
        )
        if name == "single":
            advice += " Reading on from the first matrix without updating it gives the same."
        if asked:
            advice += f" {asked.capitalize()} linkage goes by {TAKES[asked]}."
        if tree.data.is_similarity:
            advice += " With similarities, closest means largest."
        return Mistake(f"{name} linkage", replace(right, linkage=LINKAGES[name]), advice)

    yield from (another(name) for name in ("single", "complete", "average") if name != asked)
    for second in (False, True):
        yield _known(NOT_UPDATED, replace(right, linkage=keeps_row(second)))
    for name in ("weighted", "centroid", "ward", "median"):
        if name != asked and (asked, name) != ("average", "weighted") and suits(name, tree.data):
            yield another(name)


def _wrong_splits(right: Splitting) -> Iterator[Mistake]:
    def across(a: Group, b: Group) -> list[float]:
        return [right.rows[i][j] for i in a for j in b]

    for is_common, measure in [
        (True, lambda a, b: min(across(a, b))),
        (True, lambda a, b: fmean(across(a, b))),
        (False, lambda a, b: max(across(a, b))),
        (True, lambda *parts: max((right.diameter(p) for p in parts if len(p) > 1), default=0)),
    ]:
        yield _known("height not diameter", replace(right, measure=measure), is_common)
    yield _known("stopped early", replace(right, stops="at once"))
    yield _known("stopped early", replace(right, stops="early"), is_common=False)
    yield _known("sums not averages", replace(right, sums=True))
    around = AroundFarthestPair(right.matrix, right.tolerance, right.report)
    yield _known("split around farthest pair", around)
    for name in ("complete", "average", "single"):
        yield Mistake(
            "merged bottom up",
            UpsideDown(Merging(right.matrix, LINKAGES[name], right.tolerance, right.report)),
            f"This is the tree of {name} linkage, read from the top. DIANA starts from the whole "
            "set, and its splits need not undo those merges.",
        )
    yield _known("moved too many", replace(right, stops="late"), is_common=False)
