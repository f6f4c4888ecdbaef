"""HTML for a notebook cell or a printed page. Whatever a user wrote goes through `text`."""

from collections.abc import Iterable, Sequence
from html import escape

from dendrostep.wording import escape as text

# Marks are borders, weight and grey, so that they survive a black-and-white printer.
STYLE = """
.ds-sheet { box-sizing: border-box; max-width: 200mm; margin: 0 auto 6mm; padding: 8mm 10mm;
  background: #fff; color: #1a1a1a; font: 10pt/1.4 system-ui, sans-serif;
  overflow-wrap: anywhere; print-color-adjust: exact; }
.ds-sheet h1 { font-size: 17pt; font-weight: 650; line-height: 1.2; margin: 0 0 1mm; }
.ds-sheet h2 { font-size: 11pt; font-weight: 650; margin: 0 0 2mm; break-after: avoid; }
.ds-sheet p { margin: 0 0 1.5mm; }
.ds-sheet header { margin-bottom: 3mm; font-size: 11pt; }
.ds-sheet section { border-top: 1px solid #bbb; padding: 3mm 0; }
.ds-sheet .beside, .ds-sheet .sums, .ds-sheet p { break-inside: avoid; }
.ds-sheet img { display: block; max-width: 100%; margin: 0 auto; }
.ds-sheet .note { color: #555; font-size: 9pt; }
.ds-sheet .beside, .ds-sheet .flow { display: flex; flex-wrap: wrap; gap: 3mm 7mm;
  align-items: flex-start; }
.ds-sheet .left { min-width: 54mm; }
.ds-sheet .right { flex: 1 1 70mm; min-width: 0; }
.ds-sheet .flow { font-size: 8.5pt; }
.ds-sheet .beside + .sums { break-before: avoid; margin-top: 2mm; font-size: 8.5pt; }
.ds-sheet .sum { margin: 0 0 .5mm; padding-left: 8mm; text-indent: -4mm; }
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
.ds-sheet table .tied { outline: 1px dashed #1a1a1a; outline-offset: -2px; }
.ds-sheet table .first-total > * { border-top: 1px solid #888; }
.ds-sheet .upright thead th > span { writing-mode: sideways-lr; }
.ds-sheet table.steps td, .ds-sheet table.steps thead th { text-align: left; }
.ds-sheet table.steps td { white-space: normal; overflow-wrap: normal; }
.ds-sheet table.steps tr > :last-child { text-align: right; }
.ds-sheet table.blank { width: 100%; }
.ds-sheet table.blank td { height: 7.5mm; width: 31%; padding: 0; border: 1px solid #888; }
.ds-sheet table.blank tr > :last-child { text-align: left; }
@page { margin: 14mm 15mm; }
@media print {
  body { margin: 0; }
  .ds-sheet { max-width: none; margin: 0; padding: 0; }
  .ds-sheet + .ds-sheet { break-before: page; }
}
"""


def tag(name: str, *html: str, kind: str = "", style: str = "") -> str:
    opening = name + (f' class="{kind}"' if kind else "") + (f' style="{style}"' if style else "")
    return f"<{opening}>{''.join(html)}</{name}>"


def paragraph(words: object, kind: str = "") -> str:
    return tag("p", text(words), kind=kind)


def section(heading: str, *html: str) -> str:
    return tag("section", tag("h2", text(heading)), *html)


def row(heading: object, cells: Iterable[tuple[object, str]], kind: str = "") -> str:
    """A table row, from each cell's content and class."""
    tags = (tag("td", text(content), kind=mark) for content, mark in cells)
    return tag("tr", tag("th", text(heading)), *tags, kind=kind)


def table(
    columns: Sequence[object], rows: Iterable[str], kind: str = "", style: str = "", title: str = ""
) -> str:
    """The first of `columns` heads the rows' own headings."""
    head = tag("tr", *(tag("th", tag("span", text(column))) for column in columns))
    caption = tag("caption", text(title)) if title else ""
    return tag("table", caption, tag("thead", head), tag("tbody", *rows), kind=kind, style=style)


def beside(first: str, *html: str) -> str:
    """A table with words or a picture next to it, or under it if the table is wide."""
    left = tag("div", first, kind="left") if first else ""
    return tag("div", left, tag("div", *html, kind="right"), kind="beside")


def sheet(title: str, subtitle: str, *html: str) -> str:
    """What starts on a new page when printed."""
    header = tag("header", tag("h1", text(title)), paragraph(subtitle))
    return tag("div", header, *html, kind="ds-sheet")


def document(title: str, sheets: Iterable[str]) -> str:
    """A whole page that needs no other file."""
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{STYLE}</style></head>\n"
        + tag("body", "\n".join(sheets))
        + "</html>\n"
    )
