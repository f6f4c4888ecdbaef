"""A table as a picture, for slides and pages."""

from collections import defaultdict

import numpy as np

from dendrostep.scene.lettering import text_width, write_heading
from dendrostep.scene.matrix.grid import DOT_ROOM, LINE, PADDING, SLANT, Grid, grid_for, label
from dendrostep.scene.matrix.table import HeatMap, Table
from dendrostep.scene.picture import Box, Picture, Raster

MARK_PENS = {"next": "next-cell", "tie": "tie", "worked": "selected"}
MARK_PENS |= {"selected": "selected-cell", "source": "selected-cell"}
FAINT = {"diagonal", "spent"}


def table_picture(table: Table) -> Picture:
    grid = grid_for(table)
    picture = Picture(max(table.size.width, round(grid.edges[-1]) + 1), table.size.height)
    write_heading(picture, table.title, table.subtitle)
    _draw_cells(picture, table, grid)
    _write_names(picture, table, grid)
    for colour, box in grid.outlines(table):
        picture.boxes(f"link-{colour}", box)
    if table.heat_map and grid.heat_map:
        _draw_heat_map(picture, table.heat_map, grid.heat_map)
    x, y = 6.0, table.size.height - 9
    for pen, words in grid.key:
        picture.boxes(pen, Box(x, y - 5, x + 10, y + 5))
        picture.write("subtitle", x + 14, y, words)
        x += text_width(words, "subtitle") + 24
    return picture


def _draw_cells(picture: Picture, table: Table, grid: Grid) -> None:
    boxes, small = defaultdict(list), "-small" * grid.is_small
    for row, cells in enumerate(table.cells):
        for column, cell in enumerate(cells):
            box, is_faint = grid.box(row, row + 1, column, column + 1), FAINT & {*cell.marks}
            pens = [MARK_PENS[mark] for mark in cell.marks if mark in MARK_PENS]
            pens += ["grid"] if is_faint else [] if cell.shade is None else [f"shade-{cell.shade}"]
            for pen in pens:
                boxes[pen].append(box.grown(-1.5 if pen == "tie" else -0.7))
            if cell.text:
                font = f"cell-next{small}" if "next" in cell.marks else f"cell{small}"
                picture.write(
                    "diagonal" if is_faint else font, *box.centre, grid.texts[row][column]
                )
    for pen, some in boxes.items():
        picture.boxes(pen, some)


def _write_names(picture: Picture, table: Table, grid: Grid) -> None:
    chips = []
    for row, header in enumerate(grid.row_names):
        band = grid.box(row, row + 1, 0, 0)
        y, text = band.centre[1], label(header)
        chips.append((grid.left - DOT_ROOM / 2, y))
        picture.write("row" + "-small" * grid.is_small, grid.left - DOT_ROOM - PADDING / 2, y, text)
        for mark in {"selected", "tie"}.intersection(header.marks):
            picture.boxes(mark, Box(2, band.top + 1, grid.left - 1, band.bottom - 1))
    font = {0: "column-small", SLANT: "column-slanted-small", 90: "column-upright"}[grid.angle]
    for left, width, lines in zip(grid.edges, grid.widths, grid.column_names, strict=False):
        chips.append((left + width / 2, grid.top - DOT_ROOM / 2))
        for line, part in enumerate(reversed(lines)):
            lift = DOT_ROOM + (2 if grid.angle else (line + 0.5) * LINE)
            picture.write(font, left + width / 2, grid.top - lift, part)
    colours = np.array([header.colour for header in (*table.rows, *table.columns)])
    picture.coloured_dots("medium" if grid.is_small else "large", np.array(chips), colours)


def _draw_heat_map(picture: Picture, heat_map: HeatMap, box: Box) -> None:
    picture.rasters.append(Raster(box, heat_map.levels))
    unit = box.width / len(heat_map.levels)
    for start, end, colour, _ in heat_map.blocks:
        picture.boxes(f"hull-{colour}", np.array([start, start, end, end]) * unit + 2 * box[:2])
    levels = box.top + (np.array(heat_map.close_up) + 0.5) * unit
    picture.lines("cut", [[(box.left - 6, y), (box.left - 2, y)] for y in levels])
    picture.write("subtitle", box.left, box.top - 9, heat_map.caption)
