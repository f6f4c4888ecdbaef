"""The result of clustering. Its methods check their arguments, and hand the work on.

This is the one file that calls `analysis` and `figures`, which it loads when they are first used.
"""

from collections.abc import Hashable
from functools import cached_property
from importlib import import_module
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats, Ints
from dendrostep.data import Data
from dendrostep.engine import Divisive, Merges, Method, Tolerance, method_phrase
from dendrostep.errors import InputError, whole_number
from dendrostep.storage import destination, write
from dendrostep.tree import newick, tables
from dendrostep.tree.cuts import RatioCut, clusters_left, height_ratio_cut
from dendrostep.tree.explain.names import Names
from dendrostep.tree.hierarchy import Hierarchy
from dendrostep.tree.lookup import find_tie
from dendrostep.tree.state import State
from dendrostep.tree.step import Step


class _OnFirstUse:
    """Stands in for a module that imports this one, and is slow to load."""

    def __init__(self, name: str) -> None:
        self._name = f"dendrostep.{name}"

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self._name), attribute)


if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from dendrostep import analysis
    from dendrostep.figures import paper, results
else:
    analysis, paper, results = map(_OnFirstUse, ["analysis", "figures.paper", "figures.results"])

MOST_REPEATS = 100_000
LARGEST_SEED = 2**32 - 1


class Tree:
    """A finished hierarchy, which `cluster` makes. It never changes.

    Show it to see what was understood of the data. Then `suggest_k` and `evidence` choose and judge
    a cut; `cut`, `table`, `profile` and `assign` use it; `plot`, `heatmap` and `report` show it.

    Attributes
    ----------
    data : data object
        What was clustered.

    Examples
    --------
    >>> tree = ds.cluster([0, 1, 10, 11, 20, 21])
    >>> tree
    <Tree: Ward linkage on 6 rows, 1 column, Euclidean distance>
    >>> tree.cut(k=tree.suggest_k()).tolist()
    [0, 0, 1, 1, 2, 2]
    """

    def __init__(self, data: Data, rule: Method, merges: Merges) -> None:
        self.data = data
        self.rule = rule
        self.merges = merges
        merges.heights.flags.writeable = merges.children.flags.writeable = False

    def __repr__(self) -> str:
        return f"<Tree: {method_phrase(self.method)} on {self.data.summary.line}>"

    def _repr_html_(self) -> str:
        summary = self.data.summary
        headline = f"Tree: {method_phrase(self.method)} on {summary.headline}"
        return summary._replace(headline=headline).folded()

    # What it is

    @property
    def method(self) -> str:
        """The method's standard name, such as "ward" or "divisive", or a function's own."""
        return self.rule.name

    @property
    def is_divisive(self) -> bool:
        """Whether the steps split clusters, from the top down."""
        return isinstance(self.rule, Divisive)

    @property
    def heights(self) -> Floats:
        """The height of each step, in step order, in the data's own units.

        Examples
        --------
        >>> ds.cluster([0, 2, 7], "complete").heights
        array([2., 7.])
        """
        heights = self.data.in_own_units(self.merges.heights)
        return (heights[::-1] if self.is_divisive else heights).copy()

    @property
    def leaf_order(self) -> tuple[Hashable, ...]:
        """The labels from left to right, or top to bottom, in the figures and the widgets.

        At each link, the part with the earlier first row comes first.

        Examples
        --------
        >>> ds.cluster([0, 9, 1]).leaf_order
        ('A', 'C', 'B')
        """
        return tuple(self.data.names[self.hierarchy.leaf_order].tolist())

    # Steps

    def step(self, number: int) -> Step:
        """The state after some merges, or splits.

        Parameters
        ----------
        number : int
            How many have been made, from 0 to n - 1.

        Examples
        --------
        >>> ds.cluster([0, 2, 7]).step(1).clusters
        (('A', 'B'), ('C',))
        """
        return Step(self.state(number))

    def step_with(self, k: int) -> Step:
        """The step at which there are k clusters.

        Parameters
        ----------
        k : int
            From 1 to n.

        Examples
        --------
        >>> ds.cluster([0, 2, 7], "divisive").step_with(2).clusters
        (('A', 'B'), ('C',))
        """
        return self.step(self.steps_to(k))

    def choose(self, step: int, pair: Any) -> "Tree":
        """The tree that settles a tie the other way, and goes on from there.

        Parameters
        ----------
        step : int
            The step that has the tie.
        pair : tuple or label
            One of `tree.step(step).ties`. For divisive it may also be one item that ties inside
            the split: that item starts the splinter group, or moves next.

        Examples
        --------
        >>> ds.cluster([1, 2, 3], "complete").choose(0, ("B", "C")).step(1).clusters
        (('A',), ('B', 'C'))
        """
        state = self.state(step)
        return Tree(self.data, self.rule, state.branch(find_tie(state, pair)))

    def merge_table(self) -> pd.DataFrame:
        """A row for each step: its `left` and `right` clusters, their `height` and joint `size`.

        Examples
        --------
        >>> ds.cluster([0, 2, 7], "single").merge_table().loc[2].to_dict()
        {'left': 'AB', 'right': 'C', 'height': 5.0, 'size': 3}
        """
        return tables.merge_table(self.names, self.hierarchy, self.heights, self.is_divisive)

    # Cuts

    def cut(self, k: int | None = None, height: float | None = None) -> "pd.Series[int]":
        """Each item's cluster, numbered from 0 in the order of their first members.

        It has the index of your table, so `df["cluster"] = tree.cut(k=3)` is right.

        Parameters
        ----------
        k : int, optional
            The number of clusters, from 1 to n.
        height : float, optional
            Instead of `k`, stop at the first merge beyond this height. One at it is made.

        Examples
        --------
        >>> ds.cluster([0, 2, 7], "single").cut(height=2).tolist()
        [0, 0, 1]
        """
        return tables.on_users_rows(self.data, {"cluster": self.numbers(k, height)})["cluster"]

    def table(self, k: int | None = None, height: float | None = None) -> pd.DataFrame:
        """A copy of your table with a `cluster` column, empty for rows that were left out.

        Parameters
        ----------
        k, height : int or float
            The cut: give one of them, as for `cut`.

        Examples
        --------
        >>> ds.cluster({"spend": [1, 9, 2]}).table(k=2).to_dict("list")
        {'spend': [1, 9, 2], 'cluster': [0, 1, 0]}
        """
        return tables.with_clusters(self.data, self.numbers(k, height))

    def profile(self, k: int | None = None, height: float | None = None) -> pd.DataFrame:
        """What each cluster is like, and what sets it apart.

        Parameters
        ----------
        k, height : int or float
            The cut: give one of them, as for `cut`.

        Returns
        -------
        DataFrame
            A row for each cluster, with its `size` and what `stands out` in it. Your columns
            follow, those that differ most between the clusters first: a mean in the original
            units with its standard deviation (`spend`, `spend sd`), or the commonest category.
            Last is a `typical` member. For a matrix it lists `members`, and for texts `terms`.

        Examples
        --------
        >>> profile = ds.cluster({"spend": [1, 9, 2, 10]}).profile(k=2)
        >>> profile["spend"].tolist(), profile["stands out"].tolist()
        ([1.5, 9.5], ['low spend', 'high spend'])
        """
        return analysis.profile(self, self.count(k, height))

    def assign(
        self, rows: Any, k: int | None = None, height: float | None = None
    ) -> "pd.Series[int]":
        """The cluster that each new row is nearest, by the tree's own linkage, metric and scaling.

        The tree does not change, and new rows do not affect each other. A divisive tree takes the
        least mean distance, as its splits do. The numbers are `cut`'s, on the index of `rows`.

        Parameters
        ----------
        rows : table
            Rows with the columns that were clustered, in their original units. For texts, new
            texts. For a matrix, each new item's distances or similarities to all the items.
        k, height : int or float
            The cut: give one of them, as for `cut`.

        Examples
        --------
        >>> tree = ds.cluster({"spend": [1, 9, 2, 10]}, scale=True)
        >>> tree.assign({"spend": [8, 3]}, k=2).tolist()
        [1, 0]
        """
        return analysis.assign(self, rows, self.count(k, height))

    # Choosing and judging a cut

    def suggest_k(self, rule: str | None = None) -> int:
        """A number of clusters to cut into. `evidence().verdict` gives the reason.

        By default it is the finest cut at which the items thin out between all neighbouring
        clusters, and outliers get clusters of their own. If there is no such cut it warns, and
        gives the height ratio's. So it does for fewer than 20 items, without the warning.

        Parameters
        ----------
        rule : {"height ratio", "longest gap", "silhouette", "gap statistic"}, optional
            "height ratio" cuts where the height of the merges jumps by the largest factor, not
            counting merges that only pick up strays. "longest gap" is the textbook's largest
            difference. "silhouette" takes the best of `silhouettes`, and "gap statistic" the
            choice of `gap_statistic`; both look up to 10, or just past a clear jump beyond that.

        Examples
        --------
        >>> tree = ds.cluster([0, 1, 10, 11, 40, 41], "average")
        >>> tree.suggest_k(), tree.suggest_k("longest gap")
        (3, 2)
        """
        return analysis.suggest_k(self, rule)

    def evidence(self, k: int | None = None, seed: int = 0) -> "analysis.Evidence":
        """Are the clusters real? The verdict, with every rule's k, silhouettes and stability.

        Past 1,000 items it works from samples, so that it takes seconds.

        Parameters
        ----------
        k : int, optional
            The cut to judge. The default is `suggest_k()`.
        seed : int, default 0
            For the resamples and the noise.

        Returns
        -------
        Evidence
            It displays itself, and has `verdict`, `doubtful`, `suggestions`, `by_k` and
            `by_cluster`.

        Examples
        --------
        >>> ds.cluster([0, 1, 2, 10, 11, 12, 20, 21, 22]).evidence().suggestions["silhouette"]
        3
        """
        k = None if k is None else self.count(k)
        return analysis.evidence_for(self, k, _seed(seed), results.evidence_html)

    def silhouettes(self, max_k: int = 10) -> "pd.Series[float]":
        """The mean silhouette of each cut, by k. Higher is better, up to 1.

        Past 20,000 items it is estimated from a sample, and warns of that.

        Parameters
        ----------
        max_k : int, default 10
            The cuts run from 2 to this, or to n - 1.

        Examples
        --------
        >>> int(ds.cluster([0, 1, 10, 11, 20, 21]).silhouettes().idxmax())
        3
        """
        return analysis.silhouettes(self, self._max_k(max_k))

    def item_silhouettes(self, k: int | None = None, height: float | None = None) -> pd.DataFrame:
        """How well each item sits in its cluster, from -1 to 1, as R's `silhouette` gives it.

        Past 20,000 items each is compared with a sample of the others, and it warns of that.

        Parameters
        ----------
        k, height : int or float
            The cut, of two clusters or more: give one of them, as for `cut`.

        Returns
        -------
        DataFrame
            On the index of `cut`: each item's `cluster`, the `neighbour` that it is next
            nearest on average, and its `silhouette`. An item alone scores 0.

        Examples
        --------
        >>> ds.cluster([0, 1, 5]).item_silhouettes(k=2)["silhouette"].tolist()
        [0.8, 0.75, 0.0]
        """
        items = analysis.item_silhouettes(self, self.count(k, height))
        columns = {name: items[name].to_numpy() for name in items.columns}
        return tables.on_users_rows(self.data, columns)

    def gap_statistic(self, max_k: int = 10, references: int = 50, seed: int = 0) -> pd.DataFrame:
        """How much tighter each cut's clusters are than those of uniform noise, as R's `clusGap`.

        It needs points with numbers and no gaps. Past 20,000 it takes a sample, and warns of that.

        Parameters
        ----------
        max_k : int, default 10
            The cuts run from 1 to this, or to n - 1.
        references : int, default 50
            How many sets of noise to cluster by the tree's method, 2 or more.
        seed : int, default 0
            For the noise.

        Returns
        -------
        DataFrame
            By k: `log_w`, the log of the sum of squares within clusters; `expected`, its mean for
            noise; `gap`, the difference; and `se`, its standard error. `suggested` marks the
            smallest k within three standard errors of the largest gap. 1 means no clusters.

        Examples
        --------
        >>> gaps = ds.cluster(ds.datasets.blobs()).gap_statistic(references=10)
        >>> int(gaps["suggested"].idxmax())
        3
        """
        references = whole_number(references, "references", 2, MOST_REPEATS)
        return analysis.gap_statistic(self, self._max_k(max_k), references, _seed(seed))

    def stability(self, k: int, resamples: int = 100, seed: int = 0) -> "pd.Series[float]":
        """How much of each cluster comes back when the rows are resampled, as `fpc::clusterboot`.

        A cluster's score is its mean Jaccard index with the likest cluster of each sample. From
        0.75 it is stable, and below 0.6 it should not be trusted. Noise can split in a stable way
        too, so see `gap_statistic`. Past 20,000 items it draws that many, and warns.

        Parameters
        ----------
        k : int
            The number of clusters.
        resamples : int, default 100
            How many bootstrap samples to cluster.
        seed : int, default 0
            For the samples.

        Examples
        --------
        >>> ds.cluster(ds.datasets.blobs()).stability(3, resamples=10).tolist()
        [1.0, 1.0, 1.0]
        """
        resamples = whole_number(resamples, "resamples", 1, MOST_REPEATS)
        return analysis.stability(self, self.count(k), resamples, _seed(seed))

    # Judging the whole tree

    def cophenetic(self) -> pd.DataFrame:
        """The height at which each two items meet, in the data's own units: N x N, by label.

        Examples
        --------
        >>> ds.cluster([0, 2, 7], "single").cophenetic()["A"].tolist()
        [0.0, 2.0, 5.0]
        """
        return analysis.cophenetic(self)

    def cophenetic_correlation(self) -> float:
        """How closely the heights at which pairs meet follow their distances: 1 is perfectly.

        Past 20,000 items it is an estimate, and warns of that. If all heights are equal it is NaN.

        Examples
        --------
        >>> round(ds.cluster([0, 2, 7], "single").cophenetic_correlation(), 2)
        0.92
        """
        return analysis.cophenetic_correlation(self)

    def coefficient(self) -> float:
        """The agglomerative or divisive coefficient of R's `cluster` package.

        It is near 1 when items first join far below the top of the tree. It grows with the number
        of items, and large sets of noise score near 1 too: to judge clusters, use `evidence`.
        If all items are equal it is NaN.

        Examples
        --------
        >>> round(ds.cluster([0, 2, 7], "single").coefficient(), 2)
        0.4
        """
        n, heights = len(self.data), self.distances
        if n < 2 or heights.max() <= 0:
            return np.nan
        return float(1 - heights[self.hierarchy.parents[:n] - n].mean() / heights.max())

    # Figures and files

    def plot(
        self,
        ax: "Axes | None" = None,
        k: int | None = None,
        height: float | None = None,
        leaves: int | None = None,
        *,
        orientation: str = "vertical",
        groups: Any = None,
        title: str | None = None,
    ) -> "Axes":
        """Draw the dendrogram with matplotlib.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made, large enough for whole labels.
        k, height : int or float, optional
            A cut to colour and number: give one of them, as for `cut`.
        leaves : int, optional
            Show only the top of the tree, with this many leaves, up to 5,000. By default 60 items
            are shown whole (100 in a new figure, if they have names), and of more the top 30.
        orientation : {"vertical", "horizontal"}, default "vertical"
            Horizontal has a row for each leaf, and suits long labels.
        groups : column name, list, Series or dict, optional
            A known group for each item, such as its species. The colours are then the groups'.
            Numbers make a gradient. For several kinds, list their columns or give a DataFrame.
        title : str, optional
            By default it names the method and the cut. "" leaves it out.

        Returns
        -------
        matplotlib.axes.Axes
            Leaves stand at 0, 1, 2 and so on. Save with `ax.figure.savefig("tree.pdf")`.

        Examples
        --------
        >>> ax = ds.cluster(ds.datasets.products()).plot(k=2, orientation="horizontal")
        """
        overlay = paper.Overlay(self, k, height, groups, title)
        return paper.plot_tree(overlay, ax, leaves, orientation)

    def heatmap(
        self,
        k: int | None = None,
        *,
        height: float | None = None,
        groups: Any = None,
        scale: bool | None = None,
        cluster_columns: bool | None = None,
        cmap: Any = None,
        title: str | None = None,
    ) -> "Figure":
        """Draw the table, or the matrix, as a heat map with its dendrograms.

        Up to 100 rows and columns are named. Of more than 1,000 columns it shows the 1,000 that
        differ most along the tree.

        Parameters
        ----------
        k, height : int or float, optional
            A cut to mark: give one of them, as for `cut`.
        groups : column name, list, Series or dict, optional
            As for `plot`. Each kind of group is a strip beside the rows.
        scale : bool, optional
            Whether the colours are z-scores within each column. By default they are if the data
            was scaled, or if most columns would otherwise be one flat colour. Under correlation
            they are by default z-scores within each row.
        cluster_columns : bool, optional
            Order the columns by a tree of their own. By default, unless they are dates or times.
        cmap : str or matplotlib Colormap, optional
            By default red and blue for values of both signs, and otherwise one ramp.
        title : str, optional
            By default it names the method and the cut. "" leaves it out.

        Examples
        --------
        >>> figure = ds.cluster(ds.datasets.penguins(), scale=True).heatmap(k=3)
        """
        overlay = paper.Overlay(self, k, height, groups, title)
        return paper.plot_heatmap(overlay, scale, cluster_columns, cmap)

    def plot_silhouettes(
        self,
        k: int | None = None,
        height: float | None = None,
        *,
        ax: "Axes | None" = None,
        title: str | None = None,
    ) -> "Axes":
        """Draw each item's silhouette as a bar, cluster by cluster, the best first.

        Up to 100 items are named (60 on your own `ax`). Past 5,000 it draws a sample, and says so.

        Parameters
        ----------
        k, height : int or float
            The cut, of two clusters or more: give one of them, as for `cut`.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        title : str, optional
            By default it names the method and the cut. "" leaves it out.

        Examples
        --------
        >>> ax = ds.cluster(ds.datasets.blobs()).plot_silhouettes(k=3)
        """
        return paper.draw_silhouettes(self, self.count(k, height), ax, title)

    def report(
        self,
        path: str | PathLike[str],
        k: int | None = None,
        *,
        title: str | None = None,
        groups: Any = None,
    ) -> Path:
        """Write the whole analysis as one page that needs no network.

        It has the finding, a map, the profiles, the evidence, the figures, the method, and code
        that reproduces it. It names items and shows their values: share it as you would the table.

        Parameters
        ----------
        path : str or Path
            A name that ends in .html. A file of that name is replaced.
        k : int, optional
            The number of clusters. The default is `suggest_k()`.
        title : str, optional
            The page's heading.
        groups : column name, list, Series or dict, optional
            A known group for each item, to compare with the clusters and colour the figures by.

        Examples
        --------
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     ds.cluster(ds.datasets.products()).report(f"{folder}/report.html").name
        'report.html'
        """
        file = destination(path, (".html", ".htm"))
        write(file, paper.report_page(self, k, title, groups).encode(errors="replace"))
        return file

    def to_newick(self) -> str:
        """The tree in Newick format, for programs that draw or compare trees.

        As is usual for UPGMA, the path between two leaves is as long as the height at which they
        meet. So a node lies at half its height.

        Examples
        --------
        >>> ds.cluster([0, 2, 7], "single").to_newick()
        '((A:1,B:1):1.5,C:2.5);'
        """
        return newick.to_newick(self.data.labels, self.hierarchy, self.distances)

    def to_scipy(self) -> Floats:
        """SciPy's linkage matrix: a row for each merge, with two nodes, their height and size.

        It runs from the bottom up. Similarities become the distances `max(1, largest) - s`.

        Examples
        --------
        >>> ds.cluster([0, 2, 7], "single").to_scipy().tolist()
        [[0.0, 1.0, 2.0, 2.0], [2.0, 3.0, 5.0, 3.0]]
        """
        children = np.sort(self.merges.children, axis=1)
        sizes = self.hierarchy.sizes[len(self.data) :]
        return np.column_stack([children, self.distances, sizes])

    # For the rest of the package

    @cached_property
    def hierarchy(self) -> Hierarchy:
        """For the package: the tree's shape, in node numbers."""
        return Hierarchy(self.merges.children)

    @cached_property
    def names(self) -> Names:
        """For the package: each node's short name."""
        return Names(self.data.names, self.hierarchy, self.is_divisive)

    @cached_property
    def tolerance(self) -> Tolerance:
        """For the package: when two of this data's values are tied."""
        return Tolerance.of(self.data)

    @cached_property
    def height_ratio_cut(self) -> RatioCut:
        """For the package: the cut at which the height jumps by the largest factor."""
        is_ward = self.method == "ward"
        return height_ratio_cut(self.distances, self.hierarchy, self.tolerance, is_ward)

    @cached_property
    def recommendation(self) -> "analysis.Recommendation":
        """For the package: `suggest_k()` with its reason, and with no warning."""
        return analysis.recommend(self)

    def state(self, number: int) -> State:
        """For the package: `step`, in node numbers."""
        return State(self, whole_number(number, "The step", 0, len(self.data) - 1))

    def steps_to(self, k: int) -> int:
        """For the package: how many merges, or splits, leave k clusters."""
        k = whole_number(k, "k", 1, len(self.data))
        return k - 1 if self.is_divisive else len(self.data) - k

    def count(self, k: int | None = None, height: float | None = None) -> int:
        """For the package: the number of clusters that `cut` gives for the same arguments."""
        if (k is None) == (height is None):
            raise InputError("Give one of k and height, such as k=3 or height=2.5.")
        if height is None:
            return whole_number(k, "k", 1, len(self.data))
        if not isinstance(height, Real) or np.isnan(float(height)):
            raise InputError(f"The height must be a number, not {height!r}.")
        limit = self.tolerance.above(self.data.in_own_units(float(height)))
        return clusters_left(self.merges.heights <= limit)

    def numbers(self, k: int | None = None, height: float | None = None) -> Ints:
        """For the package: `cut` as a plain array, with one number for each item."""
        return self.hierarchy.assignment(self.hierarchy.clusters(self.count(k, height)))

    @property
    def distances(self) -> Floats:
        """For the package: the heights from the bottom up, with similarities made distances."""
        return self.merges.heights + self.data.ceiling

    def _max_k(self, max_k: int) -> int:
        return whole_number(max_k, "max_k", 2, max(len(self.data), 1000))


def _seed(seed: int) -> int:
    return whole_number(seed, "The seed", 0, LARGEST_SEED)
