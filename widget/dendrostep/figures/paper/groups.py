"""Groups that the user already knows, such as species, and their colours in a figure."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from pandas.api.types import is_list_like

from dendrostep.arrays import Ints
from dendrostep.data import Data
from dendrostep.errors import InputError
from dendrostep.figures.fonts import plain_text
from dendrostep.figures.paper.canvas import TEXT_SIZE, one_line, widest
from dendrostep.scene.dendrogram.rules import cut_colours
from dendrostep.scene.pens import PALETTE
from dendrostep.tree import Hierarchy, Tree
from dendrostep.wording import did_you_mean, quoted

# After the clusters' own, colours from Paul Tol's "muted" scheme.
GROUP_COLOURS = (*PALETTE, "#332288", "#882255", "#DDCC77", "#117733")
OTHERS, UNKNOWN = "#8A8F98", "#D5D8DC"
LONGEST_NAME = 60


class KnownGroups(NamedTuple):
    title: str
    names: list[str]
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

    def legend_width(self) -> float:
        """Of one column of the legend, in inches."""
        return widest([self.title, *self.names], TEXT_SIZE) + 0.45

    def add_legend(self, holder: Axes | Figure, **placement: Any) -> None:
        """The names are set afterwards: matplotlib would drop one that starts with "_"."""
        legend = holder.legend(
            [Patch(color=colour) for colour in self.colours],
            ["name"] * len(self.names),
            title=self.title or None,
            frameon=False,
            alignment="left",
            handlelength=0.9,
            columnspacing=1.2,
            fontsize=TEXT_SIZE,
            **placement,
        )
        texts = [legend.get_title(), *legend.get_texts()]
        for text, name in zip(texts, [self.title, *self.names], strict=True):
            text.set(text=name, fontsize=TEXT_SIZE, **plain_text(name))


def as_ink(colour: str) -> str:
    """The colour, darkened until small text in it can be read on white."""
    rgb = np.array(to_rgb(colour))
    luminance = rgb**2.2 @ [0.2126, 0.7152, 0.0722]
    return to_hex(tuple(rgb * min(1, (0.17 / luminance) ** (1 / 2.2))))


def known_groups(data: Data, groups: Any) -> KnownGroups | None:
    """Read the `groups=` of a figure. The rarest share one grey if the colours run out."""
    if groups is None:
        return None
    values = _for_each_item(data, groups)
    codes, kinds = pd.factorize(values, sort=True)
    names, colours = [one_line(kind, LONGEST_NAME) for kind in kinds], list(GROUP_COLOURS)
    if len(kinds) > len(colours):
        counts = np.bincount(codes[codes >= 0])
        kept = np.sort(np.argsort(-counts, kind="stable")[: len(colours) - 1])
        recoded = np.full(len(kinds), len(kept))
        recoded[kept] = np.arange(len(kept))
        codes = np.where(codes < 0, codes, recoded[codes])
        names = [*(names[code] for code in kept), f"{len(kinds) - len(kept):,} others"]
        colours[-1] = OTHERS
    colours = colours[: len(names)]
    if (codes < 0).any():
        codes = np.where(codes < 0, len(names), codes)
        names, colours = [*names, "not known"], [*colours, UNKNOWN]
    title = "" if values.name is None else one_line(values.name, LONGEST_NAME)
    return KnownGroups(title, names, colours, codes)


def _for_each_item(data: Data, groups: Any) -> "pd.Series[Any]":
    if not is_list_like(groups) or (isinstance(groups, tuple) and groups in data.table.columns):
        table = data.table
        if groups not in table.columns:
            raise InputError(
                f"There is no column {quoted(groups)}.{did_you_mean(groups, table.columns)} "
                "groups= takes a column's name, a group for each row, or a dict by label."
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
