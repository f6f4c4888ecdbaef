"""What each cluster is like: what sets it apart, its means and spreads, and a typical member."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dendrostep.analysis.quality import distance_strips
from dendrostep.arrays import Floats, Ints, spread_places, squared_norms
from dendrostep.data import Data, Documents, Points
from dendrostep.reading import category_columns
from dendrostep.tree import Tree, unused_name

TERMS_SHOWN = 8
MEMBERS_SHOWN = 8
TRAITS_SHOWN = 3
CELL_WIDTH = 48
"""pandas cuts off a longer text."""
STANDS_OUT = 0.5
"""How many standard deviations from the other clusters' mean are worth a mention."""
MEDOID_CANDIDATES = 500
MOST_CATEGORIES = 50


class Trait(NamedTuple):
    """One column of the table, described for each cluster."""

    name: Hashable
    values: Any
    """Each cluster's mean, or its commonest category with that category's share."""
    deviations: Floats | None
    contrasts: Floats
    """How far each cluster lies from all the others, in the column's standard deviations."""
    separation: float
    """The part of the column's variance that lies between the clusters."""
    is_used: bool = True


class Profiles(NamedTuple):
    """All that is said of the clusters of one cut."""

    words: pd.DataFrame
    """For each cluster its size, then the columns of text that lead a profile."""
    traits: list[Trait]
    """The most telling first, and those that were not clustered last."""
    typical: pd.Index
    is_by_shape: bool
    """Whether only the rows' shapes were clustered, so that those set a cluster apart."""


def describe(tree: Tree, k: int, room: float = np.inf) -> Profiles:
    """Profile the cut at k. What stands out is said in `room` characters, if one trait fits."""
    from scipy import sparse  # only now: in a browser it is a download of 20 MB

    data, numbers = tree.data, tree.numbers(k)
    sizes = np.bincount(numbers)
    summing: Any = sparse.csr_array((np.ones(len(data)), (numbers, np.arange(len(data)))))
    typical = _typical_members(tree, k, numbers, summing)
    words, traits = pd.DataFrame({"size": sizes}).rename_axis("cluster"), []
    is_by_shape = False
    if isinstance(data, Points):
        traits = [*_measurements(data, numbers, summing, typical), *_categories(data, numbers)]
        if data.embedding and (is_by_shape := data.embedding.is_angle):
            shapes = data.with_coordinates(data.embedding.points)
            for place, shape in enumerate(_measurements(shapes, numbers, summing, typical)):
                traits[place] = traits[place]._replace(
                    contrasts=shape.contrasts, separation=shape.separation
                )
        traits.sort(key=lambda trait: (not trait.is_used, -round(trait.separation, 12)))
        words["stands out"] = _what_stands_out([each for each in traits if each.is_used], k, room)
    else:
        members = pd.Series(data.names.astype(str)).groupby(numbers)
        words["members"] = [_some(group.tolist()) for _, group in members]
    if isinstance(data, Documents):
        words["terms"] = [
            ", ".join(data.terms[row.indices[np.argsort(-row.data, kind="stable")[:TERMS_SHOWN]]])
            for row in sparse.csr_matrix(summing @ data.weights).sorted_indices()
        ]
    return Profiles(words, traits, data.names[typical], is_by_shape)


def profile(tree: Tree, k: int) -> pd.DataFrame:
    """`describe` as one table. The user's columns keep their names, and ours give way."""
    words, traits, typical, _ = describe(tree, k, CELL_WIDTH)
    taken = {trait.name for trait in traits}
    columns: list[tuple[Hashable, Any]] = []

    def add(name: str, values: Any) -> None:
        taken.add(name := unused_name(name, taken))
        columns.append((name, values))

    for name in words.columns:
        add(name, words[name].to_numpy())
    for trait in traits:
        columns.append((trait.name, trait.values))
        if trait.deviations is not None:
            add(f"{trait.name} sd", trait.deviations)
    add("typical", typical.to_numpy())
    names, values = zip(*columns, strict=True)
    table = pd.DataFrame(dict(enumerate(values)), index=words.index)
    return table.set_axis(pd.Index(names, tupleize_cols=False), axis=1)


def _measurements(data: Points, numbers: Ints, summing: Any, typical: Ints) -> list[Trait]:
    values = data.coordinates
    # Measured from a member, equal values have exactly no spread, however large they are.
    origins = np.nan_to_num(values[typical])
    offsets = values - origins[numbers]
    if data.metric == "haversine":
        offsets[:, 1] = _longitude(offsets[:, 1])
    is_known = ~np.isnan(offsets)
    offsets[~is_known] = 0.0
    counts, sums = summing @ is_known, summing @ offsets
    with np.errstate(invalid="ignore", divide="ignore"):  # a cluster may have no value, or one
        means = origins + sums / counts
        squares = np.nan_to_num(summing @ offsets**2 - sums**2 / counts).clip(0)
        deviations = np.sqrt(squares / np.where(counts > 1, counts - 1, np.nan))
    contrasts, separations = _contrasts(counts, means, squares)
    if data.scaling is not None:
        means, deviations = data.unscaled(means), deviations * data.scaling[1]
        # Undoing the scaling leaves a zero as 1e-17, which pandas would show the whole column in.
        means[np.abs(means) < 1e-12 * (np.abs(data.scaling[0]) + data.scaling[1])] = 0.0
    if data.metric == "haversine":
        means[:, 1] = _longitude(means[:, 1])
    described = zip(data.columns, means.T, deviations.T, contrasts.T, separations, strict=True)
    return [Trait(*trait) for place, trait in enumerate(described) if place not in data.categories]


def _longitude(degrees: Floats) -> Floats:
    return (degrees + 180) % 360 - 180


def _contrasts(counts: Floats, means: Floats, squares: Floats) -> tuple[Floats, Floats]:
    """A trait's contrasts and separation, from arrays with a row for each cluster."""
    total, means = counts.sum(axis=0), np.nan_to_num(means)
    with np.errstate(invalid="ignore", divide="ignore"):  # a flat column sets nothing apart
        first = means[counts.argmax(axis=0), np.arange(means.shape[1])]
        offsets = np.where(counts > 0, means - first, 0.0)
        offsets = np.where(counts > 0, offsets - (counts * offsets).sum(axis=0) / total, 0.0)
        between = (counts * offsets**2).sum(axis=0)
        variation = between + squares.sum(axis=0)
        contrasts = offsets * total / (total - counts) / np.sqrt(variation / total)
        return np.nan_to_num(contrasts, posinf=0, neginf=0), np.nan_to_num(between / variation)


def _categories(data: Points, numbers: Ints) -> Iterator[Trait]:
    """The categories that were clustered, and those that were not but could describe a cluster."""
    for place, (levels, _) in data.categories.items():
        codes = np.nan_to_num(data.coordinates[:, place], nan=-1).astype(np.intp)
        yield _category(data.columns[place], codes, levels, numbers)
    if data.frame is None:
        return
    unused = set(category_columns(data)) - set(data.columns)
    for name, column in data.frame.loc[:, [name in unused for name in data.frame]].items():
        codes, kinds = pd.factorize(column if data.kept is None else column.iloc[data.kept])
        if 0 < len(kinds) <= min(MOST_CATEGORIES, len(data) - 1):
            yield _category(name, codes, kinds.tolist(), numbers)._replace(is_used=False)


def _category(name: Hashable, codes: Ints, kinds: Sequence[Any], numbers: Ints) -> Trait:
    """Each category counts as a column of ones and zeros."""
    k = numbers.max() + 1
    cells = (numbers * len(kinds) + codes)[codes >= 0]
    found = np.bincount(cells, minlength=k * len(kinds)).reshape(k, -1)
    counts = np.broadcast_to(found.sum(axis=1, keepdims=True), found.shape).astype(float)
    shares, commonest = found / np.maximum(counts, 1), (np.arange(k), found.argmax(axis=1))
    contrasts, separations = _contrasts(counts, shares, found * (1 - shares))
    of_members = found[commonest] / np.bincount(numbers)  # those with a gap are members too
    values = [
        f"{kinds[kind]} ({_share(share)})" if share else ""
        for kind, share in zip(commonest[1], of_members, strict=True)
    ]
    separation = separations @ found.sum(axis=0) / max(found.sum(), 1)
    is_most = of_members >= 0.5
    return Trait(name, values, None, contrasts[commonest].clip(0) * is_most, separation)


def _share(share: float) -> str:
    """Only all of them is 100%."""
    return f"{share if share == 1 else min(share, 0.99):.0%}"


def _what_stands_out(traits: list[Trait], k: int, room: float) -> list[str]:
    """For each cluster, the few columns in which it differs most from the others."""
    contrasts, phrases = np.array([trait.contrasts for trait in traits]).reshape(-1, k).T, []
    for cluster, row in enumerate(contrasts):
        largest = np.argsort(-np.abs(row).round(9), kind="stable")[:TRAITS_SHOWN]
        telling = [traits[place] for place in largest if abs(row[place]) >= STANDS_OUT]
        first, *longer = accumulate(
            [_phrase(trait, cluster) for trait in telling] or ["near the average"], "{}, {}".format
        )
        phrases.append([first, *(words for words in longer if len(words) <= room)][-1])
    return phrases


def _phrase(trait: Trait, cluster: int) -> str:
    if trait.deviations is None:
        return f"{trait.name}: {trait.values[cluster].rpartition(' (')[0]}"
    return f"{'high' if trait.contrasts[cluster] > 0 else 'low'} {column_title(trait.name)}"


def column_title(name: Hashable) -> str:
    """A column's name as text. A date has no time of day."""
    return str(name).removesuffix(" 00:00:00")


def _typical_members(tree: Tree, k: int, numbers: Ints, summing: Any) -> Ints:
    """Each cluster's row that is nearest its centroid, or where there is none its medoid."""
    data: Data = tree.data
    if isinstance(data, Points) and data.is_euclidean:
        centroids = summing @ data.coordinates / np.bincount(numbers)[:, None]
        offsets = data.coordinates - centroids[numbers]
        return pd.Series(squared_norms(offsets)).groupby(numbers).idxmin().to_numpy()
    nodes = tree.hierarchy.clusters(k)
    typical = tree.hierarchy.firsts[nodes]
    for cluster in np.flatnonzero(tree.hierarchy.sizes[nodes] > 2):
        members = tree.hierarchy.members(nodes[cluster])
        members = members[spread_places(len(members), MEDOID_CANDIDATES)]
        strips = distance_strips(data, members, np.arange(len(members)))
        totals = [strip.sum(axis=1) for _, strip in strips]
        typical[cluster] = members[np.concatenate(totals).argmin()]
    return typical


def _some(names: list[str]) -> str:
    return ", ".join(names[:MEMBERS_SHOWN] + ["…"] * (len(names) > MEMBERS_SHOWN))
