"""Pages as HTML, for a notebook cell or a printer."""

from base64 import b64encode
from collections.abc import Iterable
from itertools import starmap

from dendrostep import html
from dendrostep.figures.svg import picture_svg
from dendrostep.html import Html, tag
from dendrostep.problems.pages.blocks import Beside, Block, Figure, Flow, Page, Paragraph, Table

# Widths, counted in digits of the widest common font.
PAGE_DIGITS, PADDING, BOLD = 78, 1.5, 1.15
# JupyterLab shows a page in a frame that may neither print nor open a tab, so a button cannot help.
TO_PRINT = (
    "To print, press Ctrl+P (⌘P on a Mac). In JupyterLab, first right-click this file in the file "
    "browser and choose Open in New Browser Tab, or Download it. This note is not printed."
)
STYLE = html.resource(__package__, "sheet.css")


def html_file(title: str, pages: Iterable[Page]) -> str:
    """A whole page that needs no other file."""
    return html.page(title, tag("aside.ds-to-print", TO_PRINT), map(_sheet, pages), css=STYLE)


def html_for_cell(pages: Iterable[Page]) -> str:
    return html.join(html.style(STYLE), map(_sheet, pages))


def _sheet(page: Page) -> Html:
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
        case Table():
            return _table(block)
        case Figure(picture, description):
            svg = b64encode(picture_svg(picture, description).encode()).decode()
            return tag("img", alt=description, src=f"data:image/svg+xml;base64,{svg}")
        case Beside(left, right):
            sides = tag("div.left", _block(left)), tag("div.right", map(_block, right))
            return tag("div.beside", sides)
        case Flow(blocks):
            return tag("div.flow", map(_block, blocks))


def _table(table: Table) -> Html:
    def cell(words: str, border: str, is_shaded: bool) -> Html:
        return tag("td", words, class_=f"{'new ' * is_shaded}{border}".strip())

    rows = (
        html.row(heading, *starmap(cell, cells), class_="first-total" * has_rule_above)
        for heading, cells, has_rule_above in table.rows
    )
    look = _fitted(table) if table.style == "numbers" else {"class_": f"steps {table.style}"}
    return html.table((tag("span", name) for name in table.columns), rows, table.caption, **look)


def _fitted(table: Table) -> dict[str, str]:
    """A class and a style for equal columns. First the headings turn upright, then all shrinks."""
    columns, cell = table.columns[1:], table.widest_cell
    lead = BOLD * max(len(row.heading) for row in table.rows) + PADDING
    flat = lead + sum(max(BOLD * len(name), cell) + PADDING for name in columns)
    upright = flat > PAGE_DIGITS and max(map(len, columns)) > cell
    width = lead + len(columns) * (cell + PADDING) if upright else flat
    style = f"--cell:{cell - 0.5}ch;font-size:{min(1, PAGE_DIGITS / width):.2f}em"
    return {"class_": "upright" * upright, "style": style}
