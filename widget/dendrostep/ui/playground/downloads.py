"""What can be taken away: the rows with their clusters, the figures and the report."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

import pandas as pd

from dendrostep.data import Data, Points
from dendrostep.html import Html, join, tag
from dendrostep.reading import Layout
from dendrostep.spreadsheets import delimited_file, rows_of, workbook_file
from dendrostep.tree import Tree
from dendrostep.ui.parts import Button, list_html
from dendrostep.ui.playground.entries import Input
from dendrostep.ui.playground.preview import bar_html

FORMATS = {"PNG": ".png", "SVG": ".svg", "PDF": ".pdf"}
FIGURES = {"dendrogram": "Dendrogram", "heatmap": "Heat map", "silhouettes": "Silhouettes"}


class Download(NamedTuple):
    name: str
    content: bytes


def downloads_html(entry: Input, tree: Tree, k: int, suffix: str) -> Html:
    kinds = [kind for kind in FIGURES if kind != "silhouettes" or 1 < k < len(tree.data)]
    figures = [Button("download", FIGURES[kind], args=(kind,)).html() for kind in kinds]
    rows = "A row for each item, with its cluster."
    if _is_whole_file(entry, tree):
        rows = "A copy of your table, in its own form, with a cluster column."
    offers = {
        rows: Button("download", "Rows and clusters", args=("rows",), is_primary=True).html(),
        "What was read, the method, the evidence, the profiles and the figures, on one page.": (
            Button("download", "Report", args=("report",), is_primary=True).html()
        ),
        "Figures for a paper or a slide.": join(
            figures, list_html("format", "as", FORMATS, suffix[1:].upper())
        ),
    }
    return join(
        tag("div.ds-offer", bar_html(controls), tag("p.ds-aside", words))
        for words, controls in offers.items()
    )


def download(what: str, entry: Input, tree: Tree, k: int, suffix: str) -> Download:
    """`what` is "rows", "report" or one of `FIGURES`."""
    from dendrostep.figures.paper import figure_bytes, report_page

    name = PurePath(entry.name.removesuffix(".gz"))
    is_file = isinstance(entry.content, bytes)
    stem = name.stem if is_file else entry.name.lower().replace(" ", "-")
    if what == "rows":
        suffix, content = _rows_file(entry, tree, k)
        keeps_suffix = is_file and _is_whole_file(entry, tree)
        return Download(f"{stem}-clusters{(keeps_suffix and name.suffix) or suffix}", content)
    if what == "report":
        page = report_page(tree, k, entry.name, file=entry.name if is_file else None)
        return Download(f"{stem}-report.html", page.encode())
    return Download(f"{stem}-{what}{suffix}", figure_bytes(tree, what, k, suffix))


def _is_whole_file(entry: Input, tree: Tree) -> bool:
    """Whether each item has a line of its own. Edited points, columns and matrices have none."""
    layout = tree.data.layout
    if layout is None or layout.lines is None or isinstance(entry.content, Data):
        return False
    has_lines = layout.source.format in ("text", "xlsx") and layout.lines[0] != layout.lines[-1]
    return has_lines and _are_rows(entry, tree)


def _are_rows(entry: Input, tree: Tree) -> bool:
    return isinstance(tree.data, Points) and entry.options.get("items") != "columns"


def _rows_file(entry: Input, tree: Tree, k: int) -> tuple[str, bytes]:
    table, layout = tree.table(k), tree.data.layout
    is_workbook = layout is not None and layout.source.format == "xlsx"
    if _is_whole_file(entry, tree):
        added = dict(zip(layout.lines.tolist(), table.iloc[:, -1].tolist(), strict=True))
        added[layout.header] = table.columns[-1]
        if not is_workbook:
            return _text_file([[*row, added.get(line)] for line, row in _lines(layout)], layout)
        from dendrostep.ui.playground.workbook import with_column

        assert isinstance(entry.content, bytes)
        if book := with_column(entry.content, layout.source.sheet, added, table.columns[-1]):
            return ".xlsx", book
    if _are_rows(entry, tree):
        table = table.rename(columns={0: "value"})  # one line of numbers has no header
        table = table if table.index.dtype.kind in "iu" else table.reset_index(names="item")
    else:
        table = pd.DataFrame({"item": tree.data.names, "cluster": tree.numbers(k)})
    if is_workbook:
        return ".xlsx", workbook_file({"Clusters": table})
    return _text_file(rows_of(table), layout)


def _lines(layout: Layout) -> Iterator[tuple[int, list[Any]]]:
    """The cells as written. R writes no header over its row names, so that one is moved along."""
    for line, row in layout.source.rows():
        is_short = line == layout.header and layout.table.columns[0] == "" != row[0]
        yield line, ["", *row[:-1]] if is_short else row


def _text_file(rows: list[list[Any]], layout: Layout | None) -> tuple[str, bytes]:
    if layout is None or layout.source.format != "text":
        return ".csv", delimited_file(rows)
    source = layout.source
    # Spaces could not show an empty cell.
    separator = source.separator if source.separator in (",", ";", "|") else "\t"
    content = delimited_file(rows, separator, source.newline, source.encoding or "utf-8-sig")
    return ".tsv" if separator == "\t" else ".csv", content
