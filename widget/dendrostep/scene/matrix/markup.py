"""A table as HTML: a grid whose names and cells take focus, and whose cells can hold inputs."""

from base64 import b64encode
from functools import lru_cache
from html import escape
from importlib.resources import files
from io import BytesIO

import PIL.Image

from dendrostep.scene.matrix.grid import TOP, Grid, grid_for, label
from dendrostep.scene.matrix.table import Cell, Header, HeatMap, Table, heat_colours
from dendrostep.scene.pens import COLOURS, HEAT, HIGHLIGHTER, PENS, SHADES
from dendrostep.scene.picture import Box

SPOKEN = {"next": "decides the next step", "tie": "tied", "right": "right", "wrong": "wrong"}
"""What a screen reader says of a cell's marks."""


def table_css() -> str:
    """The page around the table sets `--ds-ink`, `--ds-muted` and `--ds-paper`."""
    rules = [files(__package__).joinpath("table.css").read_text("utf-8")]
    rules.append(f".dendrostep-table{{--ds-highlighter:{HIGHLIGHTER}}}")
    for shade in range(SHADES):
        tint = (
            f"color-mix(in srgb,{HEAT} {PENS[f'shade-{shade}'].fill_opacity:.0%},var(--ds-paper))"
        )
        rules.append(f".dendrostep-table .ds-shade-{shade}{{--ds-tint:{tint}}}")
    for number, colour in enumerate(COLOURS):
        rules.append(f".dendrostep-table .ds-link-{number}{{--ds-colour:{colour}}}")
    return "\n".join(rules)


def table_html(table: Table) -> str:
    """Lengths are in the panel's own pixels, so the table scales as the pictures beside it do."""
    grid = grid_for(table)
    columns = "".join(
        f'<col style="width:{_length(width)}">' for width in [grid.left, *grid.widths]
    )
    names = "".join(
        _header(header, "col", "<br>".join(map(escape, lines)))
        for header, lines in zip(table.columns, grid.column_names, strict=True)
    )
    body = "".join(_row(table, grid, row) for row in range(len(table.rows)))
    outlines = [(block.colour, grid.outline(block)) for block in table.blocks]
    outlines += [
        (header.colour, grid.box(range(row, row + 1), range(len(table.columns))))
        for row, header in enumerate(table.rows)
        if "new" in header.marks
    ]
    blocks = "".join(
        f'<span class="ds-link-{colour}" {_placed(box)}></span>' for colour, box in outlines
    )
    key = "".join(
        f'<span><span class="ds-{pen}"></span>{escape(words)}</span>' for pen, words in table.key
    )
    heat_map = _heat_map(table.heat_map, grid.heat_map) if table.heat_map and grid.heat_map else ""
    classes = f"ds-angle-{grid.angle}" + " ds-small" * grid.is_small
    scrolls = " ds-scrolls" * (grid.edges[-1] > table.size.width + 1)
    return (
        f'<div class="dendrostep-table{scrolls}"><div style="--ds-width:{table.size.width};'
        f'height:{_length(table.size.height)}"><strong>{escape(table.title)}</strong>'
        f"<p>{escape(table.subtitle)}</p>"
        f'<table role="grid" aria-label="{escape(table.title)}" class="{classes}" style="'
        f'top:{_length(TOP)};width:{_length(grid.edges[-1])}"><colgroup>{columns}</colgroup>'
        f'<thead><tr style="height:{_length(grid.top - TOP)}"><td></td>{names}</tr></thead>'
        f'<tbody>{body}</tbody></table><div class="ds-blocks">{blocks}</div>'
        f'<div class="ds-key" aria-hidden="true">{key}</div>{heat_map}</div></div>'
    )


def _classes(*names: str) -> str:
    return f' class="ds-{" ds-".join(names)}"' if names else ""


def _length(pixels: float) -> str:
    return f"calc({pixels:.2f} * var(--u))"


def _placed(box: Box) -> str:
    sides = {"left": box.left, "top": box.top, "width": box.width, "height": box.height}
    style = ";".join(f"{side}:{_length(pixels)}" for side, pixels in sides.items())
    return f'style="{style}"'


def _header(header: Header, scope: str, name: str) -> str:
    whole = escape(label(header))
    state = ' aria-selected="true"' * ("selected" in header.marks)
    return (
        f'<th scope="{scope}"{_classes(f"link-{header.colour}", *header.marks)} tabindex="-1" '
        f'data-action="pick" data-args="[{header.node}]" aria-label="{whole}" title="{whole}"'
        f"{state}><span>{name}</span></th>"
    )


def _row(table: Table, grid: Grid, row: int) -> str:
    header, shown = table.rows[row], grid.row_names[row]
    name = escape(shown.name) + f" <small>({shown.count})</small>" * bool(shown.count)
    texts = grid.texts[row] if grid.texts else [None] * len(table.columns)
    cells = "".join(map(_cell, [header] * len(texts), table.columns, table.cells[row], texts))
    parts = f' data-parts="{list(header.parts)}"' * bool(header.parts)
    start = f'<tr data-node="{header.node}"{parts} style="height:{_length(grid.row_height)}">'
    return f"{start}{_header(header, 'row', name)}{cells}</tr>"


def _cell(row: Header, column: Header, cell: Cell, text: str | None) -> str:
    """A number that does not fit becomes the cell's name, which shows on hover and on focus."""
    shade = () if cell.shade is None else (f"shade-{cell.shade}",)
    start, nodes = (
        f"<td{_classes(*shade, *cell.marks, *['input'] * cell.is_input)}",
        f'data-args="[{row.node},{column.node}]"',
    )
    if cell.marks:
        start += ' aria-selected="true"' * ("selected" in cell.marks)
        if spoken := [SPOKEN[mark] for mark in cell.marks if mark in SPOKEN]:
            start += f' title="{", ".join(spoken)}"'
    if cell.is_input:
        return (
            f'{start}><input type="text" value="{escape(cell.text)}" data-action="type" {nodes} '
            f'aria-label="{escape(f"{row.name} to {column.name}")}" autocomplete="off" '
            f'aria-invalid="{str("wrong" in cell.marks).lower()}"></td>'
        )
    if text is None:
        start += f' data-peek aria-label="{escape(f"{row.name}, {column.name}: {cell.text}")}"'
    return f'{start} tabindex="-1" data-action="pick" {nodes}>{escape(text or "")}</td>'


def _heat_map(heat_map: HeatMap, box: Box) -> str:
    count = len(heat_map.levels)
    outlines: dict[int, str] = {}
    for start, end, colour, _ in heat_map.blocks:
        outlines[colour] = f"{outlines.get(colour, '')}M{start} {start}H{end}V{end}H{start}z"
    paths = "".join(f'<path class="ds-link-{colour}" d="{d}"/>' for colour, d in outlines.items())
    ticks = "".join(f"M{-count / 100} {row + 0.5}h{-count / 30:.1f}" for row in heat_map.close_up)
    control = (
        f'tabindex="0" role="application" data-surface="look" data-keys="Arrow Home" aria-label="'
        f'{heat_map.caption} as a heat map. Click, or use the arrow keys, to move the close-up."'
    )
    return (
        f'<div class="dendrostep-heat-map" {_placed(box)} {control * bool(heat_map.close_up)}>'
        f'<span>{heat_map.caption}</span><svg viewBox="0 0 {count} {count}" aria-hidden="true">'
        f'<image width="{count}" height="{count}" href="{_png(heat_map.levels.tobytes(), count)}"/>'
        f'<path class="ds-ticks" d="{ticks}"/>{paths}</svg></div>'
    )


@lru_cache(maxsize=4)
def _png(levels: bytes, count: int) -> str:
    image, file = PIL.Image.frombytes("P", (count, count), levels), BytesIO()
    image.putpalette(heat_colours().tobytes(), "RGBA")
    image.save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
