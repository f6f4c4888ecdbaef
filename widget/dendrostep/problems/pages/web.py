"""Pages as HTML, for a notebook cell or a printer."""

from base64 import b64encode
from collections.abc import Iterable

from dendrostep import html
from dendrostep.figures.svg import picture_svg
from dendrostep.html import Html, tag
from dendrostep.problems.pages.blocks import (
    Beside,
    Block,
    Figure,
    Flow,
    Paragraph,
    PrintedPage,
    PrintedRow,
    PrintedTable,
)

# Widths, counted in digits of the widest common font.
PAGE_DIGITS, PADDING, BOLD = 78, 1.5, 1.15
# JupyterLab shows a page in a frame that may neither print nor open a tab, so a button cannot help.
TO_PRINT = (
    "To print, press Ctrl+P (⌘P on a Mac). In JupyterLab, first right-click this file in the file "
    "browser and choose Open in New Browser Tab, or Download it. This note is not printed."
)
STYLE = html.resource(__package__, "sheet.css")


def html_file(title: str, pages: Iterable[PrintedPage]) -> str:
    """A whole page that needs no other file."""
    return html.page(title, tag("aside.ds-to-print", TO_PRINT), map(_sheet, pages), css=STYLE)


def html_for_cell(pages: Iterable[PrintedPage]) -> str:
    return html.join(html.style(STYLE), map(_sheet, pages))


def _sheet(page: PrintedPage) -> Html:
    name_line = page.has_name_line and tag("p.name", "Name:")
    header = tag("header", tag("h1", page.title), tag("p", page.subtitle), name_line)
    sections = (
        tag("section", heading and tag("h2", heading), map(_block, blocks))
        for heading, blocks in page.sections
    )
    return tag("div.ds-sheet", header, sections)


def _block(block: Block) -> Html:
    match block:
        case Paragraph(words, style):
            return tag("p", words, class_=style)
        case PrintedTable(columns, rows, style, caption):
            look = _fitted_to_page(block) if style == "numbers" else {"class_": f"steps {style}"}
            headings = (tag("span", column) for column in columns)
            return html.table(headings, map(_row, rows), caption, **look)
        case Figure(picture, description):
            svg = b64encode(picture_svg(picture, description).encode()).decode()
            return tag("img", alt=description, src=f"data:image/svg+xml;base64,{svg}")
        case Beside(left, right):
            first = tag("div.left", _block(left)) if left else None
            return tag("div.beside", first, tag("div.right", map(_block, right)))
        case Flow(blocks):
            return tag("div.flow", map(_block, blocks))


def _fitted_to_page(table: PrintedTable) -> dict[str, str]:
    """A class and a style for equal columns. First the headings turn upright, then all shrinks."""
    columns, cell = table.columns[1:], table.widest_cell
    lead = BOLD * max(len(row.heading) for row in table.rows) + PADDING
    flat = lead + sum(max(BOLD * len(name), cell) + PADDING for name in columns)
    upright = flat > PAGE_DIGITS and max(map(len, columns)) > cell
    width = lead + len(columns) * (cell + PADDING) if upright else flat
    style = f"--cell:{cell - 0.5}ch;font-size:{min(1, PAGE_DIGITS / width):.2f}em"
    return {"class_": "upright" * upright, "style": style}


def _row(row: PrintedRow) -> Html:
    cells = (
        tag("td", words, class_=f"{'new ' * is_shaded}{border}".strip())
        for words, border, is_shaded in row.cells
    )
    return html.row(row.heading, *cells, class_="first-total" * row.has_rule_above)
