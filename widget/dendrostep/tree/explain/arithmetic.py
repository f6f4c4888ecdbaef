"""How one cell of the proximity matrix is worked out, with the real numbers."""

from typing import TYPE_CHECKING

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import Points
from dendrostep.engine import Custom, Linkage, extreme_pair, method_name, ward_factor
from dendrostep.wording import number

if TYPE_CHECKING:
    from dendrostep.tree.state import State

MOST_TERMS = 9
MOST_COORDINATES = 4

# The update rules as they are printed, for cells that members' distances do not explain.
UPDATES = {
    "weighted": "({ac} + {bc}) / 2",
    "centroid": "√(({a} × {ac}² + {b} × {bc}²) / {total} − {a} × {b} × {ab}² / {total}²)",
    "median": "√(({ac}² + {bc}²) / 2 − {ab}² / 4)",
}


def cell_arithmetic(step: "State", a: int, b: int) -> str:
    """For example `d(AB, C) = (6 + 5) / 2 = 5.5`."""
    tree, rule = step.tree, step.tree.rule
    value = step.proximity(a, b)
    if isinstance(rule, Custom):
        rows, columns = tree.hierarchy.sizes[[a, b]]
        working = f"{method_name(rule.name)} of a {rows:,} × {columns:,} block of distances"
        working = f"{number(tree.data.ceiling)} − {working}" if tree.data.is_similarity else working
    elif isinstance(rule, Linkage) and rule.size_factor:
        return _ward(step, a, b, value)
    elif not isinstance(rule, Linkage) or max(a, b) < len(tree.data):
        working = _between_items(step, a, b)
    elif rule.looks_at == "centres" and _has_few_coordinates(step):
        here, there = (_point(step.centre(node)) for node in (a, b))
        working = f"distance between the centres {here} and {there}"
    elif rule.name in UPDATES:
        working = _from_update(step, a, b)
    else:
        working = _over_members(step, rule, a, b, value)
    return " = ".join(filter(None, [_cell(step, a, b), working, number(value)]))


def _cell(step: "State", a: int, b: int) -> str:
    symbol = "s" if step.tree.data.is_similarity else "d"
    return f"{symbol}({step.tree.names[a]}, {step.tree.names[b]})"


def _point(coordinates: Floats) -> str:
    text = ", ".join(map(number, coordinates))
    return text if len(coordinates) == 1 else f"({text})"


def _has_few_coordinates(step: "State") -> bool:
    data = step.tree.data
    return isinstance(data, Points) and len(data.columns) <= MOST_COORDINATES


def _between_items(step: "State", a: int, b: int) -> str:
    data = step.tree.data
    if not isinstance(data, Points) or not _has_few_coordinates(step):
        return ""
    here, there = data.coordinates[[a, b]]
    gaps = [number(gap) for gap in np.abs(here - there)]
    if data.metric not in ("euclidean", "cityblock"):
        return ""
    if len(gaps) == 1:
        low, high = sorted([here[0], there[0]])
        return f"{number(high)} − {number(low) if low >= 0 else f'({number(low)})'}"
    return f"√({' + '.join(f'{gap}²' for gap in gaps)})" if data.is_euclidean else " + ".join(gaps)


def _over_members(step: "State", rule: Linkage, a: int, b: int, value: float) -> str:
    data = step.tree.data
    one, other = (step.tree.hierarchy.members(node) for node in (a, b))
    pairs = len(one) * len(other)
    extreme = "max" if (rule.looks_at == "farthest") != data.is_similarity else "min"
    if pairs <= MOST_TERMS:
        terms = [number(term) for term in data.in_own_units(data.block(one, other)).ravel()]
        if rule.looks_at == "all pairs":
            return f"({' + '.join(terms).replace('+ -', '− ')}) / {pairs}"
        return f"{extreme}({', '.join(terms)})"
    if rule.looks_at == "all pairs":
        return f"mean of {pairs:,} pairs = {number(value * pairs)} / {pairs:,}"
    _, i, j = extreme_pair(data, one, other, farthest=rule.looks_at == "farthest")
    return f"{extreme} of {pairs:,} pairs = {_cell(step, i, j)}"


def _from_update(step: "State", one: int, other: int) -> str:
    """The rule that filled this cell when the younger of the two clusters formed."""
    hierarchy = step.tree.hierarchy
    younger, c = max(one, other), min(one, other)
    a, b = hierarchy.parts(younger)
    return UPDATES[step.tree.method].format(
        ac=number(step.proximity(a, c)),
        bc=number(step.proximity(b, c)),
        ab=number(step.height_of(younger)),
        a=hierarchy.sizes[a],
        b=hierarchy.sizes[b],
        total=hierarchy.sizes[younger],
    )


def ward_gap(step: "State", a: int, b: int, height: float) -> float:
    """The distance between two clusters' centres, from the height at which Ward would join them."""
    return float(height / ward_factor(*step.tree.hierarchy.sizes[[a, b]].tolist()) ** 0.5)


def _ward(step: "State", a: int, b: int, height: float) -> str:
    m, n = step.tree.hierarchy.sizes[[a, b]].tolist()
    gap, increase = ward_gap(step, a, b, height), number(height**2 / 2)
    return (
        f"increase in the sum of squares = ({m:,} × {n:,} / {m + n:,}) × {number(gap)}² = "
        f"{increase}, so the height {_cell(step, a, b)} = √(2 × {increase}) = {number(height)}"
    )
