"""How one cell of the proximity matrix is worked out, with the real numbers."""

from math import dist, sqrt
from typing import TYPE_CHECKING

import numpy as np

from dendrostep.data import Data, Points
from dendrostep.engine import Custom, Linkage, extreme_pair, ward_factor
from dendrostep.tree.explain.digits import digits_against, digits_for_terms, sum_text, term_texts
from dendrostep.tree.explain.distances import distance_working
from dendrostep.tree.explain.update import cell_name, extreme_name, function_of_block, updated_terms
from dendrostep.wording import number

if TYPE_CHECKING:
    from dendrostep.tree.state import State

MOST_TERMS = 9
MOST_COORDINATES = 4


def cell_arithmetic(step: "State", a: int, b: int) -> str:
    """For example `d(AB, C) = (6 + 5) / 2 = 5.5`."""
    data, rule = step.tree.data, step.tree.rule
    value = step.proximity(a, b)
    digits = max(step.digits, digits_against(step, value))
    names = step.names.items if step.tree.is_divisive else step.names
    cell = cell_name(step, names[a], names[b])
    if isinstance(rule, Custom):
        working = function_of_block(step, a, b)
    elif isinstance(rule, Linkage) and rule.size_factor:
        cost = _ward_cost(step, cell, a, b, value, digits)
        if isinstance(data, Points) and data.has_gaps and max(a, b) < len(data):
            # A reader cannot check this distance by eye.
            return f"{_between_items(step, 'distance', a, b, value, digits)}; {cost}"
        return cost
    elif not isinstance(rule, Linkage) or max(a, b) < len(data):
        return _between_items(step, cell, a, b, value, digits)
    elif rule.squared and has_few_coordinates(data):
        working = _between_centres(step, a, b, value, digits)
    elif rule.squared or rule.equal_halves:
        # The rule that filled this cell when the younger of the two clusters formed.
        older, younger = sorted([a, b])
        one, other = (step.proximity(part, older) for part in step.tree.hierarchy.parts(younger))
        working = updated_terms(step, younger, older, (one, other, value), digits)
    else:
        working = _over_members(step, rule, a, b, value, digits)
    return f"{cell} = {working} = {number(value, at_least=digits)}"


def _between_items(step: "State", cell: str, a: int, b: int, value: float, digits: int) -> str:
    terms, remarks = distance_working(step.tree.data, a, b, value, digits)
    equation = " = ".join(filter(None, [cell, terms, number(value, at_least=digits)]))
    return f"{equation}, where {'; '.join(remarks)}" if remarks else equation


def has_few_coordinates(data: Data) -> bool:
    """Whether a cluster's centre can be printed."""
    return isinstance(data, Points) and data.is_euclidean and len(data.columns) <= MOST_COORDINATES


def _between_centres(step: "State", a: int, b: int, value: float, digits: int) -> str:
    texts = term_texts([step.centre(a), step.centre(b)], lambda two: dist(*two), value, digits)
    here, there = (", ".join(centre) for centre in np.reshape(texts, (2, -1)))
    here, there = (here, there) if len(texts) == 2 else (f"({here})", f"({there})")
    return f"distance between the centres {here} and {there}"


def _over_members(step: "State", rule: Linkage, a: int, b: int, value: float, digits: int) -> str:
    data = step.tree.data
    one, other = (step.tree.hierarchy.members(node) for node in (a, b))
    pairs, extreme = len(one) * len(other), extreme_name(step, rule)
    if pairs <= MOST_TERMS:
        terms = data.in_own_units(data.block(one, other)).ravel()
        if rule.looks_at == "all pairs":
            return f"({sum_text(term_texts(terms, np.mean, value, digits))}) / {pairs}"
        return f"{extreme}({', '.join(number(term, at_least=digits) for term in terms)})"
    if rule.looks_at == "all pairs":
        (total,) = term_texts([value * pairs], lambda terms: terms[0] / pairs, value, digits)
        return f"mean of {pairs:,} pairs = {total} / {pairs:,}"
    _, i, j = extreme_pair(data, one, other, farthest=rule.looks_at == "farthest")
    items = step.names.items
    return f"{extreme} of {pairs:,} pairs = {cell_name(step, items[i], items[j])}"


def ward_gap(step: "State", a: int, b: int, height: float) -> float:
    """The distance between two clusters' centres, from the height at which Ward would join them."""
    return height / sqrt(ward_factor(*step.tree.hierarchy.sizes[[a, b]].tolist()))


def _ward_cost(step: "State", cell: str, a: int, b: int, height: float, digits: int) -> str:
    m, n = step.tree.hierarchy.sizes[[a, b]].tolist()
    gap, increase = ward_gap(step, a, b, height), height**2 / 2
    enough = digits_for_terms(increase, lambda shown: sqrt(2 * shown), height, digits)
    (apart,) = term_texts(gap, lambda shown: m * n / (m + n) * shown**2, increase, enough)
    cost = number(increase, at_least=enough)
    return (
        f"increase in the sum of squares = ({m:,} × {n:,} / {m + n:,}) × {apart}² = {cost}, "
        f"so the height {cell} = √(2 × {cost}) = {number(height, at_least=digits)}"
    )
