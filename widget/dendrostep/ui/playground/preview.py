"""A table's first rows as they were read, with each column's role over it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from dendrostep.reading import Layout
from dendrostep.ui.parts import Button, group_html
from dendrostep.ui.playground.markup import bar_html, select_html
from dendrostep.wording import counted, escape

ROWS_SHOWN, COLUMNS_SHOWN = 6, 30
LONGEST_CELL, LONGEST_HEADER = 28, 90
ONLY_THIS = "only"
ROLES = {"Measure": "measure", "Category": "category", "Leave out": "ignore", "Label": "label"}
ROLES |= {"Only this": ONLY_THIS}


def preview_html(layout: Layout, shares: Mapping[Any, float], first: int, is_asked: bool) -> str:
    """The columns from `first` on. In a table of several pages, the labels lead each page."""
    n, width = layout.table.shape
    first = first if first < width else 0
    page = range(first, min(first + COLUMNS_SHOWN, width))
    labels = [place for place, column in enumerate(layout.columns) if column.role == "label"]
    places = list(dict.fromkeys([*labels, *page] if len(page) < width else page))
    part = layout.table.iloc[:ROWS_SHOWN, places]
    if layout.columns:
        heads = [_column_head(layout, place, shares, is_asked) for place in places]
        is_idle = [layout.columns[place].role == "ignore" for place in places]
    else:
        part = part.reset_index(names=" ", allow_duplicates=True)
        heads = [f'<th scope="col">{_shown(name) or "Item"}</th>' for name in part.columns]
        is_idle = [False] * len(heads)
    rows = "".join(
        f"<tr>{''.join(map(_preview_cell, row, is_idle))}</tr>"
        for row in part.astype(object).to_numpy()
    )
    extent = f"The first {len(part)} of {n:,} rows" if n > len(part) else counted(n, "row")
    return (
        '<div class="ds-sheet-scroll" tabindex="0" role="group" aria-label="Your table">'
        f"<table><thead><tr>{''.join(heads)}</tr></thead><tbody>{rows}</tbody></table></div>"
        + bar_html(f'<span class="ds-aside">{extent}</span>{_pager(page, width)}')
    )


def _column_head(layout: Layout, place: int, shares: Mapping[Any, float], is_asked: bool) -> str:
    name, role, reason = layout.columns[place]
    choice = select_html("role", f"Role of {name}", ROLES, str(role), is_asked, place)
    if name in shares:
        bar = f'<span class="ds-share"><i style="width:{shares[name]:.1%}"></i></span>'
        note = f"{shares[name]:.1%} of distance{bar}"
    else:
        note = "only in the profiles" if role == "category" else escape(reason)
    heading = f"<b>{_shown(name, LONGEST_HEADER)}</b>"
    return f'<th scope="col">{heading}{choice}<span class="ds-aside">{note}</span></th>'


def _preview_cell(value: Any, is_idle: bool) -> str:
    return f'<td class="{"ds-idle" * is_idle}">{_shown(value)}</td>'


def _shown(value: Any, longest: int = LONGEST_CELL) -> str:
    """A long text loses its middle, as a questionnaire's headers differ only at the end."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.{7 if abs(value) < 1e4 else 15}g}"
    text = str(value).strip()
    text = text if isinstance(value, str) else text.removesuffix(" 00:00:00")
    half = longest // 2
    return escape(text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}")


def _pager(page: range, width: int) -> str:
    """Both buttons wrap round, so the last columns are one click from the first."""
    if len(page) == width:
        return ""
    before = (page.start - 1) % width // COLUMNS_SHOWN * COLUMNS_SHOWN
    earlier = Button("page", "Earlier columns", args=(before,))
    later = Button("page", "Later columns", args=(page.stop % width,))
    extent = (
        f'<span class="ds-aside">Columns {page.start + 1:,} to {page.stop:,} of {width:,}</span>'
    )
    return extent + group_html([earlier, later])
