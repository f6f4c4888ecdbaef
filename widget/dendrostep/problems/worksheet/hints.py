"""Hints in three stages: the rule, where to look or how to begin, and the arithmetic."""

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import Points
from dendrostep.tree import State, Tree, cell_arithmetic, has_few_coordinates, update_of
from dendrostep.tree.explain.digits import bracketed, sum_text, term_texts
from dendrostep.wording import capitalised, counted, number

STAGES = 3
WARD_RULE = (
    "Merging clusters of m and n items, whose centroids are g apart, increases the sum of squares "
    "by Δ = (m × n / (m + n)) × g². The height is √(2 × Δ)."
)


def for_pair(step: State) -> list[str]:
    assert step.pair_nodes is not None and step.height is not None
    a, b = (step.names[node] for node in step.pair_nodes)
    best = "largest similarity" if step.tree.data.is_similarity else "smallest value"
    return [
        f"Find the {best} in the matrix, leaving out the diagonal.",
        f"Look along the row of {a}.",
        f"The {best} is {step.text(step.height)}, between {a} and {b}.",
    ]


def _goes_by_centroids(step: State) -> bool:
    """Whether Ward's cells can be worked from the coordinates, as lesson 2 does."""
    return step.tree.method == "ward" and has_few_coordinates(step.tree.data)


def cell_worked(step: State, other: int) -> str:
    """The arithmetic of one cell in the row of the cluster that the next merge makes."""
    update = update_of(step, np.array([other]))
    if _goes_by_centroids(step):
        return capitalised(cell_arithmetic(step.tree.state(step.number + 1), update.merged, other))
    return update.cells[0].sentence


def for_cell(step: State, other: int) -> list[str]:
    update, names = update_of(step, np.array([other])), step.names
    worked = f"{cell_worked(step, other)}."
    if _goes_by_centroids(step):
        centroids = " ".join(_about_centroid(step, node) for node in (update.merged, other))
        return [WARD_RULE, centroids, worked]
    rows = f"{names[update.a]} and {names[update.b]}"
    return [
        f"Use the entries of {rows} in the column of {names[other]}. {update.rule}",
        f"For any other cluster, {update.formula}.",
        worked,
    ]


def _about_centroid(step: State, node: int) -> str:
    size, centre = step.tree.hierarchy.sizes[node], ", ".join(map(number, step.centre(node)))
    return f"{step.names[node]} has {counted(size, 'item')}, with centroid ({centre})."


def for_diameter(step: State) -> list[str]:
    node = step.next_node
    assert node is not None
    extreme = "lowest similarity" if step.tree.data.is_similarity else "largest distance"
    a, b = (step.names[item] for item in step.diameter_ends(node))
    return [
        f"A cluster's diameter is the {extreme} between two of its members. "
        "The widest cluster splits first.",
        f"Look along the row of {a}, inside its own cluster.",
        f"The widest diameter is {step.text(step.height_of(node))}, between {a} and {b}.",
    ]


def urge_rule(tree: Tree) -> str:
    unit, first, second = "distance", "the others who remain", "the splinter group"
    if tree.data.is_similarity:
        unit, first, second = "similarity", second, first
    return (
        f"An item's urge to leave is its average {unit} to {first}, minus that to {second}. "
        "If the largest urge is above zero, that item moves."
    )


def for_move(step: State, splinter: list[int]) -> list[str]:
    is_similarity = step.tree.data.is_similarity
    extreme = "lowest average similarity" if is_similarity else "largest average distance"
    founding = f"The item with the {extreme} to the others founds the splinter group."
    what = "urge" if splinter else "average"
    sums = [urge_sum(step, item, splinter) for item in _remaining(step, splinter)]
    return [
        urge_rule(step.tree) if splinter else founding,
        f"Here is the {what} of {sums[0]}. Do the same for the others.",
        "\n".join([f"Each item's {what}:", *sums]),
    ]


def _remaining(step: State, gone: list[int]) -> list[int]:
    assert step.next_node is not None
    return [row for row in step.tree.hierarchy.members(step.next_node) if row not in gone]


def urge_sum(step: State, item: int, splinter: list[int]) -> str:
    """For example `B: (3 + 5 + 11 + 12) / 4 − 7 = 0.75`. With no splinter group, only the mean."""
    data, others = step.tree.data, _remaining(step, [*splinter, item])
    sides = [side for side in (others, splinter) if side][:: -1 if data.is_similarity else 1]
    terms = data.in_own_units(data.block(np.array([item]), np.concatenate(sides))[0])
    count = len(sides[0])

    def urge(shown: Floats) -> float:
        first, second = shown[:count].mean(), shown[count:].mean() if splinter else 0.0
        is_zero = step.tree.tolerance.below(second) <= first <= step.tree.tolerance.above(second)
        return 0.0 if is_zero else float(first - second)

    texts = term_texts(terms, urge, urge(terms))
    means = [
        f"({sum_text(some)}) / {len(some)}" if len(some) > 1 else bracketed(some[0])
        for some in (texts[:count], texts[count:])
        if some
    ]
    return f"{step.names[item]}: {' − '.join(means)} = {number(urge(terms))}"


def about_points(step: State) -> str:
    """The coordinates, where a student would work from them."""
    data = step.tree.data
    if not isinstance(data, Points) or not _goes_by_centroids(step):
        return ""
    places = (f"({', '.join(map(number, row))})" for row in data.coordinates)
    named = map(" ".join, zip(step.names.items, places, strict=True))
    listed = ", ".join(point.replace(" ", "\N{NO-BREAK SPACE}") for point in named)
    return f"The {'standardised ' * (data.scaling is not None)}points: {listed}."
