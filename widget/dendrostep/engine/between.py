"""The proximity of any two clusters, straight from their members.

This lets a step be shown without replaying those before it, or storing a matrix for each.
"""

import numpy as np

from dendrostep.arrays import Bools, Floats, kd_tree
from dendrostep.data import Data, Points
from dendrostep.engine.groups import FOLDS, Groups, batches, fold_blocks
from dendrostep.engine.line import ends_in_line
from dendrostep.engine.linkages import Linkage
from dendrostep.engine.methods import Custom
from dendrostep.engine.search import TREE_DIMENSIONS, Centres, extreme_pair
from dendrostep.progress import advance, progress

LARGE = 128
"""From this size, a cluster is measured against the others alone, and not in a batch."""
HUGE = 1000
"""From this size, geometry finds a cluster's extremes sooner than trying every pair."""
TITLE = "Comparing clusters"


def between(data: Data, linkage: Linkage | Custom, rows: Groups, columns: Groups) -> Floats:
    """The dissimilarity of each row cluster to each column cluster. Ignore a cluster's own cell."""
    if isinstance(linkage, Custom):
        others = [np.sort(members) for members in columns.members()]
        return np.array([linkage.row(data, np.sort(one), others) for one in rows.members()])
    if linkage.looks_at != "centres":
        return _from_members(data, linkage.looks_at, rows, columns)
    if isinstance(data, Points) and data.is_euclidean:
        squares = _squared_between_centres(data, rows, columns)
    else:
        squares = _from_members(data, "squares", rows, columns)
        squares -= _variances(data, rows)[:, None] + _variances(data, columns)
    if linkage.size_factor:
        squares *= linkage.size_factor(rows.sizes[:, None], columns.sizes)
    return np.sqrt(np.maximum(squares, 0.0))


class Pieces:
    """The clusters at one high level of a tree, and what has been measured between them.

    Every cluster above is a union of pieces, and the proximity of two pieces never changes. So
    stepping through the top of a tree measures no pair of items twice.
    """

    def __init__(self, groups: Groups) -> None:
        self.groups = groups
        self._cells: dict[tuple[Data, str], Floats] = {}
        self._centres: dict[Data, Centres] = {}

    def centres(self, data: Points) -> Centres:
        if data not in self._centres:
            self._centres[data] = Centres.of_points(data.coordinates).unions(self.groups)
        return self._centres[data]

    def folded(self, data: Data, kind: str, rows: Groups, columns: Groups) -> Floats:
        count = len(self.groups.sizes)
        if (data, kind) not in self._cells:
            self._cells[data, kind] = self._first_cells(data, kind)
        cells = self._cells[data, kind]
        needed = np.zeros((count, count), bool)
        row_owners, column_owners = (np.repeat(g.firsts, g.sizes) for g in (rows, columns))
        i, j = np.nonzero((row_owners[:, None] != column_owners) | (kind == "squares"))
        needed[rows.items[i], columns.items[j]] = True
        missing = (needed | needed.T) & np.isnan(cells)
        with progress(TITLE, int(np.triu(missing).sum())):
            self._measure(data, kind, cells, missing)
        known = np.nan_to_num(cells)
        return fold_blocks(lambda a, b: known[np.ix_(a, b)], rows, columns, FOLDS.get(kind, np.add))

    def _first_cells(self, data: Data, kind: str) -> Floats:
        """NaN for what is still to be measured. On a line, ends and centres tell it all at once."""
        pieces = np.arange(len(self.groups.sizes))
        if isinstance(data, Points) and data.is_euclidean:
            ends = ends_in_line(data.coordinates, self.groups)
            if ends and kind == "all pairs":
                return np.sqrt(self.centres(data).squares_between(pieces, pieces))
            if ends and kind in ("nearest", "farthest"):
                return _every_pair(data, kind, ends, ends)
        return np.full((len(pieces), len(pieces)), np.nan)

    def _measure(self, data: Data, kind: str, cells: Floats, missing: Bools) -> None:
        """Huge pieces go first, so that one k-d tree serves a whole row; then the fullest rows."""
        while (counts := missing.sum(axis=1)).any():
            piece = np.argmax(counts + (counts > 0) * (self.groups.sizes >= HUGE) * len(counts))
            others = np.flatnonzero(missing[piece])
            one, rest = self.groups.pick(np.array([piece])), self.groups.pick(others)
            cells[piece, others] = cells[others, piece] = _one_row(data, kind, one, rest)
            missing[piece] = missing[:, piece] = False
            advance(len(others))


def _from_members(data: Data, kind: str, rows: Groups, columns: Groups) -> Floats:
    """By `kind`: the nearest pair, the farthest, the mean of "all pairs" or of their "squares"."""
    if rows.in_pieces and columns.in_pieces:
        return rows.in_pieces[0].folded(data, kind, rows.in_pieces[1], columns.in_pieces[1])
    with progress(TITLE, len(rows.sizes)):
        large = rows.sizes >= LARGE
        if kind == "squares" or not large.any():
            return _every_pair(data, kind, rows, columns)
        result = np.zeros((len(rows.sizes), len(columns.sizes)))
        result[~large] = _every_pair(data, kind, rows.pick(np.flatnonzero(~large)), columns)
        advance(int(np.count_nonzero(~large)))
        for row in np.flatnonzero(large):
            others = np.flatnonzero(columns.firsts != rows.firsts[row])
            one = rows.pick(np.array([row]))
            result[row, others] = _one_row(data, kind, one, columns.pick(others))
            advance()
    return result


def _every_pair(data: Data, kind: str, rows: Groups, columns: Groups) -> Floats:
    block = (lambda a, b: data.block(a, b) ** 2) if kind == "squares" else data.block
    return fold_blocks(block, rows, columns, FOLDS.get(kind, np.add))


def _one_row(data: Data, kind: str, one: Groups, others: Groups) -> Floats:
    has_geometry = data.embedding is not None and len(one.items) >= HUGE
    if not has_geometry or kind not in ("nearest", "farthest"):
        return _every_pair(data, kind, one, others)[0]
    assert data.embedding
    points, from_squares = data.embedding
    row = np.empty(len(others.sizes))
    for cluster in np.flatnonzero(others.sizes >= HUGE):
        members = others.pick(np.array([cluster])).items
        row[cluster] = extreme_pair(data, one.items, members, kind == "farthest")[0]
    small = others.sizes < HUGE
    rest = others.pick(np.flatnonzero(small))
    if kind == "nearest" and len(rest.items) > 64 and points.shape[1] <= TREE_DIMENSIONS:
        tree = kd_tree(points.take(one.items, axis=0), balanced_tree=False)
        row[small] = from_squares(
            np.minimum.reduceat(tree.query(points[rest.items])[0], rest.starts) ** 2
        )
    else:
        row[small] = _every_pair(data, kind, one, rest)[0]
    return row


def _squared_between_centres(data: Points, rows: Groups, columns: Groups) -> Floats:
    if rows.in_pieces and columns.in_pieces:
        parts = rows.in_pieces[0].centres(data)
        rows, columns = rows.in_pieces[1], columns.in_pieces[1]
    else:
        parts = Centres.of_points(data.coordinates)
    are_same = all(map(np.array_equal, rows[:3], columns[:3]))
    both = rows if are_same else Groups._make([*map(np.append, rows[:3], columns[:3]), None])
    places = np.arange(len(both.sizes))
    return parts.unions(both).squares_between(
        places[: len(rows.sizes)], places[len(places) - len(columns.sizes) :]
    )


def _variances(data: Data, groups: Groups) -> Floats:
    """Each cluster's mean squared distance to its centre: half of that between its members."""
    variances = np.zeros(len(groups.sizes))
    plural = np.flatnonzero(groups.sizes > 1)
    for batch in batches(groups.sizes[plural], LARGE) if len(plural) else []:
        some = groups.pick(plural[batch])
        variances[plural[batch]] = _from_members(data, "squares", some, some).diagonal() / 2
    return variances
