"""How the distance between two items is worked out from their columns."""

from typing import Any, NamedTuple

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import EARTH_RADIUS, Alignment, Data, Points, ranks
from dendrostep.tree.explain.digits import Formula, bracketed, term_texts
from dendrostep.tree.explain.names import LONGEST_LABEL, shorten
from dendrostep.wording import counted, number, sentence_list

MOST_COLUMNS = 8
"""Past this many columns, a working gives their total and not each one's term."""


class Working(NamedTuple):
    terms: str = ""
    """For example `√(3² + 4²)`."""
    remarks: tuple[str, ...] = ()
    """Clauses that follow the result, and say where the terms come from."""


class TwoItems:
    """Two rows of a table, with the distance that a working has to arrive at."""

    def __init__(self, data: Points, a: int, b: int, value: float, digits: int) -> None:
        self.data, self.items, self.value, self.digits = data, (a, b), value, digits
        rows = data.coordinates[[a, b]]
        self.rows = rows[:, ~np.isnan(rows).any(axis=0)]
        self.shared = self.rows.shape[1]
        """How many columns both rows have. The others are left out."""
        self.gaps = np.ptp(self.rows, axis=0)

    @property
    def terms(self) -> Floats:
        return np.asarray(self.data.terms(*self.items))

    def texts(self, terms: Any, formula: Formula) -> list[str]:
        return term_texts(terms, formula, self.value, self.digits)


def distance_working(data: Data, a: int, b: int, value: float, digits: int) -> Working:
    """Empty where the value was given in a matrix, or the metric is a rare one."""
    if isinstance(data, Alignment):
        return _sites_that_differ(data, a, b)
    if not isinstance(data, Points) or data.metric not in WORKINGS:
        return Working()
    two = TwoItems(data, a, b, value, digits)
    terms, remarks = WORKINGS[data.metric](two)
    if two.shared < len(data.columns):
        have = f"only {two.shared:,} of the {len(data.columns):,} columns"
        remarks = (*remarks, f"both rows have {have}")
    return Working(terms, remarks)


def _sites_that_differ(data: Alignment, a: int, b: int) -> Working:
    sites, unknown = data.differences(a, b)
    changes = [f"{site + 1} ({data.letters[a, site]}/{data.letters[b, site]})" for site in sites]
    where = f"site{'s' * (len(sites) > 1)} {sentence_list(changes, MOST_COLUMNS)}"
    left_out = (f"{counted(unknown, 'site')} with an unknown letter cannot count",) * (unknown > 0)
    return Working(remarks=(f"they differ at {where if changes else 'no site'}", *left_out))


def _sum_of_powers(two: TwoItems) -> Working:
    """Euclidean, Manhattan and Minkowski distances. A sum with gaps is scaled up."""
    metric, columns, shared = two.data.metric, len(two.data.columns), two.shared
    if columns == 1 and metric != "sqeuclidean":
        low, high = two.texts(np.sort(two.rows.ravel()), np.ptp)
        return Working(f"{high} − {bracketed(low)}")
    p = {"cityblock": 1, "minkowski": two.data.metric_options.get("p")}.get(metric) or 2
    root = 1 if metric == "sqeuclidean" else p
    power = {1: "", 2: "²", 3: "³"}.get(p, f"^{p:g}")

    def distance(total: Any) -> Any:
        return (total * columns / shared) ** (1 / root)

    remarks: tuple[str, ...] = ()
    with np.errstate(over="ignore"):
        whole = np.sum(two.gaps**p)
    if shared <= MOST_COLUMNS:
        gaps = two.texts(two.gaps, lambda gaps: distance(np.sum(gaps**p)))
        total = " + ".join(gap + power for gap in gaps)
    elif np.isfinite(whole):
        (total,) = two.texts(whole, distance)
        what = {1: "differences", 2: "squared differences"}.get(p)
        what = what or f"differences to the power {p:g}"
        remarks = (f"{total} is the sum of {shared:,} {what}",)
    else:
        return Working()
    if shared < columns:
        total = f"({total}) × {columns} / {shared}"
    elif root == 1 and remarks:
        return Working(f"sum of {shared:,} {what}")
    return Working({1: total, 2: f"√({total})"}.get(root, f"({total})^(1/{root:g})"), remarks)


def _largest_gap(two: TwoItems) -> Working:
    if two.shared > MOST_COLUMNS:
        return Working(f"the largest of {two.shared:,} differences")
    return Working(f"max({', '.join(two.texts(two.gaps, np.max))})")


def _share_that_differ(two: TwoItems) -> Working:
    """Hamming and Jaccard distances."""
    differ, count = int(np.nansum(two.terms)), int(np.count_nonzero(~np.isnan(two.terms)))
    if count == 0:
        return Working(remarks=("neither row has a 1",))
    columns = counted(count, "column") + " with a 1 in either" * (two.data.metric == "jaccard")
    return Working(f"{differ} / {count}", (f"they differ in {differ:,} of {columns}",))


def _gower(two: TwoItems) -> Working:
    """The mean of a term from 0 to 1 for each column."""
    data, terms = two.data, two.terms
    used = np.flatnonzero(~np.isnan(terms))
    both_no = two.shared - len(used)
    left_out = (f"{counted(both_no, 'column')} where both say no cannot count",) * (both_no > 0)
    if len(used) == 0:
        return Working(remarks=left_out)
    if len(used) > MOST_COLUMNS:
        (total,) = two.texts(terms[used].sum(), lambda total: total / len(used))
        each = "a number adds its difference over its range, and a category 1 if it differs"
        return Working(f"{total} / {len(used)}", (each, *left_out))
    unordered = [place for place, column in data.categories.items() if column.kind != "ordinal"]
    is_category = np.isin(used, unordered)
    ranges = np.where(is_category, 1.0, np.asarray(data.metric_options["ranges"])[used])
    texts = two.texts([terms[used] * ranges, ranges], lambda both: np.mean(both[0] / both[1]))
    parts, names = [], []
    for at, column in enumerate(used.tolist()):
        name = shorten(str(data.columns[column]), LONGEST_LABEL)
        parts.append(texts[at] if is_category[at] else f"{texts[at]} / {texts[len(used) + at]}")
        verdict = " (differs)" if terms[column] else " (same)"
        names.append(name + verdict if is_category[at] else name)
    remarks = [f"the terms are for {sentence_list(names, MOST_COLUMNS)}"]
    remarks += ["a number's difference is divided by its column's range"] * (not is_category.all())
    return Working(f"({' + '.join(parts)}) / {len(used)}", (*remarks, *left_out))


def _haversine(two: TwoItems) -> Working:
    def distance(degrees: Floats) -> Any:
        north, here, there, east = np.radians(degrees)
        haversine = np.sin(north / 2) ** 2 + np.cos(here) * np.cos(there) * np.sin(east / 2) ** 2
        return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(haversine))

    across = two.gaps[1] % 360
    angles = [two.gaps[0], *two.rows[:, 0], min(across, 360 - across)]
    north, here, there, east = two.texts(angles, distance)
    return Working(
        f"2 × {number(EARTH_RADIUS)} × asin(√(sin²({north}° / 2) + "
        f"cos({here}°) × cos({there}°) × sin²({east}° / 2)))",
        (f"they are {north}° of latitude and {east}° of longitude apart, on a sphere in km",),
    )


def _one_minus(two: TwoItems) -> Working:
    """Cosine, correlation and Spearman distances."""
    (likeness,) = two.texts(1 - two.value, lambda likeness: 1 - likeness)
    is_cosine = two.data.metric == "cosine"
    what = "the cosine of the angle between" if is_cosine else "the correlation of"
    is_ranked = two.data.metric == "spearman"
    rows = "their ranks" if is_ranked else "the rows"
    if two.shared <= MOST_COLUMNS:
        values = ranks(two.rows) if is_ranked else two.rows
        rows += " " + " and ".join(f"({', '.join(map(number, row))})" for row in values)
    return Working(f"1 − {bracketed(likeness)}", (f"{likeness} is {what} {rows}",))


WORKINGS = {
    **dict.fromkeys(["euclidean", "sqeuclidean", "cityblock", "minkowski"], _sum_of_powers),
    **dict.fromkeys(["hamming", "jaccard"], _share_that_differ),
    **dict.fromkeys(["cosine", "correlation", "spearman"], _one_minus),
    "chebyshev": _largest_gap,
    "gower": _gower,
    "haversine": _haversine,
}
