"""Add a column to a sheet of an xlsx file, and leave all else in the file as it is.

openpyxl would drop the charts, and either the formulas or their values. So this edits the XML.
"""

import posixpath
import re
from collections.abc import Mapping
from io import BytesIO
from typing import Any
from xml.etree import ElementTree
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

# Some programs put a prefix on every tag, and some leave out the numbers of rows and cells.
ROW = re.compile(r"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
CELL = re.compile(r"<(\w+:|)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
PLACE = re.compile(r"""\br=["']([A-Z]*)(\d+)""")
STYLE = re.compile(r""" s=["']\d+["']""")
# Both are optional, and would no longer be true.
DIMENSION = re.compile(r"<(\w+:)?dimension\b[^>]*/>")
SPANS = re.compile(r""" spans=["'][^"']*["']""")


def with_column(content: bytes, sheet: str, values: Mapping[int, Any]) -> bytes:
    """`values` are by row number. They go just past the sheet's last column that holds anything."""
    file = BytesIO()
    with ZipFile(BytesIO(content)) as old, ZipFile(file, "w", ZIP_DEFLATED) as new:
        path = _path_of(old, sheet)
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, _widened(part.decode(), values) if name == path else part)
    return file.getvalue()


def _path_of(book: ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    attributes = next(each.attrib for each in sheets if each.get("name") == sheet)
    key = next(value for name, value in attributes.items() if name.endswith("}id"))
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    return posixpath.join("/xl", target).lstrip("/")


def _widened(xml: str, values: Mapping[int, Any]) -> str:
    from openpyxl.utils import get_column_letter

    rows = (_cells_by_column(row[3] or "") for row in ROW.finditer(xml))
    column = 1 + max(place for cells in rows for place, cell in cells.items() if cell[3])
    line = 0

    def widened(row: re.Match[str]) -> str:
        nonlocal line
        prefix, attributes, body = row.groups()
        line = int(place[2]) if (place := PLACE.search(attributes)) else line + 1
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
    from openpyxl.utils import column_index_from_string

    cells, column = {}, 0
    for cell in CELL.finditer(row):
        place = PLACE.search(cell[2])
        column = column_index_from_string(place[1]) if place else column + 1
        cells[column] = cell
    return cells
