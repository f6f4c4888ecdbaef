"""Two trees of the same items face to face, with a line joining each item's two leaves."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dendrostep.arrays import Ints, spread_places
from dendrostep.data import Points
from dendrostep.engine import Merges, method_phrase
from dendrostep.errors import InputError
from dendrostep.figures.paper import canvas
from dendrostep.figures.paper.canvas import MUTED, TITLE_SIZE, axes_at, lettered, widest
from dendrostep.figures.paper.dendrogram_lines import DendrogramLines, RootSide, item_names
from dendrostep.figures.paper.groups import KnownGroups
from dendrostep.figures.paper.untangling import untangled
from dendrostep.scene.colours import cut_colours
from dendrostep.scene.dendrogram.branches import height_unit
from dendrostep.tree import Tree
from dendrostep.wording import capitalised, counted, quoted

MOST_ITEMS = 100_000
MOST_NAMED = 100
MOST_LEAVES = 200
MOST_LINES = 1500
TREE_WIDTH, MARGIN, HEADING, FOOTING = 2.3, 0.2, 0.55, 0.85


def tanglegram(
    tree: Tree,
    other: Tree,
    k: int | None = None,
    *,
    titles: Sequence[str] | None = None,
    turn_both: bool = False,
) -> Figure:
    """Draw two trees of the same items face to face, to show where they disagree.

    The first tree keeps its `leaf_order`. The second is turned at its links, which does not change
    it, until as few lines cross as can be.

    Parameters
    ----------
    tree, other : Tree
        Trees of the same items, such as by two methods, or scaled and unscaled. Items are matched
        by label, and may be in any order. Up to 100 are named.
    k : int, optional
        The lines are coloured by this cut of the first tree, as are the second tree's branches
        that lie within one of its clusters. The default is its suggested k.
    titles : two strings, optional
        The headings. By default they say how the two trees were made.
    turn_both : bool, default False
        Turn the first tree too. Fewer lines cross, but its leaves are then in another order than
        in its other figures.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> products = ds.datasets.products()
    >>> figure = ds.tanglegram(ds.cluster(products, "single"), ds.cluster(products, "complete"))
    """
    if not (isinstance(tree, Tree) and isinstance(other, Tree)):
        raise InputError("A tanglegram takes two trees: ds.tanglegram(ds.cluster(...), ...).")
    if titles is not None and (isinstance(titles, str) or len(titles) != 2):
        raise InputError("titles= takes two headings, such as ('Unscaled', 'Scaled').")
    n, partners = len(tree.data), _partners(tree, other)
    if n > MOST_ITEMS:
        raise InputError(f"A tanglegram holds up to {MOST_ITEMS:,} items. Cluster a sample.")
    k = tree.recommendation.k if k is None else tree.count(k)
    titles = titles or _headings(tree, other)
    orders = untangled(tree.hierarchy, other.hierarchy, partners, turn_both)
    colours, numbers = cut_colours(tree, k), tree.numbers(k)

    pitch, size = canvas.row_pitch(n)
    names = item_names(tree, range(n)) if n <= MOST_NAMED else []
    tall, room = (max(n * pitch, 1), widest(names, size) + 0.12) if names else (5.6, 0.04)
    between = 1.2 if names else 2.2
    width = 2 * (MARGIN + TREE_WIDTH + room) + between
    figure = canvas.new_figure(width, HEADING + tall + FOOTING)
    left = axes_at(figure, MARGIN, HEADING, TREE_WIDTH, tall)
    right = axes_at(figure, width - MARGIN - TREE_WIDTH, HEADING, TREE_WIDTH, tall)
    middle = axes_at(figure, MARGIN + TREE_WIDTH + room, HEADING, between, tall)

    left.yaxis.tick_right()
    facing = partners[orders.right]
    sides: list[tuple[Axes, RootSide, Tree, Ints]] = [
        (left, "left", _reordered(tree, orders.left), orders.left),
        (right, "right", _reordered(other, orders.right), facing),
    ]
    for (ax, side, each, rows), title in zip(sides, titles, strict=True):
        dendrogram = DendrogramLines(each, MOST_LEAVES, side, is_to_scale=True)
        clusters = KnownGroups("", [""] * k, colours, numbers[rows])
        dendrogram.draw(ax, dendrogram.colours(None, [clusters]), 1.4 if names else 0.8)
        canvas.keep_spines(ax, "bottom")
        canvas.name_ticks(ax.yaxis, [names[row] for row in rows] if names else [], size)
        ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        ax.set_title(*lettered(fill(str(title), 28), TITLE_SIZE))
        ax.set_xlabel(*lettered(fill(height_unit(each), 40), canvas.SMALL_SIZE + 1))
    _join_leaves(middle, np.argsort(orders.left)[facing], np.array(colours)[numbers[facing]])
    crossings = counted(orders.crossings, "crossing")
    caption = f"{crossings}. Colours: the left tree's {counted(k, 'cluster')}."
    figure.text(0.5, 0.1 / figure.get_figheight(), *lettered(caption), ha="center", color=MUTED)
    return figure


def _partners(tree: Tree, other: Tree) -> Ints:
    """For each item of `other`, its row in `tree`."""
    ours, theirs = tree.data.names, other.data.names
    if ours.equals(theirs):
        return np.arange(len(ours))
    for one, another, which in ((ours, theirs, "first"), (theirs, ours, "second")):
        if len(alone := one[~one.isin(another)]):
            raise InputError(
                f"A tanglegram needs two trees of the same items, but the {which} has "
                f"{counted(len(alone), 'label')} that the other lacks, such as {quoted(alone[0])}."
            )
    if not (ours.is_unique and theirs.is_unique):
        raise InputError(
            "Labels repeat, so the two trees' items cannot be matched. Give both the same rows "
            "in the same order."
        )
    return ours.get_indexer(theirs)


def _reordered(tree: Tree, order: Ints) -> Tree:
    """The same tree with its rows in `order`, which is then its leaf order."""
    numbers = np.append(np.argsort(order), np.arange(len(order), 2 * len(order) - 1))
    merges = Merges(numbers[tree.merges.children], tree.merges.heights)
    return Tree(tree.data.subset(order), tree.rule, merges)


def _headings(*trees: Tree) -> list[str]:
    """Each tree's method, with whatever else tells the two apart."""
    facts = [_facts(tree) for tree in trees]
    shared = set(facts[0][1:]) & set(facts[1][1:])
    return [capitalised(", ".join(fact for fact in own if fact not in shared)) for own in facts]


def _facts(tree: Tree) -> list[str]:
    data, facts = tree.data, [method_phrase(tree.method), tree.data.unit]
    if isinstance(data, Points):
        facts += ["scaled" if data.scaling else "unscaled", counted(len(data.columns), "column")]
    return facts


def _join_leaves(ax: Axes, places: Ints, colours: Any) -> None:
    """An S-shaped line from each place on the left to the next place on the right."""
    n, along = len(places), np.linspace(0, 1, 25)
    ends = spread_places(n, MOST_LINES)
    heights = places[ends, None] + (ends - places[ends])[:, None] * along**2 * (3 - 2 * along)
    paths = np.stack(np.broadcast_arrays(along, heights), axis=-1)
    width, opacity = (1.2, 0.9) if n <= MOST_NAMED else (0.5, min(0.8, 12 / np.sqrt(len(ends))))
    lines = LineCollection(list(paths), colors=colours[ends], linewidths=width, alpha=opacity)
    ax.add_collection(lines, autolim=False)
    ax.set(xlim=(0, 1), ylim=(n - 0.5, -0.5))
    ax.set_axis_off()
