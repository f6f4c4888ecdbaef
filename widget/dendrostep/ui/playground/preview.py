"""A table's first rows as they were read, with each column's role over it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from dendrostep.html import Html, join, table, tag
from dendrostep.reading import Layout
from dendrostep.ui.parts import Button, group_html, list_html
from dendrostep.wording import counted

ROWS_SHOWN, COLUMNS_SHOWN = 6, 30
LONGEST_CELL, LONGEST_HEADER = 28, 90
ONLY_THIS = "only"
ROLES = {"Measure": "measure", "Category": "category", "Leave out": "ignore", "Label": "label"}
ROLES |= {"Only this": ONLY_THIS}


def bar_html(*controls: Any) -> Html | None:
    return tag("div.dendrostep-toolbar", content) if (content := join(controls)) else None


def preview_html(layout: Layout, shares: Mapping[Any, float], first: int, is_asked: bool) -> Html:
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
        heads = [join(_shown(name) or "Item") for name in part.columns]
        is_idle = [False] * len(heads)
    rows = [tag("tr", map(_cell, row, is_idle)) for row in part.astype(object).to_numpy()]
    extent = f"The first {len(part)} of {n:,} rows" if n > len(part) else counted(n, "row")
    scrolling = {"tabindex": 0, "role": "group", "aria_label": "Your table"}
    return join(
        tag("div.ds-sheet-scroll", table(heads, rows), **scrolling),
        bar_html(tag("span.ds-aside", extent), _pager(page, width)),
    )


def _column_head(layout: Layout, place: int, shares: Mapping[Any, float], is_asked: bool) -> Html:
    name, role, reason = layout.columns[place]
    chosen = next(words for words, each in ROLES.items() if each == role)
    choice = list_html(
        "role",
        f"Role of {name}",
        ROLES,
        chosen,
        lambda words: [is_asked, place, ROLES[words]],
        False,
    )
    note = join("only in the profiles" if role == "category" else reason)
    if name in shares:
        bar = tag("span.ds-share", tag("i", style=f"width:{shares[name]:.1%}"))
        note = join(f"{shares[name]:.1%} of distance", bar)
    return join(tag("b", _shown(name, LONGEST_HEADER)), choice, " ", tag("span.ds-aside", note))


def _cell(value: Any, is_idle: bool) -> Html:
    return tag("td.ds-idle" if is_idle else "td", _shown(value))


def _shown(value: Any, longest: int = LONGEST_CELL) -> str:
    """A long text loses its middle, as a questionnaire's headers differ only at the end."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.{7 if abs(value) < 1e4 else 15}g}"
    text = str(value).strip()
    text = text if isinstance(value, str) else text.removesuffix(" 00:00:00")
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}"


def _pager(page: range, width: int) -> Html | None:
    """Both buttons wrap round, so the last columns are one click from the first."""
    if len(page) == width:
        return None
    before = (page.start - 1) % width // COLUMNS_SHOWN * COLUMNS_SHOWN
    earlier = Button("page", "Earlier columns", args=(before,))
    later = Button("page", "Later columns", args=(page.stop % width,))
    extent = f"Columns {page.start + 1:,} to {page.stop:,} of {width:,}"
    return join(tag("span.ds-aside", extent), group_html([earlier, later]))
