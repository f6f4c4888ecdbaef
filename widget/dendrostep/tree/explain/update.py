"""The update: each cell of a merged cluster's row, worked from the two old cells above it."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.engine import Linkage, method_name
from dendrostep.tree.explain.digits import bracketed, term_texts
from dendrostep.wording import number

if TYPE_CHECKING:
    from dendrostep.tree.state import State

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
            terms = updated_terms(step, merged, other, (ac, bc, value), digits)
            working = f"{terms} = {number(value, at_least=digits)}"
            sentence = f"{cell_name(step, step.names[merged], step.names[other])} = {working}"
            cells.append(NewCell(other, ac, bc, value, working, sentence))
    return Update(a, b, merged, *_in_general(step, merged), tuple(cells))


def cell_name(step: "State", one: str, other: str) -> str:
    return f"{'s' if step.tree.data.is_similarity else 'd'}({one}, {other})"


def extreme_name(step: "State", rule: Linkage) -> str:
    """Which entry single or complete linkage keeps. Similarities turn it round."""
    return "max" if (rule.looks_at == "farthest") != step.tree.data.is_similarity else "min"


def function_of_block(step: "State", one: int, other: int) -> str:
    """What a user's own linkage function is given. It has no update rule."""
    tree = step.tree
    rows, columns = tree.hierarchy.sizes[[one, other]]
    working = f"{method_name(tree.method)} of a {rows:,} × {columns:,} block of distances"
    return f"{number(tree.data.ceiling)} − {working}" if tree.data.is_similarity else working


def updated_terms(
    step: "State", merged: int, other: int, cells: tuple[float, float, float], digits: int
) -> str:
    """The formula with its numbers. `cells` are the two old entries and the new one."""
    rule, data, hierarchy = step.tree.rule, step.tree.data, step.tree.hierarchy
    if not isinstance(rule, Linkage):
        return function_of_block(step, merged, other)
    a, b, c = hierarchy.sizes[[*hierarchy.parts(merged), other]].tolist()

    def formula(terms: Floats) -> Floats:
        ac, bc, ab = data.in_own_units(terms)
        return data.in_own_units(rule.merged(ac, bc, ab, a, b, c))

    ac, bc, ab = term_texts([*cells[:2], step.height_of(merged)], formula, cells[2], digits)
    if rule.looks_at == "all pairs":
        ac, bc = bracketed(ac), bracketed(bc)
    return _formula(step, rule, [ac, bc, ab], a, b, c)


def _rule_name(step: "State", rule: Linkage) -> str:
    return extreme_name(step, rule) if rule.looks_at in ("nearest", "farthest") else rule.name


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
    cells = [cell_name(step, one, x), cell_name(step, other, x), cell_name(step, one, other)]
    a, b = step.tree.hierarchy.sizes[list(parts)].tolist()
    formula = f"{cell_name(step, names[merged], x)} = {_formula(step, rule, cells, a, b, None)}"
    where = f", where {x} has n items" if rule.size_factor else ""
    return f"{rule.name.capitalize()} linkage {RULES[_rule_name(step, rule)]}.", formula + where
