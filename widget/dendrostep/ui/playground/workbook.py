"""Add a column to a sheet of an xlsx file, and leave all else in the file as it is.

openpyxl would drop the charts, and either the formulas or their values. So this edits the XML.
"""

import posixpath
import re
from collections.abc import Container, Iterator, Mapping
from functools import partial
from io import BytesIO
from typing import Any, cast
from urllib.parse import urljoin
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

WORKBOOK = "xl/workbook.xml"
# Some programs put a prefix on every tag, and some leave out the numbers of rows and cells.
ROW = re.compile(r"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
CELL = re.compile(r"<(\w+:|)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
PLACE = re.compile(r"""\br=["']([A-Z]*)(\d+)""")
STYLE = re.compile(r""" s=["']\d+["']""")
COLUMN_RUN = re.compile(r"<(\w+:|)col\b[^>]*(?:/>|></\1col>)")
SORTED_RANGE = re.compile(r'(<(?:\w+:)?(?:table|autoFilter|sortState)\b[^>]*? ref="\w+:)([A-Z]+)')
# Both are optional, and would no longer be true.
DIMENSION = re.compile(r"<(\w+:)?dimension\b[^>]*/>")
SPANS = re.compile(r""" spans=["'][^"']*["']""")


def with_column(content: bytes, sheet: str, values: Mapping[Any, Any], name: str) -> bytes | None:
    """`values` are by row number. They go beside those rows, and inside their Table or filter.

    A sort then keeps them with their rows. Gives None if the Table has no room to grow.
    """
    with ZipFile(BytesIO(content)) as book:
        parts = {path: book.read(path) for path in book.namelist()}
    place, path = _sheet_in(parts, sheet)
    xml = parts[path].decode()
    column = 1 + _last_filled(xml, values)
    for table_path in _linked(parts, path, "table").values():
        table = ElementTree.fromstring(parts[table_path])
        _, top, right, bottom = _bounds(table.attrib["ref"])
        if any(line in values for line in range(top, bottom + 1)):
            column = right + 1
            is_free = not any(
                column in cells for line, cells in _rows(xml) if top <= line <= bottom
            )
            if not is_free or table.get("tableType") == "queryTable":
                return None
            parts[table_path] = _with_heading(parts[table_path].decode(), column, name).encode()
            break
    else:
        xml = _stretched(xml, column)
        filtered = rf'(_FilterDatabase"[^>]*localSheetId="{place}"[^<]*:\$)([A-Z]+)'
        book_xml = re.sub(filtered, partial(_reaching, column), parts[WORKBOOK].decode())
        parts[WORKBOOK] = book_xml.encode()
    parts[path] = _filled(_unhidden(xml, column), column, values).encode()
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as book:
        for path, part in parts.items():
            book.writestr(path, part)
    return file.getvalue()


def _sheet_in(parts: Mapping[str, bytes], name: str) -> tuple[int, str]:
    """A sheet's place among the sheets, and the path of its XML."""
    sheets = ElementTree.fromstring(parts[WORKBOOK]).findall("{*}sheets/*")
    place = [sheet.get("name") for sheet in sheets].index(name)
    key = next(value for label, value in sheets[place].items() if label.endswith("}id"))
    return place, _linked(parts, WORKBOOK, "worksheet")[key]


def _linked(parts: Mapping[str, bytes], path: str, kind: str) -> dict[str, str]:
    """The paths of the parts of one kind that a part refers to, by their IDs."""
    folder, name = posixpath.split(path)
    links = ElementTree.fromstring(parts.get(f"{folder}/_rels/{name}.rels", b"<none/>"))
    return {
        link.attrib["Id"]: urljoin(f"/{path}", link.attrib["Target"]).lstrip("/")
        for link in links
        if link.attrib["Type"].endswith(f"/{kind}")
    }


def _bounds(cells: str) -> tuple[int, int, int, int]:
    return cast(tuple[int, int, int, int], range_boundaries(cells))


def _last_filled(xml: str, lines: Container[int]) -> int:
    return max(column for line, cells in _rows(xml) if line in lines for column in cells)


def _rows(xml: str) -> Iterator[tuple[int, list[int]]]:
    """Each row's number, and its columns that hold something."""
    line = 0
    for row in ROW.finditer(xml):
        line = _line_of(row, line)
        yield line, [place for place, cell in _cells_by_column(row[3] or "").items() if cell[3]]


def _line_of(row: re.Match[str], previous: int) -> int:
    return int(place[2]) if (place := PLACE.search(row[2])) else previous + 1


def _stretched(xml: str, column: int) -> str:
    """With the ranges that a sort moves reaching as far as this column."""
    return SORTED_RANGE.sub(partial(_reaching, column), xml)


def _reaching(column: int, edge: re.Match[str]) -> str:
    return edge[1] + get_column_letter(max(column, column_index_from_string(edge[2])))


def _with_heading(table: str, column: int, name: str) -> str:
    """A Table's XML, one column wider."""
    taken = [int(key) for key in re.findall(r'tableColumn\b[^>]*? id="(\d+)"', table)]
    heading = f'tableColumn id="{max(taken) + 1}" name={quoteattr(name)}/>'
    table = re.sub(r'(tableColumns count=")\d+', rf"\g<1>{len(taken) + 1}", table)
    table = re.sub(r"</(\w+:|)tableColumns>", lambda end: f"<{end[1]}{heading}{end[0]}", table)
    return _stretched(table, column)


def _unhidden(xml: str, column: int) -> str:
    """Take a column out of any run that shares a width, which may be none at all."""

    def split(run: re.Match[str]) -> str:
        first, last = (int(re.findall(rf'{end}="(\d+)"', run[0])[0]) for end in ("min", "max"))
        if not first <= column <= last:
            return run[0]
        before = re.sub(r'max="\d+"', f'max="{column - 1}"', run[0]) * (first < column)
        after = re.sub(r'min="\d+"', f'min="{column + 1}"', run[0]) * (column < last)
        own = f'<{run[1]}col min="{column}" max="{column}" width="10" customWidth="1"/>'
        return before + own + after

    return COLUMN_RUN.sub(split, xml)


def _filled(xml: str, column: int, values: Mapping[int, Any]) -> str:
    line = 0

    def widened(row: re.Match[str]) -> str:
        nonlocal line
        prefix, attributes, body = row.groups()
        line = _line_of(row, line)
        if pd.isna(value := values.get(line)):
            return row[0]
        cells = _cells_by_column(body)
        before = [cell[0] for place, cell in cells.items() if place < column]
        after = [cell[0] for place, cell in cells.items() if place > column]
        start = f'<{prefix}c r="{get_column_letter(column)}{line}"'
        if isinstance(value, str):  # the header, which looks like the one before it
            style = "".join(STYLE.findall(before[-1].partition(">")[0]))
            text = f"<{prefix}is><{prefix}t>{escape(value)}</{prefix}t></{prefix}is>"
            added = f'{start}{style} t="inlineStr">{text}</{prefix}c>'
        else:
            added = f"{start}><{prefix}v>{value}</{prefix}v></{prefix}c>"
        body = "".join([*before, added, *after])
        return f"<{prefix}row{SPANS.sub('', attributes)}>{body}</{prefix}row>"

    return ROW.sub(widened, DIMENSION.sub("", xml, 1))


def _cells_by_column(row: str) -> dict[int, re.Match[str]]:
    """A row's cells, by their columns from 1."""
    cells, column = {}, 0
    for cell in CELL.finditer(row):
        place = PLACE.search(cell[2])
        column = column_index_from_string(place[1]) if place else column + 1
        cells[column] = cell
    return cells
