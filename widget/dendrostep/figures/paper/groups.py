"""Groups that the user already knows, such as species, and their colours in a figure."""

from collections.abc import Mapping
from functools import partial
from itertools import compress, cycle
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from pandas.api.types import infer_dtype, is_list_like

from dendrostep.arrays import Ints
from dendrostep.data import Data
from dendrostep.errors import InputError
from dendrostep.figures.fonts import plain_text
from dendrostep.figures.paper.canvas import TEXT_SIZE, one_line, widest
from dendrostep.scene.colours import cut_colours
from dendrostep.scene.pens import PALETTE
from dendrostep.tree import Hierarchy, Tree
from dendrostep.wording import did_you_mean, number, quoted

# After the clusters' own, colours from Paul Tol's "muted" scheme.
GROUP_COLOURS = (*PALETTE, "#332288", "#882255", "#DDCC77", "#117733")
OTHERS, UNKNOWN = "#8A8F98", "#D5D8DC"
GRADIENTS, SHADES = ("Purples", "Greens", "Oranges"), 64
LONGEST_NAME = 60


class KnownGroups(NamedTuple):
    title: str
    names: list[str]
    """Most shades of a gradient have none, and are not in the legend."""
    colours: list[str]
    codes: Ints
    """For each item, its group's place in `names`."""

    def counts(self, hierarchy: Hierarchy, nodes: Ints) -> Ints:
        """How many of each node's items are in each group."""
        codes, starts = self.codes[hierarchy.leaf_order], hierarchy.starts[nodes]
        ends = np.stack([starts, starts + hierarchy.sizes[nodes]])
        before = [
            np.flatnonzero(codes == code).searchsorted(ends) for code in range(len(self.names))
        ]
        return np.diff(before, axis=1)[:, 0].T

    def matched_to(self, tree: Tree, k: int | None) -> "KnownGroups":
        """Where a group and a cluster are mostly the same items, give it that cluster's colour."""
        if k is None or k > len(PALETTE):
            return self
        counts, colours = self.counts(tree.hierarchy, tree.hierarchy.clusters(k)), [*self.colours]
        is_most = (2 * counts > counts.sum(axis=0)) & (2 * counts > counts.sum(axis=1)[:, None])
        for cluster, group in zip(*np.nonzero(is_most), strict=True):
            wanted, own = cut_colours(tree, k)[cluster], colours[group]
            if own in GROUP_COLOURS and wanted in GROUP_COLOURS:
                colours = [own if colour == wanted else colour for colour in colours]
                colours[group] = wanted
        return self._replace(colours=colours)


class Legend:
    """One legend for several kinds of group. A heading has no colour."""

    def __init__(self, strips: list[KnownGroups]) -> None:
        names = [name for known in strips for name in (known.title, *known.names)]
        colours = [colour for known in strips for colour in ("none", *known.colours)]
        self.names, self.colours = [*filter(None, names)], [*compress(colours, names)]
        self.width = 1.1 * widest(self.names, TEXT_SIZE) + 0.45 * bool(self.names)
        self.height = 0.2 * len(self.names)

    def draw(self, holder: Axes | Figure, **placement: Any) -> None:
        """The names are set afterwards: matplotlib would drop one that starts with "_"."""
        legend = holder.legend(
            [Patch(color=colour) for colour in self.colours],
            ["name"] * len(self.names),
            frameon=False,
            handlelength=0.9,
            loc="upper left",
            borderaxespad=0,
            fontsize=TEXT_SIZE,
            **placement,
        )
        for text, name, colour in zip(legend.get_texts(), self.names, self.colours, strict=True):
            text.set(text=name, weight="bold" if colour == "none" else None, **plain_text(name))


def as_ink(colour: str) -> str:
    """The colour, darkened until small text in it can be read on white."""
    rgb = np.array(to_rgb(colour))
    luminance = rgb**2.2 @ [0.2126, 0.7152, 0.0722]
    return to_hex(tuple(rgb * min(1, (0.17 / luminance) ** (1 / 2.2))))


def strips_of(tree: Tree, groups: Any, k: int | None) -> list[KnownGroups]:
    """Read the `groups=` of a figure. Each kind of group goes on to the next colours."""
    strips: list[KnownGroups] = []
    gradients = cycle(GRADIENTS)
    for values in group_columns(tree.data, groups):
        title = "" if values.name is None else one_line(values.name, LONGEST_NAME)
        used = {colour for known in strips for colour in known.colours}
        names, colours, codes = (
            _gradient(values, next(gradients))
            if is_quantity(values)
            else _categories(values, sorted(GROUP_COLOURS, key=used.__contains__))
        )
        if (codes < 0).any():
            codes = np.where(codes < 0, len(names), codes)
            names, colours = [*names, "not known"], [*colours, UNKNOWN]
        known = KnownGroups(title, names, colours, codes)
        strips.append(known if strips else known.matched_to(tree, k))
    return strips


def is_quantity(values: "pd.Series[Any]") -> bool:
    """Numbers are, unless they are two, or a few codes such as 0, 1, 2."""
    if infer_dtype(values) not in ("integer", "floating", "mixed-integer-float"):
        return False
    kinds = np.unique(values.dropna().astype(float))
    are_codes = len(kinds) <= len(GROUP_COLOURS) and (np.diff(kinds) == 1).all()
    return len(kinds) > 2 and not are_codes and bool(np.isfinite(kinds).all())


def _gradient(values: "pd.Series[Any]", cmap: str) -> tuple[list[str], list[str], Ints]:
    """A few values are shaded by their order, and many by their size."""
    codes, levels = pd.factorize(values.astype(float).to_numpy(), sort=True)
    names = [number(level) for level in levels[: len(GROUP_COLOURS)]]
    if len(levels) > len(names):
        shade = partial(np.interp, xp=levels[[0, -1]], fp=[0.5, SHADES - 0.5])
        codes, names = np.where(codes < 0, codes, shade(levels).astype(int)[codes]), [""] * SHADES
        for tick in MaxNLocator(5, steps=[1, 2, 5]).tick_values(*levels[[0, -1]]):
            if levels[0] <= tick <= levels[-1]:
                names[int(shade(tick))] = number(tick)
    return names, [*map(to_hex, colormaps[cmap](np.linspace(0.3, 1, len(names))))], codes


def _categories(values: "pd.Series[Any]", colours: list[str]) -> tuple[list[str], list[str], Ints]:
    """The rarest share one grey if the colours run out."""
    codes, kinds = pd.factorize(values, sort=True)
    names = [one_line(kind, LONGEST_NAME) or "(blank)" for kind in kinds]
    if len(kinds) <= len(colours):
        return names, colours[: len(names)], codes
    kept = np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[: len(colours) - 1])
    recoded = np.full(len(kinds), len(kept))
    recoded[kept] = np.arange(len(kept))
    names = [*(names[code] for code in kept), f"{len(kinds) - len(kept):,} others"]
    return names, [*colours[:-1], OTHERS], np.where(codes < 0, codes, recoded[codes])


def group_columns(data: Data, groups: Any) -> list["pd.Series[Any]"]:
    """Each item's group, of each kind. A list that is shorter than the table may name columns."""
    if isinstance(groups, pd.DataFrame):
        return [_for_each_item(data, column) for _, column in groups.items()]
    if isinstance(groups, list) and len(groups) < len(data):
        columns = list(data.table.columns)
        if any(name in columns for name in groups):
            return [_for_each_item(data, name) for name in groups]
    return [] if groups is None else [_for_each_item(data, groups)]


def _for_each_item(data: Data, groups: Any) -> "pd.Series[Any]":
    if not is_list_like(groups) or (isinstance(groups, tuple) and groups in data.table.columns):
        table = data.table
        if groups not in table.columns:
            raise InputError(
                f"There is no column {quoted(groups)}.{did_you_mean(groups, table.columns)} "
                "groups= takes columns' names, a group for each row, or a dict by label."
            )
        return _by_position(data, table[groups])
    if isinstance(groups, Mapping):
        return _by_key(pd.Series(groups), data.names, data.index)
    if not isinstance(groups, pd.Series):
        return _by_position(data, pd.Series(list(groups)))
    if groups.index.equals((data if data.frame is None else data.frame).index):
        return _by_position(data, groups)
    if not groups.index.is_unique:
        raise InputError("The index of groups= repeats, and is not the table's. Give a list.")
    return _by_key(groups, data.index, data.names)


def _by_position(data: Data, groups: "pd.Series[Any]") -> "pd.Series[Any]":
    if len(groups) == len(data):
        return groups
    if data.frame is None or data.kept is None or len(groups) != len(data.frame):
        raise InputError(f"groups= has {len(groups):,} entries, for {len(data):,} items.")
    return groups.iloc[data.kept]


def _by_key(groups: "pd.Series[Any]", *candidates: pd.Index) -> "pd.Series[Any]":
    """Match by the labels or by the table's index, whichever finds more of the items."""
    keys = max(candidates, key=lambda keys: int(np.sum(groups.index.get_indexer(keys) >= 0)))
    if groups.index.get_indexer(keys).max() < 0:
        raise InputError(f"groups= has none of the items, such as {quoted(candidates[0][0])}.")
    return groups.astype(object).reindex(keys)
