"""How a cell of the matrix is worked out: from the clusters' members, or from two old cells."""

from math import dist, sqrt
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data, Points
from dendrostep.engine import Custom, Linkage, extreme_pair, method_name, ward_factor
from dendrostep.tree.explain.digits import (
    bracketed,
    digits_against,
    digits_for_terms,
    sum_text,
    term_texts,
)
from dendrostep.tree.explain.distances import distance_working
from dendrostep.wording import number

if TYPE_CHECKING:
    from dendrostep.tree.state import State

MOST_TERMS = 9
MOST_COORDINATES = 4
# The Lance-Williams rules as they are printed. Clusters of a and b items merge, and c is any other.
FORMULAS = {
    "min": "min({ac}, {bc})",
    "max": "max({ac}, {bc})",
    "average": "({a} × {ac} + {b} × {bc}) / {a_b}",
    "weighted": "({ac} + {bc}) / 2",
    "centroid": "√(({a} × {ac}² + {b} × {bc}²) / {a_b} − {a} × {b} × {ab}² / {a_b}²)",
    "median": "√(({ac}² + {bc}²) / 2 − {ab}² / 4)",
    "ward": "√(({a_c} × {ac}² + {b_c} × {bc}² − {c} × {ab}²) / {a_b_c})",
}
RULES = {
    "min": "keeps the smaller of the two old entries",
    "max": "keeps the larger of the two old entries",
    "average": "counts each old entry once for every member behind it",
    "weighted": "takes the plain mean of the two old entries, whatever the sizes",
    "centroid": "measures from the new centroid, which the old entries and the sizes fix",
    "median": "measures from midway between the two old centres",
    "ward": "weights the squares of the old entries by the sizes, and takes off the merge's own",
}
NO_RULE = "A function of your own has no update rule: each new entry comes from the members."


def cell_arithmetic(step: "State", a: int, b: int) -> str:
    """For example `d(AB, C) = (6 + 5) / 2 = 5.5`."""
    data, rule = step.tree.data, step.tree.rule
    value = step.proximity(a, b)
    digits = max(step.digits, digits_against(step, value))
    names = step.names.items if step.tree.is_divisive else step.names
    cell = _cell_name(step, names[a], names[b])
    if isinstance(rule, Custom):
        working = _function_of_block(step, a, b)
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
        working = _updated_terms(step, younger, older, (one, other, value), digits)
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
    pairs, extreme = len(one) * len(other), _rule_name(step, rule)
    if pairs <= MOST_TERMS:
        terms = data.in_own_units(data.block(one, other)).ravel()
        if rule.looks_at == "all pairs":
            return f"({sum_text(term_texts(terms, np.mean, value, digits))}) / {pairs}"
        return f"{extreme}({', '.join(number(term, at_least=digits) for term in terms)})"
    if rule.looks_at == "all pairs":
        (total,) = term_texts([value * pairs], lambda terms: terms[0] / pairs, value, digits)
        return f"mean of {pairs:,} pairs = {total} / {pairs}"
    _, i, j = extreme_pair(data, one, other, farthest=rule.looks_at == "farthest")
    items = step.names.items
    return f"{extreme} of {pairs:,} pairs = {_cell_name(step, items[i], items[j])}"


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


class NewCell(NamedTuple):
    """One cell of the new row, in the data's own units."""

    other: int
    from_a: float
    from_b: float
    value: float
    working: str
    """For example `(2 × 5.5 + 1 × 9) / 3 = 6.667`."""
    sentence: str
    """The working, after the name of the cell."""


class Update(NamedTuple):
    """How the rows of `a` and `b` become the row of `merged`."""

    a: int
    b: int
    merged: int
    rule: str
    """A sentence, in the lessons' words."""
    formula: str
    """The rule for any other cluster, with this merge's names and sizes."""
    cells: tuple[NewCell, ...]


def update_of(step: "State", others: Ints | None = None) -> Update:
    """The update after the next merge, for the clusters `others`: by default, all that are left."""
    tree, merged = step.tree, step.next_node
    assert merged is not None and not tree.is_divisive, "only a merge has an update"
    a, b = tree.hierarchy.parts(merged)
    others = step.nodes if others is None else np.asarray(others)
    others = others[(others != a) & (others != b)]
    digits = tree.state(step.number + 1).digits
    cells = []
    if len(others):
        rows = tree.data.in_own_units(step.dissimilarities(np.array([a, b, merged]), others))
        for other, (ac, bc, value) in zip(others.tolist(), rows.T.tolist(), strict=True):
            terms = _updated_terms(step, merged, other, (ac, bc, value), digits)
            working = f"{terms} = {number(value, at_least=digits)}"
            sentence = f"{_cell_name(step, step.names[merged], step.names[other])} = {working}"
            cells.append(NewCell(other, ac, bc, value, working, sentence))
    return Update(a, b, merged, *_in_general(step, merged), tuple(cells))


def _cell_name(step: "State", one: str, other: str) -> str:
    return f"{'s' if step.tree.data.is_similarity else 'd'}({one}, {other})"


def _function_of_block(step: "State", one: int, other: int) -> str:
    """What a user's own linkage function is given. It has no update rule."""
    tree = step.tree
    rows, columns = tree.hierarchy.sizes[[one, other]]
    working = f"{method_name(tree.method)} of a {rows:,} × {columns:,} block of distances"
    return f"{number(tree.data.ceiling)} − {working}" if tree.data.is_similarity else working


def _updated_terms(
    step: "State", merged: int, other: int, cells: tuple[float, float, float], digits: int
) -> str:
    """The formula with its numbers. `cells` are the two old entries and the new one."""
    rule, data, hierarchy = step.tree.rule, step.tree.data, step.tree.hierarchy
    if not isinstance(rule, Linkage):
        return _function_of_block(step, merged, other)
    a, b, c = hierarchy.sizes[[*hierarchy.parts(merged), other]].tolist()

    def formula(terms: Floats) -> Floats:
        ac, bc, ab = data.in_own_units(terms)
        return data.in_own_units(rule.merged(ac, bc, ab, a, b, c))

    ac, bc, ab = term_texts([*cells[:2], step.height_of(merged)], formula, cells[2], digits)
    if rule.looks_at == "all pairs":
        ac, bc = bracketed(ac), bracketed(bc)
    return _formula(step, rule, [ac, bc, ab], a, b, c)


def _rule_name(step: "State", rule: Linkage) -> str:
    """Single and complete linkage go by the entry that they keep. Similarities turn it round."""
    if rule.looks_at not in ("nearest", "farthest"):
        return rule.name
    return "max" if (rule.looks_at == "farthest") != step.tree.data.is_similarity else "min"


def _formula(step: "State", rule: Linkage, cells: list[str], a: int, b: int, c: int | None) -> str:
    """With the cells ac, bc and ab and these sizes filled in. Without `c`, it has n instead."""
    is_plain_mean = rule.name == "average" and a == b == 1
    plus_c = [f"({size} + n)" if c is None else size + c for size in (a, b, a + b)]
    terms = dict(zip(["ac", "bc", "ab", "a_c", "b_c", "a_b_c"], [*cells, *plus_c], strict=True))
    formula = FORMULAS["weighted" if is_plain_mean else _rule_name(step, rule)]
    return formula.format(a=a, b=b, c=c or "n", a_b=a + b, **terms)


def _in_general(step: "State", merged: int) -> tuple[str, str]:
    """An `Update`'s rule and formula."""
    rule, names, parts = step.tree.rule, step.names, step.tree.hierarchy.parts(merged)
    if not isinstance(rule, Linkage):
        return NO_RULE, ""
    one, other, x = names[parts[0]], names[parts[1]], "•" if "X" in names.items else "X"
    cells = [_cell_name(step, one, x), _cell_name(step, other, x), _cell_name(step, one, other)]
    a, b = step.tree.hierarchy.sizes[list(parts)].tolist()
    formula = f"{_cell_name(step, names[merged], x)} = {_formula(step, rule, cells, a, b, None)}"
    where = f", where {x} has n items" if rule.size_factor else ""
    return f"{rule.name.capitalize()} linkage {RULES[_rule_name(step, rule)]}.", formula + where
