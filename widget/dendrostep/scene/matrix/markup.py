"""A table as HTML: a grid whose names and cells take focus, and whose cells can hold inputs."""

from collections import defaultdict
from functools import lru_cache

from dendrostep.html import Html, resource, tag
from dendrostep.scene.matrix.grid import TOP, Grid, grid_for, label
from dendrostep.scene.matrix.table import Cell, Header, HeatMap, Table
from dendrostep.scene.pens import COLOURS, HEAT, HIGHLIGHTER, PENS, SHADES
from dendrostep.scene.picture import Box, png_url

SPOKEN = {"next": "decides the next step", "tie": "tied", "right": "right", "wrong": "wrong"}
"""What a screen reader says of a cell's marks."""


def table_css() -> str:
    """The page around the table sets `--ds-ink`, `--ds-muted` and `--ds-paper`."""
    rules = [resource("dendrostep.scene.matrix", "table.css")]
    rules.append(f".dendrostep-table{{--ds-highlighter:{HIGHLIGHTER}}}")
    for shade in range(SHADES):
        tint = f"{HEAT} {PENS[f'shade-{shade}'].fill_opacity:.0%},var(--ds-paper)"
        rules.append(f".dendrostep-table .ds-shade-{shade}{{--ds-tint:color-mix(in srgb,{tint})}}")
    for number, colour in enumerate(COLOURS):
        rules.append(f".dendrostep-table .ds-link-{number}{{--ds-colour:{colour}}}")
    return "\n".join(rules)


def table_html(table: Table) -> Html:
    """Lengths are in the panel's own pixels, so the table scales as the pictures beside it do."""
    grid = grid_for(table)
    columns = zip(table.columns, grid.column_names, strict=True)
    names = [_header(header, "col", tuple(lines)) for header, lines in columns]
    cells = tag(
        f"table.ds-angle-{grid.angle}" + ".ds-small" * grid.is_small,
        tag("colgroup", [_column(width) for width in [grid.left, *grid.widths]]),
        tag("thead", tag("tr", tag("td"), names, style=_lengths(height=grid.top - TOP))),
        tag("tbody", [_row(table, grid, row) for row in range(len(table.rows))]),
        role="grid",
        aria_label=table.title,
        style=_lengths(top=TOP, width=grid.edges[-1]),
    )
    blocks = [
        tag(f"span.ds-link-{colour}", style=_placed(box)) for colour, box in grid.outlines(table)
    ]
    key = [tag("span", tag(f"span.ds-{pen}"), words) for pen, words in grid.key]
    panel = tag(
        "div",
        [tag("strong", table.title), tag("p", table.subtitle), cells],
        [tag("div.ds-blocks", blocks), tag("div.ds-key", key, aria_hidden="true")],
        _heat_map(table.heat_map, grid.heat_map) if table.heat_map and grid.heat_map else None,
        style=f"--ds-width:{table.size.width};{_lengths(height=table.size.height)}",
    )
    scrolls = grid.edges[-1] > table.size.width + 1
    return tag("div.dendrostep-table" + ".ds-scrolls" * scrolls, panel)


def _lengths(**pixels: float) -> str:
    return ";".join(f"{name}:calc({length:.2f} * var(--u))" for name, length in pixels.items())


def _placed(box: Box) -> str:
    return _lengths(left=box.left, top=box.top, width=box.width, height=box.height)


@lru_cache(maxsize=32)
def _column(width: float) -> Html:
    return tag("col", style=_lengths(width=width))


@lru_cache(maxsize=256)
def _header(header: Header, scope: str, lines: tuple[str, ...], count: str = "") -> Html:
    name = lines[0], [[tag("br"), line] for line in lines[1:]]
    return tag(
        ".ds-".join(["th", f"link-{header.colour}", *header.marks]),
        tag("span", name, count and [" ", tag("small", f"({count})")]),
        scope=scope,
        tabindex=-1,
        data_action="pick",
        data_args=[header.node],
        aria_label=label(header),
        title=label(header),
        aria_selected="selected" in header.marks and "true",
    )


def _row(table: Table, grid: Grid, row: int) -> Html:
    header, shown = table.rows[row], grid.row_names[row]
    cells = [
        _cell(cell, text, f"[{header.node},{column.node}]", f"{header.name} to {column.name}")
        for column, cell, text in zip(table.columns, table.cells[row], grid.texts[row], strict=True)
    ]
    return tag(
        "tr",
        _header(header, "row", (shown.name,), shown.count),
        Html("".join(cells)),
        data_node=header.node,
        data_parts=list(header.parts) or None,
        style=_lengths(height=grid.row_height),
    )


@lru_cache(maxsize=2048)
def _cell(cell: Cell, text: str, nodes: str, name: str) -> Html:
    """Most cells are the same from one step to the next."""
    shade = () if cell.shade is None else (f"shade-{cell.shade}",)
    selector = ".ds-".join(["td", *shade, *cell.marks])
    state = {
        "aria_selected": "selected" in cell.marks and "true",
        "title": ", ".join(SPOKEN[mark] for mark in cell.marks if mark in SPOKEN) or None,
    }
    if not cell.is_input:
        return tag(selector, text, **state, tabindex=-1, data_action="pick", data_args=nodes)
    box = tag(
        "input",
        type="text",
        value=cell.text,
        data_action="type",
        data_args=nodes,
        aria_label=name,
        autocomplete="off",
        aria_invalid=str("wrong" in cell.marks).lower(),
    )
    return tag(f"{selector}.ds-input", box, **state)


def _heat_map(heat_map: HeatMap, box: Box) -> Html:
    count, caption = len(heat_map.levels), heat_map.caption
    outlines: dict[int, str] = defaultdict(str)
    for start, end, colour, _ in heat_map.blocks:
        outlines[colour] += f"M{start} {start}H{end}V{end}H{start}z"
    ticks = "".join(f"M{-count / 100} {row + 0.5}h{-count / 30:.1f}" for row in heat_map.close_up)
    parts = [
        tag("image", width=count, height=count, href=png_url(heat_map.levels.tobytes(), count)),
        tag("path.ds-ticks", d=ticks),
        [tag(f"path.ds-link-{colour}", d=path) for colour, path in outlines.items()],
    ]
    svg = tag("svg", parts, viewBox=f"0 0 {count} {count}", aria_hidden="true")
    spoken = f"{caption} as a heat map. Click, or use the arrow keys, to move the close-up."
    control = {"tabindex": 0, "role": "application", "data_surface": "look"}
    state = (
        {**control, "data_keys": "Arrow Home", "aria_label": spoken} if heat_map.close_up else {}
    )
    return tag("div.dendrostep-heat-map", tag("span", caption), svg, style=_placed(box), **state)
