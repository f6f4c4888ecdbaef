"""The proximity matrix panel: colour always, numbers where they fit."""

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.engine import method_phrase
from dendrostep.scene.lettering import fitted, text_width, write_heading
from dendrostep.scene.matrix.grid import CHIP, TOP, Grid, grid_for, in_lines, key_pair, rows_to_show
from dendrostep.scene.moment import Moment
from dendrostep.scene.pens import SHADES
from dendrostep.scene.picture import PANEL_HEIGHT, Box, Picture
from dendrostep.wording import capitalised, number


def matrix_picture(moment: Moment) -> Picture:
    picture, nodes = Picture(), rows_to_show(moment)
    names = [moment.tree.names[node] for node in nodes.tolist()]
    values = moment.step.proximities(nodes)
    grid = grid_for(moment, names)
    rows, columns = np.divmod(np.arange(len(nodes) ** 2), len(nodes))
    cells = grid.boxes(rows, columns)
    picture.add_targets(cells, np.column_stack([nodes[rows], nodes[columns]]))

    def cells_of(pairs: Ints) -> Ints:
        """The shown cells, on both sides of the diagonal, of some pairs of nodes."""
        base = moment.hierarchy.root + 1
        codes = np.concatenate([pairs @ (base, 1), pairs @ (1, base)])
        return np.flatnonzero(np.isin(nodes[rows] * base + nodes[columns], codes))

    _shade(
        picture,
        cells[rows != columns],
        moment.tree.data.in_own_units(values.ravel()[rows != columns]),
    )
    picture.boxes("grid", cells[rows == columns])
    closest = cells_of(np.reshape(key_pair(moment), (-1, 2)))
    tied = cells_of(moment.ties[: 0 if moment.tree.is_divisive else None])
    picture.boxes("next-cell", cells[closest])
    picture.boxes("tie", grid.boxes(rows[tied], columns[tied], inset=2.5))
    if len(moment.focus.selected) == 2:
        picture.boxes("selected-cell", cells[cells_of(np.array([moment.focus.selected]))])
    _write_values(picture, grid, cells, values, closest)
    _write_names(picture, grid, moment, nodes, names)
    is_new_shown = _outline_clusters(picture, grid, moment, nodes)
    _draw_key(picture, moment, len(closest) > 0, len(tied) > 0, is_new_shown)
    write_heading(picture, "Proximity matrix", _subtitle(moment, len(nodes)))
    return picture


def _subtitle(moment: Moment, shown: int) -> str:
    tree = moment.tree
    total, things = (len(tree.data), "items") if tree.is_divisive else (moment.step.k, "clusters")
    if shown < total:
        return f"Showing {shown} of {total:,} {things}, around the next step"
    if tree.is_divisive:
        return f"{capitalised(tree.data.unit)}, grouped by cluster"
    return f"{capitalised(method_phrase(tree.method))}, {tree.data.unit}"


def _shade(picture: Picture, cells: Floats, dissimilarities: Floats) -> None:
    if len(cells):
        nearness = (dissimilarities.max() - dissimilarities) / (np.ptp(dissimilarities) or 1)
        levels = np.rint(nearness * (SHADES - 1)).astype(int)
        for level in np.unique(levels):
            picture.boxes(f"shade-{level}", cells[levels == level])


def _write_values(
    picture: Picture, grid: Grid, cells: Floats, values: Floats, closest: Ints
) -> None:
    """In the largest type and the most digits at which every cell fits, or not at all."""
    distinct = np.unique(values).tolist() if grid.cell >= 15 else []
    for size, digits in [("", 4), ("", 3), ("-small", 3), ("-small", 2)] if distinct else []:
        # In the tightest cells, 0.054 beside 0.39 gives up its last digit.
        shown = np.round(distinct, 2) if digits == 2 and distinct[-1] > 0.2 else distinct
        texts = {value: number(near, digits) for value, near in zip(distinct, shown, strict=True)}
        if digits == 4 and any(text != number(value, 9) for value, text in texts.items()):
            continue  # a fourth digit is only worth its room if it is the last
        if grid.cell < 24:
            texts = {
                value: text.removeprefix("0") if "." in text else text
                for value, text in texts.items()
            }
        if max(text_width(text, "cell" + size) for text in texts.values()) <= grid.cell - 2:
            fonts = np.full(values.size, "cell" + size, object)
            fonts[closest] = "cell-next" + size
            fonts[:: len(values) + 1] = "diagonal"
            centres = ((cells[:, :2] + cells[:, 2:]) / 2).tolist()
            for font, (x, y), value in zip(fonts, centres, values.ravel().tolist(), strict=True):
                picture.write(font, x, y, texts[value])
            return


def _write_names(
    picture: Picture, grid: Grid, moment: Moment, nodes: Ints, names: list[str]
) -> None:
    middles = (np.arange(len(nodes)) + 0.5) * grid.cell
    chips = [(grid.left - CHIP / 2 - 1, grid.top + middle) for middle in middles]
    chips += [(grid.left + middle, grid.top - CHIP / 2 - 1) for middle in middles]
    size = "large" if grid.cell > 30 else "medium"
    picture.coloured_dots(size, np.array(chips), np.tile(moment.colour_of(nodes), 2))
    lift = CHIP + (9 if grid.column_font in ("column", "column-small") else 3)
    for middle, name in zip(middles, names, strict=True):
        name = fitted(name, grid.row_font, grid.name_room + 1)
        picture.write(grid.row_font, grid.left - CHIP - 2, grid.top + middle, name)
        for line, part in enumerate(reversed(in_lines(name, grid.column_lines))):
            picture.write(grid.column_font, grid.left + middle, grid.top - lift - 12 * line, part)
    bands = np.array([grid.band(row, 0) for row in range(len(nodes))]) - (grid.left, 0, 1, 0)
    picture.add_targets(bands, nodes)
    picture.add_targets([(x, TOP, x, y + 3) for x, y in chips[len(nodes) :]], nodes)

    selected = [*moment.focus.selected] or [move.item for move in moment.moves[-1:]]
    starts, sizes = moment.hierarchy.starts, moment.hierarchy.sizes
    for node in selected:
        shared = (starts[nodes] < starts[node] + sizes[node]) & (
            starts[node] < starts[nodes] + sizes[nodes]
        )
        picture.boxes("selected", bands[shared] + (2, 2, 0, -2))


def _outline_clusters(picture: Picture, grid: Grid, moment: Moment, nodes: Ints) -> bool:
    """Mark the row just recomputed, or top down each cluster's block. Say if there is a new row."""
    if moment.tree.is_divisive:
        _, firsts, counts = np.unique(
            moment.cluster_of(nodes), return_index=True, return_counts=True
        )
        for first, last in zip(firsts, firsts + counts - 1, strict=True):
            corners = grid.boxes(np.array([first, last]), np.array([first, last]), 0)
            picture.boxes(
                f"link-{moment.colour_of(nodes[first])}", [*corners[0, :2], *corners[1, 2:]]
            )
        return False
    rows = np.flatnonzero(nodes == moment.step.last_node)
    for row in rows.tolist():
        picture.boxes(f"link-{moment.colour_of(nodes[row])}", grid.band(row, len(nodes)))
    return len(rows) > 0


def _draw_key(picture: Picture, moment: Moment, closest: bool, tied: bool, new: bool) -> None:
    is_similarity = moment.tree.data.is_similarity
    best = "most similar" if is_similarity else "closest"
    if moment.tree.is_divisive:
        best = "least similar" if is_similarity else "diameter"
    entries = [
        ("next-cell", best, closest),
        ("tie", "tied", tied),
        (f"link-{moment.colour_of(moment.step.last_node or 0)}", "new row", new),
        (f"shade-{SHADES - 1}", "alike" if is_similarity else "near", True),
        ("shade-0", "unlike" if is_similarity else "far", True),
    ]
    x, y = 6.0, PANEL_HEIGHT - 9
    for pen, words, is_shown in entries:
        if is_shown:
            picture.boxes(pen, Box(x, y - 5, x + 10, y + 5))
            picture.write("subtitle", x + 14, y, words)
            x += text_width(words, "subtitle") + 24
