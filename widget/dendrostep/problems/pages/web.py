"""Pages as HTML, for a notebook cell or a printer."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape as as_attribute

from dendrostep.problems.pages.blocks import (
    Beside,
    Block,
    Flow,
    Paragraph,
    PrintedPage,
    PrintedRow,
    PrintedTable,
    Sketch,
)
from dendrostep.problems.pages.sketches import FONT_SIZE
from dendrostep.wording import escape, printable

# Widths, counted in digits of the widest common font.
PAGE_DIGITS, PADDING, BOLD = 78, 1.5, 1.15
OPENING, CLOSING = '<!DOCTYPE html>\n<html lang="en">', "</html>\n"
# JupyterLab shows a page in a frame that may neither print nor open a tab, so a button cannot help.
TO_PRINT = (
    "To print, press Ctrl+P (⌘P on a Mac). <strong>In JupyterLab,</strong> first right-click this "
    "file in the file browser and choose <em>Open in New Browser Tab</em>, or <em>Download</em> "
    "it. This note is not printed."
)

# Marks are borders, weight and grey, so that they survive a black-and-white printer.
STYLE = """
.ds-sheet { box-sizing: border-box; max-width: 200mm; margin: 0 auto 6mm; padding: 8mm 10mm;
  background: #fff; color: #1a1a1a; font: 10pt/1.4 system-ui, sans-serif;
  overflow-wrap: anywhere; print-color-adjust: exact; }
.ds-sheet h1 { font-size: 17pt; font-weight: 650; line-height: 1.2; margin: 0 0 1mm; }
.ds-sheet h2 { font-size: 11pt; font-weight: 650; margin: 0 0 2mm; break-after: avoid; }
.ds-sheet p { margin: 0 0 1.5mm; }
.ds-sheet header { margin-bottom: 3mm; font-size: 11pt; }
.ds-sheet .name { display: flex; gap: 2mm; margin-top: 6mm; }
.ds-sheet .name::after { content: ""; flex: 0 1 110mm; border-bottom: 1px solid #1a1a1a; }
.ds-sheet section { border-top: 1px solid #bbb; padding: 3mm 0; }
.ds-sheet .beside, .ds-sheet table, .ds-sheet p { break-inside: avoid; }
.ds-sheet img { display: block; max-width: 100%; margin: 0 auto; }
.ds-sheet .note { color: #555; font-size: 9pt; }
.ds-sheet .beside, .ds-sheet .flow { display: flex; flex-wrap: wrap; gap: 3mm 7mm;
  align-items: flex-start; }
.ds-sheet .left { min-width: 54mm; }
.ds-sheet .right { flex: 1 1 70mm; min-width: 0; }
.ds-sheet .flow { font-size: 8.5pt; }
.ds-sheet .beside + *, .ds-sheet table + *, .ds-sheet .flow + * { margin-top: 2.5mm; }
.ds-sheet .flow > * { margin: 0; }
.ds-sheet .sum { font-size: 9pt; margin-bottom: .5mm; padding-left: 8mm; text-indent: -4mm; }
.ds-sheet .beside table, .ds-sheet table { border-collapse: collapse; margin: 0; color: inherit;
  font-size: 1em; font-variant-numeric: tabular-nums; table-layout: auto; }
.ds-sheet table tbody tr, .ds-sheet table tbody tr:nth-child(n):nth-child(n) { background: none; }
.ds-sheet table th, .ds-sheet table td { padding: .2em .45em; max-width: none;
  min-width: var(--cell, 2ch); box-sizing: content-box;
  text-align: right; white-space: nowrap; border: 0; line-height: 1.35; }
.ds-sheet table th { font-weight: 600; }
.ds-sheet table thead th { border-bottom: 1px solid #888; vertical-align: bottom; }
.ds-sheet table tbody th { border-right: 1px solid #888; }
.ds-sheet table tr > :first-child { min-width: 0; }
.ds-sheet table caption { text-align: left; font-weight: 600; color: #555; white-space: nowrap; }
.ds-sheet table .new { background: #e9edf2; }
.ds-sheet table .best { font-weight: 700; outline: 2px solid #1a1a1a; outline-offset: -2px; }
.ds-sheet table .tied { outline: 1px solid #1a1a1a; outline-offset: -2px; }
.ds-sheet table .first-total > * { border-top: 1px solid #888; }
.ds-sheet .upright thead th > span { writing-mode: sideways-lr; }
.ds-sheet table.steps td, .ds-sheet table.steps thead th { text-align: left; }
.ds-sheet table.steps td { white-space: normal; overflow-wrap: normal; }
.ds-sheet table.steps tr > :last-child { text-align: right; }
.ds-sheet table.blank { width: 100%; table-layout: fixed; }
.ds-sheet table.blank thead th:first-child { width: 21mm; }
.ds-sheet table.blank td { height: 7.5mm; padding: 0; border: 1px solid #888; }
.ds-sheet table.blank tr > :last-child { text-align: left; }
.ds-to-print { max-width: 180mm; margin: 4mm auto; padding: 2mm 4mm; border-left: 3px solid #3d8fd1;
  background: #eef5fb; color: #1a1a1a; font: 10pt/1.4 system-ui, sans-serif; }
@page { margin: 14mm 15mm; }
@media print {
  body { margin: 0; }
  .ds-to-print { display: none; }
  .ds-sheet { max-width: none; margin: 0; padding: 0; }
  .ds-sheet + .ds-sheet { break-before: page; }
}
"""


def html_tag(name: str, *html: str, kind: str = "", style: str = "") -> str:
    opening = name + (f' class="{kind}"' if kind else "") + (f' style="{style}"' if style else "")
    return f"<{opening}>{''.join(html)}</{name}>"


def html_file(title: str, pages: Iterable[PrintedPage]) -> str:
    """A whole page that needs no other file."""
    note = html_tag("aside", TO_PRINT, kind="ds-to-print")
    return (
        f'{OPENING}<head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{as_attribute(title)}</title><style>{STYLE}</style></head>\n"
        + html_tag("body", note, "\n".join(map(_html_page, pages)))
        + CLOSING
    )


def html_for_cell(pages: Iterable[PrintedPage]) -> str:
    return html_tag("style", STYLE) + "".join(map(_html_page, pages))


def _html_page(page: PrintedPage) -> str:
    header = [html_tag("h1", escape(page.title)), html_tag("p", escape(page.subtitle))]
    header += [html_tag("p", "Name:", kind="name")] * page.has_name_line
    sections = (
        html_tag("section", heading and html_tag("h2", escape(heading)), *map(_html_block, blocks))
        for heading, blocks in page.sections
    )
    return html_tag("div", html_tag("header", *header), *sections, kind="ds-sheet")


def _html_block(block: Block) -> str:
    match block:
        case Paragraph(words, style):
            return html_tag("p", escape(words), kind=style)
        case PrintedTable():
            return _html_table(block)
        case Sketch():
            return _html_image(block)
        case Beside(left, right):
            first = html_tag("div", _html_table(left), kind="left") if left else ""
            second = html_tag("div", *map(_html_block, right), kind="right")
            return html_tag("div", first, second, kind="beside")
        case Flow(blocks):
            return html_tag("div", *map(_html_block, blocks), kind="flow")


def _html_table(table: PrintedTable) -> str:
    head = (html_tag("th", html_tag("span", escape(column))) for column in table.columns)
    kind, style = ("" if table.style == "numbers" else f"steps {table.style}"), ""
    if table.style == "numbers":
        kind, style = _fitted_to_page(table)
    return html_tag(
        "table",
        table.caption and html_tag("caption", escape(table.caption)),
        html_tag("thead", html_tag("tr", *head)),
        html_tag("tbody", *map(_html_row, table.rows)),
        kind=kind,
        style=style,
    )


def _fitted_to_page(table: PrintedTable) -> tuple[str, str]:
    """A class and a style for equal columns. First the headings turn upright, then all shrinks."""
    columns, cell = table.columns[1:], table.widest_cell
    lead = BOLD * max(len(row.heading) for row in table.rows) + PADDING
    flat = lead + sum(max(BOLD * len(name), cell) + PADDING for name in columns)
    upright = flat > PAGE_DIGITS and max(map(len, columns)) > cell
    width = lead + len(columns) * (cell + PADDING) if upright else flat
    return (
        "upright" * upright,
        f"--cell:{cell - 0.5}ch;font-size:{min(1, PAGE_DIGITS / width):.2f}em",
    )


def _html_row(row: PrintedRow) -> str:
    cells = (
        html_tag("td", escape(words), kind=f"{'new ' * is_shaded}{border}".strip())
        for words, border, is_shaded in row.cells
    )
    heading = html_tag("th", escape(row.heading))
    return html_tag("tr", heading, *cells, kind="first-total" * row.has_rule_above)


def _html_image(sketch: Sketch) -> str:
    """Its words stay text, so the reader's fonts cover any script."""
    path = "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*line) for line in sketch.lines)
    texts = "".join(
        f'<text transform="translate({x:.1f} {y:.1f}) rotate({-90 * is_upright})" y=".35em" '
        f'text-anchor="{anchor}">{as_attribute(printable(words))}</text>'
        for x, y, words, anchor, is_upright in sketch.letterings
    )
    width, height = f"{sketch.width:.0f}", f"{sketch.height:.0f}"
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" '
        f'font-size="{FONT_SIZE}"><path d="{path}" stroke="#1a1a1a" stroke-width=".8" '
        f'stroke-linecap="square"/>{texts}</svg>'
    )
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    description = as_attribute(sketch.description).replace("$", "&#36;").replace("\\", "&#92;")
    return f'<img alt="{description}" src="{source}">'
