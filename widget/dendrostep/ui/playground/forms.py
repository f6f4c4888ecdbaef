"""The HTML that shows how an input was read, and lets that be changed."""

import json
from collections.abc import Iterable, Mapping
from html import escape as attribute
from typing import Any

import pandas as pd

from dendrostep.data import Data, Points
from dendrostep.reading import Layout
from dendrostep.ui.parts import Button, group_html, list_html
from dendrostep.ui.playground.workspace import SETS, Entry, Question, Workspace
from dendrostep.wording import counted, escape, quoted

ROWS_SHOWN, COLUMNS_SHOWN, LONGEST_SHOWN = 6, 30, 28

ROLES = {"Measure": "measure", "Category": "category", "Label": "label", "Leave out": "ignore"}
METRICS = {
    "Automatic": None,
    "Euclidean": "euclidean",
    "Manhattan": "manhattan",
    "Chebyshev": "chebyshev",
    "Cosine": "cosine",
    "Correlation": "correlation",
    "Spearman": "spearman",
    "Gower (mixed)": "gower",
    "Jaccard (yes/no)": "jaccard",
    "On the globe": "haversine",
}
GAPS = {"Ask": "error", "Drop the row": "drop", "Skip the cell": "pairwise"}
ITEMS = {"Rows": "rows", "Columns": "columns"}
DETECT: dict[str, Any] = {"Detect": None}
KINDS = DETECT | {"Measurements": "points", "Distances": "distances"}
KINDS |= {"Similarities": "similarities"}
HEADERS = DETECT | {"None": False} | {f"Line {line}": line for line in range(1, 21)}
DECIMALS = DETECT | {"Point: 1.5": ".", "Comma: 1,5": ","}
SEPARATORS = DETECT | {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Spaces": " ", "Bar": "|"}
ENCODINGS = DETECT | {
    "UTF-8": "utf-8",
    "Western": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Japanese": "cp932",
    "Chinese": "gb18030",
    "Korean": "cp949",
}


def inputs_html(space: Workspace) -> str:
    ways = [
        Button("way", way, args=(way,), is_pressed=way == space.way)
        for way in ("Built-in", "Paste", "Upload")
    ]
    sets = list_html("set", "Set", SETS, space.set_name)
    return group_html(ways) + sets * (space.way == "Built-in")


def question_html(question: Question, shown: Entry, first_column: int) -> str:
    """A new input brings its own table and options, so those of the data on show stay theirs."""
    entry, error = question
    ways = [
        Button("answer", way.label, args=(place,), is_primary=True)
        for place, way in enumerate(error.advice)
    ]
    parts = [
        f'<p role="alert"><b>{escape(entry.name)}:</b> {escape(error.message)}</p>',
        group_html([*ways, Button("dismiss", "Cancel" if ways else "Close")], "answers"),
    ]
    if entry.content and entry.content is not shown.content:
        options = settings_html(entry, True) + reading_html(entry, error.layout, True)
        table = _table(error.layout, {}, first_column, True) if error.layout else ""
        parts.append(
            _folded("Say how to read it", _bar(options) + table)
            + f'<p class="ds-aside">Until then, {escape(shown.name)} stays on show below.</p>'
        )
    return f'<div class="ds-question">{"".join(parts)}</div>'


def settings_html(entry: Entry, is_asked: bool = False) -> str:
    """How the rows of a table are compared."""
    is_scaled = bool(entry.options.get("scale"))
    scale = Button(
        "option",
        "Scale columns",
        "Give every column the same say",
        (json.dumps([is_asked, "scale", not is_scaled]),),
        is_scaled,
    )
    return "".join(
        [
            _option("Distance", METRICS, entry, "metric", is_asked),
            scale.html(),
            _option("Blank cells", GAPS, entry, "missing", is_asked),
            _option("Cluster the", ITEMS, entry, "items", is_asked),
        ]
    )


def reading_html(entry: Entry, layout: Layout | None, is_asked: bool = False) -> str:
    """How a file or a paste is laid out."""
    if isinstance(entry.content, Data):
        return ""
    lists = {"kind": ("Numbers are", KINDS), "header": ("Header", HEADERS)}
    if layout is not None and layout.source.format == "xlsx":
        if len(layout.source.sheets) > 1:
            lists["sheet"] = "Sheet", DETECT | {name: name for name in layout.source.sheets}
    else:
        lists |= {"separator": ("Separator", SEPARATORS), "decimal": ("Decimals", DECIMALS)}
        if isinstance(entry.content, bytes):
            lists["encoding"] = "Letters", ENCODINGS
    return "".join(_option(*lists[name], entry, name, is_asked) for name in lists)


def scaling_note(entry: Entry) -> str:
    if entry.scaled_for is None:
        return ""
    note = f"Scaling is on, as {quoted(entry.scaled_for)} would otherwise decide nearly everything."
    return f'<p class="ds-aside">{escape(note)}</p>'


def table_view_html(space: Workspace) -> str:
    data, layout = space.data, space.data.layout
    shares = {}
    if isinstance(data, Points) and space.entry.options.get("items") != "columns":
        shares = data.shares.to_dict()
    table = _table(layout, shares, space.first_column, False) if layout else ""
    summary = data.summary.plain()
    onward = Button("view", "Step and cut", args=("Step and cut",), is_primary=True)
    return "".join(
        [
            table,
            (summary._replace(shares=()) if shares else summary).html(),
            _folded("Change how it is read", _bar(reading_html(space.entry, layout))),
            group_html([onward]),
        ]
    )


def _folded(title: str, content: str) -> str:
    return f"<details><summary>{title}</summary>{content}</details>" if content else ""


def _bar(controls: str) -> str:
    return f'<div class="dendrostep-toolbar">{controls}</div>' if controls else ""


def _option(label: str, choices: Mapping[str, Any], entry: Entry, name: str, is_asked: bool) -> str:
    chosen = entry.options.get(name, next(iter(choices.values())))
    if chosen not in choices.values():  # an answer can give any value
        choices = {**choices, str(chosen): chosen}
    return f"<label>{label} {_select('option', label, choices, chosen, is_asked, name)}</label>"


def _select(action: str, label: str, choices: Mapping[str, Any], chosen: Any, *args: Any) -> str:
    """A list reports one string, so each value carries the arguments, as JSON."""

    def coded(value: Any) -> str:
        return attribute(json.dumps([*args, value]))

    options = "".join(
        f'<option value="{coded(value)}">{attribute(words)}</option>'
        for words, value in choices.items()
    )
    return (
        f'<select data-action="{action}" aria-label="{attribute(label)}" '
        f'data-value="{coded(chosen)}">{options}</select>'
    )


def _table(layout: Layout, shares: Mapping[Any, float], first: int, is_asked: bool) -> str:
    """The first rows as they were read. Over each column are its role and the reason for it."""
    n, width = layout.table.shape
    first = first if first < width else 0
    places = range(first, min(first + COLUMNS_SHOWN, width))
    part = layout.table.iloc[:ROWS_SHOWN, first : places.stop]
    if layout.columns:
        heads = [_column_head(layout, place, shares, is_asked) for place in places]
        is_idle = [layout.columns[place].role == "ignore" for place in places]
    else:
        part = part.reset_index(names=" ", allow_duplicates=True)
        heads = [f'<th scope="col">{_shown(name) or "Item"}</th>' for name in part.columns]
        is_idle = [False] * len(heads)
    rows = "".join(
        f"<tr>{''.join(map(_cell, row, is_idle))}</tr>" for row in part.astype(object).to_numpy()
    )
    extent = f"The first {len(part)} of {n:,} rows" if n > len(part) else counted(n, "row")
    return (
        '<div class="ds-sheet-scroll" tabindex="0" role="group" aria-label="Your table">'
        f"<table><thead><tr>{''.join(heads)}</tr></thead><tbody>{rows}</tbody></table></div>"
        + _bar(f'<span class="ds-aside">{extent}</span>{"".join(_pager(places, width))}')
    )


def _column_head(layout: Layout, place: int, shares: Mapping[Any, float], is_asked: bool) -> str:
    name, role, reason = layout.columns[place]
    choice = _select("role", f"Role of {name}", ROLES, str(role), is_asked, place)
    if name in shares:
        bar = f'<span class="ds-share"><i style="width:{shares[name]:.1%}"></i></span>'
        note = f"{shares[name]:.0%} of distance{bar}"
    else:
        note = "in the profiles" if role == "category" else escape(reason)
    return f'<th scope="col"><b>{_shown(name)}</b>{choice}<span class="ds-aside">{note}</span></th>'


def _cell(value: Any, is_idle: bool) -> str:
    return f'<td class="{"ds-idle" * is_idle}">{_shown(value)}</td>'


def _shown(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    text = f"{value:.10g}" if isinstance(value, float) else str(value).strip()
    text = text.removesuffix(" 00:00:00")
    return escape(text if len(text) <= LONGEST_SHOWN else f"{text[: LONGEST_SHOWN - 1]}…")


def _pager(places: range, width: int) -> Iterable[str]:
    if len(places) < width:
        earlier = Button("page", "Earlier columns", args=(max(places.start - COLUMNS_SHOWN, 0),))
        later = Button("page", "Later columns", args=(places.stop % width,))
        yield f"<span>Columns {places.start + 1:,} to {places.stop:,} of {width:,}</span>"
        yield group_html([earlier, later])
